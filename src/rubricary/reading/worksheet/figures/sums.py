"""Telling a line of arithmetic from a mark or a remark."""

import re
from decimal import Decimal

from rubricary.reading.inline import BOLD
from rubricary.reading.numbers import NUMBER, NUMBER_OR_WORD, UNIT, to_decimal
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.figures.figure import ANY_NAME
from rubricary.reading.worksheet.rounds import ASIDE

# In characters: the symbols that may open a line, a line such as `that makes 7.`, and one that is only a score.
_SYMBOLS_LENGTH, _PASSING_LENGTH, _SCORE_LENGTH = 8, 20, 14

ARITHMETIC = re.compile(
    rf"\W*{NUMBER}(?:/\d+)?(?: [a-z]+)?,? ?(?:[-+]|less|minus) ?\(?{NUMBER}.*(?:=|→|->|makes|leaves|gives)"  # `9 - 2 =`
    rf"|\W*{NUMBER_OR_WORD} earned\b"
    rf"|\W*(?:[a-z']+ ){{1,3}}{NUMBER},? (?:less|minus) {NUMBER}(?:,| =| is| gives| makes)"  # `that is 9 less 2, so`
    rf"|\W*{NUMBER}{UNIT}? ?(?:→|->) ?{NUMBER}{UNIT}?\W*$"  # `9 → 7`
)
# `lost 2, leaving 8/10` adds up the losses, and is not one more.
LOSSES_AND_REST = re.compile(rf"(?:lost|loses) {NUMBER}{UNIT}?(?: in all| in total)?,? (?:leaving|leaves|so) {NUMBER}")
# A number in bold that opens a sentence, or `I make that 7.`
IN_PASSING = re.compile(
    rf"^{BOLD}({NUMBER}){BOLD}"
    r"|(?:\bmakes? (?:that|it)|\bthat makes|\bleaves|\bcomes to|\blands (?:at|on)|, so|\bends up (?:at|on|with))"
    rf" +{BOLD}?({NUMBER_OR_WORD}){UNIT}?{BOLD}?(?: *$|[.,;!]| overall| in all| in total| altogether)"
)
# What joins a name to its value: the ` (of 10) is ` of `total (of 10) is 7`.
_LINK = re.compile(
    r"(?>(?:[\s:=|→>*~-]|\b(?:is|of|so|comes to|awarded|score|earned)\b|[^\w\s.,;($€£]|\([^()]{0,30}\))*)"
)
# `call it 7/10`, `= 7`
_ONLY_SCORE = re.compile(rf"[^\w(]*(?:so |that's |call it )?{NUMBER} ?(?:/|out of) ?{NUMBER}(?!\w)|= ?{NUMBER}")
# `(5): 2 + 1`
_ADDED_UP = re.compile(rf"[^\w(]*(?:\([^()]*\)\W*)?((?:{NUMBER} ?[+,] ?)+{NUMBER})(?![\w/])")
_REMARK = re.compile(r"(?<=[\d½]) \([^()]{0,200}\)")  # `1 (no source), 2`
_NUMBER = re.compile(NUMBER)
_FIRST_LETTER = re.compile(r"[\w(]")
# What follows the name in `points out the risk` and `total: $40`, but not in `result: fail`.
_PROSE = re.compile(r"(?!auto|fail|pass|zero)[a-z$€£]")


def added_terms(text: str) -> list[Decimal]:
    """The terms of `2 + 1` or `2, 1` at the start of a line's marks."""
    added = _ADDED_UP.match(_REMARK.sub("", text.replace(BOLD, "")))
    return [to_decimal(term) for term in _NUMBER.findall(added[1])] if added else []


def is_sum_line(entry: Entry) -> bool:
    """Whether an entry gives a total or a subtotal, as opposed to a mark."""
    text = _without_symbols(entry.text.replace(BOLD, ""))
    if name := ANY_NAME.match(text):
        return _names_a_figure(name[0], ASIDE.sub("", text[name.end() :]))
    is_worked_out = ARITHMETIC.match(text) or LOSSES_AND_REST.match(text)
    return bool(is_worked_out) or _gives_total_in_passing(text) or _is_only_score(entry, text)


def end_of_link(text: str) -> int:
    """Where the value can start, in the text that follows a name."""
    link = _LINK.match(text)
    return link.end() if link else 0


def _without_symbols(text: str) -> str:
    """A dash stays: it may be a minus."""
    first = _FIRST_LETTER.search(text, 0, _SYMBOLS_LENGTH)
    return text[first.start() :] if first and "-" not in text[: first.start()] else text


def _names_a_figure(name: str, rest: str) -> bool:
    if "total" in name and rest.startswith(":"):
        return True
    return not _PROSE.match(rest, end_of_link(rest))


def _gives_total_in_passing(text: str) -> bool:
    return len(text) < _PASSING_LENGTH and text[:1].isalpha() and bool(IN_PASSING.match(text))


def _is_only_score(entry: Entry, text: str) -> bool:
    if entry.label or entry.block.kind != "text" or not _ONLY_SCORE.match(entry.text):
        return False
    return len(ASIDE.sub("", text)) < _SCORE_LENGTH
