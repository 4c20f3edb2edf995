"""Worlds where four wires are not enough: does evolution beat them, and a brain typed for the fence?"""

from pathlib import Path
from typing import Any

import fastbrain
from benchmarks.tools import header, row, spread

SEEDS = range(1, 13)
TYPED = Path(__file__).parents[1] / "examples" / "eight-wires.brain"
# The fence's rules were chosen on seeds from 1,001, so that these seeds are a fair test.
FENCE_RULES = {"patience": None, "margin": 0, "standard_errors": 2}


def race(name: str, world: dict[str, Any], rules: dict[str, Any], generations: int) -> None:
    evolved, typed, hand_wired = list[float](), list[float](), list[float]()
    for seed in SEEDS:
        champion = fastbrain.evolve(25_000, seed=seed, set=rules, generations=generations, **world).brain
        entrants = (evolved, champion), (typed, fastbrain.load(TYPED)), (hand_wired, champion.hand_wired())
        for shares, brain in entrants:
            shares.append(100 * fastbrain.test(brain, mazes=5000, seed=seed, **world).share_found)
    ahead = sum(ours > theirs for ours, theirs in zip(evolved, typed, strict=True))
    row(f"`{name}`", spread(evolved, 1), spread(typed, 1), spread(hand_wired, 1), f"{ahead} of {len(SEEDS)}")


def main() -> None:
    header(
        "World", "Evolved: % won", "Eight wires: % won", "Hand-wired: % won", "Champions ahead of eight wires"
    )
    race("--maze fence", {"maze": "fence"}, FENCE_RULES, 2000)
    race("--numb left", {"numb": "left"}, {"patience": None}, 1000)


if __name__ == "__main__":
    main()
