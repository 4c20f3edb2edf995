"""Every rule, as `fastbrain rules` prints it."""

from fastbrain.evolution.rules import RULE_SETS, RULES, as_typed


def rules() -> list[dict[str, object]]:
    """Every rule: its `rule`, `meaning` and allowed `values`, and its value under each set's name."""
    return [
        {"rule": name, "meaning": rule.meaning, "values": rule.values}
        | {set_name: getattr(rules, name) for set_name, rules in RULE_SETS.items()}
        for name, rule in RULES.items()
    ]


def rule_table() -> str:
    """Two lines a rule, so that it fits 80 columns."""

    def line(name: str, cells: list[str]) -> str:
        return f"{name:<24}{''.join(f'{cell:<12}' for cell in cells)}".rstrip()

    lines = [line("Rule", list(RULE_SETS)), ""]
    for name, rule in RULES.items():
        values = [as_typed(getattr(rules, name)) if rules.uses(name) else "-" for rules in RULE_SETS.values()]
        lines += [line(name, values), f"    {rule.meaning}"]
    advice = "Change one with --set NAME=VALUE; none turns it off, where it can be."
    return "\n".join([*lines, "", "A set does not use the rules marked -.", advice])
