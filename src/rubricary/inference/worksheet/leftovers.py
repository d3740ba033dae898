"""What no stage has explained, though it may bear on the score."""

import re
from collections.abc import Collection, Iterator, Sequence
from decimal import Decimal
from itertools import zip_longest

from rubricary.inference.outline import Block
from rubricary.inference.proposals import Doubt, Sum
from rubricary.inference.worksheet.entries import HIDDEN, SENTENCE, Entry, own_words
from rubricary.inference.worksheet.index import RubricIndex
from rubricary.inference.worksheet.layout import DEDUCTIONS
from rubricary.inference.worksheet.marks import Marks
from rubricary.inference.worksheet.rounds import ASIDE, Rounds
from rubricary.inference.worksheet.sums import is_real, is_sum
from rubricary.inference.worksheet.verdicts import SETS_ASIDE, Statement, amounts_in, may_have_amount
from rubricary.model.diagnostics import quoted
from rubricary.model.rubric import Deduction
from rubricary.model.value import format_points
from rubricary.model.worksheet import Mark
from rubricary.reading.numbers import NUMBER, NUMBER_OR_WORD, UNIT, to_decimal

_SECOND_THOUGHT = re.compile(
    r"(?:^\W{0,4}|\. +)(?P<word>re-?grad\w*|re-?mark(?:ed|ing)|re-?scor\w+"
    r"|on (?:appeal|reflection|second \w+|re-?read\w*)"
    r"|(?:revis(?:ed|ion)|amend\w*|correct(?:ion|ed)|edit|updated?|addendum|appeal)"
    r"(?=\**(?:[:,]|$| [-–—(\d]| (?:to|on|after|total|score)\b)))",
    re.IGNORECASE,
)
_QUOTATION = re.compile(r'["“][^"“”]{1,600}["”]')
_CHANGES_A_MARK = re.compile(
    r"\b(?:now|to|be|becomes?|gets?|is|score|total|mark|gives?|makes? (?:it|that)):? \W{0,2}[\d½]|[\d½] ?/ ?\d"
    r"|[:→] ?\W{0,2}[\d.½]+\W*$|\b(?:lower|rais|withdr|revers|waiv|lift|no longer|deduction|fail)",
    re.IGNORECASE,
)
# `lowered to 7.`, `Moderated: 7`, `brief 0/2`, `this scores nothing`
_OUTCOME = re.compile(
    rf"(?:^[\s|{HIDDEN}]*+|(?:\b\w++)? ?[:→|]\s*+|\b(?:to|so|now|that|it|scores?|gets|gives?|graded|marked|agreed) +"
    r"|\b\w++ (?=[\d.]+/))"
    rf"(?:\+?(?P<n>{NUMBER}|\d+(?=%)|zero)(?P<percent>%)?(?: ?/ ?{NUMBER})?{UNIT}?|(?<=scores )nothing)"
    r"(?=[\s|]*$|, [a-z]| +(?:after|on|instead|overall|for)\b)"
)
_MOVED = re.compile(r"\b(?!compared)[a-z]+ed to (\d{1,6}(?:\.\d{1,6})?)")
_COUNTS_IN_CODE = re.compile(rf"\W*{DEDUCTIONS}\W+\d|\s*[-−]\d[\d.]* [a-z]", re.IGNORECASE)
_POINTS = re.compile(rf"{NUMBER_OR_WORD}{UNIT}")
_OPENS_LIST = re.compile(rf"\W*{DEDUCTIONS}")
_SHARED_BY_TEXT, _SHARED_BY_AN_ITEM = 2, 1


def unread_deductions(lines: Sequence[Entry], index: RubricIndex, applied: Collection[int]) -> Iterator[Doubt]:
    """`lines` is those that said nothing to any stage. A grader may have left the same deduction out of the total."""
    for entry in lines:
        if entry.heads or entry.zone not in ("deductions", "fails"):
            continue
        # A sentence may say what was looked for, and not found.
        is_sentence = entry.text.rstrip().endswith(".") and not _OPENS_LIST.match(entry.text)
        is_sentence = is_sentence and not _POINTS.search(entry.text)
        least = _SHARED_BY_TEXT if entry.block.kind == "text" else _SHARED_BY_AN_ITEM
        named = {place for place, share in index.rules.shared(entry.words).items() if share >= least}
        said = " ".join((entry.text, *(each.text.lower() for each in entry.body)))
        if entry.sign == "ticked":
            message = f"{quoted(entry.words)} is ticked, but is none of the rubric's deductions."
            yield Doubt("unknown-deduction", entry.line, message)
        elif named and named.isdisjoint(applied) and not (is_sentence or entry.is_struck or SETS_ASIDE.search(said)):
            yield Doubt("unclear-deduction", entry.line, f"{quoted(entry.words)} may apply a deduction.")


def lone_fails(lines: Sequence[Entry], applied: Collection[int], rules: Sequence[Deduction]) -> Iterator[Doubt]:
    """`AUTOMATIC FAIL` with no conditions under it is no caption."""
    if any(rules[each].kind == "fail" for each in applied):
        return
    for entry, below in zip_longest(lines, lines[1:]):
        is_caption = below and not (below.heads or below.block.kind == "heading" or is_sum(below))
        if entry.heads and entry.zone == "fails" and entry.block.kind == "text" and not is_caption:
            yield Doubt("unclear-deduction", entry.line, f"{quoted(entry.source)} may be the verdict.")


def unasserted_fails(said: list[Statement], applied: Collection[int], rules: Sequence[Deduction]) -> Iterator[Doubt]:
    """Where nothing was earned, the total is 0 with or without the fail."""
    for each in said:
        if each.rule is not None and each.rule in applied and rules[each.rule].kind == "fail" and not each.is_asserted:
            message = f"{quoted(each.entry.source)} may apply an automatic fail, which a total of 0 does not show."
            yield Doubt("unclear-deduction", each.entry.line, message)


def deductions_in_evidence(
    marks: Sequence[Mark], index: RubricIndex, applied: Collection[int], rounds: Rounds
) -> Iterator[Doubt]:
    """A deduction's price with its words. Any other amount there explains the award."""
    for mark in marks:
        words = own_words(mark.evidence, rounds)
        for sentence in SENTENCE.findall(words) if may_have_amount(words) else ():
            amounts = [each for each in amounts_in(sentence) if _is_taken(sentence, each.start, rounds)]
            shared = index.rules.shared(sentence) if amounts and not SETS_ASIDE.search(sentence) else {}
            for place in shared.keys() - applied:
                rule = index.rubric.deductions[place]
                if shared[place] >= _SHARED_BY_TEXT and any(each.value == rule.points for each in amounts):
                    yield Doubt("unclear-deduction", mark.line, f"{quoted(sentence.strip())} may apply a deduction.")


def _is_taken(sentence: str, place: int, rounds: Rounds) -> bool:
    return not sentence[:place].rstrip()[-1:].isdigit() and is_real(sentence, place, rounds)


def unread_code(blocks: list[Block], source: Sequence[str]) -> Iterator[Doubt]:
    for code in (block for block in blocks if block.kind == "code"):
        if found := next(filter(_COUNTS_IN_CODE.match, source[code.line : code.last]), None):
            yield Doubt("unclear-deduction", code.line, f"{quoted(found)} may be a deduction, but code is not read.")


def about_the_total(
    sums: list[Sum], marks: Marks, taken: list[Entry], blocks: list[Block], most: Decimal, rounds: Rounds
) -> Iterator[Doubt]:
    """Why a total that agrees would prove nothing. `taken` is the entries of the marks and the rulings."""
    total = next((each for each in reversed(sums) if each.kind == "total"), None)
    if total is None:
        return
    if marks.may_be_points and total.value == most and total.out_of is None:
        message = f"Each number is its criterion's points, so this {format_points(most)} may only be the maximum."
        yield Doubt("unclear-mark", total.line, message)
    known = {total.value or Decimal(0), Decimal(sum(mark.award or 0 for mark in marks.marks))}
    for each in blocks:
        if each.line == total.line and (found := _MOVED.search(each.text)) and Decimal(found[1]) not in known:
            yield Doubt("unclear-mark", each.line, f"“{found[0]}” may change this total.")
    last = max((sums[-1].line, *(block.end for entry in taken for block in (entry.block, *entry.body))))
    yield from _later_figures([each for each in blocks if each.line > last], known, most, rounds)


def _later_figures(blocks: list[Block], known: Collection[Decimal], most: Decimal, rounds: Rounds) -> Iterator[Doubt]:
    """`blocks` is those below the marks and their sums, where any new figure that is an outcome may be a regrade."""
    for block in blocks:
        for sentence in SENTENCE.findall(ASIDE.sub("", own_words(block.text, rounds))):
            for found in _OUTCOME.finditer(sentence):
                value = to_decimal(found["n"] or "0")
                shares = (abs(value - 100 * each / most) < 1 for each in known)
                is_known = any(shares) if found["percent"] else value in known or value > most
                if not is_known and is_real(sentence, found.end(), rounds):
                    yield Doubt("unclear-mark", block.line, f"{quoted(found[0].strip())} may change the total above.")


def regrades(blocks: list[Block]) -> Iterator[Doubt]:
    """A total that agrees says nothing of a change that was made after it was written."""
    for block, below in zip_longest(blocks, blocks[1:]):
        text = _QUOTATION.sub("", block.text)
        found = _SECOND_THOUGHT.search(text)
        if found and _CHANGES_A_MARK.search(below.text if below and block.kind == "heading" else text[found.end() :]):
            yield Doubt("unclear-mark", block.line, f"“{found['word']}” may change a mark that is given above.")
