"""Other ways of making a small brain: a function for each `fastbrain lab` command. See docs/lab.md."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
