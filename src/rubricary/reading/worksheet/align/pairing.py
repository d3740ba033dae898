"""Pairing reworded lines with criteria: first those that leave no doubt, and then the rest by their order."""

from bisect import bisect
from heapq import nlargest
from typing import NamedTuple

from rubricary.reading.worksheet.align.alignment import Alignment
from rubricary.reading.worksheet.align.candidates import CLEAR_SHARE, FAINT_SHARE, FAIR_SHARE, Candidate
from rubricary.reading.worksheet.align.support import Scales

# How far a clear pairing's support is ahead of any other's.
_WIDE_MARGIN = 0.6
# What a pairing by order loses, if it is out of place or its line reads much more like another criterion.
_OUT_OF_PLACE, _SUITS_ANOTHER = 0.4, 0.3
_MUCH_GREATER_SHARE = 0.45
# A grader who copies this much of the rubric does not reword a line below this share.
_MOSTLY_COPIED, _FOREIGN_SHARE = 0.6, 0.4


def take_clear(candidates: list[Candidate], scales: Scales, alignment: Alignment) -> None:
    """Pairs that are each other's best by a wide margin, in whatever order they stand."""
    wanted = alignment.unpaired(len(scales.guide.rubric.criteria))
    if not wanted:
        return
    usual = [candidate for candidate in candidates if candidate.entry.shape == scales.shape]
    table = {candidate: {index: scales.support(candidate, index) for index in wanted} for candidate in usual}
    best_two = {index: nlargest(2, (row[index] for row in table.values())) for index in wanted}
    for candidate, row in table.items():
        index = max(row, key=row.__getitem__)
        runner_up = max(nlargest(2, row.values())[1:] + best_two[index][1:], default=0)
        is_far_ahead = row[index] == best_two[index][0] and row[index] >= runner_up + _WIDE_MARGIN
        has_other_points = candidate.out_of and scales.guide.rubric.criteria[index].points not in candidate.out_of
        if is_far_ahead and _names(candidate, index, scales) and not has_other_points:
            alignment.entries[index] = [candidate.entry]


def _names(candidate: Candidate, index: int, scales: Scales) -> bool:
    """Whether a line names the criterion: by its words, its code, or its number as in `#2`."""
    entry, number = candidate.entry, str(index + 1)
    has_number = entry.label == number and f"#{number}" in entry.markdown[:8]
    return has_number or scales.has_code_of(entry, index) or candidate.share(index) >= CLEAR_SHARE


def take_in_order(candidates: list[Candidate], scales: Scales, alignment: Alignment, copies: int) -> None:
    """The best pairing of what is left that keeps the order of both files. `copies` counts the copied criteria."""
    count = len(scales.guide.rubric.criteria)
    order = _Order(scales, alignment, copies_mostly=copies >= _MOSTLY_COPIED * (count - 1))
    pairs = order.best(alignment.unpaired(count), candidates)
    unvouched = {index: each for index, each in pairs if each.share(index) < FAINT_SHARE and not each.entry.label}
    # A list numbers itself, so `2. 1` rests on its place as much as `- 1` does.
    numbered = {index for index, each in pairs if _has_only_a_number(each, index, scales)}
    alignment.by_order = numbered.union(unvouched)
    is_another_rubric = sum(_is_a_phrase(each) for each in unvouched.values()) > count / 2
    if not is_another_rubric:
        alignment.entries |= {index: [candidate.entry] for index, candidate in pairs}


def _has_only_a_number(candidate: Candidate, index: int, scales: Scales) -> bool:
    """One that the rubric has too is the criterion's name."""
    label = candidate.entry.label
    return label.isdigit() and not candidate.word_count and label != scales.guide.rubric.criteria[index].label


class _Pairing(NamedTuple):
    support: float = 0
    pairs: tuple[tuple[int, Candidate], ...] = ()


class _Order:
    """The criteria that are paired already, as anchors between which the others' lines should stand."""

    def __init__(self, scales: Scales, alignment: Alignment, *, copies_mostly: bool) -> None:
        self._scales, self._copies_mostly = scales, copies_mostly
        self._anchors = sorted(alignment.entries)
        self._places = [alignment.entries[index][0].index for index in self._anchors]
        self._is_kept = self._places == sorted(self._places)

    def best(self, wanted: list[int], candidates: list[Candidate]) -> tuple[tuple[int, Candidate], ...]:
        """As for a longest common subsequence: `row[n]` is the best pairing that uses the first n candidates."""
        row = [_Pairing()] * (len(candidates) + 1)
        for index in wanted:
            above, row = row, row[:1]
            for place, candidate in enumerate(candidates):
                options = [row[place], above[place + 1]]
                if (support := self._support(candidate, index)) > 0:
                    options.append(_Pairing(above[place].support + support, (*above[place].pairs, (index, candidate))))
                row.append(max(options, key=lambda option: option.support))
        return row[-1].pairs

    def _support(self, candidate: Candidate, index: int) -> float:
        share = candidate.share(index)
        # A grader who copies the other lines did not reword this one: the rubric has changed.
        if self._copies_mostly and _is_a_phrase(candidate) and share < _FOREIGN_SHARE:
            return 0
        suits_another = _suits_another(candidate, share)
        if self._is_in_place(candidate, index):
            return self._scales.support(candidate, index) - _SUITS_ANOTHER * suits_another
        if suits_another or share < FAIR_SHARE:
            return 0
        return self._scales.support(candidate, index) - _OUT_OF_PLACE

    def _is_in_place(self, candidate: Candidate, index: int) -> bool:
        """Whether the same anchors come before the line as before the criterion."""
        return self._is_kept and bisect(self._places, candidate.entry.index) == bisect(self._anchors, index)


def _suits_another(candidate: Candidate, share: float) -> bool:
    return candidate.word_count > 1 and candidate.best_share >= max(CLEAR_SHARE, share + _MUCH_GREATER_SHARE)


def _is_a_phrase(candidate: Candidate) -> bool:
    """Whether a line has so many words that some of them ought to be its criterion's."""
    return candidate.word_count > 2
