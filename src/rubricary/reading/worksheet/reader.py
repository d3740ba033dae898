"""The stages, in order."""

import re
from collections.abc import Iterator

from rubricary.model.diagnostics import Diagnostic
from rubricary.model.worksheet import Mark, Ruling, Worksheet
from rubricary.reading.outline import as_markdown, in_words, outline, unfenced
from rubricary.reading.worksheet.align import align
from rubricary.reading.worksheet.deductions.rulings import RulingReader
from rubricary.reading.worksheet.details import read_details, read_fingerprint
from rubricary.reading.worksheet.entries import read_entries
from rubricary.reading.worksheet.figures import read_figures
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.marks import MarkReader
from rubricary.reading.worksheet.notes import read_notes
from rubricary.reading.worksheet.numbering import take_numbering
from rubricary.reading.worksheet.pieces import one_mark_each
from rubricary.reading.worksheet.questions import Notebook, Slot, as_warning
from rubricary.reading.worksheet.reconcile.arithmetic import Arithmetic
from rubricary.reading.worksheet.reconcile.ledger import report_unspent
from rubricary.reading.worksheet.reconcile.objections import settle
from rubricary.reading.worksheet.reconcile.slips import report_slips
from rubricary.reading.worksheet.rounds import Rounds
from rubricary.reading.worksheet.zones import assign_zones

_QUOTE_MARK = re.compile(r"^> ?", re.MULTILINE)
# A file with no marks and no more than this is a placeholder. A longer one is a grade that could not be read.
_PLACEHOLDER_LINES, _PLACEHOLDER_LENGTH = 3, 400
# An automatic fail scores the same whatever the other lines say.
_HARMLESS_UNDER_FAIL = ("unclear-mark", "points-drift", "award-too-high", "extra-criterion", "unknown-deduction")


def read_worksheet(text: str, path: str, guide: Guide, rounds: Rounds) -> "WorksheetReading":
    """The attempt that finds the most marks stands."""
    best = WorksheetReading(text, text, path, guide, rounds)
    if best.found_all:
        best = _with_fenced_deductions(best, text, path, guide, rounds)
    if best.found_all and best.worksheet.readable:
        return best
    for variant, split in _further_attempts(text):
        other = WorksheetReading(text, variant, path, guide, rounds, split=split)
        if best.is_settled_by_a_fail and not other.worksheet.readable:
            continue
        if other.found_all and (not best.found_all or other.is_beyond_doubt):
            return other
        # Splitting lines can make marks out of evidence, so it counts only if it finds them all.
        if other.found > best.found and not split:
            best = other
    return best


def _with_fenced_deductions(
    reading: "WorksheetReading", text: str, path: str, guide: Guide, rounds: Rounds
) -> "WorksheetReading":
    """Code is the model's, unless it stands among the deductions: then it may be the list of them."""
    code = (entry for entry in reading.entries if entry.block.kind == "code" and not entry.is_detail)
    if (reading.worksheet.readable and reading.is_confirmed) or all(entry.zone != "deductions" for entry in code):
        return reading
    other = WorksheetReading(text, unfenced(text), path, guide, rounds)
    return other if other.found_all and other.outcome.score.deducted else reading


def _further_attempts(text: str) -> Iterator[tuple[str, bool]]:
    """Marks may be a listing, several to a line, inside a code fence, or under a quotation of the rubric."""
    if (listed := as_markdown(text)) != text:
        yield unfenced(listed), False
    yield text, True
    if (bare := unfenced(text)) != text:
        yield in_words(bare), False
        yield bare, True
    if (unquoted := _QUOTE_MARK.sub("", text)) != text:
        yield unquoted, False


class WorksheetReading:
    """`worksheet` and `diagnostics` are the result; the rest is kept for `check --explain`."""

    def __init__(
        self, original: str, text: str, path: str, guide: Guide, rounds: Rounds, *, split: bool = False
    ) -> None:
        self._guide, self._text, self._source = guide, text, text.split("\n")
        self.book = Notebook(path)
        self._outline(rounds, split=split)
        self._read_lines(rounds)
        self._reconcile()
        self.diagnostics = sorted(self.book.diagnostics, key=lambda found: found.line)
        self.worksheet = self._worksheet(original)

    @property
    def is_beyond_doubt(self) -> bool:
        is_plain = self.stated is None and all(question.trust == "firm" for question in self.book.questions)
        return self.worksheet.readable and (self.is_confirmed or is_plain)

    @property
    def is_settled_by_a_fail(self) -> bool:
        return self.worksheet.readable and self.outcome.is_failed_outright

    def _outline(self, rounds: Rounds, *, split: bool) -> None:
        self._blocks = outline(self._text, self.book.path)
        entries = read_entries(self._blocks, rounds, self._guide)
        take_numbering(entries)
        self.entries = one_mark_each(entries, self._guide, rounds) if split else entries
        assign_zones(self.entries, self._guide)

    def _read_lines(self, rounds: Rounds) -> None:
        """Marks take their lines first, then listed deductions, then details. Figures and prose share the rest."""
        entries, guide = self.entries, self._guide
        marks = MarkReader(entries, guide, rounds, self._source, self.book)
        marks.read(align(entries, guide))
        rulings = RulingReader(entries, guide, rounds, self._source, self.book)
        self._details = read_details(entries, guide.task, rounds)
        self.figures = read_figures(entries, guide, rounds)
        has_total = any(figure.kind == "total" for figure in self.figures)
        rulings.read(is_contract=marks.is_contract, has_total=has_total)
        marks.decide(has_total=any(figure.kind != "deducted" for figure in self.figures))
        self.found, self.found_all = marks.found, marks.found == len(guide.rubric.criteria)
        self._is_contract = marks.is_contract
        self._has_figure_or_ruling = bool(self.figures) or rulings.any_applied
        if marks.found and marks.is_untouched and not self._has_figure_or_ruling:
            # A copied skeleton has nothing to ask about.
            self.book.questions.clear()

    def _reconcile(self) -> None:
        arithmetic = Arithmetic(self.figures, self.book, self._guide)
        self.outcome = settle(self.book, arithmetic, self._guide)
        self.stated = arithmetic.stated(self.outcome)
        self.is_confirmed = bool(arithmetic.total_agrees(self.outcome))
        if self.outcome.is_failed_outright:
            self.book.diagnostics = _under_fail(self.book.diagnostics)
        elif not self.found and not self._is_placeholder():
            self._report_no_marks()
        self._check_task()
        if not self.book.has_error and not self._is_contract:
            report_unspent(self.book, self.outcome, self._guide.rubric.deductions, self.stated)
        if not self.book.has_error:
            report_slips(self.book, arithmetic, self.outcome, is_contract=self._is_contract)

    def _is_placeholder(self) -> bool:
        unread = sum(not entry.read_as for entry in self.entries)
        is_short = unread <= _PLACEHOLDER_LINES and len(self._text) <= _PLACEHOLDER_LENGTH
        return is_short and not self._has_figure_or_ruling

    def _report_no_marks(self) -> None:
        fix = "Run `rubricary new-round` for a blank worksheet, and mark each line as `- (1/2) text`."
        self.book.report("missing-criterion", 1, "No line of this worksheet marks a criterion of its rubric.", fix)

    def _check_task(self) -> None:
        if self._details.other_task:
            code, line = self._details.other_task
            message = f"This worksheet is titled {code}, but stands in the folder of {self._guide.task}."
            self.book.report("wrong-task", line, message)

    def _worksheet(self, original: str) -> Worksheet:
        """An unreadable worksheet has no marks, and is shown whole."""
        readable = not self.book.has_error
        return Worksheet(
            self.book.path,
            readable,
            self._marks() if readable else (),
            self._rulings() if readable else (),
            self.stated.value if self.stated else None,
            self.stated.entry.line if self.stated else 0,
            self._notes() if readable else original,
            self._details.model,
            self._details.grader,
            self._details.date,
            read_fingerprint(original),
        )

    def _marks(self) -> tuple[Mark, ...]:
        slots: list[Slot] = [("award", index) for index in range(len(self.outcome.awards))]
        return tuple(Mark(self.outcome.values.get(slot), *self._line_and_evidence(slot)) for slot in slots)

    def _rulings(self) -> tuple[Ruling, ...]:
        slots: list[Slot] = [("times", index) for index in range(len(self.outcome.times))]
        return tuple(Ruling(int(self.outcome.values.get(slot, 0)), *self._line_and_evidence(slot)) for slot in slots)

    def _line_and_evidence(self, slot: Slot) -> tuple[int, str]:
        entry = self.book.sources.get(slot)
        return entry.line if entry else 0, self.book.evidence.get(slot, "")

    def _notes(self) -> str:
        return read_notes(self._blocks, self.entries, self.figures, self._source, self._guide.rubric.title)


def _under_fail(diagnostics: list[Diagnostic]) -> list[Diagnostic]:
    kept = (found for found in diagnostics if found.code != "missing-criterion")
    return [as_warning(found) if found.code in _HARMLESS_UNDER_FAIL else found for found in kept]
