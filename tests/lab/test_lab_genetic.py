from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from fastbrain import lab
from fastbrain.base.words import printable
from fastbrain.lab import genetic
from fastbrain.lab.genetic import offspring, snake, sums
from fastbrain.lab.genetic.phrase import PhraseTask, evolve_phrase
from fastbrain.lab.genetic.snake_game import final_lengths, random_apple_draws, scenes
from fastbrain.lab.trained import Phase

UP, RIGHT, DOWN, LEFT = MOVES = [(0, -1), (1, 0), (0, 1), (-1, 0)]
RAYS = [(0, -1), (1, -1), (1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1)]
CELLS = [(x, y) for y in range(10) for x in range(10)]
BOARD = set(CELLS)


SUMS, SNAKES = sums.SumTask(300, 0.1), snake.SnakeTask(250, 0.05)


def ignore(*_):
    pass


def test_parents_are_drawn_by_weight_and_genes_come_from_either():
    task, genomes = replace(SUMS, mutation_rate=0), np.repeat(np.arange(3000) % 3, 14).reshape(-1, 14)
    children = offspring(task, genomes * 1.0, genomes[:, 0] ** (2 / 32), np.random.default_rng(0))
    assert np.bincount(children.astype(int).ravel()) / children.size == pytest.approx([0, 0.2, 0.8], abs=0.02)
    assert (np.ptp(children, axis=1) > 0).mean() == pytest.approx(2 * 0.2 * 0.8, abs=0.03)


def test_mutation_has_its_rate_and_each_genes_own_strength_even_when_none_is_fit():
    children = offspring(SUMS, np.zeros((20_000, 14)), np.zeros(20_000), np.random.default_rng(0))
    assert (children != 0).mean() == pytest.approx(0.1, abs=0.005)
    deviations = [(2 / 3) ** 0.5] * 6 + [1] * 8
    assert [gene[gene != 0].std() / 0.2 for gene in children.T] == pytest.approx(deviations, rel=0.06)


@pytest.mark.parametrize("task", [SUMS, PhraseTask("A phrase", 101)], ids=["sum", "phrase"])
def test_breeding_equals_a_plain_draw_for_each_gene(task):
    quick, plain = np.random.default_rng(0), np.random.default_rng(0)
    genomes = task.first_genomes(np.random.default_rng(1))[:101]
    fitness = task.fitness(genomes, np.random.default_rng(1))
    weights = task.roulette_weights(fitness)
    mothers, fathers = genomes[plain.choice(101, (2, 101), p=weights / weights.sum())]
    children = np.where(plain.integers(2, size=genomes.shape, dtype=bool), mothers, fathers)
    mutating = plain.random(genomes.shape) < task.mutation_rate
    children[mutating] = task.mutated(children[mutating], mutating.nonzero()[1], plain)
    assert np.array_equal(offspring(task, genomes, fitness, quick), children)


def test_a_long_phrase_evolves_as_it_did_before_numpy_2_5():
    assert lab.phrase("To be, or not to be? " * 6, seed=138).facts["first_exact_generation"] == 354


def test_rare_mutations_strike_each_gene_independently_at_their_rate():
    task, rng = replace(SUMS, mutation_rate=0.0009), np.random.default_rng(0)
    struck = np.array([offspring(task, np.zeros((800, 14)), np.zeros(800), rng) != 0 for _ in range(1000)])
    counts = struck.sum(axis=(1, 2))
    assert (counts.mean(), counts.var()) == (pytest.approx(10.08, rel=0.03), pytest.approx(10.07, rel=0.15))
    assert struck.mean(axis=(0, 1)) == pytest.approx([0.0009] * 14, rel=0.15)
    assert struck.reshape(1000, 8, -1).mean(axis=(0, 2)) == pytest.approx([0.0009] * 8, rel=0.15)


def plain_choices(shape, genome, inputs):
    (hidden,), (output,) = shape.layers(genome[None])
    sums = inputs @ hidden[:-1] + hidden[-1]
    return (np.where(sums > 0, sums, sums / 10) @ output[:-1] + output[-1]).argmax(axis=-1)


def test_judging_in_bulk_equals_a_plain_network():
    rng = np.random.default_rng(0)
    genomes, triples = SUMS.first_genomes(rng)[:99], rng.uniform(0, 100, (200, 3))
    plain = [plain_choices(sums.SHAPE, genome, triples / 100) for genome in genomes]
    assert np.array_equal(sums.says_above(genomes, triples), plain)


def test_forty_letters_evolve_within_a_hundred_generations():
    facts = lab.phrase("A QUICK BROWN FOX JUMPS OVER THE LAZY DO", seed=0).facts
    assert facts["first_exact_generation"] <= facts["generations"] == 100
    assert facts["exact_share"] >= 0.8


@pytest.mark.parametrize("text", ["x", "née 世界 🐭\n$\\x$ \x1b[31m\udcff\0"])
def test_any_phrase_is_evolved_past_the_limit_until_it_matches(text):
    phrase = evolve_phrase(PhraseTask(text, 1000), np.random.default_rng(0), ignore, generations=1)
    assert phrase.best == text and printable(text).isprintable()
    assert (phrase.history[:-1, 0] < len(text)).all()
    assert phrase.files(None)["curve.png"].startswith(b"\x89PNG")


@pytest.mark.parametrize("mutation_rate", [0, 1])
def test_a_phrase_that_cannot_match_ends_and_says_so(tmp_path, mutation_rate):
    result = lab.phrase(
        "NO WAY TO GET THERE", population=5, mutation_rate=mutation_rate, seed=0, out=tmp_path
    )
    assert result.facts["first_exact_generation"] is None and "No match in" in result.text
    assert 200 < result.facts["generations"] < 2000
    assert lab.phrase(load=tmp_path).facts == result.facts


@pytest.mark.parametrize(
    "evolve", [partial(lab.phrase, "A"), lab.sum, lab.snake], ids=["phrase", "sum", "snake"]
)
def test_population_and_mutation_rate_reach_the_breeding(monkeypatch, evolve):
    bred = set()

    def spy(task, genomes, *rest):
        bred.add((len(genomes), task.mutation_rate))
        return offspring(task, genomes, *rest)

    monkeypatch.setattr(genetic, "offspring", spy)
    evolve(generations=2, population=3, mutation_rate=0.5, seed=0)
    assert bred == {(3, 0.5)}


def test_the_sum_is_judged_right():
    judge = lab.sum(seed=0).trained
    assert judge.summary(Phase.TESTING.generator(0)).facts["accuracy"] >= 0.99
    assert [judge.judge(triple).facts["above"] for triple in ((10, 90, 40), (10, 90, 60))] == [False, True]


def plain_game(genome, apple_draws):
    def new_apple():
        free = [cell for cell in CELLS if cell not in body]
        return free[int(apple_draws[len(body) - 1] * len(free))] if free else None

    body, step, hunger = [(5, 5)], (0, 0), 0
    apple = new_apple()
    while True:
        yield list(body), apple
        if hunger == 101 or apple is None:
            return
        (x, y), senses = body[-1], []
        for dx, dy in RAYS:
            ray = [(x + dx, y + dy)]
            while ray[-1] in BOARD and ray[-1] not in body:
                ray.append((ray[-1][0] + dx, ray[-1][1] + dy))
            senses += [1 / len(ray) ** 2, apple in ray]
        chosen = MOVES[plain_choices(snake.SHAPE, genome, np.array(senses))]
        step = step if chosen == (-step[0], -step[1]) else chosen
        head = (x + step[0], y + step[1])
        if head not in BOARD or head in body[1:]:
            return
        body.append(head)
        if head == apple:
            apple, hunger = new_apple(), 0
        else:
            body, hunger = body[1:], hunger + 1


def designed(default, *reflexes):
    """A network that moves one way, unless a ray finds something in the next cell: (ray, move, urgency)."""
    hidden, output = np.zeros((17, 10)), np.zeros((11, 4))
    output[-1, MOVES.index(default)] = 1
    for unit, (ray, move, urgency) in enumerate(reflexes):
        hidden[2 * RAYS.index(ray), unit], hidden[-1, unit] = 1, -0.5
        output[unit, MOVES.index(move)] = urgency
    return snake.SHAPE.layers(np.append(hidden, output)[None])


def game_of(layers, *first_apples):
    """An apple is given by its place among the free cells. Later ones lie in the first free cell."""
    apple_draws = np.zeros((1, 1, 100))
    for length, place in enumerate(first_apples, 1):
        apple_draws[0, 0, length - 1] = (place + 0.5) / (100 - length)
    return list(scenes(layers, apple_draws))


def test_a_snake_grows_on_an_apple_and_dies_at_the_wall():
    game = game_of(designed(RIGHT), 56)
    assert game[0].apple == (7, 5)
    assert [scene.body for scene in game] == [
        [(5, 5)],
        [(6, 5)],
        [(6, 5), (7, 5)],
        [(7, 5), (8, 5)],
        [(8, 5), (9, 5)],
    ]


def test_a_reversal_is_ignored():
    assert game_of(designed(RIGHT, (RIGHT, LEFT, 10)))[-1] == (4, [(9, 5)], (0, 0))


def test_a_snake_starves_after_101_moves():
    round_the_walls = (RIGHT, DOWN, 10), (DOWN, LEFT, 20), (LEFT, UP, 40), (UP, RIGHT, 80), (UP, DOWN, 75)
    game = game_of(designed(RIGHT, *round_the_walls), 33)
    assert (game[-1].moves, len(game[-1].body)) == (101, 1)


def test_an_evolved_snake_plays_well_and_the_kernel_equals_a_plain_game():
    player, rng = (
        snake.evolve_snake(SNAKES, Phase.TRAINING.generator(0), ignore, 70),
        np.random.default_rng(0),
    )
    assert player.summary(rng).facts["mean_length"] >= 15
    genomes = np.vstack(
        [player.genome, player.genome + rng.normal(0, 0.1, (5, 214)), SNAKES.first_genomes(rng)[:20]]
    )
    apple_draws = random_apple_draws(rng, len(genomes), 2)
    lengths = final_lengths(snake.SHAPE.layers(genomes), apple_draws)
    for network, genome in enumerate(genomes):
        games = [list(plain_game(genome, draws)) for draws in apple_draws[network]]
        assert lengths[network].tolist() == [len(game[-1][0]) for game in games]
        assert [
            scene[1:] for scene in scenes(snake.SHAPE.layers(genome[None]), apple_draws[network:])
        ] == games[0]
