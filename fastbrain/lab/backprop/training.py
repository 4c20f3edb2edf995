"""Training a network on a lesson, and what it can be asked afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from fastbrain.base.progress import Advance
from fastbrain.base.words import counted
from fastbrain.lab.arrays import Floats
from fastbrain.lab.backprop.network import TARGET_ERROR, Weights, outputs_of, random_weights, train_on
from fastbrain.lab.backprop.rows import rows_text
from fastbrain.lab.backprop.samples import TRAINING_ROWS, Lesson, Samples
from fastbrain.lab.curves import curve_png
from fastbrain.lab.fields import SavedFields
from fastbrain.lab.trained import Findings, Trained

_PRINTED_ROWS = 16
_ANY_WEIGHT = (-1e100, 1e100)


@dataclass(frozen=True)
class TrainedGate(Trained):
    SYSTEM = "gates"

    weights: Weights
    lesson: Lesson
    errors: Floats  # The running error after each epoch.

    @classmethod
    def restored(cls, saved: SavedFields) -> Self:
        hidden = saved.floats("hidden", None, None, span=_ANY_WEIGHT)
        output = saved.floats("output", hidden.shape[1] + 1, None, span=_ANY_WEIGHT)

        def samples(rows: SavedFields) -> Samples:
            inputs = rows.floats("inputs", None, len(hidden) - 1)
            return Samples(inputs, rows.floats("labels", len(inputs), output.shape[1]))

        training, test = samples(saved.section("training")), samples(saved.section("test"))
        lesson = Lesson(training, test, saved.flag("held_out"))
        return cls(Weights(hidden, output), lesson, saved.floats("errors", None, span=(1e-12, 2)))

    def fields(self) -> dict[str, object]:
        return self.weights._asdict() | {
            "errors": self.errors,
            "held_out": self.lesson.held_out,
            "training": self.lesson.training._asdict(),
            "test": self.lesson.test._asdict(),
        }

    def findings(self, rng: Generator) -> Findings:
        test = self.lesson.test
        rms = np.sqrt(np.mean((outputs_of(self.weights, test.inputs) - test.labels) ** 2))
        table, verdicts = self._table()
        lines = table[: 1 + _PRINTED_ROWS]
        if len(table) > len(lines):
            lines.append(f"and {counted(len(table) - len(lines), 'more row')}, in table.txt")
        if verdicts:
            lines.append(f"{sum(verdicts):,} of {counted(len(verdicts), 'row')} right")
        seen = "that training did not see" if self.lesson.held_out else "whose inputs training also saw"
        lines.append(f"RMS error {rms:.4f} on {counted(len(test.inputs), 'test row')} {seen}")
        facts = {
            "truth_table_correct": all(verdicts) if verdicts else None,
            "test_rms": rms,
            "held_out": self.lesson.held_out,
            "epochs": len(self.errors),
            "layers": [test.inputs.shape[1], self.weights.hidden.shape[1], test.labels.shape[1]],
        }
        return Findings("\n".join(lines), facts)

    def answer(self, rows: Sequence[Sequence[float]]) -> Findings:
        outputs = outputs_of(self.weights, np.array(rows))
        lines = (
            f"{_joined(row, 'g')} → {_joined(output, 'z.3f')}"
            for row, output in zip(rows, outputs, strict=True)
        )
        return Findings("\n".join(lines), {"answers": outputs.tolist()})

    def files(self, rng: Generator) -> dict[str, bytes]:
        texts = {"table.txt": "\n".join(self._table()[0]) + "\n"}
        for name, samples in (("train", self.lesson.training), ("test", self.lesson.test)):
            texts |= {f"{name}-{part}.txt": rows_text(rows) for part, rows in samples._asdict().items()}
        plot = curve_png("Backpropagation", "Epoch", "Running RMS error", {"error": self.errors}, log=True)
        return {"error.png": plot} | {name: text.encode() for name, text in texts.items()}

    def _table(self) -> tuple[list[str], list[bool]]:
        """The distinct test rows under a heading and, where labels take two values, which rows are right."""
        inputs, labels = self.lesson.test.distinct()
        outputs = outputs_of(self.weights, inputs)
        levels = np.union1d(self.lesson.training.labels, labels)
        if np.isin(levels, (0, 1)).all():
            levels = np.array([0, 1])
        verdicts = ((outputs > levels.mean()) == (labels > levels.mean())).all(axis=1).tolist() * (
            len(levels) == 2
        )
        columns = [
            ["Input", *(_joined(row, "g") for row in inputs)],
            ["Label", *(_joined(row, "g") for row in labels)],
            [" Output", *(_joined(row, " z.3f") for row in outputs)],
        ]
        if verdicts:
            columns.append(["", *("" if right else "wrong" for right in verdicts)])
        widths = [max(map(len, column)) for column in columns]
        rows = zip(*columns, strict=True)
        return ["   ".join(map(str.ljust, cells, widths)).rstrip() for cells in rows], verdicts


def usual_hidden(inputs: int) -> int:
    """4 for XOR, and 6 for CSWAP."""
    return min(max(2 * inputs, 4), 32)


def train_gate(
    lesson: Lesson,
    hidden: int,
    rng: Generator,
    advance: Advance,
    epochs: int = 30,
    rate: float = 0.08,
    momentum: float = 0.1,
) -> TrainedGate:
    inputs, labels = lesson.training
    centres, scales = _scaling(inputs)
    scaled = (inputs - centres) / scales
    weights = random_weights(rng, inputs.shape[1], hidden, labels.shape[1])
    steps, errors = Weights(*map(np.zeros_like, weights)), [1.0]
    while len(errors) <= epochs and errors[-1] >= TARGET_ERROR:
        # A short table is repeated, so that its epoch teaches as much as a built-in gate's.
        order = rng.permutation(max(len(inputs), TRAINING_ROWS)) % len(inputs)
        errors.append(train_on(weights, steps, scaled, labels, order, rate, momentum, errors[-1]))
        advance(len(errors) - 1, epochs)
    # Folded into the first layer, so that the network takes inputs in the user's own units.
    weights.hidden[:-1] /= scales[:, None]
    weights.hidden[-1] -= centres @ weights.hidden[:-1]
    return TrainedGate(weights, lesson, np.array(errors[1:]))


def _scaling(inputs: Floats) -> tuple[Floats, Floats]:
    """A centre and a scale for each column. One that strays beyond ±1 is brought within it."""
    lowest, highest = inputs.min(axis=0), inputs.max(axis=0)
    strays = (lowest < -1) | (highest > 1)
    return np.where(strays, (lowest + highest) / 2, 0), np.where(
        strays & (highest > lowest), (highest - lowest) / 2, 1
    )


def _joined(numbers: Floats | Sequence[float], style: str) -> str:
    return " ".join(format(number, style) for number in numbers)
