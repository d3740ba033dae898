"""Each criterion's award and evidence, and the doubts about them."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from typing import NamedTuple

from rubricary.inference.proposals import Doubt
from rubricary.inference.worksheet.aligning import Alignment, AwardOf, align
from rubricary.inference.worksheet.awards import FRACTION, Award, read_award
from rubricary.inference.worksheet.entries import EARNS, Entry, evidence, own_words
from rubricary.inference.worksheet.index import RubricIndex
from rubricary.inference.worksheet.rounds import Rounds
from rubricary.inference.worksheet.sums import is_sum
from rubricary.model.diagnostics import quoted
from rubricary.model.rubric import Criterion
from rubricary.model.value import format_points
from rubricary.model.worksheet import Mark
from rubricary.reading.numbers import to_decimal

Awards = dict[int, Award | None]

# A short name, and perhaps its points.
_ONLY_A_NAME = re.compile(r"[^.:→(]{0,60}?\W*(?:[(\[][^()\[\]]{1,12}[)\]]\W*)?")
# In characters: the longest label, and the shortest phrase.
_LABEL, _PHRASE = 6, 20
_CLEARLY_MORE = 0.45
_FRACTION = re.compile(FRACTION)
_A_PART = re.compile(r"\b(?:half|partial|partly|only \d)\b|½|, \d(?:\.5)?\)?$")
_CHANGED = re.compile(rf"(?:[→|]|ed to|\bnow)\s*{FRACTION}(?=\s*(?:$|[.,;)]))")


class Marks(NamedTuple):
    """`entries` is the lines that they came from, and `guessed` the numbers of those that do not state their award.

    `may_be_points` is whether each is a bare number, as a criterion's points could be.
    """

    marks: tuple[Mark, ...]
    entries: frozenset[Entry]
    guessed: tuple[int, ...]
    doubts: list[Doubt]
    is_untouched: bool
    states_points: bool
    may_be_points: bool


def read_marks(lines: list[Entry], index: RubricIndex, rounds: Rounds, source: Sequence[str]) -> Marks:
    criteria = index.rubric.criteria

    @cache
    def award_of(entry: Entry, place: int) -> Award | None:
        after = index.criteria.end_of_shared_opening(place, entry.source, entry.start)
        below = (own_words(block.text, rounds) for block in entry.body if block.kind in ("item", "text"))
        return read_award(entry, after, criteria[place].points, below)

    alignment = align([each for each in lines if _may_mark(each)], index, award_of)
    entries = alignment.marks
    awards = {place: award_of(entry, place) for place, entry in entries.items()}
    # Points copied from the rubric are full marks only where others were overwritten.
    if not any(award and award.shows_points_changed for award in awards.values()):
        awards = {place: None if award and award.how == "copied" else award for place, award in awards.items()}
    marks = {place: _mark(entry, awards[place], criteria[place], source) for place, entry in entries.items()}
    return Marks(
        tuple(marks.get(place, Mark()) for place in range(len(criteria))),
        frozenset((*entries.values(), *(entry for _, entry in alignment.repeats))),
        tuple(entries[place].line for place, award in awards.items() if award and _is_guessed(entries[place], award)),
        [*_doubts(entries, awards, index), *_cancelling(entries, awards), *_spare(alignment, awards, index, award_of)],
        all(_is_untouched(entries[place], award, criteria[place]) for place, award in awards.items()),
        all(award and award.out_of for award in awards.values()),
        all(each and each.how in ("stated", "terse") and not each.out_of for each in awards.values()),
    )


def _may_mark(entry: Entry) -> bool:
    kind = entry.block.kind
    if kind != "quote" and entry.copies:
        return entry.zone != "notes" or kind != "text"
    return entry.zone == "marks" and not (is_sum(entry) or entry.is_title or kind in ("field", "quote"))


def _mark(entry: Entry, award: Award | None, criterion: Criterion, source: Sequence[str]) -> Mark:
    said = evidence(entry, _remark(entry, award) if award else "", source)
    if not criterion.points:
        return Mark(Decimal(0), entry.line, said, EARNS.get(entry.sign))
    return Mark(award.value if award and not _fault(award, entry.line, criterion) else None, entry.line, said)


def _remark(entry: Entry, award: Award) -> str:
    """What follows the award; or all but the criterion's words, where the grader's reasons come first."""
    is_joined = not any(map(str.isalnum, entry.source[award.after : award.start]))
    comes_first = is_joined or _ONLY_A_NAME.fullmatch(entry.source, entry.start, award.start)
    return entry.source[award.end if comes_first else award.after :]


def _is_guessed(entry: Entry, award: Award) -> bool:
    """A box stands, but where its remark speaks of a part, only a sum can bear it out."""
    is_part = award.how == "box" and bool(_A_PART.search(entry.text, award.after))
    return is_part or award.how in ("terse", "overwritten", "copied")


def _cancelling(entries: dict[int, Entry], awards: Awards) -> Iterator[Doubt]:
    """A tick that is too much and an empty box that is too little leave the total as it is."""
    boxes = [(entries[place], award) for place, award in awards.items() if award and award.how == "box"]
    first = {EARNS[entry.sign]: entry for entry, award in boxes if _is_guessed(entry, award)}
    if len(first) > 1:
        message = f"This line and line {first[False].line} each speak of a part of the points, beside a box."
        yield Doubt("unclear-mark", first[True].line, message)


def _is_untouched(entry: Entry, award: Award | None, criterion: Criterion) -> bool:
    if award:
        return award.how == "blank" or (award.how == "box" and entry.sign == "empty")
    has_no_more = len(entry.source) <= len(criterion.source) + _LABEL
    below = len(entry.body) + bool(entry.remark)
    return not entry.sign and has_no_more and below <= len(criterion.guidance.splitlines())


def _fault(award: Award, line: int, criterion: Criterion) -> Doubt | None:
    if award.out_of is not None and award.out_of != criterion.points:
        worth = f"{quoted(criterion.text)} is worth {format_points(criterion.points)}"
        return Doubt("points-drift", line, f"This line is out of {format_points(award.out_of)}, but {worth}.")
    fault = "" if award.value is None else criterion.fault_in(award.value)
    return Doubt("award-too-high", line, fault) if fault else None


def _doubts(entries: dict[int, Entry], awards: Awards, index: RubricIndex) -> Iterator[Doubt]:
    line = 1
    copies = {place for place, each in entries.items() if place in each.copies}
    for place, criterion in enumerate(index.rubric.criteria):
        entry, award, name = entries.get(place), awards.get(place), quoted(criterion.text)
        line = entry.line if entry else line
        if not criterion.points:
            continue
        if entry is None:
            yield Doubt("missing-criterion", line, f"No line was found that marks {name}.")
        elif award is None:
            yield Doubt("unclear-mark", line, f"No award for {name} was found on this line.")
        elif fault := _fault(award, line, criterion):
            yield fault
        elif other := _second_award(entry, award, criterion):
            yield Doubt("unclear-mark", line, f"{quoted(other)} may be another award for {name}.")
        elif entry.heads or place in copies:
            continue
        elif _names_another(entry, place, award, index) or _is_unlike(entry, place, awards, index, copies):
            yield Doubt("unclear-mark", line, f"{quoted(entry.name)} stands for {name}, but is unlike it.")


def _second_award(entry: Entry, award: Award, criterion: Criterion) -> str:
    """`2/2, changed to 0/2`, or a tick beside `1 of the 2`."""
    for found in (_FRACTION if award.how == "box" else _CHANGED).finditer(entry.text, award.end):
        if to_decimal(found["whole"]) == criterion.points and to_decimal(found["part"]) != award.value:
            return found[0]
    return ""


def _names_another(entry: Entry, place: int, award: Award, index: RubricIndex) -> bool:
    """Whether its words fit another criterion far better, or are a whole phrase that shares nothing with this one."""
    name = entry.name
    if len(name.split()) < 2:
        return False
    # After a code and its award, the words are a remark.
    is_numbered = entry.label in index.labels[place]
    if is_numbered and (award.start < entry.start + len(name) or '"' in name):
        return False
    likeness = index.criteria.resemblance(name)
    if place not in likeness and len(index.criteria.telling_words(name)) > 2 and len(name) > _PHRASE:
        return True
    return not is_numbered and max(likeness.values(), default=0) > likeness.get(place, 0) + _CLEARLY_MORE


def _is_unlike(entry: Entry, place: int, awards: Awards, index: RubricIndex, copies: set[int]) -> bool:
    """Whether it alone has words of its own, or names only another criterion that it could be swapped with."""
    criteria, own = index.rubric.criteria, awards[place]
    if not own or entry.start <= own.start < entry.start + len(entry.name):
        return False
    words = index.criteria.telling_words
    if len(copies) == len(awards) - 1 > 0:
        return not set(words(entry.name)) <= set(words(criteria[place].text))
    shared = index.criteria.shared(entry.name)
    named = (each for each, share in shared.items() if share >= 1)
    twins = (awards.get(each) for each in named if criteria[each].points == criteria[place].points)
    return place not in shared and any(twin and twin.value != own.value for twin in twins)


def _spare(alignment: Alignment, awards: Awards, index: RubricIndex, award_of: AwardOf) -> Iterator[Doubt]:
    for place, entry in alignment.repeats:
        first, again = awards[place], award_of(entry, place)
        if first and again and again.is_explicit and again.value != first.value:
            name = quoted(index.rubric.criteria[place].text)
            yield Doubt("unclear-mark", entry.line, f"This line marks {name} again, with another award.")
    for entry in alignment.spare:
        award = award_of(entry, 0) if entry.block.is_listed and not entry.heads else None
        if award and (award.how == "box" or (award.value and award.out_of and award.start < entry.start)):
            yield Doubt("extra-criterion", entry.line, f"{quoted(entry.name)} is marked, but is not in the rubric.")
