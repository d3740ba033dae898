"""What one clause of prose says about a deduction."""

import re
from dataclasses import dataclass
from decimal import Decimal

from rubricary.reading.worksheet.deductions.matching import Identity, RuleMatcher
from rubricary.reading.worksheet.deductions.mention import (
    CAP_WORD,
    CONDITION,
    FAIL_WORD,
    HYPOTHETICAL,
    Kind,
    Mention,
    gives_a_price,
)
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.figures import is_sum_line
from rubricary.reading.worksheet.verdicts import AMOUNT, CONCLUDES, amounts_in, read_verdict

# The share of its words by which a clause with no amount or keyword can still mean a rule.
_LEAST_SHARE = 0.3
# How many characters before `dock 2` a `not` still denies it.
_NEGATION_REACH = 14

# Whole clauses.
_ZERO = re.compile(r"\W*(?:zero|kill)")
_YES = re.compile(r"\W*(?:yes|applie|trigger)")
# `9 less 2 = 7`, `it lost 1 on tone`
_ARITHMETIC = re.compile(r"(?<![x×])\d ?[=→]|\bless \d|\blos[te]|\bearned|\bcost")
# `all the links are real`
_REASSURANCE = re.compile(r"\b(?:no|not|never|none|nothing|all|right|correct|real)\b|n't")

# The sign itself: `docked 2`, `2 points off`.
_ACT = re.compile(r"deduct|dock|subtract|t(?:ook|aken?|aking) |another|a further|minus|-|.* (?:off|deducted|docked)$")

# The words that lead up to the sign.
# `that comes to` -1
_LEADS_TO_RESULT = re.compile(r"(?:comes to|makes|gives|leaves|be) $")
# `9 earned,` less 2
_LEADS_TO_SUBTRACTION = re.compile(r"(?:\d|earned),? $")
# `that is an` automatic fail
_DECLARES = re.compile(r"\b(?:(?:that|this|it|which)(?: is|'s)|therefore|hence|triggers) (?:an?|the)(?: \w+)? $")
# cap `7 would apply`
_WOULD = re.compile(r"(?: \S+){0,2} (?:would|could|might)\b")
# `I am taking the` -2
_TAKES_THE = re.compile(r"\b(?:t(?:ook|aken?|aking)|appl(?:y|ied|ying)|that is|that's|triggers|costs it) the $")
SPEAKS_OF_POINTS = re.compile(
    r"\b(?:(?:[\d½]|a|one|two|three|half) (?:points?|marks?|pts)|deduct\w*"
    r"|dock\w*|penal\w+|off|minus|costs?|each)\b|-[\d.½]"
)
# What parts the reason from the ruling in `never searches → cap`.
_END_OF_REASON = re.compile(r",| so |→|->")
# `just the one link, so nothing off`
_SO_NOTHING = re.compile(r"\bso (?:nothing|no (?:points?|marks?|deductions?))\b")
_THE = re.compile(r"\bthe $")
# `8 before the` cap
_BEFORE = re.compile(r"\bbefore (?:the )?$")
NEGATION = re.compile(r"\b(?:no|not|never|nothing)\b|n't")
# `stops just short of an` automatic fail
_DENIES = re.compile(
    r"(?:\b(?:no(?!-)|not|never|neither|nor|none|nothing|without|avoid\w*"
    r"|escape\w*|short of|near(?:ly)?|almost|close to)"
    r"|n't)\b(?:\W+\w+){0,4}\W*$"
)
# `no` -2. It takes more to deny points, as `did not search -2` applies them.
_DENIES_POINTS = re.compile(
    r"\bno (?:\w+ )?$|\bnothing\b|\b(?:neither|none) of us (?:found|saw)\b|(?:\bnot|n't|\bnever) (?:been )?$"
)
_CONNECTIVE = re.compile(r"\b(?:and|also|plus|an?|score|total|result|final|verdict|then|so)\b")
_WORD = re.compile(r"[a-z]{2}")


@dataclass(slots=True)
class Clause:
    """`in_zone`: it stands among the deductions. `follows_denial`: its paragraph has said that there are none."""

    text: str
    sentence: str
    sentence_before: str
    entry: Entry
    in_zone: bool
    follows_denial: bool


def read_clause(clause: Clause, matcher: RuleMatcher) -> Mention | None:
    return _ClauseReader(clause, matcher).mention()


class _ClauseReader:
    """The sign is what shows a deduction: an amount, a keyword or a label. The lead is the words before it."""

    def __init__(self, clause: Clause, matcher: RuleMatcher) -> None:
        self._clause, self._matcher = clause, matcher
        self._text, self._entry = clause.text, clause.entry
        sign = self._find_sign()
        self._sign = sign[0] if sign else ""
        self._lead = clause.text[: sign.start()] if sign else ""

    def mention(self) -> Mention | None:
        if not self._sign and not self._hints_at_rule():
            return None
        kind = self._matcher.kind_in(self._text, self._entry)
        if self._is_result():
            return None
        mention = self._at_face_value(kind)
        if kind == "points" and self._is_arithmetic():
            # `… which is a dead link, and costs 1` may be more than talk of the marks.
            if "cost" not in self._sign or mention.rule is None or mention.by_amount:
                return None
            mention.opens = True
        if self._is_about_another_round(mention) or self._is_hypothetical(mention):
            return None
        if mention.kind != "points" and _DECLARES.search(self._lead):
            mention.verdict.answer = mention.verdict.answer or "yes"
        if self._is_denied(mention):
            mention.verdict.answer = "no"
        if mention.kind != "points" and _BEFORE.search(self._lead):
            mention.opens = False
        return None if self._is_reassurance(mention) else mention

    def _find_sign(self) -> re.Match[str] | None:
        text = self._text
        return (
            FAIL_WORD.search(text)
            or (_ZERO.match(text) if self._entry.heads == "fails" else None)
            or CAP_WORD.search(text)
            or AMOUNT.search(text)
            or self._matcher.label_in(text)
            or self._matcher.loose_cap_in(text)
        )

    def _hints_at_rule(self) -> bool:
        """Under a heading, a rule's words are enough; under one for caps or fails, so is `yes`."""
        if not self._clause.in_zone:
            return False
        if self._entry.zone != "deductions" and _YES.match(self._text):
            return True
        if self._clause.follows_denial or _SO_NOTHING.search(self._clause.sentence):
            return False
        shares = self._matcher.guide.rules.resemblance(self._text)
        best = max(shares, key=shares.__getitem__, default=None)
        # Among the deductions, a cap or a fail that applies is called one.
        is_in_its_zone = self._entry.zone != "deductions" or self._matcher.kind_of(best, otherwise="fail") == "points"
        return best is not None and shares[best] >= _LEAST_SHARE and is_in_its_zone

    def _is_result(self) -> bool:
        if _LEADS_TO_RESULT.search(self._lead):
            return True
        return self._sign.startswith("less ") and bool(_LEADS_TO_SUBTRACTION.search(self._lead))

    def _is_arithmetic(self) -> bool:
        if self._clause.in_zone or self._matcher.label_in(self._text):
            return False
        return bool(_ARITHMETIC.search(self._text)) or is_sum_line(self._entry)

    def _at_face_value(self, kind: Kind) -> Mention:
        amounts = amounts_in(self._text)
        rule, by_amount = self._identify(kind, amounts)
        kind = self._matcher.kind_of(rule, otherwise=kind)
        return Mention(
            self._entry,
            kind,
            rule,
            read_verdict(self._matcher.without_wording(self._text, rule)),
            listed=False,
            opens=self._opens(kind),
            by_amount=by_amount,
            is_hint=not self._sign and not SPEAKS_OF_POINTS.search(self._clause.sentence),
            is_effect=bool(amounts) and not gives_a_price(self._text),
        )

    def _identify(self, kind: Kind, amounts: list[Decimal]) -> Identity:
        """In `the link is dead, so -1` the fault is named by the rest of the sentence, or else by the one before."""
        # A line that opens with one label can go on to others.
        found = self._matcher.by_label(f"{self._text} {self._clause.sentence}" if self._entry.label else self._text)
        found = found or self._matcher.identify(self._entry, self._text, kind, amounts)
        is_one_of_several = found.by_amount and len(AMOUNT.findall(self._clause.sentence)) > len(amounts)
        has_words = bool(_WORD.search(AMOUNT.sub("", self._text))) or self._text == self._clause.sentence
        if (found.is_named and has_words) or is_one_of_several or not self._sign:
            return found
        in_sentence = self._identify_by(self._clause.sentence, kind, amounts)
        if in_sentence.is_named or not amounts:
            return in_sentence
        in_both = self._identify_by(f"{self._clause.sentence_before} {self._clause.sentence}", kind, amounts)
        return in_both if in_both.is_named and self._matcher.can_cost(in_both.rule, amounts) else in_sentence

    def _identify_by(self, words: str, kind: Kind, amounts: list[Decimal]) -> Identity:
        return self._matcher.identify(
            self._entry, CAP_WORD.sub("", words) if kind == "points" else words, kind, amounts
        )

    def _opens(self, kind: Kind) -> bool:
        if not self._sign or _WOULD.match(self._text, len(self._lead) + len(self._sign)):
            return False
        if not _WORD.search(_CONNECTIVE.sub("", self._lead)):
            return True
        if kind == "points" and CONCLUDES.search(self._text):
            return True
        is_negated = self._clause.follows_denial or NEGATION.search(self._lead[-_NEGATION_REACH:])
        return self._is_act(kind) and not is_negated

    def _is_act(self, kind: Kind) -> bool:
        """`I docked 2` and `that is an automatic fail` apply one. `the -2` only speaks of it."""
        if (_ACT.match(self._sign) and not _THE.search(self._lead)) or _TAKES_THE.search(self._lead):
            return True
        return kind != "points" and bool(_DECLARES.search(self._lead))

    def _is_about_another_round(self, mention: Mention) -> bool:
        rounds = self._matcher.rounds
        return rounds.names_another(self._scope(mention)) and not rounds.names_this(self._lead)

    def _is_hypothetical(self, mention: Mention) -> bool:
        if CONCLUDES.search(self._text) and not CONDITION.search(self._clause.sentence):
            return False
        return bool(HYPOTHETICAL.search(self._lead) or HYPOTHETICAL.search(self._scope(mention)))

    def _scope(self, mention: Mention) -> str:
        """The words that can qualify a mention. Those after an assertion are only its reasons."""
        return self._lead if mention.is_asserted else self._text

    def _is_denied(self, mention: Mention) -> bool:
        is_negated = bool(_DENIES.search(_END_OF_REASON.split(self._lead)[-1]))
        if mention.kind != "points":
            return is_negated
        if is_negated and _DENIES_POINTS.search(self._lead):
            return True
        return self._clause.follows_denial and not mention.is_asserted

    def _is_reassurance(self, mention: Mention) -> bool:
        return not self._sign and mention.verdict.answer is None and bool(_REASSURANCE.search(self._text))
