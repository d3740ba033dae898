"""How much speaks for pairing a line with a criterion."""

from collections import Counter
from dataclasses import dataclass

from rubricary.reading.worksheet.align.alignment import Alignment
from rubricary.reading.worksheet.align.candidates import Candidate
from rubricary.reading.worksheet.entries import Entry, Shape
from rubricary.reading.worksheet.guide import Guide

# The weight of each sign, for or against.
_SAME_WORDS = 2
_SAME_CODE = 2
_SAME_NUMBER, _SAME_NUMBER_IN_A_LIST = 0.9, 0.5
_USUAL_SHAPE, _OTHER_SHAPE = 0.3, -0.7
_SAME_POINTS, _OTHER_POINTS = 0.3, -0.5
_SAME_CATEGORY, _OTHER_CATEGORY = 0.3, -0.3
_HAS_A_MARK = 0.2
_LIKE_A_DEDUCTION = -0.5
_OUTSIDE_THE_MARKS = -0.6
_NAMES_A_CATEGORY = -0.45

# The votes that a line has in choosing the usual shape.
_COPY_VOTES, _WORDING_VOTES, _MARK_VOTES, _LABEL_VOTES = 20, 10, 4, 3


@dataclass(slots=True)
class Scales:
    """`shape` is what this worksheet's marked lines usually look like."""

    guide: Guide
    shape: Shape | None
    # Whether the lines are numbered from 1 to the count of the criteria.
    is_numbered_through: bool = False

    def support(self, candidate: Candidate, index: int) -> float:
        """Nothing speaks for a pairing if this is 0 or less."""
        entry = candidate.entry
        return (
            _SAME_WORDS * candidate.share(index)
            + (_USUAL_SHAPE if entry.shape == self.shape else _OTHER_SHAPE)
            + _HAS_A_MARK * candidate.is_marked
            + self._by_label(candidate, index)
            + self._by_points(candidate, index)
            + self._by_category(entry, index)
            + _LIKE_A_DEDUCTION * candidate.is_like_a_rule
            + _OUTSIDE_THE_MARKS * (entry.zone != "marks")
            + _NAMES_A_CATEGORY * (entry.heads is not None)
        )

    def has_code_of(self, entry: Entry, index: int) -> bool:
        """Whether the entry has the criterion's label, and that is a code such as `C2`, not just a number."""
        return entry.label == self.guide.rubric.criteria[index].label != "" and not entry.label.isdigit()

    def _by_label(self, candidate: Candidate, index: int) -> float:
        entry = candidate.entry
        if self.has_code_of(entry, index) and self.guide.labels_are_unique:
            return _SAME_CODE
        numbers = (self.guide.rubric.criteria[index].label, str(index + 1))
        if not entry.label or entry.label.lstrip("cq") not in numbers:
            return 0
        if self.is_numbered_through:
            return _SAME_CODE
        # `2. Some words` may only be the second of a list. `#2`, and `2.` with no words, point at the rubric.
        is_in_a_list = candidate.word_count > 0 and "#" not in entry.markdown[:4]
        return _SAME_NUMBER_IN_A_LIST if is_in_a_list else _SAME_NUMBER

    def _by_points(self, candidate: Candidate, index: int) -> float:
        if not candidate.out_of:
            return 0
        return _SAME_POINTS if self.guide.rubric.criteria[index].points in candidate.out_of else _OTHER_POINTS

    def _by_category(self, entry: Entry, index: int) -> float:
        if entry.category is None:
            return 0
        return _SAME_CATEGORY if entry.category == self.guide.category_of[index] else _OTHER_CATEGORY


def is_numbered_through(candidates: list[Candidate], alignment: Alignment, shape: Shape | None, count: int) -> bool:
    entries = sorted([*alignment.main_entries, *(each.entry for each in candidates)], key=lambda entry: entry.index)
    labels = [entry.label for entry in entries if entry.shape == shape and entry.label.isdigit()]
    return labels == [str(number) for number in range(1, count + 1)]


def usual_shape(candidates: list[Candidate], alignment: Alignment) -> Shape | None:
    votes: Counter[Shape] = Counter()
    for entry in alignment.main_entries:
        votes[entry.shape] += _COPY_VOTES
    for candidate in candidates:
        votes[candidate.entry.shape] += _votes(candidate)
    return votes.most_common(1)[0][0] if votes else None


def _votes(candidate: Candidate) -> int:
    entry = candidate.entry
    votes = _WORDING_VOTES * candidate.best_share + _MARK_VOTES * candidate.is_marked + _LABEL_VOTES * bool(entry.label)
    return round(votes / 2 if entry.is_detail or entry.zone != "marks" else votes)
