"""How many times some words say that a fault occurs."""

import re

from rubricary.reading.inline import BOLD
from rubricary.reading.numbers import COUNT_WORDS

_COUNTS = COUNT_WORDS | {"once": 1, "twice": 2, "thrice": 3, "both": 2, "several": 2, "multiple": 2}
_WORDS = "|".join(COUNT_WORDS)
_TIMES = re.compile(
    r"(?<![a-z])(?!x\d\d\d? [a-z])[x×*] ?(\d{1,4})(?![\w%]|[.,]\d)"  # `×2`, but not the connector `x214`
    r"|(?<![\w.-])(\d{1,4}) ?(?:[x×*](?![a-z]| ?\d)|@(?= ?-?[\d.]))"  # `2x`
    r"|\b(?:count|times|occurrences|instances)[:=] ?(\d{1,4})\b"  # `count: 2`
)
_SAID_TIMES = re.compile(
    r"\b(once|twice|thrice)\b"
    rf"|(?<![\w.-])(\d{{1,3}}|{_WORDS}) (?:separate )?"  # `three times`
    r"(?:times?|occurrences?|instances?|cases|counts|of (?:these|them))\b"
    rf"|(?:^|\(|- |(?<=yes), )({_WORDS}|(?<=yes, )\d)(?=[:)]|(?<=\d)(?: \(|$| {BOLD}))"  # `(two)`, `yes, 2`
)
# `both links are dead`
_ANY_COUNT = re.compile(
    r"(?<![\w.$£€:/\[-])(?<!turn )(?<!call )(?<!step )(?<!line )"
    rf"([2-9]|{_WORDS}|both|several|multiple)(?![\w:/%\]]|[.,]\d)"
)
# `640 x 480` is evidence. A product as short as `1 x 2` is an amount and its count.
_PRODUCT = re.compile(r"(?<![\d.-])[\d.]+ ?[x×*] ?\d[\d.]*(?: ?= ?[\d.]+)?")
_SHORT_PRODUCT = len("1x10")
_LATER_SENTENCE = re.compile(r"[a-z]\W?\. (?:[^ .]+ ){2,}[a-z]+ $")
_SENTENCE_REACH = 200


def times_in(text: str) -> tuple[int | None, int | None]:
    """A count that is written as one (`×2`), and one in words, which may be only a remark."""
    times = _TIMES.search(_PRODUCT.sub(_if_short, text))
    in_remark = times if times and _is_inside_a_sentence(times) else None
    return None if in_remark else _count_in(times), _count_in(_SAID_TIMES.search(text) or in_remark)


def has_times(text: str) -> bool:
    return bool(_count_in(_TIMES.search(text)))


def counts_in(text: str) -> list[int]:
    """Every small number."""
    return [_count(word) for word in _ANY_COUNT.findall(text)]


def _is_inside_a_sentence(times: re.Match[str]) -> bool:
    """The 2x of `Leaks the plan. It says that we would pay 2x.`"""
    before = times.string[max(times.start() - _SENTENCE_REACH, 0) : times.start()]
    return bool(_LATER_SENTENCE.search(before))


def _if_short(product: re.Match[str]) -> str:
    factors = product[0].partition("=")[0].replace(" ", "")
    return product[0] if len(factors) <= _SHORT_PRODUCT else ""


def _count_in(found: re.Match[str] | None) -> int | None:
    return _count(next(filter(None, found.groups()))) if found else None


def _count(word: str) -> int:
    return int(word) if word.isdigit() else _COUNTS[word]
