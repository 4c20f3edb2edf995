"""The original's status line, verdict and closing lines, to the character, and the line's shorter forms."""

from __future__ import annotations

import re
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from fastbrain.evolution.lineage import Record
from fastbrain.evolution.settings import Settings
from fastbrain.evolution.trial import Rounds

if TYPE_CHECKING:
    from fastbrain.simulation.arena import Words

Floats = NDArray[np.float64]

STATUS_LINE = (
    "Won: %5.1f%% m=%03d m1=%03d m2=%03d Δ=%8.5f "
    "CM1: %8.4f %5.1f%% CM2: %8.4f %5.1f%% EM1: %8.4f %5.1f%% EM2: %8.4f %5.1f%% 1Δ=%8.5f 2Δ=%8.5f \n"
)

_KEY = """\
Each line is a round, in which four mice play {words.a_game} each:
  Won       the controls' mean score; {words.scale}
  m m1 m2   {words.moves} this round by CM1, EM1 and EM2
  Δ         the gap between the controls' means; {ending}
  CM, EM    control and experimental (mutant) mice: mean, then this round's
  1Δ 2Δ     each mutant's mean less the controls'{out}
  Mutate:   {mutate}
"""

_WINNERS = {
    "control": "Control Group",
    "mutant1": "Experimental Mouse #1",
    "mutant2": "Experimental Mouse #2",
}

# The rows of `figures_of`, in the order of the status line. Each mouse has a row for its mean and then one
# for its score in this round, and the mice come in the order CM1, CM2, EM1, EM2.
FIELDS = 15
_WON, _MOVES, _GAP, _MICE, _LEADS = 0, slice(1, 4), 4, slice(5, 13), slice(13, 15)

# The forms of the line, widest first, each with the rows that it shows.
_FORMS = (
    (STATUS_LINE, range(FIELDS)),
    (
        "Won: %5.1f%% m=%03d m1=%03d m2=%03d Δ=%5.1f "
        "CM1 %5.1f %3.0f%% CM2 %5.1f %3.0f%% EM1 %5.1f %3.0f%% EM2 %5.1f %3.0f%% 1Δ=%6.1f 2Δ=%6.1f\n",
        range(FIELDS),
    ),
    (
        "Won: %5.1f%% Δ=%5.1f CM1 %5.1f CM2 %5.1f EM1 %5.1f EM2 %5.1f 1Δ=%6.1f 2Δ=%6.1f\n",
        (0, 4, 5, 7, 9, 11, 13, 14),
    ),
    ("Won: %5.1f%% EM1 %5.1f EM2 %5.1f\n", (0, 9, 11)),
)
_FIGURE = re.compile(r"(?<=[ =])(?:-?\d+(?:\.\d+)?|nan)(?=[ %])")
_MUTANTS = re.compile(r"(EM1.*)(EM2\S* \S+)")
_GREEN, _USUAL_COLOUR, _RESET = "\x1b[32m", "\x1b[39m", "\x1b[m"


def key(settings: Settings) -> str:
    """What the fields of the status line mean, and the verdict's `Mutate:`."""
    ending, out = "a trial ends when it is small", ""
    if settings.rules.race:
        ending = "in a race they play as one"
        out = "\n  out       a mutant that has fallen behind or tied, and plays no more"
    if not settings.rules.uses("max_sprout"):
        mutate = "how many mutations each of the next mutants gets"
    elif settings.rules.withers_before_trial:
        mutate = "connections in a sprout; only branches that reach a motor are built"
    else:
        mutate = "connections in a sprout; mutants that do not sprout are rewired"
    return _KEY.format(words=settings.arena.words, ending=ending, out=out, mutate=mutate)


@lru_cache(1)  # The same rounds are asked for twice: for the log, and for standard output.
def lines_of(rounds: Rounds) -> bytes:
    """The status line of each round, in UTF-8."""
    # One `%` for all the lines, and in bytes, is the quickest way that Python has.
    figures = figures_of(rounds).T
    lines = STATUS_LINE.encode() * len(figures) % tuple(figures.ravel().tolist())
    return _with_out(lines.decode()).encode() if np.isnan(figures[-1]).any() else lines


def _with_out(lines: str) -> str:
    """A mutant that is out of a race has NaN for each figure, and stays out until the race's last line."""
    return lines.replace("nan%", "out ").replace("nan", "out")


def figures_of(rounds: Rounds) -> Floats:
    """A row for each field of the status line, and a column for each round."""
    scores, means, moves = rounds.scores, rounds.means, rounds.moves
    figures = np.empty((FIELDS, scores.shape[1]))
    figures[_WON] = (means[0] + means[1]) / 2
    figures[_MOVES] = moves[[0, 2, 3]]  # CM2's are not shown.
    figures[_GAP] = abs(means[0] - means[1])
    figures[_MICE][0::2], figures[_MICE][1::2] = means, scores
    figures[_LEADS] = means[2:] - figures[_WON]
    return figures


def figures_in(text: str) -> Floats:
    """What `figures_of` gave, read back from the status lines in this text."""
    lines = map(_FIGURE.findall, text.replace("out", "nan").splitlines())
    status_lines = [figures for figures in lines if len(figures) == FIELDS]
    return np.array(status_lines, np.float64).reshape(-1, FIELDS).T


def fitted_lines(figures: Floats, width: int, *, in_colour: bool) -> str:
    """In the widest form that is sure to fit. In colour, a mutant is green while it leads both controls."""
    scores = np.nan_to_num(figures[_MICE])  # A task's scores may have any number of digits.
    extremes = figures[_MOVES].max(initial=999), scores.max(initial=100), scores.min(initial=0)
    move_digits, *score_digits = (len(f"{extreme:.0f}") for extreme in extremes)
    form, rows = _form(width, move_digits, max(score_digits))
    means = figures[_MICE][0::2]
    first_leads, second_leads = (means[2:] > np.maximum(means[0], means[1])).tolist()
    lines = "".join(
        (_coloured(form, first, second) if in_colour else form) % tuple(values)
        for values, first, second in zip(figures[rows].T.tolist(), first_leads, second_leads, strict=True)
    )
    return _with_out(lines)


@cache
def _form(width: int, move_digits: int, score_digits: int) -> tuple[str, list[int]]:
    """The widest form that fits when its figures have so many digits, or else the narrowest."""
    widest = np.full(FIELDS, 10.0 ** (score_digits - 1))
    widest[_MOVES] = 10 ** (move_digits - 1)
    widest[_LEADS] *= -1
    for form, rows in _FORMS:
        if len(form.removesuffix("\n") % tuple(widest[list(rows)])) <= width:
            break
    return form, list(rows)


@cache
def _coloured(form: str, first_leads: bool, second_leads: bool) -> str:
    first, second = (_GREEN if leads else _USUAL_COLOUR for leads in (first_leads, second_leads))
    return _MUTANTS.sub(rf"{first}\1{second}\2{_RESET}", form)


def ending_lines(record: Record, words: Words) -> str:
    """A generation's verdict or, for the last, the closing lines."""
    if record.outcome == "complete":
        feat = words.feat(record.exam_found or 0, record.exam_mazes or 1)
        return f"\n  Experiment complete.  Mouse has {feat}.\n  Saving New Version {record.version}\n"
    lines = [f"Winner: {_WINNERS[record.winner]}", f"  Score: {record.score:.1f}%"]
    if record.mutant_won:
        lines.append(f"  Δ={record.lead:+.5f}")
    lines += [f"  Saving New Version {record.version}", f"  Mutate: {record.mutations}"]
    if record.outcome == "speed":
        lines.append(f"  Ticks: {record.control_ticks:.0f} -> {record.ticks:.0f}")
    if record.exam_failed_at:
        lines.append(f"  Exam failed at {words.game} {record.exam_failed_at}")
    if record.outcome == "died_out":
        lines.append("  The line died out")
    return "\n" + "\n".join(lines) + "\n\n"
