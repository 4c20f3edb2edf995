"""numba, with a compile cache that can never stop a run.

Keep a jitted function, its callees and its constants in one folder: an entry is renewed when any source
file there changes, but cannot see further.
"""

import hashlib
import inspect
import logging
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.core.caching import FunctionCache

Function = TypeVar("Function", bound=Callable[..., Any])

compile_log = logging.getLogger("fastbrain.compile")

_OPTIONS = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True}


@cache
def _digest(folder: Path) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in sorted(folder.glob("*.py")))).hexdigest()


class _ForgivingCache(FunctionCache):  # type: ignore[misc]
    """Treats a damaged entry as a miss, and a failed save as no loss."""

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            entry = self._load(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(OSError):
                self.flush()
            return None
        # Two processes that compile different signatures at once can swap their entries.
        return entry if entry is not None and entry.signature.args == tuple(signature) else None

    def _index_key(self, signature: Any, codegen: Any) -> Any:
        return *super()._index_key(signature, codegen), _digest(Path(inspect.getfile(self._py_func)).parent)

    def _load(self, signature: Any, context: Any) -> Any:
        return super().load_overload(signature, context)

    def save_overload(self, signature: Any, entry: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, entry)


class _LeanCache(_ForgivingCache):
    def _load(self, signature: Any, context: Any) -> Any:
        # numba would first set up its compiler and allocator, which takes 0.3 s and lean code never calls.
        return self._load_overload(signature, context)


class _CompileNotice(numba.core.event.Listener):  # type: ignore[misc]
    def on_start(self, event: Any) -> None:
        if event.data["dispatcher"].py_func.__module__.startswith("fastbrain."):
            compile_log.info("Compiling for this machine. It takes a few seconds, and is cached.")

    def on_end(self, event: Any) -> None:
        pass


numba.core.event.register("numba:compile", _CompileNotice())


def _cached(function: Function, cache_type: type[_ForgivingCache], **options: bool) -> Function:
    dispatcher = numba.njit(**_OPTIONS, **options)(function)
    with suppress(RuntimeError):  # There is no writable folder, so every process compiles.
        dispatcher._cache = cache_type(function)
    return cast(Function, dispatcher)


def jit(function: Function) -> Function:
    """Compile on first use, cache the result, and run without the GIL."""
    return _cached(function, _ForgivingCache)


def lean_jit(function: Function) -> Function:
    """As `jit`, for a function that allocates nothing, and so needs no reference counting."""
    return _cached(function, _LeanCache, _nrt=False)


def _helper(function: Function, *, forceinline: bool) -> Function:
    compiler = numba.njit(**_OPTIONS, forceinline=forceinline, _nrt=False, no_cpython_wrapper=True)
    return cast(Function, compiler(function))


def inlined(function: Function) -> Function:
    """A helper that allocates nothing and is called only from jitted code, which absorbs it."""
    return _helper(function, forceinline=True)


def outlined(function: Function) -> Function:
    """As `inlined`, but left a function of its own, so that its loops have the registers to themselves."""
    return _helper(function, forceinline=False)
