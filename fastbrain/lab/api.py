"""A function for each lab command. Each imports its system when called, so that `--help` can read this."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Unpack

from fastbrain.lab.arguments import ArgumentError, Common, checked
from fastbrain.storage.user_paths import PathLike

if TYPE_CHECKING:
    from numpy.random import Generator

    from fastbrain.base.notices import Advance
    from fastbrain.lab.genetic.algorithm import Cohort, Observer
    from fastbrain.lab.genetic.snake_game import Scene
    from fastbrain.lab.workbench import LabResult, Workbench

_GENERATIONS_A_GAME = 30


class CohortNews(NamedTuple):
    number: int
    best: float
    average: float
    is_last: bool
    phrase: str | None


Listener = Callable[[CohortNews], None] | None


@checked
def rover(
    *,
    children: int = 2000,
    population: int = 10,
    mutation_rate: float = 6 / 32,
    fitness: str = "laps",
    **common: Unpack[Common],
) -> LabResult:
    """Evolve a brain of logic gates that drives laps."""
    from fastbrain.lab.rovers.evolution import Breeding, Rover, evolve_rover

    breeding = Breeding(children, population, mutation_rate, fitness)
    return _bench(common).run(Rover, partial(evolve_rover, breeding))


@checked
def phrase(
    text: str | None = None,
    *,
    generations: int = 100,
    population: int = 1000,
    mutation_rate: float | None = None,
    on_generation: Listener = None,
    **common: Unpack[Common],
) -> LabResult:
    """Evolve random characters into a text."""
    from fastbrain.lab.genetic.phrase import Phrase, PhraseTask, evolve_phrase

    bench = _bench(common, {"a phrase": text})
    task = PhraseTask(" " if text is None else text, population, mutation_rate)
    observe = _observer(bench, generations, on_generation, task.best_text)
    return bench.run(Phrase, lambda rng, _: evolve_phrase(task, rng, observe, generations))


@checked
def sum(
    triple: Sequence[float] | None = None,
    *,
    generations: int = 100,
    population: int = 300,
    mutation_rate: float = 0.1,
    on_generation: Listener = None,
    **common: Unpack[Common],
) -> LabResult:
    """Evolve a network that judges whether A + B + C > 150."""
    from fastbrain.lab.genetic.sums import SumJudge, SumTask, evolve_judge

    bench = _bench(common)
    observe = _observer(bench, generations, on_generation)
    task = SumTask(population, mutation_rate)
    judge = bench.obtain(SumJudge, lambda rng, _: evolve_judge(task, rng, observe, generations))
    return bench.finish(judge, *([judge.judge(triple)] if triple else []))


@checked
def snake(
    *,
    generations: int = 150,
    population: int = 250,
    mutation_rate: float = 0.05,
    on_generation: Listener = None,
    on_game: Callable[[str, list[Scene]], None] | None = None,
    **common: Unpack[Common],
) -> LabResult:
    """Evolve a network that plays Snake.

    `on_game` gets a title and a game: of the best of every 30th generation, or of a loaded champion.
    """
    from fastbrain.lab.genetic.snake import Snake, SnakeTask, evolve_snake, one_game

    bench = _bench(common)
    tell = _observer(bench, generations, on_generation)

    def observe(cohort: Cohort, is_last: bool) -> None:
        tell(cohort, is_last)
        if on_game and cohort.number % _GENERATIONS_A_GAME == 0:
            on_game(
                f"The best of generation {cohort.number}", one_game(cohort.fittest(1)[0], bench.showing())
            )

    task = SnakeTask(population, mutation_rate)
    player = bench.obtain(Snake, lambda rng, _: evolve_snake(task, rng, observe, generations))
    if on_game and bench.load:
        on_game("The champion", one_game(player.genome, bench.showing()))
    return bench.finish(player)


@checked
def hebb_free(
    *,
    neurons: int = 30,
    ticks: int = 200,
    density: float = 0.3,
    noise: float = 0.2,
    final_noise: float | None = None,
    threshold: float = 0.5,
    final_threshold: float | None = None,
    weights: str = "linear",
    output: str = "step",
    mean: bool = False,
    **common: Unpack[Common],
) -> LabResult:
    """Let a random network run on noise, and learn."""
    from fastbrain.lab.hebb.free import Dynamics, FreeRun, run_free

    thresholds = (threshold, threshold if final_threshold is None else final_threshold)
    noises = (noise, noise if final_noise is None else final_noise)
    dynamics = Dynamics(neurons, not mean, weights, output, thresholds, noises)
    return _bench(common).run(FreeRun, partial(run_free, dynamics=dynamics, density=density, ticks=ticks))


@checked
def hebb_nand(*, examples: int = 2000, rule: str = "corrective", **common: Unpack[Common]) -> LabResult:
    """Wire a NAND gate, and learn one from examples."""
    from fastbrain.lab.hebb.logic import Nand

    return _bench(common).run(Nand, partial(Nand.learn, examples=examples, rule=rule))


@checked
def hebb_flipflop(*, examples: int = 2000, rule: str = "corrective", **common: Unpack[Common]) -> LabResult:
    """Wire a one-bit memory, and learn one from examples."""
    from fastbrain.lab.hebb.logic import FlipFlop

    return _bench(common).run(FlipFlop, partial(FlipFlop.learn, examples=examples, rule=rule))


@checked
def hebb_letters(
    file: PathLike | None = None, *, prompt: str = "", length: int = 300, **common: Unpack[Common]
) -> LabResult:
    """Learn which letter comes next in a text file, then write."""
    from fastbrain.lab.hebb.alphabet import read_letters
    from fastbrain.lab.hebb.letters import Letters, learn_letters
    from fastbrain.lab.trained import Findings

    bench = _bench(common, {"a text file": file})
    text = read_letters(Path(file)) if file else ""
    letters = bench.obtain(Letters, lambda *_: learn_letters(text))
    written = letters.write(length, bench.showing(), prompt)
    return bench.finish(letters, Findings(f"It writes: {written}", {"text": written}))


@checked
def hebb_heal(*, no_drop: bool = False, no_shrink: bool = False, **common: Unpack[Common]) -> LabResult:
    """Cut one of a neuron's two inputs, and see it recover."""
    from fastbrain.lab.hebb.heal import Healing, heal

    return _bench(common).run(Healing, partial(heal, drop=not no_drop, shrink=not no_shrink))


@checked
def gates(
    gate: str | None = None,
    *,
    table: PathLike | None = None,
    label: str | Sequence[str] = (),
    inputs: PathLike | None = None,
    labels: PathLike | None = None,
    ignore: str | Sequence[str] = (),
    labels_are: str | None = None,
    hidden: int | None = None,
    epochs: int = 30,
    rate: float = 0.08,
    momentum: float = 0.1,
    ask: Sequence[str | Sequence[str | float]] = (),
    **common: Unpack[Common],
) -> LabResult:
    """Learn XOR, CSWAP or your own table by backpropagation."""
    from fastbrain.lab.backprop.datasets import from_gate, from_one_table, from_two_tables
    from fastbrain.lab.backprop.samples import generated_lesson, lesson_from
    from fastbrain.lab.backprop.training import TrainedGate, train_gate, usual_hidden

    sources = "a gate (xor or cswap), or `table`, or `inputs` and `labels`"
    if (inputs is None) != (labels is None):
        raise ArgumentError("`inputs` and `labels` go together; for one file that has both, use `table`")
    if [gate, table, inputs].count(None) < 2:
        raise ArgumentError(f"give only one of these: {sources}")
    if (label and not table) or (gate and (ignore or labels_are)):
        raise ArgumentError("`label` is for a `table`, and `ignore` and `labels_are` are for your own files")
    bench = _bench(common, {sources: gate or table or inputs})
    if table:
        samples, terms = from_one_table(Path(table), label, ignore, labels_are, bench.notice)
    elif inputs and labels:
        samples, terms = from_two_tables((Path(inputs), Path(labels)), ignore, labels_are, bench.notice)
    elif gate:
        samples, terms = from_gate(gate)
    for row in () if bench.load else ask:
        terms.question(row)  # So that a wrong one costs no training.

    def train(rng: Generator, advance: Advance) -> TrainedGate:
        lesson = generated_lesson(samples, rng) if gate else lesson_from(samples, rng)
        return train_gate(lesson, terms, hidden or usual_hidden(terms), rng, advance, epochs, rate, momentum)

    network = bench.obtain(TrainedGate, train)
    return bench.finish(network, *([network.answer(ask)] if ask else []))


def _bench(common: Common, needs: dict[str, object] | None = None) -> Workbench:
    """`needs` is what training cannot do without, by the name that a message gives it."""
    from fastbrain.lab.workbench import Workbench

    for name, given in (needs or {}).items():
        if given is None and "load" not in common:
            raise ArgumentError(f"give {name} to learn from, or `load` a saved result")
    return Workbench(common)


def _observer(
    bench: Workbench,
    generations: int,
    listener: Listener,
    spell: Callable[[Cohort], str | None] = lambda _: None,
) -> Observer:
    def observe(cohort: Cohort, is_last: bool) -> None:
        bench.advance(cohort.number, max(generations, cohort.number + (not is_last)))
        if listener:
            best, average = float(cohort.fitness.max()), float(cohort.fitness.mean())
            listener(CohortNews(cohort.number, best, average, is_last, spell(cohort)))

    return observe
