"""A marked line that looks like the criteria, and stands among them, but marks none of them is one too many."""

import re
from decimal import Decimal

from rubricary.reading.rubric.deductions import FAIL
from rubricary.reading.worksheet.align.alignment import Alignment
from rubricary.reading.worksheet.align.candidates import NEGATIVE_AMOUNT, Candidate
from rubricary.reading.worksheet.align.copies import CONTRACT_LEAD
from rubricary.reading.worksheet.entries import Entry

_LOSS = re.compile(r"(?<![\w)])-\d")  # `too long, -1`
_FAIL = re.compile(FAIL)
_LOSS_REACH = 200


def extras_among(candidates: list[Candidate], entries: list[Entry], alignment: Alignment, most: Decimal) -> list[Entry]:
    """A line that is out of `most`, the whole rubric's points, is the total."""
    marked = [each for each in candidates if _is_a_mark(each) and (most not in each.out_of or _keeps_to_contract(each))]
    if not marked or not alignment.entries:
        return []
    layout = _Layout(alignment.main_entries, entries)
    return [candidate.entry for candidate in marked if layout.holds(candidate)]


def _keeps_to_contract(candidate: Candidate) -> bool:
    return bool(CONTRACT_LEAD.match(candidate.entry.text))


def _is_a_mark(candidate: Candidate) -> bool:
    entry = candidate.entry
    return candidate.is_marked and entry.zone == "marks" and entry.heads is None and not _is_a_deduction(candidate)


def _is_a_deduction(candidate: Candidate) -> bool:
    entry = candidate.entry
    has_loss = _LOSS.search(entry.text[:_LOSS_REACH]) and not CONTRACT_LEAD.match(entry.text)
    is_negative = has_loss or NEGATIVE_AMOUNT.match(entry.cell("award"))
    return candidate.is_like_a_rule or bool(is_negative or _FAIL.search(entry.text[:_LOSS_REACH]))


class _Layout:
    """Where the criteria's lines stand, and what they look like."""

    def __init__(self, criteria: list[Entry], entries: list[Entry]) -> None:
        self._places = {entry.index for entry in criteria}
        self._first, self._last = min(self._places), max(self._places)
        self._shapes = {entry.shape for entry in criteria}
        self._looks = set(map(_look, criteria))
        self._tables = {entry.block.header for entry in criteria}
        self._continuing = _after_item_or_heading(entries)

    def holds(self, candidate: Candidate) -> bool:
        entry = candidate.entry
        if entry.shape not in self._shapes:
            return False
        if entry.block.kind == "row":
            return entry.block.header in self._tables
        return self._is_in_their_list(entry) or self._follows_one(candidate) or _keeps_to_contract(candidate)

    def _is_in_their_list(self, entry: Entry) -> bool:
        if entry.block.kind != "item" or entry.index <= self._first:
            return False
        return entry.index < self._last or not entry.block.after_gap or entry in self._continuing

    def _follows_one(self, candidate: Candidate) -> bool:
        entry = candidate.entry
        is_next = not entry.block.after_gap and entry.index - 1 in self._places
        return bool(candidate.out_of) and is_next and _look(entry) in self._looks


def _look(entry: Entry) -> tuple[bool, bool]:
    """Under lines that are all bold or all coded, a plain one is evidence."""
    return entry.markdown.startswith("**"), bool(entry.label)


def _after_item_or_heading(entries: list[Entry]) -> set[Entry]:
    """The entries whose previous sibling is an item or a heading."""
    found = set()
    previous_kind: dict[Entry | None, str] = {}
    for entry in entries:
        if previous_kind.get(entry.parent) in ("heading", "item"):
            found.add(entry)
        previous_kind[entry.parent] = entry.block.kind
    return found
