"""Where the grader's arithmetic differs from marks that are beyond doubt."""

from decimal import Decimal

from rubricary.model.value import format_points
from rubricary.reading.worksheet.figures import Figure, Rank
from rubricary.reading.worksheet.questions import Notebook
from rubricary.reading.worksheet.reconcile.arithmetic import Arithmetic, actual
from rubricary.reading.worksheet.reconcile.outcome import Outcome

_PER_CENT = 100


def report_slips(book: Notebook, arithmetic: Arithmetic, outcome: Outcome, *, is_contract: bool) -> None:
    stated, score = arithmetic.stated(outcome), outcome.score.value
    if score is None:
        return
    if stated and not arithmetic.is_on_scale(stated):
        is_explained = is_contract or stated.value == score or stated.out_of == _PER_CENT
        message = f"The total is out of {stated.out_of}, but the rubric has {format_points(arithmetic.most)} points."
        fix = "Check each mark against the rubric."
        book.report("points-drift", stated.entry.line, message, fix, harmless=is_explained)
    if stated:
        for total in (stated, *_other_totals(arithmetic.totals, stated, outcome)):
            _check_total(book, total, score)
    for subtotal in arithmetic.subtotals:
        if _claims_to_be_sum(subtotal, outcome):
            _check_subtotal(book, subtotal, actual(subtotal, outcome))
        if _shows_unlisted_deduction(subtotal, outcome) and not (stated and stated.value == score):
            listed = format_points(outcome.score.deducted or Decimal(0))
            message = (
                f"{format_points(subtotal.value)} is deducted here, but the lines that say for what take {listed}."
            )
            book.report("unclear-deduction", subtotal.entry.line, message, "List each deduction as `- [x] …`.")


def _shows_unlisted_deduction(subtotal: Figure, outcome: Outcome) -> bool:
    return subtotal.kind == "deducted" and subtotal.value > (outcome.score.deducted or 0) and outcome.score.value != 0


def _other_totals(totals: list[Figure], stated: Figure, outcome: Outcome) -> list[Figure]:
    """Those that are called a total, and are neither the final one nor a step on the way to it."""
    named = [total for total in totals if total.rank >= Rank.CALLED_TOTAL]
    expected = (stated.value, outcome.score.earned)
    return [total for total in named if total.value not in expected and not outcome.passes_through(total.value)]


def _claims_to_be_sum(subtotal: Figure, outcome: Outcome) -> bool:
    """Some graders write `subtotal` after the deductions."""
    if subtotal.kind == "earned":
        return not outcome.passes_through(subtotal.value)
    return subtotal.rank is not Rank.NONE


def _check_total(book: Notebook, total: Figure, score: Decimal) -> None:
    if total.value != score:
        message = f"The grader's total is {format_points(total.value)}, but the marks give {format_points(score)}."
        book.report("total-mismatch", total.entry.line, message)


def _check_subtotal(book: Notebook, subtotal: Figure, value: Decimal | None) -> None:
    if value is not None and value != subtotal.value:
        message = f"The subtotal is {format_points(subtotal.value)}, but its marks add up to {format_points(value)}."
        book.report("subtotal-mismatch", subtotal.entry.line, message)
