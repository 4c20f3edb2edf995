"""Notices and progress bars. The commands print notices on standard error, while the API only logs them."""

import logging
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

notices = logging.getLogger("fastbrain.notices")


OnProgress = Callable[[float, float], None]  # Called with how much is done, and the total.


@contextmanager
def progress_bar(title: str) -> Iterator[Callable[..., None]]:
    """Yields a function to call with (done, total), and perhaps a new title."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task(escape(title), total=None)

        def advance(done: float, total: float, title: str = title) -> None:
            bar.update(task, description=escape(title), completed=done, total=total)

        yield advance
