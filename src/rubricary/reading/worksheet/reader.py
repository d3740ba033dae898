"""The stages, in order."""

import re

from rubricary.model.diagnostics import Diagnostic
from rubricary.model.worksheet import Mark, Ruling, Worksheet
from rubricary.reading.inline import simplify
from rubricary.reading.outline import Block, outline, unfenced, walk
from rubricary.reading.prose import to_markdown
from rubricary.reading.worksheet.align import align
from rubricary.reading.worksheet.details import FINGERPRINT, read_details
from rubricary.reading.worksheet.entries import Entry, read_entries
from rubricary.reading.worksheet.figures import Figure, read_figures
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.marks import MarkReader
from rubricary.reading.worksheet.questions import Notebook, Slot, as_warning
from rubricary.reading.worksheet.reconcile import Outcome, Reconciler
from rubricary.reading.worksheet.rounds import Rounds
from rubricary.reading.worksheet.rulings import RulingReader
from rubricary.reading.worksheet.splitting import one_mark_each
from rubricary.reading.worksheet.zones import assign_zones, split_name

_COMMENT = re.compile(r"<!--(?!\s*rubric-fingerprint)(.{1,2000}?)-->", re.DOTALL)
_NO_REMARK = re.compile(r"(?:[\W\d_½]|\b(?:points?|pts?|out|of|none|max)\b)*+")


def read_worksheet(text: str, path: str, guide: Guide, rounds: Rounds) -> "WorksheetReading":
    reading = WorksheetReading(text, text, path, guide, rounds)
    if reading.found_all:
        return reading
    # Marks may be inside a code fence, or several to a line. The reading that finds the most of them stands.
    bare = unfenced(text)
    attempts = [(each, split) for each in dict.fromkeys((text, bare)) for split in (False, True)][1:]
    for each, split in attempts:
        other = WorksheetReading(text, each, path, guide, rounds, split=split)
        reading = other if other.found > reading.found and (other.found_all or not split) else reading
        if reading.found_all:
            break
    return reading


class WorksheetReading:
    """`worksheet` and `diagnostics` are the result; the rest is kept for `check --explain`."""

    def __init__(
        self, original: str, text: str, path: str, guide: Guide, rounds: Rounds, *, split: bool = False
    ) -> None:
        source = text.split("\n")
        blocks = outline(text, path)
        self.book = book = Notebook(path)
        self.entries = entries = read_entries(blocks, rounds, guide)
        if split:
            self.entries = entries = one_mark_each(entries, guide)
        assign_zones(entries, guide)

        marks = MarkReader(entries, guide, rounds, source, book)
        marks.read(align(entries, guide))
        rulings = RulingReader(entries, guide, rounds, source, book)
        details = read_details(entries, guide.task, rounds)
        self.figures = read_figures(entries, guide, rounds)
        rulings.read(marks.is_contract)
        marks.decide(has_total=any(figure.kind != "deducted" for figure in self.figures))
        if marks.found and not self.figures and marks.is_untouched and not rulings.any_applied:
            book.questions.clear()
        self.found = marks.found
        self.found_all = marks.found == len(guide.rubric.criteria)

        reconciler = Reconciler(book, self.figures, guide)
        self.outcome = outcome = reconciler.settle()
        self.stated = reconciler.stated(outcome)
        if outcome.score.status == "auto_fail" and not outcome.score.value:
            book.diagnostics = [_under_fail(found) for found in book.diagnostics if found.code != "missing-criterion"]
        elif not marks.found and (
            self.figures or rulings.any_applied or sum(not e.read_as for e in entries) > 3 or len(text) > 400
        ):
            fix = "Run `rubricary new-round` for a blank worksheet, and mark each line as `- (1/2) text`."
            book.report("missing-criterion", 1, "No line of this worksheet marks a criterion of its rubric.", fix)
        if details.other_task:
            message = f"This worksheet is titled {details.other_task[0]}, but stands in the folder of {guide.task}."
            book.report("wrong-task", details.other_task[1], message)
        if not book.has_error:
            reconciler.report_slips(outcome, marks.is_contract)
        readable = not book.has_error

        fingerprint = FINGERPRINT.search(original) if "ingerprint" in original else None
        self.diagnostics = sorted(book.diagnostics, key=lambda found: found.line)
        self.worksheet = Worksheet(
            path,
            readable,
            self._marks(outcome) if readable else (),
            self._rulings(outcome) if readable else (),
            self.stated.value if self.stated else None,
            self.stated.entry.line if self.stated else 0,
            _notes(blocks, entries, self.figures, source, guide.rubric.title) if readable else original,
            details.model,
            details.grader,
            details.date,
            fingerprint[1].lower() if fingerprint else "",
        )

    def _marks(self, outcome: Outcome) -> tuple[Mark, ...]:
        slots: list[Slot] = [("award", index) for index in range(len(outcome.awards))]
        return tuple(
            Mark(outcome.values.get(slot), self._line(slot), self.book.evidence.get(slot, "")) for slot in slots
        )

    def _rulings(self, outcome: Outcome) -> tuple[Ruling, ...]:
        slots: list[Slot] = [("times", index) for index in range(len(outcome.times))]
        return tuple(
            Ruling(int(outcome.values.get(slot, 0)), self._line(slot), self.book.evidence.get(slot, ""))
            for slot in slots
        )

    def _line(self, slot: Slot) -> int:
        return self.book.sources[slot].line if slot in self.book.sources else 0


def _under_fail(found: Diagnostic) -> Diagnostic:
    """An automatic fail scores the same whatever the other lines say."""
    is_moot = found.code in ("unclear-mark", "points-drift", "award-too-high", "extra-criterion", "unknown-deduction")
    return as_warning(found) if is_moot else found


def _notes(blocks: list[Block], entries: list[Entry], figures: list[Figure], source: list[str], title: str) -> str:
    """Everything that is shown nowhere else, without the headings and sums of the skeleton."""
    sums = {figure.entry for figure in figures}
    dropped: set[Block] = set()
    has_content = False
    for entry in reversed(entries):
        is_frame = entry.heads is not None or entry in sums or entry.text.startswith("total")
        is_bare = (
            is_frame
            and _NO_REMARK.fullmatch(split_name(entry.text)[1] + entry.cell("note"))
            and len(split_name(entry.text)[0]) < 40
        )
        if entry.read_as not in ("", "remark") or entry.block.is_header:
            dropped.update(entry.lines)
        elif (
            is_bare
            and not (has_content and entry.heads is not None)
            or (entry.index == 0 and entry.block.level == 1 and len(entry.text.replace(simplify(title), "")) < 32)
        ):
            dropped.update(entry.lines)
        else:
            has_content = True
        has_content = has_content and entry.heads is None and entry.block.kind != "heading"
    notes = to_markdown(blocks, source, dropped) if any(block not in dropped for block in walk(blocks)) else ""
    text = "\n".join(source)
    comments = [comment.strip() for comment in _COMMENT.findall(text)] if "<!--" in text else []
    return "\n\n".join(filter(None, (notes, *(comment for comment in comments if comment not in notes))))
