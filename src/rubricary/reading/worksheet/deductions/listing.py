"""Finding the lines that stand for one deduction each."""

import re
from itertools import pairwise

from rubricary.reading.worksheet.deductions.copies import read_copy
from rubricary.reading.worksheet.deductions.matching import RuleMatcher
from rubricary.reading.worksheet.deductions.mention import Mention
from rubricary.reading.worksheet.deductions.rewordings import read_rewording
from rubricary.reading.worksheet.deductions.several import rules_on_several
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.figures import is_sum_line
from rubricary.reading.worksheet.questions import is_unread

_AGAIN = re.compile(r"\W*(?:another|again|and|nor|also|same|ditto|a second)\b")


def take_listed(entries: list[Entry], matcher: RuleMatcher) -> list[Mention]:
    """The lines that stand for one deduction each. They and their evidence are marked as read."""
    first_mark = next((entry.index for entry in entries if entry.read_as == "criterion"), 0)
    lines = []
    _put_answers_below(entries, matcher)
    for entry in filter(_may_be_listed, entries):
        line = read_copy(entry, matcher) or read_rewording(entry, matcher, first_mark)
        is_a_copied_item = line is not None and line.quotes_rubric and entry.block.kind == "item"
        if line and (is_a_copied_item or not rules_on_several(entry, matcher)):
            mark_as(entry, "deduction", below="evidence")
            lines.append(line)
    # Now that it is known which rules are named, an amount may identify one of the rest.
    matcher.claimed = {line.rule for line in lines if not line.by_amount}
    seen = set()
    for place, line in enumerate(lines):
        if line.by_amount or line.rule is None or (line.rule in seen and not line.quotes_rubric):
            lines[place] = read_rewording(line.entry, matcher, first_mark) or line
        if place and _is_one_more(lines[place], lines[place - 1], matcher):
            lines[place].rule, lines[place].by_amount = lines[place - 1].rule, False
        seen.add(line.rule)
    return lines


def _put_answers_below(entries: list[Entry], matcher: RuleMatcher) -> None:
    """Where copied rules take turns with paragraphs or quotations, each of those answers the rule above it."""
    copies = [entry for entry in filter(_may_be_listed, entries) if not entry.below and _is_bare_copy(entry, matcher)]
    pairs = [(copy, entries[copy.index + 1]) for copy in copies if copy.index + 1 < len(entries)]
    pairs = [(copy, answer) for copy, answer in pairs if _may_answer(answer, copy, matcher)]
    if len(pairs) < 2 or pairs[0][0] is not copies[0]:
        pairs = []
    for rule, answer in (*pairs, *(pair for pair in pairwise(entries) if _is_quoted_answer(*pair, matcher))):
        rule.below, answer.parent = [answer], rule


def _is_quoted_answer(rule: Entry, answer: Entry, matcher: RuleMatcher) -> bool:
    """`> No.`, straight under a line that opens with a rule's code."""
    is_under = answer.block.kind == "quote" and not answer.block.after_gap and answer.parent is None
    return is_under and rule.label in matcher.guide.rule_labels and is_unread(rule) and is_unread(answer)


def _is_bare_copy(entry: Entry, matcher: RuleMatcher) -> bool:
    copy = read_copy(entry, matcher) if entry.block.kind in ("text", "item") else None
    return copy is not None and copy.is_copy and not copy.verdict.symbol and not copy.verdict.answer


def _may_answer(entry: Entry, copy: Entry, matcher: RuleMatcher) -> bool:
    kinds = ("text", "quote", "item") if copy.block.kind == "text" else ("text", "quote")
    is_prose = entry.block.kind in kinds and entry.heads is None and not is_sum_line(entry)
    return is_prose and is_unread(entry) and read_copy(entry, matcher) is None


def _is_one_more(line: Mention, above: Mention, matcher: RuleMatcher) -> bool:
    """`another for the host -1`, straight after a line for a rule that repeats."""
    if above.rule is None or not matcher.rules[above.rule].repeats or not (line.rule is None or line.by_amount):
        return False
    is_next = line.entry.index == above.entry.index + 1 and set(line.verdict.amounts) == set(above.verdict.amounts)
    return is_next and not above.quotes_rubric and (line.rule == above.rule or bool(_AGAIN.match(line.entry.text)))


def _may_be_listed(entry: Entry) -> bool:
    return is_unread(entry) and not isinstance(entry.heads, int)


def mark_as(entry: Entry, read_as: str, *, below: str) -> None:
    entry.read_as = read_as
    for each in entry.descendants():
        each.read_as = below
