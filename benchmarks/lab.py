"""The lab's figures: results over many seeds or, with --times, whole commands timed.

python -m benchmarks.lab [--times] [NAME ...] [--first-seed S] [--text FILE]
"""

import argparse
import statistics
import tempfile
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.tools import header, processor_seconds, row, spread, timed
from fastbrain import lab

PHRASE = "PACK MY BOX WITH FIVE DOZEN LIQUOR JUGS "
HARDEST_PHRASE = "".join(map(chr, range(0x4E00, 0x4E00 + 300)))
TIMED_SEEDS = 5


def experiments(text):
    """By name: the number of seeds, and the call."""
    return {
        "rover": (20, lab.rover),
        "rover-straight": (10, partial(lab.rover, fitness="straight")),
        "phrase": (20, partial(lab.phrase, PHRASE)),
        "sum": (20, lab.sum),
        "snake": (10, lab.snake),
        "nand": (20, lab.hebb_nand),
        "nand-hebbian": (20, partial(lab.hebb_nand, rule="hebbian")),
        "flipflop": (20, lab.hebb_flipflop),
        "letters": (1, partial(lab.hebb_letters, text)),
        "heal": (20, lab.hebb_heal),
        "heal-no-drop": (20, partial(lab.hebb_heal, no_drop=True)),
        "heal-no-shrink": (20, partial(lab.hebb_heal, no_shrink=True)),
        "xor": (20, partial(lab.gates, "xor")),
        "xor-2": (20, partial(lab.gates, "xor", hidden=2)),
        "cswap": (20, partial(lab.gates, "cswap")),
        "cswap-2": (20, partial(lab.gates, "cswap", hidden=2)),
    }


def print_results(name, seeds, call):
    runs = [call(seed=seed).facts for seed in seeds]
    print(name)
    for key, first in runs[0].items():
        values = [facts[key] for facts in runs]
        if isinstance(first, bool):
            print(f"  {key}: {sum(values)} of {len(values)} seeds", flush=True)
        elif isinstance(first, int | float) and key != "seed":
            span = f"{min(values):.4g} to {max(values):.4g}"
            print(f"  {key}: {span}, mean {statistics.mean(values):.4g}", flush=True)


def commands(text, folder):
    """By title: the arguments. Large inputs are written into `folder`."""
    book, table = folder / "book.txt", folder / "table.csv"
    book.write_bytes(np.resize(np.fromfile(text, np.uint8), 1_700_000).tobytes())
    inputs = np.random.default_rng(0).random((25_000, 9))
    np.savetxt(table, np.column_stack([inputs, inputs[:, :3].argmax(axis=1)]), "%.4f", ",")
    plain = (
        *(
            "rover",
            "sum",
            "sum --population 3000",
            "snake",
            "hebb free",
            "hebb free --neurons 300 --ticks 5000",
        ),
        *("hebb nand", "hebb nand --examples 100000", "hebb flipflop", "hebb heal", "gates xor"),
    )
    return {f"`{words}`": words.split() for words in plain} | {
        "`gates --table`, 25,000 rows of 10": ["gates", "--table", table],
        "`phrase`, 40 letters": ["phrase", PHRASE],
        "`phrase`, 300 different characters": ["phrase", HARDEST_PHRASE],
        "`hebb letters`, 1.7 MB": ["hebb", "letters", book],
    }


def print_times(names, first_seed, text):
    header("Command", "Seconds", "CPU seconds", "Peak MB")
    with tempfile.TemporaryDirectory() as folder:
        for title, arguments in commands(text, Path(folder)).items():
            if names and not any(name in title for name in names):
                continue
            runs = []
            for seed in range(first_seed - 1, first_seed + TIMED_SEEDS):
                before = processor_seconds()
                seconds, peak = timed(
                    "lab", *arguments, "--seed", seed, "--out", tempfile.mkdtemp(dir=folder)
                )
                runs.append((seconds, processor_seconds() - before, peak))
            seconds, busy, peaks = zip(*runs[1:], strict=True)  # The first only warms the compile cache.
            row(title, spread(seconds, 1), spread(busy, 1), f"{max(peaks):.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"any of {', '.join(experiments(None))}")
    parser.add_argument("--times", action="store_true", help="time the commands that have a NAME in them")
    parser.add_argument("--first-seed", type=int, default=1001)
    parser.add_argument("--text", type=Path, default=Path("/usr/share/common-licenses/GPL-3"))
    arguments = parser.parse_args()
    if arguments.times:
        print_times(arguments.names, arguments.first_seed, arguments.text)
        return
    known = experiments(arguments.text)
    if unknown := set(arguments.names) - set(known):
        parser.error(f"no such benchmark: {', '.join(sorted(unknown))}")
    for name in arguments.names or known:
        count, call = known[name]
        print_results(name, range(arguments.first_seed, arguments.first_seed + count), call)


if __name__ == "__main__":
    main()
