"""One way to read the whole worksheet, and the score that it gives."""

from decimal import Decimal
from functools import cached_property

from rubricary.model.corpus import Score
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.questions import Reading
from rubricary.scoring import score


class Outcome:
    """`choices` has the index of each question's reading."""

    def __init__(self, values: Reading, choices: tuple[int, ...], guide: Guide) -> None:
        self.values, self.choices, self._guide = values, choices, guide
        self.awards = [values.get(("award", index)) for index in range(len(guide.rubric.criteria))]
        self.times = [int(values.get(("times", index), 0)) for index in range(len(guide.rubric.deductions))]
        self.score: Score = score(guide.rubric, self.awards, self.times, guide.policy)

    @cached_property
    def result(self) -> tuple[object, ...]:
        """What must differ for two readings to be worth telling apart."""
        parts = None if self.is_fail else (*self.awards, self.score.deducted)
        return self.score.status, self.score.value, parts

    @property
    def is_fail(self) -> bool:
        return self.score.status == "auto_fail"

    @property
    def is_failed_outright(self) -> bool:
        """An automatic fail scores nothing, so no other mark can move the score."""
        return self.is_fail and not self.score.value

    @property
    def is_clamped(self) -> bool:
        """A cap, the floor or a fail decides the score, which would be the same for other awards."""
        earned = self.score.earned
        rulings = zip(self._guide.rubric.deductions, self.times, strict=True)
        is_at_a_cap = any(times and rule.kind == "cap" and rule.points == self.score.value for rule, times in rulings)
        return earned is not None and (is_at_a_cap or self.score.value != earned - (self.score.deducted or 0))

    def passes_through(self, value: Decimal) -> bool:
        """Whether the value is the running total at some step."""
        return any(step.total == value for step in self.score.steps)

    def earned_in(self, category: int | None) -> Decimal | None:
        """The sum of a category's awards, or with `None` of them all. There is none while one is unmarked."""
        return self._sums.get(category, Decimal(0))

    @cached_property
    def _sums(self) -> dict[int | None, Decimal | None]:
        sums: dict[int | None, Decimal | None] = {}
        for category, award in zip(self._guide.category_of, self.awards, strict=True):
            for key in (category, None):
                so_far = sums.get(key, Decimal(0))
                sums[key] = None if so_far is None or award is None else so_far + award
        return sums
