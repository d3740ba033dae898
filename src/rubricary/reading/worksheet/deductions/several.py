"""A line that rules on several deductions is read as prose, clause by clause."""

import re

from rubricary.reading.worksheet.deductions.matching import RuleMatcher
from rubricary.reading.worksheet.deductions.mention import CLAUSE_BREAK, SENTENCE_BREAK, without_opening, words_of
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.verdicts import AMOUNT, amounts_in

_LABEL_REACH, _MOST_CLAUSES = 6, 40
_BEFORE_AN_AMOUNT = re.compile(r"^(?:and )?(?:(?:i am |i'm )?taking (?=\S+ off))?")
_WORD_OR_QUOTE = re.compile('[a-z"]')


def rules_on_several(entry: Entry, matcher: RuleMatcher) -> bool:
    if entry.cells or entry.text.startswith(("[x]", "[ ]")):
        return False
    sentences = SENTENCE_BREAK.split(without_opening(matcher.without_other_rounds(words_of(entry))))[:_MOST_CLAUSES]
    clauses = [clause for sentence in sentences for clause in CLAUSE_BREAK.split(sentence)[:_MOST_CLAUSES]]
    return (
        sum(map(_opens_with_amount, clauses)) > 1
        or _goes_on_to_another_label(entry, sentences, matcher)
        or (entry.block.kind == "text" and _prices_several(entry, sentences, matcher))
    )


def _opens_with_amount(clause: str) -> bool:
    """`-1 late, -2 rude`. An amount with no words of its own only restates the one before it."""
    amount = AMOUNT.match(_BEFORE_AN_AMOUNT.sub("", clause))
    return amount is not None and bool(_WORD_OR_QUOTE.search(amount.string, amount.end()))


def _goes_on_to_another_label(entry: Entry, sentences: list[str], matcher: RuleMatcher) -> bool:
    """`D1 does not apply. D2 does.`"""
    if entry.label not in matcher.guide.rule_labels:
        return False
    later = [clause for sentence in sentences for clause in sentence.split(", ")][1:]
    labels = (matcher.label_in(clause[:_LABEL_REACH]) for clause in later)
    return any(label and label.start() == 0 and label[0] != entry.label for label in labels)


def _prices_several(entry: Entry, sentences: list[str], matcher: RuleMatcher) -> bool:
    """`It is late, minus 1. It is rude too, minus 2.`"""
    priced = [
        (sentence, amounts) for sentence in sentences if AMOUNT.search(sentence) and (amounts := amounts_in(sentence))
    ]
    if len(priced) < 2:
        return False
    first = matcher.identify(entry, priced[0][0], "points", priced[0][1]).rule
    for sentence, amounts in priced[1:]:
        found = matcher.identify(entry, sentence, "points", amounts)
        if found.rule not in (None, first) and (found.is_named or not matcher.can_cost(first, amounts)):
            return True
    return False
