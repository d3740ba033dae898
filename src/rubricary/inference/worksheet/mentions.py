"""Deductions that a grader mentions in a sentence or a terse note."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rubricary.inference.worksheet.entries import SENTENCE, Entry
from rubricary.inference.worksheet.index import RubricIndex
from rubricary.inference.worksheet.layout import DEDUCTIONS
from rubricary.inference.worksheet.rounds import Rounds
from rubricary.inference.worksheet.verdicts import (
    CAP,
    FAILS,
    Amount,
    Statement,
    amounts_in,
    count_in,
    is_denied,
    taken_by,
    verdict_in,
)
from rubricary.inference.worksheet.wordings import clear_best
from rubricary.model.rubric import Deduction
from rubricary.reading.inline import fold
from rubricary.reading.numbers import NUMBER, UNIT, to_decimal

_CLAUSE_ENDS = re.compile(
    r",(?= +(?:and |but |so )?(?:an? )?(?:-\d|minus|no |not (?!appl|trig|tak)|[a-z]{1,2}\d\b))"  # `…, -2 for …`
    r"|(?<=\d),(?= +[a-z])(?! \w+ \+)| \+ "  # `… -2, and …`
)
_CAPTION = re.compile(rf"\W*{DEDUCTIONS}(?! of )[^\w-]*")
_NONE_APPLY = re.compile(rf"(?:\W*{DEDUCTIONS})?\W*(?:none|nil|nothing)\b(?![^.]*\b(?:but|except|other))")
_NEGATION = re.compile(r"\b(?:no|not|none|neither|nothing)\b")
_LEAVING_ASIDE = re.compile(r"\b(?:without|before|but for) the (?:auto\w*[ -])?(?:fail|cap)")
_CEILING = re.compile(rf" (?:at|to|of) ({NUMBER})")
_ENDS_DENIED = re.compile(r"\. +(?:not (?:applied|applicable|triggered)|n/a)\b")
_APPLIES = re.compile(r"\b(?:applie[sd]|triggered)\b")
_LABEL = re.compile(r"(?<![\w.])[a-z]{1,3}[-.]?\d{1,2}\b(?![.,]\d)")
_AFTER_A_NAME = re.compile(r"\b(?!(?:so|and|an?|the|gets?|another|also|plus|of) $)[a-z]+ $")
_NOTE = re.compile(r"[A-Z].*\.|\W*(?i:notes?)\b.*", re.DOTALL)
_FOR_A_REASON = re.compile(rf"{UNIT}| *(?:for|because|each|{DEDUCTIONS})\b")
_REACHES_LIMIT = re.compile(r"\b(?:but|limit|max)")
_WORKS_OUT = re.compile(r"\b(?:limit\w*|max\w*|stops?|capp?\w*|would|that is|that's|in all|so)\b|=")
# In shared words: how far the likeliest deduction must lead, and what an amount that is its very price counts for.
_MARGIN, _VERY_PRICE, _NAMED = 0.5, 2.5, 1.5


class _Clause(NamedTuple):
    """`context` is its Markdown, with all that came before it since the last deduction was mentioned."""

    text: str
    source: str
    context: str
    entry: Entry


def mentions_in(entry: Entry, text: str, index: RubricIndex, rounds: Rounds) -> list[Statement]:
    """`text` is the entry's own words, without its sums. A clause with no subject goes on about the one before."""
    source = entry.source
    statements: list[Statement] = []
    context = 0
    for start, end in _clauses(text, rounds):
        clause = _Clause(text[start:end].replace("\n", " "), source[start:end], source[context:end], entry)
        last = statements[-1] if statements else None
        found = list(_statements(clause, index, last))
        context = end if found else context
        if found and last and _goes_on(clause, found[0], last):
            more = found.pop(0)
            statements[-1] = last._replace(amount=more.amount or last.amount, times=last.times or more.times)
        statements += found
    # After `None apply.`, a rule that is only named is one that was looked for.
    return [each for each in statements if each.is_asserted] if _NONE_APPLY.match(text) else statements


def _clauses(text: str, rounds: Rounds) -> Iterator[tuple[int, int]]:
    """Those that are about this round."""
    caption = _CAPTION.match(text)
    for sentence in SENTENCE.finditer(text, caption.end() if caption else 0):
        start = sentence.start()
        for end in [*(found.start() for found in _CLAUSE_ENDS.finditer(text, *sentence.span())), sentence.end()]:
            is_ours = rounds.names_this(text[start:end]) or text[start:end].lstrip().startswith("-")
            if is_ours or not rounds.names_another(text[max(sentence.start(), end - 300) : end]):
                yield start, end
            start = end + 1


def _statements(clause: _Clause, index: RubricIndex, last: Statement | None) -> Iterator[Statement]:
    """A code says which deduction is meant. Else `cap` or `fail` does, and else the amount and the words."""
    entry, text = clause.entry, clause.text
    amounts = _real_amounts(text)
    said = Statement(entry, None, True, taken_by(amounts), count_in(text, opening=False), text)
    if labels := [found for found in _LABEL.finditer(text) if found[0] in index.rule_labels]:
        is_ruling = clause.entry.zone == "deductions" or bool(amounts) or not text[: labels[0].start()].strip()
        for found in labels if is_ruling else ():
            denied = is_denied(text, *found.span())
            if denied or amounts or said.times or verdict_in(text[found.end() :]):
                yield said._replace(rule=index.rule_labels[found[0]], applies=not denied)
        return
    yield from (caps_and_fails := list(_caps_and_fails(_LEAVING_ASIDE.sub("", text), entry, index)))
    if amounts:
        yield from _by_amount(said, amounts, clause, index, last)
    elif not caps_and_fails and _APPLIES.search(text) and _is_asserted(text):
        yield said


def _is_asserted(text: str) -> bool:
    return bool(verdict_in(text)) and not _NEGATION.search(text)


def _real_amounts(text: str) -> list[Amount]:
    """`Would be −6, but the limit is −4` is about what was taken. `Would have cost −2` is not."""
    if "would" in text:
        return amounts_in(text) if _REACHES_LIMIT.search(text) else []
    return [amount for amount in amounts_in(text) if not is_denied(text, amount.start, amount.end)]


def _caps_and_fails(text: str, entry: Entry, index: RubricIndex) -> Iterator[Statement]:
    for kind, pattern in (("fail", FAILS), ("cap", CAP)):
        found = pattern.search(text)
        places = [place for place, rule in enumerate(index.rubric.deductions) if rule.kind == kind] if found else []
        if found and (places or kind == "fail"):
            # A rule that is only quoted takes the verdict that its line ends with.
            is_quoted = not _is_asserted(text) and _ENDS_DENIED.search(entry.text.partition("\n")[0])
            applies = not (is_quoted or is_denied(text, *found.span()))
            if kind == "cap" and applies and (ceiling := _CEILING.match(text, found.end())):
                places = [each for each in places if index.rubric.deductions[each].points == to_decimal(ceiling[1])]
            if applies or len(places) == 1:
                place = clear_best(places, index.rules.shared(entry.source), _MARGIN)
                # `It hit its token cap` only may be about the rubric's.
                is_explicit = found[0] != "cap" or not applies or _is_asserted(text) or any(map(str.isdigit, text))
                yield Statement(entry, place, applies, is_explicit=is_explicit, is_asserted=_is_asserted(text))


def _by_amount(
    said: Statement, amounts: list[Amount], clause: _Clause, index: RubricIndex, last: Statement | None
) -> Iterator[Statement]:
    times = said.times or count_in(fold(clause.context), opening=False)
    near, wider = index.rules.shared(clause.source), index.rules.shared(clause.context)
    fits = {
        place: _price_fit(rule, amounts, times) + near.get(place, 0) + wider.get(place, 0)
        for place, rule in enumerate(index.rubric.deductions)
        if _could_cost(rule, amounts, times)
    }
    named = near.keys() & fits.keys()
    # `The script ended with exit code -1.`
    if not named and _is_a_note(clause.entry) and _is_a_value(clause.text, amounts[0]):
        return
    if last and last.applies and last.rule in fits and named <= {last.rule} and _WORKS_OUT.search(clause.text):
        yield said._replace(rule=last.rule)
    else:
        rule = clear_best(list(fits), fits, _MARGIN)
        # A total cannot tell apart two deductions that could cost the same, so the words must not point elsewhere.
        if rule is not None and any(wider.get(other, 0) > wider.get(rule, 0) + _MARGIN for other in fits):
            rule = None
        # Nor can it tell one deduction taken three times from two others.
        if rule is not None and not times and amounts[-1].value != index.rubric.deductions[rule].points:
            rule = None if any(share >= _NAMED and other != rule for other, share in near.items()) else rule
        # `No wrong date, but −2 for …` names one only to set it aside.
        if rule in wider and _NEGATION.match(fold(clause.context).lstrip()) and " but " in clause.context:
            rule = None
        # Any amount is some multiple of a small price, so that alone names no deduction.
        if rule is not None and rule not in wider and not times and fits[rule] < _VERY_PRICE:
            rule = None
        yield said._replace(rule=rule, times=times, is_asserted=bool(verdict_in(clause.text)))


def _is_a_note(entry: Entry) -> bool:
    """A terse grader's `made up a flag -2` is no whole sentence."""
    return entry.zone == "notes" or (entry.zone == "marks" and bool(_NOTE.fullmatch(entry.source)))


def _is_a_value(text: str, amount: Amount) -> bool:
    """A negative number that follows a name, and has no unit or reason."""
    is_named = text[amount.start] == "-" and _AFTER_A_NAME.search(text, 0, amount.start)
    return bool(is_named) and not _FOR_A_REASON.match(text, amount.end)


def _could_cost(rule: Deduction, amounts: list[Amount], times: int | None) -> bool:
    if rule.kind != "points" or not rule.points or any(each.is_rate and each.value != rule.points for each in amounts):
        return False
    amount = amounts[-1].value
    return amount in (rule.points, rule.limit) or (not amount % rule.points and (rule.repeats or bool(times)))


def _price_fit(rule: Deduction, amounts: list[Amount], times: int | None) -> float:
    if (times or 1) == len(amounts) == 1:
        return _VERY_PRICE if amounts[0].value == rule.points else 0
    costs = ((rule.points or 0) * (times or 1), rule.limit)
    return rule.repeats * (2 if amounts[-1].value in costs or amounts[0].value == rule.points else 1)


def _goes_on(clause: _Clause, statement: Statement, last: Statement) -> bool:
    both_apply = statement.rule == last.rule and statement.applies and last.applies
    return bool(both_apply and (_WORKS_OUT.search(clause.text) or not last.amount))
