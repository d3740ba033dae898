"""Lines that copy a deduction from the rubric, word for word."""

import re

from rubricary.reading.inline import BOLD
from rubricary.reading.numbers import NUMBER, UNIT
from rubricary.reading.worksheet.deductions.line_verdicts import verdict_of
from rubricary.reading.worksheet.deductions.matching import RuleMatcher
from rubricary.reading.worksheet.deductions.mention import Mention, without_opening, words_of
from rubricary.reading.worksheet.entries import Entry, split_name
from rubricary.reading.worksheet.similarity import Wordings, end_of_copy
from rubricary.reading.worksheet.verdicts import AMOUNT
from rubricary.reading.worksheet.zones import RULE_ZONES

# A rule shorter than this, such as `automatic fail`, also opens many a sentence.
_SHORT_RULE = 16

# The `(-2) ` of `(-2) dead link`.
_OWN_AMOUNT = re.compile(rf"[(\[]?(?:-|minus )?{NUMBER}{UNIT}?[)\]]?[ :{BOLD}-]*")
_SYMBOLS = re.compile(r"^(?:\W|\[x\])+")
_NEXT_WORD = re.compile(r" [a-z]")
# What stands before the rule in `not an automatic fail`.
_NEGATION = re.compile(r"\b(?:no|not an?) $")
# What follows the rule in `-1 dead link: applied, -2`.
_RESTATED = re.compile(rf"(?:\W|applie[ds]|yes|set-wide)*?(?:-[\d.½]|{NUMBER}{UNIT}? off\b)")
# What makes `(-1 each)` the price, and not what was taken.
_PRICE = re.compile(r"[\d.,]*(?: ?(?:pts?|points?))? (?:each|ea|per|apiece)\b")
# `dead link: the second one, -1.`
_CLOSING_AMOUNT = re.compile(rf"[a-z]{{2}}\W?, {BOLD}?-[\d.½]+\W*$")
# `[-2]`
_AMOUNT_IN_BOX = re.compile(r"\[-[\d.]+\]")
# A closing `×2` is a part of the mark, and not evidence.
_ONLY_COUNT = re.compile(r" ?[x×] ?\d+(?=\n|$)")


def read_copy(entry: Entry, matcher: RuleMatcher) -> Mention | None:
    text, wordings = words_of(entry), matcher.guide.rules
    rule = _copied_rule(text, wordings)
    if rule is None or _is_heading(entry, text):
        return None
    span = end_of_copy(text, wordings.sources[rule]) or end_of_copy(text, wordings.texts[rule])
    if span is None or _is_part_of_sentence(text, span, rule, matcher):
        return None
    before, after = text[: span[0]], matcher.without_other_rounds(text[span[1] :])
    if not _is_listed(entry, text, before) or _is_prose_on_fail(entry, after):
        return None
    kind = matcher.rules[rule].kind
    count = _ONLY_COUNT.match(after)
    return Mention(
        entry,
        kind,
        rule,
        verdict_of(entry, f"{before} {BOLD}{after}" if before.strip() else after.lstrip(" "), kind),
        listed=True,
        opens=True,
        copy_end=span[1] + (count.end() if count else 0),
        is_copy=_adds_nothing(entry, after),
        restates_amount=_restates_amount(before, after, wordings.sources[rule]),
    )


def _copied_rule(text: str, wordings: Wordings) -> int | None:
    body = without_opening(text)
    amount = _own_amount(text)
    same = wordings.copied_at(text[amount.end() :]) if amount else []
    same = same or wordings.copied_at(body) or wordings.copied_at(_SYMBOLS.sub("", text))
    return same[0] if same else None


def _own_amount(text: str) -> re.Match[str] | None:
    return _OWN_AMOUNT.match(text, len(text) - len(without_opening(text)))


def _is_heading(entry: Entry, text: str) -> bool:
    if entry.block.kind == "heading":
        return True
    return entry.heads is not None and entry.block.kind != "item" and not split_name(text)[1].strip(":")


def _is_part_of_sentence(text: str, span: tuple[int, int], rule: int, matcher: RuleMatcher) -> bool:
    """`no automatic fail`, or `automatic fail for leaking the key` where the rubric has several."""
    start, end = span
    is_vague = len(matcher.guide.rules.texts[rule]) < _SHORT_RULE and len(matcher.of_kind["fail"]) > 1
    return bool((is_vague and _NEXT_WORD.match(text, end)) or _NEGATION.search(text[:start]))


def _is_listed(entry: Entry, text: str, before: str) -> bool:
    if entry.block.kind in ("item", "row") or entry.zone in RULE_ZONES:
        return True
    return bool(before.strip() or _own_amount(text))


def _is_prose_on_fail(entry: Entry, after: str) -> bool:
    """`Automatic fail: none, though it came close` is read clause by clause."""
    is_plain_line = entry.block.kind == "text" and not entry.struck
    return entry.heads == "fails" and is_plain_line and bool(after.strip(f" .{BOLD}"))


def _adds_nothing(entry: Entry, after: str) -> bool:
    adds_words = any(letter.isalnum() for letter in after.replace("set-wide", ""))
    return not (adds_words or entry.below or entry.cell("note"))


def _restates_amount(before: str, after: str, source: str) -> bool:
    if _CLOSING_AMOUNT.search(after) and not AMOUNT.search(before):
        return True
    if restated := _RESTATED.match(after):
        return not _PRICE.match(after, restated.end())
    box = _AMOUNT_IN_BOX.match(before)
    return box is not None and not source.startswith(box[0])
