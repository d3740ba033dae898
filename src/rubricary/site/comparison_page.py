"""Two rounds, task by task."""

from markupsafe import Markup

from rubricary import urls
from rubricary.model.corpus import Task
from rubricary.site.context import Site
from rubricary.site.frame import Page
from rubricary.site.templating import macros
from rubricary.site.view import View
from rubricary.standings import significance
from rubricary.standings.values import Comparison, TaskChange

# By page and task id: the task as it was, and its part of that page.
KeptDifferences = dict[tuple[str, str], tuple[Task, Markup]]


def comparison_page(site: Site, comparison: Comparison, digits: int, kept: KeptDifferences | None) -> Page:
    """`kept` spares a running server from rendering every task again when one has changed."""
    view = View(site, urls.comparison(comparison.before, comparison.after))
    known = {} if kept is None else kept

    def differences(change: TaskChange) -> Markup:
        key = (view.url, change.task.id)
        if key not in known or known[key][0] != change.task:
            known[key] = change.task, macros("changed_task.html").differences(view, change)
        return known[key][1]

    return view.render(
        "comparison.html",
        f"{comparison.before} → {comparison.after}",
        description=comparison.verdict,
        c=comparison,
        digits=digits,
        differences=differences,
        draws=significance.DRAWS,
    )
