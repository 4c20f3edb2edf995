def test_classic_says_what_to_expect(cli):
    for rules in ("classic", "standard"):
        notices = cli("evolve", "--nodes", 25, "--rules", rules, "--generations", 1, code=3).stderr
        assert ("some take over a thousand" in notices) == (rules == "classic")
