"""Which of the rubric's deductions some words mean."""

import re
from collections.abc import Iterable
from decimal import Decimal
from itertools import islice
from typing import NamedTuple

from rubricary.model.rubric import Deduction
from rubricary.reading.inline import BOLD, stems
from rubricary.reading.numbers import NUMBER, to_decimal
from rubricary.reading.rubric.deductions import FAIL
from rubricary.reading.worksheet.deductions.mention import CAP_WORD, FAIL_WORD, Kind
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.rounds import Rounds
from rubricary.reading.worksheet.similarity import end_of_copy
from rubricary.reading.worksheet.verdicts import AMOUNT
from rubricary.reading.worksheet.zones import RULE_ZONES

# A rule's weight is its share of the line's words, and a bonus if its amount fits. An amount alone is not enough.
_EXACT_BONUS, _MULTIPLE_BONUS = 0.35, 0.3
_LEAST_WEIGHT = 0.36
# Between two rules that fit about as well, the one that no other line names is meant.
_CLAIMED_PENALTY = 0.15
# The share at which the words win over a number that points elsewhere.
_SHARE_OVER_AMOUNT, _SHARE_OVER_CAP = 0.6, 0.5
_LEAST_OWN_WORDS, _MOST_CANDIDATES = 2, 12

_KIND_OF_ZONE: dict[str, Kind] = {"fails": "fail", "caps": "cap"}
_NUMBER = re.compile(NUMBER)
_WORD_AND_AMOUNT = re.compile(rf"\b[a-z]+ -({NUMBER})")
# `held to 6`
_LOOSE_CAP = re.compile(rf"\b(?:max(?:imum)?|limit(?:ed)?|held)(?: of| to| at)? {BOLD}?({NUMBER})")
# `capped at 6`
_NUMBERED_CAP = re.compile(r"\bcap\w*:? (?:(?:at|to|of) )?\d")
# `capped at -3` limits one deduction, and not the score.
_LIMIT_OF_DEDUCTION = re.compile(r"cap\w* (?:at |of )?-")
# An amount names no rule.
_LOSS = re.compile(rf"\blos[te]s? {NUMBER} of {NUMBER}")
# Words that any deduction's line may have.
_BOILERPLATE = re.compile(
    rf"{FAIL}|\b(?:cap\w*|total|score|appl\w+|trigger\w*|deduct\w*|penalt\w+|points?|pts?|minus|yes|set-wide)\b"
    rf"|-{NUMBER}|[x×] ?\d"
)
# What ends the name in `dead link: the second one`.
_END_OF_NAME = re.compile(rf" -+ |: |\. |, | \(|{BOLD} |  ")
_OPENING_KEYWORD = re.compile(rf"^((?:\[x\]|\W)*)(?:{FAIL}|cap\b)\.?")
_ASIDE = re.compile(r" ?\([^()]{0,200}\)")
_TIMES = re.compile(r"(?<![a-z\d])[x×] ?([2-9])\b")
_COUNT = re.compile(r"(?<![a-z])[x×] ?[2-9]|\b[2-9] ?[x×](?!\w)|\btwice|\beach\b")
_AFTER_STOP = re.compile(r"(?<=[.;]) ")

Shares = dict[int, float]


class Identity(NamedTuple):
    """The rule meant, and whether only its amount says so."""

    rule: int | None
    by_amount: bool = False

    @property
    def is_named(self) -> bool:
        return self.rule is not None and not self.by_amount


class _Candidates(NamedTuple):
    """The rules that cost an amount: at one occurrence, and at any number of them."""

    exact: frozenset[int] = frozenset()
    fitting: frozenset[int] = frozenset()

    def bonus(self, rule: int) -> float:
        if rule in self.exact:
            return _EXACT_BONUS
        return _MULTIPLE_BONUS if rule in self.fitting else 0


class RuleMatcher:
    """`claimed` is the rules that some line names, which a line that only its amount identifies cannot mean."""

    def __init__(self, guide: Guide, rounds: Rounds) -> None:
        self.guide, self.rounds = guide, rounds
        self.rules = guide.rubric.deductions
        self.claimed: set[int | None] = set()
        self.of_kind: dict[str, list[int]] = {"points": [], "cap": [], "fail": []}
        for index, rule in enumerate(self.rules):
            self.of_kind[rule.kind].append(index)
        self._caps = {self.rules[index].points for index in self.of_kind["cap"]}
        self._label = _label_pattern(guide.rule_labels)
        self._quoted_amounts = {
            found[0]
            for rule, text in zip(self.rules, guide.rules.texts, strict=True)
            for found in _WORD_AND_AMOUNT.finditer(text)
            if to_decimal(found[1]) not in (rule.points, rule.limit)
        }
        self._by_amount: dict[Decimal, _Candidates] = {}

    def label_in(self, text: str) -> re.Match[str] | None:
        """The first of the rubric's labels for its deductions, such as `d2`."""
        return self._label.search(text) if self._label else None

    def by_label(self, text: str) -> Identity | None:
        label = self.label_in(text)
        return Identity(self.guide.rule_labels[label[0]]) if label else None

    def loose_cap_in(self, text: str) -> re.Match[str] | None:
        """A cap in other words, which counts only if the rubric has a cap at that number."""
        found = _LOOSE_CAP.search(text) if self._caps else None
        return found if found and to_decimal(found[1]) in self._caps else None

    def kind_in(self, text: str, entry: Entry) -> Kind:
        """What the words speak of; where they do not say, what the heading above them does."""
        amount = AMOUNT.search(text)
        limit = amount.start() if amount else len(text)
        if (fail := FAIL_WORD.search(text)) and fail.start() <= limit:
            return "fail"
        cap = CAP_WORD.search(text) or self.loose_cap_in(text)
        if cap and cap.start() <= limit and not _LIMIT_OF_DEDUCTION.match(text, cap.start()):
            return "cap"
        return "points" if amount else _KIND_OF_ZONE.get(entry.zone, "points")

    def kind_of(self, rule: int | None, otherwise: Kind) -> Kind:
        return otherwise if rule is None else self.rules[rule].kind

    def identify(self, entry: Entry, text: str, kind: Kind, amounts: list[Decimal]) -> Identity:
        labels = self.guide.rule_labels
        if entry.label in labels:
            return Identity(labels[entry.label])
        if labelled := self.by_label(text):
            return labelled
        words = _BOILERPLATE.sub("", AMOUNT.sub("", _LOSS.sub("", text)))
        if kind == "fail":
            return Identity(self._likest(self.of_kind["fail"], self._shares(words)))
        if kind == "cap":
            return Identity(self._cap_meant(text, self._shares(words)))
        identity = self._deduction_meant(words, amounts, text)
        # Away from the deductions, a bare `Lost 4.` may only add up what the marks have lost.
        is_bare_loss = identity.rule is not None and not stems(words) and entry.zone not in RULE_ZONES
        return identity._replace(by_amount=True) if is_bare_loss else identity

    def without_wording(self, text: str, rule: int | None) -> str:
        """What the grader added to a rule's words. A `BOLD` mark stands for each cut, so a verdict can start there."""
        if rule is not None and (span := end_of_copy(text, self.guide.rules.texts[rule])):
            text = f"{text[: span[0]]} {BOLD}{text[span[1] :]}"
        text = _OPENING_KEYWORD.sub(rf"\1{BOLD}", text)
        return self.without_other_rounds(self._label.sub(BOLD, text) if self._label else text)

    def can_cost(self, rule: int | None, amounts: list[Decimal]) -> bool:
        return any(rule in self._candidates(amount).fitting for amount in amounts)

    def adds_words(self, text: str, rule: int) -> bool:
        own = set(stems(_BOILERPLATE.sub("", text))).difference(stems(self.guide.rules.sources[rule]))
        return len(own) >= _LEAST_OWN_WORDS

    def without_quoted_amounts(self, text: str) -> str:
        """`kill -9` takes no 9 points, under a rule that has those words and another price."""
        for phrase in self._quoted_amounts:
            text = text.replace(phrase, phrase.replace(" -", " _"))
        return text

    def without_other_rounds(self, text: str) -> str:
        """Without asides and later sentences such as `(applied in v1)`."""
        rounds = self.rounds
        if not rounds.names_another(text):
            return text
        text = _ASIDE.sub(lambda aside: "" if rounds.names_another(aside[0]) else aside[0], text)
        first, *later = _AFTER_STOP.split(text)
        kept = [each for each in later if not rounds.names_another(each) or rounds.names_this(each)]
        return " ".join((first, *kept))

    def _shares(self, words: str) -> Shares:
        """How like each rule the words are: all of them, or only the name that opens them."""
        name = _END_OF_NAME.split(words.strip(f" :-(){BOLD}"), maxsplit=1)[0]
        shares = dict(self.guide.rules.resemblance(words))
        for index, share in self.guide.rules.resemblance(name).items():
            shares[index] = max(share, shares.get(index, 0))
        return shares

    def _likest(self, options: list[int], shares: Shares) -> int | None:
        """Among equals, the rule with the fewest words: a bare `automatic fail` means the general one."""
        texts = self.guide.rules.texts
        return max(options, key=lambda index: (shares.get(index, 0), -len(texts[index])), default=None)

    def _cap_meant(self, text: str, shares: Shares) -> int | None:
        numbers = {to_decimal(number) for number in _NUMBER.findall(text)}
        at_number = [index for index in self.of_kind["cap"] if self.rules[index].points in numbers]
        is_unlike_any = max(shares.values(), default=0) < _SHARE_OVER_CAP
        if not at_number and is_unlike_any and _NUMBERED_CAP.search(text):
            return None
        options = at_number or self.of_kind["cap"]
        best = self._likest(options, shares)
        return best if len(options) == 1 or best in shares else None

    def _deduction_meant(self, words: str, amounts: list[Decimal], text: str) -> Identity:
        shares = self._shares(words)
        candidates = _Candidates()
        if amounts:
            shares = {index: share for index, share in shares.items() if self.rules[index].kind == "points"}
            candidates = self._candidates(amounts[0])
            if times := _TIMES.search(text):
                # In `×2  -2`, the amount is the price of each or the cost of both.
                exact = candidates.exact | self._candidates(amounts[0] / int(times[1])).exact
                candidates = _Candidates(
                    frozenset(rule for rule in exact if self.rules[rule].repeats) or exact, candidates.fitting
                )
        if (named := _named_rule(shares, candidates, self.claimed)) is not None:
            return Identity(named)
        left = self._unclaimed(candidates.exact) or self._unclaimed(candidates.fitting) or candidates.exact
        if len(left) > 1:
            is_repeated = _COUNT.search(text)
            likely = frozenset(rule for rule in left if (self.rules[rule].repeats if is_repeated else rule in shares))
            # A grader names a set-wide rule by its well-known words.
            left = likely or frozenset(rule for rule in left if not self.rules[rule].set_wide)
        return Identity(min(left), by_amount=bool(stems(words))) if len(left) == 1 else Identity(None)

    def _unclaimed(self, rules: frozenset[int]) -> frozenset[int]:
        """A few at most, so that time stays linear. With more, there is no only one."""
        return frozenset(islice((rule for rule in rules if rule not in self.claimed), _MOST_CANDIDATES))

    def _candidates(self, amount: Decimal) -> _Candidates:
        if amount not in self._by_amount:
            indexes = self.of_kind["points"]
            exact = frozenset(index for index in indexes if self.rules[index].points == amount)
            multiples = {index for index in indexes if _repeats_to(self.rules[index], amount)}
            self._by_amount[amount] = _Candidates(exact, exact | multiples)
        return self._by_amount[amount]


def _label_pattern(labels: Iterable[str]) -> re.Pattern[str] | None:
    any_label = "|".join(map(re.escape, labels))
    return re.compile(rf"(?<![\w.])(?:{any_label})(?!\w|\.\d)") if any_label else None


def _named_rule(shares: Shares, candidates: _Candidates, claimed: set[int | None]) -> int | None:
    """The rule that the words point to, unless they do so weakly and the amount points to another."""
    weights = {rule: shares[rule] + candidates.bonus(rule) for rule in sorted(shares)}
    best = max(weights, key=lambda rule: weights[rule] - _CLAIMED_PENALTY * (rule in claimed), default=None)
    if best is None or weights[best] < _LEAST_WEIGHT:
        return None
    amount_disagrees = bool(candidates.fitting) and best not in candidates.fitting
    return None if amount_disagrees and shares[best] < _SHARE_OVER_AMOUNT else best


def _repeats_to(rule: Deduction, amount: Decimal) -> bool:
    if not rule.repeats or not rule.points:
        return False
    return amount % rule.points == 0 or amount == rule.limit
