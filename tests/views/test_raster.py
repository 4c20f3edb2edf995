import io

import numpy as np
import pytest
from PIL import Image

import fastbrain
from fastbrain.simulation.recording import Chunk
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


@pytest.fixture
def plotted(monkeypatch):
    """The figure for one maze in which each neuron of `spikes` fires on the ticks given."""
    monkeypatch.setattr(raster, "figure_bytes", lambda figure: figure)

    def plot(neurons, spikes, ticks):
        rows = [(1, tick, neuron) for neuron, times in spikes.items() for tick in times]
        firings = np.array(rows, [("maze", int), ("tick", int), ("neuron", int)])
        mazes = np.array([(ticks, False)], [("ticks", int), ("found", bool)])
        return raster.raster(Chunk(firings, mazes, np.empty(0), np.empty(0)), np.array(neurons), "")

    return plot


def test_a_raster_leaves_out_a_crowd_of_silent_neurons(plotted):
    figure = plotted([0, 5, *range(100, 130)], {0: [1], 105: [2]}, ticks=9)
    rows = [[label.get_text() for label in panel.get_yticklabels()] for panel in figure.axes]
    assert rows == [["front sensor"], ["neuron 105"], ["forward motor"]]
    assert "29 hidden neurons that never fired" in figure.get_suptitle()


def test_thinning_a_raster_keeps_a_lone_spike(plotted):
    (panel,) = plotted([0, 1, 2], {0: range(1, 10**5), 2: [50_000]}, ticks=10**5).axes
    marks = panel.lines[0].get_xydata()
    assert marks[marks[:, 1] > 0].tolist() == [[50_000, 2]]
    # Of the busy neuron's spikes it keeps few, yet leaves no gap wider than a pixel.
    busy = np.sort(marks[marks[:, 1] == 0, 0])
    assert len(busy) <= 2000 and np.diff([0, *busy, 10**5]).max() < 10**5 / 1200
