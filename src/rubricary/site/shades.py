"""How a score looks: five steps of colour, and always its figure or a word beside the colour."""

from bisect import bisect_right
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache

from markupsafe import Markup

from rubricary import urls
from rubricary.model.corpus import Grade, Task
from rubricary.model.value import format_points
from rubricary.standings.figures import MISSING

# The least share of each step after the first. The legend in standings.html prints them.
STEPS = (0.25, 0.5, 0.75, 0.9)


def shade(share: Fraction | Decimal | float | None) -> str:
    return "none" if share is None else str(bisect_right(STEPS, float(share)))


@lru_cache(maxsize=4096)
def points_text(points: Decimal | None) -> str:
    return MISSING if points is None else format_points(points).replace("-", "−")


@lru_cache(maxsize=4096)
def award_chip(award: Decimal | None, points: Decimal) -> Markup:
    out_of = f"<small>/{points_text(points)}</small></span>"
    if award is None:
        return Markup(f'<span class="rb-score rb-ungraded" title="Not yet marked">?{out_of}')
    return Markup(f'<span class="rb-score rb-{shade(award / points if points else 1)}">{points_text(award)}{out_of}')


def score_cell(task: Task, grade: Grade | None, root: str) -> Markup:
    """A heat map's cell, linked to its grade. Not a template macro, since a large site has very many."""
    if grade is None:
        return Markup('<td data-status="ungraded"><span class="rb-score rb-none" title="Not run">–</span></td>')
    status, value = grade.score.status, grade.score.value
    link = f'<a href="{root}{urls.grade(task.id, grade.round)}" class="rb-score'
    if value is None:
        return Markup(f'<td data-status="{status}">{link} rb-{status}">{status}</a></td>')
    share = float(value / task.rubric.max)
    fail = " <small>fail</small>" if status == "auto_fail" else ""
    text = points_text(value) + fail
    look = f'rb-{shade(share)}" style="--share:{max(share, 0):.0%}'
    return Markup(f'<td data-status="{status}" data-sort="{share:.6g}">{link} {look}">{text}</a></td>')
