"""The lab's many-seed figures.

python -m benchmarks.lab [NAME ...] [--first-seed S] [--text FILE]
"""

import argparse
import statistics
import time
from functools import partial
from pathlib import Path

from fastbrain.lab.backprop.samples import GATES, generated_lesson
from fastbrain.lab.backprop.training import train_gate
from fastbrain.lab.genetic.phrase import PhraseTask, evolve_phrase
from fastbrain.lab.genetic.snake import evolve_snake
from fastbrain.lab.genetic.sums import evolve_judge
from fastbrain.lab.hebb.alphabet import read_letters
from fastbrain.lab.hebb.heal import heal
from fastbrain.lab.hebb.letters import learn_letters
from fastbrain.lab.hebb.logic import FlipFlop, Nand
from fastbrain.lab.rovers.evolution import evolve_rover
from fastbrain.lab.trained import Stage

PHRASE = "PACK MY BOX WITH FIVE DOZEN LIQUOR JUGS "


def gate(name, hidden):
    return lambda rng, advance: train_gate(generated_lesson(GATES[name], rng), hidden, rng, advance)


def cases(text):
    """By name: the number of seeds, the training, and what a seed must do to count."""

    def good_rover(facts):
        return facts["success"] >= 0.9

    def good_circuit(facts):
        return facts["built_accuracy"] == 1 and facts["learned_accuracy"] >= 0.995

    def good_phrase(facts):
        return facts["first_exact_generation"] <= 100 and facts["exact_share"] >= 0.8

    def healed(facts):
        return facts["healed"]

    def perfect(facts):
        return facts["truth_table_correct"]

    return {
        "rover": (20, evolve_rover, good_rover),
        "rover-straight": (10, partial(evolve_rover, fitness="straight"), good_rover),
        "phrase": (20, partial(evolve_phrase, PhraseTask(PHRASE)), good_phrase),
        "sum": (20, evolve_judge, lambda facts: facts["accuracy"] >= 0.99),
        "snake": (10, evolve_snake, lambda facts: facts["mean_length"] >= 28),
        "nand": (20, Nand.learn, good_circuit),
        "nand-hebbian": (20, partial(Nand.learn, rule="hebbian"), good_circuit),
        "flipflop": (20, FlipFlop.learn, good_circuit),
        "letters": (
            1,
            lambda rng, advance: learn_letters(read_letters(text)),
            lambda facts: facts["bits_per_letter"] <= 2.8,
        ),
        "heal": (20, heal, healed),
        "heal-no-drop": (20, partial(heal, drop=False), healed),
        "heal-no-shrink": (20, partial(heal, shrink=False), healed),
        "xor": (20, gate("xor", 4), perfect),
        "xor-2": (20, gate("xor", 2), perfect),
        "cswap": (20, gate("cswap", 6), perfect),
        "cswap-2": (20, gate("cswap", 2), perfect),
    }


def measure(name, seeds, train, counts):
    started = time.perf_counter()
    runs = [
        train(Stage.TRAINING.generator(seed), lambda *_: None).findings(Stage.TESTING.generator(seed)).facts
        for seed in seeds
    ]
    seconds = (time.perf_counter() - started) / len(runs)
    print(f"{name}: {sum(map(counts, runs))} of {len(runs)} seeds count, {seconds:.1f} s each")
    for key, first in runs[0].items():
        if isinstance(first, int | float) and not isinstance(first, bool):
            values = [facts[key] for facts in runs]
            print(
                f"  {key}: {min(values):.4g} to {max(values):.4g}, mean {statistics.mean(values):.4g}",
                flush=True,
            )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(cases(None))}")
    parser.add_argument("--first-seed", type=int, default=1001)
    parser.add_argument("--text", type=Path, default=Path("/usr/share/common-licenses/GPL-3"))
    arguments = parser.parse_args()
    known = cases(arguments.text)
    if unknown := set(arguments.names) - set(known):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    for name in arguments.names or known:
        count, train, counts = known[name]
        measure(name, range(arguments.first_seed, arguments.first_seed + count), train, counts)


if __name__ == "__main__":
    main()
