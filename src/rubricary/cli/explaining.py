"""`rubricary check --explain`: how each line of a grade's worksheets was read, and how they give its score."""

from collections.abc import Iterator, Sequence

from rubricary.model.corpus import Corpus, Grade, Task
from rubricary.model.diagnostics import RubricaryError, quoted
from rubricary.model.english import shortened
from rubricary.model.rubric import Rubric
from rubricary.model.value import format_points
from rubricary.model.worksheet import Mark, Ruling
from rubricary.reading.yamlfile import suggestion
from rubricary.results.texts import publishable_text
from rubricary.standings.facts import left_out_text, part_name
from rubricary.standings.figures import award_text, grade_text
from rubricary.vouching.worksheets import Place, attempt

_STEPS = {"awards": "awards", "deductions": "less", "cap": "capped at", "floor": "floored at", "fail": "automatic fail"}


def explanation(corpus: Corpus, task: Task, grade: Grade) -> list[str]:
    lines = [line for own, _ in grade.sheets for line in (*_reading(corpus, task, own), "")][:-1]
    return lines + [line for each in reversed(grade.with_parts) for line in _combination(task, each)]


def find_grade(corpus: Corpus, name: str) -> tuple[Task, Grade]:
    known = {
        f"{task.id}/{place}": (task, grade)
        for task in corpus.tasks
        for place, grade in task.places.items()
        if grade.sheets
    }
    wanted = name.strip("/") if name.strip("/") in known else name.removesuffix(".md").removesuffix("/grade")
    if wanted not in known:
        raise RubricaryError(f"There is no worksheet for {name}. {suggestion(name, known) if known else ''}")
    return known[wanted]


def _combination(task: Task, whole: Grade) -> Iterator[str]:
    """How its runs or graders give its score."""
    scored = ", ".join(
        f"{part_name(whole, each)} {grade_text(task, each)}" for each in whole.parts if each.score.value is not None
    )
    lead = f"{task.id}/{whole.place}: {grade_text(task, whole)}"
    if scored:
        left_out = f" (left out: {left_out_text(whole)})" if whole.left_out else ""
        yield f"{lead}, the mean of {scored}{left_out}"
    elif whole.runs or whole.graders:
        yield lead if whole.parts else f"{lead}, by the verdict in grade.md"


def _reading(corpus: Corpus, task: Task, grade: Grade) -> Iterator[str]:
    """For a worksheet with no score, how far the reading got."""
    assert grade.worksheet
    sheet, rubric = grade.worksheet, task.rubric_of(grade)
    yield f"{(corpus.root / sheet.path).as_posix()}, read against {(corpus.root / rubric.path).as_posix()}"
    text = publishable_text(corpus.root, sheet.path, corpus.settings)[0]
    if rubric.readable:
        place = Place((task.id,), grade.round, tuple(each.round for each in task.grades), corpus.settings.policy)
        read = sheet if sheet.readable else attempt(text, rubric, place).proposal
        notes = list(_notes(rubric, read.marks, read.rulings))
        if sheet.stated is not None:
            notes.append((sheet.stated_line, f"the grader's total: {format_points(sheet.stated)}"))
        for number, line in enumerate(text.split("\n"), 1):
            if line.strip():
                yield f"{number:>4} | {shortened(line, 110)}"
                yield from (f"     |   ↳ {note}" for place, note in notes if place == number)
    steps = [
        f"{_STEPS[step.kind]} {format_points(step.amount)}"
        if step.amount is not None and step.kind != "fail"
        else _STEPS[step.kind]
        for step in grade.score.steps
    ]
    if (value := grade.score.value) is None:
        yield f"{grade.score.status}: no score"
    else:
        score = f"{format_points(value)}/{format_points(rubric.max)}"
        yield f"{grade.score.status}: {', '.join(steps)}: {score} ({sheet.read})"


def _notes(rubric: Rubric, marks: Sequence[Mark], rulings: Sequence[Ruling]) -> Iterator[tuple[int, str]]:
    for criterion, mark in zip(rubric.criteria, marks, strict=True):
        yield mark.line, f"{award_text(mark.award, criterion.points)} for {quoted(criterion.text)}"
    for rule, ruling in zip(rubric.deductions, rulings, strict=True):
        verdict = {0: "may apply" if ruling.undecided else "does not apply", 1: "applies"}
        yield ruling.line, f"{quoted(rule.source)} {verdict.get(ruling.times, f'applies ×{ruling.times}')}"
