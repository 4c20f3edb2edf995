import fastbrain
from fastbrain.views.text.captions import search_facts


def test_motors_are_said_to_be_one_lines_once_a_line_has_died_out():
    for patience, start in ((None, "first reached"), (15, "in this brain's line, first reached")):
        run = fastbrain.evolve(500, seed=1, maze="fence", set={"patience": patience}, generations=100)
        assert search_facts(run.lineage, run.brain)["Motors"].startswith(start)
