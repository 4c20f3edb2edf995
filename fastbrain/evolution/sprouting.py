"""The mutation law of the `growth` rules: a mutant either sprouts or rewires.

A neuron is *live* if it is a sensor, or can be reached from one. Sprouting and rewiring know nothing else
about a neuron.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from fastbrain.brain import Brain, Numbers
from fastbrain.evolution.edits import ADD, FULL, MAKE_KIND_A, Mutant, edited
from fastbrain.evolution.shuffle import Shuffle
from fastbrain.evolution.withering import lasting_ends
from fastbrain.model import SENSORS
from fastbrain.paths import UNREACHED, Paths

if TYPE_CHECKING:
    from fastbrain.evolution.rules import Rules

MOST_BUILT_WHOLE = 1_000_000  # Connections in a sprout that is played before it withers.

_SENSORS = np.array(SENSORS)


class Sprout(NamedTuple):
    """A tree of `size` connections, numbered from 0, which is defined without being built.

    Connection i leads to the neuron at place i of `order`. The first connections start from the `roots`,
    and each later five from the target of one earlier connection, breadth first.
    """

    size: int
    order: Shuffle
    roots: Numbers  # Each sensor, as many times as it has room for a connection.
    makes_kind_a: bool

    def branches_to(self, neurons: Numbers) -> Numbers:
        """The connections that lead from a root to any of these neurons, in rising order."""
        places = self.order.places_of(neurons)
        branches: set[int] = set()
        for connection in places[places < self.size].tolist():
            while connection >= 0 and connection not in branches:
                branches.add(connection)
                connection = self._parent_of(connection)
        return np.array(sorted(branches), np.int64)

    def grown(self, brain: Brain, live: Numbers, connections: Numbers) -> Mutant:
        """The brain with these connections, which must be in rising order and include their parents."""
        if not (len(connections) and len(self.roots)):
            return Mutant(brain, 0)
        targets = self.order.numbers_at(connections)
        is_new = live.take(live.searchsorted(targets), mode="clip") != targets
        is_first = connections < len(self.roots)
        parents = connections.searchsorted(self._parent_of(connections))
        sites = np.where(is_first, self.roots.take(connections, mode="clip"), targets[parents])

        # A branch ends where it meets a neuron that was live already, so all that lies beyond is cut off.
        # Without withering, a neuron that was not live may have connections, and so too little room for more.
        has_room = brain.columns(sites)[2] + (connections - len(self.roots)) % FULL < FULL
        is_made = is_first | (is_new[parents] & has_room)
        while (is_cut_off := is_made & ~is_first & ~is_made[parents]).any():
            is_made &= ~is_cut_off

        sites, turned = sites[is_made], targets[is_made & is_new & self.makes_kind_a]
        dice = np.repeat([ADD, MAKE_KIND_A], [len(sites), len(turned)], axis=0)
        return edited(brain, np.concatenate([sites, turned]), targets[is_made], dice, balanced=True)

    def _parent_of(self, connection: Any) -> Any:
        """The connection whose target it starts from, or a negative number for a root. Takes arrays too."""
        return (connection - len(self.roots)) // FULL


def sprout_size(rules: "Rules", nodes: int, _control_score: float | None = None) -> int:
    return max(1, min(nodes // rules.neurons_per_sprout, rules.max_sprout or nodes))


class Grower:
    """Grows sprouts on one brain."""

    def __init__(self, rules: "Rules", brain: Brain) -> None:
        self._rules, self._brain = rules, brain
        paths = Paths.of(brain)
        self.live = paths.numbers[paths.from_sensors < UNREACHED]
        self._room = FULL - np.minimum(brain.columns(_SENSORS)[2], FULL)
        self._ends = lasting_ends(brain, self.live)

    def sprouted(self, size: int, random: np.random.Generator) -> Mutant:
        dice = random.random(1 + len(_SENSORS))  # One for kind A, and the rest for the sensors' order.
        turns = dice[1:].argsort()
        order = Shuffle(self._brain.nodes, random.bit_generator.random_raw())
        roots = _SENSORS[turns].repeat(self._room[turns])
        sprout = Sprout(size, order, roots, dice[0] < self._rules.kind_a_chance)
        # If the mutant withers before its trial, only the branches that could survive need be built.
        built = sprout.branches_to(self._ends) if self._rules.withers_before_trial else np.arange(size)
        return sprout.grown(self._brain, self.live, built)


def rewired(brain: Brain, among: Numbers, edits: int, random: np.random.Generator) -> Mutant:
    """With balanced edits, whose sites and targets are drawn evenly from `among`."""
    dice = random.random((edits, 5))
    sites, targets = among[(dice.T[:2] * len(among)).astype(np.int64, order="C")]
    return edited(brain, sites, targets, dice[:, 2:].copy(), balanced=True)


def breeder(rules: "Rules", brain: Brain) -> Callable[[int, np.random.Generator], Mutant]:
    grower = Grower(rules, brain)

    def breed(size: int, random: np.random.Generator) -> Mutant:
        if random.random() < rules.sprout_chance:
            return grower.sprouted(size, random)
        return rewired(brain, grower.live, 1 + int(random.random() * rules.max_edits), random)

    return breed
