"""Lines that open a category or a zone: `### Tone (3)`, `Facts: 4/5`, `Deductions:`."""

import re

from rubricary.reading.inline import BOLD
from rubricary.reading.numbers import NUMBER, NUMBER_OR_WORD, to_decimal
from rubricary.reading.rubric.sections import topic_of
from rubricary.reading.worksheet.clusters import clusters
from rubricary.reading.worksheet.entries import Entry, Zone, split_name
from rubricary.reading.worksheet.guide import Guide

RULE_ZONES = ("deductions", "caps", "fails")

# The names that only worksheets use. Any other is read as a rubric's heading would be.
_ZONE_NAMES: tuple[tuple[Zone, str], ...] = (
    ("totals", r"(?:final |grand |category |the )?(?:totals?|tally|arithmetic|math|sums?|result|outcome)$"),
    ("totals", r"(?:final|overall|net|total)(?: score| mark| grade| result)?$|score$|verdict$|bottom line"),
    ("notes", r"(?:\w+ )?(?:notes?|comments?|summary|remarks|observations|thoughts|feedback)\b"),
    ("notes", r"tl;dr|compar\w+ (?:with|to)\b"),
    ("deductions", r"(?:deds?|deduct(?:ions?|ed|s)?|pens?|adjustments?|minuses|docks?)(?: applied| taken)?$"),
    ("fails", r"af$"),
)
_ZONES = tuple((zone, re.compile(pattern)) for zone, pattern in _ZONE_NAMES)
_ZONE_OF_TOPIC: dict[str | None, Zone] = {
    "deductions": "deductions",
    "caps": "caps",
    "fails": "fails",
    "scoring": "marks",
}

_NEGATED = re.compile(r"\b(?:no|not|before|after|without|none)\b|^zero (?!if)")  # `score before deductions`
_TAKES_AN_AMOUNT = re.compile(rf"(?:minus|subtract|deduct|take off|knock off) {NUMBER_OR_WORD}")  # `minus one for tone`
_LETTERING = re.compile(
    r"(?:(?:part|section|category) (?:\d\d?|[a-h]|[ivx]{1,4})|[a-h]|[ivx]{1,4})(?: [-:])?[:.]? +(?=[a-z])"  # `part b: `
)
_CODE = re.compile(r"[a-z]\d")
_ONLY_FRACTION = re.compile(rf"\W*{NUMBER} ?(?:/|of) ?({NUMBER})\W*")
_IN_FULL = re.compile(r"[-:] (?:both|all)\b[^.]{0,20}\b(?:full|met)\b")  # `- both right, full marks`
_THEN_A_MARK = re.compile(rf": {BOLD}?{NUMBER}(?: ?/ ?\d| of \d|$)")  # `ticket note: 1/2`
_POINTS_THEN_WORDS = re.compile(rf"\({NUMBER}\) +\w")  # `FAIL (1) names the range`
_ENDS_A_NAME = ("", ":", "(", "-", "→", "=", "?", "|")
_LETTER = re.compile(r"[^\W\d_]")
_WORD = re.compile(r"[a-z]{2}")
_SUMS_UP = re.compile(r"summary|totals?|category|section|tally|result|score")
_NONE = re.compile(r"\bnone\b")
# A bracket that never closes is taken whole, so that a run of them is scanned once.
_BRACKETS = re.compile(r"\(.*\)|(?P<unclosed>\(.*)")
_MOST_WORDS, _POINTS_REACH = 7, 60
_LAST_PLACE_OF_TEXT = 3


def opened_by(entry: Entry, guide: Guide, zone: Zone) -> int | Zone | None:
    """The category or zone that an entry opens. `zone` is the one that it stands in."""
    if entry.block.is_header:
        return _opened_by_header(entry, zone)
    if (lettered := _lettered_subtotal(entry, guide)) is not None:
        return lettered
    is_beside_its_category = bool(entry.cell("category")) and bool(entry.cell("text")) and zone == "marks"
    if is_beside_its_category and guide.categories.named(split_name(entry.cell("category"))[0]) is not None:
        return None
    if entry.is_inert or _opens_like_a_mark(entry.text):
        return None
    text = entry.text.replace(BOLD, "")
    exact = guide.categories.opening(text)
    name, rest = _name_and_rest(text, exact, guide)
    if not name or len(name.split()) > _MOST_WORDS or _CODE.match(text):
        return None
    category = guide.categories.named(name)
    has_its_own_number = (
        category is not None and entry.label.isdigit() and int(entry.label) > category + 1 and exact is None
    )
    if category is None or has_its_own_number or not _heads_its_category(entry, rest, category, guide):
        return _zone_opened(entry, name, rest, zone, guide)
    # In a list of deductions, a name that is only like a category's is a deduction's.
    return None if exact is None and zone in RULE_ZONES and _is_listed(entry) else category


def zone_named(name: str) -> Zone | None:
    zone = next((zone for zone, pattern in _ZONES if pattern.match(name)), None)
    if zone or _NEGATED.search(name) or _TAKES_AN_AMOUNT.match(name):
        return zone
    return _ZONE_OF_TOPIC.get(topic_of(name))


def without_brackets(text: str) -> str:
    return _BRACKETS.sub(r"\g<unclosed>", text)


def _opened_by_header(header: Entry, zone: Zone) -> Zone | None:
    """A table is of deductions, or of criteria, by the name of its text column."""
    title = header.block.cells[header.roles.index("text")].lower() if "text" in header.roles else ""
    named = zone_named(split_name(title)[0])
    # In a table on its side, one column for the deductions follows those for the criteria.
    if named in RULE_ZONES and header.roles.index("text") <= _LAST_PLACE_OF_TEXT:
        return named
    if zone in RULE_ZONES and _SUMS_UP.fullmatch(header.block.cells[0].lower().strip("*")):
        return "totals"
    return "marks" if "criteri" in title and zone != "marks" else None


def _lettered_subtotal(entry: Entry, guide: Guide) -> int | None:
    """`B. 4/5`, where the second category has 5 points."""
    category = guide.categories.named(entry.label) if len(entry.label) == 1 and entry.label.isalpha() else None
    if category is None or not (found := _ONLY_FRACTION.fullmatch(entry.text)):
        return None
    return category if to_decimal(found[1]) == guide.rubric.categories[category].max else None


def _opens_like_a_mark(text: str) -> bool:
    return text.startswith(("(", "[", "-")) or text[:1].isdigit()


def _name_and_rest(text: str, exact: int | None, guide: Guide) -> tuple[str, str]:
    name, rest = split_name(text)
    if lettering := _LETTERING.match(text):
        unlettered = split_name(text[lettering.end() :])
        if guide.categories.named(unlettered[0]) is not None:
            name, rest = unlettered
    # A category's own name can have the digits or punctuation at which others end: `IPv6 facts`.
    if exact is not None and len(whole := guide.category_names[exact]) > len(name):
        return whole, text[len(whole) :].strip()
    return name, rest


def _heads_its_category(entry: Entry, rest: str, category: int, guide: Guide) -> bool:
    out_of_its_points = rest.startswith(":") and f"/{guide.rubric.categories[category].max})" in rest[:_POINTS_REACH]
    sums_it_up = entry.block.kind == "text" and bool(_IN_FULL.match(rest))
    return entry.block.kind == "heading" or out_of_its_points or sums_it_up or _opens_with_marks(rest)


def _opens_with_marks(rest: str) -> bool:
    """Whether a name is followed by nothing, or by marks before any word."""
    if not rest.strip(" :.-"):
        return True
    found = clusters(rest)
    return bool(found) and not _LETTER.search(rest, 0, found[0].start)


def _zone_opened(entry: Entry, name: str, rest: str, zone: Zone, guide: Guide) -> Zone | None:
    named = None if _TAKES_AN_AMOUNT.match(f"{name} {rest}") else zone_named(name)
    has_a_criterions_label = entry.label in guide.labels and entry.label not in guide.rule_labels
    if (
        has_a_criterions_label
        and rest
        and entry.block.kind != "heading"
        and (named in ("notes", "totals") or len(entry.label) > 2)
    ):
        return None
    if entry.block.kind == "heading":
        is_title = entry.index == 0 and named == "notes"
        return None if is_title else named
    if named in RULE_ZONES:
        is_a_verdict = name == "fail" and bool(_POINTS_THEN_WORDS.match(rest))
        stands_alone = named == "deductions" or (rest[:1] in _ENDS_A_NAME and not is_a_verdict)
        return named if stands_alone and not _is_one_rule(entry, name, rest, named, zone) else None
    is_a_title = not rest.strip(":") or (named == "notes" and rest.startswith(":") and not _THEN_A_MARK.match(rest))
    return named if entry.block.kind == "text" and is_a_title else None


def _is_one_rule(entry: Entry, name: str, rest: str, named: Zone | None, zone: Zone) -> bool:
    """`- Automatic fail: not triggered` is one of a list, and does not open another."""
    if not _is_listed(entry):
        return False
    says_more = name.startswith("the ") or bool(_WORD.search(without_brackets(_NONE.sub("", rest))))
    return says_more or (not entry.below and (zone in RULE_ZONES or named != "deductions"))


def _is_listed(entry: Entry) -> bool:
    return entry.block.kind in ("item", "row")
