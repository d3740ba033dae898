"""What one line says about a deduction, a cap or an automatic fail."""

import re
from dataclasses import dataclass
from decimal import Decimal

from rubricary.reading.inline import QUOTATION
from rubricary.reading.worksheet.verdicts.amounts import (
    AMOUNT,
    CONCLUDES,
    NOT_SUBTRACTED,
    amounts_in,
    is_worked_out,
    with_limit_applied,
    without_limit,
)
from rubricary.reading.worksheet.verdicts.answers import Answer, Symbol, answer_in, symbol_in
from rubricary.reading.worksheet.verdicts.times import counts_in, times_in

__all__ = ["AMOUNT", "CONCLUDES", "NOT_SUBTRACTED", "Verdict", "amounts_in", "read_verdict", "with_limit_applied"]

# `counted above`
_INCLUDED = re.compile(r"already|\b(?:included|counted|reflected|charged|taken) (?:in|above|under)\b|double[ -]count")


@dataclass(slots=True)
class Verdict:
    """`times` is a count written as one (`×2`); `said_times` is one in words, which may be only a remark.

    `counts` is every small number in the line. `may_be_included`: the marks may have paid for it already.
    """

    answer: Answer | None
    symbol: Symbol | None
    amounts: list[Decimal]
    times: int | None
    said_times: int | None
    counts: list[int]
    may_be_included: bool
    # The answer comes after a whole sentence, or a quotation.
    is_late: bool
    # The last amount is worked out: `so -2`, `= -2`, `2 in all`.
    concludes: bool

    @property
    def has_box(self) -> bool:
        return self.symbol in ("ticked", "unticked")

    @property
    def has_tick_or_cross(self) -> bool:
        return self.symbol in ("tick", "cross")


def read_verdict(text: str) -> Verdict:
    """`text` is a simplified line without the rubric's own words."""
    text = without_limit(QUOTATION.sub('""', text))
    (answer, is_late), (times, said_times) = answer_in(text), times_in(text)
    return Verdict(
        answer=answer,
        symbol=symbol_in(text),
        amounts=amounts_in(text),
        times=times,
        said_times=said_times,
        counts=counts_in(text),
        may_be_included=bool(_INCLUDED.search(text)),
        is_late=is_late,
        concludes=is_worked_out(text),
    )
