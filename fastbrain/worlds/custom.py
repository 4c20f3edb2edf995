"""A world written by the user, and the checks that stand between it and the kernel."""

import hashlib
import inspect
import threading
from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from fastbrain.base.errors import FastbrainError, WorldError, shown, whole_in_range
from fastbrain.base.limits import MAX_MAZE_SIDE, MAX_MAZES
from fastbrain.model import STRONGEST_SMELL
from fastbrain.simulation.arena import UNSAVED, Arena, Seeds
from fastbrain.simulation.maze_arena import MazeArena
from fastbrain.simulation.mazes import Mazes
from fastbrain.worlds.smell_maps import UNREACHED, SmellMaps

_SHORT_FINGERPRINT_MAZES = 8
_LONG_FINGERPRINT_MAZES = 256
_LONGEST_PARAMETER = 60  # In characters.

# Many maze libraries draw from a global generator, which is safe to seed only for one thread at a time.
_ONE_AT_A_TIME = threading.RLock()


class Maze(NamedTuple):
    """What a `World` gives. Places are (row, column), from the top left.

    Attributes:
        walls: Rows of cells, true or 1 for a wall, up to 512 × 512. Beyond the edge is wall.
        mouse: A place.
        cheeses: A place, or a list of them, as `numpy.argwhere` gives. Reaching any one wins.
        smells: In place of the usual smell, rows × columns × 4 whole numbers from 0 to 27, for the front
            (up), rear, left and right sensors.
    """

    walls: ArrayLike
    mouse: ArrayLike
    cheeses: ArrayLike
    smells: ArrayLike | None = None


class World(ABC):
    """Subclass it, and pass an instance as `maze`.

    The usual smell and the tick limit are as in "walls". The exam has `exam_size` mazes, at least 20.

    A run keeps no code. It knows its world by the class's name, a fingerprint of 256 mazes, and its
    parameters, as in Trap(p=0.05). A parameter is an argument of the class that is kept in an attribute of
    the same name, and is a number, a short text or a tuple of them. So two worlds with the same name and
    parameters can be mistaken for each other, if their mazes only rarely differ.
    """

    exam_size: int = 20_000

    @abstractmethod
    def maze(self, random: np.random.Generator) -> Maze:
        """A maze that depends on nothing but `random`.

        It is called for every maze played, so it usually sets the pace. Calls come one at a time, so it may
        seed a library's global generator. An error here reaches the caller or, in a sweep, fails that run.
        """


@dataclass(frozen=True, kw_only=True)
class CustomArena(MazeArena):
    """A user's `World` as an arena. A saved run keeps what tells it from other worlds, but no code."""

    name = "custom"
    batch_size = 16
    is_plain_data = False
    repeats_users_code = True

    title: str
    parameters: str = ""
    fingerprint: str
    long_fingerprint: str | None = None  # Release 0.2.0 saved neither this nor the parameters.
    exam_mazes: int
    world: World | None = field(default=None, compare=False, metadata=UNSAVED)

    @classmethod
    def of(cls, world: World) -> "CustomArena":
        title = type(world).__name__
        exam_mazes = whole_in_range(f"{title}.exam_size", world.exam_size, 20, MAX_MAZES // 1000)
        parameters = _parameters(world)
        fingerprint = _fingerprint(world, _SHORT_FINGERPRINT_MAZES)
        if _fingerprint(world, _SHORT_FINGERPRINT_MAZES) != fingerprint:
            raise FastbrainError(
                f"{title} must draw only on the generator that it is given, or runs cannot repeat"
            )
        return cls(
            title=title,
            parameters=parameters,
            fingerprint=fingerprint,
            long_fingerprint=_fingerprint(world, _LONG_FINGERPRINT_MAZES),
            exam_mazes=exam_mazes,
            world=world,
        )

    def comparable_with(self, saved: Arena) -> Arena:
        if isinstance(saved, CustomArena) and saved.long_fingerprint is None:
            return replace(self, parameters="", long_fingerprint=None)
        return self

    @property
    def label(self) -> str:
        return f"{self.title}({self.parameters})" if self.parameters else self.title

    @property
    def exam_size(self) -> int:
        return self.exam_mazes

    @property
    def obstacle(self) -> str | None:
        if self.world is None:
            return f"this run needs its world, {self.label}: from Python, pass it as maze="
        return None

    def _mazes(self, maze_seeds: Seeds) -> Mazes:
        self.require_playable()
        assert self.world is not None
        mazes = [_checked_maze(self.world, maze_seed) for maze_seed in maze_seeds.tolist()]
        rows, columns = (np.max([maze.walls.shape for maze in mazes], axis=0) + 2).tolist()
        walls = np.ones((len(mazes), rows, columns), np.bool_)
        cheeses = np.empty((len(mazes), max(len(maze.cheeses) for maze in mazes)), np.int32)
        for index, maze in enumerate(mazes):
            walls[index, 1 : 1 + len(maze.walls), 1 : 1 + maze.walls.shape[1]] = maze.walls
            cheeses[index] = np.resize((maze.cheeses + 1) @ (columns, 1), cheeses.shape[1])
        starts = np.array([maze.mouse + 1 for maze in mazes]) @ (columns, 1)

        maps = np.arange(len(mazes))
        smell_maps = SmellMaps.spread(walls.reshape(len(mazes), -1), (rows, columns), cheeses, self.smell)
        if (smell_maps.steps[maps, starts] == UNREACHED).any():
            raise WorldError(f"{self.title} gave a maze with no path from the mouse to a cheese")
        for smells, maze in zip(smell_maps.smells.reshape(*walls.shape, 4), mazes, strict=True):
            if maze.smells is not None:
                smells[1 : 1 + len(maze.walls), 1 : 1 + maze.walls.shape[1]] = maze.smells
        return smell_maps.mazes(maps, starts)


class _Checked(NamedTuple):
    walls: NDArray[np.int64]
    mouse: NDArray[np.int64]
    cheeses: NDArray[np.int64]
    smells: NDArray[np.int64] | None


def _checked_maze(world: World, maze_seed: int) -> _Checked:
    def refusal(cause: str) -> WorldError:
        return WorldError(f"{type(world).__name__} gave {cause}")

    def whole(what: str, value: Any, highest: int) -> NDArray[np.int64]:
        try:
            array = np.asarray(sorted(value) if isinstance(value, set | frozenset) else value)
        except ValueError:
            raise refusal(f"{what} in rows of unequal length") from None
        if array.dtype.kind not in "biuf" or not array.size:
            raise refusal(f"{what} as {shown(value)}, not as numbers")
        if not 0 <= array.min() <= array.max() <= highest or (array.dtype.kind == "f" and (array % 1).any()):
            raise refusal(f"{what} with a value that is not a whole number from 0 to {highest}")
        return array.astype(np.int64)

    with _ONE_AT_A_TIME:
        try:
            given = world.maze(np.random.default_rng(maze_seed))
        except StopIteration as error:  # A loop further up would take it for its own end, and stop quietly.
            raise RuntimeError(f"{type(world).__name__}.maze raised StopIteration") from error
        except FastbrainError as error:
            raise WorldError(str(error)) from error
        if not isinstance(given, tuple | list) or len(given) not in (3, 4):
            raise refusal(f"{shown(given)}, not a fastbrain.Maze")
        maze = Maze(*given)
        walls = whole("walls", maze.walls, 1)
        mouse = whole("a mouse", maze.mouse, MAX_MAZE_SIDE)
        cheeses = np.atleast_2d(whole("cheeses", maze.cheeses, MAX_MAZE_SIDE))
        smells = None if maze.smells is None else whole("smells", maze.smells, STRONGEST_SMELL)

    if walls.ndim != 2 or max(walls.shape) > MAX_MAZE_SIDE:
        raise refusal(f"walls of shape {walls.shape}, not rows and columns up to {MAX_MAZE_SIDE}")
    if mouse.shape != (2,) or cheeses.shape[1:] != (2,):
        raise refusal("a mouse or a cheese that is not a (row, column)")
    places = np.vstack([mouse, cheeses])
    is_blocked = (places >= walls.shape).any(axis=1) | walls[*(places % walls.shape).T]
    if is_blocked.any():
        what = "a mouse" if is_blocked[0] else "a cheese"
        place = tuple(places[is_blocked.argmax()].tolist())
        raise refusal(f"{what} at {place}, which is in a wall or outside the maze")
    if (cheeses == mouse).all(axis=1).any():
        raise refusal("a mouse that starts on a cheese")
    if smells is not None and smells.shape != (*walls.shape, 4):
        raise refusal(f"smells of shape {smells.shape}, not {(*walls.shape, 4)}")
    return _Checked(walls, mouse, cheeses, smells)


def _parameters(world: World) -> str:
    """Such as "p=0.05": each argument of its class that it keeps under that name, unless at its default.

    Other attributes are left out, because a count or a cache changes while the world stays the same.
    """
    parts = []
    for name, parameter in inspect.signature(type(world).__init__).parameters.items():
        text = _plain_text(getattr(world, name, parameter.default))
        if text not in (None, _plain_text(parameter.default)):
            parts.append(f"{name}={text}")
    return ", ".join(parts)


def _plain_text(value: object) -> str | None:
    """A short number, text or tuple of them, written the same in any process. None for anything else."""
    if isinstance(value, np.generic):
        value = value.item()
    if isinstance(value, tuple):
        items = [_plain_text(item) or "..." for item in value]
        text = f"({items[0]},)" if len(items) == 1 else f"({', '.join(items)})"
    elif isinstance(value, int | float | str | None):
        text = repr(value).removesuffix(".0")
    else:
        return None
    return text if len(text) <= _LONGEST_PARAMETER else None


def _fingerprint(world: World, mazes: int) -> str:
    digest = hashlib.sha256()
    for maze_seed in range(mazes):
        for part in _checked_maze(world, maze_seed):
            digest.update(b"" if part is None else repr(part.shape).encode() + part.astype("<u2").tobytes())
    return digest.hexdigest()[:16]
