"""Training a network on a lesson, and what it can be asked afterwards."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.random import Generator

from fastbrain.base.notices import Advance
from fastbrain.base.words import counted
from fastbrain.lab.arrays import Floats
from fastbrain.lab.backprop.listing import outputs_in_words, rows_in_words, rows_text, side_by_side
from fastbrain.lab.backprop.network import TARGET_ERROR, Weights, outputs_of, random_weights, train_on
from fastbrain.lab.backprop.samples import TRAINING_ROWS, Lesson, Samples
from fastbrain.lab.backprop.terms import Amount, Classes, Terms, by_column, decoded
from fastbrain.lab.curves import curve_png
from fastbrain.lab.fields import SavedFields
from fastbrain.lab.trained import Findings, Trained

_PRINTED_ROWS, _PRINTED_WIDTH = 16, 48
_ANY_WEIGHT = (-1e100, 1e100)


@dataclass(frozen=True)
class TrainedGate(Trained):
    SYSTEM = "gates"

    weights: Weights
    lesson: Lesson
    terms: Terms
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
        terms = Terms.restored(saved.section("terms"))
        units = [sum(coding.units for coding in codings) for codings in (terms.inputs, terms.labels)]
        if units != [len(hidden) - 1, output.shape[1]]:
            raise saved.damaged("terms", "does not fit the network")
        return cls(Weights(hidden, output), lesson, terms, saved.floats("errors", None, span=(1e-12, 2)))

    @classmethod
    def lacking_in_format_1(cls, saved: SavedFields) -> dict[str, object]:
        hidden, output = (saved.floats(key, None, None, span=_ANY_WEIGHT) for key in Weights._fields)
        return {"terms": Terms.plain(len(hidden) - 1, output.shape[1]).fields()}

    def fields(self) -> dict[str, object]:
        return self.weights._asdict() | {
            "terms": self.terms.fields(),
            "errors": self.errors,
            "held_out": self.lesson.held_out,
            "training": self.lesson.training._asdict(),
            "test": self.lesson.test._asdict(),
        }

    def findings(self, rng: Generator) -> Findings:
        test, held_out = self.lesson.test, self.lesson.held_out
        scales = [
            each.scale if isinstance(each, Amount) else 1
            for each in self.terms.labels
            for _ in range(each.units)
        ]
        rms = np.sqrt(np.mean(((outputs_of(self.weights, test.inputs) - test.labels) * scales) ** 2))
        cases = test.distinct()
        verdicts = self._verdicts(cases)
        printed = Samples(*(rows[:_PRINTED_ROWS] for rows in cases))
        lines = side_by_side(self._table(printed), _PRINTED_WIDTH)
        if len(cases.inputs) > _PRINTED_ROWS:
            lines.append(f"and {counted(len(cases.inputs) - _PRINTED_ROWS, 'more row')}, in table.txt")
        if verdicts:
            noun = "distinct row" if held_out and len(verdicts) < len(test.inputs) else "row"
            lines.append(f"{sum(verdicts):,} of {counted(len(verdicts), noun)} right")
        seen = "that training did not see" if held_out else "whose inputs training also saw"
        lines.append(f"RMS error {rms:.4f} on {counted(len(test.inputs), 'test row')} {seen}")
        facts = {
            "truth_table_correct": all(verdicts) if verdicts else None,
            "accuracy": sum(verdicts) / len(verdicts) if verdicts else None,
            "test_rms": rms,
            "held_out": held_out,
            "left_out": self.terms.left_out,
            "classes": [
                list(each.classes) if isinstance(each, Classes) else None for each in self.terms.labels
            ],
            "epochs": len(self.errors),
            "layers": [test.inputs.shape[1], self.weights.hidden.shape[1], test.labels.shape[1]],
        }
        return Findings("\n".join(lines), facts)

    def answer(self, rows: Sequence[object]) -> Findings:
        inputs = np.vstack([self.terms.question(row) for row in rows])
        outputs = outputs_of(self.weights, inputs)
        pairs = zip(
            rows_in_words(self.terms.inputs, inputs),
            outputs_in_words(self.terms.labels, outputs),
            strict=True,
        )
        text = "\n".join(f"{question} → {' '.join(answer.split())}" for question, answer in pairs)
        return Findings(text, {"answers": decoded(self.terms.labels, outputs)})

    def files(self, rng: Generator) -> dict[str, bytes]:
        texts = {"table.txt": "\n".join(side_by_side(self._table(self.lesson.test.distinct()))) + "\n"}
        for name, samples in (("train", self.lesson.training), ("test", self.lesson.test)):
            texts[f"{name}-inputs.txt"] = rows_text(self.terms.inputs, samples.inputs)
            texts[f"{name}-labels.txt"] = rows_text(self.terms.labels, samples.labels)
        plot = curve_png("Backpropagation", "Epoch", "Running RMS error", {"error": self.errors}, log=True)
        return {"error.png": plot} | {name: text.encode() for name, text in texts.items()}

    def _table(self, cases: Samples) -> list[list[str]]:
        """By [column, row]."""
        columns = [
            ["Input", *rows_in_words(self.terms.inputs, cases.inputs)],
            ["Label", *rows_in_words(self.terms.labels, cases.labels)],
            [" Output", *outputs_in_words(self.terms.labels, outputs_of(self.weights, cases.inputs))],
        ]
        if verdicts := self._verdicts(cases):
            columns.append(["", *("" if right else "wrong" for right in verdicts)])
        return columns

    def _verdicts(self, cases: Samples) -> list[bool]:
        """Which rows are right. There is no saying unless each label is a class, or takes two values."""
        codings, right = self.terms.labels, np.ones(len(cases.labels), bool)
        every_label = np.vstack([self.lesson.training.labels, self.lesson.test.labels])
        parts = (by_column(codings, each) for each in (outputs_of(self.weights, cases.inputs), cases.labels))
        for coding, seen, outputs, labels in zip(
            codings, by_column(codings, every_label), *parts, strict=True
        ):
            if isinstance(coding, Classes):
                right &= np.equal(coding.decoded(outputs), coding.decoded(labels))
                continue
            levels = np.array([0, 1]) if coding.is_plain and np.isin(seen, (0, 1)).all() else np.unique(seen)
            if len(levels) != 2:
                return []
            right &= ((outputs > levels.mean()) == (labels > levels.mean())).ravel()
        return list(right.tolist())


def usual_hidden(terms: Terms) -> int:
    """4 for XOR, and 6 for CSWAP."""
    classes = sum(coding.units for coding in terms.labels if isinstance(coding, Classes))
    return min(2 * max(sum(coding.units for coding in terms.inputs), classes, 2), 32)


def train_gate(
    lesson: Lesson,
    terms: Terms,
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
    return TrainedGate(weights, lesson, terms, np.array(errors[1:]))


def _scaling(inputs: Floats) -> tuple[Floats, Floats]:
    """A centre and a scale for each column. One that strays beyond ±1 is brought within it."""
    lowest, highest = inputs.min(axis=0), inputs.max(axis=0)
    strays = (lowest < -1) | (highest > 1)
    return np.where(strays, (lowest + highest) / 2, 0), np.where(
        strays & (highest > lowest), (highest - lowest) / 2, 1
    )
