"""Which questions stay open once the arithmetic has had its say. Each is an error."""

import itertools
from collections.abc import Hashable
from decimal import Decimal
from functools import cached_property

from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.questions import NO_LINE, NO_RULE, Notebook, Question, Reading, Slot
from rubricary.reading.worksheet.reconcile.arithmetic import Arithmetic
from rubricary.reading.worksheet.reconcile.outcome import Outcome
from rubricary.reading.worksheet.reconcile.pool import Pool

# To see whether inferred deductions could explain a total, these counts are tried for at most this many of them.
_COUNTS_TO_TRY = (Decimal(0), Decimal(1), Decimal(2))
_MOST_RULES_TO_TRY = 6


def settle(book: Notebook, arithmetic: Arithmetic, guide: Guide) -> Outcome:
    """The outcome that stands. Whatever stays in doubt is reported as an error."""
    pool = Pool(book, arithmetic, guide)
    if book.questions and any(outcome.score.status != "ungraded" for outcome in pool.every):
        pool.narrow()
        _Objections(pool, book, arithmetic, guide).report()
    return pool.chosen


class _Objections:
    """Each test of a question gives the reason why it stays open, or `None`."""

    def __init__(self, pool: Pool, book: Notebook, arithmetic: Arithmetic, guide: Guide) -> None:
        self._pool, self._book, self._arithmetic, self._rubric = pool, book, arithmetic, guide.rubric
        self._chosen = pool.chosen
        self._stated = arithmetic.stated(pool.chosen)
        self._total_disagrees = arithmetic.total_agrees(pool.chosen) is False
        self._all_score_alike = len({(each.score.status, each.score.value) for each in pool.left}) == 1
        self._all_end_alike = all(each.result == pool.chosen.result for each in pool.every)
        self._competitors = [each for each in pool.left if each.result != pool.chosen.result]
        self._fits_by_effect: dict[Hashable, bool] = {}

    def report(self) -> None:
        for place, question in enumerate(self._book.questions):
            reason = (
                self._if_undecided(question, place)
                or self._if_total_points_elsewhere(question)
                or self._if_unsupported(question, place)
            )
            if reason:
                self._refuse(question, reason)

    def _if_undecided(self, question: Question, place: int) -> str | None:
        if all(each.choices[place] == self._chosen.choices[place] for each in self._competitors):
            return None
        # At the floor, or under a cap, more deductions or fewer can give one score. The plainest reading then stands.
        if (question.is_plain or question.is_from_prose) and self._all_score_alike and self._pool.confirms(question):
            return None
        return "The total does not settle it." if self._stated else "No total settles it."

    def _if_total_points_elsewhere(self, question: Question) -> str | None:
        if not self._total_disagrees:
            return None
        if any(map(self._fits_total, question.rivals)):
            return "Only the second reading fits the total."
        is_lower = self._stated is not None and self._stated.value < (self._chosen.score.value or 0)
        return "A note may hold it." if question.line == NO_LINE and self._book.loose_ends and is_lower else None

    def _if_unsupported(self, question: Question, place: int) -> str | None:
        is_confirmed, is_denied = self._pool.confirms(question), self._pool.denies(question)
        if question.trust == "guess":
            return None if is_confirmed and not is_denied else self._if_guess_matters(question)
        is_plainest = self._chosen.choices[place] == 0
        if question.trust == "firm" or not is_denied or (is_confirmed and is_plainest):
            return None
        is_suspect = question.is_from_prose or self._inference_could_explain_total
        return "The grader's arithmetic disagrees." if is_suspect else None

    def _if_guess_matters(self, question: Question) -> str | None:
        if len(question.readings) > 1 and self._all_end_alike:
            return None
        return "The total does not confirm it." if self._stated else "No total confirms it."

    def _fits_total(self, rival: Reading) -> bool:
        """Rules that cost the same are scored once, however many the rubric has."""
        effect = tuple((self._part_played(slot), value) for slot, value in rival.items())
        if effect not in self._fits_by_effect:
            self._fits_by_effect[effect] = bool(self._arithmetic.total_agrees(self._pool.chosen_with(rival)))
        return self._fits_by_effect[effect]

    def _part_played(self, slot: Slot) -> Hashable:
        kind, index = slot
        if kind == "award":
            return self._chosen.awards[index]
        rule = self._rubric.deductions[index]
        return rule.kind, rule.points, rule.limit, self._chosen.times[index]

    @cached_property
    def _inference_could_explain_total(self) -> bool:
        """Whether other values for the inferred lines could give the stated total. If not, it is the grader's slip."""
        stated, questions = self._stated, self._book.questions
        if stated is None or stated.value == self._chosen.score.value or not self._arithmetic.is_on_scale(stated):
            return True
        if self._chosen.is_fail or any(question.trust == "guess" for question in questions):
            return True
        inferred = {slot for question in questions if question.trust == "likely" for slot in question.slots}
        return self._could_reach(stated.value, inferred)

    def _could_reach(self, total: Decimal, slots: set[Slot]) -> bool:
        rules = [slot for slot in slots if slot[0] == "times"]
        if len(rules) > _MOST_RULES_TO_TRY:
            return True
        full: Reading = {slot: self._rubric.criteria[slot[1]].points for slot in slots if slot[0] == "award"}
        nothing = dict.fromkeys(full, Decimal(0))
        for counts in itertools.product(_COUNTS_TO_TRY, repeat=len(rules)):
            times = dict(zip(rules, counts, strict=True))
            low, high = (self._pool.chosen_with(times | awards).score.value for awards in (nothing, full))
            if low is None or high is None or low <= total <= high:
                return True
        return False

    def _refuse(self, question: Question, reason: str) -> None:
        code = "unclear-mark" if any(kind == "award" for kind, _ in question.slots) else "unclear-deduction"
        is_moot = self._chosen.is_failed_outright and not any(map(self._is_fail, question.slots))
        if question.line == NO_LINE:
            line, message = self._stated.entry.line if self._stated else 1, f"{question.doubt}."
        else:
            line, message = question.line, f"{question.doubt}. {reason}"
        self._book.report(code, line, message, question.fix, harmless=is_moot)
        if is_moot:
            for slot in question.slots:
                self._chosen.values.pop(slot, None)

    def _is_fail(self, slot: Slot) -> bool:
        kind, index = slot
        return kind == "times" and slot != NO_RULE and self._rubric.deductions[index].kind == "fail"
