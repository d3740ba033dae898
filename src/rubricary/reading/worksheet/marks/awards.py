"""Handing each claim to the notebook: as a value, as a question for the arithmetic, or as a finding."""

from collections.abc import Sequence
from decimal import Decimal

from rubricary.model.rubric import Criterion
from rubricary.model.value import format_points
from rubricary.reading.worksheet.claims import ZERO, Claim
from rubricary.reading.worksheet.marks.drift import fix_for
from rubricary.reading.worksheet.marks.habits import Habits
from rubricary.reading.worksheet.questions import Notebook, Question, Reading

_OTHER_MEANINGS = {"overwritten": "may have other points than the rubric", "empty": "may not be marked yet"}
_NO_MARK = "This line has no mark: it may earn its full points or none, or may not be marked yet"


class Awards:
    def __init__(self, criteria: Sequence[Criterion], habits: Habits, book: Notebook, *, is_contract: bool) -> None:
        self._criteria, self._habits, self._book, self._is_contract = criteria, habits, book, is_contract

    def enter(self, claims: dict[int, Claim]) -> None:
        bare: list[int] = []
        others: dict[int, Claim] = {}
        for index, claim in claims.items():
            if not self._is_sound(index, claim) or self._habits.is_ungraded(claim):
                others[index] = claim
                continue
            meant = self._habits.interpret(claim, self._criteria[index].points)
            if meant.options or meant.style != "bare":
                others[index] = meant
                self._enter(index, meant)
            else:
                bare.append(index)
        if bare:
            self._ask_about_bare(bare, others)

    def _is_sound(self, index: int, claim: Claim) -> bool:
        """Whether a claim can stand. Whatever is wrong with it is reported."""
        criterion = self._criteria[index]
        if self._has_drifted(claim, criterion.points):
            harmless = claim.options == (ZERO,) or claim.style == "pending" or self._habits.is_untouched
            self._report_drift(index, claim.out_of or ZERO, harmless=harmless)
            return harmless
        if claim.options and min(claim.options) > criterion.points:
            award, points = format_points(claim.options[0]), format_points(criterion.points)
            message = f"{award} is awarded, but the criterion is worth {points}."
            self._book.report("award-too-high", self._line(index), message)
            return False
        if claim.style == "undefined":
            message = "A mark such as PARTIAL or N/A has no value without a number."
            self._book.report("unclear-mark", self._line(index), message, fix_for(criterion))
            return False
        return True

    def _has_drifted(self, claim: Claim, points: Decimal) -> bool:
        # For a criterion of 1 point, `1/2` may be a half.
        is_half = claim.options == (points / 2,) and claim.trust == "guess" and not self._is_contract
        return claim.out_of not in (None, points) and not is_half

    def _report_drift(self, index: int, out_of: Decimal, *, harmless: bool) -> None:
        criterion = self._criteria[index]
        points = format_points(criterion.points)
        message = f"This line is out of {format_points(out_of)}, but the rubric gives it {points}."
        fix = fix_for(criterion, "Regrade it as")
        self._book.report("points-drift", self._line(index), message, fix, harmless=harmless)

    def _enter(self, index: int, claim: Claim) -> None:
        criterion = self._criteria[index]
        awards = [award for award in dict.fromkeys(claim.options) if award <= criterion.points]
        if claim.trust == "firm" and len(awards) == 1 and not claim.rivals:
            self._book.values["award", index] = awards[0]
            return
        readings: list[Reading] = [{("award", index): award} for award in awards]
        rivals: list[Reading] = [{("award", index): award} for award in claim.rivals]
        doubt = _doubt(claim, [*awards, *claim.rivals])
        self._book.questions.append(
            Question(self._line(index), claim.trust, readings, doubt, fix_for(criterion), rivals)
        )

    def _ask_about_bare(self, bare: list[int], others: dict[int, Claim]) -> None:
        line, fix = self._line(bare[0]), fix_for(self._criteria[bare[0]])
        if readings := self._readings_of_bare(bare, others):
            self._book.questions.append(Question(line, "guess", readings, _NO_MARK, fix))
        else:
            self._book.report("unclear-mark", line, f"{_NO_MARK}.", fix)

    def _readings_of_bare(self, bare: list[int], others: dict[int, Claim]) -> list[Reading]:
        """Some graders mark only what was lost, and others only what was earned."""
        readings: list[Reading] = []
        if not any(claim.options == (self._criteria[index].points,) for index, claim in others.items()):
            readings.append({("award", index): self._criteria[index].points for index in bare})
        if others and not any(claim.options == (ZERO,) for claim in others.values()):
            readings.append({("award", index): ZERO for index in bare})
        return readings

    def _line(self, index: int) -> int:
        return self._book.sources["award", index].line


def _doubt(claim: Claim, awards: list[Decimal]) -> str:
    doubt = f"This line may award {' or '.join(map(format_points, awards))}"
    if claim.style in _OTHER_MEANINGS:
        return f"{doubt}, or {_OTHER_MEANINGS[claim.style]}"
    return doubt if len(awards) > 1 else f"{doubt}, or may mean something else"
