"""What inference proposes."""

from decimal import Decimal
from typing import Literal

from rubricary.model.rubric import Rubric
from rubricary.model.value import Value
from rubricary.model.worksheet import Mark, Ruling


class Doubt(Value, frozen=True):
    """Something on a line that the reading does not explain. `kind` is the code under which it would be reported."""

    kind: str
    line: int
    message: str


def unclear(line: int, message: str) -> Doubt:
    return Doubt("unclear-rubric", line, message)


class Sum(Value, frozen=True):
    """A figure that the author worked out. A `subtotal` is that of its category, or else a step towards the total.

    A `total` with no value says only that the answer failed. `out_of` is the maximum that stands beside it, if any.
    """

    kind: Literal["total", "category", "subtotal", "deducted"]
    value: Decimal | None
    line: int
    category: int | None = None
    out_of: Decimal | None = None


class RubricProposal(Value, frozen=True):
    """`rubric` has no keys yet. `unplain` tells of the first criterion whose points are in no plain form."""

    rubric: Rubric
    sums: tuple[Sum, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    unplain: Doubt | None = None


class WorksheetProposal(Value, frozen=True):
    """`guessed_awards` and `guessed_rulings` are the lines that have one likeliest meaning, but do not state it.

    `states_points` is whether every mark says what it is out of.
    """

    marks: tuple[Mark, ...]
    rulings: tuple[Ruling, ...]
    sums: tuple[Sum, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    guessed_awards: tuple[int, ...] = ()
    guessed_rulings: tuple[int, ...] = ()
    notes: str = ""
    states_points: bool = False


class TooDeepError(Exception):
    """Lists are nested past the limit."""

    def __init__(self, line: int, limit: int) -> None:
        self.doubt = Doubt("over-limit", line, f"Lines are nested more than {limit} deep.")
