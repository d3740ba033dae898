"""The facts that tasks are grouped by."""

from rubricary.model.corpus import Task
from rubricary.reading.inline import plain


def domain(task: Task) -> str:
    return plain(task.rubric.fact("Domain"))
