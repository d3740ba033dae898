"""How a score looks: five steps of colour, and always its figure or a word beside the colour."""

from bisect import bisect_right
from decimal import Decimal
from fractions import Fraction

from markupsafe import Markup

from rubricary import urls
from rubricary.model.corpus import Grade, Task
from rubricary.model.value import format_points

# The least share of each step after the first. The legend in parts.html prints them.
STEPS = (0.25, 0.5, 0.75, 0.9)


def shade(share: Fraction | Decimal | float | None) -> str:
    return "none" if share is None else str(bisect_right(STEPS, float(share)))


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
    text = format_points(value).replace("-", "−") + fail
    return Markup(f'<td data-status="{status}" data-sort="{share:.6g}">{link} rb-{shade(share)}">{text}</a></td>')
