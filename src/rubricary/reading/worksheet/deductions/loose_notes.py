"""In the notation that `new-round` writes, the boxes decide: other lines among them are mostly notes."""

import re

from rubricary.reading.rubric.deductions import CAP
from rubricary.reading.worksheet.deductions.matching import RuleMatcher
from rubricary.reading.worksheet.deductions.mention import FAIL_WORD, Mention
from rubricary.reading.worksheet.deductions.prose import ProseReader
from rubricary.reading.worksheet.verdicts import AMOUNT

# `capped at 5`, and not `capped by nothing`
_NUMBERED_CAP = re.compile(CAP)


def loose_notes(lines: list[Mention], matcher: RuleMatcher) -> set[Mention]:
    """If every rule has a box, the lines that neither add a deduction nor assert an automatic fail."""
    boxed = {line.rule for line in lines if line.verdict.has_box and line.rule is not None}
    if len(boxed) < len(matcher.rules):
        return set()
    return {line for line in lines if _is_loose(line, matcher)}


def _is_loose(line: Mention, matcher: RuleMatcher) -> bool:
    if line.verdict.has_box:
        return False
    if line.is_off:
        return True
    if line.kind == "fail":
        return _only_speaks_of_fail(line, matcher)
    return not line.applies and not _takes_points(line)


def _takes_points(line: Mention) -> bool:
    """A verdict leaves out an amount that is copied from the rubric, so the line itself is searched too."""
    text = line.entry.text
    return bool(line.verdict.amounts or AMOUNT.search(text) or _NUMBERED_CAP.search(text))


def _only_speaks_of_fail(line: Mention, matcher: RuleMatcher) -> bool:
    """`close to an automatic fail`, `would be an automatic fail if it had run`"""
    if line.applies or not FAIL_WORD.search(line.entry.text):
        return False
    clauses = ProseReader(matcher).mentions([line.entry], read_as=line.entry.read_as)
    return all(clause.verdict.answer == "no" for clause in clauses)
