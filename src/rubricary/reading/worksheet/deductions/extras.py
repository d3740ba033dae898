"""Ruling on a listed line that has no rule of its own: the rubric has none like it, or another line has taken it."""

from rubricary.reading.worksheet.deductions.docket import Docket
from rubricary.reading.worksheet.deductions.mention import Mention


def rule_on_extra(line: Mention, docket: Docket) -> None:
    verdict, earlier = line.verdict, docket.earlier(line)
    if _dismisses_something_else(line):
        return
    if earlier and _is_same_rule(earlier, line):
        _merge(earlier, line)
    elif line.is_off:
        if verdict.amounts and verdict.symbol == "unticked":
            docket.report_unknown(line, harmless=True)
    elif verdict.amounts or verdict.answer or verdict.symbol or line.opens:
        docket.report_unknown(line)
    elif not (docket.has_ruled_on_all_points or line.reassures or _is_an_aside(line, docket)):
        docket.doubt(line)


def _is_an_aside(line: Mention, docket: Docket) -> bool:
    """A signature, or a remark that is like no rule, under lines that each say what they take or that they do not."""
    says_more = line.verdict.times or line.verdict.said_times
    return not says_more and (len(line.entry.text.split()) == 1 or any(map(_is_in_own_words, docket.ruled.values())))


def _is_in_own_words(line: Mention) -> bool:
    return bool(line.verdict.answer or (line.verdict.amounts and not line.is_copy))


def _dismisses_something_else(line: Mention) -> bool:
    """`typos: not penalised` needs no rule."""
    is_unnamed = line.rule is None or line.by_amount
    return is_unnamed and line.is_off and line.verdict.symbol != "unticked"


def _is_same_rule(earlier: Mention, line: Mention) -> bool:
    """Beside the rubric's own line, one that takes points in other words is a deduction of the grader's own."""
    if line.kind != "points" or line.quotes_rubric:
        return True
    return not line.by_amount and (line.is_off or not earlier.quotes_rubric)


def _merge(earlier: Mention, line: Mention) -> None:
    """A second line for one rule: a contradiction, another occurrence, or else a summary."""
    if _contradicts(earlier, line):
        earlier.verdict.answer, earlier.verdict.symbol = "either", None
    elif len(line.entry.text.split()) < 2 and not line.verdict.amounts and not line.verdict.times:
        # A signature can resemble a rule by chance.
        return
    elif not line.is_off and line.kind == "points" and earlier.entry.shape == line.entry.shape:
        earlier.repeated += line.verdict.times or 1


def _contradicts(earlier: Mention, line: Mention) -> bool:
    dismisses_one_case = line.is_off and not line.quotes_rubric
    is_only_copied = line.is_copy and not line.verdict.symbol
    is_only_talk = earlier.is_off and not (line.applies or line.opens or line.verdict.symbol)
    return earlier.is_off != line.is_off and not (dismisses_one_case or is_only_copied or is_only_talk)
