"""The report and the JSON of `rubricary compare`."""

from collections.abc import Iterator

from rubricary.escaping import one_line
from rubricary.export import percentage
from rubricary.model.corpus import Corpus
from rubricary.model.english import count
from rubricary.reading.inline import plain
from rubricary.review.report import Report, Row, Table
from rubricary.revisions.edits import quoted
from rubricary.standings import figures
from rubricary.standings.facts import Marked, Ruled, left_out_text, unscored_text
from rubricary.standings.significance import DRAWS
from rubricary.standings.values import Comparison, RulingChange, TaskChange, Verdict
from rubricary.standings.verdicts import judge_alone
from rubricary.standings.wording import sentence

_MOST_OF_A_NOTE = 200
_CLAIMS = ("better", "worse")
_ABSENT = "not in its rubric"


def compare_report(corpus: Corpus, found: Comparison, on_site: Verdict | None) -> Report:
    def rows(sign: int) -> list[Row]:
        return [_row(change) for change in found.changes if (change.change > 0) - (change.change < 0) == sign]

    tasks = {task.id: task for task in corpus.tasks}
    left_out = [
        Row((gap.task, ", ".join(unscored_text(name, tasks[gap.task].grade(name)) for name in gap.rounds)))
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
    alone = judge_alone(found)
    paragraphs = [sentence(alone), *_figures(found)]
    if on_site and (alone.outcome in _CLAIMS) != (on_site.outcome in _CLAIMS):
        paragraphs.append(f"That is for this pair alone. Allowing for the whole corpus: {sentence(on_site)}")
    if found.warning:
        paragraphs.append(f"Warning: {found.warning}")
    return Report(f"{found.after} against {found.before}", paragraphs, tables, "rubricary compare")


def compare_data(found: Comparison, on_site: Verdict | None) -> dict[str, object]:
    alone = judge_alone(found)
    return {
        "a": found.before,
        "b": found.after,
        "tasks": found.tasks,
        "wins": found.wins,
        "ties": found.ties,
        "losses": found.losses,
        "mean_a": percentage(found.mean_before),
        "mean_b": percentage(found.mean_after),
        "mean_change": percentage(found.mean_change),
        "p": found.test.p if found.test else None,
        "exact": found.test.exact if found.test else None,
        "outcome": alone.outcome,
        "verdict": sentence(alone),
        "site": on_site and {"outcome": on_site.outcome, "p": on_site.p, "verdict": sentence(on_site)},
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
            f"On {count(found.tasks, 'common task')}, {found.after} wins {found.wins:,}, ties {found.ties:,} "
            f"and loses {found.losses:,}. Mean: {means}. Paired sign-flip test, {method}: "
            f"{figures.p_value(found.test.p)}."
        )


def _row(change: TaskChange) -> Row:
    task = change.task
    scores = " → ".join(figures.grade_text(task, each) for each in (change.before, change.after))
    return Row((task.id, scores, plain(task.rubric.title)), tuple(_details(change)))


def _details(change: TaskChange) -> Iterator[str]:
    yield from (f"In {each.round}, {left_out_text(each)}" for each in (change.before, change.after) if each.left_out)
    for mark in change.marks:
        yield f"{quoted(mark.criterion)}: {_award(mark.before)} → {_award(mark.after)}"
        yield from _notes(change, mark.before, mark.after)
    for rule in change.rulings:
        yield f"{quoted(rule.deduction)}: {_ruling(rule.before, rule)} → {_ruling(rule.after, rule)}"
        yield from _notes(change, rule.before, rule.after)


def _award(side: Marked | None) -> str:
    return figures.award_text(side.mark.award, side.criterion.points) if side else _ABSENT


def _ruling(side: Ruled | None, change: RulingChange) -> str:
    if side is None:
        return _ABSENT
    price = f" ({figures.price_text(side.deduction)})" if change.repriced else ""
    return figures.ruling_text(side.times) + price


def _notes(change: TaskChange, before: Marked | Ruled | None, after: Marked | Ruled | None) -> Iterator[str]:
    for grade, side in ((change.before, before), (change.after, after)):
        if side and side.evidence:
            yield f"↳ {grade.round}: {one_line(plain(one_line(side.evidence)), _MOST_OF_A_NOTE)}"


def _change_data(change: TaskChange) -> dict[str, object]:
    task, before, after = change.task, change.before, change.after
    return {
        "task": task.id,
        "before": before.score.value,
        "after": after.score.value,
        "max_before": task.rubric_of(before).max,
        "max_after": task.rubric_of(after).max,
        "status_before": before.score.status,
        "status_after": after.score.status,
        "change": percentage(change.change),
        "criteria": [
            {
                "key": m.criterion.key,
                "before": m.before and m.before.mark.award,
                "after": m.after and m.after.mark.award,
            }
            for m in change.marks
        ],
        "deductions": [
            {"key": r.deduction.key, "before": r.before and r.before.times, "after": r.after and r.after.times}
            for r in change.rulings
        ],
    }
