"""The unindented lines that belong to a criterion: those up to the next line that plays a part of its own."""

import re
from collections.abc import Iterator

from rubricary.reading.inline import BOLD
from rubricary.reading.worksheet.align import Alignment
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.figures import is_sum_line
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.marks.groups import names_a_group
from rubricary.reading.worksheet.verdicts import AMOUNT

_MARK_LABEL = re.compile(r"\W*(?:score|mark|result|points)")  # `Score: 1/2`
_ENDS_WITH_AWARD = re.compile(r"\bawarded:? [\d.½]{1,6}\W{0,3}$")
# `No deductions`, `-2 for the port`
_DEDUCTION = re.compile(rf"\W*(?:no )?(?:deduct(?!ib)|penalt|auto\w*[ -]?fail|cap\b|minus )|{BOLD}?-[\d.½]")


class Following:
    """Ask in the order of the file: how the earlier criteria are laid out says where the last one ends."""

    def __init__(self, entries: list[Entry], alignment: Alignment, guide: Guide) -> None:
        self._entries, self._guide = entries, guide
        self._starts = alignment.all_entries | set(alignment.extra)
        self._last_start = max((entry.index for entry in self._starts), default=0)
        self._writes_paragraphs = False

    def after(self, criterion: Entry) -> list[Entry]:
        taken: dict[Entry, None] = {}
        has_sum = False
        for entry in self._up_to_the_next_part(criterion):
            if entry.parent not in taken:
                is_its_mark = not has_sum and bool(_MARK_LABEL.match(entry.text))
                if not self._belongs(entry, criterion, is_its_mark=is_its_mark, is_first=not taken):
                    break
                self._writes_paragraphs |= _is_new_paragraph(entry, criterion)
            taken[entry] = None
            has_sum = has_sum or is_sum_line(entry)
        return list(taken)

    def _up_to_the_next_part(self, criterion: Entry) -> Iterator[Entry]:
        own_end = criterion.block.end
        for place in range(criterion.index + 1, len(self._entries)):
            entry = self._entries[place]
            if entry in self._starts:
                return
            if entry.line <= own_end:
                continue
            if entry.heads is not None or entry.block.kind == "heading" or entry.zone != criterion.zone:
                return
            if self._leads_a_group(entry):
                return
            yield entry

    def _leads_a_group(self, entry: Entry) -> bool:
        """`Missed:` above a list is no mark for the criterion before it."""
        below = self._entries[entry.index + 1 : entry.index + 2]
        is_caption = entry.block.after_gap and entry.text.endswith((":", BOLD))
        return is_caption and names_a_group(entry) and all(each.block.kind == "item" for each in below)

    def _belongs(self, entry: Entry, criterion: Entry, *, is_its_mark: bool, is_first: bool) -> bool:
        if criterion.block.kind == "row" or entry.block.indent < criterion.block.indent:
            return False
        if self._is_deduction(entry) or self._is_total(entry, is_its_mark=is_its_mark):
            return False
        # After the last criterion, a new paragraph is a closing note, unless each criterion has had one.
        if self._is_past_the_last(entry) and _is_new_paragraph(entry, criterion):
            return is_first and (self._writes_paragraphs or (is_its_mark and len(self._starts) == 1))
        return True

    def _is_deduction(self, entry: Entry) -> bool:
        if _ENDS_WITH_AWARD.search(entry.text):
            return False
        if _DEDUCTION.match(entry.text) or self._guide.speaks_of_rule(entry.label, entry.text):
            return True
        return self._is_past_the_last(entry) and bool(AMOUNT.search(entry.text))

    def _is_total(self, entry: Entry, *, is_its_mark: bool) -> bool:
        return is_sum_line(entry) and (not is_its_mark or self._guide.out_of_all in entry.text.replace(" ", ""))

    def _is_past_the_last(self, entry: Entry) -> bool:
        return entry.index >= self._last_start


def _is_new_paragraph(entry: Entry, criterion: Entry) -> bool:
    return entry.block.after_gap and entry.block.kind not in ("quote", "code") and criterion.block.kind != "heading"
