"""Which entry marks which criterion: by a copied text or a code where there is one, else by order and resemblance."""

from collections.abc import Callable
from typing import NamedTuple

from rubricary.inference.worksheet.awards import Award
from rubricary.inference.worksheet.entries import Entry
from rubricary.inference.worksheet.index import RubricIndex

# Past this many pairs, lines that neither copy a criterion nor give its code are left unmatched.
_MOST_PAIRS = 40_000
_LEAST_FIT = 0.25
_LONGEST_TERSE_LINE = 40

AwardOf = Callable[[Entry, int], Award | None]


class Alignment(NamedTuple):
    """`spare` is the candidates that mark nothing, and `repeats` those that name a criterion a second time."""

    marks: dict[int, Entry]
    spare: list[Entry]
    repeats: list[tuple[int, Entry]]


def align(candidates: list[Entry], index: RubricIndex, award_of: AwardOf) -> Alignment:
    marks: dict[int, Entry] = {}
    rest, repeats = [], []
    for entry in candidates:
        named = entry.copies or index.codes.get(entry.label, [])
        free = next((place for place in named if place not in marks), None)
        if not named or (entry.block.kind == "text" and not award_of(entry, named[0] if free is None else free)):
            rest.append(entry)
        elif free is None:
            repeats.append((named[0], entry))
        else:
            marks[free] = entry
    open_places = [place for place in range(len(index.rubric.criteria)) if place not in marks]
    if len(rest) * len(open_places) <= _MOST_PAIRS:
        marks |= _in_order(rest, open_places, index, award_of)
    taken = set(marks.values())
    return Alignment(marks, [entry for entry in rest if entry not in taken], repeats)


def _in_order(lines: list[Entry], places: list[int], index: RubricIndex, award_of: AwardOf) -> dict[int, Entry]:
    """The pairing that keeps the order of both and fits best."""
    best: list[tuple[float, tuple[tuple[int, Entry], ...]]] = [(0, ())] * (len(places) + 1)
    for entry in lines if places else ():
        likeness = index.criteria.resemblance(entry.name)
        row = best[:1]
        for step, place in enumerate(places):
            options = [best[step + 1], row[-1]]
            if (fit := _fit(entry, place, likeness, index, award_of(entry, place))) >= _LEAST_FIT:
                options.append((best[step][0] + fit, (*best[step][1], (place, entry))))
            row.append(max(options, key=lambda option: option[0]))
        best = row
    return dict(best[-1][1])


def _fit(entry: Entry, place: int, likeness: dict[int, float], index: RubricIndex, award: Award | None) -> float:
    """A category's heading can mark its only criterion. For other lines, each sign for or against counts."""
    if award is None:
        return 0
    points = index.rubric.criteria[place].points
    is_alone = index.members[index.category_of[place]] == 1
    if entry.heads:
        return 0.5 if is_alone and entry.category == index.category_of[place] and award.how != "copied" else 0
    is_prose = entry.block.kind == "text" and not entry.label and len(entry.text) > _LONGEST_TERSE_LINE
    if is_prose and not award.is_explicit and place not in likeness:
        return 0
    fit = (0.6 if award.is_explicit else 0.3) + 2 * likeness.get(place, 0)
    fit += 1 if entry.label in index.labels[place] else 0
    fit += 0 if award.out_of is None else 0.5 if award.out_of == points else -1
    fit -= 1 if (award.value or 0) > points else 0
    return fit + (0 if entry.category is None else 0.3 if entry.category == index.category_of[place] else -0.3)
