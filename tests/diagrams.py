"""Reading a diagram's geometry back from what Graphviz drew."""

import re
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from fastbrain import model
from fastbrain.analysis.selection import Selection
from fastbrain.views import diagram as diagram_view


class Arrow(NamedTuple):
    points: np.ndarray
    colour: str
    width: float
    is_traced: bool


def diagram_of(brain, notes, everything=False):
    """With no measure of the arrows."""
    return diagram_view.diagram_of(Selection.of(brain, everything=everything), notes)


def points_in(text):
    return np.array([complex(float(x), float(y)) for x, y in re.findall(r"(-?[\d.]+),(-?[\d.]+)", text)])


def drawn(svg):
    """Each neuron's box, as two corners, and each arrow."""
    boxes, arrows, times = {}, {}, np.linspace(0, 1, 200)
    curve = np.array([ways * times**k * (1 - times) ** (3 - k) for k, ways in enumerate((1, 3, 3, 1))])
    for group in ElementTree.fromstring(svg).iterfind(".//{*}g[@class]"):
        title = group.findtext("{*}title")
        shape = next((each for each in group.iter() if each.get("stroke")), None)
        if group.get("class") == "node":
            if shape.get("cx"):
                centre, radii = (complex(*(float(shape.get(name + axis)) for axis in "xy")) for name in "cr")
                rim = np.array([centre - radii, centre + radii])
            else:
                rim = points_in(shape.get("d") or shape.get("points"))
            boxes[int(title)] = complex(min(rim.real), min(rim.imag)), complex(max(rim.real), max(rim.imag))
        elif group.get("class") == "edge" and shape is not None:
            controls = points_in(shape.get("d"))
            points = np.hstack(
                [controls[start : start + 4] @ curve for start in range(0, len(controls) - 1, 3)]
            )
            is_traced = group.find(".//{*}a") is not None  # The haze of a hairball has no tooltips.
            arrow = Arrow(points, shape.get("stroke"), float(shape.get("stroke-width", 1)), is_traced)
            arrows[tuple(map(int, title.split("->")))] = arrow
    return boxes, arrows


def within(points, box, margin=0):
    low, high = box[0] - margin * (1 + 1j), box[1] + margin * (1 + 1j)
    return (
        (low.real < points.real)
        & (points.real < high.real)
        & (low.imag < points.imag)
        & (points.imag < high.imag)
    )


def assert_columns_in_order(boxes):
    sensors, motors = (
        np.array([sum(boxes[number]) / 2 for number in ends]) for ends in (model.SENSORS, model.MOTORS)
    )
    assert sensors[0].real < motors[0].real
    for column in (sensors, motors):
        assert np.ptp(column.real) < 1
        assert (np.diff(column.imag) > 0).all()


def assert_sound(diagram):
    boxes, arrows = drawn(diagram.svg())
    assert_columns_in_order(boxes)
    traced = {ends: arrow for ends, arrow in arrows.items() if arrow.is_traced}
    for (source, target), arrow in traced.items():
        assert within(arrow.points[:1], boxes[source], 6) and within(arrow.points[-1:], boxes[target], 30)
        touched = {number for number, box in boxes.items() if within(arrow.points, box).any()}
        assert touched <= {source, target}
    centres = np.array([sum(box) / 2 for box in boxes.values()])
    assert all(within(centres, box, 8).sum() == 1 for box in boxes.values())
    return traced, arrows
