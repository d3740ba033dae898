"""Stage 3 for deductions: how many times each applies, or a question about it."""

import math
from collections.abc import Sequence
from decimal import Decimal

from rubricary.model.rubric import Deduction
from rubricary.model.value import format_points
from rubricary.reading.inline import BOLD, plain
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.evidence import evidence_of
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.mentions import Mention, MentionFinder
from rubricary.reading.worksheet.questions import Notebook, Question, Reading, Slot, Trust, shortened
from rubricary.reading.worksheet.rounds import Rounds
from rubricary.reading.worksheet.zones import RULE_ZONES
from rubricary.scoring import cost

NEVER, ONCE = Decimal(0), Decimal(1)


class RulingReader:
    def __init__(
        self, entries: list[Entry], guide: Guide, rounds: Rounds, source: Sequence[str], book: Notebook
    ) -> None:
        self._entries, self._guide, self._source, self._book = entries, guide, source, book
        self._rules = guide.rubric.deductions
        self._finder = MentionFinder(guide, rounds)
        self._listed = self._finder.listed(entries)
        self._ruled: dict[int, Mention] = {}

    @property
    def any_applied(self) -> bool:
        """Whether the grader has touched the deductions, as a copied skeleton has not."""
        return any(value for (kind, _), value in self._book.values.items() if kind == "times") or any(
            not (mention.is_copy and mention.verdict.symbol in (None, "unticked"))
            and mention.verdict.answer in ("yes", None)
            for mention in self._ruled.values()
            if mention.verdict.symbol != "unticked"
        )

    def read(self, is_contract: bool) -> None:
        listed = [mention for mention in self._in_order_of_trust() if self._claim(mention)]
        plainly_boxed = len(listed) == len(self._rules) and all(
            m.verdict.symbol in ("ticked", "unticked") for m in listed
        )
        prose = list(self._finder.in_prose(self._entries, ""))
        self._read_list(listed, is_contract)
        for mention in sorted(
            prose, key=lambda each: (each.entry.zone not in RULE_ZONES, each.verdict.answer is None, not each.opens)
        ):
            self._read_prose(mention, plainly_boxed)
        spoke = bool(listed) or self._finder.says_none or any(each.entry.zone in RULE_ZONES for each in prose)
        for part in () if plainly_boxed or self._finder.says_none else ("criterion", "evidence"):
            for mention in self._finder.in_prose([each for each in self._entries if each.zone not in RULE_ZONES], part):
                self._read_aside(mention, spoke)
        silent = [
            i
            for i, rule in enumerate(self._rules)
            if i not in self._ruled and (rule.kind != "points" or not spoke or self._finder.has_passed_over)
        ]
        if self._has_loose_ends(plainly_boxed):
            self._book.loose_ends = True
        if silent:
            rivals: list[Reading] = [
                {("times", i): Decimal(n)} for i in silent for n in (1, 2, 3)[: 3 if self._rules[i].repeats else 1]
            ]
            doubt = "No line applies a deduction, cap or automatic fail that would explain the total"
            self._book.questions.append(
                Question(0, "firm", [{}], doubt, "Add it as `- [x] …`, or correct the total.", rivals)
            )

    def _has_loose_ends(self, plainly_boxed: bool) -> bool:
        """Whether a line that was read as a note might hold a deduction that the rubric has and no line rules on."""
        if plainly_boxed or len(self._ruled) == len(self._rules):
            return False
        first_mark = min((entry.index for entry in self._book.sources.values()), default=0)
        read = {mention.entry for mention in self._ruled.values()}
        for entry in self._entries[first_mark:]:
            if entry.read_as in ("", "remark") and entry.heads is None and entry not in read:
                shares = self._guide.rules.resemblance(entry.text)
                if any(
                    share >= 0.25
                    for index, share in shares.items()
                    if index not in self._ruled and not self._finder.says_none
                ):
                    return True
        return False

    def _in_order_of_trust(self) -> list[Mention]:
        return sorted(self._listed, key=lambda mention: (not mention.rest, mention.by_amount))

    def _claim(self, mention: Mention) -> bool:
        """Give a listed mention its rule, unless it has none or another line has it."""
        entry, verdict = mention.entry, mention.verdict
        earlier = self._ruled.get(mention.rule) if mention.rule is not None else None
        if mention.rule is not None and earlier is None:
            self._ruled[mention.rule] = mention
            slot: Slot = ("times", mention.rule)
            own_text = self._guide.rules.texts[mention.rule]
            self._book.sources[slot] = entry
            self._book.evidence[slot] = (
                "" if mention.is_copy else evidence_of(entry, mention.rest, own_text, (), self._source)
            )
            return True
        # The line stays in the grader's notes.
        for each in (entry, *entry.descendants()):
            each.read_as = "remark"
        is_off = verdict.answer == "no" or (verdict.symbol == "unticked" and verdict.answer is None)
        if is_off and verdict.symbol != "unticked" and (mention.rule is None or mention.by_amount):
            return False
        if earlier and (
            mention.kind != "points"
            or (is_off and not mention.by_amount)
            or mention.rest
            or not mention.by_amount
            and not earlier.rest
        ):
            self._repeat(earlier, mention, is_off)
        elif not is_off and not (verdict.amounts or verdict.answer or verdict.symbol or mention.opens):
            self._doubt(mention)
        elif not is_off or (verdict.amounts and verdict.symbol == "unticked"):
            self._unknown(mention, harmless=is_off)
        return False

    def _repeat(self, earlier: Mention, mention: Mention, is_off: bool) -> None:
        """A second line for one rule: another occurrence, a summary, or a contradiction."""
        was_off = earlier.verdict.answer == "no" or (
            earlier.verdict.symbol == "unticked" and earlier.verdict.answer is None
        )
        if (
            was_off != is_off
            and not (is_off and not mention.rest)
            and not (mention.is_copy and not mention.verdict.symbol)
        ):
            earlier.verdict.answer, earlier.verdict.symbol = "either", None
        elif not is_off and mention.kind == "points" and earlier.entry.shape == mention.entry.shape:
            earlier.repeated += mention.verdict.times or 1

    def _read_list(self, listed: list[Mention], is_contract: bool) -> None:
        symbols = [
            m
            for m in listed
            if m.verdict.answer is None and m.verdict.symbol in ("tick", "cross") and not self._is_counted(m)
        ]
        boxes = [m for m in listed if m.verdict.symbol in ("ticked", "unticked") and m.verdict.answer is None]
        bare = [m for m in listed if m.verdict.answer is None and m.verdict.symbol is None and not self._is_counted(m)]
        answers = {self._applies(m) for m in listed if m not in bare and m not in symbols}
        for mention in listed:
            if mention in bare or mention in symbols:
                continue
            verdict = mention.verdict
            contradicts_box = (verdict.symbol, verdict.answer) in (("ticked", "no"), ("unticked", "yes"))
            if verdict.answer in ("either", "pending"):
                self._ask(mention, "guess", or_not=True)
            elif contradicts_box and not mention.entry.struck:
                self._ask(mention, "guess", or_not=True) if verdict.answer == "no" or is_contract else self._ask(
                    mention, "likely"
                )
            elif self._applies(mention):
                self._ask(
                    mention,
                    "guess" if mention.by_amount or verdict.may_be_included and not is_contract else "firm",
                    or_not=verdict.may_be_included and not is_contract,
                )
        ticked = [m for m in boxes if m.verdict.symbol == "ticked"]
        if (
            ticked
            and (not is_contract or len(ticked) == len(listed) > 1)
            and all(not self._is_counted(m) for m in ticked)
        ):
            self._ask_about_ticks(boxes, ticked, is_contract)
        if symbols:
            self._ask_about_symbols(symbols, listed)
        if bare:
            self._read_bare(bare, answers, listed)

    def _ask_about_ticks(self, boxes: list[Mention], ticked: list[Mention], is_contract: bool) -> None:
        inverse = self._reading(boxes, [m for m in boxes if m not in ticked])
        doubt = "A tick here may mean that the deduction applies, or that it was avoided"
        if len(ticked) == len(self._rules) > 1 and not is_contract:
            self._book.questions = [each for each in self._book.questions if not each.slots & inverse.keys()]
            self._book.questions.append(
                Question(
                    ticked[0].entry.line, "guess", [self._reading(boxes, ticked), inverse], doubt, self._fix(ticked[0])
                )
            )
            for slot in inverse:
                self._book.values.pop(slot, None)
        else:
            self._book.questions.append(
                Question(ticked[0].entry.line, "firm", [{}], doubt, self._fix(ticked[0]), [inverse])
            )

    def _ask_about_symbols(self, symbols: list[Mention], listed: list[Mention]) -> None:
        """Whether ✓ means applied can be learnt from a line that says so in words too."""
        taught = {
            (m.verdict.symbol == "tick") == self._applies(m)
            for m in listed
            if m not in symbols and m.verdict.symbol in ("tick", "cross")
        }
        meanings = list(taught) if len(taught) == 1 else [True, False]
        readings = [
            self._reading(symbols, [m for m in symbols if (m.verdict.symbol == "tick") == meaning])
            for meaning in meanings
        ]
        doubt = "A tick or cross here may mean that the deduction applies, or that it was avoided"
        self._book.questions.append(
            Question(
                symbols[0].entry.line, "likely" if len(taught) == 1 else "guess", readings, doubt, self._fix(symbols[0])
            )
        )

    def _read_bare(self, bare: list[Mention], answers: set[bool], listed: list[Mention]) -> None:
        """Lines with no verdict: the copied skeleton, or a list of only those that apply."""
        own = [i for i, rule in enumerate(self._rules) if rule.kind == "points" and rule.line] or list(
            range(len(self._rules))
        )
        is_skeleton = all(index in self._ruled for index in own) and (len(own) > 1 or len(listed) == len(self._rules))
        # Among lines that give an amount, a sentence that gives none is a remark.
        remarks = [
            m for m in bare if not m.opens and not m.verdict.said_times and any(each.verdict.amounts for each in listed)
        ]
        for mention in remarks:
            self._doubt(mention)
        bare, is_skeleton = [m for m in bare if m not in remarks], is_skeleton and not remarks
        copies = [mention for mention in bare if mention.is_copy and BOLD not in mention.entry.text[:1]]
        others = [mention for mention in listed if mention not in bare]
        only_these_have_amounts = all(m.verdict.amounts and not m.rest for m in bare) and not any(
            m.verdict.amounts or m.rest for m in others
        )
        if answers == {False} and (any(m.entry.struck for m in listed) or only_these_have_amounts):
            for mention in bare:
                self._ask(mention, "likely")
        elif not is_skeleton and not (answers == {True} and len(copies) > 1):
            for mention in bare:
                is_plain = (
                    not mention.is_copy
                    and mention.opens
                    and not mention.by_amount
                    and not mention.verdict.may_be_included
                )
                is_apart = (
                    mention.entry.zone in RULE_ZONES or mention.entry.category is None or mention.entry.block.after_gap
                )
                self._ask(
                    mention,
                    "likely" if is_plain and is_apart and False not in answers else "guess",
                    or_not=False in answers or not is_apart or mention.verdict.may_be_included,
                )
        else:
            for mention in bare:
                if mention not in copies:
                    self._ask(mention, "guess", or_not=True)
            if copies:
                stand_out = True in answers or len(copies) < len(bare)
                readings = [self._reading(copies, []), self._reading(copies, copies)]
                doubt = "This deduction is listed with no verdict: it may apply, or may only be copied from the rubric"
                trust: Trust = "likely" if stand_out and False not in answers else "guess"
                self._book.questions.append(
                    Question(
                        copies[0].entry.line,
                        trust,
                        readings[:1] if trust == "likely" else readings,
                        doubt,
                        self._fix(copies[0]),
                    )
                )

    def _read_prose(self, mention: Mention, plainly_boxed: bool) -> None:
        verdict, earlier = mention.verdict, self._ruled.get(mention.rule) if mention.rule is not None else None
        in_zone = mention.entry.zone in RULE_ZONES
        if plainly_boxed and (mention.kind == "cap" or (mention.kind == "points" and not in_zone)):
            return
        if verdict.answer == "no":
            if mention.rule is not None and not earlier and mention.kind != "points" and mention.opens:
                self._ruled[mention.rule] = mention
            return
        is_asserted = mention.opens or verdict.answer == "yes"
        others = [
            m
            for m in self._ruled.values()
            if m.kind == mention.kind and m.verdict.answer != "no" and m.verdict.symbol != "unticked"
        ]
        if earlier or (mention.kind != "points" and others):
            if earlier and is_asserted and mention.kind == "fail" and not others:
                self._ask(mention, "guess", or_not=True)
            elif (
                earlier in others
                and not earlier.listed
                and in_zone
                and mention.opens
                and mention.kind == "points"
                and mention.entry is earlier.entry
            ):
                self._doubt(mention)
        elif (
            mention.rule is None
            or (mention.by_amount and not mention.opens)
            or (not mention.opens and not in_zone and mention.kind == "points" and (others or self._finder.says_none))
        ):
            is_sum = mention.kind == "points" and (mention.entry.heads is not None or not in_zone) and bool(others)
            if mention.rule is None and is_asserted and not is_sum and (in_zone or mention.kind != "points"):
                self._unknown(mention)
            elif not is_sum and not plainly_boxed and (in_zone or not self._finder.says_none):
                self._doubt(mention)
        else:
            self._ruled[mention.rule] = mention
            self._book.sources["times", mention.rule] = mention.entry
            is_plain = (
                is_asserted
                and not mention.by_amount
                and verdict.answer in ("yes", None)
                and not verdict.may_be_included
            )
            self._ask(
                mention,
                "firm"
                if is_plain and (verdict.answer == "yes" or mention.entry.heads == "deductions")
                else "likely"
                if is_plain
                else "guess",
                or_not=not is_plain and not mention.by_amount,
            )

    def _read_aside(self, mention: Mention, spoke: bool) -> None:
        """Evidence can hold a deduction that is written nowhere else."""
        is_new = mention.rule is not None and mention.rule not in self._ruled and not mention.by_amount
        if is_new and mention.rule is not None and mention.verdict.answer != "no" and (not spoke or mention.opens):
            self._ruled[mention.rule] = mention
            self._book.sources["times", mention.rule] = mention.entry
            self._ask(mention, "guess", or_not=True)

    def _applies(self, mention: Mention) -> bool:
        verdict = mention.verdict
        if verdict.answer:
            return verdict.answer != "no"
        return verdict.symbol == "ticked" or (verdict.symbol != "unticked" and self._is_counted(mention))

    @staticmethod
    def _is_counted(mention: Mention) -> bool:
        """`×2`, or the amount written again after the copied line, says that it applies."""
        verdict = mention.verdict
        return (
            bool(verdict.times)
            or len(verdict.amounts) > 1
            or bool(mention.rest and (mention.restates_amount or verdict.said_times))
        )

    def _ask(self, mention: Mention, trust: Trust, *, or_not: bool = False) -> None:
        assert mention.rule is not None
        slot: Slot = ("times", mention.rule)
        counts, rivals = self._counts(mention, self._rules[mention.rule])
        if not counts:
            return
        if mention.by_amount:
            message = "No deduction in the rubric has these words, so the line is read as the only one of this amount."
            self._book.report("unknown-deduction", mention.entry.line, message, self._fix(mention), harmless=True)
        if mention.kind == "fail" and trust == "firm" and mention.verdict.symbol != "ticked":
            trust = "likely"
        if trust == "firm" and len(counts) == 1 and not rivals:
            self._book.values[slot] = Decimal(counts[0])
            return
        is_asserted = mention.opens or mention.verdict.answer == "yes"
        ordered = counts if not or_not else [*counts, 0] if is_asserted else [0, *counts]
        readings: list[Reading] = [{slot: Decimal(count)} for count in ordered]
        times = " or ".join(f"×{count}" for count in (*counts, *rivals))
        doubt = f"This line may apply “{shortened(plain(self._rules[mention.rule].text), 40)}” {times}, or not at all"
        others = [{slot: Decimal(count)} for count in rivals]
        question = Question(
            mention.entry.line, "guess" if len(counts) > 1 else trust, readings, doubt, self._fix(mention), others
        )
        question.is_plain = is_asserted and (not mention.rest or mention.verdict.answer == "yes")
        question.is_from_prose = not mention.listed and mention.entry.heads is None
        self._book.questions.append(question)

    def _counts(self, mention: Mention, rule: Deduction) -> tuple[list[int], list[int]]:
        """How many times a line can mean, and how many more it cannot rule out."""
        verdict = mention.verdict
        if rule.kind != "points" or not rule.points:
            return [1], []
        amounts = [amount for amount in verdict.amounts if amount and amount != rule.points]
        fitting = [
            math.ceil(a / rule.points)
            for a in amounts
            if a % rule.points == 0 and (rule.repeats or verdict.times or verdict.said_times) or a == rule.limit
        ]
        if verdict.times is not None and not (amounts and verdict.amounts[0] != rule.points and not fitting):
            agrees = not fitting or cost(rule, fitting[-1]) == cost(rule, verdict.times)
            return ([verdict.times + mention.repeated] if agrees else [verdict.times, fitting[-1]]), []
        if amounts and not fitting and (verdict.amounts[0] == amounts[0] or mention.restates_amount):
            message = (
                f"This line deducts {format_points(amounts[0])}, but the rubric says {format_points(rule.points)}."
            )
            self._book.report("points-drift", mention.entry.line, message, self._fix(mention))
            return [], []
        if fitting:
            is_effect = (
                mention.restates_amount
                or verdict.amounts[0] != rule.points
                or bool(mention.entry.cells)
                or verdict.said_times == fitting[-1]
            )
            return (
                [verdict.said_times or 1]
                if verdict.said_times and cost(rule, verdict.said_times) == cost(rule, fitting[-1])
                else [fitting[-1]]
                if is_effect
                else [fitting[-1], 1]
            ), []
        if mention.repeated:
            return ([1 + mention.repeated] if rule.repeats else [1, 1 + mention.repeated]), []
        if verdict.said_times and not mention.restates_amount:
            is_plain = (
                rule.repeats
                or verdict.said_times == 1
                or mention.entry.text.rstrip(f".){BOLD}").endswith(("twice", "times"))
            )
            return ([verdict.said_times] if is_plain else [1, verdict.said_times]), []
        if not rule.repeats or mention.is_copy or mention.restates_amount or mention.is_effect:
            return [1], []
        said = sorted({count for count in verdict.counts if count > 1})
        return ([1, *said] if said and verdict.symbol != "ticked" else [1]), [
            count for count in (2, 3, 4) if count not in said or verdict.symbol == "ticked"
        ]

    def _reading(self, mentions: list[Mention], applied: list[Mention]) -> Reading:
        return {
            ("times", m.rule): Decimal(m.verdict.said_times or 1) if m in applied else NEVER
            for m in mentions
            if m.rule is not None
        }

    def _doubt(self, mention: Mention) -> None:
        doubt = "This line may apply a deduction, or may be only a remark"
        fix = "Write a deduction that applies as `- [x]` and the rubric's line, and state the total."
        self._book.questions.append(
            Question(mention.entry.line, "guess", [{("times", -1): NEVER}], doubt, fix, is_from_prose=True)
        )

    def _unknown(self, mention: Mention, *, harmless: bool = False) -> None:
        what = {"points": "deduction", "cap": "cap", "fail": "automatic fail"}[mention.kind]
        message = f"No {what} in the rubric matches “{shortened(plain(mention.entry.block.text))}”."
        fix = "Use the rubric's own words, add it to the rubric, or remove it."
        self._book.report("unknown-deduction", mention.entry.line, message, fix, harmless=harmless)

    def _fix(self, mention: Mention) -> str:
        line = shortened(plain(self._rules[mention.rule or 0].source))
        return f"Write `- [x] {line}` if it applies (with `×2` after it for twice), or `- [ ] {line}` if not."
