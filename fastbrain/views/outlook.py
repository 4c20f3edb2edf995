"""What to expect of a run, from the measurements in docs/rule-sets.md."""

from dataclasses import replace

from fastbrain.base.limits import MAX_GENERATIONS
from fastbrain.evolution.rules import GROWTH
from fastbrain.evolution.settings import Settings

# Above this, a uniform mutation joins a sensor to a motor too seldom for a run of any likely length.
MOST_NODES_FOR_UNIFORM = 5000
_LOG_BYTES_PER_GENERATION = 8200
_LEAST_GENERATIONS, _NODES_PER_GENERATION, _WAIT_OVER_MEDIAN = 250, 700, 3


def cannot_learn(settings: Settings) -> bool:
    rules = settings.rules
    is_uniform = rules.site_exponent == 0 and rules.mutation != "sprouting"
    return is_uniform and settings.start is None and settings.nodes > MOST_NODES_FOR_UNIFORM


def expected_generations(settings: Settings) -> int | None:
    """The median, where the rules are those that were measured."""
    if settings.start or replace(settings.rules, until=1.0, sittings=GROWTH.sittings) != GROWTH:
        return None
    return _roughly(_LEAST_GENERATIONS + settings.nodes / _NODES_PER_GENERATION)


def outlook(settings: Settings) -> list[str]:
    """Lines for the start of a run."""
    if cannot_learn(settings):
        return [
            f"These rules cannot learn at {settings.nodes:,} neurons: a uniform mutation all but never "
            "joins a sensor to a motor. --rules growth can."
        ]
    if (expected := expected_generations(settings)) is None:
        return []
    log_bytes = expected * _LOG_BYTES_PER_GENERATION
    log = f"{_roughly(log_bytes / 1e6):,} MB" if log_bytes < 1e9 else f"{_roughly(log_bytes / 1e9):,} GB"
    where = "" if settings.arena.name == "open" else " in the open field"
    lines = [
        f"Expect about {expected:,} generations{where}, and {log} of log; a slow run takes three times that."
    ]
    if (enough := _roughly(expected * _WAIT_OVER_MEDIAN)) > settings.generations:
        verdict = "is beyond" if expected > settings.generations else "may pass"
        option = f"add --generations {enough}" if enough <= MAX_GENERATIONS else "use fewer --nodes"
        lines.append(f"That {verdict} the limit of {settings.generations:,}: {option}.")
    return lines


def _roughly(amount: float) -> int:
    return max(1, round(float(f"{amount:.2g}")))
