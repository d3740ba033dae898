"""How each line of a worksheet was read, for `check --explain`."""

from decimal import Decimal

from rubricary.model.rubric import Rubric
from rubricary.model.value import format_points
from rubricary.reading.inline import plain
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.figures import Figure
from rubricary.reading.worksheet.questions import Question, Slot, shortened
from rubricary.reading.worksheet.reader import WorksheetReading

_FIGURES = {"total": "a total", "earned": "the sum of the awards", "deducted": "the sum of the deductions"}
_PARTS = {"evidence": "evidence", "details": "model, grader or date", "criterion": "a mark written again"}
# The weaker comes last, and is the one shown for a slot that has both.
_INFERENCES = {
    "likely": " (inferred: stands unless the grader's arithmetic disagrees)",
    "guess": " (inferred: stands only if the grader's arithmetic confirms it)",
}


def explain(reading: WorksheetReading, rubric: Rubric) -> dict[int, list[str]]:
    """What was taken from each line, by line number."""
    notes: dict[int, list[str]] = {}
    inferences = _inferences(reading.book.questions)
    for slot, entry in reading.book.sources.items():
        meaning = _meaning(slot, reading.outcome.values.get(slot), rubric)
        notes.setdefault(entry.line, []).append(meaning + inferences.get(slot, ""))
    for figure in reading.figures:
        name = "the grader's total" if figure is reading.stated else _name_of(figure, rubric)
        notes.setdefault(figure.entry.line, []).append(f"{name}: {format_points(figure.value)}")
    for entry in reading.entries:
        notes.setdefault(entry.line, [_part(entry, rubric)])
    return notes


def _inferences(questions: list[Question]) -> dict[Slot, str]:
    notes: dict[Slot, str] = {}
    for trust, note in _INFERENCES.items():
        notes |= {slot: note for question in questions if question.trust == trust for slot in question.slots}
    return notes


def _meaning(slot: Slot, value: Decimal | None, rubric: Rubric) -> str:
    kind, index = slot
    if kind == "times":
        return f"“{shortened(plain(rubric.deductions[index].source))}” {_ruling(value)}"
    criterion = rubric.criteria[index]
    award = "?" if value is None else format_points(value)
    return f"{award}/{format_points(criterion.points)} for “{shortened(plain(criterion.text))}”"


def _ruling(times: Decimal | None) -> str:
    if not times:
        return "does not apply"
    return "applies" if times == 1 else f"applies ×{times}"


def _name_of(figure: Figure, rubric: Rubric) -> str:
    if figure.category is None:
        return _FIGURES[figure.kind]
    return f"the subtotal of {rubric.categories[figure.category].name}"


def _part(entry: Entry, rubric: Rubric) -> str:
    if isinstance(entry.heads, int):
        return f"the heading of {rubric.categories[entry.heads].name}"
    if entry.block.is_header:
        return f"columns: {', '.join(entry.roles)}"
    return _PARTS.get(entry.read_as, "a heading" if entry.heads else "a note")
