"""A function for each lab command. Each imports its system when called, so that `--help` can read this."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Unpack

from fastbrain.lab.arguments import Common, Misuse, checked
from fastbrain.storage.places import PathLike

if TYPE_CHECKING:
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
def rover(*, children: int = 2000, fitness: str = "laps", **common: Unpack[Common]) -> LabResult:
    """Evolve a brain of logic gates that drives laps."""
    from fastbrain.lab.rovers.evolution import Rover, evolve_rover

    return _bench(common).run(Rover, partial(evolve_rover, children=children, fitness=fitness))


@checked
def phrase(
    text: str | None = None,
    *,
    generations: int = 100,
    on_generation: Listener = None,
    **common: Unpack[Common],
) -> LabResult:
    """Evolve random characters into a text."""
    from fastbrain.lab.genetic.phrase import Phrase, PhraseTask, evolve_phrase

    bench = _bench(common, {"a phrase": text})
    task = PhraseTask(" " if text is None else text)
    observe = _observer(bench, generations, on_generation, task.best_text)
    return bench.run(Phrase, lambda rng, _: evolve_phrase(task, rng, observe, generations))


@checked
def sum(
    triple: Sequence[float] | None = None,
    *,
    generations: int = 100,
    on_generation: Listener = None,
    **common: Unpack[Common],
) -> LabResult:
    """Evolve a network that judges whether A + B + C > 150."""
    from fastbrain.lab.genetic.sums import SumJudge, evolve_judge

    bench = _bench(common)
    observe = _observer(bench, generations, on_generation)
    judge = bench.obtain(SumJudge, lambda rng, _: evolve_judge(rng, observe, generations))
    return bench.finish(judge, *([judge.judge(triple)] if triple else []))


@checked
def snake(
    *,
    generations: int = 150,
    on_generation: Listener = None,
    on_game: Callable[[str, list[Scene]], None] | None = None,
    **common: Unpack[Common],
) -> LabResult:
    """Evolve a network that plays Snake.

    `on_game` gets a title and a game: of the best of every 30th generation, or of a loaded champion.
    """
    from fastbrain.lab.genetic.snake import Snake, evolve_snake, one_game

    bench = _bench(common)
    tell = _observer(bench, generations, on_generation)

    def observe(cohort: Cohort, is_last: bool) -> None:
        tell(cohort, is_last)
        if on_game and cohort.number % _GENERATIONS_A_GAME == 0:
            on_game(
                f"The best of generation {cohort.number}", one_game(cohort.fittest(1)[0], bench.showing())
            )

    player = bench.obtain(Snake, lambda rng, _: evolve_snake(rng, observe, generations))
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
    inputs: PathLike | None = None,
    labels: PathLike | None = None,
    hidden: int | None = None,
    epochs: int = 30,
    rate: float = 0.08,
    momentum: float = 0.1,
    ask: Iterable[str] = (),
    **common: Unpack[Common],
) -> LabResult:
    """Learn XOR, CSWAP or your own rows by backpropagation."""
    from fastbrain.lab.backprop.rows import questions
    from fastbrain.lab.backprop.samples import GATES, generated_lesson, lesson_from, read_samples
    from fastbrain.lab.backprop.training import TrainedGate, train_gate, usual_hidden

    if gate and (inputs or labels):
        raise Misuse(f"give {gate}, or `inputs` and `labels`, not both")
    if (inputs is None) != (labels is None):
        raise Misuse("`inputs` and `labels` go together")
    bench = _bench(common, {"a gate (xor or cswap) or `inputs` and `labels`": gate or inputs})
    if not bench.load:
        samples = read_samples(Path(inputs), Path(labels)) if inputs and labels else GATES[gate or ""]
        width, make_lesson = samples.inputs.shape[1], generated_lesson if gate else lesson_from
        questions(ask, width)  # So that a wrong one costs no training.
    network = bench.obtain(
        TrainedGate,
        lambda rng, advance: train_gate(
            make_lesson(samples, rng), hidden or usual_hidden(width), rng, advance, epochs, rate, momentum
        ),
    )
    asked = questions(ask, network.lesson.test.inputs.shape[1])
    return bench.finish(network, *([network.answer(asked)] if asked else []))


def _bench(common: Common, needs: dict[str, object] | None = None) -> Workbench:
    """`needs` is what training cannot do without, by the name that a message gives it."""
    from fastbrain.lab.workbench import Workbench

    for name, given in (needs or {}).items():
        if given is None and "load" not in common:
            raise Misuse(f"give {name} to learn from, or `load` a saved result")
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
