"""What a sweep runs, and what each run gives back."""

import hashlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product

from fastbrain.api.runs import evolve
from fastbrain.base.errors import FastbrainError
from fastbrain.base.words import counted, short_count
from fastbrain.simulation.arena import Arena
from fastbrain.simulation.exam import warm_up
from fastbrain.storage import history, native_format
from fastbrain.storage.maze_file import maze_text
from fastbrain.version import __version__
from fastbrain.worlds.walls import DrawnMaze

_LONGEST_NAME = 120


@dataclass(frozen=True, slots=True)
class Row:
    """A row of results.csv."""

    nodes: int
    rules: str
    seed: int
    complete: bool = False
    generations: int = 0
    seconds: float = 0.0
    exam_found: int | None = None
    exam_mazes: int | None = None
    circuit: int | None = None
    connections: int | None = None
    version: str = __version__
    error: str | None = None


@dataclass(frozen=True)
class Job:
    nodes: int
    rules: str
    seed: int
    generations: int
    arena: Arena
    version: str

    @property
    def name(self) -> str:
        return run_name(self.rules, self.nodes, self.seed)

    def failure(self, error: BaseException | str) -> "Output":
        cause = error if isinstance(error, str) else f"{type(error).__name__}: {error}"
        return Output(Row(self.nodes, self.rules, self.seed, error=" ".join(cause.split())), {})


@dataclass(frozen=True)
class Output:
    """Files travel as text, so that workers need no shared disk."""

    row: Row
    files: dict[str, str]


@dataclass(frozen=True)
class Grid:
    nodes: tuple[int, ...]
    rules: tuple[str, ...]
    seeds: int
    generations: int
    arena: Arena

    def __len__(self) -> int:
        return len(self.nodes) * len(self.rules) * self.seeds

    def jobs(self) -> Iterator[Job]:
        """Seed by seed, so that a sweep stopped halfway has something of every setting."""
        for seed in range(1, self.seeds + 1):
            for rules, nodes in product(self.rules, self.nodes):
                yield Job(nodes, rules, seed, self.generations, self.arena, __version__)

    def settings(self) -> dict[str, object]:
        """Equal for two sweeps exactly when they run the same things."""
        maze = (
            f"file-{_digest(maze_text(self.arena))}" if isinstance(self.arena, DrawnMaze) else self.arena.name
        )
        return {
            "nodes": sorted(self.nodes),
            "rules": sorted(self.rules),
            "seeds": self.seeds,
            "generations": self.generations,
            "maze": maze,
        }

    def folder_name(self) -> str:
        nodes, rules = "+".join(map(short_count, sorted(self.nodes))), "+".join(sorted(self.rules))
        name = f"sweep-{nodes}-{rules}-{self.seeds}seeds-{self.generations}gen-{self.settings()['maze']}"
        return name if len(name) <= _LONGEST_NAME else f"{name[:_LONGEST_NAME]}-{_digest(name)}"

    def describe(self) -> str:
        return (
            f"{counted(len(self), 'run')} {self.arena.description}, "
            f"of at most {counted(self.generations, 'generation')}\n"
            f"  nodes  {'; '.join(f'{nodes:,}' for nodes in self.nodes)}\n"
            f"  rules  {'; '.join(self.rules)}\n"
            f"  seeds  1 to {self.seeds:,}"
        )


def run_name(rules: str, nodes: int, seed: int) -> str:
    return f"{rules}-{nodes}-seed{seed}"


def run_job(job: Job) -> Output:
    """Runs on a worker. A failure of the run becomes its row."""
    if job.version != __version__:  # A worker may join a cluster after the first check.
        raise FastbrainError(f"a worker has fastbrain {__version__}, but this is {job.version}")
    try:
        warm_up(job.arena)
        result = evolve(
            job.nodes, seed=job.seed, rules=job.rules, generations=job.generations, maze=job.arena, threads=1
        )
    except Exception as error:
        return job.failure(error)
    last, champion = result.history[-1], result.history[max(result.lineage.champion - 2, 0)]
    row = Row(
        job.nodes, job.rules, job.seed, result.complete, result.generations, round(result.seconds, 3),
        last.exam_found, last.exam_mazes, champion.circuit, result.brain.connections,
    )  # fmt: skip
    files = {
        "mouse.brain": "".join(native_format.write(result.brain)),
        "history.csv": history.HEADER + "".join(map(history.row_text, result.history)),
    }
    return Output(row, files)


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:12]
