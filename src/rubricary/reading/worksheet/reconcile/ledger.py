"""Every amount that a grader takes off has to be in the score, unless the total shows that it is not meant."""

from decimal import Decimal

from rubricary.model.rubric import Deduction
from rubricary.model.value import format_points
from rubricary.reading.worksheet.figures import Figure
from rubricary.reading.worksheet.questions import Notebook
from rubricary.reading.worksheet.reconcile.outcome import Outcome
from rubricary.scoring import cost

_FIX = "Write each deduction that applies as `- [x]` and the rubric's line, with `×2` after it for twice."


def report_unspent(book: Notebook, outcome: Outcome, rules: tuple[Deduction, ...], total: Figure | None) -> None:
    """A total that is no lower than the score leaves no room for another deduction."""
    score, stated = outcome.score.value, total.value if total else None
    if not score or (stated is not None and stated >= score):
        return
    if line := _line_of_unspent_fail(book, rules, total, score):
        message = "This line may mean an automatic fail, but no line applies one."
        book.report("unclear-deduction", line, message, "Write `- [x]` and the rubric's line, or correct the total.")
        return
    if book.takings and not outcome.score.deducted:
        book.report("unclear-deduction", book.takings[0], "This line seems to apply a deduction, but names none.", _FIX)
        return
    spent = {outcome.score.deducted}
    for rule, times in zip(rules, outcome.times, strict=True):
        if times and rule.kind == "points" and rule.points:
            spent |= {rule.points, rule.points * times, cost(rule, times)}
            spent |= _past_the_limit(rule, times, book)
    for line, amount in book.amounts:
        if amount not in spent:
            message = f"This line seems to take {format_points(amount)} off, which no deduction that applies costs."
            book.report("unclear-deduction", line, message, _FIX)
            return


def _line_of_unspent_fail(book: Notebook, rules: tuple[Deduction, ...], total: Figure | None, score: Decimal) -> int:
    """No slip of arithmetic takes a score of several points down to 0."""
    if all(rule.kind != "fail" for rule in rules):
        return 0
    if total is None:
        return next(iter(book.failings), 0)
    return total.entry.line if total.value == 0 and score > 1 else 0


def _past_the_limit(rule: Deduction, times: int, book: Notebook) -> set[Decimal]:
    """What the rule would have cost without its limit."""
    if rule.limit is None or cost(rule, times) < rule.limit:
        return set()
    return {amount for _, amount in book.amounts if amount > rule.limit}
