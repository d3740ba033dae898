"""The points that some words take off."""

import re
from decimal import Decimal

from rubricary.reading.inline import BOLD, QUOTATION
from rubricary.reading.numbers import NUMBER, NUMBER_OR_WORD, NUMBER_TAKEN, UNIT, to_decimal

# `in cue 17 -1` takes a point off. `7 -1 = 6` has done so already.
NOT_SUBTRACTED = rf"(?:(?<!\d )|(?=-[\d.]++(?:$| ?[{BOLD}(,])))"
AMOUNT = re.compile(
    rf"(?:(?<![\w)%/-]){NOT_SUBTRACTED}-"  # `-2`, but not `5 - 2` or `1-2`
    r"|\bminus |\b(?:deduct(?:ed|ing)?|dock(?:ed|ing)?|subtract(?:ed|ing)?|less|los[te]s?"  # `docked two`
    rf"|t(?:ook|aken?|aking)(?: off| away| out|(?: the)?(?= {NUMBER_TAKEN}(?:{UNIT}| for )))|costs?(?: it)?)"
    rf"(?: another| a further|(?: the)?(?: full)?(?= {NUMBER_TAKEN}{UNIT}))? "
    r"|\b(?:another|a further) (?=\S+(?: points?)? for )|\b(?:deducted|docked|lost): )"
    rf"(?P<a>{NUMBER_TAKEN})(?![\w/]*[/\d])"
    rf"|(?P<b>{NUMBER_TAKEN})[ -]?{UNIT}? "
    r"(?:penalty|deduction\b|off\b|(?:(?:is|are|was) )?(?:deducted|docked|taken off)|comes? off)"  # `2 points off`
    rf"|(?<=each, )(?P<c>{NUMBER_OR_WORD}){UNIT}? in (?:all|total)"  # `2 each, 4 in all`
)
# `so 3 in all`
_IN_ALL = re.compile(rf"(?<!\w)({NUMBER_TAKEN}){UNIT}? (?:in all|in total|altogether)\b")
# The 3 of `1 × 3 = 3`.
_WORKED_OUT = re.compile(rf"(?:[x×*@]|times at) ?-?[\d.]{{1,3}}\)? ?(?!= \d{{3}})(?:=|→|->) ?[({BOLD}]?({NUMBER})")
# `2 cases, -2`
_COUNT_THEN_AMOUNT = re.compile(rf"\b(?:twice|times|cases|occurrences|instances|of them|of these)\W+-{NUMBER}")
# `up to -6`, `(3 max)`: a copied limit is not an amount that was taken.
_LIMIT = re.compile(
    r"\b(?:up to|max(?:imum)?\.?|limit(?:ed)?|at most|no more than)(?: of| to| is)?:? ?"
    r"(?:[x×] ?\d|twice|(?:-|minus )?[\d.]+(?: ?[x×]| times)?)"
    r"|[,(] ?-?[\d.]+ max\b"
)
# `hits the limit: -3`
_REACHES_LIMIT = re.compile(
    r"(?:\b(?:hits|reaches|loses|takes|so)|(?<=, )stops at|\bheld at) the "
    r"(?:limit|max(?:imum)?|cap)(?: of|,|:)? (?:so )?"
    rf"(?:-|minus |(?<=loses the maximum ))({NUMBER})"
)
# `that would be -5, but the limit is -3`
_COMES_DOWN = re.compile(
    rf"(?:\b(?:this|that|which|it) )?would (?:be|make|come to) (?:-|minus )?{NUMBER}[^.\d]{{0,40}}?"
    rf"\b(?:limit|max|cap|stop|held)[^.\d]{{0,20}}?({NUMBER})"
    rf"(?:,? so (?:(?:-|minus ){NUMBER}|{NUMBER} (?:comes? )?off))?"
)
# `so -2`, `x2 = -4`, `the limit is -3`, `so 1 comes off`
CONCLUDES = re.compile(
    rf"(?:\bso|=|→|\w:|\b(?:limited|held|capped|stops|maxes out) (?:to|at)|\b(?:limit|max) is) {BOLD}?(?:-|minus )"
    rf"(?!0(?![.,]\d)){NUMBER}(?! ?each)|\bso {NUMBER_TAKEN}{UNIT}? (?:comes? )?off\b"
)


def amounts_in(text: str) -> list[Decimal]:
    """The points that the text says are taken off, as positive numbers."""
    text = without_limit(QUOTATION.sub('""', text))
    named = [found["a"] or found["b"] or found["c"] for found in AMOUNT.finditer(text)]
    summed = _IN_ALL.findall(text) if named else []
    return [to_decimal(amount) for amount in (*named, *_WORKED_OUT.findall(text), *summed)]


def is_worked_out(text: str) -> bool:
    """Whether the last amount is a result, and not a price: `so -2`, `= -2`, `2 in all`."""
    return any(pattern.search(text) for pattern in (CONCLUDES, _IN_ALL, _WORKED_OUT, _COUNT_THEN_AMOUNT))


def with_limit_applied(text: str) -> str:
    """`That would be -5, but the limit is -3` as `so -3`."""
    text = _COMES_DOWN.sub(r"so -\1", text) if "would" in text else text
    return _REACHES_LIMIT.sub(r"so -\1", text)


def without_limit(text: str) -> str:
    return _LIMIT.sub("", with_limit_applied(text))
