"""Every amount that a grader takes off has to be in the score, unless the total shows that it is not meant."""

from decimal import Decimal

from rubricary.model.rubric import Deduction
from rubricary.model.value import format_points
from rubricary.reading.worksheet.questions import Notebook
from rubricary.reading.worksheet.reconcile.outcome import Outcome
from rubricary.scoring import cost


def report_unspent(book: Notebook, outcome: Outcome, rules: tuple[Deduction, ...], stated: Decimal | None) -> None:
    """A total that is no lower than the score leaves no room for another deduction."""
    score = outcome.score.value
    if not score or (stated is not None and stated >= score):
        return
    spent = {outcome.score.deducted}
    for rule, times in zip(rules, outcome.times, strict=True):
        if times and rule.kind == "points" and rule.points:
            spent |= {rule.points, rule.points * times, cost(rule, times)}
            spent |= _past_the_limit(rule, times, book)
    for line, amount in book.amounts:
        if amount not in spent:
            message = f"This line seems to take {format_points(amount)} off, which no deduction that applies costs."
            fix = "Write each deduction that applies as `- [x]` and the rubric's line, with `×2` after it for twice."
            book.report("unclear-deduction", line, message, fix)
            return


def _past_the_limit(rule: Deduction, times: int, book: Notebook) -> set[Decimal]:
    """What the rule would have cost without its limit."""
    if rule.limit is None or cost(rule, times) < rule.limit:
        return set()
    return {amount for _, amount in book.amounts if amount > rule.limit}
