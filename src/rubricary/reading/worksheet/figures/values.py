"""The value that follows a name, and where a sum that is written out ends up."""

import re
from decimal import Decimal
from itertools import islice

from rubricary.reading.numbers import NUMBER, UNIT, to_decimal
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.figures.figure import Figure, Kind, Name
from rubricary.reading.worksheet.figures.sums import end_of_link
from rubricary.reading.worksheet.rounds import Rounds

Value = re.Match[str]

_MOST_VALUES = 40
# How far each can stand from what it belongs to, in characters.
_VALUE_REACH, _STEP_REACH, _HEDGE_REACH, _THIS_ROUND_REACH = 120, 30, 160, 14

# `7`, `-1`, `7 pts out of a possible 10`
VALUE = re.compile(
    rf"(?<![/\w])(?<!\w-)(?P<n>(?:(?<![\w)])-)?{NUMBER}){UNIT}?"
    rf"(?: ?(?:/|out of|of)(?: a possible| the)? ?(?P<of>{NUMBER}){UNIT}?)?(?![/\w]|-[a-z])"
)
# A word that makes the next number something other than the score: `up from 6`.
HEDGE = re.compile(
    r"\b(?:would\w*|could|might|had|if|otherwise|without|instead of|than|from|was|were|vs|versus|at most|max\w*|"
    r"threshold|pass mark|average|unless|needs?|expected|considered|tempted"
    r"|(?<!with the )(?<!after the )cap(?! appl)(?: of| is|:)?)\b|'d\b"
)
_CONDITIONAL = re.compile(r"\bwould|'d\b|\bif\b")
# Where a hedge ends: `was 6, but`, `from 6 to `.
_END_OF_HEDGE = re.compile(r",\s(?:but|and|so|now)\b|\bnow\b|\sto\s(?=$)|\bthis (?:round|time)\b")
# What leads to the next value of a sum: `=`, `capped at`, `which leaves`.
_STEP = re.compile(
    r"(?:=|→|->|=>|\b(?:floor(?:ed|s)?|capp?(?:ed|s)?|clamped|held|reduced|down|comes?|brings? it|takes? it) (?:to|at)"
    r"|\bcapped,?|brought back to|\b(?:so|giv(?:es|ing)|leav(?:es|ing)|mak(?:es|ing)|equals))[ :]*(?:an? )?$"
)
# What follows the 9 in `9 earned - 2`.
_NEXT_TERM = re.compile(r" ?(?:[a-z]+ )?(?:[-+]|less|minus) ?\(?[\d.½]")
_ZERO = re.compile(r"\bzero\b")


def values_in(text: str, start: int = 0) -> list[Value]:
    return list(islice(VALUE.finditer(text, start), _MOST_VALUES))


def number_of(value: Value) -> Decimal:
    text = value["n"]
    return -to_decimal(text[1:]) if text[0] == "-" else to_decimal(text)


def out_of(value: Value) -> Decimal | None:
    return to_decimal(value["of"]) if value["of"] else None


def named_figure(name: Name, rest: str, entry: Entry, most: Decimal) -> Figure | None:
    """The figure in `rest`, the text after its name. `most` is the rubric's maximum."""
    if name.kind is None:
        return None
    rest = _ZERO.sub("0", rest)
    first = _first_value(name.kind, rest, most)
    if first is None:
        return None
    last = _last_value(name.kind, rest, first)
    if last is None:
        return None
    if name.kind == "deducted" and out_of(last) == most:
        # `less 3 in penalties: 10 out of 17`
        return None
    number = abs(number_of(last)) if name.kind == "deducted" else number_of(last)
    return Figure(name.kind, number, entry, name.rank, out_of(last) or out_of(first))


def end_of_sum(text: str, first: Value) -> Value | None:
    """Where `9 − 2 = 7, capped at 5` ends up. A sum that is never worked out gives nothing."""
    result = None if _opens_sum(text, first) else first
    for step, value in _steps(text, first):
        if not (result and _is_comment(step, value, result)):
            result = value
    return result


def is_hedged(sentence: str, place: int, rounds: Rounds) -> bool:
    """Whether the words before `place` make it another round's figure, or one that might have been."""
    clause = _END_OF_HEDGE.split(sentence[max(place - _HEDGE_REACH, 0) : place])[-1]
    if rounds.names_another(clause) and not rounds.names_this(clause[-_THIS_ROUND_REACH:]):
        return True
    if _CONDITIONAL.search(clause):
        return True
    return bool(HEDGE.search(clause)) and not _STEP.search(clause[-_STEP_REACH:])


def _first_value(kind: Kind, rest: str, most: Decimal) -> Value | None:
    start = _start_of_value(rest)
    if "?" in rest[: start + 1]:
        return None
    if first := VALUE.match(rest, start):
        return _beside_the_maximum(first, most) or (_out_of_all(first, most) if kind == "total" else None) or first
    return _later_value(rest, most) if kind == "total" and rest.startswith((":", "=")) else None


def _beside_the_maximum(first: Value, most: Decimal) -> Value | None:
    """`total   18   13.5`, under the columns `max` and `got`."""
    rest = first.string
    if first["of"] or number_of(first) != most or not rest.startswith(("  ", "\t", " | "), first.end()):
        return None
    return VALUE.match(rest, len(rest) - len(rest[first.end() :].lstrip(" \t|")))


def _out_of_all(first: Value, most: Decimal) -> Value | None:
    """The 4 of `6 before the cap, 4/12 after`."""
    if not first.string.startswith((" before", " raw", " earned,", " on the crit"), first.end()):
        return None
    return next((value for value in values_in(first.string, first.end()) if out_of(value) == most), None)


def _start_of_value(rest: str) -> int:
    """In `total: -1` the dash is a minus, and not a part of the link."""
    end = end_of_link(rest)
    link = rest[:end]
    return end - 1 if link == "-" or link.endswith((" -", ":-")) else end


def _later_value(rest: str, most: Decimal) -> Value | None:
    """`Result: FAIL, 0/10` and `Total: criteria 9 less 2 = 7`."""
    for value in VALUE.finditer(rest[:_VALUE_REACH]):
        before = rest[: value.start()]
        if (out_of(value) == most or _STEP.search(before)) and not HEDGE.search(before):
            return value
    return None


def _last_value(kind: Kind, rest: str, first: Value) -> Value | None:
    """A total runs to the end of its sum. A subtotal stops at the first result, before anything is taken off."""
    if kind == "total":
        return end_of_sum(rest, first)
    if kind == "deducted":
        # With more words, `deductions: -1 for the link` is a deduction, and not their sum.
        return first if rest[first.end() :].strip(" .") in ("", "in all", "total") else None
    if not _opens_sum(rest, first):
        return first
    return next((value for step, value in _steps(rest, first) if not step[0].isalpha()), None)


def _opens_sum(text: str, first: Value) -> bool:
    return not first["of"] and bool(_NEXT_TERM.match(text, first.end()))


def _steps(text: str, first: Value) -> list[tuple[str, Value]]:
    """Each later value that is the result of a step, with the step's sign or words."""
    steps = []
    for value in values_in(text, first.end()):
        before = text[first.end() : value.start()]
        if step := _STEP.search(before[-_STEP_REACH:]):
            clause = before[: -len(step[0])].rpartition(",")[2]
            if not HEDGE.search(clause.replace("cap", "")):
                steps.append((step[0], value))
    return steps


def _is_comment(step: str, value: Value, result: Value) -> bool:
    """`7/10, so 3 short` does not change the score, as `7/10, capped at 5` does."""
    is_limit = "cap" in step or "floor" in step
    return bool(result["of"]) and not value["of"] and step[0].isalpha() and not is_limit
