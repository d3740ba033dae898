"""Finding the deductions that sentences speak of."""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import zip_longest

from rubricary.reading.inline import QUOTATION
from rubricary.reading.numbers import NUMBER_TAKEN
from rubricary.reading.rubric.labels import is_code
from rubricary.reading.worksheet.deductions.clauses import NEGATION, SPEAKS_OF_POINTS, Clause, read_clause
from rubricary.reading.worksheet.deductions.matching import RuleMatcher
from rubricary.reading.worksheet.deductions.mention import (
    CLAUSE_BREAK,
    CONDITION,
    FAIL_WORD,
    HYPOTHETICAL,
    NOTHING,
    QUESTION,
    SENTENCE_BREAK,
    Mention,
)
from rubricary.reading.worksheet.entries import Entry, split_name
from rubricary.reading.worksheet.figures import is_sum_line
from rubricary.reading.worksheet.figures.sums import LOSSES_AND_REST
from rubricary.reading.worksheet.verdicts import AMOUNT, CONCLUDES, amounts_in, with_limit_applied
from rubricary.reading.worksheet.zones import RULE_ZONES

_MOST_SENTENCES, _MOST_CLAUSES = 60, 20
# How far into `no automatic fail` the keyword can stand, in characters.
_FAIL_REACH = 30
# How much of a paragraph can name the rule for a later sentence, in characters.
_CONTEXT_REACH = 200

# A quick test that spares most paragraphs a closer reading.
_SIGN_OF_ONE = re.compile(
    r"-[\d.½]|minus|deduct|dock|penal|subtract|cap|ceiling|fail|disqual|zero|\baf\b|k\.o|knock| off\b|\blos[te]|less "
    r"|appl[iy]|cost|taken|max|fire[sd]|incurred|triggered"
)
_NAME_THEN_NOTHING = re.compile(
    r"(?:i (?:found|see|have) )?nothing (?:to deduct|to take off|comes off|off\b)"
    r"|(?:it )?did neither\b|(?:none|neither) of (?:these|those|the above|the deductions) (?:happened|occurred|appl)"
    r"|\W*(?:deductions?|deds?|penalt(?:y|ies))\W+(?:none|nil|n/a|0)\b(?![.,]\d)|\W*deductions?: -+$"
)
_STATES_A_FACT = re.compile(rf"\bapplies\b|\bis capped\b|{CONCLUDES.pattern}|^\W?(?:-|minus )[\d.½]+\W*$")
_NO_OTHERS = re.compile(
    r"\b(?:others|rest|other (?:\w+ )?(?:two|three|deductions|penalties))"
    r"(?: (?:don't|do not|does not|doesn't) apply|\W+(?:n/a|no|none)\b)"
    r"|\botherwise none|\bnone of the other"
    r"|\bno (?:others\b|(?:other|further) (?:deduction|penalt))"
    r"|\bnothing else(?: applie| arises| to deduct| comes off|\.)"
)
_TAKES_OFF = re.compile(r"\b(?:costs|minus|off|dock\w*|deduct(?:ed|ing)?|t(?:ook|aken|aking))\b")
_DEDUCTION_WORD = re.compile("ded|penalt|ding")
# What in a quotation from the model could be taken for the grader's verdict.
_MISLEADING = re.compile(r"[^\w ]|\b(?:if|not?|would)\b")
_ANY_QUOTATION = re.compile('"[^"]*"')
_WORD = re.compile("[a-z]{3}")
# `Automatic fail: leaks the key. No.` is one statement.
_CLOSING_DENIAL = re.compile(r"\.\s{1,40}\(?(?:no|nope|n/a|(?:it )?did(?:n't| not))[.)]{0,2}(?: \([^()]{1,200}\))?$")
# `Not here.` may be that too, and `Not good.` is not.
_CLOSING_NEGATION = re.compile(r"\.\s{1,40}\(?(?:\w+ ){0,2}(?:not|never|none|\w+n't)(?: \w+){0,2}[.)]{0,2}$")
# `the dead link rule fires twice`
_SAYS_IT_APPLIES = re.compile(r"\b(?:fire[sd]|applies|incurred|triggered) (?:once|twice|\w+ times)\b")
_SOME_POINTS = re.compile(rf"(?:{NUMBER_TAKEN}|\bhalf) (?:points?|marks?|pts)\b")
# `None.` or `[ ]`, on the line after a heading.
_SHORT_ANSWER = re.compile(r"\W*(?:n|no|none|\[ \])(?:$|\W)")


class ProseReader:
    """`says_none`: the grader says that no points are deducted. `says_no_more`: none but those that are named.

    `unplaced`: the amounts that some words take off, though they were not read as a deduction.
    `unexplained`: the lines that seem to take points, though it is not known how many.
    `has_passed_over`: words that may apply one did not. `has_passed_over_points`: nor did some that speak of points.
    """

    def __init__(self, matcher: RuleMatcher) -> None:
        self._matcher = matcher
        self.says_none = False
        self.says_no_more = False
        self.unplaced: list[tuple[Entry, Decimal]] = []
        self.unexplained: list[Entry] = []
        self.has_passed_over = self.has_passed_over_points = False

    def mentions(self, entries: list[Entry], *, read_as: str) -> Iterator[Mention]:
        """Those in the entries that earlier stages have read as `read_as`."""
        for entry, following in zip_longest(entries, entries[1:]):
            if entry.read_as != read_as or entry.block.kind == "code" or entry.block.is_header:
                continue
            if not _only_introduces(entry, following):
                yield from self._in_entry(entry)

    def _in_entry(self, entry: Entry) -> Iterator[Mention]:
        text, in_zone = _prose_of(entry), _is_in_zone(entry)
        self.says_none |= bool(_NAME_THEN_NOTHING.match(entry.text))
        self.says_no_more |= bool(_NO_OTHERS.search(entry.text))
        if LOSSES_AND_REST.match(text):
            return
        if not (in_zone or _SIGN_OF_ONE.search(text) or self._matcher.label_in(text)):
            return
        text = self._matcher.without_other_rounds(QUOTATION.sub(_defused, with_limit_applied(text.replace("\n", " "))))
        text = _with_closing_denial_joined(text)
        follows_denial, before = False, ""
        for sentence in SENTENCE_BREAK.split(text)[:_MOST_SENTENCES]:
            if QUESTION.match(sentence):
                continue
            clauses = []
            for part in CLAUSE_BREAK.split(sentence)[:_MOST_CLAUSES]:
                if _denies_all(part, in_zone=in_zone):
                    follows_denial = True
                    self.says_none |= entry.zone not in ("caps", "fails") and "other" not in part
                else:
                    clauses.append(Clause(part, sentence, before, entry, in_zone, follows_denial))
            before = f"{before[-_CONTEXT_REACH:]} {sentence}"
            yield from self._in_sentence(clauses)

    def _in_sentence(self, clauses: list[Clause]) -> Iterator[Mention]:
        mentions = list(self._in_clauses(clauses))
        # `I looked for a dead link, but am not taking the 2 off`: the first half only names the rule.
        is_waived = any(mention.is_off and mention.verdict.amounts for mention in mentions)
        yield from (mention for mention in mentions if not is_waived or mention.is_off or mention.is_asserted)

    def _in_clauses(self, clauses: list[Clause]) -> Iterator[Mention]:
        is_moot = False
        for clause in clauses:
            # `That would leave 4, but the cap applies.`
            is_moot = is_moot and not (_STATES_A_FACT.search(clause.text) and not CONDITION.search(clause.sentence))
            mention = None if is_moot else read_clause(clause, self._matcher)
            is_moot = is_moot or _makes_rest_moot(clause, mention)
            if mention is None and _TAKES_OFF.search(clause.text) and not (is_moot or NEGATION.search(clause.text)):
                self.unplaced += [(clause.entry, amount) for amount in amounts_in(clause.text)]
            if mention is None and not is_moot and _seems_to_take(clause):
                self.unexplained.append(clause.entry)
            if _is_passed_over(clause, mention):
                self.has_passed_over = True
                self.has_passed_over_points |= mention is None and _may_take_points(clause)
            if mention:
                yield mention


def _only_introduces(entry: Entry, following: Entry | None) -> bool:
    """`Automatic fail` is a heading if something stands under it, and a verdict if not."""
    if following is None or entry.heads not in RULE_ZONES or split_name(entry.text)[1].strip(":"):
        return False
    is_under = following.parent is entry or following.block.kind in ("item", "row")
    return is_under or entry.text.endswith(":") or bool(_SHORT_ANSWER.match(following.text))


def _prose_of(entry: Entry) -> str:
    """An entry's words, without the name of any zone that it opens."""
    text = f"{entry.text}: {entry.cell('verdict', 'award', 'points', 'note')}" if entry.cells else entry.text
    is_heading = entry.heads in RULE_ZONES and entry.block.kind == "heading"
    if is_heading or entry.heads == "deductions":
        return split_name(text)[1].lstrip(":=→ ").removeprefix("- ")
    return f"{entry.label} {text}" if is_code(entry.label) else text


def _is_in_zone(entry: Entry) -> bool:
    """A total under the last deduction is not among the deductions."""
    return entry.zone in RULE_ZONES and (entry.heads is not None or not is_sum_line(entry))


def _with_closing_denial_joined(text: str) -> str:
    text = _CLOSING_DENIAL.sub(": no", text)
    is_bare_fail = FAIL_WORD.search(text[:_FAIL_REACH]) and text.count(". ") == 1 and ":" in text[:_FAIL_REACH]
    return _CLOSING_NEGATION.sub(": maybe", text) if is_bare_fail else text


def _seems_to_take(clause: Clause) -> bool:
    if NEGATION.search(clause.text) or is_sum_line(clause.entry):
        return False
    return bool(_SAYS_IT_APPLIES.search(clause.text) or (clause.in_zone and _SOME_POINTS.search(clause.text)))


def _defused(quotation: re.Match[str]) -> str:
    return f'"{_MISLEADING.sub("", quotation[0])}"'


def _denies_all(clause: str, *, in_zone: bool) -> bool:
    """`None.` under the heading, or `no deductions` anywhere."""
    if _NAME_THEN_NOTHING.match(clause):
        return True
    if not NOTHING.match(clause) or FAIL_WORD.search(clause[:_FAIL_REACH]):
        return False
    return in_zone or bool(_DEDUCTION_WORD.search(clause))


def _makes_rest_moot(clause: Clause, mention: Mention | None) -> bool:
    """After `if it had guessed`, or `none. the link came close`, the sentence applies nothing."""
    if HYPOTHETICAL.search(_ANY_QUOTATION.sub("", clause.text)):
        return True
    return clause.follows_denial and mention is not None and not mention.opens


def _may_take_points(clause: Clause) -> bool:
    is_mooted = HYPOTHETICAL.search(clause.text) and not clause.in_zone
    return bool(SPEAKS_OF_POINTS.search(clause.text)) and not is_mooted and not is_sum_line(clause.entry)


def _is_passed_over(clause: Clause, mention: Mention | None) -> bool:
    if clause.follows_denial or (mention and mention.verdict.answer != "no"):
        return False
    return bool(_WORD.search(clause.text) and (clause.in_zone or AMOUNT.search(clause.text)))
