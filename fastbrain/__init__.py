"""Evolve a blank spiking network into a mouse that finds the cheese.

Nothing here prints, or writes a file, unless it is asked to. docs/api.md is the manual.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from fastbrain.version import __version__ as __version__

if TYPE_CHECKING:
    from fastbrain.api.public import *  # noqa: F403
else:
    # Loaded on first use, so that `fastbrain --help` does not wait for numba.

    def __getattr__(name: str) -> object:
        # Python also asks here before it imports a submodule, such as `limits`.
        if name == "__all__" or not (name.startswith("_") or find_spec(f"{__name__}.{name}")):
            public = import_module("fastbrain.api.public")
            if name in ("__all__", *public.__all__):
                return getattr(public, name)
        raise AttributeError(f"module 'fastbrain' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]
