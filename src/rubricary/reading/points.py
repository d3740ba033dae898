"""The ways in which a rubric line states its points."""

import re
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from rubricary.reading.inline import balanced
from rubricary.reading.numbers import NUMBER, NUMBER_OR_WORD, UNIT, to_decimal

# What is left at the ends of a text when its points are cut off.
SEPARATORS = " \t\n:–—−-|=→,…·•~"


class Points(NamedTuple):
    """`text` is the line without them. Unless `certain`, the number may be a part of the text.

    They are `plain` as `(2) text`, or with their unit.
    """

    value: Decimal
    text: str
    certain: bool
    plain: bool = False


_DASH = r"[-–—−‒‑]"
_STAR = r"[*_`]{0,3}"
_LEAD = (
    r"(?:(?:max(?:imum)?\.?|up to|out of|worth|total|weight|points|pts|marks)[:=]? ?"  # max 2
    rf"|0 ?(?:{_DASH}|to) ?"  # 0-2
    r"|(?:_++|\?|\.{2,200}+| )? ?/ ?)"  # __/2
)
_AMOUNT = rf"{_STAR}{_LEAD}?\+?(?P<n>{NUMBER})"
_AFTER = r"(?: (?:max(?:imum)?|total|possible|available|in all))?"
_BARE = rf"{_AMOUNT}{UNIT}?{_AFTER}{_STAR}"
_WITH_UNIT = rf"{_AMOUNT}{_STAR}{UNIT}\.?{_AFTER}{_STAR}"
_SPELLED = rf"(?P<n>{NUMBER_OR_WORD}) (?:points?|marks?)"
_BRACKETED = rf"[(\[{{]{_BARE}[)\]}}]"
_BREAK = rf"(?:[ \t]{_DASH}{{1,2}}[ \t]|[–—]|[:=→|,·~]{_STAR}[ \t]?|->|\.\.\.|\. \. |…|[ \t][ \t]|\t)"

# In order of trust. The group `n` is the number.
_CERTAIN = (
    rf"^{_STAR}{_BRACKETED}",  # (2) text
    rf"^{_WITH_UNIT}(?: for\b)?",  # 2 pts: text
    rf"^\*\*(?P<n>{NUMBER})[:.]?\*\*(?= ?(?:{_DASH}|[:|·])| [A-Z])",  # **2** - text
    rf"^(?:(?:award|give) )?(?:up to )?{_SPELLED}(?: for\b)?",  # Two marks for text
    rf"^{_STAR}(?:\+|(?:_+|\?) ?/ ?)(?P<n>{NUMBER}){_STAR}",  # +2 text, __/2 text
    rf"^worth (?P<n>{NUMBER}){UNIT}?(?=:)",  # worth 2: text
    rf"^_+ (?:out )?of (?P<n>{NUMBER})",  # __ of 2: text
    rf"[(\[]{_WITH_UNIT}(?=[,;:)\]])[)\]]?",  # text (2 pts): more text
    rf"{_BRACKETED}[*_.: ]{{0,9}}$",  # text (2)
    rf"(?<=\s)[(\[{{]{_BARE}(?=(?:;|,(?= (?:or|half|\d))) [^()]{{1,200}}[)\]}}]\.?$)",  # text (2; 1 if vague)
    rf"\((?P<n>{NUMBER}){UNIT}? (?:out )?of the \d+\){_STAR}$",  # text (4 of the 10)
    rf"(?:{_BREAK}|\. ) ?worth (?P<n>{NUMBER}){UNIT}?(?=$|[.;,]| \()",  # text - worth 2
    rf"(?:{_BREAK}|\. ){_WITH_UNIT}(?=$|[.:;,]| {_DASH}| [(|·])",  # text - 2 points
    rf"(?<!\d) {_STAR}(?:(?:(?:_+|\?|\[ ?\]) ?)?/ ?|_+ (?:out )?of )(?P<n>{NUMBER}){UNIT}?{_STAR}$",  # text __/2
    rf"(?<!\w){_BRACKETED}(?={_STAR}(?:[.:]| {_DASH}|\n))",  # text (2): more text
    rf"(?<!\w){_BRACKETED}(?={_STAR} \([^()]{{1,200}}\)\.?$)",  # text [2] (1 if vague)
    rf"(?<=` )\*\*(?P<n>{NUMBER}){UNIT}\*\*",  # `name` **2p** text
    rf" {_WITH_UNIT}\.?$",  # text 2 points
    rf"(?:[(,]|{_BREAK}| is worth) ?{_STAR}(?:worth )?{_SPELLED}\)?\.?{_STAR}$",  # text (two marks)
)
_POSSIBLE = (
    rf"^{_BARE}(?=:|[ \t](?:{_DASH}|[|·])[ \t])",  # 2 - text
    rf"{_BREAK}[ \t]?{_BARE}[.:]?{_STAR}$",  # text: 2
    rf"^{_BARE}(?=[:|]|[ \t])",  # 2 text
    rf" {_BARE}$",  # text 2
)
_NOTATIONS = tuple((re.compile(each, re.IGNORECASE), each in _CERTAIN) for each in (*_CERTAIN, *_POSSIBLE))
# Every reading needs one of these to itself: a numeral, or the unit after a spelled number.
_SIGN_OF_POINTS = re.compile(r"[\d½¼¾]+|mark|point")
_PLAIN = re.compile(rf"^\**\({NUMBER}\)|(?:points?|pts?|marks?)\b", re.IGNORECASE)
_IN_A_SENTENCE = re.compile(r"\b(?:is|are|gets?|of|worth)$")  # before those of `a try is 5 points`
_MINUS_SIGN = re.compile(r"(?:^|[\s(\[*])[-–—−]$")  # before the number in `(-2)`, but not in `0-2`
_SPACE_BEFORE_BOLD_END = re.compile(r"(?<!\s)\s+\*\*(?=$|[.:\s])")  # **Tone **
_EMPTY_START = re.compile(r"^\*\*[\s:.–—-]*\*\*|^\.\s")  # what `**2 pts -** text` and `(2). text` leave


@lru_cache(maxsize=512)
def points_in(line: str) -> tuple[Points, ...]:
    """Every reading of a line's points, the most trusted first."""
    if not _SIGN_OF_POINTS.search(line):
        return ()
    most_readings = len(_SIGN_OF_POINTS.findall(line.lower()))
    readings: dict[int, Points] = {}  # by the number's place in the line
    for pattern, certain in _NOTATIONS:
        found = pattern.search(line)
        if found and found.start("n") not in readings and not _is_negative(found):
            is_set_apart = found[0][0] != " " or not _IN_A_SENTENCE.search(line, 0, found.start())
            plain = certain and is_set_apart and bool(_PLAIN.search(line, *found.span()))
            readings[found.start("n")] = Points(to_decimal(found["n"]), _text_around(found), certain, plain)
        if len(readings) == most_readings:
            break
    return tuple(readings.values())


def certain_points_in(line: str) -> tuple[Points, ...]:
    return tuple(points for points in points_in(line) if points.certain)


def _is_negative(found: re.Match[str]) -> bool:
    return bool(_MINUS_SIGN.search(found.string[: found.start("n")][-2:]))


def _text_around(found: re.Match[str]) -> str:
    """The line without the match, and without the punctuation that only served it."""
    before, after = found.string[: found.start()], found.string[found.end() :]
    if found[0].count("**") % 2:
        # The points took one half of a `**` pair with them.
        before, after = (f"{before}**", after) if before.count("**") % 2 else (before, f"**{after.lstrip(SEPARATORS)}")
    for opening, closing in (("(", ")"), ("[", "]"), ("{", "}")):
        if found[0].count(opening) > found[0].count(closing):
            # `text (2 pts, no half marks)` keeps its bracket.
            return _tidied(f"{before} {opening}{after.lstrip(',;: ')}")
    if before.strip(" *"):
        # The dots of `Is polite ...... 2` go; a full stop stays.
        undotted = before.rstrip(" .")
        before = (undotted if before.count(".", len(undotted)) > 1 else before).rstrip(SEPARATORS)
    return _tidied(before + after)


def _tidied(text: str) -> str:
    if "**" in text:
        text = _SPACE_BEFORE_BOLD_END.sub("**", text.replace("****", "").replace("**:**", ":"))
    return balanced(_EMPTY_START.sub("", text.strip(SEPARATORS)).strip(SEPARATORS))
