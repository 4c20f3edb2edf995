"""The panels that the demonstrations' plots are made of."""

from collections.abc import Sequence

from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from fastbrain.lab.arrays import Flags, Floats
from fastbrain.views import theme

SHADES = LinearSegmentedColormap.from_list("shades", [theme.PAPER, theme.BLUE])
SIGNED_SHADES = LinearSegmentedColormap.from_list("signed", [theme.RED, "#e4e4e4", theme.BLUE])


def draw_raster(axes: Axes, title: str, fired: Flags, names: Sequence[str] = (), first_tick: int = 0) -> None:
    """`fired` is indexed [tick, neuron]."""
    ticks, neurons = fired.shape
    extent = (first_tick, first_tick + ticks, neurons - 0.5, -0.5)
    axes.imshow(fired.T, SHADES, vmin=0, vmax=1, aspect="auto", extent=extent)
    axes.set(title=title, xlabel="Tick")
    axes.grid(False)
    if names:
        axes.set_yticks(range(neurons), names)
        axes.hlines([row + 0.5 for row in range(neurons)], *extent[:2], theme.PAPER, linewidth=5)
    else:
        axes.set_ylabel("Neuron")
        axes.locator_params(axis="y", integer=True)


def draw_weights(axes: Axes, step: str, history: Floats, names: Sequence[str]) -> None:
    """`history` holds mean weights, by [step, synapse]."""
    for weights, name in zip(history.T, names, strict=True):
        axes.plot(weights, label=name)
    axes.set(title="Synapses", xlabel=step, ylabel="Mean weight", ylim=(-1.05, 1.05))
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))


def draw_matrix(axes: Axes, title: str, values: Floats, meaning: str, *, signed: bool) -> None:
    shades, lowest = (SIGNED_SHADES, -1) if signed else (SHADES, 0)
    image = axes.imshow(values, shades, vmin=lowest, vmax=1, interpolation="nearest")
    axes.figure.colorbar(image, ax=axes, label=meaning, shrink=0.8)
    axes.set_title(title)
    axes.grid(False)
