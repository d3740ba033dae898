"""What reading a line yields: a value, or a question for the worksheet's arithmetic to settle."""

from collections.abc import Set
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from rubricary.model.diagnostics import Diagnostic, finding
from rubricary.reading.worksheet.entries import Entry

# firm: stands even if the grader's total differs. likely: stands unless it differs. guess: stands only if it agrees.
Trust = Literal["firm", "likely", "guess"]
# What a worksheet fills in: a criterion's award, or how many times a deduction applies, by its index in the rubric.
Slot = tuple[Literal["award", "times"], int]
Reading = dict[Slot, Decimal]

# The slot of a line that may take points, though it is not known under which rule.
NO_RULE: Slot = ("times", -1)
# The line of a question about what the worksheet leaves out.
NO_LINE = 0


@dataclass(slots=True)
class Question:
    """The first of `readings` is the plainest. A rival is never taken, but casts doubt if only it fits the total.

    `is_plain`: the line asserts its first reading, which then stands if the others give the same score.
    """

    line: int
    trust: Trust
    readings: list[Reading]
    doubt: str
    fix: str
    rivals: list[Reading] = field(default_factory=list)
    is_from_prose: bool = False
    is_plain: bool = False

    @property
    def slots(self) -> set[Slot]:
        return {slot for reading in (*self.readings, *self.rivals) for slot in reading}


@dataclass(slots=True)
class Notebook:
    """All that the stages have learnt of one worksheet. A slot with no value and no question is unmarked.

    `loose_ends`: a line that was read as a note resembles a deduction that nothing rules on.
    `amounts`: each number of points that a line seems to take off, after that line's number.
    `takings`: the lines that seem to take some points off. `failings`: those that open with `FAILED`.
    """

    path: str
    values: Reading = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    sources: dict[Slot, Entry] = field(default_factory=dict)
    evidence: dict[Slot, str] = field(default_factory=dict)
    loose_ends: bool = False
    amounts: list[tuple[int, Decimal]] = field(default_factory=list)
    takings: list[int] = field(default_factory=list)
    failings: list[int] = field(default_factory=list)

    @property
    def has_error(self) -> bool:
        return any(found.severity == "error" for found in self.diagnostics)

    def forget(self, slots: Set[Slot]) -> None:
        """Drop what has been read for these slots, to ask about them afresh."""
        self.questions = [question for question in self.questions if slots.isdisjoint(question.slots)]
        for slot in slots:
            self.values.pop(slot, None)

    def report(self, code: str, line: int, message: str, fix: str = "", *, harmless: bool = False) -> None:
        """A `harmless` fault cannot move the score, so it is only a warning."""
        found = finding(code, self.path, line, message, fix)
        self.diagnostics.append(as_warning(found) if harmless else found)


def is_unread(entry: Entry) -> bool:
    """Whether an entry is the grader's own words, and no stage has taken it yet."""
    return not entry.read_as and entry.block.kind != "code" and not entry.block.is_header


def as_warning(found: Diagnostic) -> Diagnostic:
    return Diagnostic("warning", found.code, found.path, found.line, found.message, found.fix)


def shortened(text: str, length: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"
