"""The blank worksheet that `new-round` writes."""

from rubricary.model.corpus import Task
from rubricary.model.rubric import Deduction
from rubricary.model.value import format_points
from rubricary.reading.inline import unlinked
from rubricary.reading.rubric.deductions import read_rule


def blank_worksheet(task: Task, model: str = "") -> str:
    """Links are left out: a worksheet is a folder deeper than its rubric, so relative ones would break."""
    rubric = task.rubric
    lines = [f"# {task.id} — {rubric.title}" if rubric.title else f"# {task.id}", ""]
    lines += [
        f"<!-- rubric-fingerprint: {rubric.fingerprint} -->",
        "",
        f"- Model: {' '.join(model.split()) or '?'}",
        "- Grader: ?",
        "- Date: ?",
    ]
    ends = [category.line for category in rubric.categories[1:]]
    for category, end in zip(rubric.categories, [*ends, 10**9], strict=False):
        lines += ["", f"### {category.name} ({format_points(category.max)})", ""]
        own = [c for c in rubric.criteria if c.category == category.name and category.line <= c.line <= end]
        lines += [f"- (?/{format_points(criterion.points)}) {unlinked(criterion.text)}" for criterion in own]
    if rubric.deductions:
        lines += ["", "### Automatic deductions", "", *(f"- [ ] {_rule_line(rule)}" for rule in rubric.deductions)]
    return "\n".join((*lines, "", f"Total: ?/{format_points(rubric.max)}", ""))


def _rule_line(rule: Deduction) -> str:
    """The rubric's own line, with the amount or the kind added where its heading gave that."""
    line = unlinked(rule.source)
    alone = read_rule(line, 0, "scoring")
    if alone and alone.kind == rule.kind:
        return line
    amount = format_points(rule.points) if rule.points is not None else ""
    return {"points": f"−{amount} {unlinked(rule.text)}", "cap": f"Cap: {line}", "fail": f"Automatic fail: {line}"}[
        rule.kind
    ]
