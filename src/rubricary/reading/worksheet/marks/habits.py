"""What a mark means beside the worksheet's other marks: `[x]` is a pass among boxes, and a failure among ticks."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import replace
from decimal import Decimal

from rubricary.reading.worksheet.claims import ZERO, Claim
from rubricary.reading.worksheet.questions import Trust

# The styles that a skeleton has before anyone marks it.
UNTOUCHED = frozenset(("bare", "empty", "pending"))

# The share of plain numbers that shows marking by numbers to be the grader's habit.
_ENOUGH_NUMBERS = 1 / 3

_UNFINISHED = re.compile(
    r"\bwip\b|in progress|unfinished|not (?:yet )?(?:finished|graded)|to be (?:graded|continued)", re.IGNORECASE
)


class Habits:
    def __init__(self, claims: Collection[Claim], notes: Sequence[str], *, has_total: bool) -> None:
        self._styles = styles = Counter(claim.style for claim in claims)
        self._has_total = has_total
        self._number_share = styles["number"] / max(len(claims), 1)
        self._is_in_their_place = sum(
            claim.is_next and claim.style == "number" for claim in claims
        ) >= _ENOUGH_NUMBERS * len(claims)
        self._pairs_numbers = sum(claim.is_paired for claim in claims) > max(len(claims) / 2, 1)
        self._only_overwrites = styles.keys() <= {"overwritten", "bare"}
        # `(1)` may be copied from an older rubric, but `(0)` is an award.
        self._overwrites_with_zero = any(claim.style == "overwritten" and claim.options == (ZERO,) for claim in claims)
        # Nobody writes `-0` for an award of nothing on line after line.
        self._marks_losses = all(claim.loss is not None for claim in claims) and any(not claim.loss for claim in claims)
        self._tallies = any(claim.is_tally for claim in claims)
        self._is_unfinished = "empty" in styles and not has_total and any(map(_UNFINISHED.search, notes))
        self.is_untouched = styles.keys() <= UNTOUCHED

    def interpret(self, claim: Claim, points: Decimal) -> Claim:
        styles = self._styles
        if self._marks_losses and claim.loss is not None:
            return replace(claim, options=(points - claim.loss,), trust="likely" if self._has_total else "guess")
        if claim.style == "tick" and self._tallies and points > 1:
            return replace(claim, options=(Decimal(1), points), trust="guess")
        if claim.style == "cross" and "tick" in styles:
            return replace(claim, options=(ZERO,), trust="guess" if "empty" in styles else "likely")
        if claim.is_paired and claim.trust == "likely" and self._pairs_numbers:
            return replace(claim, trust="firm")
        if claim.style == "loose" and self._number_share >= _ENOUGH_NUMBERS:
            return replace(claim, trust="firm" if claim.is_next and self._is_in_their_place else "likely")
        if claim.style == "empty" and "cross" not in styles and "tick" not in styles:
            return replace(claim, trust="likely" if self._has_total and self._number_share > 0.5 else "guess")
        if self._is_marked_by_its_points(claim):
            trust: Trust = "likely" if self._overwrites_with_zero else "guess"
            return replace(claim, options=claim.options or (points,), trust=trust)
        return claim

    def is_ungraded(self, claim: Claim) -> bool:
        """Whether the grader has not come to this line yet."""
        has_pending = "pending" in self._styles
        if claim.style == "pending" or (self.is_untouched and (has_pending or not self._has_total)):
            return True
        return has_pending if claim.style == "bare" else claim.style == "empty" and self._is_unfinished

    def _is_marked_by_its_points(self, claim: Claim) -> bool:
        """Where awards are typed over the points, a `(2)` that is left alone is full marks."""
        return self._only_overwrites and (claim.style == "overwritten" or claim.out_of is not None)
