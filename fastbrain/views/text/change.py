"""What one generation changed in a brain, in a line."""

from fastbrain import model
from fastbrain.analysis.difference import Difference
from fastbrain.base.words import counted, joined
from fastbrain.brain import Brain
from fastbrain.evolution.lineage import Record
from fastbrain.paths import Route, shortest_routes
from fastbrain.views.text.difference import sense_change


def change_in_records(before: Record | None, after: Record, names: model.Names) -> str:
    """The change as far as the history shows it, for when the brains cannot be read."""
    size = f"the circuit has {counted(after.circuit, 'neuron')}" if after.circuit else "there is no circuit"
    had = (before.motors or "").split() if before else []
    new = set((after.motors or "").split()).difference(had)
    if motors := [names[motor] for motor in model.MOTORS if model.NAMES[motor] in new and motor in names]:
        motors_are = "motors are" if len(motors) > 1 else "motor is"
        return f"the {joined(motors, 'and')} {motors_are} now reached; {size}"
    return f"{size}, and the brain {counted(after.connections, 'connection')}"


def change_in_words(before: Brain, after: Brain) -> str:
    """Any changes to a task's senses, then the circuit's most telling change and a count of its others."""
    difference = Difference.between(before, after)
    clauses = [f"{change.sense} {sense_change(change)}" for change in difference.senses]
    if not clauses or any(difference.counts(in_circuit=True)):
        clauses.append(_change_of_circuit(before, after, difference))
    return "; ".join(clauses)


def _change_of_circuit(before: Brain, after: Brain, difference: Difference) -> str:
    names = difference.names
    added, removed, kinds = difference.added, difference.removed, difference.kinds
    inside = sum(difference.counts(in_circuit=True))
    if not inside:
        outside = len(added) + len(removed) + len(kinds)
        return f"the same circuit; {counted(outside, 'change')} outside it" if outside else "the same circuit"
    if words := _change_of_routes(shortest_routes(before), shortest_routes(after), names):
        return words
    if added.in_circuit.any() or removed.in_circuit.any():
        part, verb = (added, "gained a") if added.in_circuit.any() else (removed, "lost a")
        source, target = next(iter(part))
        end = "itself" if source == target else _named(target, names)
        words = f"{_named(source, names)} {verb} connection to {end}"
    else:
        kind = kinds.after[0]
        words = f"{_named(int(kinds.numbers[0]), names)} is now kind {model.KINDS[kind]}"
        words += f", which {model.KIND_EFFECTS[kind]}"
    return words + _more(inside - 1, "change")


def _change_of_routes(
    old: dict[tuple[int, int], Route], new: dict[tuple[int, int], Route], names: model.Names
) -> str | None:
    gained = [route for ends, route in new.items() if ends not in old]
    lost = [route for ends, route in old.items() if ends not in new]
    shorter = [route for ends, route in new.items() if len(route) < len(old.get(ends, ()))]
    for routes, verb in (gained, "now reaches"), (lost, "no longer reaches"), (shorter, "has a shortcut to"):
        if routes:
            route = min(routes, key=_most_telling)
            words = f"{_named(route[0], names)} {verb} {_named(route[-1], names)}"
            words += "" if routes is lost else f", {_way(route[1:-1], names)}"
            return words + _more(len(gained) + len(lost) + len(shorter) - 1, "changed route")
    return None


def _most_telling(route: Route) -> tuple[bool, int]:
    """A key that sorts first the routes from a sensor to the motor on its own side, and then the shortest."""
    return model.SENSORS.index(route[0]) != route[-1], len(route)


def _way(between: Route, names: model.Names) -> str:
    if not between:
        return "directly"
    if len(between) > 2:
        return f"through {counted(len(between), 'neuron')}"
    return "through " + joined([_named(number, names) for number in between], "and")


def _named(number: int, names: model.Names) -> str:
    description = model.describe(number, names)
    return f"the {description}" if number in names else description


def _more(count: int, noun: str) -> str:
    return f"; {counted(count, f'other {noun}')}" if count else ""
