"""The figures in a line of text, sentence by sentence."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import zip_longest

from rubricary.reading.inline import BOLD, QUOTATION
from rubricary.reading.numbers import NUMBER, NUMBER_OR_WORD, UNIT, to_decimal
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.figures.figure import (
    ANY_NAME,
    BEFORE_A_STEP,
    BEFORE_DEDUCTIONS,
    DEDUCTED,
    LOOKALIKE,
    SUBTOTAL,
    Figure,
    Rank,
    name_of,
)
from rubricary.reading.worksheet.figures.sums import ARITHMETIC
from rubricary.reading.worksheet.figures.values import (
    Value,
    end_of_sum,
    is_hedged,
    named_figure,
    number_of,
    out_of,
    values_in,
)
from rubricary.reading.worksheet.rounds import ASIDE, Rounds
from rubricary.reading.worksheet.zones import RULE_ZONES

_MOST_SENTENCES = 40
# In characters. Without a limit, every name in a long line would read to the end of it.
_LONGEST_SUM = 2000

SENTENCE_BREAK = re.compile(r"(?<=[^\d\s])\.\s|(?<=\d)\.\s(?=\D)|[;!]\s|\s[·•]\s")
# `seven out of ten`
_IN_WORDS = re.compile(rf"({NUMBER_OR_WORD})(?: points| marks)? out of ({NUMBER_OR_WORD})")
# `score out of 10: 7`
_MAXIMUM_FIRST = re.compile(rf"^(\W*[a-z ]{{3,20}}?),? out of ({NUMBER}): ({NUMBER})")
# `score: max 10  got 7`
_MAX_THEN_GOT = re.compile(r"^(\W*score\W*)max \d+\s+got\b")
# `final_score: 7`
_SNAKE_CASE_KEY = re.compile(r"[a-z]+_[a-z_]+ ?[:=]")
# `total ..... 7`
_DOT_LEADER = re.compile(r"^([a-z ]{1,30}?) ?(?:\.{3,}|…) ?(?=\d)")
_FRACTION = re.compile(r"\d ?(?:/|of|out of) ?\d")
# `(7/10)`, `(before the cap)`, `(after deductions)`
_TELLING_ASIDE = re.compile(rf"\((?:{NUMBER}(?: ?/ ?| (?:points |marks )?of ){NUMBER}|{BEFORE_A_STEP}|after \w+)\)")
# What stands before the name in `a fair score` and `3 points`.
_WORD_OR_NUMBER = re.compile(r"[a-z]{2}|\d $")
# `= 7`, `min = 5`
_OPENS_WITH_STEP = re.compile(r"(?:min|max) ?=|\W*(?:=|→|->)")
_SUBTRACTION = re.compile(
    rf"(?<![-+] ){NUMBER}(?: earned,?)?(?:(?: ?- ?|,? less |,? minus ){NUMBER}){{1,8}}"
    r"(?= ?(?:=|→)|,? (?:so|is|gives|leaves|makes) )"
)
_EARNED_AND_TAKEN = re.compile(
    rf"\bearned(?:,|,? and| -)? ({NUMBER_OR_WORD}){UNIT}? (?:taken|off|deducted|lost|docked)\b"
)
_TERM = re.compile(NUMBER)
_MORE_TO_COME = re.compile(r"\b(?:less|minus|before|then)\b")
# What follows the value in `9/10 before the cap`.
_QUALIFIER = re.compile(r" (?:[a-z]+ )?(?:before|on the crit|raw|if|would|without|last|in [vr]\d)")
# What stands before the value in `my call: 7/10`.
_ONLY_CAPTION = re.compile(r"[^a-z]*(?:[a-z ]{1,20}: ?)?")


def figures_in_line(entry: Entry, most: Decimal, rounds: Rounds, *, under_total: bool) -> Iterator[Figure]:
    """`most` is the rubric's maximum. `under_total`: the line above is a heading such as `Total`."""
    text = _normalised(entry)
    # `Scoring (10 points)` gives the maximum.
    if entry.heads == "marks" and "got" not in entry.text and not _FRACTION.search(text):
        return
    sentences = SENTENCE_BREAK.split(ASIDE.sub(_if_telling, text))[:_MOST_SENTENCES]
    for place, sentence in enumerate(sentences):
        yield from _Sentence(sentence, entry, most, rounds, is_first=place == 0, under_total=under_total).figures()


def _normalised(entry: Entry) -> str:
    text = entry.text.replace(BOLD, "").replace("\n", " ")
    if '"' in text:
        text = QUOTATION.sub('""', text)
    if " out of " in text:
        text = _MAXIMUM_FIRST.sub(r"\1: \3/\2", text)
        text = _IN_WORDS.sub(lambda words: f"{to_decimal(words[1])}/{to_decimal(words[2])}", text)
    if entry.block.kind == "field" or _SNAKE_CASE_KEY.match(text):
        text = text.replace("_", " ")
    return _MAX_THEN_GOT.sub(r"\1", _DOT_LEADER.sub(r"\1: ", text))


def _if_telling(aside: re.Match[str]) -> str:
    """Most asides hold other rounds and workings."""
    return aside[0][1:-1] if _TELLING_ASIDE.fullmatch(aside[0]) else ""


@dataclass(slots=True)
class _Sentence:
    text: str
    entry: Entry
    most: Decimal
    rounds: Rounds
    is_first: bool
    under_total: bool

    def figures(self) -> list[Figure]:
        names = [name for name in ANY_NAME.finditer(self.text) if not self._is_hedged(name)]
        named = [figure for pair in zip_longest(names, names[1:]) if (figure := self._named(*pair))]
        if all(figure.kind != "total" for figure in named) and (total := self._unnamed_total(named)):
            named.append(total)
        self._prefer_one_out_of_all(named)
        has_total = any(figure.kind == "total" for figure in named)
        return [*self._taken_off(), *named] if has_total or "earned" in self.text else named

    def _prefer_one_out_of_all(self, figures: list[Figure]) -> None:
        """`6 - 7 = -1, recorded as 0/15` ends with its result, whatever words lead to it."""
        totals = [figure for figure in figures if figure.kind == "total"]
        last = values_in(self.text)[-1:]
        if (
            totals
            and all(total.out_of is None for total in totals)
            and last
            and self._is_score(last[0])
            and not self._is_hedged(last[0])
        ):
            totals[-1].value, totals[-1].out_of = number_of(last[0]), self.most

    def _taken_off(self) -> list[Figure]:
        """The 3 of `10 - 2 - 1 = 7`."""
        if taken := _EARNED_AND_TAKEN.search(self.text):
            return [Figure("deducted", to_decimal(taken[1]), self.entry)]
        found = _SUBTRACTION.search(self.text)
        if found is None or self._is_hedged(found):
            return []
        first, *terms = (to_decimal(term) for term in _TERM.findall(found[0]))
        # `10 - 3` may count down from the maximum, and so take off what the marks lost.
        return [] if first == self.most else [Figure("deducted", sum(terms, Decimal(0)), self.entry)]

    def _is_hedged(self, found: re.Match[str]) -> bool:
        return is_hedged(self.text, found.start(), self.rounds)

    def _named(self, name: re.Match[str], following: re.Match[str] | None) -> Figure | None:
        """A name in the middle of a sentence may be a chance word, so its figure must show more."""
        figure = named_figure(name_of(name), self._text_after(name, following), self.entry, self.most)
        if figure is None or self._opens_clause(name):
            return figure
        if name[0].startswith(("final", "total")) or self.text.startswith(":", name.end()):
            return figure if figure.kind == "total" or figure.out_of else None
        figure.rank = Rank.MENTIONED
        return figure if figure.out_of == self.most else None

    def _opens_clause(self, name: re.Match[str]) -> bool:
        start = self.text.rfind(",", 0, name.start()) + 1
        return not _WORD_OR_NUMBER.search(self.text, start, name.start())

    def _text_after(self, name: re.Match[str], following: re.Match[str] | None) -> str:
        """As far as the next name, unless that is a term of this one's sum: `total: 9 earned - 2 deducted = 7`."""
        if following is None:
            return self.text[name.end() :]
        is_term = name_of(name) is not SUBTOTAL and name_of(following) in (SUBTOTAL, DEDUCTED)
        qualifies_a_value = (
            name_of(following) in (LOOKALIKE, BEFORE_DEDUCTIONS) and self.text[following.start() - 2].isdigit()
        )
        if qualifies_a_value and name_of(name).kind == "total":
            return self.text[name.end() : following.start() + _LONGEST_SUM]
        if is_term and self.text.find("=", following.start()) >= 0:
            return self.text[name.end() : following.start() + _LONGEST_SUM]
        return self.text[name.end() : following.start()]

    def _unnamed_total(self, named: list[Figure]) -> Figure | None:
        values = [value for value in values_in(self.text) if not self._is_hedged(value)]
        if not values:
            return None
        return self._worked_out(values[0], named) or self._out_of_most(values, named) or self._headed(values[0])

    def _worked_out(self, first: Value, named: list[Figure]) -> Figure | None:
        """`9 - 2 = 7`"""
        starts_from_subtotal = bool(named) and named[0].kind == "earned"
        if not (starts_from_subtotal or ARITHMETIC.match(self.text) or _OPENS_WITH_STEP.match(self.text)):
            return None
        last = end_of_sum(self.text, first)
        if last is None or (named and last is first) or _is_among(last, named):
            return None
        if _MORE_TO_COME.search(self.text[last.end() :]) or self._may_add_up_deductions(last):
            return None
        return Figure("total", number_of(last), self.entry, Rank.STANDS_ALONE, out_of(last))

    def _may_add_up_deductions(self, last: Value) -> bool:
        """`-1 + -2 = -3`, or any sum in a list of deductions, unless it is out of something."""
        if last["of"] or self.entry.zone not in RULE_ZONES:
            return False
        return self.entry.block.kind != "text" or self.text.startswith("-")

    def _out_of_most(self, values: list[Value], named: list[Figure]) -> Figure | None:
        """`A solid 7/10`"""
        scores = [value for value in values if self._is_score(value) and not _is_among(value, named)]
        if not scores:
            return None
        rank = Rank.STANDS_ALONE if self._stands_out(scores) else Rank.MENTIONED
        return Figure("total", number_of(scores[-1]), self.entry, rank, self.most)

    def _is_score(self, value: Value) -> bool:
        return out_of(value) == self.most and not _QUALIFIER.match(self.text, value.end())

    def _stands_out(self, scores: list[Value]) -> bool:
        opens_line = self.is_first and bool(_ONLY_CAPTION.fullmatch(self.text, 0, scores[0].start()))
        is_title = self.entry.index == 0 or self.entry.block.kind == "heading"
        return opens_line or is_title or f"{BOLD}{scores[-1]['n']}" in self.entry.text

    def _headed(self, value: Value) -> Figure | None:
        """A number alone, under the heading `Total`."""
        is_alone = not self.text[: value.start()].strip() and not self.text[value.end() :].strip(" .")
        if self.under_total and self.is_first and is_alone:
            return Figure("total", number_of(value), self.entry, Rank.CALLED_TOTAL, out_of(value))
        return None


def _is_among(value: Value, figures: list[Figure]) -> bool:
    number = number_of(value)
    return any(figure.value == number for figure in figures)
