"""Stage 2, align: which entry marks which criterion. Text decides; order, category and points support it."""

from itertools import zip_longest

from rubricary.reading.worksheet.align.alignment import Alignment
from rubricary.reading.worksheet.align.candidates import Candidate, candidates_among
from rubricary.reading.worksheet.align.copies import take_copies, take_marks_by_code
from rubricary.reading.worksheet.align.extras import extras_among
from rubricary.reading.worksheet.align.pairing import take_clear, take_in_order
from rubricary.reading.worksheet.align.support import Scales, is_numbered_through, usual_shape
from rubricary.reading.worksheet.entries import Entry, split_name
from rubricary.reading.worksheet.figures import added_terms
from rubricary.reading.worksheet.guide import Guide

__all__ = ["Alignment", "align"]

# Past this many pairs of lines and criteria, only exact copies are matched, so that time stays linear.
_MOST_PAIRS = 40_000


def align(entries: list[Entry], guide: Guide) -> Alignment:
    alignment = Alignment()
    free = take_copies(entries, guide, alignment)
    count = len(guide.rubric.criteria)
    if len(alignment.entries) == count:
        free = take_marks_by_code(free, guide, alignment)
        shapes = {entry.shape for entry in alignment.main_entries}
        candidates = candidates_among([entry for entry in free if entry.shape in shapes and entry.heads is None], guide)
    elif len(free) * count <= _MOST_PAIRS:
        candidates = candidates_among(free, guide)
        alignment.reserved = _added_up(entries, guide)
        _take_rewordings(candidates, guide, alignment)
    else:
        return alignment
    alignment.extra = extras_among(_remaining(candidates, alignment), entries, alignment, guide.rubric.max)
    return alignment


def _take_rewordings(candidates: list[Candidate], guide: Guide, alignment: Alignment) -> None:
    copies = len(alignment.entries)
    shape = usual_shape(candidates, alignment)
    scales = Scales(guide, shape, is_numbered_through(candidates, alignment, shape, len(guide.rubric.criteria)))
    take_clear(candidates, scales, alignment)
    take_in_order(_remaining(candidates, alignment), scales, alignment, copies)


def _added_up(entries: list[Entry], guide: Guide) -> set[int]:
    """`Facts: 2 + 1`, with nothing under it, marks that category's criteria, so no other line may."""
    reserved: set[int] = set()
    for entry, following in zip_longest(entries, entries[1:]):
        if isinstance(entry.heads, int) and (following is None or _starts_afresh(following)):
            members = guide.members(entry.heads)
            if len(members) > 1 and len(added_terms(split_name(entry.text)[1])) == len(members):
                reserved.update(members)
    return reserved


def _starts_afresh(entry: Entry) -> bool:
    return entry.heads is not None or (entry.block.after_gap and entry.block.kind == "text")


def _remaining(candidates: list[Candidate], alignment: Alignment) -> list[Candidate]:
    taken = alignment.all_entries
    taken |= {below for entry in taken for below in entry.descendants()}
    return [candidate for candidate in candidates if candidate.entry not in taken]
