import io

import numpy as np
from PIL import Image

import fastbrain
from fastbrain.views import theme
from fastbrain.views.charts import raster
from support import random_brain, wired


def test_a_raster_has_the_colour_of_each_role_recorded():
    def colours(brain, **options):
        picture = Image.open(io.BytesIO(fastbrain.record(brain, seed=1, **options).png())).convert("RGB")
        found = {"#{:02x}{:02x}{:02x}".format(*colour) for _, colour in picture.getcolors(10**6)}
        return found & {theme.GREEN, theme.BLUE, theme.ORANGE}

    brain = wired(10**6, {7: (700,), 700: (2,)})
    assert colours(brain, neurons="sensors,700", voltages=True) == {theme.GREEN, theme.BLUE}
    assert len(colours(random_brain(1, 60), voltages=True)) == 3


def test_a_raster_leaves_out_a_crowd_of_silent_neurons():
    rows = raster._rows_by_role(np.array([0, 5, *range(100, 130)]), np.array([0, 7]))
    assert {role: np.flatnonzero(members).tolist() for role, members in rows.items()} == {
        "sensor": [1],
        "hidden": [7],
        "motor": [0],
    }


def test_thinning_a_raster_keeps_a_lone_spike():
    times, rows = np.array([*range(1, 10**5), 50_000]), np.array([0] * (10**5 - 1) + [2])
    marks = set(zip(*raster._marks(times, 10**5, rows, 3), strict=True))
    assert (50_000, 2) in marks
    assert len(marks) == 2001
