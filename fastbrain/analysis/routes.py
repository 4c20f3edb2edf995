"""The routes through a circuit."""

from collections import defaultdict
from collections.abc import Iterable

from fastbrain import model

Route = tuple[int, ...]


def shortest_routes(connections: Iterable[tuple[int, int]]) -> dict[tuple[int, int], Route]:
    """The shortest route for each (sensor, motor) that has one."""
    ahead = defaultdict(list)
    for source, target in connections:
        ahead[source].append(target)
    routes: dict[int, dict[int, Route]] = {sensor: {sensor: (sensor,)} for sensor in model.SENSORS}
    for sensor, route_to in routes.items():
        for number in (queue := [sensor]):
            for target in ahead[number]:
                if target not in route_to:
                    route_to[target] = (*route_to[number], target)
                    queue.append(target)
    return {
        (sensor, motor): routes[sensor][motor]
        for sensor in model.SENSORS
        for motor in model.MOTORS
        if motor in routes[sensor]
    }
