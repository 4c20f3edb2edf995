"""Training a network by backpropagation, and testing and questioning it afterwards."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.random import Generator

from fastbrain.base.notices import OnProgress
from fastbrain.base.words import counted
from fastbrain.lab.arrays import Floats
from fastbrain.lab.backprop import TARGET_ERROR, Weights, outputs_of, random_weights, train_on
from fastbrain.lab.backprop.columns import Amount, Classes, Columns, side_by_side
from fastbrain.lab.backprop.datasets import TRAINING_ROWS, Samples, Split
from fastbrain.lab.plots import curve_png
from fastbrain.lab.saved import SavedFields
from fastbrain.lab.trained import Summary, Trained

_PRINTED_ROWS = 16
_PRINTED_WIDTH = 48
_ANY_WEIGHT = (-1e100, 1e100)


class GateSettings(NamedTuple):
    hidden: int | None
    epochs: int
    rate: float
    momentum: float


@dataclass(frozen=True)
class TrainedGate(Trained):
    SYSTEM = "gates"

    weights: Weights
    split: Split
    columns: Columns
    errors: Floats  # The running error after each epoch.

    @classmethod
    def from_saved(cls, saved: SavedFields) -> Self:
        hidden = saved.floats("hidden", None, None, span=_ANY_WEIGHT)
        output = saved.floats("output", hidden.shape[1] + 1, None, span=_ANY_WEIGHT)

        def samples(rows: SavedFields) -> Samples:
            inputs = rows.floats("inputs", None, len(hidden) - 1)
            return Samples(inputs, rows.floats("labels", len(inputs), output.shape[1]))

        training, test = samples(saved.section("training")), samples(saved.section("test"))
        split = Split(training, test, saved.flag("held_out"))
        columns = Columns.from_saved(saved.section("terms"))
        if (columns.inputs.units, columns.labels.units) != (len(hidden) - 1, output.shape[1]):
            raise saved.damaged("terms", "does not fit the network")
        return cls(Weights(hidden, output), split, columns, saved.floats("errors", None, span=(1e-12, 2)))

    @classmethod
    def fields_missing_from_format_1(cls, saved: SavedFields) -> dict[str, object]:
        hidden, output = (saved.floats(key, None, None, span=_ANY_WEIGHT) for key in Weights._fields)
        return {"terms": asdict(Columns.plain(len(hidden) - 1, output.shape[1]))}

    def fields(self) -> dict[str, object]:
        return self.weights._asdict() | {
            "terms": asdict(self.columns),
            "errors": self.errors,
            "held_out": self.split.held_out,
            "training": self.split.training._asdict(),
            "test": self.split.test._asdict(),
        }

    def summary(self, rng: Generator) -> Summary:
        test = self.split.test
        held_out = self.split.held_out
        labels = self.columns.labels
        scales = np.repeat(
            [each.scale if isinstance(each, Amount) else 1 for each in labels],
            [each.units for each in labels],
        )
        rms = np.sqrt(np.mean(((outputs_of(self.weights, test.inputs) - test.labels) * scales) ** 2))
        cases = test.distinct()
        correct = self._correct_rows(cases)
        printed = Samples(*(rows[:_PRINTED_ROWS] for rows in cases))
        lines = side_by_side(self._table(printed), _PRINTED_WIDTH)
        if len(cases.inputs) > _PRINTED_ROWS:
            lines.append(f"and {counted(len(cases.inputs) - _PRINTED_ROWS, 'more row')}, in table.txt")
        if correct:
            noun = "distinct row" if held_out and len(correct) < len(test.inputs) else "row"
            lines.append(f"{sum(correct):,} of {counted(len(correct), noun)} right")
        seen = "that training did not see" if held_out else "whose inputs training also saw"
        lines.append(f"RMS error {rms:.4f} on {counted(len(test.inputs), 'test row')} {seen}")
        facts = {
            "truth_table_correct": all(correct) if correct else None,
            "accuracy": sum(correct) / len(correct) if correct else None,
            "test_rms": rms,
            "held_out": held_out,
            "left_out": self.columns.left_out,
            "classes": [list(each.classes) if isinstance(each, Classes) else None for each in labels],
            "epochs": len(self.errors),
            "layers": [test.inputs.shape[1], self.weights.hidden.shape[1], test.labels.shape[1]],
        }
        return Summary("\n".join(lines), facts)

    def answer(self, rows: Sequence[object]) -> Summary:
        inputs = np.vstack([self.columns.question(row) for row in rows])
        outputs = outputs_of(self.weights, inputs)
        questions = self.columns.inputs.rows_in_words(inputs)
        answers = [" ".join(words.split()) for words in self.columns.labels.outputs_in_words(outputs)]
        text = "\n".join(
            f"{question} → {answer}" for question, answer in zip(questions, answers, strict=True)
        )
        return Summary(text, {"answers": self.columns.labels.decoded(outputs)})

    def files(self, rng: Generator) -> dict[str, bytes]:
        texts = {"table.txt": "\n".join(side_by_side(self._table(self.split.test.distinct()))) + "\n"}
        for name, samples in (("train", self.split.training), ("test", self.split.test)):
            texts[f"{name}-inputs.txt"] = self.columns.inputs.file_text(samples.inputs)
            texts[f"{name}-labels.txt"] = self.columns.labels.file_text(samples.labels)
        plot = curve_png("Backpropagation", "Epoch", "Running RMS error", {"error": self.errors}, log=True)
        return {"error.png": plot} | {name: text.encode() for name, text in texts.items()}

    def _table(self, cases: Samples) -> list[list[str]]:
        """The columns of a table of each case's input, label and output."""
        table = [
            ["Input", *self.columns.inputs.rows_in_words(cases.inputs)],
            ["Label", *self.columns.labels.rows_in_words(cases.labels)],
            [" Output", *self.columns.labels.outputs_in_words(outputs_of(self.weights, cases.inputs))],
        ]
        if correct := self._correct_rows(cases):
            table.append(["", *("" if right else "wrong" for right in correct)])
        return table

    def _correct_rows(self, cases: Samples) -> list[bool]:
        """Whether each row is right. Empty unless every label is a class or takes only two values."""
        codings = self.columns.labels
        all_seen = codings.by_column(np.vstack([self.split.training.labels, self.split.test.labels]))
        all_outputs = codings.by_column(outputs_of(self.weights, cases.inputs))
        all_labels = codings.by_column(cases.labels)
        right = np.ones(len(cases.labels), bool)
        for coding, seen, outputs, labels in zip(codings, all_seen, all_outputs, all_labels, strict=True):
            if isinstance(coding, Classes):
                right &= np.equal(coding.decoded(outputs), coding.decoded(labels))
                continue
            levels = np.array([0, 1]) if coding.is_plain and np.isin(seen, (0, 1)).all() else np.unique(seen)
            if len(levels) != 2:
                return []
            right &= ((outputs > levels.mean()) == (labels > levels.mean())).ravel()
        return list(right.tolist())


def _default_hidden(columns: Columns) -> int:
    """Twice the inputs or classes, from 4 to 32."""
    classes = sum(coding.units for coding in columns.labels if isinstance(coding, Classes))
    return min(2 * max(columns.inputs.units, classes, 2), 32)


def train_gate(
    split: Split, columns: Columns, rng: Generator, advance: OnProgress, settings: GateSettings
) -> TrainedGate:
    hidden, epochs, rate, momentum = settings
    inputs, labels = split.training
    centres, scales = _scaling(inputs)
    scaled = (inputs - centres) / scales
    weights = random_weights(rng, inputs.shape[1], hidden or _default_hidden(columns), labels.shape[1])
    steps = Weights(*map(np.zeros_like, weights))
    errors = [1.0]
    while len(errors) <= epochs and errors[-1] >= TARGET_ERROR:
        # A short table is repeated, so that its epoch teaches as much as a built-in gate's.
        order = rng.permutation(max(len(inputs), TRAINING_ROWS)) % len(inputs)
        errors.append(train_on(weights, steps, scaled, labels, order, rate, momentum, errors[-1]))
        advance(len(errors) - 1, epochs)
    # The scaling is folded into the first layer, so that the network takes inputs in the user's own units.
    weights.hidden[:-1] /= scales[:, None]
    weights.hidden[-1] -= centres @ weights.hidden[:-1]
    return TrainedGate(weights, split, columns, np.array(errors[1:]))


def _scaling(inputs: Floats) -> tuple[Floats, Floats]:
    """A centre and a scale for each column, which bring it within ±1 if it is not already."""
    lowest, highest = inputs.min(axis=0), inputs.max(axis=0)
    is_outside = (lowest < -1) | (highest > 1)
    centres = np.where(is_outside, (lowest + highest) / 2, 0)
    scales = np.where(is_outside & (highest > lowest), (highest - lowest) / 2, 1)
    return centres, scales
