"""The original's status line, verdict and closing lines, to the character."""

import numpy as np
from numpy.typing import NDArray

from fastbrain.base.words import percent_down
from fastbrain.evolution.experiment import Generation
from fastbrain.evolution.lineage import Record
from fastbrain.evolution.trial import Rounds
from fastbrain.views.printf import LineFormat

Floats = NDArray[np.float64]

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

_STATUS_FORMAT = LineFormat(STATUS_LINE)
_WINNERS = {
    "control": "Control Group",
    "mutant1": "Experimental Mouse #1",
    "mutant2": "Experimental Mouse #2",
}


def text_of(event: Rounds | Generation) -> bytes:
    """In UTF-8."""
    if isinstance(event, Rounds):
        return _STATUS_FORMAT.lines(_figures(event.scores, event.means, event.moves))
    lines = closing_lines if event.record.outcome == "complete" else verdict_lines
    return lines(event.record).encode()


def _figures(scores: Floats, means: Floats, moves: NDArray[np.int64]) -> Floats:
    """A row for each field of the status line."""
    figures = np.empty((15, scores.shape[1]))
    figures[0] = won = (means[0] + means[1]) / 2
    figures[1], figures[2:4], figures[4] = moves[0], moves[2:], abs(means[0] - means[1])
    figures[5:13:2], figures[6:13:2], figures[13:] = means, scores, means[2:] - won
    return figures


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
