"""Evolve a blank spiking network into a mouse that finds the cheese.

Nothing here prints, or writes a file, unless it is asked to. docs/api.md is the manual.
"""

import lazy_loader

# __init__.pyi lists the names. Each loads on first use, so that `fastbrain --help` does not wait for numba.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
