"""Whether the grader's total and subtotals fit an outcome, and which marks each of them vouches for."""

from decimal import Decimal
from typing import Literal

from rubricary.reading.worksheet.figures import Figure, Rank
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.questions import NO_RULE, Notebook, Slot
from rubricary.reading.worksheet.reconcile.outcome import Outcome

# What a figure adds up: one category's awards, all the awards, the points deducted, or every ruling.
Scope = int | Literal["awards", "deducted", "rulings"]


class Arithmetic:
    """`totals` is in order of rank, and then of place: the likeliest to be final comes last."""

    def __init__(self, figures: list[Figure], book: Notebook, guide: Guide) -> None:
        self._guide, self.most = guide, guide.rubric.max
        last_mark, last_ruling = _last_entry(book, "award"), _last_entry(book, "times")
        _promote_closing_sum(figures, last_ruling)
        self.subtotals = [figure for figure in figures if figure.kind != "total"]
        totals = [figure for figure in figures if figure.kind == "total"]
        totals = list(filter(self.is_on_scale, totals)) or totals
        self.totals = sorted(totals, key=lambda figure: (figure.rank, figure.entry.index))
        not_final = {total for total in totals if total.rank < Rank.CALLED_FINAL}
        self._above_deductions = {total for total in not_final if last_mark <= total.entry.index < last_ruling}
        self._may_be_subtotal = self._above_deductions | (not_final & _superseded(totals))

    def is_on_scale(self, figure: Figure) -> bool:
        return figure.out_of in (None, self.most)

    def stated(self, outcome: Outcome) -> Figure | None:
        """The grader's final total. One that only adds up the marks, above the deductions, is not it."""
        earned, value = outcome.score.earned, outcome.score.value
        for total in reversed(self.totals):
            is_only_earned = total.value == earned and earned != value
            if not (is_only_earned and total in self._may_be_subtotal):
                return total
        return None

    def total_agrees(self, outcome: Outcome) -> bool | None:
        """`None` if there is no total."""
        stated = self.stated(outcome)
        if stated is None:
            # Any total was set aside as a subtotal, which fits.
            return True if self.totals else None
        is_unfloored = stated.value < 0 and outcome.passes_through(stated.value)
        return self.is_on_scale(stated) and (stated.value == outcome.score.value or is_unfloored)

    def scopes_of_total(self, outcome: Outcome) -> set[Scope]:
        """Above the deductions, a total may only add up the marks."""
        is_only_earned = all(total.value == outcome.score.earned for total in self.totals)
        says_nothing_of_rulings = is_only_earned and self._above_deductions.issuperset(self.totals)
        return {"awards"} if says_nothing_of_rulings else {"awards", "rulings"}

    def scopes_of_slot(self, slot: Slot) -> set[Scope]:
        kind, index = slot
        if kind == "award":
            return {"awards", self._guide.category_of[index]}
        takes_points = slot == NO_RULE or self._guide.rubric.deductions[index].kind == "points"
        return {"rulings", "deducted"} if takes_points else {"rulings"}


def scope_of(subtotal: Figure) -> Scope:
    if subtotal.kind == "deducted":
        return "deducted"
    return "awards" if subtotal.category is None else subtotal.category


def actual(subtotal: Figure, outcome: Outcome) -> Decimal | None:
    """What a subtotal should be."""
    return outcome.score.deducted if subtotal.kind == "deducted" else outcome.earned_in(subtotal.category)


def subtotal_agrees(subtotal: Figure, outcome: Outcome) -> bool | None:
    """`None` if some of its marks are missing."""
    value = actual(subtotal, outcome)
    return None if value is None else value == subtotal.value


def _last_entry(book: Notebook, kind: str) -> int:
    return max((entry.index for slot, entry in book.sources.items() if slot[0] == kind), default=0)


def _promote_closing_sum(figures: list[Figure], last_ruling: int) -> None:
    """`sum`, at the very end of a worksheet with no total, is the total."""
    if not figures or any(figure.kind == "total" for figure in figures):
        return
    last = figures[-1]
    if last.entry.text.startswith("sum") and last.entry.index > last_ruling:
        last.kind, last.rank = "total", Rank.STANDS_ALONE


def _superseded(totals: list[Figure]) -> set[Figure]:
    """The totals that have a different one on their line or below it."""
    if not totals:
        return set()
    last = max(totals, key=lambda total: total.entry.index)
    different = {total for total in totals if total.value != last.value}
    last_different = max((total.entry.index for total in different), default=-1)
    return different | {total for total in totals if total.entry.index <= last_different}
