"""A rubric as its author wrote it. Text is Markdown, even where the file was flattened from a rendered page."""

from decimal import Decimal
from typing import Literal

from rubricary.model.value import Value


class Fact(Value, frozen=True):
    name: str
    value: str
    line: int


class Criterion(Value, frozen=True):
    """`label` is its number or code in the rubric, if any. `source` is its line with the points, as graders copy it."""

    key: str
    category: str
    text: str
    points: Decimal
    line: int
    guidance: str = ""
    label: str = ""
    source: str = ""


class Category(Value, frozen=True):
    """`max` is the sum of its criteria, whatever its heading says."""

    name: str
    max: Decimal
    line: int
    note: str = ""


class Deduction(Value, frozen=True):
    """`points` is the cost of one occurrence, or a cap's ceiling; a fail has none. `limit` bounds the repeats' sum."""

    key: str
    text: str
    kind: Literal["points", "cap", "fail"]
    points: Decimal | None
    line: int
    repeats: bool = False
    limit: Decimal | None = None
    set_wide: bool = False
    guidance: str = ""
    label: str = ""
    source: str = ""


class GraderNote(Value, frozen=True):
    """A grader's addition to the ground truth. `date` is ISO, or empty."""

    kind: Literal["verification", "re-run", "correction", "note"]
    date: str
    text: str
    line: int


class Section(Value, frozen=True):
    title: str
    text: str
    line: int


class ListedRound(Value, frozen=True):
    name: str
    label: str
    line: int


class Rubric(Value, frozen=True):
    """`ground_truth` leaves out `notes`; `sections` is all the other prose. An unreadable rubric gives no score."""

    path: str
    title: str
    readable: bool = False
    fingerprint: str = ""
    facts: tuple[Fact, ...] = ()
    introduction: str = ""
    ground_truth: str = ""
    notes: tuple[GraderNote, ...] = ()
    scoring_note: str = ""
    categories: tuple[Category, ...] = ()
    criteria: tuple[Criterion, ...] = ()
    deductions: tuple[Deduction, ...] = ()
    sections: tuple[Section, ...] = ()
    rounds: tuple[ListedRound, ...] = ()

    @property
    def max(self) -> Decimal:
        return sum((category.max for category in self.categories), Decimal(0))

    def fact(self, name: str) -> str:
        """The fact's Markdown, or an empty string."""
        return next((fact.value for fact in self.facts if fact.name.casefold() == name.casefold()), "")
