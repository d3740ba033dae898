"""Every way to read a worksheet, narrowed to those that fit the grader's arithmetic."""

import itertools
import math

from rubricary.reading.worksheet.figures import Figure, Rank
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.questions import Notebook, Question, Reading
from rubricary.reading.worksheet.reconcile.arithmetic import Arithmetic, Scope, scope_of, subtotal_agrees
from rubricary.reading.worksheet.reconcile.outcome import Outcome

# With more ways than this to read a worksheet, one of them would fit its total by chance.
MOST_READINGS = 256


class Pool:
    """`every` is all the outcomes, the plainest first; `left` is those still in the running."""

    def __init__(self, book: Notebook, arithmetic: Arithmetic, guide: Guide) -> None:
        self._book, self._arithmetic, self._guide = book, arithmetic, guide
        options = [range(len(question.readings)) for question in book.questions]
        self._is_small = math.prod(map(len, options)) <= MOST_READINGS
        choices = itertools.islice(itertools.product(*options), MOST_READINGS if self._is_small else 1)
        self.every = self.left = [self._outcome(choice, {}) for choice in choices]
        self._confirmed: set[Scope] = set()
        self._denied: set[Scope] = set()

    @property
    def chosen(self) -> Outcome:
        return self.left[0]

    def chosen_with(self, changes: Reading) -> Outcome:
        return self._outcome(self.chosen.choices, changes)

    def narrow(self) -> None:
        if self._is_small:
            self._narrow_by_total()
            for subtotal in self._arithmetic.subtotals:
                self._narrow_by_subtotal(subtotal)
        fewest = min(map(self._departures, self.left))
        self.left = [outcome for outcome in self.left if self._departures(outcome) == fewest]

    def confirms(self, question: Question) -> bool:
        """Whether each of the question's slots is in a figure that fits."""
        return all(self._arithmetic.scopes_of_slot(slot) & self._confirmed for slot in question.slots)

    def denies(self, question: Question) -> bool:
        """Whether any of the question's slots is in a figure that nothing fits."""
        return any(self._arithmetic.scopes_of_slot(slot) & self._denied for slot in question.slots)

    def _outcome(self, choices: tuple[int, ...], changes: Reading) -> Outcome:
        values = dict(self._book.values)
        for question, choice in zip(self._book.questions, choices, strict=True):
            values |= question.readings[choice]
        return Outcome(values | changes, choices, self._guide)

    def _narrow_by_total(self) -> None:
        fits = [self._arithmetic.total_agrees(outcome) for outcome in self.left]
        self.left = list(itertools.compress(self.left, fits)) or self.left
        scopes = self._arithmetic.scopes_of_total(self.chosen)
        if any(fits):
            self._confirmed |= scopes - {"awards"} if self._total_hides_awards() else scopes
        elif False in fits:
            self._denied |= scopes

    def _total_hides_awards(self) -> bool:
        return self._arithmetic.stated(self.chosen) is not None and all(each.is_clamped for each in self.left)

    def _narrow_by_subtotal(self, subtotal: Figure) -> None:
        fits = [subtotal_agrees(subtotal, outcome) for outcome in self.left]
        may_be_old_points = subtotal.kind == "category" and subtotal.rank is Rank.NONE
        if any(fits):
            self.left = list(itertools.compress(self.left, fits))
            self._confirmed.add(scope_of(subtotal))
        elif False in fits and not may_be_old_points:
            self._denied.add(scope_of(subtotal))

    def _departures(self, outcome: Outcome) -> int:
        """How many lines that have a plain reading the outcome reads in another way."""
        pairs = zip(self._book.questions, outcome.choices, strict=True)
        return sum(choice > 0 and question.trust != "guess" for question, choice in pairs)
