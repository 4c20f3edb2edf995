"""A brain in the caller's own loop."""

from collections.abc import Callable, Iterable

from fastbrain.base.errors import FastbrainError, require_listener
from fastbrain.base.streams import seed_or_fresh
from fastbrain.paths import Graph
from fastbrain.runs.brain_source import BrainLike, BrainSource
from fastbrain.simulation import plain


class Mouse(plain.Mouse):
    """A brain that lives a `tick` at a time, in plain Python. `seed` repeats its noise.

    `voltages` maps each simulated neuron to its voltage, and `fired` lists the last tick's spikes.
    """

    error = FastbrainError

    def __init__(self, brain: BrainLike, *, seed: int | None = None) -> None:
        self.seed, brain = seed_or_fresh(seed), BrainSource(brain).brain
        simulated = brain.neurons(Graph.of(brain).numbers)
        super().__init__(plain.Brain(brain.nodes, dict(simulated)), seed=self.seed)

    def tick(
        self,
        smells: Iterable[int] | Callable[[], Iterable[int]],
        on_move: Callable[[int], object] | None = None,
    ) -> list[int]:
        require_listener("on_move", on_move)
        return super().tick(smells, on_move)
