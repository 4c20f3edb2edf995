"""A generation's mutants and their trial: a pure function of the control, the settings and two numbers."""

from collections.abc import Generator
from typing import NamedTuple

from fastbrain.base.streams import Purpose, Stream
from fastbrain.brain import Brain
from fastbrain.evolution.edits import Mutant
from fastbrain.evolution.mutation import LAWS
from fastbrain.evolution.settings import Settings
from fastbrain.evolution.trial import MUTANTS, Map, Rounds, Trial, run_trial
from fastbrain.evolution.withering import withered
from fastbrain.simulation.player import StopCheck
from fastbrain.simulation.wiring import Wiring
from fastbrain.simulation.workers import in_turn


class Contest(NamedTuple):
    mutants: dict[int, Mutant]  # By row in the trial.
    trial: Trial


class Control:
    """The current brain, with the work that all its contests share."""

    def __init__(self, brain: Brain, settings: Settings) -> None:
        rules = settings.rules
        self.brain = brain
        self.wiring = Wiring.of(brain)
        self._settings = settings
        self._parent = withered(brain) if rules.withers_before_trial else brain
        self._breed = LAWS[rules.mutation].breeder(rules, self._parent)

    def mutants(self, generation: int, mutations: int) -> dict[int, Mutant]:
        random = Stream(self._settings.seed, (generation, Purpose.MUTATION)).generator()
        mutants = {}
        for row in MUTANTS:
            brain, tried = self._breed(mutations, random)
            if self._settings.rules.withers_before_trial and brain is not self._parent:
                brain = withered(brain)
            mutants[row] = Mutant(brain, tried)
        return mutants

    def trial(
        self, generation: int, mutants: dict[int, Mutant], map_mice: Map, should_stop: StopCheck
    ) -> Generator[Rounds, None, Trial]:
        settings = self._settings
        wirings = [self.wiring, self.wiring]
        for mutant in mutants.values():  # Most sprouts reach nothing, and leave the brain as it was.
            wirings.append(self.wiring if mutant.brain is self.brain else Wiring.of(mutant.brain))
        stream = Stream(settings.seed, (generation, Purpose.TRIAL))
        return run_trial(wirings, settings.arena, settings.rules, stream, map_mice, should_stop)

    def played(self, generation: int, mutations: int, should_stop: StopCheck) -> tuple[Rounds, Contest]:
        """The whole contest at once, on this thread."""
        mutants = self.mutants(generation, mutations)
        trial = self.trial(generation, mutants, in_turn, should_stop)
        rounds = []
        while True:
            try:
                rounds.append(next(trial))
            except StopIteration as end:
                return Rounds.joined(rounds), Contest(mutants, end.value)
