"""What each criterion counts for, once its weight is applied."""

from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from msgspec.structs import replace

from rubricary.model.diagnostics import quoted
from rubricary.model.rubric import Criterion
from rubricary.model.value import format_points
from rubricary.notation.terms import TermsError, Weight

_HUNDRED = Decimal(100)
# Bare weights are shares where they add up to one of these.
_PER_HUNDRED = {_HUNDRED: 1, Decimal(1): 100}
# Thirds are written as 33%, or 33.3%.
_ROUNDING = Decimal(1)


class Weighted(NamedTuple):
    """Criteria that share one weight, in proportion to their points: a category's, or a single one."""

    criteria: list[Criterion]
    weight: Weight | None

    @property
    def points(self) -> Decimal:
        return sum((each.points for each in self.criteria), Decimal(0))


def with_weights(groups: Sequence[Weighted]) -> list[Criterion]:
    """Percentages, or fractions of 1, are shares of 100. Any other weight multiplies the points."""
    counted = [group for group in groups if group.points]
    weights = [group.weight for group in counted if group.weight]
    if not weights:
        return [each for group in groups for each in group.criteria]
    line, whole = counted[0].criteria[0].line, sum((weight.value for weight in weights), Decimal(0))
    signs = {weight.sign for weight in weights}
    per_hundred = 1 if signs == {"%"} else _PER_HUNDRED.get(whole, 0) if signs == {""} else 0
    if signs != {"×"} and (bare := next((group.criteria[0] for group in counted if not group.weight), None)):
        raise TermsError(bare.line, f"{quoted(bare.text)} has no weight, though others have.")
    if len(signs) > 1 or (per_hundred and abs(whole * per_hundred - _HUNDRED) > _ROUNDING):
        raise TermsError(line, f"The weights add up to {format_points(whole)}, and not to 100%.", "rubric-sum")
    if signs == {""} and not per_hundred and len({group.points for group in counted}) > 1:
        message = "These weights may be shares or multipliers, which score differently. Write them as `30%` or `×2`."
        raise TermsError(line, message)
    return [_weighted(each, group, per_hundred) for group in groups for each in group.criteria]


def _weighted(criterion: Criterion, group: Weighted, per_hundred: int) -> Criterion:
    if not criterion.points or group.weight is None:
        return criterion
    worth = group.weight.value * criterion.points * (Decimal(per_hundred) / group.points if per_hundred else 1)
    return replace(criterion, weight=worth)
