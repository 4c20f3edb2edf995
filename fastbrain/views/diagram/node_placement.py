"""Where the hidden neurons of a small circuit stand, between the two columns."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from fastbrain import model

Points = NDArray[np.complex128]  # x + iy, in points.

_MOST_ARROWS_HEEDED = 48
_MOST_STARTS = 6
_MOST_SWEEPS = 5
# What each fault costs, where an arrow of 100 points costs 1.
_CROSSING = 7.0
_BLOCKED = 30.0
_BACKWARD = 8.0
_CROWDED = 5.0

_CLEARANCE = 44.0


def place(
    fixed: Mapping[int, complex],
    hidden: Sequence[int],
    spots: Points,
    arrows: Mapping[tuple[int, int], float],
) -> dict[int, complex]:
    """Move each neuron in turn to its best spot, until none moves. `arrows` has each one's weight."""
    numbers = [*fixed, *hidden]
    heeded = sorted((arrow for arrow in arrows if arrow[0] != arrow[1]), key=lambda arrow: -arrows[arrow])
    heeded = heeded[:_MOST_ARROWS_HEEDED]
    ends = np.array([[numbers.index(end) for end in arrow] for arrow in heeded], np.int64).reshape(-1, 2)
    weights = np.array([0.4 + arrows[arrow] for arrow in heeded])
    should_point_right = np.array(
        [source not in model.MOTORS and target not in model.SENSORS for source, target in heeded]
    )

    def costs(neuron: int, points: Points) -> NDArray[np.float64]:
        """What it would cost to move this neuron to each spot."""
        others = np.delete(points, neuron)
        is_own = (ends == neuron).any(axis=1)
        own, weight = ends[is_own], weights[is_own]
        tails, heads = (np.where(end == neuron, spots[:, None], points[end]) for end in own.T)
        rest = points[ends[~is_own]].T
        crossings = _cross(tails[..., None], heads[..., None], *rest) @ weights[~is_own]
        faults = (
            _squared(heads - tails) / 100**2
            + _CROSSING * crossings
            + _BLOCKED * grazes(tails[..., None], heads[..., None], others).sum(axis=-1)
            + _BACKWARD * should_point_right[is_own] * ((heads - tails).real < _CLEARANCE)
        )
        in_the_way = _BLOCKED * grazes(rest[0], rest[1], spots[:, None]) @ weights[~is_own]
        crowding = _CROWDED * ((100**2 / (_squared(spots[:, None] - others) + 1e-3)) ** 2).sum(axis=1)
        total: NDArray[np.float64] = faults @ weight + in_the_way + crowding
        return total.round(4)  # So that a tie is a tie on every processor.

    def settled(points: Points) -> tuple[float, Points]:
        for _ in range(_MOST_SWEEPS):
            before = points.copy()
            total = 0.0
            for neuron in range(len(fixed), len(numbers)):
                cost = costs(neuron, points)
                points[neuron] = spots[cost.argmin()]
                total += cost.min()
            if (points == before).all():
                break
        return total, points

    rng = np.random.default_rng(0)
    starts = min(len(hidden), _MOST_STARTS, 100 // max(len(hidden), 1))
    tries = [
        settled(np.concatenate([list(fixed.values()), rng.permutation(spots)[: len(hidden)]]))
        for _ in range(max(starts, 1))
    ]
    _, cheapest = min(tries, key=lambda cost_and_points: cost_and_points[0])
    return dict(zip(numbers, cheapest.tolist(), strict=True))


def _squared(steps: Points) -> NDArray[np.float64]:
    return steps.real**2 + steps.imag**2


def _cross(a: Points, b: Points, c: Points, d: Points) -> NDArray[np.bool_]:
    """Whether the line from a to b crosses that from c to d."""

    def separates(start: Points, end: Points, one: Points, other: Points) -> NDArray[np.bool_]:
        along = (end - start).conj()
        return (along * (one - start)).imag * (along * (other - start)).imag < 0

    return separates(a, b, c, d) & separates(c, d, a, b)


def grazes(tail: Points, head: Points, neuron: Points) -> NDArray[np.bool_]:
    """Whether an arrow would pass too near a neuron on its way."""
    length = _squared(head - tail)
    seen = (head - tail).conj() * (neuron - tail)  # Real along the arrow, imaginary to its side.
    is_beside = (seen.real > 0) & (seen.real < length - 1)  # Less 1, so that rounding cannot count its head.
    return is_beside & (seen.imag**2 < _CLEARANCE**2 * length)
