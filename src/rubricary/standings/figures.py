"""The one way to print each kind of figure. Nothing imperfect reads as perfect, and nothing missing as zero."""

import math
from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction

from rubricary.model.corpus import Grade, Status, Task
from rubricary.model.rubric import Deduction
from rubricary.model.value import format_points, in_full

MISSING = "–"
MOST_DIGITS = 4


def percent(share: Fraction | float | None, digits: int = 1) -> str:
    """`0.775` as `77.5%`, and `0.9999` as `99.9%`."""
    if share is None:
        return MISSING
    units = _units(share, digits)
    if 0 < share < 1:
        units = min(units, 100 * 10**digits - 1)
    return f"{'−' if share < 0 else ''}{_size(share, units, digits)}%"


def percentage_points(change: Fraction | float | None, digits: int = 1) -> str:
    """A difference of shares, with its sign: `+12.5`, `−0.4`, `0.0`."""
    if change is None:
        return MISSING
    sign = "+" if change > 0 else "−" if change < 0 else ""
    return sign + _size(change, _units(change, digits), digits)


def p_value(p: float) -> str:
    """`p = 0.016`, with more digits wherever rounding would carry it onto 0.05."""
    if p < 0.0001:
        return "p < 0.0001"
    texts = (f"{p:.{digits}g}" for digits in range(2, 18))
    return "p = " + next(text for text in texts if float(text) != 0.05 or p == 0.05)


def digits_to_tell_apart(shares: Iterable[Fraction | None]) -> int:
    """The fewest decimals at which unequal shares print as unequal percentages."""
    distinct = set(shares)
    enough = (n for n in range(1, MOST_DIGITS) if len({percent(share, n) for share in distinct}) == len(distinct))
    return next(enough, MOST_DIGITS)


def score_text(status: Status, score: Decimal | None, maximum: Decimal | None) -> str:
    """`8.5/10`, `0/10 (automatic fail)`, `ungraded` or `unreadable`."""
    if score is None or maximum is None:
        return status
    text = f"{format_points(score)}/{format_points(maximum)}"
    return f"{text} (automatic fail)" if status == "auto_fail" else text


def grade_text(task: Task, grade: Grade) -> str:
    """Its score, out of the maximum of the rubric that it was marked against."""
    return score_text(grade.score.status, grade.score.value, task.rubric_of(grade).max)


def award_text(award: Decimal | None, points: Decimal) -> str:
    return f"{'?' if award is None else format_points(award)}/{format_points(points)}"


def ruling_text(times: int | Decimal) -> str:
    if times % 1:
        return f"applied ×{format_points(Decimal(times))} on average"
    return "not applied" if not times else "applied" if times == 1 else f"applied ×{times:.0f}"


def alpha_text(alpha: float | None) -> str:
    if alpha is None:
        return MISSING
    return f"{round(min(alpha, 0.999) if alpha < 1 else alpha, 3) + 0:.3f}".replace("-", "−")


def amount_text(amount: float, measure: str) -> str:
    """Tokens, seconds or cost, to three figures or else whole."""
    text = f"{amount:,.0f}" if amount >= 100 else in_full(Decimal(f"{amount:.3g}"))
    return f"{text} s" if measure == "seconds" else text


def price_text(rule: Deduction) -> str:
    """`−2`, `−2, up to −4`, `capped at 5` or `fail`."""
    if rule.points is None:
        return "fail"
    limit = "" if rule.limit is None else f", up to −{format_points(rule.limit)}"
    return ("capped at " if rule.kind == "cap" else "−") + format_points(rule.points) + limit


def _units(share: Fraction | float, digits: int) -> int:
    """The size in steps of the last digit shown, halves rounded up. A float counts as it prints."""
    exact = Fraction(str(share)) if isinstance(share, float) else share
    return math.floor(abs(exact) * 100 * int(10**digits) + Fraction(1, 2))


def _size(share: Fraction | float, units: int, digits: int) -> str:
    if share and not units:
        return f"<{Decimal(1).scaleb(-digits):f}"
    return f"{Decimal(units).scaleb(-digits):f}"
