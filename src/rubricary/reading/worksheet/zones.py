"""Which part of a worksheet each entry is in: a category's marks, the deductions, the totals or the notes."""

import re

from rubricary.reading.inline import BOLD, stems
from rubricary.reading.rubric.sections import topic_of
from rubricary.reading.worksheet.clusters import clusters
from rubricary.reading.worksheet.entries import Entry, Zone, split_name
from rubricary.reading.worksheet.guide import Guide

RULE_ZONES = ("deductions", "caps", "fails")

_ZONES: tuple[tuple[Zone, re.Pattern[str]], ...] = (
    ("totals", re.compile(r"(?:final |grand |category |the )?(?:totals?|tally|arithmetic|math|sums?|result|outcome)$")),
    ("totals", re.compile(r"(?:final|overall|net|total)(?: score| mark| grade| result)?$|score$|verdict$|bottom line")),
    (
        "notes",
        re.compile(
            r"(?:\w+ )?(?:notes?|comments?|summary|remarks|observations|thoughts|feedback)\b|tl;dr|compar\w+ (?:with|to)\b"
        ),
    ),
    ("deductions", re.compile(r"(?:deds?|ded|deduct\w*|pens?|adjustments?|minuses|docks?)(?: applied| taken)?$")),
    ("fails", re.compile(r"af$")),
)
_SUBTOTAL_WORDS = re.compile(r"\b(?:sub-?total|total|score|section|category|points|marks)\b")


def assign_zones(entries: list[Entry], guide: Guide) -> None:
    zone: Zone = "marks"
    category: int | None = None
    # A zone opened by `Deductions: …` on a plain line ends with its paragraph or list.
    fleeting: Entry | None = None
    for entry in entries:
        if fleeting and _ends_run(entry, fleeting, entries[entry.index - 1]):
            zone, fleeting = "marks", None
        if entry.parent and entry.parent.heads is None:
            entry.zone, entry.category = entry.parent.zone, entry.parent.category
            continue
        entry.heads = _heads(entry, guide, zone)
        if isinstance(entry.heads, int):
            zone, category, fleeting = "marks", entry.heads, None
        elif entry.heads:
            zone, category = entry.heads, None
            fleeting = None if entry.block.kind == "heading" else entry
        elif entry.block.kind == "heading" and not (zone in RULE_ZONES and entry.block.level > 2):
            zone, category, fleeting = "marks", None, None
        if named := entry.cell("category"):
            category = category_named(split_name(named)[0], guide)
            zone = _zone_named(split_name(named)[0]) or "marks" if category is None else "marks"
        entry.zone, entry.category = zone, category


def category_named(name: str, guide: Guide) -> int | None:
    """The one category that these words name, in full or cut short: `comms` for `Communication`."""
    if name in guide.category_names:
        return guide.category_names.index(name)
    given = stems(_SUBTOTAL_WORDS.sub("", name))
    if not 0 < len(given) <= 5:
        return None
    found = [
        index
        for index, own in enumerate(guide.category_stems)
        if all(any(_same_start(word, other) for other in own) for word in given)
    ]
    found = [index for index in found if _same_start(given[0], guide.category_stems[index][0])] or found
    return found[0] if len(found) == 1 else None


def _same_start(word: str, other: str) -> bool:
    return word == other or (len(word) >= 3 and other.startswith(word[:4]))


def _heads(entry: Entry, guide: Guide, zone: Zone) -> int | Zone | None:
    """The category or zone that an entry opens."""
    block = entry.block
    if block.is_header:
        first = next((cell for cell, role in zip(block.cells, entry.roles, strict=False) if role == "text"), "")
        named = _zone_named(split_name(first.lower())[0])
        return (
            named if named in RULE_ZONES else "marks" if re.search("(?i)criteri", first) and zone != "marks" else None
        )
    if block.kind in ("code", "quote", "field") or entry.text[:1] in "([-" or entry.text[:1].isdigit():
        return None
    flat = entry.text.replace(BOLD, "")
    exact = next(
        (
            i
            for i, name in enumerate(guide.category_names)
            if flat.startswith(name) and not flat[len(name) :][:1].isalpha()
        ),
        None,
    )
    name, rest = split_name(flat)
    if lettered := re.match(r"(?:part |section )?(?:[a-h]|[ivx]{1,4})(?: [-:])?:? +(?=[a-z])", flat):
        unlettered = split_name(flat[lettered.end() :])
        name, rest = unlettered if category_named(unlettered[0], guide) is not None else (name, rest)
    if exact is not None and len(guide.category_names[exact]) > len(name):
        name, rest = guide.category_names[exact], flat[len(guide.category_names[exact]) :].strip()
    if not name or len(name.split()) > 7:
        return None
    category = category_named(name, guide)
    out_of_its_points = (
        category is not None and rest[:1] == ":" and f"/{guide.rubric.categories[category].max})" in rest[:60]
    )
    if category is not None and (block.kind == "heading" or _is_only_marks(rest) or out_of_its_points):
        return None if zone in RULE_ZONES and block.kind in ("item", "row") and exact is None else category
    named = _zone_named(name)
    if block.kind == "heading":
        return None if entry.index == 0 and named == "notes" else named
    if named in RULE_ZONES:
        says_more = bool(re.search(r"[a-z]{2}", re.sub(r"\(.*\)|\bnone\b", "", rest))) or name.startswith("the ")
        is_listed = block.kind in ("item", "row") and (
            says_more or ((zone in RULE_ZONES or named != "deductions") and not entry.below)
        )
        stands_alone = rest[:1] in ("", ":", "(", "-", "→", "=", "?", "|") or named == "deductions"
        return named if stands_alone and not is_listed else None
    return named if block.kind == "text" and (not rest.strip(":") or (named == "notes" and rest[0] == ":")) else None


def _zone_named(name: str) -> Zone | None:
    zone = next((zone for zone, pattern in _ZONES if pattern.match(name)), None)
    if zone or re.search(r"\b(?:no|not|before|after|without|none)\b|^zero (?!if)", name):
        return zone
    topic = topic_of(name)
    return topic if topic in ("deductions", "caps", "fails") else "marks" if topic == "scoring" else None


def _is_only_marks(rest: str) -> bool:
    if not rest.strip(" :.-"):
        return True
    found = clusters(rest)
    return bool(found) and not re.search(r"[^\W\d_]", rest[: found[0].start])


def _ends_run(entry: Entry, opener: Entry, previous: Entry) -> bool:
    if entry.parent and entry.parent is not opener.parent:
        return False
    if opener.block.kind in ("item", "row") and not opener.block.is_header:
        return not (opener.block.kind == entry.block.kind == "row" and not opener.cell("award", "points", "verdict"))
    awaits_content = previous is opener and not re.search(
        r"[a-z]{2}|\d", re.sub(r"\(.*\)", "", split_name(opener.text)[1])
    )
    return entry.block.after_gap and not awaits_content and entry.block.kind != "item" and entry.text[:1] != "-"
