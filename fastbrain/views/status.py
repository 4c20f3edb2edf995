"""The original's status line, verdict and closing lines, to the character."""

from functools import lru_cache

import numpy as np

from fastbrain.base.words import percent_down
from fastbrain.evolution.experiment import Generation
from fastbrain.evolution.lineage import Record
from fastbrain.evolution.trial import Rounds

STATUS_LINE = (
    "Won: %5.1f%% m=%03d m1=%03d m2=%03d Δ=%8.5f "
    "CM1: %8.4f%6.1f%% CM2: %8.4f%6.1f%% EM1: %8.4f%6.1f%% EM2: %8.4f%6.1f%% 1Δ=%8.5f 2Δ=%8.5f \n"
)

KEY = """\
  Won       the mean score of the two controls; 100 means the cheese was found every time
  m m1 m2   moves made this round by CM1, EM1 and EM2
  Δ         the gap between the controls' means; a trial ends when it is small
  CM, EM    control and experimental (mutant) mice: mean score, then this round's
  1Δ 2Δ     each mutant's mean less the controls'"""

_WINNERS = {
    "control": "Control Group",
    "mutant1": "Experimental Mouse #1",
    "mutant2": "Experimental Mouse #2",
}


@lru_cache(maxsize=1)  # The log and the terminal ask for the same text in turn.
def text_of(event: Rounds | Generation) -> str:
    if isinstance(event, Rounds):
        return status_lines(event)
    return closing_lines(event.record) if event.record.outcome == "complete" else verdict_lines(event.record)


def status_lines(rounds: Rounds) -> str:
    means, scores, moves = rounds.means, rounds.scores, rounds.moves
    won = (means[0] + means[1]) / 2
    mice = [column for mouse in range(4) for column in (means[mouse], scores[mouse])]
    columns = [
        won,
        moves[0],
        moves[2],
        moves[3],
        abs(means[0] - means[1]),
        *mice,
        means[2] - won,
        means[3] - won,
    ]
    return (STATUS_LINE * len(won)) % tuple(np.array(columns).T.ravel().tolist())


def verdict_lines(record: Record) -> str:
    lines = [f"Winner: {_WINNERS[record.winner]}", f"  Score: {record.score:.1f}%"]
    if record.mutant_won:
        lines.append(f"  Δ={record.lead:+.5f}")
    lines += [f"  Saving New Version {record.version}", f"  Mutate: {record.mutations}"]
    if record.outcome == "speed":
        lines.append(f"  Ticks: {record.control_ticks:.0f} -> {record.ticks:.0f}")
    if record.exam_failed_at:
        lines.append(f"  Exam failed at maze {record.exam_failed_at}")
    if record.outcome == "died_out":
        lines.append("  The line died out")
    return "\n" + "\n".join(lines) + "\n\n"


def closing_lines(record: Record) -> str:
    share = percent_down(record.exam_found or 0, record.exam_mazes or 1)
    return (
        f"\n  Experiment complete.  Mouse has found the cheese {share} of the time.\n"
        f"  Saving New Version {record.version}\n"
    )
