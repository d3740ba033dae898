"""The figures that a grader worked out: totals, subtotals and the sum of the deductions."""

import operator
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import NamedTuple

from rubricary.inference.proposals import Sum
from rubricary.inference.worksheet.awards import FRACTION
from rubricary.inference.worksheet.entries import HIDDEN, SENTENCE, Entry
from rubricary.inference.worksheet.layout import DEDUCTIONS
from rubricary.inference.worksheet.rounds import ASIDE, Rounds
from rubricary.model.rubric import Rubric
from rubricary.reading.numbers import NUMBER, NUMBER_OR_WORD, UNIT, numbers_in, to_decimal
from rubricary.reading.rules import FAIL

_TOTAL_NAME = (
    r"(?:(?:final|overall|recorded|net|grand|total) +(?:score|mark|grade|total|result)"
    r"|total(?: points| marks| awarded)?|score|final|overall|result"
    r"|verdict|mark|grade|net|this round)(?: +after +(?:the )?(?:cap|deductions?|penalties))?"
)
_SUBTOTAL_NAME = (
    r"(?:sub-?total|sum(?: of \w+)?|(?:criteria|points|marks|raw|items|earned)(?: (?:total|sum|score|earned))?"
    r"|(?:\w+ )?(?:before|after) (?:the )?(?:deductions?|penalt\w+|cap))"
)
# A sum's name, up to its figure: `Final score (v2): `, `the criteria come to `
_NAMED = re.compile(
    rf"[\W_]*(?:(?:the|so|and|my) )*(?:(?P<deducted>(?:total )?{DEDUCTIONS}(?: total)?)"
    rf"|(?P<total>{_TOTAL_NAME})|(?P<subtotal>{_SUBTOTAL_NAME}))"
    r"[\s:=→|.-]{0,80}?(?:\([^()]{0,20}\)[\s:=→]*)?(?:(?:is|of|at|as|to|are|comes? to|adds? up to) +)?"
    rf"(?=-?(?:{NUMBER_OR_WORD}))"
)
_ONLY_TOTAL_NAME = re.compile(rf"\W*{_TOTAL_NAME}\W*")
_TOTAL_WITHIN = re.compile(rf"\b(?:total|score|final)(?: is|:| =)? +(?P<n>{NUMBER}){UNIT}?(?=\s*(?:$|[,(]))")
_DEDUCTED_WITHIN = re.compile(rf", {DEDUCTIONS}:? -?(?P<n>{NUMBER})(?=,|\s*$)")
_FAILED = re.compile(rf"[\W_]*{_TOTAL_NAME}[\s:=→|-]+(?:{FAIL}|fail(?:ed)?\b)")
_FIGURE = re.compile(rf"(?P<n>-?(?:{NUMBER_OR_WORD})){UNIT}?")
_STANDS_ALONE = re.compile(r"\s*(?:$|[,.(…]|in all|in total|-(?= \D))")
# `9 - 2`, `9 earned, less 2`, `9 earned and 2 lost`
_SUBTRACTION = re.compile(
    rf"(?<![-\d.(])(?<!\+ )(?P<earned>{NUMBER})(?: earned| ticked)?(?P<taken>(?:,? (?:- |less |minus )\s*{NUMBER})+"
    rf"|(?: and|,) {NUMBER} (?:lost|deducted|(?:taken )?(?:off|away)))(?! ?/)"
)
_ANY_SUBTRACTION = re.compile(rf"{NUMBER},? (?:- |less |minus )\s*{NUMBER}")
_EQUALS = re.compile(rf"(?:=|→|\bso|\bis|\bleaves|capped (?:at|to)|floored (?:at|to))\s*(?P<n>-?{NUMBER})")
_EARNED = re.compile(rf"(?P<n>{NUMBER})(?: earned| ticked| before (?:the )?(?:deductions?|cap))")
_AFTER_CATEGORY = re.compile(rf"(?:[→:)]|earned|[a-z] )\s*(?P<n>{NUMBER})[\s.]*$")
_ADDITION = re.compile(rf"(?<![-+] )(?<![-+]){NUMBER}(?> ?\+ ?{NUMBER})+")
_NOT_SO = re.compile(
    r"\b(?:would|could|otherwise|without|had it|if|from|than|was|were|earlier|against|compared|vs|not|at most|max"
    r"|cap of|pass(?:ing)? (?:mark|score)|threshold|confidence)\b"
)
_OF_THINGS = re.compile(r" +(?:of (?:the|its|them)\b|(?!is|was|as|plus|less|minus|this|thanks)[a-z]+s\b)")
_ARITHMETIC = re.compile(r"\s*[=→]|[-+\d.,½\s()]+=")
_TURN = re.compile(r",|\bbut\b|\bso\b| - ")
_FRACTION = re.compile(FRACTION)
_MOST_NAME_WORDS, _LONGEST_CLAUSE, _PERCENT = 8, 120, 100

# A figure, and where its words start and end.
Found = tuple[Sum, int, int]


def is_sum(entry: Entry) -> bool:
    """Whether the entry opens with the name of a sum, and its figure."""
    return bool(_NAMED.match(entry.text.partition("\n")[0], 0 if entry.label else entry.start))


def names_total(entry: Entry) -> bool:
    return bool(_ONLY_TOTAL_NAME.fullmatch(entry.text))


def category_sum(entry: Entry, rubric: Rubric) -> Iterator[Sum]:
    """What a category's heading says was earned. A lone number that is its maximum was only copied."""
    assert entry.category is not None
    category = rubric.categories[entry.category]
    text = entry.text[entry.start :].partition("\n")[0]
    if (found := _FRACTION.search(text)) and len(text[: found.start()].split()) < _MOST_NAME_WORDS:
        if to_decimal(found["whole"]) == category.max:
            yield Sum("category", to_decimal(found["part"]), entry.line, entry.category)
    elif (found := _AFTER_CATEGORY.search(text)) and not category.name.endswith(f" {found['n']}"):
        is_copied = to_decimal(found["n"]) == category.max and "(" not in text
        if not is_copied:
            yield Sum("category", to_decimal(found["n"]), entry.line, entry.category)


def added_categories(entry: Entry, rubric: Rubric) -> Iterator[Sum]:
    """The terms of a total's `5 + 3 + 1`, where there is one for each category."""
    found = _ADDITION.search(entry.text)
    terms = numbers_in(found[0]) if found else []
    most = [category.max for category in rubric.categories]
    if len(terms) == len(most) and all(map(operator.le, terms, most)):
        yield from (Sum("category", each, entry.line, place) for place, each in enumerate(terms))


def sums_in(entry: Entry, most: Decimal, rounds: Rounds, *, under_total: bool) -> Iterator[tuple[Sum, range]]:
    """Each figure with its place in the entry. A line `under_total` has a heading such as `Final score` above it."""
    for found in SENTENCE.finditer(entry.text):
        text = found[0].replace("\n", " ")
        # Out of 100, a percentage is points.
        text = text.replace("%", " ") if most == _PERCENT and _NAMED.match(text.replace("%", " ")) else text
        for figure, start, end in _Sentence(text, _NAMED.match(text), entry, most, rounds).sums(under_total):
            yield figure, range(found.start() + start, found.start() + end)


class _Sentence(NamedTuple):
    text: str
    named: re.Match[str] | None
    entry: Entry
    most: Decimal
    rounds: Rounds

    def sums(self, under_total: bool) -> Iterator[Found]:
        line = self.entry.line
        if _FAILED.match(self.text):
            yield Sum("total", None, line), 0, 0
        if self.named and self.named["deducted"]:
            yield from self._deducted(self.named.end())
            return
        if found := _DEDUCTED_WITHIN.search(self.text):
            yield Sum("deducted", to_decimal(found["n"]), line), *found.span()
        if subtraction := self._first_real(_SUBTRACTION):
            taken = sum(numbers_in(subtraction["taken"]), Decimal(0))
            yield Sum("subtotal", to_decimal(subtraction["earned"]), line), *subtraction.span()
            yield Sum("deducted", taken, line), *subtraction.span()
        elif earned := self._first_real(_EARNED):
            yield Sum("subtotal", to_decimal(earned["n"]), line), *earned.span()
        yield from self._result(subtraction or self._first_real(_ANY_SUBTRACTION), under_total)

    def _deducted(self, start: int) -> Iterator[Found]:
        """`Deductions: −3 − 2 = −5`. With words after it, an amount is one deduction's own."""
        found = None if any(map(str.isalpha, self.text[start:])) else _EQUALS.search(self.text, start)
        found = found or _FIGURE.match(self.text, start)
        if found and self.text[found.end() :].strip() in ("", "in all", "in total"):
            yield Sum("deducted", abs(to_decimal(found["n"])), self.entry.line), 0, found.end()

    def _result(self, subtraction: re.Match[str] | None, under_total: bool) -> Iterator[Found]:
        """Where the sentence ends up: its last share of the maximum, or else the last number that it works out."""
        named, text = self.named, ASIDE.sub(lambda aside: HIDDEN * len(aside[0]), self.text)
        begins = named.end() if named else subtraction.end() if subtraction else len(text)
        worked = [each for each in _EQUALS.finditer(text, begins) if self._stands(text, each)]
        shares = [each for each in _FRACTION.finditer(text) if self._is_share(text, each)]
        if shares and not (worked and worked[-1].start() > shares[-1].end()):
            found, value, out_of = shares[-1], to_decimal(shares[-1]["part"]), to_decimal(shares[-1]["whole"])
        elif number := worked[-1] if worked else self._lone_number(text, under_total):
            found, value, out_of = number, to_decimal(number["n"]), None
        else:
            return
        is_part = bool(named and named["subtotal"] and not (out_of and found.start() > named.end()))
        category = self.entry.category if is_part else None
        start = 0 if named else min(found.start(), subtraction.start()) if subtraction else found.start()
        figure = Sum("subtotal" if is_part else "total", value, self.entry.line, category, out_of)
        yield figure, start, found.end()

    def _lone_number(self, text: str, under_total: bool) -> re.Match[str] | None:
        """`Total: 7`, `= 7`, `so the score is 7`."""
        first = _FIGURE.match(text, self.named.end()) if self.named else _FIGURE.search(text) if under_total else None
        if first and self._stands(text, first):
            return first
        found = (_EQUALS.search(text) if _ARITHMETIC.match(text) else None) or _TOTAL_WITHIN.search(text)
        return found if found and self._is_real(found.start()) else None

    def _is_share(self, text: str, found: re.Match[str]) -> bool:
        is_of_whole = to_decimal(found["whole"]) == self.most or (self.named and found.start() == self.named.end())
        is_ours = self._is_real(found.start()) and not self.rounds.names_another(text[found.end() :][:8])
        return bool(is_of_whole and is_ours) and not _OF_THINGS.match(text, found.end())

    def _stands(self, text: str, found: re.Match[str]) -> bool:
        return bool(_STANDS_ALONE.match(text, found.end())) and self._is_real(found.start())

    def _first_real(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        return next((found for found in pattern.finditer(self.text) if self._is_real(found.start())), None)

    def _is_real(self, place: int) -> bool:
        return is_real(self.text, place, self.rounds)


def is_real(sentence: str, place: int, rounds: Rounds) -> bool:
    """Whether the clause that leads up to this place is about this round, as it really went."""
    clause = _TURN.split(ASIDE.sub("", sentence[max(place - _LONGEST_CLAUSE, 0) : place]))[-1]
    return not _NOT_SO.search(clause) and not rounds.is_about_another(clause)
