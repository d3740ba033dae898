"""The ways in which a rubric line states its points."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import Literal, NamedTuple

from rubricary.reading.inline import balanced, simplify
from rubricary.reading.numbers import NUMBER, NUMBER_OR_WORD, UNIT, to_decimal


class Points(NamedTuple):
    """`text` is the line without them. Unless `certain`, the number may be a part of the text."""

    value: Decimal
    text: str
    certain: bool


_DASH = r"[-–—−‒‑]"
_STAR = r"[*_`]{0,3}"
_AMOUNT = (
    rf"{_STAR}(?:(?:max(?:imum)?\.?|up to|out of|worth|total|weight|points|pts|marks)[:=]? ?|0 ?(?:{_DASH}|to) ?"
    rf"|(?:_+|\?|\.\.+| )? ?/ ?)?\+?(?P<n>{NUMBER})"
)
_AFTER = r"(?: (?:max(?:imum)?|total|possible|available|in all))?"
_BARE = rf"{_AMOUNT}{UNIT}?{_AFTER}{_STAR}"
_WITH_UNIT = rf"{_AMOUNT}{_STAR}{UNIT}\.?{_AFTER}{_STAR}"
_BRACKETED = rf"[(\[{{]{_BARE}[)\]}}]"
_BREAK = rf"(?:[ \t]{_DASH}{{1,2}}[ \t]|[–—]|[:=→|,·~]{_STAR}[ \t]?|->|\.\.\.|…|[ \t][ \t]|\t)"

# In order of trust: (pattern, whether the number is surely the points).
_NOTATIONS = tuple(
    (re.compile(pattern, re.IGNORECASE), certain)
    for pattern, certain in (
        (rf"^{_STAR}{_BRACKETED}", True),  # (2) text
        (rf"^{_WITH_UNIT}(?: for\b)?", True),  # 2 pts: text
        (rf"^\*\*(?P<n>{NUMBER})[:.]?\*\*(?= ?(?:{_DASH}|[:|·])| [A-Z])", True),  # **2** - text
        (
            rf"^(?:(?:award|give) )?(?:up to )?(?P<n>{NUMBER_OR_WORD}) (?:points?|marks?)(?: for\b)?",
            True,
        ),  # Two marks for text
        (rf"^{_STAR}(?:\+|(?:_+|\?) ?/ ?)(?P<n>{NUMBER}){_STAR}", True),  # +2 text, __/2 text
        (rf"[(\[]{_WITH_UNIT}(?=[,;:)\]])[)\]]?", True),  # text (2 pts): more text
        (rf"{_BRACKETED}[*_.: ]{{0,9}}$", True),  # text (2)
        (rf"(?:{_BREAK}|\. ){_WITH_UNIT}(?=$|[.:;,]| {_DASH}| [(|·])", True),  # text - 2 points
        (rf"(?<!\d) {_STAR}(?:(?:_+|\?|\[ ?\]) ?)?/ ?(?P<n>{NUMBER}){UNIT}?{_STAR}$", True),  # text __/2
        (rf"(?<!\w){_BRACKETED}(?={_STAR}(?:[.:]| {_DASH}|\n))", True),  # text (2): more text
        (rf" {_WITH_UNIT}\.?$", True),  # text 2 points
        (
            rf"(?:[(,]|{_BREAK}| is worth) ?(?:worth )?(?P<n>{NUMBER_OR_WORD}) (?:points?|marks?)\)?\.?$",
            True,
        ),  # text (two marks)
        (rf"^{_BARE}(?=:|[ \t](?:{_DASH}|[|·])[ \t])", False),  # 2 - text
        (rf"{_BREAK}[ \t]?{_BARE}[.:]?{_STAR}$", False),  # text: 2
        (rf"^{_BARE}(?=[:|]|[ \t])", False),  # 2 text
        (rf" {_BARE}$", False),  # text 2
    )
)
_DIGIT = re.compile(r"[\d½¼¾]|mark|point")
_TOTAL = re.compile(
    r"\W*(?:(?:the |this )?(?:task |rubric )?(?:is )?(?:scored |marked |graded )?(?:there are|out of|worth)|"
    r"(?:grand |sub-?)?total|sum|max(?:imum)?\.?|full marks|points|marks|possible|available)"
    r"(?: (?:points|marks|score|total|possible|available|is|of|out of))*[\s:=|*/(–—.-]*"
    rf"(?:({NUMBER}){UNIT}?(?: (?:possible|available|in (?:all|total)|total))*(?:\W*$|[.,;(]| [(·|-])|\W*$)"
)
_EACH = re.compile(
    rf"(?:[,;] )?(?<![-–−])(?P<a>{NUMBER_OR_WORD}){UNIT}? (?:each|apiece|(?:per|for each) (?:item|line|criterion|bullet))(?! \w)"
    rf"|\b(?:each|every|all) (?:\w+ ){{0,3}}?(?:is |are )?(?:worth|scores?|earns?|gets?|carr(?:y|ies)) (?P<b>{NUMBER_OR_WORD}){UNIT}",
    re.IGNORECASE,
)
_BOX = re.compile(r"^(?:\[[ xX_]?\]|[☐□])\s*")
_LABEL = re.compile(
    r"(\*{0,2})(?:[\[(](?=[A-Z]))?([A-Z]{1,3}[-.]?\d{1,2}[a-z]?|\d{1,2}[a-k]|\d{1,2}(?:\.\d{1,2}){1,2}|[IVX]{1,4}\.[a-z]|#\d{1,2})"
)
_LABEL_END = re.compile(rf"(\*{{0,2}})(?:[.):\]]| {_DASH}| \|)?(\*{{0,2}})\s+")
_EDGES = " \t\n:–—−-|=→,…·•~"


def stated_maximum(line: str) -> Decimal | Literal[False] | None:
    """The number in a line such as `Total: 20 points`. `None` if it has none; `False` if it is another kind of line."""
    found = _TOTAL.match(text := simplify(line)) or re.match(
        rf"(?:that's )?({NUMBER}){UNIT}? (?:possible|available|in all|in total)\b", text
    )
    return False if found is None else to_decimal(found[1]) if found[1] else None


def without_box(text: str) -> str:
    return _BOX.sub("", text)


def split_label(text: str) -> tuple[str, str]:
    """What may be a code such as `C2` or `1.3` at the start of a line, and the rest."""
    if (code := _LABEL.match(text)) and (end := _LABEL_END.match(text, code.end())):
        return code[2].lstrip("#").lower(), ("" if end[1] or end[2] else code[1]) + text[end.end() :]
    return "", text


@lru_cache(maxsize=512)
def points_in(line: str) -> tuple[Points, ...]:
    """Every reading of a line's points, the most trusted first."""
    if not _DIGIT.search(line):
        return ()
    readings: dict[int, Points] = {}
    for pattern, certain in _NOTATIONS:
        if (found := pattern.search(line)) and found.start("n") not in readings and not _is_negative(found):
            readings[found.start("n")] = Points(to_decimal(found["n"]), _without(found), certain)
    return tuple(readings.values())


def points_each(line: str) -> Points | None:
    """The points that a heading or a sentence hands to each line below it: `Tone (2 points each)`."""
    found = _EACH.search(line) if re.search("(?i)each|every|apiece|per ", line) else None
    if found is None:
        return None
    rest = re.sub(
        r"[,;]? ?\(\)|[,;]? ?\[\]|(?<=\()[,; ]+|[,; ]+(?=\))", "", line[: found.start()] + line[found.end() :]
    )
    return Points(to_decimal(found["a"] or found["b"]), rest.strip(_EDGES), certain=True)


def _is_negative(found: re.Match[str]) -> bool:
    return bool(re.search(r"(?:^|[\s(\[*])[-–—−]$", found.string[: found.start("n")][-2:]))


def _without(found: re.Match[str]) -> str:
    before, after = found.string[: found.start()], found.string[found.end() :]
    if found[0].count("**") % 2:
        before, after = (before + "**", after) if before.count("**") % 2 else (before, "**" + after.lstrip(_EDGES))
    if found[0].count("(") > found[0].count(")"):
        after = "(" + after.lstrip(",;: ")
        before += " "
    elif before.strip(" *"):
        before = re.sub(r"(?<![ .])[ .]*\.\.[ .]*$", "", before).rstrip(_EDGES)
    text = re.sub(r"(?<!\s)\s+\*\*(?=$|[.:\s])", "**", (before + after).replace("****", "").replace("**:**", ":"))
    return balanced(re.sub(r"^\*\*[\s:.–—-]*\*\*|^\.\s", "", text.strip(_EDGES)).strip(_EDGES))
