"""A line as it is handed over to be read, and what it proves to say."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from rubricary.reading.worksheet.notations import Token
from rubricary.reading.worksheet.questions import Trust

ZERO = Decimal(0)

Style = Literal[
    "number",  # `1/2`, `→ 1`
    "loose",  # a number that words run on from: `1 as it is vague`
    "verdict",  # `pass`, `✗`, `half`
    "tick",  # `✓`
    "cross",  # `[x]`, which is a failure to a grader who also uses ticks
    "empty",  # `[ ]`
    "overwritten",  # `(1)` where the rubric has `(2)`
    "bare",  # no mark at all
    "pending",  # `?/2`, `tbd`
    "undefined",  # `partial` or `n/a`, with no number
]


@dataclass(slots=True)
class Claim:
    """`options` is the awards that the line can mean, plainest first. `out_of` is the maximum that it gives.

    `end` is where the evidence starts in the marking's `rest`. `concludes` says that the mark ends the line.
    """

    style: Style
    options: tuple[Decimal, ...] = ()
    trust: Trust = "firm"
    out_of: Decimal | None = None
    end: int = 0
    concludes: bool = False
    # Its number comes straight after the criterion's text, code or points.
    is_next: bool = False
    # Awards that the line does not seem to give, but which would cast doubt on it if only they fit the total.
    rivals: tuple[Decimal, ...] = ()
    # The line has two numbers and no word for either: one is the points, so the other is taken for the award.
    is_paired: bool = False
    # It has a sign for each point: `✓✓`.
    is_tally: bool = False
    # The points that it takes off, if it is written as `-1`.
    loss: Decimal | None = None


@dataclass(slots=True)
class Marking:
    """A line cut at its text: `lead` comes before that, and `rest` after it, or is the text if `reworded`."""

    lead: list[Token]
    rest: str
    reworded: bool = False
    in_cell: bool = False
    # Whether a bare number before the text is how the rubric itself writes points.
    copies_number: bool = True

    @property
    def is_decided(self) -> bool:
        """`(1/2) text` and `+1 text` leave nothing for the rest of the line to say."""
        return any(self._is_award(token) for token in self.lead if token.values)

    def _is_award(self, token: Token) -> bool:
        return token.kind in ("fraction", "pending") or (token.has_plus and not self.copies_number)
