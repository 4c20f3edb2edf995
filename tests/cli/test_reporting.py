def test_classic_says_what_to_expect(cli):
    for rules in ("classic", "standard"):
        notices = cli("evolve", "--nodes", 25, "--rules", rules, "--generations", 1, code=3).stderr
        assert ("some take over a thousand" in notices) == (rules == "classic")


def test_what_the_other_rule_sets_say_of_themselves(tmp_path, cli):
    short = ("evolve", "--generations", 1, "--nodes", "1M", "--rules")
    hopeless = cli(*short, "classic", code=3)
    for text in (hopeless.stderr, hopeless.stdout):
        assert "--rules growth" in text and "--generations" not in text
    for rules in ("standard", "growth"):
        notices = cli(*short, rules, "--out", rules, code=3).stderr
        first_line = next(line for line in notices.splitlines() if not line.startswith("Compiling"))
        for text in (first_line, (tmp_path / rules / "brain.gv").read_text("utf-8")):
            assert ("mutations favour the low numbers" in text) == (rules == "standard")
        assert ("Mutate:   how many mutations" in notices) == (rules == "standard")
