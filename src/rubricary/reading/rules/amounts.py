"""In a deduction's simplified text: what one occurrence costs, and the limit on its repeats."""

import re
from decimal import Decimal
from itertools import filterfalse

from rubricary.reading.numbers import COUNT_WORDS, NUMBER_OR_WORD, NUMBER_TAKEN, UNIT, to_decimal

_AMOUNT = re.compile(
    rf"(?:(?<![\w)%])-|^- |\bminus )({NUMBER_OR_WORD})"  # -2, minus two
    r"|\b(?:deduct|subtract|lose|dock|take off|knock off|take away|less|penalty|deduction|penali[sz]e|cost)s?"
    rf"(?: of|:)? ({NUMBER_TAKEN})"  # deduct 2, a penalty of 2
    rf"|({NUMBER_TAKEN})[ -]?{UNIT}? (?:penalty|deduction|off\b|deducted|(?:is|are) deducted|lost)"  # 2 points off
)
_PLURAL = r" (?!(?:points|pts|marks|across|regardless|unless|as|is)\b)[a-z]+s"  # times, errors
_LIMIT = re.compile(
    # up to -6, at most 3 times, max x3, at most twice
    r"(?:\b(?:up to|max(?:imum)?\.?|at most|no more than|limit(?:ed)?|cap(?:ped)?|not to exceed|floor|down to"
    r"|stops? at|until)|≤)"
    r"(?: (?:a|of|at|to|total|deduction|penalty|max(?:imum)?|minus)){0,20}:? ?"
    rf"(?P<sign>-|[x×] ?)?(?:(?P<n>{NUMBER_OR_WORD})(?P<counted> ?[x×](?!\w)|{_PLURAL}\b)?|(?P<twice>twice))"
    # -6 max, (3 times at most)
    rf"|(?:(?<![\w)])-|(?<=[,(;] )|(?<=\())(?P<n_first>{NUMBER_OR_WORD}){UNIT}?(?P<counted_first>[x×]|{_PLURAL})?"
    r" (?:max(?:imum)?|at most|limit)\b(?!\.?:? ?(?:of )?-?\d)"
)
_LIMIT_AS_NOUN = re.compile(r"\w (?:limit|max\w*|cap|floor): $")  # before the amount in `ignores the word limit: -2`
_WORD_BEFORE = re.compile(r"(?:\w|\w =) $")
_UNIT = re.compile(UNIT)
_END_OF_PHRASE = re.compile(rf"{UNIT}?(?:$|[).,;:\]]| in (?:all|total)| total| overall| -| \|)")

# Beyond these, the number is more likely about the answer: `more than the limit of 200 words`.
_MOST_COUNTED_REPEATS = 12
_MOST_IMPLIED_REPEATS = 10


def value_of(found: re.Match[str]) -> Decimal:
    """The number in whichever group of the pattern has matched."""
    return to_decimal(next(filter(None, found.groups())))


def find_amount(text: str) -> re.Match[str] | None:
    """The first amount that is not a part of a limit or of the text: the -2 of `runs kill -9: up to -6, at -2 each`."""
    amounts = list(_AMOUNT.finditer(text))
    if not amounts:
        return None
    in_limits = {place for limit in _LIMIT.finditer(text) for place in range(*limit.span())}
    if free := [amount for amount in amounts if amount.start() not in in_limits]:
        return next(filterfalse(_is_among_words, free), free[0])
    return amounts[0] if _LIMIT_AS_NOUN.search(text, 0, amounts[0].start()) else None


def _is_among_words(amount: re.Match[str]) -> bool:
    """`kill -9`, `below -20 degrees`"""
    start = amount.start()
    return amount[0].startswith("-") and bool(_WORD_BEFORE.search(amount.string, max(start - 4, 0), start))


def find_limit(text: str, amount: re.Match[str] | None) -> re.Match[str] | None:
    """The last limit, if it follows the amount; else the first before it that has a sign."""
    limits = list(_LIMIT.finditer(text))
    if not limits:
        return None
    if amount is None or limits[-1].start() > amount.start():
        return limits[-1]
    return next((limit for limit in limits if limit.end() <= amount.start() and limit["sign"]), None)


def most_points(limit: re.Match[str], points: Decimal, *, repeats: bool) -> Decimal | None:
    """What a rule of `points` a time can cost in all. `None` where the limit is only a part of the rule's text."""
    if limit["twice"]:
        return points * 2
    written = limit["n"] or limit["n_first"]
    number = to_decimal(written)
    as_count, ends_phrase = points * number, _END_OF_PHRASE.match(limit.string, limit.end())
    # `max x3`, `at most 3 times`, `the limit of 200 words`
    if limit["sign"] != "-" and (limit["sign"] or limit["counted"] or limit["counted_first"]):
        counts_other_things = limit[0].endswith("s") and "times" not in limit[0]
        return as_count if number <= _MOST_COUNTED_REPEATS and (repeats or not counts_other_things) else None
    # `up to three`, but not `up to three points`
    if written in COUNT_WORDS and "point" not in limit[0] and not _UNIT.match(limit.string, limit.end()):
        return as_count if repeats else None
    # In `-3 each, max 2`, the 2 cannot be points.
    if number < points:
        return as_count if repeats and ends_phrase else None
    is_implied = ends_phrase and (repeats or number <= points * _MOST_IMPLIED_REPEATS)
    return number if limit["sign"] or limit["n_first"] or is_implied else None
