"""Worlds where four wires are not enough: how much better does evolution do?"""

import fastbrain
from benchmarks.tools import header, row, spread

SEEDS = range(1, 13)
WORLDS = {"--maze fence": {"maze": "fence"}, "--numb left": {"numb": "left"}}


def main() -> None:
    header("World", "Evolved: % won", "Hand-wired: % won")
    for typed, world in WORLDS.items():
        evolved, hand_wired = [], []
        for seed in SEEDS:
            run = fastbrain.evolve(25_000, seed=seed, set={"patience": None}, generations=1000, **world)
            for shares, brain in ((evolved, run.brain), (hand_wired, run.brain.hand_wired())):
                shares.append(100 * fastbrain.test(brain, mazes=5000, seed=seed, **world).share_found)
        row(f"`{typed}`", spread(evolved, 0), spread(hand_wired, 0))


if __name__ == "__main__":
    main()
