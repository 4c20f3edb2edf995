"""What every lab command does around its own system: train or load, report, save and draw."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click
from click.core import ParameterSource

from fastbrain.base.atomic import write_atomically
from fastbrain.base.errors import FastbrainError
from fastbrain.base.progress import Advance, progress_bar
from fastbrain.cli import options
from fastbrain.cli.output import answer, notice
from fastbrain.lab.limits import MAX_ROUNDS

if TYPE_CHECKING:
    from numpy.random import Generator

    from fastbrain.lab.result import Report, Result

Kind = TypeVar("Kind", bound="Result")
Command = Callable[..., None]

ROUNDS = options.Count(1, MAX_ROUNDS)


class _Setting(click.Option):
    """An option that only training uses."""


def setting(*names: str, **details: Any) -> Callable[[Command], Command]:
    return click.option(*names, cls=_Setting, show_default=True, **details)


@dataclass
class Run:
    seed: int
    out: Path | None
    load: Path | None
    as_json: bool
    seed_was_typed: bool
    _training_seed: int = 0

    def require_unless_loading(self, name: str, given: object) -> None:
        """For what a command learns from."""
        if self.load is None and given is None:
            raise click.UsageError(f"give {name} to learn from, or --load a saved result")
        if self.load is not None and given is not None:
            raise click.UsageError(f"--load does not train, so it cannot take {name}")

    def saved(self, kind: type[Kind]) -> Kind | None:
        """The result that --load names. Without --seed, its tests and pictures repeat the first ones."""
        from fastbrain.lab.saving import load

        if self.load is None:
            return None
        result, self._training_seed = load(kind, self.load)
        if not self.seed_was_typed:
            self.seed = self._training_seed
        return result

    def start_training(self) -> Generator:
        from fastbrain.lab.result import Stage

        self._training_seed = self.seed
        notice(f"Training with seed {self.seed}")
        return Stage.TRAINING.generator(self.seed)

    def train(self, rounds: str, training: Callable[[Generator, Advance], Kind]) -> Kind:
        rng = self.start_training()
        with progress_bar(rounds) as advance:
            return training(rng, advance)

    def showing(self) -> Generator:
        from fastbrain.lab.result import Stage

        return Stage.SHOWING.generator(self.seed)

    def finish(self, result: Result, *answers: Report) -> None:
        from fastbrain.lab.result import Stage

        if self.load:
            notice(f"Testing with seed {self.seed}")
        folder = self._keep(result) if self.out or not self.load else None
        reports = [result.report(Stage.TESTING.generator(self.seed)), *answers]
        facts = {key: value for report in reports for key, value in report.facts.items()}
        lines = [report.text for report in reports] + ([f"Saved in {folder}"] if folder else [])
        answer("\n".join(lines), facts | {"seed": self.seed, "run": str(folder or self.load)}, self.as_json)

    def _keep(self, result: Result) -> Path:
        """The result goes first, so that no picture's failure can cost it."""
        from fastbrain.lab.saving import save
        from fastbrain.views.render import save_graph

        folder = save(result, self._training_seed, self.out)
        for name, content in result.files(self.showing()).items():
            write_atomically(folder / name, content)
        if source := result.diagram():
            try:
                save_graph(source, "dot", *(folder / f"brain.{kind}" for kind in ("gv", "png", "svg")))
            except FastbrainError as error:
                notice(f"No diagram was drawn: {error}")
        return folder


def with_run(command: Command) -> Command:
    """Add the options that all lab commands share, and pass them as the first argument."""

    @options.seed
    @click.option(
        "--out",
        type=options.PATH,
        metavar="DIR",
        help="A new or empty folder.  [default: a new one in runs/]",
    )
    @click.option(
        "--load",
        type=options.PATH,
        metavar="DIR",
        help="Use a saved result. With --out, draw it again there.",
    )
    @options.as_json
    @wraps(command)
    def wrapper(seed: int | None, out: Path | None, load: Path | None, as_json: bool, **others: Any) -> None:
        from fastbrain.base.streams import seed_or_fresh
        from fastbrain.lab.saving import require_room

        if load:
            _refuse_settings(click.get_current_context())
        if out or not load:
            require_room(out)
        command(Run(seed_or_fresh(seed), out, load, as_json, seed_was_typed=seed is not None), **others)

    return wrapper


def _refuse_settings(context: click.Context) -> None:
    for option in context.command.params:
        typed = context.get_parameter_source(option.name or "") is ParameterSource.COMMANDLINE
        if typed and isinstance(option, _Setting):
            raise click.UsageError(f"--load does not train, so it cannot take {option.opts[0]}")
