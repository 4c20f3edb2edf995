"""numba, with a compile cache that can never stop a run.

A jitted function is compiled again whenever a source file changes in its own folder, in simulation/ or at the
top of the package. So it must take its callees and constants only from there, or its cache could go stale.

A newer numba may move its private parts. The program then runs slower, and tests/base/test_jit.py fails.
"""

from collections.abc import Callable
from contextlib import suppress
from typing import Any, TypeVar, cast

import numba

from fastbrain.base.errors import FastbrainError
from fastbrain.base.notices import notices

if numba.config.DISABLE_JIT:  # The kernel uses machine instructions that have no form in Python.
    raise FastbrainError("NUMBA_DISABLE_JIT is set, but fastbrain's kernel runs only compiled; unset it")

Function = TypeVar("Function", bound=Callable[..., Any])


class _CompileNotice(numba.core.event.Listener):  # type: ignore[misc]
    """Tells the user, once, why there is a wait."""

    is_said = False

    def on_start(self, event: Any) -> None:
        if not self.is_said and event.data["dispatcher"].py_func.__module__.startswith("fastbrain."):
            self.is_said = True
            notices.info("Compiling for this machine. It takes a few seconds, and is cached.")

    def on_end(self, event: Any) -> None:
        pass


numba.core.event.register("numba:compile", _CompileNotice())


def _known(**options: bool) -> dict[str, bool]:
    """Those of these undocumented options that numba has. It would refuse to compile with any other."""
    try:
        from numba.core.cpu import CPUTargetOptions
    except ImportError:
        return {}
    return {name: value for name, value in options.items() if hasattr(CPUTargetOptions, name)}


_OPTIONS = {"nogil": True, "error_model": "numpy", **_known(no_cfunc_wrapper=True)}
_LEAN = _known(_nrt=False)


def _cached(function: Function, lean_options: dict[str, bool], *, nogil: bool = True) -> Function:
    dispatcher = numba.njit(**_OPTIONS | {"nogil": nogil}, **lean_options)(function)
    with suppress(Exception):  # With no writable folder, or a changed numba, every process compiles.
        from fastbrain.base.jit_cache import Cache

        dispatcher._cache = Cache(function, lean=bool(lean_options))
    return cast(Function, dispatcher)


def jit(function: Function) -> Function:
    """Compile on first use, cache the result, and run without the GIL."""
    return _cached(function, {})


def lean_jit(function: Function) -> Function:
    """As `jit`, for a function that allocates nothing, and so needs no reference counting."""
    return _cached(function, _LEAN)


def brief_jit(function: Function) -> Function:
    """As `lean_jit`, but it keeps the GIL. For a call that is quicker than getting the GIL back."""
    return _cached(function, _LEAN, nogil=False)


def _helper(function: Function, *, forceinline: bool) -> Function:
    compiler = numba.njit(**_OPTIONS, **_LEAN, **_known(forceinline=forceinline, no_cpython_wrapper=True))
    return cast(Function, compiler(function))


def inlined(function: Function) -> Function:
    """A helper that allocates nothing, and is compiled into each jitted caller. Python cannot call it."""
    return _helper(function, forceinline=True)


def outlined(function: Function) -> Function:
    """As `inlined`, but left a function of its own, so that its loops have the registers to themselves."""
    return _helper(function, forceinline=False)


@lean_jit
def _canary() -> None:
    """It is missing from the cache whenever the kernel is, but takes no time to compile."""


def is_cache_cold() -> bool:
    """Whether there is a cache, and this program has yet to be compiled into it."""
    _canary()
    stats = cast(Any, _canary).stats
    return bool(stats.cache_path and stats.cache_misses)
