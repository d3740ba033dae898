"""The marks of an answer's graders, or of a round's runs, line by line."""

from collections.abc import Sequence
from typing import NamedTuple

from rubricary.model.corpus import Grade, Task
from rubricary.model.rubric import Criterion, Deduction
from rubricary.standings.facts import Marked, Ruled, marks_by_key, part_name, rulings_by_key


class Row(NamedTuple):
    """A cell is `None` where its column has no such line. `mean` is the whole grade's."""

    line: Criterion | Deduction
    cells: Sequence[Marked | Ruled | None]
    mean: Marked | Ruled | None

    @property
    def given(self) -> list[object]:
        marks = (
            cell.times if isinstance(cell, Ruled) else cell.mark.award if cell.criterion.points else cell.mark.met
            for cell in self.cells
            if cell
        )
        return [each for each in marks if each is not None]


class SideBySide(NamedTuple):
    """`alone` is the lines that fewer than two have marked."""

    columns: list[tuple[str, Grade]]
    differing: list[Row]
    alike: list[Row]
    alone: list[Row]


def side_by_side(task: Task, grade: Grade) -> SideBySide | None:
    columns = [each for each in grade.runs or grade.graders if each.place != grade.place or each.is_marked]
    if len(columns) < (2 if grade.worksheet else 1):
        return None
    lines = [_lines(task, each) for each in columns]
    whole = _lines(task, grade)
    rows = [
        Row(line, [own.get(_identity(line)) for own in lines], whole.get(_identity(line)))
        for line in task.rubric_of(grade).lines
    ]
    return SideBySide(
        [(part_name(grade, each), each) for each in columns],
        [row for row in rows if len(set(row.given)) > 1],
        [row for row in rows if len(row.given) > 1 and len(set(row.given)) == 1],
        [row for row in rows if len(row.given) < 2],
    )


def _lines(task: Task, grade: Grade) -> dict[object, Marked | Ruled]:
    """An empty box on a worksheet that is not finished is no ruling yet."""
    marks = {_identity(each.criterion): each for each in marks_by_key(task, grade).values()}
    rulings = (each for each in rulings_by_key(task, grade).values() if each.times or grade.score.value is not None)
    return {**marks, **{_identity(each.deduction): each for each in rulings}}


def _identity(line: Criterion | Deduction) -> object:
    return line.key, line.points
