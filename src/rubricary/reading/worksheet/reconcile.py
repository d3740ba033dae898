"""Stage 4, reconcile: settle each question by the grader's own arithmetic, or refuse."""

import itertools
import math
from collections.abc import Iterator
from decimal import Decimal

from rubricary.model.corpus import Score
from rubricary.model.value import format_points
from rubricary.reading.worksheet.figures import Figure
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.questions import Notebook, Question, Reading, Slot
from rubricary.scoring import score

# With more ways than this to read a worksheet, one of them would fit its total by chance.
MOST_READINGS = 256


class Outcome:
    """One way to read the whole worksheet. `choices` has the index of each question's reading."""

    def __init__(self, values: Reading, choices: tuple[int, ...], guide: Guide) -> None:
        self.values, self.choices = values, choices
        self.awards = [values.get(("award", index)) for index in range(len(guide.rubric.criteria))]
        self.times = [int(values.get(("times", index), 0)) for index in range(len(guide.rubric.deductions))]
        self.score: Score = score(guide.rubric, self.awards, self.times, guide.policy)

    @property
    def result(self) -> tuple[object, ...]:
        is_fail = self.score.status == "auto_fail"
        return (self.score.status, self.score.value, None if is_fail else (*self.awards, self.score.deducted))


def _is_clamped(outcome: Outcome) -> bool:
    return outcome.score.earned is not None and outcome.score.value != outcome.score.earned - (
        outcome.score.deducted or 0
    )


class Reconciler:
    def __init__(self, book: Notebook, figures: list[Figure], guide: Guide) -> None:
        self._book, self._guide = book, guide
        marks = [entry.index for (kind, _), entry in book.sources.items() if kind == "award"]
        rulings = [entry.index for (kind, _), entry in book.sources.items() if kind == "times"]
        last = figures[-1] if figures else None
        if (
            last
            and last.entry.text.startswith("sum")
            and last.entry.index > max(rulings, default=0)
            and all(each.kind != "total" for each in figures)
        ):
            # `sum`, at the very end, is the total.
            last.kind, last.rank = "total", 2
        self._subtotals = [figure for figure in figures if figure.kind != "total"]
        totals = [figure for figure in figures if figure.kind == "total"]
        totals = [figure for figure in totals if figure.out_of in (None, guide.rubric.max)] or totals
        self._totals = sorted(totals, key=lambda figure: (figure.rank, figure.entry.index))
        self._before_deductions = range(max(marks, default=0), max(rulings, default=0))

    def settle(self) -> Outcome:
        """The outcome that stands. Whatever stays in doubt is reported as an error."""
        questions = self._book.questions
        is_small = math.prod(len(question.readings) for question in questions) <= MOST_READINGS
        choices = itertools.product(*(range(len(question.readings) if is_small else 1) for question in questions))
        every = pool = [self._outcome(choice) for choice in choices]
        if not questions or all(outcome.score.status == "ungraded" for outcome in pool):
            return pool[0]
        confirmed: set[Slot] = set()
        denied: set[Slot] = set()
        slots = {slot for question in questions for slot in question.slots}
        for figure in (None, *self._subtotals) if is_small else ():
            verdicts = [self._agrees(figure, outcome) for outcome in pool]
            covered = {slot for slot in slots if self._covers(figure, slot)}
            if any(verdicts):
                pool = [outcome for outcome, agrees in zip(pool, verdicts, strict=True) if agrees]
                # A total that a cap, the floor or a fail decides would be the same for other awards.
                is_blind = (
                    figure is None and self.stated(pool[0]) is not None and all(_is_clamped(each) for each in pool)
                )
                confirmed |= {slot for slot in covered if not (is_blind and slot[0] == "award")}
            elif False in verdicts and (figure is None or figure.rank or figure.kind != "category"):
                denied |= covered
        departures = [
            sum(bool(c) for c, q in zip(each.choices, questions, strict=True) if q.trust != "guess") for each in pool
        ]
        pool = [outcome for outcome, count in zip(pool, departures, strict=True) if count == min(departures)]
        for place, question in enumerate(questions):
            if reason := self._objection(
                place, pool, every, question.slots <= confirmed, bool(question.slots & denied)
            ):
                self._refuse(question, reason, pool[0])
        return pool[0]

    def stated(self, outcome: Outcome) -> Figure | None:
        """The grader's final total. One that only adds up the marks, above the deductions, is not it."""
        earned, value = outcome.score.earned, outcome.score.value
        finals = [
            figure for figure in self._totals if not (figure.value == earned != value and self._may_be_subtotal(figure))
        ]
        return finals[-1] if finals else None

    def report_slips(self, outcome: Outcome, is_contract: bool) -> None:
        stated, value = self.stated(outcome), outcome.score.value
        if value is None:
            return
        if stated and stated.out_of not in (None, self._guide.rubric.max):
            message = f"The total is out of {stated.out_of}, but the rubric has {format_points(self._guide.rubric.max)} points."
            self._book.report(
                "points-drift",
                stated.entry.line,
                message,
                "Check each mark against the rubric.",
                harmless=stated.value == value or stated.out_of == 100 or is_contract,
            )
        others = [
            each
            for each in self._totals
            if stated and each.rank >= 3 and each.value not in (stated.value, outcome.score.earned)
        ]
        steps = {step.total for step in outcome.score.steps}
        for figure in (*([stated] if stated else []), *(each for each in others if each.value not in steps)):
            if figure.value != value:
                message = (
                    f"The grader's total is {format_points(figure.value)}, but the marks give {format_points(value)}."
                )
                self._book.report("total-mismatch", figure.entry.line, message)
        for figure in self._subtotals:
            if (
                self._agrees(figure, outcome) is False
                and (figure.rank or figure.kind == "earned")
                and not self._is_net(figure, outcome)
            ):
                actual = format_points(self._actual(figure, outcome) or Decimal(0))
                message = f"The subtotal is {format_points(figure.value)}, but its marks add up to {actual}."
                self._book.report("subtotal-mismatch", figure.entry.line, message)

    def _is_net(self, figure: Figure, outcome: Outcome) -> bool:
        return figure.kind == "earned" and figure.value in {step.total for step in outcome.score.steps}

    def _may_be_subtotal(self, figure: Figure) -> bool:
        has_successor = any(
            other.entry.index >= figure.entry.index and other.value != figure.value for other in self._totals
        )
        return figure.rank < 4 and (figure.entry.index in self._before_deductions or has_successor)

    def _outcome(self, choices: tuple[int, ...], rival: Reading | None = None) -> Outcome:
        values = dict(self._book.values)
        for question, choice in zip(self._book.questions, choices, strict=True):
            values |= question.readings[choice]
        return Outcome(values | (rival or {}), choices, self._guide)

    def _objection(self, place: int, pool: list[Outcome], every: list[Outcome], confirmed: bool, denied: bool) -> str:
        question, chosen = self._book.questions[place], pool[0]
        has_total = self.stated(chosen) is not None
        # At the floor, or under a cap, more deductions or fewer can give one score. The plainest reading then stands.
        is_moot = confirmed and len({each.result[:2] for each in pool}) == 1 and question.is_plain
        if not is_moot and any(
            each.choices[place] != chosen.choices[place] and each.result != chosen.result for each in pool
        ):
            if not has_total:
                return "No total settles it."
            return "The total does not settle it."
        if self._agrees(None, chosen) is False:
            if any(self._agrees(None, rival) for rival in self._rivals(question, chosen)):
                return "Only the second reading fits the total."
            stated = self.stated(chosen)
            if not question.line and self._book.loose_ends and stated and stated.value < (chosen.score.value or 0):
                return "A note may hold it."
        if confirmed and not (denied and (chosen.choices[place] or question.trust == "guess")):
            return ""
        if question.trust == "guess":
            is_moot = len(question.readings) > 1 and len({each.result for each in every}) == 1
            return "" if is_moot else "The total does not confirm it." if has_total else "No total confirms it."
        is_suspect = (
            denied and question.trust == "likely" and (question.is_from_prose or self._inference_could_explain(chosen))
        )
        return "The grader's arithmetic disagrees." if is_suspect else ""

    def _inference_could_explain(self, chosen: Outcome) -> bool:
        """Whether other values for the inferred lines could give the stated total. If not, it is the grader's slip."""
        stated = self.stated(chosen)
        slots = {slot for question in self._book.questions if question.trust == "likely" for slot in question.slots}
        if stated is None or stated.value == chosen.score.value or stated.out_of not in (None, self._guide.rubric.max):
            return True
        criteria, rules = self._guide.rubric.criteria, [slot for slot in slots if slot[0] == "times"]
        is_fail = chosen.score.status == "auto_fail"
        if len(rules) > 6 or is_fail or any(question.trust == "guess" for question in self._book.questions):
            return True
        for counts in itertools.product((Decimal(0), Decimal(1), Decimal(2)), repeat=len(rules)):
            lowest: Reading = dict(zip(rules, counts, strict=True))
            highest = lowest | {slot: criteria[slot[1]].points for slot in slots if slot[0] == "award"}
            lowest |= {slot: Decimal(0) for slot in slots if slot[0] == "award"}
            low, high = (self._outcome(chosen.choices, each).score.value for each in (lowest, highest))
            if low is None or high is None or low <= stated.value <= high:
                return True
        return False

    def _rivals(self, question: Question, chosen: Outcome) -> Iterator[Outcome]:
        return (self._outcome(chosen.choices, rival) for rival in question.rivals)

    def _refuse(self, question: Question, reason: str, chosen: Outcome) -> None:
        is_mark = any(kind == "award" for kind, _ in question.slots)
        stated = self.stated(chosen)
        line = question.line or (stated.entry.line if stated else 1)
        message = f"{question.doubt}. {reason}" if question.line else f"{question.doubt}."
        decides_fail = any(
            kind == "times" and i >= 0 and self._guide.rubric.deductions[i].kind == "fail" for kind, i in question.slots
        )
        # Under an automatic fail the other marks cannot move the score.
        is_moot = chosen.score.status == "auto_fail" and not decides_fail and not chosen.score.value
        self._book.report(
            "unclear-mark" if is_mark else "unclear-deduction", line, message, question.fix, harmless=is_moot
        )
        for slot in question.slots if is_moot else ():
            chosen.values.pop(slot, None)

    def _agrees(self, figure: Figure | None, outcome: Outcome) -> bool | None:
        """Whether a subtotal, or with `None` the total, fits. `None` where it says nothing."""
        if figure is not None:
            actual = self._actual(figure, outcome)
            return None if actual is None else actual == figure.value
        stated = self.stated(outcome)
        if stated is None:
            # The total was set aside as a subtotal, which fits.
            return True if self._totals else None
        is_unfloored = stated.value < 0 and any(step.total == stated.value for step in outcome.score.steps)
        return (stated.value == outcome.score.value or is_unfloored) and stated.out_of in (None, self._guide.rubric.max)

    def _actual(self, figure: Figure, outcome: Outcome) -> Decimal | None:
        if figure.kind == "deducted":
            return outcome.score.deducted
        members = self._guide.members(figure.category) if figure.category is not None else range(len(outcome.awards))
        awards = [outcome.awards[index] for index in members]
        return None if None in awards else sum((award or 0 for award in awards), Decimal(0))

    def _covers(self, figure: Figure | None, slot: Slot) -> bool:
        kind, index = slot
        if figure is None:
            is_early = all(each.entry.index in self._before_deductions and each.rank < 4 for each in self._totals)
            return kind == "award" or not is_early
        if figure.kind == "deducted":
            return kind == "times" and (index < 0 or self._guide.rubric.deductions[index].kind == "points")
        return kind == "award" and figure.category in (None, self._guide.category_of[index])
