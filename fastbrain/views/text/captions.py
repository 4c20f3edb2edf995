"""An experiment, its rules and its outcome in words, for captions, closing lines and the report."""

from __future__ import annotations

from typing import TYPE_CHECKING

from fastbrain import model
from fastbrain.base.words import counted, percent_down
from fastbrain.brain import Brain
from fastbrain.evolution.lineage import Lineage
from fastbrain.evolution.rules import RULE_SETS, RULES, Rules, as_typed
from fastbrain.evolution.settings import Settings
from fastbrain.paths import Paths

if TYPE_CHECKING:
    from fastbrain.analysis.sample import Sample
    from fastbrain.simulation.arena import Arena
    from fastbrain.simulation.exam import Score

BIAS = "its mutations favour the low numbers, where the sensors and motors are"
# Noise lands on one neuron a tick. From this size on, too little of it reaches a sensor to lose a maze.
_FEWEST_NODES_FOR_QUIET_SENSORS = 200
# Above this, a uniform mutation joins a sensor to a motor too seldom for a run of any likely length.
_MOST_NODES_FOR_UNIFORM = 5000


def assignments(rules: Rules) -> list[str]:
    return [f"{name}={as_typed(value)}" for name, value in rules.changes.items()]


def rules_phrase(rules: Rules) -> str:
    changes = ", ".join(assignments(rules))
    return f"{rules.label} rules" + (f" ({changes})" if changes else "")


def origin_notes(settings: Settings, generations: int | None) -> list[str]:
    span = "" if generations is None else f" for {counted(generations, 'generation')}"
    notes = [f"Evolved under {rules_phrase(settings.rules)}{span}, seed {settings.seed}"]
    if settings.rules.favours_low_numbers:
        notes.append(BIAS.capitalize())
    if settings.start:
        notes.append(f"Started from {settings.start}, not from a blank brain")
    if settings.arena.text:
        notes.append(f"The maze is the run's own copy of {settings.arena.label}")
    return notes


def run_notes(settings: Settings, lineage: Lineage, sample: Sample | None) -> list[str]:
    """The caption of a run's champion, if it has not been edited."""
    origin, *others = origin_notes(settings, lineage.generations)
    if exam := exam_result(settings, lineage):
        notes = [origin, *others, f"Exam: {exam}"]
    else:
        notes = [f"{origin}, unfinished; this is version {lineage.champion}", *others]
    if sample:
        notes.append(sample_note(sample.brain, settings.arena))
    if landmarks := settings.arena.words.landmarks:
        notes.append(landmarks)
    if sample and sample.hand_wired:
        notes.append(hand_wired_note(sample.hand_wired, settings.nodes))
    return notes


def exam_result(settings: Settings, lineage: Lineage) -> str | None:
    last = lineage.last
    if last is None or last.exam_found is None or not last.exam_mazes:
        return None
    words, until = settings.arena.words, settings.rules.until
    return words.passed_exam(until, last.exam_found, last.exam_mazes, last.exam_starts)


def with_share(title: str, sample: Score | None) -> str:
    """A headline, with the result if a sample was played."""
    if sample is None or sample.mazes == 0:
        return title
    return f"{title}: {sample.headline}"


def sample_note(score: Score, arena: Arena) -> str:
    if score.mazes == 0:
        return f"No sample: a single {arena.words.game} takes this brain too long"
    return f"{arena.words.sample}: {score.in_words}"


def hand_wired_note(hand_wired: Score, nodes: int) -> str:
    found, mazes = hand_wired.found, hand_wired.mazes
    note = f"The hand-wired brain won {found:,} of {mazes:,} there ({percent_down(found, mazes or 1)})"
    return f"{note}; {caveat}" if (caveat := hand_wired_caveat(nodes)) else note


def hand_wired_caveat(nodes: int) -> str | None:
    """A warning to go with the hand-wired brain's result, if it is small enough for noise to spoil that."""
    if nodes >= _FEWEST_NODES_FOR_QUIET_SENSORS:
        return None
    return "in a brain this small, noise can set off its sensors"


def search_facts(lineage: Lineage, champion: Brain) -> dict[str, str]:
    """The circuit's size, when each motor was first reached, and how many connections were tried.

    A run that began in format 1 recorded only the first.
    """
    paths, names = Paths.of(champion), champion.names
    fixed = paths.circuit_size - paths.hidden_size
    circuit = (
        f"{counted(paths.hidden_size, 'hidden neuron')}, with {fixed} of the {len(names)} sensors and motors"
    )
    facts = {"Circuit": circuit if fixed else "none: no sensor reaches a motor"}
    if lineage.last and lineage.tried is not None:
        motor_of = {model.NAMES[motor]: motor for motor in model.MOTORS}  # As the history calls them.
        reached = {motor_of.get(name, -1): generation for name, generation in lineage.best.reached.items()}
        used = champion.motors
        form = "{} {:,}" if names == model.NAMES else "{} ({:,})"  # A task's names end in a number.
        found = ", ".join(form.format(names[motor], when) for motor, when in reached.items() if motor in used)
        missing = [names[motor] for motor in used if motor not in reached]
        parts = []
        if found:
            parts.append(f"first reached in generation: {found}")
        if missing:
            parts.append(f"never reached: {', '.join(missing)}")
        whose = "in this brain's line, " if lineage.best_dead else ""
        facts |= {"Motors": whose + "; ".join(parts), "Tried": counted(lineage.tried, "new connection")}
    return facts


def rule_options(rules: Rules) -> list[str]:
    """The words that ask a command for these rules."""
    changes = (word for assignment in assignments(rules) for word in ("--set", assignment))
    return ["--rules", rules.name if rules.name in RULE_SETS else "standard", *changes]


def cannot_learn(settings: Settings) -> bool:
    is_uniform = settings.rules.uses("site_exponent") and settings.rules.site_exponent == 0
    return is_uniform and settings.start is None and settings.nodes > _MOST_NODES_FOR_UNIFORM


def outlook(settings: Settings) -> list[str]:
    """Lines for the start of a run."""
    if landmarks := settings.arena.words.landmarks:
        return [f"{landmarks}."]
    if cannot_learn(settings):
        return [
            f"These rules cannot learn at {settings.nodes:,} neurons: a uniform mutation all but never "
            "joins a sensor to a motor. --rules growth can."
        ]
    if settings.rules.label == "classic" and settings.start is None:
        return [
            "It may take long. Even at 25 neurons in the open field, only about 4 seeds in 10",
            "finish within 100 generations, and some take over a thousand.",
        ]
    return []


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
