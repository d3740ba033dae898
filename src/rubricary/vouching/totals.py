"""Whether a grader's own sums vouch for an inferred reading. They may veto it, and never choose another."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise

from rubricary.inference.proposals import Doubt, Sum, WorksheetProposal
from rubricary.model.corpus import Score
from rubricary.model.rubric import Rubric, rounded
from rubricary.model.value import format_points

_HIDERS = {"floor": "the floor", "cap": "the cap", "fail": "the automatic fail"}


def stated_total(sums: Sequence[Sum]) -> Sum | None:
    """The last one, since a grader who thinks again writes below."""
    totals = [each for each in sums if each.kind == "total"]
    return next((each for each in reversed(totals) if each.value is not None), totals[-1] if totals else None)


def objections(proposal: WorksheetProposal, total: Sum, rubric: Rubric, score: Score) -> Iterator[Doubt]:
    """Why a reading with this score may not be published."""
    if mismatch := total_mismatch(total, rubric, score):
        yield mismatch
        return
    subtotals = [Decimal(0)] * len(rubric.categories)
    for place, criterion, mark in zip(rubric.category_places(), rubric.criteria, proposal.marks, strict=True):
        subtotals[place] += criterion.earned(mark.award or Decimal(0))
    for figure in proposal.sums:
        own = [] if figure.category is None else [rounded(rubric.criteria, subtotals[figure.category])]
        if figure.value not in (expected := _expected(figure, own, score)):
            sums = f"{_said(figure)}, but the marks as read give {format_points(expected[0] or Decimal(0))}"
            yield Doubt("subtotal-mismatch", figure.line, f"This line says {sums}.")
    yield from _hidden_parts(proposal, rubric, score)


def total_mismatch(total: Sum, rubric: Rubric, score: Score) -> Doubt | None:
    assert score.value is not None
    agrees = score.status == "auto_fail" if total.value is None else total.value == score.value
    if agrees and total.out_of in (None, rubric.max):
        return None
    said = _said(total) + ("" if total.out_of is None else f"/{format_points(total.out_of)}")
    computed = f"{format_points(score.value)}/{format_points(rubric.max)}"
    return Doubt("total-mismatch", total.line, f"The stated total is {said}, but the marks as read give {computed}.")


def _said(figure: Sum) -> str:
    return "an automatic fail" if figure.value is None else format_points(figure.value)


def _expected(figure: Sum, own: list[Decimal], score: Score) -> Sequence[Decimal | None]:
    """What the figure may be, the likeliest first. An earlier total may be a step on the way to the last."""
    steps = [step.total for step in score.steps]
    if figure.kind == "total":
        return [*steps[::-1], *([None] if score.status == "auto_fail" else [])]
    if figure.kind == "deducted":
        return [score.deducted, *score.costs]
    return own if figure.kind == "category" else [*steps, *own]


def _hidden_parts(proposal: WorksheetProposal, rubric: Rubric, score: Score) -> Iterator[Doubt]:
    """A floor, a cap or a fail gives one total for many readings, so there each part needs a witness of its own."""
    hiding = (step for before, step in pairwise(score.steps) if step.total != before.total or step.kind == "fail")
    hider = next((step.kind for step in hiding if step.kind in _HIDERS), None)
    if hider is None:
        for rule, ruling in zip(rubric.deductions, proposal.rulings, strict=True):
            if rule.kind == "cap" and ruling.times and ruling.line in proposal.guessed_rulings:
                yield Doubt("unclear-deduction", ruling.line, "This line may apply a cap, which no total shows.")
        return
    on_the_way = {each.value for each in proposal.sums if each.kind in ("subtotal", "total")} - {score.value}
    has_difference = any(step.total in on_the_way for step in score.steps[1:])
    categories = {each.category for each in proposal.sums if each.kind == "category"}
    has_earned = score.earned in on_the_way or has_difference or len(categories) == len(rubric.categories)
    has_deducted = has_difference or score.deducted in {each.value for each in proposal.sums if each.kind == "deducted"}
    awards = () if has_earned else proposal.guessed_awards
    rulings = () if has_deducted and hider != "fail" else proposal.guessed_rulings
    if lines := (*awards, *rulings):
        message = f"This line does not state its mark outright, and {_HIDERS[hider]} hides it from the total."
        yield Doubt("unclear-mark", min(lines), message)
