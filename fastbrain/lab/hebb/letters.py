"""Predicting a letter from the two before it.

Each input feeds a delayed copy, each (copy, input) pair feeds an AND neuron, and each of those feeds
every output. Only that last layer learns.
"""

from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np
from numpy.random import Generator

from fastbrain.base.progress import Advance
from fastbrain.lab.arrays import Floats
from fastbrain.lab.fields import SavedFields
from fastbrain.lab.hebb.alphabet import ALPHABET, plain_letters
from fastbrain.lab.hebb.network import Network, Synapses
from fastbrain.lab.hebb.panels import draw_matrix, draw_raster
from fastbrain.lab.limits import MAX_MAGNITUDE
from fastbrain.lab.trained import Findings, Trained
from fastbrain.views.plots import figure_bytes, styled_figure

SIZE = len(ALPHABET)
PAIRS = ["".join(pair) for pair in product(ALPHABET, repeat=2)]
INPUTS, COPIES, ANDS, OUTPUTS = 0, SIZE, 2 * SIZE, 2 * SIZE + len(PAIRS)  # Where each layer starts.
TRAINING_SHARE = 0.8

_SILENCE = dict.fromkeys(range(OUTPUTS, OUTPUTS + SIZE), 0)
_SHOWN_LETTERS, _SHOWN_PAIRS = 60, 30
_LABELS = ALPHABET.replace(" ", "_")


class Speller:
    """The network, and a view of its last layer by [pair, next letter]."""

    def __init__(self, rng: Generator) -> None:
        wires = [(INPUTS + letter, COPIES + letter, 0.9) for letter in range(SIZE)]
        for pair, (earlier, later) in enumerate(product(range(SIZE), repeat=2)):
            wires += [(COPIES + earlier, ANDS + pair, 0.3), (INPUTS + later, ANDS + pair, 0.3)]
        fixed = len(wires)
        wires += [(ANDS + pair, OUTPUTS + letter, 0) for pair in range(len(PAIRS)) for letter in range(SIZE)]
        synapses = Synapses.built(wires)
        self.a, self.b = synapses.a[fixed:].reshape(-1, SIZE), synapses.b[fixed:].reshape(-1, SIZE)
        self.a[:] = self.b[:] = 1
        self.plastic = synapses.targets >= OUTPUTS
        self.network = Network(OUTPUTS + SIZE, synapses, rng, sampled=False)

    def read(self, letter: str, *, learning: bool = False) -> None:
        """Afterwards the AND layer holds this letter and the one before."""
        index = ALPHABET.index(letter)
        self.network.impose({INPUTS + index: 1})
        self.network.tick(_SILENCE | {OUTPUTS + index: 1})
        if learning:
            self.network.learn_hebbian(self.plastic)

    def chances(self) -> Floats:
        """Of each next letter: the normalised means of the firing AND neuron's synapses."""
        pair = self.network.fired[ANDS:OUTPUTS].argmax()
        means: Floats = self.a[pair] / (self.a[pair] + self.b[pair])
        return means / float(means.sum())


@dataclass(frozen=True)
class Letters(Trained):
    SYSTEM = "hebb letters"

    followed: Floats  # [pair, next letter]: a − 1. A row's b follows from its sum.
    bits_per_letter: float

    @classmethod
    def restored(cls, saved: SavedFields) -> Self:
        followed, rows = np.zeros((len(PAIRS), SIZE)), saved.section("followed")
        if not rows.fields or not set(rows.fields) <= set(PAIRS):
            raise saved.damaged("followed", "must list pairs of letters")
        for pair in rows.fields:
            followed[PAIRS.index(pair)] = rows.integers(pair, SIZE, span=(0, MAX_MAGNITUDE))
        return cls(followed, saved.number("bits_per_letter"))

    def fields(self) -> dict[str, object]:
        rows = {pair: row.astype(int) for pair, row in zip(PAIRS, self.followed, strict=True) if row.any()}
        return {"bits_per_letter": self.bits_per_letter, "followed": rows}

    def findings(self, rng: Generator) -> Findings:
        return Findings(
            f"{self.bits_per_letter:.2f} bits a letter on the last fifth of the text, which it did not learn "
            f"from (guessing takes {np.log2(SIZE):.2f})",
            {"bits_per_letter": self.bits_per_letter},
        )

    def write(self, length: int, rng: Generator, prompt: str = "") -> str:
        """The prompt, and `length` more letters made by feeding the output back."""
        speller, text = Speller(rng), plain_letters(prompt).lstrip()
        speller.a += self.followed
        speller.b += self.followed.sum(axis=1, keepdims=True) - self.followed
        if not text:  # Start as a word of the text might.
            starts = self.followed[-SIZE:].sum(axis=1) + 1e-9
            text, length = ALPHABET[rng.choice(SIZE, p=starts / starts.sum())], length - 1
        for letter in f" {text}"[-2:]:
            speller.read(letter)
        for _ in range(length):
            # Squared, or letters never seen after this pair would often derail the text.
            odds = speller.chances() ** 2
            text += ALPHABET[rng.choice(SIZE, p=odds / odds.sum())]
            speller.read(text[-1])
        return text

    def files(self, rng: Generator) -> dict[str, bytes]:
        written = [ALPHABET.index(letter) for letter in self.write(_SHOWN_LETTERS, rng)]
        with styled_figure(9, 5.5) as figure:
            axes = figure.subplots()
            draw_raster(axes, "Output neurons while writing", np.eye(SIZE, dtype=bool)[written], _LABELS)
            axes.set_xticks(np.arange(len(written)) + 0.5, [_LABELS[index] for index in written])
            axes.set_xlabel("Letter written")
            raster = figure_bytes(figure)
        seen = self.followed.sum(axis=1)
        commonest = np.argsort(-seen, kind="stable")[:_SHOWN_PAIRS]
        with styled_figure(7, 6.5) as figure:
            axes = figure.subplots()
            means = (self.followed[commonest] + 1) / (seen[commonest, None] + 2)
            draw_matrix(axes, "Synapses of the commonest pairs", means, "a / (a + b)", signed=False)
            axes.set_xticks(range(SIZE), _LABELS)
            axes.set_yticks(range(_SHOWN_PAIRS), [PAIRS[pair].replace(" ", "_") for pair in commonest])
            axes.set(xlabel="Next letter", ylabel="Last two letters")
            return {"raster.png": raster, "synapses.png": figure_bytes(figure)}


def learn_letters(text: str, rng: Generator, advance: Advance) -> Letters:
    """`text` holds only the alphabet's letters."""
    speller, training_length, bits = Speller(rng), int(TRAINING_SHARE * len(text)), []
    for position, letter in enumerate(text):
        if position >= training_length:
            bits.append(-np.log2(speller.chances()[ALPHABET.index(letter)]))
        speller.read(letter, learning=position < training_length)
        if position % 1000 == 0:
            advance(position, len(text))
    return Letters(speller.a - 1, float(np.mean(bits)))
