"""What to expect of a run, from the measurements in docs/rule-sets.md."""

from fastbrain.evolution.settings import Settings

# Above this, a uniform mutation joins a sensor to a motor too seldom for a run of any likely length.
_MOST_NODES_FOR_UNIFORM = 5000


def cannot_learn(settings: Settings) -> bool:
    is_uniform = settings.rules.uses("site_exponent") and settings.rules.site_exponent == 0
    return is_uniform and settings.start is None and settings.nodes > _MOST_NODES_FOR_UNIFORM


def outlook(settings: Settings) -> list[str]:
    """Lines for the start of a run."""
    if not cannot_learn(settings):
        return []
    return [
        f"These rules cannot learn at {settings.nodes:,} neurons: a uniform mutation all but never "
        "joins a sensor to a motor. --rules growth can."
    ]
