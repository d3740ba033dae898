"""The only grade arithmetic."""

from collections.abc import Iterator, Sequence
from decimal import Decimal

from rubricary.model.corpus import Score, Step
from rubricary.model.rubric import Rubric, rounded
from rubricary.model.settings import Policy
from rubricary.model.worksheet import Mark, Ruling, Worksheet

ZERO = Decimal(0)


def score_sheet(rubric: Rubric, sheet: Worksheet, policy: Policy) -> Score:
    return score_marks(rubric, sheet.marks, sheet.rulings, policy) if sheet.readable else Score("unreadable")


def score_marks(rubric: Rubric, marks: Sequence[Mark], rulings: Sequence[Ruling], policy: Policy) -> Score:
    if any(ruling.undecided for ruling in rulings):
        return Score("ungraded")
    ruled = list(zip(rubric.deductions, rulings, strict=True))
    applied = [rule for rule, ruling in ruled if ruling.times]
    has_failed = any(rule.kind == "fail" for rule in applied)
    ceiling_on_fail = policy.automatic_fail if has_failed else None
    # A fail that scores the least possible needs no other mark.
    settled = ceiling_on_fail is not None and ceiling_on_fail <= (policy.floor or ZERO)
    counted = [(each, mark.award) for each, mark in zip(rubric.criteria, marks, strict=True) if each.points]
    marked = [each.earned(award) for each, award in counted if award is not None]
    if len(marked) < len(counted) and not settled:
        return Score("ungraded")

    earned = rounded(rubric.criteria, sum(marked, ZERO))
    costs = tuple(rule.cost(ruling.times) for rule, ruling in ruled)
    deducted = sum(costs, ZERO)
    cap = min((rule.points for rule in applied if rule.kind == "cap" and rule.points is not None), default=None)
    steps = list(_steps(earned, deducted, cap, policy))
    total = steps[-1].total
    if not has_failed:
        return Score("graded", total, earned, deducted, costs, tuple(steps))
    if ceiling_on_fail is not None:
        total = ceiling_on_fail if settled else min(total, ceiling_on_fail)
    steps.append(Step("fail", ceiling_on_fail, total))
    return Score("auto_fail", total, earned if marked else None, deducted, costs, tuple(steps))


def _steps(total: Decimal, deducted: Decimal, cap: Decimal | None, policy: Policy) -> Iterator[Step]:
    yield Step("awards", total, total)
    if cap is not None and policy.cap == "before-deductions":
        total = min(total, cap)
        yield Step("cap", cap, total)
    if deducted:
        total -= deducted
        yield Step("deductions", deducted, total)
    if cap is not None and policy.cap == "after-deductions":
        total = min(total, cap)
        yield Step("cap", cap, total)
    if policy.floor is not None and total < policy.floor:
        yield Step("floor", policy.floor, policy.floor)
