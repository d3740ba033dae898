"""Ruling on the listed deductions together, since what a tick or a bare line means depends on the lines around it."""

import re
from collections.abc import Callable
from decimal import Decimal

from rubricary.reading.inline import BOLD
from rubricary.reading.worksheet.deductions.docket import Docket
from rubricary.reading.worksheet.deductions.mention import Mention
from rubricary.reading.worksheet.questions import Reading, Trust
from rubricary.reading.worksheet.verdicts import AMOUNT
from rubricary.reading.worksheet.zones import RULE_ZONES

_ARROW_TO_AMOUNT = re.compile(rf"\W*?(?:→|->|=>|=) ?{BOLD}?-[\d.½]")
# More than `lost 4 points in total`, which may only add up the marks' losses.
_SOME_WORDS = re.compile(r"\b(?!los[te]|point|mark|total|overall|altogether)[a-z]{3}")


class DeductionList:
    """`listed` has one line at most for each rule. `is_contract`: the marks are in the notation of `new-round`."""

    def __init__(self, listed: list[Mention], docket: Docket, *, is_contract: bool, says_none: bool) -> None:
        self._listed, self._docket, self._is_contract = listed, docket, is_contract
        self._says_none = says_none
        self._decided = [line for line in listed if not _is_bare(line) and not _has_only_symbol(line)]
        # Whether the last line in a list of only those that apply stood apart from the marks, and where it ended.
        self._has_left_the_marks, self._next = False, 0
        self._some_apply = any(line.applies for line in self._decided)
        self._some_are_off = not all(line.applies for line in self._decided)

    def rule(self) -> None:
        for line in self._decided:
            self._rule_on_decided(line)
        self._rule_on_boxes([line for line in self._listed if line.verdict.has_box and not line.verdict.answer])
        if symbols := [line for line in self._listed if _has_only_symbol(line)]:
            self._rule_on_symbols(symbols)
        if bare := [line for line in self._listed if _is_bare(line)]:
            self._rule_on_bare(bare)

    def _rule_on_decided(self, line: Mention) -> None:
        if line.verdict.answer in ("either", "pending"):
            self._docket.guess(line)
        elif _contradicts_its_box(line):
            self._rule_on_contradiction(line)
        elif _has_amount_beside_empty_box(line) and not self._is_contract:
            self._docket.apply(line, "likely")
        elif not line.applies:
            self._rule_on_denial(line)
        elif line.verdict.may_be_included and not self._is_contract:
            self._docket.guess(line)
        else:
            self._docket.apply(line, "guess" if line.by_amount else "firm")

    def _rule_on_denial(self, line: Mention) -> None:
        """A `none` late in the line may be about something else, which a lower total would show."""
        is_unsure = line.adds_an_amount if line.verdict.has_box else line.verdict.is_late or line.adds_an_amount
        if not is_unsure or line.entry.struck or self._is_contract:
            return
        if line.verdict.is_late and line.is_effect and line.has_own_words and not line.verdict.has_box:
            # Its first sentence has already taken the points.
            self._docket.guess(line)
        else:
            rivals = [{line.slot: Decimal(count)} for count in (1, 2, 3)]
            self._docket.ask(line, "firm", [{}], "This line may waive its deduction, or apply it", rivals=rivals)

    def _rule_on_contradiction(self, line: Mention) -> None:
        """`[ ] dead link: yes` is a box that was never used, unless the grader keeps to the contract."""
        if line.verdict.answer == "yes" and not self._is_contract:
            self._docket.apply(line, "likely")
        else:
            self._docket.guess(line)

    def _rule_on_boxes(self, boxes: list[Mention]) -> None:
        """Some graders tick what was avoided. Every box ticked looks most like that."""
        ticked = [line for line in boxes if _is_ticked(line)]
        if not ticked or any(line.is_counted for line in ticked):
            return
        if self._is_contract and not len(ticked) == len(self._listed) > 1:
            return
        inverse = _reading(boxes, lambda line: not _is_ticked(line))
        doubt = "A tick here may mean that the deduction applies, or that it was avoided"
        if len(ticked) == len(self._docket.rules) > 1 and not self._is_contract:
            self._docket.book.forget(inverse.keys())
            self._docket.ask(ticked[0], "guess", [_reading(boxes, _is_ticked), inverse], doubt)
        else:
            self._docket.ask(ticked[0], "firm", [{}], doubt, rivals=[inverse])

    def _rule_on_symbols(self, symbols: list[Mention]) -> None:
        """Whether ✓ means applied can be learnt from a line that says so in words too."""
        tick_applies = {_has_tick(line) == line.applies for line in self._decided if line.verdict.has_tick_or_cross}
        by_ticks, by_crosses = _reading(symbols, _has_tick), _reading(symbols, lambda line: not _has_tick(line))
        doubt = "A tick or cross here may mean that the deduction applies, or that it was avoided"
        if len(tick_applies) == 1:
            self._docket.ask(symbols[0], "likely", [by_ticks if True in tick_applies else by_crosses], doubt)
        else:
            self._docket.ask(symbols[0], "guess", [by_ticks, by_crosses], doubt)

    def _rule_on_bare(self, lines: list[Mention]) -> None:
        """Lines with no verdict: the copied skeleton, or a list of only those that apply."""
        # `- limits file untouched`: an automatic fail that applies is called one.
        lines = [
            line
            for line in lines
            if line.kind != "fail" or line.opens or line.entry.zone == "fails" or not self._decided
        ]
        bare = self._without_remarks(lines)
        is_skeleton = len(bare) == len(lines) and self._lists_every_rule()
        if self._are_those_left_standing(bare):
            for line in bare:
                is_plain = line.has_own_words and line.verdict.amounts and not line.entry.struck
                self._docket.apply(line, "firm" if is_plain else "likely")
        elif is_skeleton or self._are_those_left_untouched(bare):
            self._rule_on_skeleton(bare)
        else:
            for line in bare:
                self._rule_on_chosen(line)

    def _without_remarks(self, lines: list[Mention]) -> list[Mention]:
        """Among lines that give an amount, a sentence that gives none is a remark."""
        if not any(line.verdict.amounts for line in self._listed):
            return lines
        kept = []
        for line in lines:
            if line.opens or line.verdict.said_times:
                kept.append(line)
            elif not line.reassures:
                self._docket.doubt(line)
        return kept

    def _lists_every_rule(self) -> bool:
        """Graders often leave out the caps, the fails and the rules that the whole set shares."""
        rules = self._docket.rules
        own = [index for index, rule in enumerate(rules) if rule.kind == "points" and rule.line] or range(len(rules))
        if any(index not in self._docket.ruled for index in own):
            return False
        return len(own) > 1 or len(self._listed) == len(rules)

    def _are_those_left_standing(self, bare: list[Mention]) -> bool:
        """The lines that are off are struck out, or lack the amount that these have."""
        if not self._some_are_off:
            return False
        if not self._some_apply and any(line.entry.struck for line in self._listed):
            return True
        off = [line for line in self._decided if not line.applies]
        priced = [line for line in off if line.kind == "points"] or off
        return all(map(_shows_an_amount, bare)) and not all(map(_shows_an_amount, priced))

    def _are_those_left_untouched(self, bare: list[Mention]) -> bool:
        """The other lines all apply, and several of these are just as the rubric has them."""
        return self._some_apply and not self._some_are_off and sum(map(_is_untouched, bare)) > 1

    def _rule_on_chosen(self, line: Mention) -> None:
        """A line in a list of only those that apply. One among a category's marks may be inside its score."""
        entry = line.entry
        is_apart = entry.zone in RULE_ZONES or entry.category is None or entry.block.after_gap
        is_apart = self._has_left_the_marks = is_apart or (self._has_left_the_marks and entry.index == self._next)
        self._next = entry.index + 1
        if (self._some_are_off and not line.verdict.concludes) or not is_apart or line.verdict.may_be_included:
            self._docket.guess(line)
            return
        self._docket.apply(line, self._trust_in_chosen(line))

    def _trust_in_chosen(self, line: Mention) -> Trust:
        """The less that a list is like the skeleton, the surer it is that its lines apply."""
        leaves_some_out = not self._docket.has_ruled_on_all_points and all(
            each.kind == "points" for each in self._listed
        )
        if line.is_copy or not line.opens or (line.by_amount and not _SOME_WORDS.search(line.entry.text)):
            return "guess"
        says_what_it_takes = line.kind == "points" and bool(line.verdict.amounts)
        is_set_apart = line.entry.zone in RULE_ZONES or not line.by_amount
        return "firm" if says_what_it_takes and is_set_apart and (line.has_own_words or leaves_some_out) else "likely"

    def _rule_on_skeleton(self, bare: list[Mention]) -> None:
        for line in bare:
            stands_out = self._some_apply or line.entry.block.kind == "text"
            if (line.has_own_words or line.by_amount) and line.opens and stands_out:
                self._docket.apply(line, "likely")
            elif not _is_untouched(line):
                self._docket.guess(line)
        copies = [line for line in bare if _is_untouched(line)]
        if not copies:
            return
        none_apply, all_apply = _reading(copies, lambda _: False), _reading(copies, lambda _: True)
        doubt = "This deduction is listed with no verdict: it may apply, or may only be copied from the rubric"
        others_stand_out = self._some_apply or len(copies) < len(bare)
        if (others_stand_out and not self._some_are_off) or (self._says_none and not self._some_apply):
            self._docket.ask(copies[0], "likely", [none_apply], doubt)
        else:
            # A total at the cap would fit with or without the other lines.
            only_caps = _reading(copies, lambda line: line.kind == "cap")
            more = [] if only_caps in (none_apply, all_apply) else [only_caps]
            self._docket.ask(copies[0], "guess", [none_apply, all_apply, *more], doubt)


def _reading(lines: list[Mention], applies: Callable[[Mention], bool]) -> Reading:
    return {line.slot: Decimal(line.verdict.said_times or 1) if applies(line) else Decimal(0) for line in lines}


def _shows_an_amount(line: Mention) -> bool:
    """A verdict leaves out an amount that is copied from the rubric, so the line itself is searched too."""
    return any(line.verdict.amounts) or (line.quotes_rubric and bool(AMOUNT.search(line.entry.text[: line.copy_end])))


def _is_bare(line: Mention) -> bool:
    return not (line.verdict.answer or line.verdict.symbol or line.is_counted)


def _has_only_symbol(line: Mention) -> bool:
    return line.verdict.has_tick_or_cross and not (line.verdict.answer or line.is_counted)


def _is_untouched(line: Mention) -> bool:
    """Bold is one way to pick a line out."""
    return line.is_copy and not line.entry.text.startswith(BOLD)


def _is_ticked(line: Mention) -> bool:
    return line.verdict.symbol == "ticked"


def _has_tick(line: Mention) -> bool:
    return line.verdict.symbol == "tick"


def _has_amount_beside_empty_box(line: Mention) -> bool:
    """`[ ] -1 dead link → -1`: the box was copied and never used."""
    is_empty_box = line.verdict.symbol == "unticked" and not line.verdict.answer
    return is_empty_box and line.quotes_rubric and bool(_ARROW_TO_AMOUNT.match(line.entry.text, line.copy_end))


def _contradicts_its_box(line: Mention) -> bool:
    box_and_words = (line.verdict.symbol, line.verdict.answer)
    return box_and_words in (("ticked", "no"), ("unticked", "yes")) and not line.entry.struck
