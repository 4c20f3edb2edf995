"""Print what a seed gives in each lab system and under each rule set. No version of numpy may change it."""

import json
from pathlib import Path

import fastbrain
from fastbrain import lab
from fastbrain.evolution.rules import RULE_SETS

SEED = 1

Path("table.csv").write_text("x,y,side\n" + "".join(f"{n % 7},{n},{'ab'[n > 20]}\n" for n in range(40)))
Path("text.txt").write_text("The mouse finds the cheese, and the cheese is moved. " * 10)

for result in (
    lab.rover(children=30, seed=SEED),
    # Seed 138 reaches one of the rare draws in which numpy 2.5's Generator.binomial differs from 2.4's.
    lab.phrase("To be, or not to be? " * 6, seed=138),
    lab.sum(generations=5, seed=SEED),
    lab.snake(generations=3, seed=SEED),
    lab.hebb_free(seed=SEED),
    lab.hebb_nand(seed=SEED),
    lab.hebb_flipflop(seed=SEED),
    lab.hebb_letters("text.txt", seed=SEED),
    lab.hebb_heal(seed=SEED),
    lab.gates("cswap", seed=SEED),
    lab.gates(table="table.csv", seed=SEED),
):
    print(result.text)
    print(json.dumps(result.facts))

for rules in RULE_SETS:
    task = "thermostat:Thermostat-v0" if rules == "task" else None  # From examples/.
    run = fastbrain.evolve(1000, task=task, rules=rules, generations=20, seed=SEED)
    print(rules, *run.history, sep="\n")
    fastbrain.save(run.brain, f"{rules}.brain")
    print(Path(f"{rules}.brain").read_text())
