"""The report and the JSON of `rubricary compare`."""

from collections.abc import Iterator
from fractions import Fraction

from rubricary.model.corpus import Corpus, Grade, Task
from rubricary.model.worksheet import Mark, Ruling
from rubricary.reading.inline import plain
from rubricary.review.escaping import one_line
from rubricary.review.report import Report, Row, Table
from rubricary.revisions.edits import quoted
from rubricary.standings import figures
from rubricary.standings.significance import DRAWS
from rubricary.standings.values import Comparison, TaskChange

_MOST_OF_A_NOTE = 200


def compare_report(corpus: Corpus, found: Comparison) -> Report:
    def rows(sign: int) -> list[Row]:
        return [_row(change) for change in found.changes if (change.change > 0) - (change.change < 0) == sign]

    tasks = {task.id: task for task in corpus.tasks}
    left_out = [
        Row((gap.task, ", ".join(f"{name} is {_status(tasks[gap.task], name)}" for name in gap.rounds)))
        for gap in found.left_out
    ]
    columns = ("Task", "Score", "Title")
    tables = (
        Table("Regressions", columns, rows(-1)),
        Table("Improvements", columns, rows(1)),
        Table("Same score, different marks", columns, rows(0)),
        Table("Marked against different rubrics", ("Task",), [Row((task_id,)) for task_id in found.rubric_differs]),
        Table("Not compared", ("Task", "Why"), left_out),
    )
    paragraphs = [found.verdict, *_figures(found), *([f"Warning: {found.warning}"] if found.warning else [])]
    return Report(f"{found.after} against {found.before}", paragraphs, tables, "rubricary compare")


def compare_data(found: Comparison) -> dict[str, object]:
    return {
        "a": found.before,
        "b": found.after,
        "tasks": found.tasks,
        "wins": found.wins,
        "ties": found.ties,
        "losses": found.losses,
        "mean_a": _percentage(found.mean_before),
        "mean_b": _percentage(found.mean_after),
        "mean_change": _percentage(found.mean_change),
        "p": found.test.p if found.test else None,
        "exact": found.test.exact if found.test else None,
        "outcome": found.outcome,
        "verdict": found.verdict,
        "changes": [_change_data(change) for change in found.changes],
        "left_out": [gap.task for gap in found.left_out],
        "rubric_differs": found.rubric_differs,
    }


def _figures(found: Comparison) -> Iterator[str]:
    if found.test:
        digits = figures.digits_to_tell_apart((found.mean_before, found.mean_after))
        means = " → ".join(figures.percent(mean, digits) for mean in (found.mean_before, found.mean_after))
        method = "exact" if found.test.exact else f"approximated by up to {DRAWS:,} seeded draws"
        yield (
            f"On {figures.count(found.tasks, 'common task')}, {found.after} wins {found.wins:,}, ties {found.ties:,} "
            f"and loses {found.losses:,}. Mean: {means}. Paired sign-flip test, {method}: "
            f"{figures.p_value(found.test.p)}."
        )


def _row(change: TaskChange) -> Row:
    task = change.task
    scores = f"{_score(task, change.before)} → {_score(task, change.after)}"
    return Row((task.id, scores, plain(task.rubric.title)), tuple(_details(change)))


def _details(change: TaskChange) -> Iterator[str]:
    for mark in change.marks:
        before, after = (figures.award_text(side.award, mark.criterion.points) for side in (mark.before, mark.after))
        yield f"{quoted(mark.criterion)}: {before} → {after}"
        yield from _notes(change, mark.before, mark.after)
    for ruling in change.rulings:
        before, after = (figures.ruling_text(side.times) for side in (ruling.before, ruling.after))
        yield f"{quoted(ruling.deduction)}: {before} → {after}"
        yield from _notes(change, ruling.before, ruling.after)


def _notes(change: TaskChange, before: Mark | Ruling, after: Mark | Ruling) -> Iterator[str]:
    for grade, side in ((change.before, before), (change.after, after)):
        if side.evidence:
            yield f"↳ {grade.round}: {one_line(plain(one_line(side.evidence)), _MOST_OF_A_NOTE)}"


def _change_data(change: TaskChange) -> dict[str, object]:
    return {
        "task": change.task.id,
        "before": change.before.score.value,
        "after": change.after.score.value,
        "change": _percentage(change.change),
        "criteria": [{"key": m.criterion.key, "before": m.before.award, "after": m.after.award} for m in change.marks],
        "deductions": [
            {"key": r.deduction.key, "before": r.before.times, "after": r.after.times} for r in change.rulings
        ],
    }


def _score(task: Task, grade: Grade) -> str:
    return figures.score_text(grade.score.status, grade.score.value, task.rubric.max)


def _status(task: Task, round_name: str) -> str:
    grade = task.grade(round_name)
    return grade.score.status if grade else "ungraded"


def _percentage(share: Fraction | None) -> float | None:
    return None if share is None else float(100 * share)
