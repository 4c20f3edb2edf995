"""Predicting a letter from the two before it.

Each input feeds a delayed copy, each (copy, input) pair feeds an AND neuron, and each of those feeds
every output. Only that last layer learns. One AND neuron fires at a time, so the Hebbian rule comes down
to counting triples of letters. That is what this file does. The tests check it against the network itself.
"""

import re
import string
import unicodedata
from bisect import bisect
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Self

import numpy as np
from numpy.random import Generator

from fastbrain.base.errors import FastbrainError
from fastbrain.base.limits import MAX_MAGNITUDE, MAX_TEXT_BYTES, MIN_LETTERS
from fastbrain.base.text import read_text
from fastbrain.lab.arrays import Floats
from fastbrain.lab.plots import draw_matrix, draw_raster
from fastbrain.lab.saved import SavedFields
from fastbrain.lab.trained import Summary, Trained
from fastbrain.views.charts import figure_bytes, styled_figure

ALPHABET = string.ascii_lowercase + " "
SIZE = len(ALPHABET)
PAIRS = ["".join(pair) for pair in product(ALPHABET, repeat=2)]
TRAINING_SHARE = 0.8

_SHOWN_LETTERS, _SHOWN_PAIRS = 60, 30
_LABELS = ALPHABET.replace(" ", "_")


@dataclass(frozen=True)
class Letters(Trained):
    SYSTEM = "hebb letters"

    followed: Floats  # How often each letter followed each pair, by [pair, letter]: each synapse's a − 1.
    bits_per_letter: float

    @classmethod
    def from_saved(cls, saved: SavedFields) -> Self:
        followed = np.zeros((len(PAIRS), SIZE))
        rows = saved.section("followed")
        if not rows.fields or not set(rows.fields) <= set(PAIRS):
            raise saved.damaged("followed", "must list pairs of letters")
        for pair in rows.fields:
            followed[PAIRS.index(pair)] = rows.integers(pair, SIZE, span=(0, MAX_MAGNITUDE))
        return cls(followed, saved.number("bits_per_letter"))

    def fields(self) -> dict[str, object]:
        rows = {pair: row.astype(int) for pair, row in zip(PAIRS, self.followed, strict=True) if row.any()}
        return {"bits_per_letter": self.bits_per_letter, "followed": rows}

    def summary(self, rng: Generator) -> Summary:
        return Summary(
            f"{self.bits_per_letter:.2f} bits a letter on the last fifth of the text, which it did not learn "
            f"from (guessing takes {np.log2(SIZE):.2f})",
            {"bits_per_letter": self.bits_per_letter},
        )

    def write(self, length: int, rng: Generator, prompt: str = "") -> str:
        """The prompt, and `length` more letters made by feeding the output back."""
        text = plain_letters(prompt).lstrip()
        if not text:  # Draw the first letter from those that start words.
            starts = self.followed[-SIZE:].sum(axis=1) + 1e-9
            text = ALPHABET[rng.choice(SIZE, p=starts / starts.sum())]
            length -= 1
        # The chances are squared. Otherwise letters that never followed a pair would come up too often.
        cumulative = dict(zip(PAIRS, (_chances(self.followed) ** 2).cumsum(axis=1).tolist(), strict=True))
        written = [" ", *text]
        for draw in rng.random(length).tolist():
            row = cumulative[written[-2] + written[-1]]
            written.append(ALPHABET[bisect(row, draw * row[-1], hi=SIZE - 1)])
        return "".join(written[1:])

    def files(self, rng: Generator) -> dict[str, bytes]:
        written = [ALPHABET.index(letter) for letter in self.write(_SHOWN_LETTERS, rng)]
        with styled_figure(9, 5.5) as figure:
            axes = figure.subplots()
            draw_raster(axes, "Output neurons while writing", np.eye(SIZE, dtype=bool)[written], _LABELS)
            axes.set_xticks(np.arange(len(written)) + 0.5, [_LABELS[index] for index in written])
            axes.set_xlabel("Letter written")
            raster = figure_bytes(figure)
        commonest = np.argsort(-self.followed.sum(axis=1), kind="stable")[:_SHOWN_PAIRS]
        with styled_figure(7, 6.5) as figure:
            axes = figure.subplots()
            means = _synapse_means(self.followed[commonest])
            draw_matrix(axes, "Synapses of the commonest pairs", means, "a / (a + b)", signed=False)
            axes.set_xticks(range(SIZE), _LABELS)
            axes.set_yticks(range(_SHOWN_PAIRS), [PAIRS[pair].replace(" ", "_") for pair in commonest])
            axes.set(xlabel="Next letter", ylabel="Last two letters")
            return {"raster.png": raster, "synapses.png": figure_bytes(figure)}


def plain_letters(text: str) -> str:
    """Accents are dropped, and every run of other characters becomes one space."""
    parts = unicodedata.normalize("NFKD", text).casefold()
    dropped = {ord(part): None for part in set(parts) if unicodedata.category(part) in ("Mn", "Cf")}
    return re.sub("[^a-z]+", " ", parts.translate(dropped))


def read_letters(path: Path) -> str:
    letters = plain_letters(read_text(path, "text to learn from", MAX_TEXT_BYTES)).strip()
    if len(letters) < MIN_LETTERS:
        raise FastbrainError(
            f"{path}: too short to learn from: it has {len(letters)} letters (a-z and spaces), "
            f"and needs {MIN_LETTERS}"
        )
    return letters


def learn_letters(text: str) -> Letters:
    """`text` holds only the alphabet's letters."""
    codes = np.frombuffer(text.encode(), np.uint8)
    letters = np.where(codes == ord(" "), SIZE - 1, codes.astype(np.int64) - ord("a"))
    triples = (letters[:-2] * SIZE + letters[1:-1]) * SIZE + letters[2:]
    learned, tested = np.split(triples, [int(TRAINING_SHARE * len(text)) - 2])
    followed = np.bincount(learned, minlength=SIZE**3).reshape(-1, SIZE).astype(np.float64)
    return Letters(followed, float(-np.log2(_chances(followed).ravel()[tested]).mean()))


def _synapse_means(followed: Floats) -> Floats:
    return np.asarray((followed + 1) / (followed.sum(axis=1, keepdims=True) + 2))


def _chances(followed: Floats) -> Floats:
    """By [pair, next letter]: the means of each AND neuron's synapses, normalised."""
    means = _synapse_means(followed)
    return np.asarray(means / means.sum(axis=1, keepdims=True))
