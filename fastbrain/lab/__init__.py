"""Other ways of making a small brain: a function for each `fastbrain lab` command. See docs/lab.md.

A function's arguments are its command's options, and a wrong one raises `FastbrainError`. A function prints
nothing, and saves only if `out` is a folder or True. With `load`, it tests a saved result without training.
The test's inputs are then the same as before, unless `seed` is given.

The result has `text`, `facts` (the JSON), `notices`, `seed`, `folder` and `trained`. The callbacks are:

    on_progress: Called with the rounds done and their total.
    on_notice: Called with each notice.
    on_generation: Called with an object that has `number`, `best`, `average`, `is_last` and `phrase`.
    on_game: Called with a title and a Snake game's scenes.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
