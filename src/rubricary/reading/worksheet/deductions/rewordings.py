"""Lines that stand for one deduction each, in the grader's own words."""

import re
from decimal import Decimal

from rubricary.reading.inline import BOLD
from rubricary.reading.numbers import NUMBER, UNIT, to_decimal
from rubricary.reading.worksheet.deductions.line_verdicts import verdict_of
from rubricary.reading.worksheet.deductions.matching import RuleMatcher
from rubricary.reading.worksheet.deductions.mention import (
    CAP_WORD,
    FAIL_WORD,
    HYPOTHETICAL,
    NOTHING,
    QUESTION,
    SENTENCE_BREAK,
    Kind,
    Mention,
    gives_a_price,
    without_opening,
    words_of,
)
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.figures import is_sum_line
from rubricary.reading.worksheet.figures.sums import LOSSES_AND_REST
from rubricary.reading.worksheet.verdicts import AMOUNT, CONCLUDES, NOT_SUBTRACTED, Verdict, amounts_in, read_verdict
from rubricary.reading.worksheet.zones import RULE_ZONES

# The most words that can name a deduction before its answer, and before its amount. More make a sentence.
_WORDS_BEFORE_ANSWER, _WORDS_BEFORE_AMOUNT = 14, 8
# How far into the text each of these can stand, in characters.
_LABEL_REACH, _FAIL_REACH, _ANSWER_REACH = 6, 30, 60
_NAMING_SHARE = 0.6

# `penalty: too long`
_TAG = re.compile(r"\W*(?:deduction|penalty|less)\W?:")
# All but the spaces, bars and dashes between cells.
_PLAIN = re.compile(r"[^\s|—]+")
_CAP = re.compile(r"cap\b")
_NEGATIVE = re.compile(rf"{BOLD}?-[\d.½]")
# `[hit]`, or any symbol, in the place of a bullet.
_MARKER = re.compile(r"\[(?!\^).{0,11}\]|[^\w\s\"(\[%@#-]")
# `x2` after a label is a count, though the rubric may have a label `x2`.
_COUNT = re.compile(r"x\d\b(?!,)")
# `no: dead link`
_NO_AS_TAG = re.compile(r"\W*no\W? ?[:-]")
# What ends the name in `dead link? no`.
_END_OF_NAME = re.compile(r"(?<=\S)(?::| -+ |\?|  +|\t| \(| ?→| ->| \.\.\.|$)")
# `-2`, `x2 -2`, `, minus 2`
_TERSE_AMOUNT = re.compile(rf"(?<![\w)/%-]){NOT_SUBTRACTED}-\.?[\d½]|[x×]\d -\d|[.,:] (?:less|minus) \d")
_QUOTE_OR_ASIDE = re.compile(r'"[^"]*"|\([^()]*\)')
_WORD_OR_QUOTE = re.compile('[a-z"]')
# What stands before the amount in `I skipped the -2` or `so 9 -2`.
_TALK_OF_AMOUNT = re.compile(r"\b(?:no|the) $|\bso\b|(?<![x×]\d )(?<![x×]\d)=")
# `dead link → -2`, `[-2] dead link`
_AMOUNT_TAKEN = re.compile(rf"(?:→|->|^=) ?{BOLD}?-[\d.½]|^\[-[\d.]+\]")
# `no dead links`
_OPENING_DENIAL = re.compile(r"(?:\[x\])?\W*(?:no|not|never|did not|didn't)\b")
# What follows the name in `dead link: not given`.
_NOT_DONE = re.compile(r"\W+not \w+\W*$")
_SIGNED_AMOUNT = re.compile(r"-[\d.]")
# A rule such as `never searches`, which a line can deny only to apply it.
_OMISSION = re.compile(r"\b(?:no|not|never|without|miss|omit|fail(?:s|ed) to|lack)|n't")
_UNSIGNED_CELL = re.compile(rf"{BOLD}?({NUMBER})")
_UNSIGNED_AMOUNT = re.compile(
    rf"^\(?({NUMBER}){UNIT}?\)?[ :]"  # `(2) dead link`
    rf"|[(:] ?{BOLD}?({NUMBER}){UNIT}?{BOLD}?\)?(?:$| \()"  # `dead link: 2`
)


def read_rewording(entry: Entry, matcher: RuleMatcher, first_mark: int) -> Mention | None:
    """`first_mark` is the index of the first entry that marks a criterion."""
    if entry.block.kind in ("heading", "field") or entry.heads:
        return None
    line = _Line(entry, matcher, first_mark)
    return line.mention() if line.is_listed() and not line.is_something_else() else None


class _Line:
    def __init__(self, entry: Entry, matcher: RuleMatcher, first_mark: int) -> None:
        self._entry, self._matcher, self._first_mark = entry, matcher, first_mark
        self._text = matcher.without_quoted_amounts(matcher.without_other_rounds(words_of(entry)))
        self._body = without_opening(self._text)
        self._cells = entry.cell("max", "points", "award", "lost")
        self._whole = f"{self._text} {self._cells}"
        self._is_item = entry.block.kind in ("item", "row")
        self._is_labelled = entry.label in matcher.guide.rule_labels

    def is_listed(self) -> bool:
        """Whether it has any of the looks of a deduction's line."""
        if not self._text and not self._entry.label:
            return False
        return (
            self._is_labelled
            or self._is_tagged()
            or self._is_in_list()
            or self._is_negative_row()
            or self._leads_with_penalty()
            or self._is_terse()
            or self._is_answered()
        )

    def is_something_else(self) -> bool:
        is_a_question = self._entry.block.kind == "text" and QUESTION.match(self._text)
        return bool(is_a_question) or self._is_run_of_labels() or self._is_sum() or self._says_none()

    def mention(self) -> Mention:
        entry, matcher = self._entry, self._matcher
        kind = self._kind()
        amounts = self._amounts(kind)
        words = f"{self._body} {self._cells}" if kind == "cap" else self._body
        rule, by_amount = matcher.identify(entry, words, kind, amounts)
        if rule is not None and self._is_copied_row(rule):
            kind, end = matcher.rules[rule].kind, len(entry.text)
            return Mention(entry, kind, rule, read_verdict(""), listed=True, opens=True, copy_end=end, is_copy=True)
        return Mention(
            entry,
            matcher.kind_of(rule, otherwise=kind),
            rule,
            self._verdict(rule, amounts),
            listed=True,
            opens=bool(amounts) or self._opens() or self._names_cap_or_fail(),
            by_amount=by_amount,
            has_own_words=rule is not None and matcher.adds_words(self._body, rule),
            is_effect=bool(amounts) and not gives_a_price(self._whole),
        )

    def _kind(self) -> Kind:
        """In `Dead link: no. The cap deals with that`, the opening words say what the line is about."""
        first_sentence = SENTENCE_BREAK.split(self._whole, maxsplit=1)[0]
        shares = self._matcher.guide.rules.resemblance(_END_OF_NAME.split(first_sentence, maxsplit=1)[0])
        named = [rule for rule, share in shares.items() if share >= _NAMING_SHARE]
        is_points = bool(named) and all(self._matcher.rules[rule].kind == "points" for rule in named)
        return self._matcher.kind_in(first_sentence if is_points else self._whole, self._entry)

    def _is_copied_row(self, rule: int) -> bool:
        """A row of the rubric's own table, with no cell added or changed."""
        row = self._entry
        source = self._matcher.rules[rule].source
        return bool(row.cells) and not row.struck and _PLAIN.findall(row.block.text) == _PLAIN.findall(source)

    def _is_tagged(self) -> bool:
        return bool(_TAG.match(self._text))

    def _is_in_list(self) -> bool:
        if self._entry.zone not in RULE_ZONES:
            return False
        parent = self._entry.parent
        return bool(self._is_item or (parent and parent.heads) or _MARKER.match(self._text.lstrip(BOLD)))

    def _is_negative_row(self) -> bool:
        row = self._entry
        return bool(_NEGATIVE.match(row.cell("max") or row.cell("points") or row.cell("award")))

    def _opens(self) -> bool:
        body = self._body
        return bool(AMOUNT.match(body.lstrip("([")) or FAIL_WORD.match(body) or _CAP.match(body))

    def _leads_with_penalty(self) -> bool:
        """An item can lead with `cap` or `automatic fail`. A plain line that does so is a sentence."""
        return self._opens() if self._is_item else bool(AMOUNT.match(self._body))

    def _is_terse(self) -> bool:
        """`invented fee ×2 −2` below the marks, with no heading above it."""
        entry, text = self._entry, self._text
        if entry.index < self._first_mark or entry.zone in ("notes", "totals") or entry.block.kind == "quote":
            return False
        amount = _TERSE_AMOUNT.search(text)
        if amount is None or not _WORD_OR_QUOTE.search(text, 0, amount.start()):
            return False
        name = _QUOTE_OR_ASIDE.sub("", text[: amount.start()])
        if HYPOTHETICAL.search(name) or _TALK_OF_AMOUNT.search(name):
            return False
        return len(name.split()) <= _WORDS_BEFORE_AMOUNT and not self._matcher.rounds.names_another(text)

    def _is_answered(self) -> bool:
        """`Invented values: no` on a plain line of its own."""
        entry = self._entry
        name = _END_OF_NAME.split(self._text, maxsplit=1)[0]
        answer = self._text[len(name) :]
        if entry.block.kind == "quote" or not (answer or entry.cells):
            return False
        if entry.zone in RULE_ZONES:
            return self._names_rule(name)
        is_below_marks = entry.index > self._first_mark and entry.zone == "marks"
        return is_below_marks and self._names_rule(name) and (bool(entry.cells) or _is_verdict(answer))

    def _names_rule(self, name: str) -> bool:
        is_short = len(name.split()) <= _WORDS_BEFORE_ANSWER and ". " not in name
        return is_short and self._matcher.guide.speaks_of_rule("", name)

    def _is_run_of_labels(self) -> bool:
        """`D1, D2: no`"""
        has_second = self._is_labelled and self._matcher.label_in(self._text[:_LABEL_REACH])
        return bool(has_second) and not _COUNT.match(self._text)

    def _is_sum(self) -> bool:
        ends_with_the_total = (
            self._text.rstrip(f".{BOLD}")
            .replace(" out of ", "/")
            .replace(" ", "")
            .endswith(self._matcher.guide.out_of_all)
        )
        if ends_with_the_total and not (self._is_item or self._is_labelled or self._opens()):
            return True
        if LOSSES_AND_REST.match(self._text) or _has_only_numbers(self._entry):
            return True
        return (
            is_sum_line(self._entry)
            and not self._is_tagged()
            and not self._is_labelled
            and not AMOUNT.match(self._body)
        )

    def _says_none(self) -> bool:
        names_its_rule = self._entry.cells or self._is_labelled or _NO_AS_TAG.match(self._text)
        return bool(NOTHING.match(self._text)) and not names_its_rule and not CONCLUDES.search(self._text)

    def _names_cap_or_fail(self) -> bool:
        whole = self._whole
        return bool(CAP_WORD.search(whole) or self._matcher.loose_cap_in(self._cells) or FAIL_WORD.search(whole))

    def _amounts(self, kind: Kind) -> list[Decimal]:
        signed = amounts_in(f"{self._text} {BOLD}{self._cells}")
        if signed or kind != "points" or self._is_labelled:
            return signed
        unsigned = _UNSIGNED_CELL.match(self._cells) or _UNSIGNED_AMOUNT.search(self._body)
        amount = to_decimal(next(filter(None, unsigned.groups()))) if unsigned else None
        return [amount] if amount else []

    def _verdict(self, rule: int | None, amounts: list[Decimal]) -> Verdict:
        kind = None if rule is None else self._matcher.rules[rule].kind
        verdict = verdict_of(self._entry, self._matcher.without_wording(self._text, rule), kind)
        verdict.amounts = verdict.amounts or amounts[:1]
        if verdict.answer is None and _AMOUNT_TAKEN.search(self._text):
            verdict.answer = "yes"
        if rule is not None and "already" in self._matcher.guide.rules.texts[rule]:
            verdict.may_be_included = False
        if rule is not None and verdict.answer in (None, "no") and self._denies(rule):
            verdict.answer, verdict.symbol = "no", None
        return verdict

    def _denies(self, rule: int) -> bool:
        """`[x] no invented values` ticks off a fault that is absent."""
        name = _END_OF_NAME.split(self._text, maxsplit=1)[0]
        is_denial = _OPENING_DENIAL.match(self._text) or _NOT_DONE.match(self._text, len(name))
        if not is_denial or _SIGNED_AMOUNT.search(self._text):
            return False
        if self._matcher.rules[rule].kind == "fail" and FAIL_WORD.search(self._text[:_FAIL_REACH]):
            return True
        return not _OMISSION.search(self._matcher.guide.rules.texts[rule])


def _has_only_numbers(entry: Entry) -> bool:
    """A row under `Earned | Deducted | Total`."""
    return entry.block.kind == "row" and not entry.label and not any(map(str.isalpha, entry.block.text))


def _is_verdict(text: str) -> bool:
    verdict = read_verdict(text[:_ANSWER_REACH])
    return bool(verdict.answer or verdict.amounts or verdict.said_times)
