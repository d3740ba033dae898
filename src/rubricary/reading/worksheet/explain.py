"""How each line of a worksheet was read, for `check --explain`."""

from collections.abc import Iterator

from rubricary.model.rubric import Rubric
from rubricary.model.value import format_points
from rubricary.reading.inline import plain
from rubricary.reading.worksheet.questions import Slot, shortened
from rubricary.reading.worksheet.reader import WorksheetReading

_FIGURES = {"total": "a total", "earned": "the sum of the awards", "deducted": "the sum of the deductions"}
_PARTS = {"evidence": "evidence", "details": "model, grader or date", "criterion": "a mark written again"}


def explain(reading: WorksheetReading, rubric: Rubric) -> dict[int, list[str]]:
    """What was taken from each line, by line number."""
    notes: dict[int, list[str]] = {}
    for slot, entry in reading.book.sources.items():
        notes.setdefault(entry.line, []).append(_meaning(slot, reading, rubric))
    for figure in reading.figures:
        name = f"the subtotal of {rubric.categories[figure.category].name}" if figure.category is not None else ""
        name = "the grader's total" if figure is reading.stated else name or _FIGURES[figure.kind]
        notes.setdefault(figure.entry.line, []).append(f"{name}: {format_points(figure.value)}")
    for entry in reading.entries:
        if isinstance(entry.heads, int):
            notes.setdefault(entry.line, [f"the heading of {rubric.categories[entry.heads].name}"])
        elif entry.block.is_header:
            notes.setdefault(entry.line, [f"columns: {', '.join(entry.roles)}"])
        notes.setdefault(entry.line, [_PARTS.get(entry.read_as, "a heading" if entry.heads else "a note")])
    return notes


def _meaning(slot: Slot, reading: WorksheetReading, rubric: Rubric) -> str:
    kind, index = slot
    value = reading.outcome.values.get(slot)
    if kind == "award":
        criterion = rubric.criteria[index]
        award = "?" if value is None else format_points(value)
        meaning = f"{award}/{format_points(criterion.points)} for “{shortened(plain(criterion.text))}”"
    else:
        verdict = "does not apply" if not value else "applies" if value == 1 else f"applies ×{value}"
        meaning = f"“{shortened(plain(rubric.deductions[index].source))}” {verdict}"
    return meaning + "".join(_inference(slot, reading))


def _inference(slot: Slot, reading: WorksheetReading) -> Iterator[str]:
    trusts = {question.trust for question in reading.book.questions if slot in question.slots}
    if "guess" in trusts:
        yield " (inferred: stands only if the grader's arithmetic confirms it)"
    elif "likely" in trusts:
        yield " (inferred: stands unless the grader's arithmetic disagrees)"
