"""A contest is a generation's mutants and their trial.

It depends only on the control, the settings, the generation's number and the count of mutations. So it can
be played early, or on any thread.
"""

from collections.abc import Generator
from typing import NamedTuple

from fastbrain.base.streams import Purpose, Stream
from fastbrain.brain import Brain
from fastbrain.evolution.edits import Mutant
from fastbrain.evolution.judging import Win, judge
from fastbrain.evolution.mutation import LAWS
from fastbrain.evolution.settings import Settings
from fastbrain.evolution.trial import MUTANTS, Map, Rounds, Trial, run_trial
from fastbrain.evolution.withering import withered
from fastbrain.paths import Paths
from fastbrain.simulation.player import StopCheck
from fastbrain.simulation.wiring import Wiring


class Start(NamedTuple):
    """What a generation starts from."""

    control: "Control"
    mutations: int


class Contest(NamedTuple):
    mutants: dict[int, Mutant]  # By row in the trial.
    trial: Trial
    win: Win | None
    leads_to: Start  # What the next generation starts from, unless the run ends or the line dies out.


class Control:
    """The current brain, with the work that all its contests share."""

    def __init__(self, brain: Brain, settings: Settings) -> None:
        rules = settings.rules
        self.brain = brain
        self.wiring = Wiring.of(brain)
        self.paths = Paths.of(brain)
        self._settings = settings
        self._parent = withered(brain) if rules.withers_before_trial else brain
        self._breed = LAWS[rules.mutation].breeder(rules, self._parent)

    def mutants(self, generation: int, mutations: int) -> dict[int, Mutant]:
        random = Stream(self._settings.seed, (generation, Purpose.MUTATION)).generator()
        mutants = {}
        for row in MUTANTS:
            brain, tried = self._breed(mutations, random)
            if self._settings.rules.withers_before_trial and brain.targets is not self._parent.targets:
                brain = withered(brain)
            mutants[row] = Mutant(brain, tried)
        return mutants

    def contest(
        self, generation: int, mutations: int, map_mice: Map | None, should_stop: StopCheck
    ) -> Generator[Rounds, None, Contest]:
        arena, rules = self._settings.arena, self._settings.rules
        mutants = self.mutants(generation, mutations)
        brains = [self.brain, self.brain, *(mutant.brain for mutant in mutants.values())]
        # Most sprouts reach nothing, and leave the brain as it was.
        wirings = [self.wiring if brain is self.brain else Wiring.of(brain) for brain in brains]
        stream = Stream(self._settings.seed, (generation, Purpose.TRIAL))
        trial = yield from run_trial(wirings, arena, rules, stream, map_mice, should_stop)

        def circuit_size(row: int) -> int:
            return (self.paths if brains[row] is self.brain else Paths.of(brains[row])).circuit_size

        control = self
        if win := judge(trial, rules, circuit_size):
            winner = brains[win.mutant]
            control = Control(withered(winner) if rules.withering else winner, self._settings)
        mutations = LAWS[rules.mutation].mutations(rules, self.brain.nodes, sum(trial.means[:2]) / 2)
        return Contest(mutants, trial, win, Start(control, mutations))

    def played(self, generation: int, mutations: int, should_stop: StopCheck) -> tuple[Rounds, Contest]:
        """The whole contest at once, on this thread."""
        contest = self.contest(generation, mutations, None, should_stop)
        rounds = []
        while True:
            try:
                rounds.append(next(contest))
            except StopIteration as end:
                return Rounds.joined(rounds), end.value
