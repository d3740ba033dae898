"""An entry that is one deduction's own line: copied, reworded, or in a table."""

import re
from collections.abc import Iterator
from decimal import Decimal

from msgspec.structs import replace

from rubricary.inference.worksheet.entries import Entry, own_words
from rubricary.inference.worksheet.index import RubricIndex
from rubricary.inference.worksheet.rounds import Rounds
from rubricary.inference.worksheet.sums import is_sum
from rubricary.inference.worksheet.verdicts import (
    CAP,
    FAILS,
    SETS_ASIDE,
    Amount,
    Statement,
    amounts_in,
    count_in,
    sign_in,
    taken_by,
    verdict_in,
)
from rubricary.inference.worksheet.wordings import clear_best
from rubricary.model.rubric import Deduction
from rubricary.reading.inline import fold
from rubricary.reading.numbers import NUMBER, UNIT

# `Deduction: −2 `, before the words
_OPENING = re.compile(rf"(?:\W*(?:deduction|penalty)\W+)?(?:[\s(\[]*-{NUMBER}{UNIT}?[\s)\]:,-]*)?")
# `: −1 each (max −3)`, after them
_TERMS = re.compile(
    rf"(?:[\s:(\[,;.-]*(?:-?{NUMBER}{UNIT}?|each(?: time)?|per \w+|max(?:imum)?|up to|at most|limit|set-wide"
    r"|total|score|capped at|cap(?: at| of)?|auto(?:matic)?[ -]fail)(?!\w)[)\]]?){1,12}"
)
_ZERO = re.compile(r"(?<![\d.])0(?![.,]?\d)")
_BEFORE_REMARK = re.compile(r"\. | - (?!-)|→|\n")
_OPENS_WITH_AMOUNT = re.compile(r"[\s:→=-]*-\d[\d.]* *(?:$|\n|[.,;(]\s*(?!not |no\b|none|n/a))")
_POINTS_AT_AMOUNT = re.compile(r"\s*→\s*-[\d.]+\s*$")
_TIMES = re.compile(r"(?<!\w)[x×] ?\d+|\d+ ?[x×](?!\w)")
_POINTS = re.compile(r"\(\d|\d/\d")
_FIGURE = re.compile(rf"\W*{NUMBER}")
_SAYS_MORE = re.compile(r"[a-z]|(?<!\d)\.")
_NEGATED = re.compile(r"(?:no|not|never)\b")
_ENOUGH_LIKENESS = 0.4


def listed_statements(entries: list[Entry], index: RubricIndex, rounds: Rounds) -> Iterator[Statement]:
    for whole in entries:
        if whole.heads or whole.copies or is_sum(whole):
            continue
        entry = _at_its_words(whole)
        rule = _rule_named(entry, index)
        if rule is not None and not _is_likelier_a_mark(whole, rule, index):
            yield _statement(entry, whole, rule, index, rounds)


def _at_its_words(entry: Entry) -> Entry:
    """The entry with its start after any amount that was copied before its words, and with no strike hiding them."""
    text = fold(entry.source).replace("~", " ").replace("*", " ") if entry.is_struck else entry.text
    opening = _OPENING.match(text, entry.start)
    return replace(entry, text=text, start=opening.end() if opening else entry.start)


def _rule_named(entry: Entry, index: RubricIndex) -> int | None:
    if copies := index.rules.copied_by(entry.words):
        return clear_best(copies, index.rules.shared(entry.source))
    if entry.label in index.rule_labels and not entry.label.isdigit() and entry.block.kind != "text":
        return index.rule_labels[entry.label]
    is_row = entry.block.kind == "row" and (entry.zone != "marks" or _has_terms(entry.text))
    must_be_one = is_row or entry.has_box or entry.source.lstrip("* ").startswith("~~")
    if not must_be_one and (entry.block.kind != "item" or entry.zone == "marks"):
        return None
    head = entry.text if entry.block.kind == "row" else _BEFORE_REMARK.split(entry.text, maxsplit=1)[0]
    kinds = {kind for kind, pattern in (("fail", FAILS), ("cap", CAP)) if pattern.search(head)}
    price = next(iter(amounts_in(head)), None)
    kinds = kinds or ({"fail"} if entry.zone == "fails" else set())
    possible = [place for place, rule in enumerate(index.rubric.deductions) if _may_be(rule, kinds, price)]
    likeness = index.rules.resemblance(entry.name)
    best = clear_best(possible, likeness)
    is_alike = best is not None and likeness.get(best, 0) >= _ENOUGH_LIKENESS
    return best if is_alike or (must_be_one and (kinds or price or entry.zone != "marks")) else None


def _may_be(rule: Deduction, kinds: set[str], price: Amount | None) -> bool:
    if price is None:
        return not kinds or rule.kind in kinds
    is_repeated = rule.repeats and (price.value == rule.limit or not price.value % (rule.points or 1))
    return rule.kind == "points" and (price.value == rule.points or (is_repeated and not price.is_rate))


def _is_likelier_a_mark(entry: Entry, rule: int, index: RubricIndex) -> bool:
    head = entry.text.partition("→")[0]
    if entry.zone != "marks" or amounts_in(head):
        return False
    if entry.label in index.codes or (entry.block.kind == "row" and _POINTS.search(head)):
        return True
    as_criterion = max(index.criteria.resemblance(entry.name).values(), default=0)
    return as_criterion >= index.rules.resemblance(entry.name).get(rule, 0) > 0


def _statement(entry: Entry, whole: Entry, place: int, index: RubricIndex, rounds: Rounds) -> Statement:
    """`entry` is `whole`, as `_at_its_words` gives it."""
    rule, is_copy = index.rubric.deductions[place], place in index.rules.copied_by(entry.words)
    end = _end_of_name(entry, place, index, is_copy=is_copy, is_priced=entry.start > whole.start)
    remark = entry.text[end:]
    below = own_words(next((each.text for each in entry.body if each.kind != "row"), entry.remark), rounds)
    words = " . ".join((*(() if is_copy else _TIMES.findall(entry.text, entry.start, end)), remark, below))
    taken = taken_by(amounts_in(remark) or amounts_in(entry.text[: whole.start].replace("[", " ")))
    times = count_in(words, opening=False) or (count_in(words.strip(" ."), opening=True) if rule.repeats else None)
    applies, is_explicit = _applies(whole, remark, below, taken, is_counted=rule.kind == "points"), True
    # `[x] No invented values` ticks that there were none.
    if applies and whole.has_box and not is_copy and _NEGATED.match(entry.text, entry.start):
        applies = bool(_NEGATED.match(fold(rule.text)))
    if applies is None and not is_copy:
        applies = _reworded_applies(entry, end)
        is_explicit = bool(applies) and entry.block.kind != "row"
    if applies is None:
        # A ✓ means "avoided" to some graders.
        applies, is_explicit = sign_in(remark), False
    return Statement(whole, place, applies, taken, times, words, entry.source[end:], is_explicit)


def _end_of_name(entry: Entry, place: int, index: RubricIndex, *, is_copy: bool, is_priced: bool) -> int:
    """Where the line stops repeating the rubric, price and all."""
    if entry.block.kind == "row":
        return len(entry.text.partition("→")[0])
    end = index.rules.end_of_shared_opening(place, entry.source, entry.start)
    end = end if is_copy else max(end, entry.start + len(entry.name))
    terms = _TERMS.match(entry.text, end)
    if terms is None or _ZERO.search(terms[0]):
        return end
    rule, values = index.rubric.deductions[place], [amount.value for amount in amounts_in(terms[0])]
    # After a price that stood before the words, a bare second amount is what was taken.
    is_taken = is_priced and values and not any(map(str.isalpha, terms[0]))
    is_price = values in ([], [rule.points], [rule.limit], [rule.points, rule.limit])
    return terms.end() if is_price and not is_taken else end


def _applies(entry: Entry, remark: str, below: str, taken: Decimal | None, *, is_counted: bool) -> bool | None:
    """What the line states outright. Words never outrank a box, but an amount after an arrow does."""
    if entry.sign == "empty" and taken and _POINTS_AT_AMOUNT.match(remark):
        return True
    if entry.is_struck or entry.has_box:
        return entry.sign == "ticked" and not entry.is_struck
    if taken and _OPENS_WITH_AMOUNT.match(remark):
        return True
    said = next((verdict for text in (remark, below) if (verdict := verdict_in(text)) is not None), None)
    return True if said is None and (taken or (is_counted and count_in(remark, opening=False))) else said


def _reworded_applies(entry: Entry, end: int) -> bool | None:
    """Nobody puts a deduction into their own words, with its amount and a reason, only to pass it over."""
    if amounts_in(entry.text[:end]):
        return True if entry.source[end:].strip(" .") or entry.remark else None
    if entry.block.kind == "row" and "→" not in entry.text and entry.remark:
        return True
    is_only_named = not (entry.label or _SAYS_MORE.search(entry.text, end) or SETS_ASIDE.search(entry.text))
    has_figure = _FIGURE.match(entry.text, end) and not SETS_ASIDE.search(entry.text, end)
    return None if is_only_named or has_figure or _has_terms(entry.text) or sign_in(entry.text[end:]) else False


def _has_terms(text: str) -> bool:
    return bool(amounts_in(text) or FAILS.search(text) or CAP.search(text))
