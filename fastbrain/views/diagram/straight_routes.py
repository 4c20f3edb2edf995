"""Places for the neurons of the dark routes, so that each route runs as straight as it can."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise, product

import numpy as np

from fastbrain import model
from fastbrain.analysis.selection import Connection
from fastbrain.paths import Route
from fastbrain.views.diagram.node_placement import Points, grazes

_SIDESTEPS = (0, 50, -50, 100, -100)  # In points, for a route whose straight line is taken.
_SLIDES = (0, 0.2, -0.2, 0.4, -0.4)  # Along the line, as a share of the step between two neurons.
_LEAST_HEIGHT_APART = 48


def routes_between(placed: Collection[int], arrows: Collection[Connection]) -> Iterator[Route]:
    """The shortest routes from one placed neuron to another that pass only through unplaced ones."""
    for start in placed:
        route_to: dict[int, Route] = {start: (start,)}
        queue = [start]
        for number in queue:
            for target in (target for source, target in arrows if source == number):
                if target not in placed and target not in route_to:
                    route_to[target] = (*route_to[number], target)
                    queue.append(target)
                elif target in placed and start not in (number, target):
                    yield (*route_to[number], target)


def straightened(
    columns: Mapping[int, complex], arrows: Sequence[Connection], least_width_apart: float
) -> dict[int, complex]:
    """The sensors and motors of `columns`, and each hidden neuron whose route has room to be straight."""
    places = dict(columns)

    def priority(route: Route) -> tuple[bool, float, int]:
        """First the routes from a sensor to a motor, and of those the level ones."""
        runs_across = route[0] in model.SENSORS and route[-1] in model.MOTORS
        return not runs_across, abs((places[route[0]] - places[route[-1]]).imag), len(route)

    def has_room(route: Route, points: Points) -> bool:
        trial = places | dict(zip(route[1:-1], points.tolist(), strict=True))
        everyone = np.array(list(trial.values()))
        gaps = points[:, None] - everyone
        overlaps = (abs(gaps.real) < least_width_apart) & (abs(gaps.imag) < _LEAST_HEIGHT_APART)
        own = np.array([(trial[source], trial[target]) for source, target in pairwise(route)])
        others = np.array([(places[a], places[b]) for a, b in arrows if a in places and b in places])
        return not (
            overlaps.sum() > len(points)  # Each overlaps itself.
            or grazes(own[:, :1], own[:, 1:], everyone).any()
            or (len(others) and grazes(others[:, :1], others[:, 1:], points).any())
        )

    while True:
        choices = (
            (route, points)
            for route in sorted(routes_between(places, arrows), key=priority)
            for points in _evenly_spaced(places[route[0]], places[route[-1]], len(route) - 2)
            if has_room(route, points)
        )
        if (choice := next(choices, None)) is None:
            return places
        route, points = choice
        places.update(zip(route[1:-1], points.tolist(), strict=True))


def _evenly_spaced(tail: complex, head: complex, count: int) -> Iterator[Points]:
    """Ways to set `count` neurons in a line from tail to head, the straightest first."""
    step = (head - tail) / (count + 1)
    for sidestep, slide in product(_SIDESTEPS, _SLIDES):
        points = tail + step * (np.arange(1, count + 1) + slide) + 1j * sidestep * step / abs(step)
        if min(tail.real, head.real) < points.real.min() and points.real.max() < max(tail.real, head.real):
            yield points.round()
