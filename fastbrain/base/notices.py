"""What a person would want to be told in passing. The commands print it; the API only logs it."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial

notices = logging.getLogger("fastbrain.notices")


Advance = Callable[[float, float], None]


@contextmanager
def progress_bar(description: str) -> Iterator[Advance]:
    """Yields a function to call with (done, total)."""
    with staged_progress_bar(description) as advance:
        yield partial(advance, description)


@contextmanager
def staged_progress_bar(first_stage: str) -> Iterator[Callable[[str, float, float], None]]:
    """Yields a function to call with (stage, done, total)."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(first_stage), total=None)
        yield lambda stage, done, total: bar.update(
            task, description=escape(stage), completed=done, total=total
        )
