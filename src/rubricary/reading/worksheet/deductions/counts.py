"""How many times a line applies its deduction."""

import math
import re
from collections.abc import Sequence
from decimal import Decimal
from typing import NamedTuple

from rubricary.model.rubric import Deduction
from rubricary.reading.inline import BOLD
from rubricary.reading.worksheet.deductions.mention import Mention
from rubricary.scoring import cost

# How often a deduction for `each` fault may have been meant, by a line that does not say.
_UNSAID_COUNTS = (2, 3, 4)
# `made the same call 5 times -1`: the count may be the fault itself.
_TIMES_THEN_AMOUNT = re.compile(r" times,? -[\d.]+\W*$")


class Counts(NamedTuple):
    """What a line can mean, the plainest first; and the `rivals` that it does not say, but cannot rule out."""

    meant: Sequence[int]
    rivals: Sequence[int] = ()


def drifted_amount(mention: Mention, rule: Deduction) -> Decimal | None:
    """An amount that the line takes, and that no number of occurrences would cost."""
    if rule.kind != "points" or not rule.points:
        return None
    others = _other_amounts(mention, rule)
    if not others or _count_by_amount(mention, rule):
        return None
    if mention.verdict.times is not None and not _has_odd_price(mention, rule):
        return None
    # A later amount in the line may be only evidence.
    is_taken = mention.verdict.amounts[0] == others[0] or mention.restates_amount
    return others[0] if is_taken else None


def counts_of(mention: Mention, rule: Deduction) -> Counts:
    """The surest sign decides: `×2`, then the amount taken, then further lines, then words."""
    if rule.kind != "points" or not rule.points:
        return Counts([1])
    verdict, by_amount = mention.verdict, _count_by_amount(mention, rule)
    if verdict.times is not None and not _has_odd_price(mention, rule):
        return _from_times(mention, rule, verdict.times, by_amount)
    if by_amount:
        return _from_amount(mention, rule, by_amount)
    if mention.repeated:
        return _sure_or_once(1 + mention.repeated, is_sure=rule.repeats)
    if mention.entry.cell("award", "lost") and verdict.amounts[-1:] == [rule.points] and _has_only_one_amount(mention):
        return Counts([1])
    if verdict.said_times and not mention.restates_amount:
        return _from_words(mention, rule, verdict.said_times)
    if verdict.said_times and verdict.said_times > 1 and rule.repeats:
        return Counts([verdict.said_times, 1])
    return _from_silence(mention, rule)


def _has_only_one_amount(row: Mention) -> bool:
    """A row's `-1` is what was taken, unless its count stands beside it."""
    return row.is_effect and row.entry.cell("award", "lost").strip(BOLD).lstrip("-").replace(".", "").isdigit()


def _other_amounts(mention: Mention, rule: Deduction) -> list[Decimal]:
    return [amount for amount in mention.verdict.amounts if amount and amount != rule.points]


def _has_odd_price(mention: Mention, rule: Deduction) -> bool:
    """`-3 ×2`, for a rule of 2."""
    if not _other_amounts(mention, rule) or _count_by_amount(mention, rule):
        return False
    return mention.verdict.amounts[0] != rule.points


def _count_by_amount(mention: Mention, rule: Deduction) -> int | None:
    """`-6`, for a rule of 2 each, is three times. The last such amount counts."""
    assert rule.points
    can_repeat = rule.repeats or mention.verdict.times or mention.verdict.said_times
    for amount in reversed(_other_amounts(mention, rule)):
        if amount == rule.limit or (can_repeat and amount % rule.points == 0):
            return math.ceil(amount / rule.points)
    return None


def _from_times(mention: Mention, rule: Deduction, times: int, by_amount: int | None) -> Counts:
    if by_amount and cost(rule, by_amount) != cost(rule, times):
        return Counts([times, by_amount])
    said = mention.verdict.said_times
    return Counts([times + mention.repeated], [said] if said and said != times else [])


def _from_amount(mention: Mention, rule: Deduction, count: int) -> Counts:
    said = mention.verdict.said_times
    if said and cost(rule, said) == cost(rule, count):
        return Counts([said])
    is_final = mention.restates_amount or mention.verdict.concludes or bool(mention.entry.cells)
    is_taken = is_final or mention.verdict.amounts[0] != rule.points
    return Counts([count] if is_taken else [count, 1])


def _from_words(mention: Mention, rule: Deduction, said: int) -> Counts:
    """`it apologised twice and left` may be only a remark, under a rule that is not for `each`."""
    if mention.is_effect and not rule.repeats:
        return Counts([1])
    if mention.is_effect and mention.has_own_words and _TIMES_THEN_AMOUNT.search(mention.entry.text):
        return _sure_or_once(said, is_sure=said == 1)
    closes_line = mention.entry.text.rstrip(f".){BOLD}").endswith(("twice", "times"))
    return _sure_or_once(said, is_sure=rule.repeats or said == 1 or closes_line)


def _from_silence(mention: Mention, rule: Deduction) -> Counts:
    """With no count it is once, though the evidence may tell of more."""
    is_complete = mention.verdict.concludes or mention.is_copy or mention.restates_amount or mention.is_effect
    if is_complete or not rule.repeats:
        return Counts([1])
    if mention.has_own_words and not mention.verdict.symbol and mention.entry.text.rstrip(".").endswith(" each"):
        # `moved 61 and 62, -1 each`
        return Counts([*_UNSAID_COUNTS, 1])
    if mention.verdict.symbol == "ticked":
        return Counts([1], _UNSAID_COUNTS)
    said = sorted({count for count in mention.verdict.counts if count > 1})
    return Counts([1, *said], [count for count in _UNSAID_COUNTS if count not in said])


def _sure_or_once(count: int, *, is_sure: bool) -> Counts:
    return Counts([count] if is_sure else [1, count])
