"""How a brain meets a task, in plain Python: what it smells, and how its motors vote."""

from collections.abc import Sequence

from fastbrain.simulation.plain import Mouse


def smells_of(numbers: Sequence[float], observe: Sequence[int], scales: Sequence[float]) -> list[int]:
    """Each observed number goes to one of a pair of sensors, by its sign. At its scale it smells of 27."""
    smells = [0, 0, 0, 0]
    for pair, place in enumerate(observe):
        share = numbers[place] / scales[pair]
        if share > 0:
            smells[2 * pair] = 27 if share > 1 else round(27 * share)
        else:
            smells[2 * pair + 1] = 27 if share < -1 else round(-27 * share)
    return smells


class Voter:
    """A mouse whose motor k votes for action k. Call `reset` before each episode."""

    def __init__(self, mouse: Mouse, actions: Sequence[int], ticks: int) -> None:
        self.mouse = mouse
        self.actions = actions
        self.ticks = ticks
        self.reset()

    def reset(self) -> None:
        self.mouse.reset()
        self._turn = 0

    def vote(self, smells: Sequence[int]) -> int:
        """Live one step. The most spikes win; among equals, and so in silence, the actions take turns."""
        spikes = [motor for _ in range(self.ticks) for motor in self.mouse.tick(smells)]
        motors = range(len(self.actions))
        winner: int = max([*motors[self._turn :], *motors[: self._turn]], key=spikes.count)
        self._turn = winner + 1
        return self.actions[winner]
