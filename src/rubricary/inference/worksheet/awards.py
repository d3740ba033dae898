"""What one entry awards to a criterion."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

from rubricary.inference.worksheet.entries import EARNS, NO, PARTLY, YES, Entry
from rubricary.reading.numbers import NUMBER, NUMBER_OR_WORD, UNIT, numbers_in, to_decimal

# What sets a mark apart from the words before it.
APART = r"(?:[→:=|]|(?<!\S)-(?= )|\.{3}|(?<=\S)  |(?<=[).\]])(?= )|^)\s*+"
FRACTION = (
    rf"(?<![-/\d])(?P<part>{NUMBER_OR_WORD}|\bnil\b){UNIT}?\s*(?:/|(?:out )?of(?: a possible| the)?)\s*"
    rf"(?P<whole>{NUMBER_OR_WORD}){UNIT}?(?!/)"
)
AWARDED = r"\b(?:award(?:ed|s)?|scored?|marks?|points|given|got|earned|verdict|result)\b\s*+[:=]?\s*+|\bpartial \("

# What may follow a mark that stands alone, and what shows that a number is none: `1 if vague`, `2 + 1`
_ENDS = r"(?=\s*(?:$|[\n.,;:)(\]→…]|-(?= )|\s\s|[^\x00-\x7f]))"
_NOT_A_MARK = r"(?![a-z])(?!\s*(?:if|for (?!the )|when|each|per|[-+]\s*\d|[x×]\s*\d|(?<= )[\d.]+/\d))"
_FRACTION = re.compile(FRACTION)
_STATED = re.compile(rf"(?:{APART}|{AWARDED})[{YES}{NO}{PARTLY} ]*+\+?(?P<n>{NUMBER})(?P<unit>{UNIT})?{_NOT_A_MARK}")
_BARE = re.compile(rf"(?<![^\s])(?!\.\d\d)(?P<n>{NUMBER}){UNIT}?(?![^\s.,;]){_NOT_A_MARK}")
# The points: `(2)`, `[max 2]`, `/2`, `- 2 points`
_BRACKETED = re.compile(
    rf"[(\[]\s*(?:max |/ ?)?(?P<n>{NUMBER}){UNIT}?\s*[)\]]|(?<= )/ ?(?P<blank>{NUMBER})"
    rf"|(?<= )[-·] (?P<dashed>{NUMBER}){UNIT}(?! ?/| of| out)"
)
_WORDS = (
    r"(?P<none>not (?:met|earned|awarded|done)|no (?:credit|marks?|points?)|none|nothing(?: here)?|zero|nil"
    r"|miss(?:ed)?|fail(?:ed)?|no?)"
    r"|(?P<half_point>half a (?:point|mark))|(?P<half>half(?: (?:marks|points?|credit))?)"
    r"|(?P<full>full(?: (?:marks?|points?|credit))?|both (?:points|marks)|y(?:es)?|pass(?:ed)?|met|earned|ok)"
)
_VERDICT = re.compile(rf"(?:{APART}(?:{_WORDS})\b{_ENDS})|(?P<yes>[{YES}])|(?P<cross>[{NO}])")
_LOOSE_VERDICT = re.compile(rf"(?<= )(?:{_WORDS})\b{_ENDS}")
_LEADS_REMARK = re.compile(rf"[\s.:→=(\[{YES}{NO}{PARTLY}-]*")
_ARROW = re.compile(rf"→[\s{YES}{NO}{PARTLY}]*")
_END = re.compile(_ENDS)
_OPEN = re.compile(rf"(?:\?|_{{2,}})\s*(?:/|of)\s*{NUMBER}|[→:]\s*(?:\?|tbd|todo)\s*$")
_QUALIFIES = re.compile(r"\W*(?:half|partial(?:ly)?|partly|part only)\W")
# `not ok`, `none of the 2`
_NEGATED = re.compile(
    r"\b(?:not (?:ok|full|pass)|(?:lost|loses|minus|docked) [\d.]+\W*$|(?:none|half|part) of (?:the |its )?[\d.]+\W*$)"
)
_KEYED_LINE = re.compile(rf"\s*(?:{AWARDED}|→)")

# A number set apart, a box, a word such as `yes`, a number among words, points changed, points as they were, a `?`.
How = Literal["stated", "box", "said", "terse", "overwritten", "copied", "blank"]


class Award(NamedTuple):
    """`value` is `None` for a blank, and `out_of` the maximum that the line states.

    It stands from `start` to `end` on its line. `after` is where the criterion's own words end.
    """

    value: Decimal | None
    how: How
    end: int
    out_of: Decimal | None = None
    start: int = 0
    after: int = 0

    @property
    def is_explicit(self) -> bool:
        return self.how in ("stated", "box")

    @property
    def shows_points_changed(self) -> bool:
        return self.how == "overwritten" or (self.how == "stated" and self.out_of is None)


def read_award(entry: Entry, after: int, points: Decimal, below: Iterable[str]) -> Award | None:
    """`after` is where the criterion's own words end. `below` is the lines under the entry, as own words."""
    award = _leading(entry, after) or _trailing(entry, after, points, below)
    return award._replace(after=after) if award else None


def _leading(entry: Entry, after: int) -> Award | None:
    """`(1/2) text`, `[1] (2) text`, or a blank."""
    text = entry.text
    may_open = after == entry.start and entry.block.kind != "row"
    if found := _FRACTION.search(text, 0, entry.start) or (_FRACTION.match(text, after) if may_open else None):
        return _from_fraction(found)._replace(end=max(after, found.end()), start=0)
    if len(numbers := numbers_in(" ".join(each[0] for each in _BRACKETED.finditer(text, 0, entry.start)))) == 2:
        return Award(numbers[0], "stated", after, numbers[1])
    return Award(None, "blank", len(text)) if _OPEN.search(text) else None


def _trailing(entry: Entry, after: int, points: Decimal, below: Iterable[str]) -> Award | None:
    text = entry.text
    priced = _BRACKETED.search(text, 0, entry.start) or _priced(text, after, points)
    out_of = _price(priced) if priced else None
    if priced and priced.end() > after:
        text = text[: priced.start()] + ")".rjust(len(priced[0])) + text[priced.end() :]
        after = after if entry.text[after : priced.start()].strip(" .:-") else priced.end()
    # `[x] text - half, 1 pt` has a box, but goes on to give its award.
    is_qualified = _QUALIFIES.match(text, after) or _QUALIFIES.match(text, priced.end() if priced else after)
    has_box = entry.sign in EARNS
    award = next(_on_line(text, after, points, has_box=has_box), None)
    award = award or (_terse(text, after, points, has_box=has_box) if is_qualified else None)
    if award := award or _below(below, points, after, has_box=has_box):
        return award._replace(out_of=out_of if award.out_of is None or out_of not in (None, points) else award.out_of)
    if out_of is not None and out_of < points:
        return Award(out_of, "overwritten", after)
    if has_box:
        return Award(points * EARNS[entry.sign], "box", after, out_of)
    if award := _terse(text, after, points, has_box=False):
        return award._replace(out_of=out_of)
    return Award(out_of, "copied", after, out_of) if out_of is not None else None


def _price(found: re.Match[str]) -> Decimal:
    return to_decimal(found["n"] or found["blank"] or found["dashed"])


def _priced(text: str, after: int, points: Decimal) -> re.Match[str] | None:
    """The points after the words. A square bracket with another number is a citation."""
    for found in _BRACKETED.finditer(text, after):
        follows_words = found[0][0] == "(" and not text[after : found.start()].strip(" .:-")
        if follows_words or _price(found) == points:
            is_whole = found["blank"] and text[: found.start()].rstrip()[-1:].isdigit()
            return None if is_whole or "→" in text[after : found.start()] else found
    return None


def _on_line(text: str, after: int, points: Decimal, *, has_box: bool) -> Iterator[Award]:
    """Beside a box, only what opens the remark or follows an arrow, and stands alone, is an award."""
    rest = text[after:]
    arrow = found.end() if (found := _ARROW.search(rest)) else -1
    stated = [*_fractions(rest, points), *_numbers(rest, points), *_verdicts(_VERDICT, rest, points, has_box=has_box)]
    for award in sorted(stated, key=lambda award: (award.how == "said", award.start != arrow, award.start, -award.end)):
        is_pointed_at = _LEADS_REMARK.fullmatch(rest, 0, award.start) or award.start == arrow
        if not has_box or (is_pointed_at and (_END.match(rest, award.end) or award.how == "said")):
            yield award._replace(start=after + award.start, end=after + award.end)


def _fractions(text: str, points: Decimal) -> Iterator[Award]:
    """One of another whole counts only as the first thing said, where it shows that the points differ."""
    for found in _FRACTION.finditer(text):
        is_first = _LEADS_REMARK.fullmatch(text, 0, found.start()) and _END.match(text, found.end())
        if to_decimal(found["whole"]) == points or is_first:
            yield _from_fraction(found)


def _from_fraction(found: re.Match[str]) -> Award:
    return Award(to_decimal(found["part"]), "stated", found.end(), to_decimal(found["whole"]), found.start())


def _numbers(text: str, points: Decimal) -> Iterator[Award]:
    for place, found in enumerate(_STATED.finditer(text)):
        value, stands_alone = to_decimal(found["n"]), bool(_END.match(text, found.end()))
        is_possible = value <= points or (stands_alone and value <= 3 * points and not place)
        if is_possible and not _FRACTION.match(text, found.start("n")):
            is_stated = stands_alone or not text[: found.start("n")].strip(" :→-)")
            yield Award(value, "stated" if is_stated else "terse", found.end(), start=found.start("n"))


def _verdicts(pattern: re.Pattern[str], text: str, points: Decimal, *, has_box: bool) -> Iterator[Award]:
    """Words in a remark never outrank a box, but a sign does."""
    values = {"full": points, "yes": points, "half": points / 2, "half_point": Decimal("0.5")}
    for found in pattern.finditer(text):
        name = found.lastgroup or ""
        if not has_box or name in ("yes", "cross"):
            yield Award(values.get(name, Decimal(0)), "said", found.end(), start=found.start(name))


def _below(lines: Iterable[str], points: Decimal, after: int, *, has_box: bool) -> Award | None:
    """A line of its own, such as `Awarded: 1`, or one that opens with the award."""
    for place, line in enumerate(lines):
        keyed = _KEYED_LINE.match(line)
        for award in _on_line(line, 0, points, has_box=False) if keyed or not place else ():
            opens = _LEADS_REMARK.fullmatch(line, keyed.end() if keyed else 0, award.start)
            is_clear = keyed or (_END.match(line, award.end) and (not has_box or award.out_of == points))
            if opens and is_clear:
                return award._replace(start=after, end=after)
    return None


def _terse(text: str, after: int, points: Decimal, *, has_box: bool) -> Award | None:
    """A number or a verdict that nothing sets apart: `polite 2`, `brief yes`."""
    if _NEGATED.search(text, after):
        return None
    numbers = [found for found in _BARE.finditer(text, after) if to_decimal(found["n"]) <= points]
    if found := next((each for each in numbers if _END.match(text, each.end())), None) or next(iter(numbers), None):
        how: How = "stated" if _END.match(text, found.end()) else "terse"
        return Award(to_decimal(found["n"]), how, found.end(), start=found.start())
    return next(_verdicts(_LOOSE_VERDICT, " " * after + text[after:], points, has_box=has_box), None)
