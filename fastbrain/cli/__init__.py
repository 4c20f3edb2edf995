"""The commands: parse, call, print. Each imports numba only when it runs."""

from fastbrain.cli.process import run_and_exit


def main() -> None:
    run_and_exit(_dispatch)


def _dispatch() -> int:
    # Imported here, so that Ctrl-C is already handled while click loads.
    from fastbrain.cli.group import dispatch

    return dispatch()
