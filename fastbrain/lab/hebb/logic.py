"""A NAND gate and a flip-flop, each wired by design and also learned from examples."""

from abc import abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

import numpy as np
from numpy.random import Generator

from fastbrain.base.notices import OnProgress
from fastbrain.base.words import percent_down
from fastbrain.lab.arrays import Flags, Floats
from fastbrain.lab.hebb import Network, Synapses
from fastbrain.lab.plots import draw_raster, draw_weights
from fastbrain.lab.saved import SavedFields
from fastbrain.lab.trained import Summary, Trained
from fastbrain.views.charts import figure_bytes, styled_figure

TEST_EXAMPLES, SHOWN_EXAMPLES = 4000, 40

Case = tuple[int, int, int]  # The activity of the first three neurons.


@dataclass(frozen=True)
class LogicCircuit(Trained):
    NAMES: ClassVar[tuple[str, ...]]
    OUTPUT: ClassVar[int]
    TABLE: ClassVar[Mapping[Case, bool]]
    DESIGN: ClassVar[tuple[tuple[int, int, float], ...]]  # Source, target and mean weight.

    rule: str
    learned: Synapses
    history: Floats  # Mean weights, by [examples seen, synapse].

    @classmethod
    @abstractmethod
    def run_examples(cls, synapses: Synapses, examples: int, rng: Generator) -> tuple[Flags, Flags]:
        """On random inputs: who fired at the end of each example, and what the output should have been."""

    @classmethod
    def learn(cls, rng: Generator, advance: OnProgress, examples: int, rule: str) -> Self:
        synapses = Synapses(range(3), [cls.OUTPUT] * 3)
        network = Network(len(cls.NAMES), synapses, rng)
        cases = list(cls.TABLE)
        means = [synapses.means()]
        for number, index in enumerate(rng.integers(len(cases), size=examples), 1):
            network.clamp(dict(enumerate(cases[index])))
            should_fire = cls.TABLE[cases[index]]
            if rule == "hebbian":
                network.tick({cls.OUTPUT: should_fire})
                network.learn_hebbian()
            else:
                network.tick()
                network.learn_corrective(cls.OUTPUT, should_fire)
            means.append(synapses.means())
            advance(number, examples)
        return cls(rule, synapses, 2 * np.array(means) - 1)

    @classmethod
    def from_saved(cls, saved: SavedFields) -> Self:
        synapses = Synapses.from_saved(saved.section("synapses"), len(cls.NAMES))
        return cls(saved.argument("rule"), synapses, saved.floats("history", None, len(synapses.a)))

    def fields(self) -> dict[str, object]:
        return {"rule": self.rule, "synapses": self.learned.fields(), "history": self.history.round(3)}

    def summary(self, rng: Generator) -> Summary:
        built = self._times_right(Synapses.built(self.DESIGN), rng)
        learned = self._times_right(self.learned, rng)
        weights = dict(zip(self._synapse_names(), self.history[-1].round(3).tolist(), strict=True))
        return Summary(
            f"Wired by design: right on {percent_down(built, TEST_EXAMPLES)} of {TEST_EXAMPLES:,} inputs\n"
            f"Learned by the {self.rule} rule: right on {percent_down(learned, TEST_EXAMPLES)}\n"
            f"Mean weights: {', '.join(f'{name} {weight:+.2f}' for name, weight in weights.items())}",
            {
                "built_accuracy": built / TEST_EXAMPLES,
                "learned_accuracy": learned / TEST_EXAMPLES,
                "rule": self.rule,
            },
        )

    def files(self, rng: Generator) -> dict[str, bytes]:
        with styled_figure(8, 5) as figure:
            designs = {"Wired by design": Synapses.built(self.DESIGN), "Learned": self.learned}
            for axes, (title, synapses) in zip(figure.subplots(2), designs.items(), strict=True):
                fired, wanted = self.run_examples(synapses, SHOWN_EXAMPLES, rng)
                used = np.union1d(synapses.sources, synapses.targets)
                names = [*(self.NAMES[neuron] for neuron in used), "wanted"]
                draw_raster(axes, title, np.column_stack([fired[:, used], wanted]), names)
                axes.set_xlabel("Example")
            raster = figure_bytes(figure)
        with styled_figure() as figure:
            draw_weights(figure.subplots(), "Examples seen", self.history, self._synapse_names())
            return {"raster.png": raster, "synapses.png": figure_bytes(figure)}

    def _times_right(self, synapses: Synapses, rng: Generator) -> int:
        fired, wanted = self.run_examples(synapses, TEST_EXAMPLES, rng)
        return int(np.count_nonzero(fired[:, self.OUTPUT] == wanted))

    def _synapse_names(self) -> list[str]:
        ends = zip(self.learned.sources, self.learned.targets, strict=True)
        return [f"{self.NAMES[source]} → {self.NAMES[target]}" for source, target in ends]


A, B, ON, H, OUT = range(5)
SET, RESET, Q = range(3)


class Nand(LogicCircuit):
    SYSTEM = "hebb nand"
    NAMES = ("A", "B", "ON", "H", "OUT")
    OUTPUT = OUT
    TABLE: ClassVar = {(a, b, 1): not (a and b) for a in (0, 1) for b in (0, 1)}
    DESIGN = ((A, H, 0.9), (B, H, 0.9), (ON, H, -0.9), (ON, OUT, 0.9), (H, OUT, -0.9))

    @classmethod
    def run_examples(cls, synapses: Synapses, examples: int, rng: Generator) -> tuple[Flags, Flags]:
        network = Network(len(cls.NAMES), synapses, rng)
        fired = []
        inputs = rng.integers(2, size=(examples, 2))
        for a, b in inputs.tolist():
            network.hold({A: a, B: b, ON: 1}, ticks=2 if H in synapses.sources else 1)
            fired.append(network.fired.copy())
        return np.array(fired), inputs.sum(axis=1) < 2


_COMMANDS = ((0, 0), (1, 0), (0, 1))  # Hold, set and reset. Both at once is not allowed.


class FlipFlop(LogicCircuit):
    SYSTEM = "hebb flipflop"
    NAMES = ("SET", "RESET", "Q")
    OUTPUT = Q
    TABLE: ClassVar = {(s, r, q): bool(s or (q and not r)) for s, r in _COMMANDS for q in (0, 1)}
    DESIGN = ((SET, Q, 0.9), (RESET, Q, -0.9), (Q, Q, 0.9))

    @classmethod
    def run_examples(cls, synapses: Synapses, examples: int, rng: Generator) -> tuple[Flags, Flags]:
        """Q is never set from outside, so a mistake stays until the next set or reset."""
        network = Network(len(cls.NAMES), synapses, rng)
        fired = []
        wanted = [False]
        for index in rng.integers(len(_COMMANDS), size=examples):
            set_, reset = _COMMANDS[index]
            network.hold({SET: set_, RESET: reset})
            fired.append(network.fired.copy())
            wanted.append(cls.TABLE[set_, reset, wanted[-1]])
        return np.array(fired), np.array(wanted[1:])
