"""A rubric's criteria by category, with a grade's marks beside them."""

import hashlib
from decimal import Decimal

import msgspec

from rubricary.model.corpus import Grade
from rubricary.model.rubric import Category, Criterion, Rubric
from rubricary.model.value import Value
from rubricary.model.worksheet import Mark


class Line(Value, frozen=True):
    """`index` is the criterion's place in its rubric, and so its mark's in a worksheet."""

    index: int
    criterion: Criterion


class Block(Value, frozen=True):
    category: Category
    lines: tuple[Line, ...]

    def awarded(self, marks: tuple[Mark, ...]) -> Decimal | None:
        """`None` unless every criterion here is marked."""
        awards = [award for line in self.lines if marks and (award := marks[line.index].award) is not None]
        return sum(awards, Decimal(0)) if len(awards) == len(self.lines) else None


def blocks(rubric: Rubric) -> list[Block]:
    lines: dict[str, list[Line]] = {}
    for index, criterion in enumerate(rubric.criteria):
        lines.setdefault(criterion.category, []).append(Line(index, criterion))
    return [
        Block(category, tuple(lines.pop(category.name))) for category in rubric.categories if category.name in lines
    ]


def digest(rubric: Rubric, grade: Grade) -> str:
    """Lets an old version's page tell whether the latest has the same marks, evidence and score."""
    sheet = grade.worksheet
    marks = zip(rubric.criteria, sheet.marks if sheet else (), strict=False)
    rulings = zip(rubric.deductions, sheet.rulings if sheet else (), strict=False)
    said = (
        grade.score.status,
        _number(grade.score.value),
        sorted((criterion.key, _number(mark.award), mark.evidence.split()) for criterion, mark in marks),
        sorted((rule.key, ruling.times, ruling.evidence.split()) for rule, ruling in rulings if ruling.times),
    )
    return hashlib.sha256(msgspec.json.encode(said)).hexdigest()[:12]


def _number(points: Decimal | None) -> Decimal | None:
    return None if points is None else points.normalize()
