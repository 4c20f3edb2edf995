"""One run on a Gymnasium task, timed as neat_peer.py times its own:  task_run.py TASK SEED [GENERATIONS]

The seconds are from making the environment to passing the exam, with every check and with loading the
compiled code. Like the peer, it saves nothing. The steps are those of measuring the observation, the
races and the exams.
"""

import json
import sys
import time

import gymnasium

import fastbrain
from fastbrain import Generation, Started, evolve_events
from fastbrain.tasks import measuring
from fastbrain.tasks.player import TaskPlayer

FRESH_EPISODES = 200


def main(task: str, seed: int, generations: int | None = None) -> None:
    measured, played = [], []
    play_unguided, play = measuring._play, TaskPlayer.play

    def counted_measuring(environment, actor, *others):
        episodes = play_unguided(environment, actor, *others)
        measured.extend(episode.steps for episode in episodes if actor is measuring._wandering)
        return episodes

    def counted_play(*arguments):
        played.append(outcomes := play(*arguments))
        return outcomes

    measuring._play, TaskPlayer.play = counted_measuring, counted_play
    gymnasium.make(task).close()  # This imports the environment's own modules.
    start = time.process_time()
    for event in evolve_events(task=task, seed=seed, generations=generations, threads=1):
        if isinstance(event, Started):
            played.clear()
        elif isinstance(event, Generation):  # A fresh sample follows the last one, and is left out.
            seconds, batches = time.process_time() - start, len(played)
    steps = sum(measured) + sum(int(outcomes["moves"].sum()) for outcomes in played[:batches])
    fresh = fastbrain.test(event.brain, maze=event.settings.arena, episodes=FRESH_EPISODES, seed=seed)
    figures = {"solved": event.complete, "seconds": seconds, "steps": steps, "imports": start}
    print(json.dumps(figures | {"fresh": fresh.mean_return, "hidden": event.lineage.last.hidden}))


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
