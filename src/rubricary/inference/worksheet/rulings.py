"""How often each deduction applies, from all that was said about it."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rubricary.inference.proposals import Doubt
from rubricary.inference.worksheet.entries import evidence
from rubricary.inference.worksheet.verdicts import Statement, count_in, hints_at_several, is_multiplied
from rubricary.model.diagnostics import quoted
from rubricary.model.rubric import Deduction
from rubricary.model.value import format_points
from rubricary.model.worksheet import Ruling

_MOST_WORDS_OF_A_SUM = 6
_BARE_VERDICT = re.compile(r"\W*\w+(?:\W\w+)?\W*")  # `0`, `not applied`


class Rulings(NamedTuple):
    """`guessed` is the lines that do not state whether their deduction applies."""

    rulings: tuple[Ruling, ...]
    guessed: tuple[int, ...]
    doubts: list[Doubt]


def read_rulings(
    listed: list[Statement], mentioned: list[Statement], rules: Sequence[Deduction], source: Sequence[str]
) -> Rulings:
    """A deduction's own line decides if it is explicit, and no mention may then contradict it."""
    own, mentions = _by_rule(_with_bare_lines_decided(listed, len(rules))), _by_rule(mentioned)
    rulings, guessed, doubts = [], [], []
    for place, rule in enumerate(rules):
        explicit = [each for each in own[place] if each.is_explicit]
        deciding = explicit or mentions[place] or own[place]
        ruling, problems = _ruling(rule, deciding, mentions[place] if explicit else [], source)
        rulings.append(ruling)
        doubts += problems
        if ruling.times and not explicit and own[place] and not mentions[place]:
            twins = (other for other, each in enumerate(rules) if _could_swap(rule, each, own[other]))
            message = f"A total cannot tell {quoted(rule.source)} from another deduction of its price."
            doubts += [Doubt("unclear-deduction", ruling.line, message)] * any(other != place for other in twins)
        guessed += [each.entry.line for each in deciding if not each.is_explicit]
    applied = [(rule, ruling.times) for rule, ruling in zip(rules, rulings, strict=True) if ruling.times]
    has_bare_lines = any(each.applies is None for each in listed)
    for each in mentions[None]:
        if each.applies and not _is_accounted_for(each, applied, has_bare_lines=has_bare_lines):
            what = f"−{format_points(each.amount)}" if each.amount else quoted(each.entry.source)
            message = f"{what} may be a deduction, but nothing tells which of the rubric's it is."
            doubts.append(Doubt("unknown-deduction", each.entry.line, message))
    return Rulings(tuple(rulings), tuple(guessed), doubts)


def _could_swap(rule: Deduction, other: Deduction, said: list[Statement]) -> bool:
    """Whether `other` costs the same, and only a sentence or a sign says that it does not apply."""
    denials = (each.remark for each in said if each.remark and not (each.applies or each.entry.has_box))
    is_loose = any(not _BARE_VERDICT.fullmatch(each) for each in denials)
    return is_loose and (rule.kind, rule.points) == (other.kind, other.points)


def _by_rule(statements: list[Statement]) -> dict[int | None, list[Statement]]:
    grouped: dict[int | None, list[Statement]] = defaultdict(list)
    for statement in statements:
        grouped[statement.rule].append(statement)
    return grouped


def _with_bare_lines_decided(listed: list[Statement], rule_count: int) -> list[Statement]:
    """A bare line was only copied if the whole list was, or if others are ticked. Else the grader picked it."""
    is_whole_list = len({each.rule for each in listed}) == rule_count and False not in {each.applies for each in listed}
    were_copied = is_whole_list or any(each.entry.sign == "ticked" for each in listed)

    def decided(each: Statement) -> Statement:
        has_reason = any(map(str.isalnum, each.remark or "")) or bool(each.entry.body)
        return each._replace(applies=has_reason or not were_copied, is_explicit=False)

    return [decided(each) if each.applies is None else each for each in listed]


def _ruling(
    rule: Deduction, deciding: list[Statement], others: list[Statement], source: Sequence[str]
) -> tuple[Ruling, list[Doubt]]:
    if not deciding:
        return Ruling(), []
    applied = [each for each in deciding if each.applies]
    first = (applied or deciding)[0]
    # A mention stays in the notes, with the rest of its paragraph.
    line, said = first.entry.line, "" if first.remark is None else evidence(first.entry, first.remark, source)
    against = [each for each in deciding if not each.applies] if applied else [each for each in others if each.applies]
    message = f"Line {line} and this one seem to disagree on whether {quoted(rule.source)} applies."
    doubts = [Doubt("unclear-deduction", each.entry.line, message) for each in against[:1]]
    if doubts := doubts or list(_unclear_counts(rule, applied)):
        return Ruling(0, line, said, undecided=True), doubts
    counts = [_times(rule, each) or 0 for each in applied]
    return Ruling(sum(counts) if rule.repeats else max(counts, default=0), line, said), []


def _times(rule: Deduction, statement: Statement) -> int | None:
    """`None` where its amount is no number of times the rule's price."""
    amount, times, price = statement.amount, statement.times, rule.points
    if rule.kind != "points" or not price:
        return 1
    if amount is None:
        return times if times and (rule.repeats or is_multiplied(statement.words)) else 1
    # At its limit, the amount does not tell the count.
    times = times or (count_in(statement.entry.text, opening=False) if amount == rule.limit else None)
    if times and (amount in (price * times, rule.cost(times)) or (amount == price and rule.repeats)):
        return times
    return math.ceil(amount / price) if amount == rule.limit or not amount % price else None


def _unclear_counts(rule: Deduction, applied: list[Statement]) -> Iterator[Doubt]:
    name = quoted(rule.source)
    for each in applied:
        if each.amount and _times(rule, each) is None:
            message = f"−{format_points(each.amount)} is not what {name} costs."
            yield Doubt("unclear-deduction", each.entry.line, message)
        elif rule.repeats and not (each.amount or each.times) and (word := hints_at_several(each.words)):
            message = f"“{word}” may be how often {name} applies, but no count is stated."
            yield Doubt("unclear-deduction", each.entry.line, message)


def _is_accounted_for(statement: Statement, applied: list[tuple[Deduction, int]], *, has_bare_lines: bool) -> bool:
    """Whether what names no deduction only speaks again of one that applies."""
    if statement.amount:
        costs = [rule.cost(times) for rule, times in applied]
        return statement.amount in (*costs, sum(costs)) and len(statement.words.split()) <= _MOST_WORDS_OF_A_SUM
    if statement.words:
        # `The first one applies` may pick among bare lines.
        return bool(applied) and not has_bare_lines
    return any(rule.kind != "points" for rule, _ in applied)
