"""Stage 3 for deductions: how many times each applies, or a question about it."""

import re
from collections.abc import Sequence
from decimal import Decimal

from rubricary.reading.worksheet.deductions.counts import drifted_amount
from rubricary.reading.worksheet.deductions.docket import Docket
from rubricary.reading.worksheet.deductions.extras import rule_on_extra
from rubricary.reading.worksheet.deductions.listing import mark_as, take_listed
from rubricary.reading.worksheet.deductions.lists import DeductionList
from rubricary.reading.worksheet.deductions.loose_notes import loose_notes
from rubricary.reading.worksheet.deductions.matching import RuleMatcher
from rubricary.reading.worksheet.deductions.mention import Mention, is_struck_out
from rubricary.reading.worksheet.deductions.prose import ProseReader
from rubricary.reading.worksheet.deductions.remarks import Remarks
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.evidence import evidence_of
from rubricary.reading.worksheet.figures import is_sum_line
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.questions import NO_LINE, Notebook, Question, Reading, is_unread
from rubricary.reading.worksheet.rounds import Rounds
from rubricary.reading.worksheet.zones import RULE_ZONES

_WORD = re.compile(r"[^\W\d]{2,}")
_FAILED = re.compile(r"\W*failed\W{0,3}(?:$|[-:,.] |[-:,.]$)")
# The share of its words by which a note may hold a deduction that was missed.
_LOOSE_END_SHARE = 0.25
# How often a repeating deduction that no line rules on is tried against the total.
_UNWRITTEN_COUNTS = (1, 2, 3)


class RulingReader:
    """Takes the listed lines when it is made, so that totals and details are looked for only in the rest."""

    def __init__(
        self, entries: list[Entry], guide: Guide, rounds: Rounds, source: Sequence[str], book: Notebook
    ) -> None:
        self._entries, self._guide, self._source, self._book = entries, guide, source, book
        self._rules = guide.rubric.deductions
        self._docket = Docket(self._rules, book)
        self._matcher = RuleMatcher(guide, rounds)
        self._prose = ProseReader(self._matcher)
        self._lines = take_listed(entries, self._matcher)

    @property
    def any_applied(self) -> bool:
        """Whether the grader has touched the deductions, as a copied skeleton has not."""
        has_value = any(value for (kind, _), value in self._book.values.items() if kind == "times")
        return has_value or any(map(_is_touched, self._docket.ruled.values()))

    def read(self, *, is_contract: bool, has_total: bool) -> None:
        """The listed lines first, then the prose, then the evidence: each rules only on what is left."""
        if is_contract:
            self._set_aside_loose_notes()
        else:
            self._overlook_idle_boxes()
        listed = self._give_each_rule_a_line()
        all_boxed = len(listed) == len(self._rules) and all(line.verdict.has_box for line in listed)
        prose = list(self._prose.mentions(self._entries, read_as=""))
        DeductionList(listed, self._docket, is_contract=is_contract, says_none=self._prose.says_none).rule()
        if not is_contract:
            self._note_amounts([*self._lines, *prose])
        remarks = Remarks(self._docket, all_boxed=all_boxed, says_none=self._prose.says_none, has_total=has_total)
        remarks.rule(prose)
        has_section = bool(listed) or self._prose.says_none or any(each.entry.zone in RULE_ZONES for each in prose)
        if not all_boxed and not self._prose.says_none:
            self._search_evidence(has_section=has_section)
        self._book.loose_ends = self._has_loose_ends()
        if self._has_prose():
            is_explicit = self._prose.says_none or self._prose.says_no_more or remarks.writes_amounts
            is_open = (
                self._prose.has_passed_over_points if is_explicit else self._prose.has_passed_over or not has_section
            )
            self._ask_about_unwritten(points_are_covered=not is_open)

    def _note_amounts(self, mentions: list[Mention]) -> None:
        """Those that the grader seems to take off, for the ledger."""
        self._book.amounts += [(entry.line, amount) for entry, amount in self._prose.unplaced if not is_sum_line(entry)]
        self._book.takings += [entry.line for entry in self._prose.unexplained]
        self._book.failings += [entry.line for entry in self._entries if is_unread(entry) and _FAILED.match(entry.text)]
        for mention in mentions:
            is_taken = mention.applies or (mention.opens and not mention.is_off and not mention.quotes_rubric)
            if is_taken and mention.kind == "points":
                self._book.amounts += [(mention.entry.line, amount) for amount in mention.verdict.amounts if amount]

    def _set_aside_loose_notes(self) -> None:
        notes = loose_notes(self._lines, self._matcher)
        for note in notes:
            mark_as(note.entry, "remark", below="remark")
        self._lines = [line for line in self._lines if line not in notes]

    def _overlook_idle_boxes(self) -> None:
        """A grader who never ticks a box says nothing by leaving one empty, beside an amount of their own."""
        if not any("[x]" in entry.text or "☒" in entry.text for entry in self._entries):
            for line in self._lines:
                if line.verdict.symbol == "unticked" and line.adds_an_amount and not line.verdict.answer:
                    line.verdict.answer = "yes"

    def _give_each_rule_a_line(self) -> list[Mention]:
        """The lines that speak for a rule. Any other stays in the grader's notes."""
        listed = []
        for line in sorted(self._lines, key=lambda line: (not line.quotes_rubric, line.by_amount)):
            if line.rule is None or line.rule in self._docket.ruled:
                mark_as(line.entry, "remark", below="remark")
                rule_on_extra(line, self._docket)
                continue
            self._docket.enter(line)
            self._book.evidence[line.slot] = self._evidence(line, self._guide.rules.texts[line.rule])
            listed.append(line)
        return listed

    def _evidence(self, line: Mention, wording: str) -> str:
        entry = line.entry
        if is_struck_out(entry) and not entry.cells and _WORD.search(entry.text):
            # The line was read from its struck words, and the rest is the grader's reason.
            return evidence_of(entry, 0, wording, (), self._source)
        return "" if line.is_copy and not entry.cells else evidence_of(entry, line.copy_end, wording, (), self._source)

    def _search_evidence(self, *, has_section: bool) -> None:
        """A mark's evidence can hold a deduction that is written nowhere else."""
        among_marks = [entry for entry in self._entries if entry.zone not in RULE_ZONES]
        for part in ("criterion", "evidence"):
            for mention in self._prose.mentions(among_marks, read_as=part):
                if self._is_news(mention) and (mention.opens or not has_section):
                    self._docket.enter(mention)
                    self._docket.guess(mention)

    def _is_news(self, mention: Mention) -> bool:
        is_named = mention.rule is not None and not mention.by_amount
        if not is_named or drifted_amount(mention, self._rules[mention.slot[1]]):
            return False
        return mention.rule not in self._docket.ruled and mention.verdict.answer != "no"

    def _has_prose(self) -> bool:
        """Whether there are words, other than marks, their indented evidence and bare sums, that could hide a rule."""
        return any(map(_is_prose, self._entries))

    def _has_loose_ends(self) -> bool:
        """Whether a line that was read as a note might hold a deduction that the rubric has and no line rules on."""
        ruled = self._docket.ruled
        if self._prose.says_none or self._prose.says_no_more or len(ruled) == len(self._rules):
            return False
        first_mark = min((entry.index for entry in self._book.sources.values()), default=0)
        read = {mention.entry for mention in ruled.values()}
        notes = (entry for entry in self._entries[first_mark:] if _is_note(entry) and entry not in read)
        shares = (pair for note in notes for pair in self._guide.rules.resemblance(note.text).items())
        return any(share >= _LOOSE_END_SHARE and rule not in ruled for rule, share in shares)

    def _is_settled(self, rule: int) -> bool:
        """A sentence that seems to waive a rule may have been misread."""
        mention = self._docket.ruled.get(rule)
        return mention is not None and (mention.listed or not mention.is_off)

    def _ask_about_unwritten(self, *, points_are_covered: bool) -> None:
        """A total that only a rule with no line would explain shows that a line was missed."""
        rivals: list[Reading] = []
        for index, rule in enumerate(self._rules):
            if self._is_settled(index) or (rule.kind == "points" and points_are_covered):
                continue
            counts = _UNWRITTEN_COUNTS if rule.repeats else (1,)
            rivals += [{("times", index): Decimal(count)} for count in counts]
        if rivals:
            doubt = "No line applies a deduction, cap or automatic fail that would explain the total"
            fix = "Add it as `- [x] …`, or correct the total."
            self._book.questions.append(Question(NO_LINE, "firm", [{}], doubt, fix, rivals))


def _is_prose(entry: Entry) -> bool:
    if entry.read_as not in ("", "remark") and not (entry.read_as == "evidence" and entry.parent is None):
        return False
    is_frame = isinstance(entry.heads, int) or entry.block.kind == "heading" or entry.block.is_header
    return not is_frame and len(_WORD.findall(entry.block.text)) > is_sum_line(entry)


def _is_note(entry: Entry) -> bool:
    return entry.read_as in ("", "remark") and entry.heads is None


def _is_touched(mention: Mention) -> bool:
    verdict = mention.verdict
    if verdict.symbol == "unticked" or verdict.answer not in ("yes", None):
        return False
    return verdict.symbol is not None or not mention.is_copy
