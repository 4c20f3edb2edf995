"""numba's compile cache, made proof against damaged and stale entries. It rests on numba's private parts."""

import hashlib
import inspect
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from numba.core.caching import FunctionCache
from numba.core.serialize import dumps

_PACKAGE = Path(__file__).parent.parent


class Cache(FunctionCache):  # type: ignore[misc]
    """Treats a damaged entry as a miss, and a failed save as no loss."""

    _cache_file: Any

    def __init__(self, function: Callable[..., Any], *, lean: bool) -> None:
        super().__init__(function)
        self._cache_file = _SealedFiles(self._cache_file, Path(inspect.getfile(function)).parent)
        # numba's own `load_overload` first sets up its compiler and allocator. That is slow, and lean code
        # needs neither.
        self._load = self._load_overload if lean else super().load_overload

    def load_overload(self, signature: Any, context: Any) -> Any:
        try:
            return self._load(signature, context)
        except Exception:  # Unpickling a damaged file can raise anything.
            with suppress(Exception):
                self.flush()
            return None

    def save_overload(self, signature: Any, entry: Any) -> None:
        with suppress(Exception):
            super().save_overload(signature, entry)


class _SealedFiles:
    """Stores each entry with a checksum of itself and of its source files.

    Without one, damaged machine code would unpickle with no error, and be run.
    """

    def __init__(self, files: Any, source_folder: Path) -> None:
        self._files, self._sources = files, _source_digest(source_folder)
        self.flush = files.flush

    def save(self, key: Any, entry: Any) -> None:
        content = dumps((key, entry))
        self._files.save(key, (self._seal(content), content))

    def load(self, key: Any) -> Any:
        seal, content = self._files.load(key) or (None, b"")
        if seal != self._seal(content):
            return None
        saved_key, entry = pickle.loads(content)
        return entry if saved_key == key else None  # Two processes that compile at once can swap entries.

    def _seal(self, content: bytes) -> bytes:
        return hashlib.sha256(self._sources + content).digest()


@cache
def _source_digest(folder: Path) -> bytes:
    shared = [*_PACKAGE.glob("*.py"), _PACKAGE / "base" / "jit.py", *(_PACKAGE / "simulation").rglob("*.py")]
    paths = sorted({*folder.glob("*.py"), *shared})
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).digest()
