"""A total or a subtotal, and the names that graders give them."""

import re
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from typing import Literal, NamedTuple

from rubricary.reading.worksheet.entries import Entry

Kind = Literal["total", "earned", "deducted", "category"]


class Rank(IntEnum):
    """How surely a total is the final one. A category's figure has `NONE` if it may be only the category's points."""

    NONE = 0
    MENTIONED = 1
    STANDS_ALONE = 2
    CALLED_TOTAL = 3
    CALLED_FINAL = 4


@dataclass(slots=True, eq=False)
class Figure:
    kind: Kind
    value: Decimal
    entry: Entry
    rank: Rank = Rank.NONE
    out_of: Decimal | None = None
    category: int | None = None


class Name(NamedTuple):
    """What a name for a figure means. A figure of no `kind` is a lookalike, and is passed over."""

    kind: Kind | None
    rank: Rank
    pattern: str


# `before the cap`
BEFORE_A_STEP = r"(?:before|pre|without|prior to)[ -](?:the |any )?(?:deduct|penalt|cap|auto|adjust)\w*"

BEFORE_DEDUCTIONS = Name(
    "earned", Rank.NONE, r"(?:(?:total|score) \(?)?(?:before|pre)[ -](?:the |any )?(?:deduct|penalt)\w*\)?"
)
LOOKALIKE = Name(
    None,
    Rank.NONE,
    rf"(?:(?:total|score) \(?)?{BEFORE_A_STEP}(?: fail)?\)?|uncapped|running total|(?:max\w*|possible) (?:score|total)",
)
SUBTOTAL = Name(
    "earned",
    Rank.NONE,
    r"sub[ -]?(?:total|tot)?|(?:criteria|raw|base|gross)(?: (?:sub)?total| score| sum| points)?|earned"
    r"|(?:intermediate )?sum|(?:section|category) (?:sub)?total|(?:brought|carried) forward",
)
DEDUCTED = Name(
    "deducted",
    Rank.NONE,
    r"(?:total )?(?:deductions?|penalt(?:y|ies))(?: (?:sub)?total| applied)?|(?:total )?deducted",
)
FINAL = Name(
    "total",
    Rank.CALLED_FINAL,
    r"(?:final|net|recorded|adjusted|capped(?!,| (?:to |at )?\d)|grand)"
    r"(?: (?:total|score|mark|grade|result)| classification| tally| answer(?=: ?\d+ ?/))?|end result",
)
AFTER_DEDUCTIONS = Name(
    "total", Rank.CALLED_TOTAL, r"(?:(?:total|score) \(?)?after (?:the )?(?:deduct|penalt|cap)\w*\)?"
)
TOTAL = Name(
    "total",
    Rank.CALLED_TOTAL,
    r"(?:marks?|points) (?:given|awarded)(?=:)"
    r"|(?:overall |total )?(?:total|tot|score|overall|result|verdict|grade|marks?|points|outcome|tally)"
    r"|this round|bottom line|closing balance",
)

# Tried in order at each place, so that `total before deductions` is not taken for `total`.
NAMES = (BEFORE_DEDUCTIONS, LOOKALIKE, SUBTOTAL, DEDUCTED, FINAL, AFTER_DEDUCTIONS, TOTAL)
ANY_NAME = re.compile(r"\b(?:" + "|".join(f"({name.pattern})" for name in NAMES) + r")(?![\w-])")


def name_of(found: re.Match[str]) -> Name:
    """The name that a match of `ANY_NAME` is."""
    return NAMES[(found.lastindex or 1) - 1]
