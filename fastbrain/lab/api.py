"""A function for each lab command. Each imports its system only when called, to keep `--help` quick."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, TypeVar, Unpack

from fastbrain.lab.arguments import ArgumentError, Common, checked
from fastbrain.storage.user_paths import PathLike

if TYPE_CHECKING:
    from fastbrain.lab.experiment import Experiment, LabResult
    from fastbrain.lab.genetic import Generation, Observer
    from fastbrain.lab.genetic.phrase import PhraseTask
    from fastbrain.lab.genetic.snake_game import Scene

_GENERATIONS_PER_GAME = 30
_GATE_SOURCES = "a gate (xor or cswap), or `table`, or `inputs` and `labels`"

Source = TypeVar("Source")


class GenerationReport(NamedTuple):
    """What `on_generation` is called with."""

    number: int
    best: float
    average: float
    is_last: bool
    phrase: str | None


Listener = Callable[[GenerationReport], None] | None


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
    from fastbrain.lab.rovers import Rover, RoverSettings, evolve_rover

    settings = RoverSettings(children, population, mutation_rate, fitness)
    return _experiment(common).run(Rover, partial(evolve_rover, settings))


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

    experiment = _experiment(common)
    trained = experiment.loaded(Phrase)
    if not trained:
        task = PhraseTask(_required(text, "a phrase"), population, mutation_rate)
        observe = _observer(experiment, generations, on_generation, task)
        trained = evolve_phrase(task, experiment.start_training(), observe, generations)
    return experiment.finish(trained)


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

    experiment = _experiment(common)
    observe = _observer(experiment, generations, on_generation)
    task = SumTask(population, mutation_rate)
    judge = experiment.loaded(SumJudge)
    if not judge:
        judge = evolve_judge(task, experiment.start_training(), observe, generations)
    return experiment.finish(judge, judge.judge(triple) if triple else None)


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

    `on_game` gets a title and a game, played by the best of every 30th generation or by a loaded champion.
    """
    from fastbrain.lab.genetic.snake import Snake, SnakeTask, evolve_snake, one_game

    experiment = _experiment(common)
    report = _observer(experiment, generations, on_generation)

    def observe(generation: Generation, is_last: bool) -> None:
        report(generation, is_last)
        if on_game and generation.number % _GENERATIONS_PER_GAME == 0:
            game = one_game(generation.fittest(1)[0], experiment.showing_rng())
            on_game(f"The best of generation {generation.number}", game)

    player = experiment.loaded(Snake)
    if not player:
        task = SnakeTask(population, mutation_rate)
        player = evolve_snake(task, experiment.start_training(), observe, generations)
    elif on_game:
        on_game("The champion", one_game(player.genome, experiment.showing_rng()))
    return experiment.finish(player)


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
    train = partial(run_free, dynamics=dynamics, density=density, ticks=ticks)
    return _experiment(common).run(FreeRun, train)


@checked
def hebb_nand(*, examples: int = 2000, rule: str = "corrective", **common: Unpack[Common]) -> LabResult:
    """Wire a NAND gate, and learn one from examples."""
    from fastbrain.lab.hebb.logic import Nand

    return _experiment(common).run(Nand, partial(Nand.learn, examples=examples, rule=rule))


@checked
def hebb_flipflop(*, examples: int = 2000, rule: str = "corrective", **common: Unpack[Common]) -> LabResult:
    """Wire a one-bit memory, and learn one from examples."""
    from fastbrain.lab.hebb.logic import FlipFlop

    return _experiment(common).run(FlipFlop, partial(FlipFlop.learn, examples=examples, rule=rule))


@checked
def hebb_letters(
    file: PathLike | None = None, *, prompt: str = "", length: int = 300, **common: Unpack[Common]
) -> LabResult:
    """Learn which letter comes next in a text file, then write.

    When writing, it squares each letter's probability, to favour the likely ones. Its score is not affected.
    """
    from fastbrain.lab.hebb.letters import Letters, learn_letters, read_letters
    from fastbrain.lab.trained import Summary

    experiment = _experiment(common)
    letters = experiment.loaded(Letters)
    if not letters:
        text = read_letters(Path(_required(file, "a text file")))
        experiment.start_training()
        letters = learn_letters(text)
    written = letters.write(length, experiment.showing_rng(), prompt)
    return experiment.finish(letters, Summary(f"It writes: {written}", {"text": written}))


@checked
def hebb_heal(*, no_drop: bool = False, no_shrink: bool = False, **common: Unpack[Common]) -> LabResult:
    """Cut one of a neuron's two inputs, and see it recover."""
    from fastbrain.lab.hebb.heal import Healing, heal

    return _experiment(common).run(Healing, partial(heal, drop=not no_drop, shrink=not no_shrink))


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
    header: str | None = None,
    decimal: str | None = None,
    hidden: int | None = None,
    epochs: int = 30,
    rate: float = 0.08,
    momentum: float = 0.1,
    ask: Sequence[str | Sequence[str | float]] = (),
    **common: Unpack[Common],
) -> LabResult:
    """Learn XOR, CSWAP or your own table by backpropagation.

    A column of words is learned as classes. Unless `labels_are` says otherwise, so is a column of labels that
    takes only two values, not both within ±1, or that takes 3 to 20 whole numbers and has at least twice as
    many rows as that. Other numbers are amounts, which are scaled if they go beyond ±1. Counting each class
    as a column, a table may have 2,000,000 cells and 2,000 columns.

    Left out are: a first column of unique row numbers headed #, id, index or nothing; empty columns; titles;
    lines that start with # and a space; and rows with a missing value, such as an empty cell, ?, NA or #N/A.

    1,050, 1.050 and a line such as 12,5 can each be read in two ways. The file's other numbers usually show
    which is meant. If not, a dot is taken as the decimal mark where commas or spaces separate the columns,
    and any other case is refused until `decimal` is given.

    In `facts`, `held_out` is whether the test rows were unseen, `left_out` counts incomplete rows, and
    `classes` and `answers` have an entry for each column of labels. In `test_rms` classes count as 0 and 1.
    """
    from fastbrain.lab.backprop import datasets
    from fastbrain.lab.backprop.tables import TableOptions
    from fastbrain.lab.backprop.training import GateSettings, TrainedGate, train_gate

    if (inputs is None) != (labels is None):
        raise ArgumentError("`inputs` and `labels` go together; for one file that has both, use `table`")
    if len([source for source in (gate, table, inputs) if source is not None]) > 1:
        raise ArgumentError(f"give only one of these: {_GATE_SOURCES}")
    if label and not table:
        raise ArgumentError("`label` is for a `table`")
    if gate and (ignore or labels_are or header or decimal):
        raise ArgumentError("`ignore`, `labels_are`, `header` and `decimal` are for your own files")
    experiment = _experiment(common)
    network = experiment.loaded(TrainedGate)
    if not network:
        options = TableOptions(experiment.notice, label, ignore, labels_are, header, decimal)
        if table:
            samples, columns = datasets.from_one_table(Path(table), options)
        elif inputs and labels:
            samples, columns = datasets.from_two_tables((Path(inputs), Path(labels)), options)
        else:
            samples, columns = datasets.from_gate(_required(gate, _GATE_SOURCES))
        for row in ask:
            columns.question(row)  # Refuses a wrong question before any training.
        rng = experiment.start_training()
        split = datasets.gate_split(samples, rng) if gate else datasets.table_split(samples, rng)
        settings = GateSettings(hidden, epochs, rate, momentum)
        network = train_gate(split, columns, rng, experiment.on_progress, settings)
    return experiment.finish(network, network.answer(ask) if ask else None)


def _experiment(common: Common) -> Experiment:
    from fastbrain.lab.experiment import Experiment

    return Experiment(common)


def _required(source: Source | None, description: str) -> Source:
    if source is None:
        raise ArgumentError(f"give {description} to learn from, or `load` a saved result")
    return source


def _observer(
    experiment: Experiment, generations: int, listener: Listener, phrase: PhraseTask | None = None
) -> Observer:
    """Reports each generation to `on_progress` and `on_generation`."""

    def observe(generation: Generation, is_last: bool) -> None:
        number, fitness = generation.number, generation.fitness
        # A phrase may go on past `generations`, and is not shown as done until it is.
        experiment.on_progress(number, max(generations, number if is_last else number + 1))
        if listener:
            best, average = float(fitness.max()), float(fitness.mean())
            text = phrase.best_text(generation) if phrase else None
            listener(GenerationReport(number, best, average, is_last, text))

    return observe
