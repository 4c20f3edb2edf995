"""The list of commands, and the one line that each failure gets."""

import logging
import sys

import click

from fastbrain.base.errors import FastbrainError
from fastbrain.base.notices import notices
from fastbrain.base.words import printable
from fastbrain.cli import brains, options, pictures, runs
from fastbrain.cli.process import EXIT_FAILURE, EXIT_USAGE, notice
from fastbrain.version import __version__


class _Commands(options.Group):
    """Imports the lab only when it is asked for, so that it costs the main job nothing."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.commands, "lab"]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name != "lab":
            return super().get_command(ctx, cmd_name)
        from fastbrain.cli.lab import lab

        return lab


fastbrain = _Commands(
    "fastbrain",
    [
        *(runs.evolve, runs.resume, runs.follow, runs.thin, runs.rules),
        *(brains.test, brains.record, brains.design, brains.export),
        *(pictures.draw, pictures.watch, brains.explain, pictures.diff, pictures.report, runs.sweep),
    ],
    help=options.with_examples(
        "Evolve a blank spiking network into a mouse that finds the cheese.", "evolve --nodes 1000000"
    ),
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
click.version_option(__version__, prog_name="fastbrain", message="%(prog)s %(version)s")(fastbrain)


class _Notices(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        notice(record.getMessage())


def dispatch() -> int:
    """Run the command that was typed, and return its exit code."""
    notices.setLevel(logging.INFO)
    notices.addHandler(_Notices())
    try:
        with fastbrain.make_context("fastbrain", sys.argv[1:]) as context:
            return fastbrain.invoke(context) or 0
    except click.exceptions.Exit as early:
        return early.exit_code
    except click.exceptions.NoArgsIsHelpError as error:
        notice(error.format_message())
        return EXIT_USAGE
    except click.UsageError as error:
        return _fail(" ".join(error.format_message().split()), EXIT_USAGE)
    except FastbrainError as error:
        return _fail(str(error), EXIT_FAILURE)
    except BrokenPipeError:
        raise
    except OSError as error:
        return _fail(f"{error.filename or 'input or output'}: {error.strerror or error}", EXIT_FAILURE)
    except MemoryError:
        return _fail("there is not enough memory", EXIT_FAILURE)


def _fail(cause: str, code: int) -> int:
    notice(f"Error: {printable(cause)}")
    return code
