"""Arrows as Bézier curves, each bent just enough to pass every neuron that it does not touch."""

from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastbrain import model
from fastbrain.views.diagram.node_placement import Points

# Where one layout serves several pictures: for each arrow, the neurons that are ever in a picture with it.
# It need avoid only those.
Company = Mapping[tuple[int, int], Collection[int]]

_MARGIN = 9.0  # Beside a neuron that an arrow passes.
_GAP = 2.5  # Between an arrow's tip and its neuron.
_APART = 10  # How far each of two opposite arrows bows.
_LOOP = 22  # How far a self-connection stands out.
_LETTER = 7  # The width of a letter in a label.
_OUTWARD = {"sensor": -1 + 0j, "motor": 1 + 0j, "hidden": 1j}

# The ways to bend an arrow, gentlest first. Each says how far its four control points stand to the side.
_BENDS = np.array(
    sorted(
        ((0, first, second, 0) for first in range(-286, 287, 22) for second in range(-286, 287, 22)),
        key=lambda bend: bend[1] ** 2 + bend[2] ** 2 + 2 * (bend[1] - bend[2]) ** 2,
    )
)
_TIMES = np.linspace(0, 1, 257)
# Four control points times this matrix give the points along their curve.
_BERNSTEIN = np.array([ways * _TIMES**k * (1 - _TIMES) ** (3 - k) for k, ways in enumerate((1, 3, 3, 1))])


class Outline(NamedTuple):
    """A superellipse: the power is 1 for a diamond, 2 for an ellipse, and high for a box."""

    width: float
    height: float
    power: int

    def holds(self, offsets: Points, margin: float) -> NDArray[np.bool_]:
        across, up = offsets.real / (self.width / 2 + margin), offsets.imag / (self.height / 2 + margin)
        return abs(across) ** self.power + abs(up) ** self.power < 1


def route_arrows(
    arrows: Iterable[tuple[int, int]],
    places: Mapping[int, complex],
    outlines: Mapping[int, Outline],
    drawn_with: Company,
    dark: Collection[tuple[int, int]] = (),
) -> dict[tuple[int, int], Points] | None:
    """Four control points for each arrow, from centre to centre. None if one of them finds no way.

    Two opposite arrows bow apart, unless only one is `dark`. That one then stays straight.
    """
    numbers = np.array(list(places))
    centres = np.array(list(places.values()))
    reach = np.array([outlines[number][:2] for number in places]) / 2 + _MARGIN
    wanted = dict.fromkeys([*dark, *arrows])
    curves: dict[tuple[int, int], Points] = {}
    for source, target in wanted:
        if source == target:
            choices = _loops(source, places[source], outlines[source])
        else:
            choices = _bows(source, target, places[source], places[target])
            must_avoid = dark if (source, target) in dark else wanted
            if (target, source) in must_avoid:
                middle: Points | complex
                if (target, source) in curves:  # Keep clear of the opposite arrow.
                    middle, least_apart = midpoint(curves[target, source]), 2 * _APART
                else:  # Leave room for it.
                    middle, least_apart = (places[source] + places[target]) / 2, _APART
                choices = choices[abs(midpoint(choices) - middle) > least_apart]
        passed = (numbers != source) & (numbers != target)
        if (source, target) in drawn_with:
            passed &= np.isin(numbers, list(drawn_with[source, target]))
        # The first few choices nearly always serve, so the rest are tested only if they do not.
        for some in np.split(choices, [1, *range(16, len(choices), 48)]):
            offsets = (some @ _BERNSTEIN[:, ::4])[..., None] - centres[passed]
            hits = (abs(offsets.real) < reach[passed, 0]) & (abs(offsets.imag) < reach[passed, 1])
            if len(clear := np.flatnonzero(~hits.any(axis=(1, 2)))):
                curves[source, target] = some[clear[0]]
                break
        else:
            return None
    return curves


def _bows(source: int, target: int, tail: complex, head: complex) -> Points:
    """The curves that an arrow may take. One between two sensors, or two motors, bends only outward."""
    sideways = _BENDS * 1j * (head - tail) / abs(head - tail)
    if model.role(source) == model.role(target) != "hidden":
        sideways = sideways[(sideways.real * _OUTWARD[model.role(source)].real >= 0).all(axis=1)]
    bows: Points = tail + (head - tail) * np.arange(4) / 3 + sideways
    return bows


def _loops(number: int, centre: complex, outline: Outline) -> Points:
    """The curves that a neuron's arrow to itself may take: one on each side, the outward side first."""
    ways = _OUTWARD[model.role(number)] * np.array([1, -1, 1j, -1j])[:, None]
    length = (np.where(ways.real, outline.width, outline.height) / 2 + _LOOP) * 4 / 3
    loops: Points = centre + ways * (length * np.array([0, 1, 1, 0]) + np.array([0, 42j, -42j, 0]))
    return loops


def midpoint(curves: Points) -> Points:
    middles: Points = curves @ _BERNSTEIN[:, len(_TIMES) // 2]
    return middles


def along(curve: Points) -> Points:
    points: Points = curve @ _BERNSTEIN
    return points


def label_centre(curve: Points, letters: int, others: Iterable[Points]) -> complex:
    """A place beside the curve for a label: at its middle, unless that is near one of the `others`."""
    points = along(curve)
    places = np.array([len(points) * share for share in (0.5, 0.35, 0.65)], np.int64)
    ahead = points[places + 1] - points[places]
    sideways = 1j * ahead / abs(ahead)
    # Beside a steep arrow, a label of more than two letters must stand further off.
    sideways *= 13 + abs(sideways.real) * (letters - 2) * _LETTER / 2
    centres = np.stack([points[places] + sideways, points[places] - sideways], axis=1).ravel()
    is_clear = np.ones(len(centres), np.bool_)
    for other in others:
        gaps = along(other) - centres[:, None]
        is_clear &= ~((abs(gaps.real) < letters * _LETTER / 2 + 4) & (abs(gaps.imag) < 10)).any(axis=1)
    return complex(centres[is_clear.argmax()])


def trimmed(curve: Points, source: Outline, target: Outline, head: float) -> tuple[list[complex], complex]:
    """The shaft between two outlines, as control points, and the tip of a head of this length."""
    points = along(curve)
    first = int(source.holds(points - points[0], -_GAP).argmin()) - 1
    tip = int(np.flatnonzero(~target.holds(points - points[-1], _GAP))[-1])
    last = int(np.flatnonzero(abs(points[:tip] - points[tip]) >= head).max(initial=first + 1))

    return _span(curve, _TIMES[first], _TIMES[last]), complex(points[tip])


def _span(curve: Points, start: float, end: float) -> list[complex]:
    """Cut a cubic Bézier curve down to the span between two times, and give the span's four control points.

    Each comes from De Casteljau's three steps, taking some at the start time and the rest at the end time.
    """
    span = []
    for times in (start, start, start), (start, start, end), (start, end, end), (end, end, end):
        controls = curve
        for time in times:
            controls = controls[:-1] * (1 - time) + controls[1:] * time
        span.append(complex(controls[0]))
    return span
