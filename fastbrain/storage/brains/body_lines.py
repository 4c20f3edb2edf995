"""The lines of a brain file that hold the body of a task's brain. docs/files.md shows them."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from fastbrain.base.errors import FastbrainError
from fastbrain.base.text import quoted
from fastbrain.body import Body, Input, checked_input
from fastbrain.storage.brains.tokens import BrainFileError

# For each word that may start a line: an example, and what turns each later word into its value.
_LINES: dict[str, tuple[str, list[Any]]] = {
    "ticks": ("16", [int]),
    "actions": ("0 1 2", [int] * 4),
    "range": ("-1 1", [float] * 2),
    "shape": ("2 1", [int] * 4),
    "numb": ("front left", [str] * 4),
    "observation": ("array 4", [str, int]),
    "input": ("2 0 0.1 1.5 0 obs[2]", [int, float, float, float, float, str]),
    "bias": ("0.5 0", [float] * 2),
}
_MAY_BE_SHORTER = ("actions", "shape", "numb", "observation")
_MAY_REPEAT = ("range", "input")
_LINE = re.compile(rf"^[^\S\n]*({'|'.join(_LINES)})\b([^#\n]*)", re.IGNORECASE | re.MULTILINE)


def text_of(body: Body) -> str:
    """Numbers are written in full, so that they read back exactly."""
    lines: list[Iterable[object]] = [["ticks", body.ticks]]
    if body.actions:
        lines.append(["actions", *body.actions])
    lines += [["range", *bounds] for bounds in body.ranges]
    if body.shape is not None:
        lines.append(["shape", *body.shape])
    if body.numb:
        lines.append(["numb", *body.numb])
    lines.append(["observation", body.reading, *([body.size] if body.size else [])])
    if body.inputs:
        *weights, biases = zip(*body.senses, strict=True)
        lines.append(["# input place centre scale weight-in-sense-1 weight-in-sense-2 name"])
        for (place, centre, scale, name), pair in zip(body.inputs, weights, strict=True):
            lines.append(["input", place, centre, scale, *pair, name])
        lines.append(["bias", *biases])
    return "".join(" ".join(map(str, line)) + "\n" for line in lines)


class BodyLines:
    """Takes a body's lines out of a file, and leaves the rest for the reader of neurons."""

    def __init__(self) -> None:
        self._found: dict[str, list[list[Any]]] = {word: [] for word in _LINES}
        self._first_line = 0

    def taken_from(self, chunks: Iterable[str]) -> Iterator[str]:
        """The chunks, with those lines left blank so that the others keep their numbers."""
        line = 1
        for chunk in chunks:
            counted_to = 0
            for match in _LINE.finditer(chunk):
                line += chunk.count("\n", counted_to, match.start())
                counted_to = match.start()
                self._take(match[1].lower(), match[2].strip(), line)
            line += chunk.count("\n", counted_to)
            yield _LINE.sub("", chunk)

    def _take(self, word: str, rest: str, line: int) -> None:
        example, parsers = _LINES[word]
        if self._found[word] and word not in _MAY_REPEAT:
            raise BrainFileError(f"'{word}' is given twice", line)
        # An input's line ends with its name, which may have spaces in it.
        cells = rest.split(maxsplit=len(parsers) - 1) if word == "input" else rest.split()
        is_shorter = word in _MAY_BE_SHORTER and len(cells) < len(parsers) and (cells or word == "shape")
        try:
            values = [parse(cell) for parse, cell in zip(parsers, cells, strict=not is_shorter)]
        except ValueError:
            raise BrainFileError(
                f"expected a line such as '{word} {example}', not {quoted(rest)}", line
            ) from None
        if word == "input":
            place, centre, scale, *_, name = values
            try:
                checked_input(Input(place, centre, scale, name), None)
            except FastbrainError as error:
                raise BrainFileError(str(error), line) from None
        self._found[word].append(values)
        self._first_line = self._first_line or line

    def body(self) -> Body:
        found, line = self._found, self._first_line or 1
        for word in ("ticks", "observation"):
            if not found[word]:
                raise BrainFileError(f"a task's brain needs a line such as '{word} {_LINES[word][0]}'", line)
        reading, *size = found["observation"][0]
        weights = [row[3:5] for row in found["input"]] + (found["bias"] or [[0, 0]])
        try:
            return Body(
                reading=reading,
                size=size[0] if size else None,
                inputs=[
                    Input(place, centre, scale, name) for place, centre, scale, *_, name in found["input"]
                ],
                senses=list(zip(*weights, strict=True)),
                actions=found["actions"][0] if found["actions"] else (),
                ranges=[(low, high) for low, high in found["range"]],
                shape=found["shape"][0] if found["shape"] else None,
                ticks=found["ticks"][0][0],
                numb=found["numb"][0] if found["numb"] else (),
            )
        except FastbrainError as error:
            raise BrainFileError(f"in the lines from here on, {error}", line) from None
