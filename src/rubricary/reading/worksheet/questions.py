"""What reading a line yields: a value, or a question for the worksheet's arithmetic to settle."""

from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from rubricary.model.diagnostics import Diagnostic, finding
from rubricary.reading.worksheet.entries import Entry

# firm: stands even if the grader's total differs. likely: stands unless it differs. guess: stands only if it agrees.
Trust = Literal["firm", "likely", "guess"]
Slot = tuple[Literal["award", "times"], int]
Reading = dict[Slot, Decimal]


@dataclass(slots=True)
class Question:
    """The first of `readings` is the plainest. A rival is never taken, but casts doubt if only it fits the total."""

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
    """All that the stages have learnt of one worksheet. A slot with no value and no question is unmarked."""

    path: str
    values: Reading = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)
    diagnostics: list[Diagnostic] = field(default_factory=list)
    sources: dict[Slot, Entry] = field(default_factory=dict)
    evidence: dict[Slot, str] = field(default_factory=dict)
    loose_ends: bool = False

    @property
    def has_error(self) -> bool:
        return any(found.severity == "error" for found in self.diagnostics)

    def report(self, code: str, line: int, message: str, fix: str = "", *, harmless: bool = False) -> None:
        """A `harmless` fault cannot move the score, so it is only a warning."""
        found = finding(code, self.path, line, message, fix)
        self.diagnostics.append(as_warning(found) if harmless else found)


def as_warning(found: Diagnostic) -> Diagnostic:
    return Diagnostic("warning", found.code, found.path, found.line, found.message, found.fix)


def shortened(text: str, length: int = 60) -> str:
    text = " ".join(text.split())
    return text if len(text) <= length else text[: length - 1].rstrip() + "…"
