"""A category that is marked in one paragraph: `Facts. It names the range, so 2 of 2. There is no mask, 0.`"""

import re
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

from rubricary.model.rubric import Criterion
from rubricary.reading.inline import QUOTATION
from rubricary.reading.numbers import NUMBER, NUMBER_OR_WORD, to_decimal

_LONGEST_PARAGRAPH = 4000


class Clarity(IntEnum):
    """How surely some words give an award."""

    NUMBER = 0
    WORDS = 1
    FRACTION = 2


_UNIT = r"(?:points?|marks?)\b"
# Tried in order at each place. `n` is the award, unless it is `full` or `zero`.
_AWARDS = (
    (
        Clarity.FRACTION,
        rf"(?P<n>{NUMBER_OR_WORD})(?: {_UNIT})?(?: ?/ ?| (?:out )?of (?:the )?)"
        rf"(?P<of>{NUMBER}|{NUMBER_OR_WORD}(?=[.,;]| for\b))(?![\w/])",
    ),
    (Clarity.WORDS, rf"\b(?:the full|(?:so|gets|earns|:) all) (?P<n>{NUMBER_OR_WORD})(?: {_UNIT})?"),
    (
        Clarity.WORDS,
        rf"(?P<full>\b(?:both|full) (?:{_UNIT}|credit)|\b(?:gets|earns) (?:(?:the|its) (?:half )?{_UNIT}|both\b))",
    ),
    (Clarity.WORDS, rf"\b(?:gets|earns) (?P<n>{NUMBER_OR_WORD})(?=[.,;](?!\d))"),
    (Clarity.WORDS, rf"(?P<n>{NUMBER_OR_WORD}) {_UNIT}(?! off| each| deduc)"),
    (
        Clarity.WORDS,
        rf"(?P<zero>\bno (?:{_UNIT}|credit)|\b(?:nothing|none) for\b|\b(?:gets?|earns?|is a) (?:nothing|zero))",
    ),
    (Clarity.NUMBER, rf"\((?P<n>{NUMBER})\)"),
    (
        Clarity.NUMBER,
        r"(?:\b(?:so|gets?|earns?|is|both|g[ai]ve|giving|allow|also|for|the)|[,:;.]|^) ?"
        rf"(?P<n>{NUMBER})(?=[.,;](?!\d)| for | there| as well|$)",
    ),
)
_PATTERNS = tuple((clarity, re.compile(pattern)) for clarity, pattern in _AWARDS)
_END_OF_CLAUSE = re.compile(r"[.;:,](?=\s|$)")
_COMMA = re.compile(r"[,;] (?![^()]{0,200}\))")
# `mask 1 (no reason)`
_SHORT_MARK = re.compile(rf"([A-Za-z][^(),]{{0,40}}) {NUMBER}(?:/{NUMBER})?(?: \([^()]{{0,200}}\))?\.?")
_CODE = re.compile(
    r"(?<![\w.])(?:[a-z]{1,2}\d{1,2}|\d{1,2}[a-h]|\d\.\d|(?<=\()[a-z](?=\))"
    r"|(?:(?<=#)|(?<=item )|(?<=no\. ))\d\d?)(?!\w|\.\d)"
)
_LIST_OF_CODES = re.compile(rf"{_CODE.pattern}(?:\)?(?:,|,? and|,? or| nor) \(?{_CODE.pattern}){{1,20}}")


class Share(NamedTuple):
    """What a paragraph gives one criterion. It `is_plain` if a code or a maximum says which one is meant."""

    criterion: int
    award: Decimal
    words: str
    is_plain: bool


@dataclass(slots=True)
class _Award:
    """`value` is `None` for full marks."""

    clarity: Clarity
    start: int
    end: int
    value: Decimal | None
    out_of: Decimal | None


def short_marks(paragraph: str, members: dict[int, Criterion]) -> list[str]:
    """`range 2, mask 1` or `a 2, b 1`, as a line each."""
    clauses = _COMMA.split(paragraph)
    marks = [found for clause in clauses if (found := _SHORT_MARK.fullmatch(clause))]
    if not len(marks) == len(clauses) == len(members) > 1:
        return []
    if all(len(mark[1]) == 1 for mark in marks):
        return [f"#{index + 1} {mark[0][2:]}" for index, mark in zip(members, marks, strict=True)]
    return clauses


def shares_in(paragraph: str, members: dict[int, Criterion]) -> list[Share]:
    """One for each criterion, in order; or none, unless the clearest awards are just as many and each of them fits."""
    if len(paragraph) > _LONGEST_PARAGRAPH:
        return []
    text = _searchable(paragraph)
    awards = _awards_in(text, members)
    for least in sorted(Clarity, reverse=True):
        chosen = _one_a_clause([award for award in awards if award.clarity >= least], text)
        if shares := _shared_out(chosen, paragraph, text, members):
            return shares
    return []


def coded_in(paragraph: str, criteria: tuple[Criterion, ...]) -> dict[int, Criterion]:
    """The criteria whose codes a paragraph mentions."""
    codes = set(_CODE.findall(_searchable(paragraph[:_LONGEST_PARAGRAPH])))
    return {index: criterion for index, criterion in enumerate(criteria) if criterion.label in codes}


def _searchable(paragraph: str) -> str:
    """The same length of text, in lower case, with nothing to find in a quotation."""
    text = "".join(letter.lower()[0] for letter in paragraph.replace("\n", " ").replace("“", '"').replace("”", '"'))
    return QUOTATION.sub(lambda quote: "q" * len(quote[0]), text)


def _awards_in(text: str, members: dict[int, Criterion]) -> list[_Award]:
    points = {criterion.points for criterion in members.values()}
    labels = {criterion.label for criterion in members.values()}
    awards: list[_Award] = []
    taken: set[int] = set()
    for clarity, pattern in _PATTERNS:
        for found in pattern.finditer(text):
            award = _award(clarity, found)
            if taken.isdisjoint(range(award.start, award.end)) and not _is_a_code(found, labels):
                taken.update(range(award.start, award.end))
                if _could_be_one_of(award, points):
                    awards.append(award)
    return sorted(awards, key=lambda award: award.start)


def _is_a_code(found: re.Match[str], labels: set[str]) -> bool:
    """The 1.2 of `and for 1.2, it found none`."""
    parts = found.groupdict()
    is_named = found.string.endswith(("item ", "no. ", "#"), 0, found.start("n")) if "n" in parts else False
    return (is_named or "." in parts.get("n", "")) and parts["n"] in labels and "of" not in parts


def _award(clarity: Clarity, found: re.Match[str]) -> _Award:
    parts = found.groupdict()
    value = None if "full" in parts else to_decimal(parts.get("n") or "0")
    start = found.start("n") if "n" in parts else found.start()
    return _Award(clarity, start, found.end(), value, to_decimal(parts["of"]) if "of" in parts else None)


def _could_be_one_of(award: _Award, points: set[Decimal]) -> bool:
    if award.out_of is not None:
        return award.out_of in points
    return award.value is None or (award.value <= max(points) and award.value * 4 % 1 == 0)


def _one_a_clause(awards: list[_Award], text: str) -> list[_Award]:
    """`nothing for the mask (0 of 1)` gives its award twice."""
    kept: list[_Award] = []
    for award in awards:
        between = text[kept[-1].end : award.start] if kept else "."
        if _END_OF_CLAUSE.search(between) or " and " in between or award.clarity == kept[-1].clarity:
            kept.append(award)
        elif award.clarity > kept[-1].clarity:
            kept[-1] = award
    return kept


def _shared_out(awards: list[_Award], paragraph: str, text: str, members: dict[int, Criterion]) -> list[Share]:
    if not awards:
        return []
    waiting = list(members.items())
    labels = {criterion.label for criterion in members.values()}
    cuts = [0, *(_cut_between(first, second, text) for first, second in pairwise(awards)), len(text)]
    shares = []
    for award, (start, end) in zip(awards, pairwise(cuts), strict=True):
        outside = f"{text[start : award.start]} {text[award.end : end]}"
        codes = list(dict.fromkeys(code for code in _CODE.findall(outside) if code in labels))
        listed = _LIST_OF_CODES.search(text, start, end)
        if len(codes) > 1 and not (listed and set(codes) <= set(_CODE.findall(listed[0]))):
            return []
        for code in codes or [""]:
            if not waiting or not _fits(award, code, waiting[0][1]):
                return []
            index, criterion = waiting.pop(0)
            value = criterion.points if award.value is None else award.value
            is_plain = bool(code) or award.out_of is not None or len(members) == 1
            shares.append(Share(index, value, paragraph[start:end].strip(" ,;"), is_plain))
    return [] if waiting else shares


def _cut_between(first: _Award, second: _Award, text: str) -> int:
    """At the end of the first one's sentence, or else of its clause."""
    text = text.replace("no. ", "no  ")
    for separator in (". ", "; ", " and ", ", "):
        if (place := text.find(separator, first.end, second.start + 1)) >= 0:
            return place + 1
    return first.end


def _fits(award: _Award, code: str, criterion: Criterion) -> bool:
    is_within = award.value is None or award.value <= criterion.points
    return is_within and code in ("", criterion.label) and award.out_of in (None, criterion.points)
