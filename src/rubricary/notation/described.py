"""The rubric that a plain worksheet describes by its own lines. Only the fingerprint that it recorded can prove one."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import groupby, product
from typing import TypeVar

from msgspec.structs import replace

from rubricary.model.rubric import UNCATEGORISED, Category, Criterion, Deduction, Rubric, worth_of
from rubricary.notation.lines import lines_of, split_notes
from rubricary.notation.worksheets import COUNT, MARK, RULING
from rubricary.notation.writer import rule_line
from rubricary.reading.inline import unlinked
from rubricary.reading.numbers import to_decimal
from rubricary.reading.rules import read_rule

Item = TypeVar("Item", Criterion, Deduction)

_CATEGORY = re.compile(r"#{3,} +(.*?)(?: +\((\d+(?:\.\d+)?)\))?")
_ENDINGS = (re.compile(rf"{COUNT}$"), re.compile(rf"(?:{COUNT}| [—–] ).*"))


def described_rubrics(text: str, today: Rubric) -> Iterator[Rubric]:
    """Each way of telling a line's text from its remark. Guidance and weights are taken from `today`."""
    known_criteria = {unlinked(each.text): each for each in today.criteria}
    known_rules = {rule_line(each): each for each in today.deductions}
    for ending, trusts_today in product(_ENDINGS, (False, True)):
        criteria: list[Criterion] = []
        rules: list[Deduction] = []
        category = UNCATEGORISED
        for line in lines_of(split_notes(text)[0]):
            if heading := _CATEGORY.fullmatch(line.text):
                category = heading[1]
            elif mark := MARK.fullmatch(line.text):
                own = _own_text(mark["text"], ending, [*known_criteria] if trusts_today else [])
                known = known_criteria.get(own) or Criterion("", "", own, Decimal(0), 0)
                criteria.append(replace(known, category=category, points=to_decimal(mark["points"])))
            elif ruling := RULING.fullmatch(line.text):
                own = _own_text(ruling["text"], ending, [*known_rules] if trusts_today else [])
                rules += filter(None, [known_rules.get(own) or read_rule(own, 0)])
        yield _rubric(today, _with_terms(criteria, today.criteria), _with_terms(rules, today.deductions))
        yield _rubric(today, criteria, rules)
        yield _rubric(today, _unguided(criteria), _unguided(rules))


def shows_its_prices(text: str, rubric: Rubric) -> bool:
    """Whether a plain worksheet that fits `rubric` would score the same under any other rubric that it fits."""
    lines = [line.text for line in lines_of(split_notes(text)[0])]
    # A weight shows only in what a category is worth.
    sums = [to_decimal(heading[2]) for heading in map(_CATEGORY.fullmatch, lines) if heading and heading[2]]
    if rubric.is_weighted or (sums and sum(sums) != rubric.max):
        return False
    # A limit at the end of a line could pass for a remark.
    applied = (ruling["text"] for ruling in map(RULING.fullmatch, lines) if ruling and ruling["box"] in ("x", "X"))
    prices = {(rule.kind, rule.points, rule.limit) for rule in rubric.deductions}
    rules = (read_rule(_ENDINGS[1].sub("", line), 0) for line in applied)
    return all(rule and (rule.kind, rule.points, rule.limit) in prices for rule in rules)


def _rubric(today: Rubric, criteria: list[Criterion], rules: list[Deduction]) -> Rubric:
    groups = groupby(criteria, key=lambda each: each.category)
    categories = tuple(Category(name, worth_of(list(own)), 0) for name, own in groups)
    return replace(today, categories=categories, criteria=tuple(criteria), deductions=tuple(rules))


def _unguided(items: list[Item]) -> list[Item]:
    return [replace(item, guidance="") for item in items]


def _own_text(text: str, ending: re.Pattern[str], known: Sequence[str]) -> str:
    return max(filter(text.startswith, known), key=len, default="") or ending.sub("", text)


def _with_terms(items: list[Item], todays: Sequence[Item]) -> list[Item]:
    """A line that has been reworded since has the guidance, the scale and the weight of the next one that is new."""
    texts = {item.text for item in items}
    reworded = (each for each in todays if each.text not in texts)
    return [item if item.line else _as_before(item, next(reworded, item)) for item in items]


def _as_before(item: Item, reworded: Item) -> Item:
    if isinstance(item, Criterion):
        return replace(reworded, text=item.text, category=item.category, points=item.points, source="")
    return replace(item, guidance=reworded.guidance)
