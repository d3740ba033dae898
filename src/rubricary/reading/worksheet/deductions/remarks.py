"""Ruling on what the prose says, after the listed lines have had their say."""

import re
from collections import Counter

from rubricary.reading.worksheet.deductions.docket import Docket
from rubricary.reading.worksheet.deductions.mention import Mention
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.zones import RULE_ZONES

# `Auto fail checked: it is within the label`, as opposed to `Automatic fail for the leak`.
_TALKS_OF_A_FAIL = re.compile(r"\W*auto\w*[ -]?fail\w* (?!(?:for|because|as|since|on|due|here|in|under|per|at)\b)[a-z]")


class Remarks:
    """`all_boxed`: every rule has a line with a box. `says_none`: the grader says that no points are deducted."""

    def __init__(self, docket: Docket, *, all_boxed: bool, says_none: bool, has_total: bool) -> None:
        self._docket, self._all_boxed, self._says_none = docket, all_boxed, says_none
        self._has_total, self.writes_amounts = has_total, False
        self._amounts_by_line: Counter[Entry] = Counter()
        self._kinds_in_force = {each.kind for each in docket.ruled.values() if _may_be_in_force(each)}

    def rule(self, mentions: list[Mention]) -> None:
        self._amounts_by_line.update(each.entry for each in mentions if each.verdict.amounts)
        # A grader who says what one deduction takes would say so of the next.
        self.writes_amounts = any(_takes_an_amount(each) for each in (*self._docket.ruled.values(), *mentions))
        for mention in sorted(self._with_occurrences_added(mentions), key=_plainest_first):
            if not self._is_outranked_by_boxes(mention):
                self._rule_on(mention)

    def _with_occurrences_added(self, mentions: list[Mention]) -> list[Mention]:
        """`a dead link -1, and another -1` is one mention, twice."""
        kept: list[Mention] = []
        for mention in mentions:
            if (
                kept
                and self._is_priced_alone(mention)
                and self._is_priced_alone(kept[-1])
                and kept[-1].rule == mention.rule
                and kept[-1].entry is mention.entry
            ):
                kept[-1].repeated += 1
            else:
                kept.append(mention)
        return kept

    def _is_priced_alone(self, mention: Mention) -> bool:
        if mention.rule is None or not mention.is_spelt_out or not mention.is_effect or mention.is_off:
            return False
        rule = self._docket.rules[mention.rule]
        return rule.repeats and mention.verdict.amounts == [rule.points] and mention.verdict.times is None

    def _is_outranked_by_boxes(self, mention: Mention) -> bool:
        if not self._all_boxed or mention.kind == "fail":
            return False
        return mention.kind == "cap" or not _in_zone(mention)

    def _rule_on(self, mention: Mention) -> None:
        if mention.verdict.answer == "no":
            self._rule_on_denial(mention)
        elif earlier := self._docket.earlier(mention):
            self._rule_on_repeat(earlier, mention)
        elif mention.kind != "points" and mention.kind in self._kinds_in_force:
            # It speaks of the cap or fail that already applies.
            return
        elif self._is_vague(mention):
            self._rule_on_vague(mention)
        else:
            self._apply(mention)

    def _rule_on_denial(self, mention: Mention) -> None:
        """`Cap: not applied` closes its rule to later remarks."""
        if mention.rule is not None and mention.kind != "points" and mention.opens:
            self._docket.ruled.setdefault(mention.rule, mention)

    def _rule_on_repeat(self, earlier: Mention, mention: Mention) -> None:
        contradicts_it = earlier.is_off and mention.verdict.answer == "yes" and not mention.by_amount
        if contradicts_it or (mention.kind == "fail" and mention.is_asserted and "fail" not in self._kinds_in_force):
            self._docket.guess(mention)
        elif _may_be_another_occurrence(earlier, mention):
            self._docket.doubt(mention)

    def _is_vague(self, mention: Mention) -> bool:
        if mention.rule is None:
            return True
        if mention.opens:
            return False
        if mention.by_amount:
            return True
        if mention.kind != "points":
            return self._says_none and mention.verdict.answer is None and not self._has_total
        if _in_zone(mention):
            return (self._says_none or self.writes_amounts) and _is_only_a_hint(mention)
        return self._says_none or "points" in self._kinds_in_force

    def _rule_on_vague(self, mention: Mention) -> None:
        if self._sums_up(mention):
            return
        is_new_rule = mention.rule is None and mention.is_asserted
        if is_new_rule and (_in_zone(mention) or mention.kind != "points"):
            self._docket.report_unknown(mention)
        elif self.writes_amounts and _is_only_a_hint(mention):
            return
        elif not self._all_boxed and (not self._says_none or (_in_zone(mention) and mention.verdict.amounts)):
            self._docket.doubt(mention)

    def _sums_up(self, mention: Mention) -> bool:
        """`Deductions: -3`, where other lines give the parts."""
        is_apart = mention.entry.heads is not None or not _in_zone(mention)
        return mention.kind == "points" and is_apart and "points" in self._kinds_in_force

    def _may_be_copied_fail(self, mention: Mention) -> bool:
        """Below rules that were copied and waived, the automatic fail is likely to have been copied too."""
        has_waived = any(line.listed and line.quotes_rubric and line.is_off for line in self._docket.ruled.values())
        return mention.kind == "fail" and mention.verdict.answer is None and has_waived

    def _apply(self, mention: Mention) -> None:
        self._docket.enter(mention)
        if _may_be_in_force(mention):
            self._kinds_in_force.add(mention.kind)
        if not _is_plain(mention) or self._may_be_copied_fail(mention):
            self._docket.apply(mention, "guess", or_not=not mention.by_amount)
            return
        is_headed = mention.entry.heads == "deductions" and mention.kind == "points"
        is_worked_out = mention.verdict.times is not None and bool(mention.verdict.amounts)
        is_explicit = mention.verdict.answer == "yes" or is_headed or is_worked_out
        is_doubtful = mention.by_amount and self._amounts_by_line[mention.entry] > 1
        self._docket.apply(mention, "firm" if is_explicit and not is_doubtful else "likely")


def _plainest_first(mention: Mention) -> tuple[bool, bool, bool]:
    return not _in_zone(mention), mention.verdict.answer is None, not mention.opens


def _in_zone(mention: Mention) -> bool:
    return mention.entry.zone in RULE_ZONES


def _is_only_a_hint(mention: Mention) -> bool:
    verdict = mention.verdict
    return mention.kind == "points" and mention.is_hint and not (verdict.answer or verdict.times or verdict.said_times)


def _takes_an_amount(mention: Mention) -> bool:
    return mention.is_asserted and bool(mention.verdict.amounts) and _may_be_in_force(mention) and not mention.is_copy


def _may_be_in_force(mention: Mention) -> bool:
    return mention.verdict.answer != "no" and mention.verdict.symbol != "unticked"


def _may_be_another_occurrence(earlier: Mention, mention: Mention) -> bool:
    """`-1 for a dead link, and -1 for another`"""
    in_one_paragraph = mention.entry is earlier.entry and not earlier.listed and _in_zone(mention)
    takes_more = mention.opens or (mention.is_asserted and bool(mention.verdict.amounts))
    return in_one_paragraph and mention.kind == "points" and takes_more and _may_be_in_force(earlier)


def _is_plain(mention: Mention) -> bool:
    is_hedged = mention.verdict.answer not in ("yes", None) or mention.verdict.may_be_included
    if mention.kind == "fail" and not mention.verdict.answer and _TALKS_OF_A_FAIL.match(mention.entry.text):
        return False
    return mention.is_asserted and (mention.is_spelt_out or not mention.by_amount) and not is_hedged
