"""Which part of a worksheet each entry is in: a category's marks, the deductions, the totals or the notes."""

import re
from dataclasses import dataclass

from rubricary.reading.worksheet.entries import Entry, Zone, split_name
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.openers import RULE_ZONES, opened_by, without_brackets, zone_named

__all__ = ["RULE_ZONES", "assign_zones"]

_CONTENT = re.compile(r"[a-z]{2}|\d")
# A deeper heading among the deductions names one of them.
_DEEPEST_SECTION = 2


def assign_zones(entries: list[Entry], guide: Guide) -> None:
    place = _Place()
    for entry in entries:
        if place.opener and _ends_run(entry, place.opener):
            place.zone, place.opener = "marks", None
        if entry.parent and entry.is_detail:
            entry.zone, entry.category = entry.parent.zone, entry.parent.category
            continue
        entry.heads = opened_by(entry, guide, place.zone)
        place = _place_from(entry, place)
        if cell := entry.cell("category"):
            place = _place_named(split_name(cell)[0], guide, place.opener)
        entry.zone, entry.category = place.zone, place.category


@dataclass(slots=True)
class _Place:
    zone: Zone = "marks"
    category: int | None = None
    # A zone opened by `Deductions: …` on a plain line ends with its paragraph or list.
    opener: Entry | None = None


def _place_from(entry: Entry, current: _Place) -> _Place:
    is_heading = entry.block.kind == "heading"
    if isinstance(entry.heads, int):
        return _Place(category=entry.heads)
    if entry.heads:
        return _Place(entry.heads, opener=None if is_heading else entry)
    names_a_rule = current.zone in RULE_ZONES and entry.block.level > _DEEPEST_SECTION
    return _Place() if is_heading and not names_a_rule else current


def _place_named(name: str, guide: Guide, opener: Entry | None) -> _Place:
    """A table's `Category` column can name a category, or the deductions."""
    category = guide.categories.named(name)
    zone = zone_named(name) if category is None else None
    return _Place(zone or "marks", category, opener)


def _ends_run(entry: Entry, opener: Entry) -> bool:
    if entry.parent and entry.parent is not opener.parent:
        return False
    if opener.block.kind in ("item", "row") and not opener.block.is_header:
        return not _divides_a_table(opener, entry)
    is_listed = entry.block.kind == "item" or entry.text.startswith("-")
    is_awaited = entry.index == opener.index + 1 and not _has_content(opener)
    return entry.block.after_gap and not is_listed and not is_awaited


def _divides_a_table(opener: Entry, entry: Entry) -> bool:
    """A row with `Deductions` and no marks heads the rows under it."""
    return opener.block.kind == entry.block.kind == "row" and not opener.cell("award", "points", "verdict")


def _has_content(opener: Entry) -> bool:
    """`Deductions: none` has, and `Deductions (max 3):` has not."""
    return bool(_CONTENT.search(without_brackets(split_name(opener.text)[1])))
