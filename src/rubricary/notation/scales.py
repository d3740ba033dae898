"""Criteria on a scale of levels: under a heading of their own, or below a scale that is stated once for all."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from rubricary.model.diagnostics import quoted
from rubricary.model.rubric import Criterion, Level
from rubricary.model.value import format_points
from rubricary.notation.parts import ITEM, SECTION, Part, is_prose
from rubricary.notation.tables import table_levels
from rubricary.notation.terms import Terms, TermsError, read_level, scale_for_all

# Fewer lines than this, each a point apart, are as often criteria.
LEVELS_IN_A_RUN = 5

_UNREAD_RANGE = re.compile(r"[(\[][^()]{0,60}\b\d\d? ?(?:[-–—]|to) ?[-−+]?\d[^()]{0,60}[)\]]$")


class Scale(NamedTuple):
    """One that was stated for all the lines below."""

    terms: Terms | None = None
    levels: tuple[Level, ...] = ()


def is_one_criterion(part: Part, scale: Scale) -> bool:
    """A heading with its own scale or levels; or, below a scale for all, one with no list under it."""
    if SECTION.fullmatch(part.name) or part.terms.each:
        return False
    has_list = any(not is_prose(line) for line in part.lines)
    is_described = bool(part.lines) or bool(part.terms.weight)
    return (
        part.terms.least is not None
        or (not _has_points(part) and _are_a_scale(list(_levels_under(part)), part.terms, scale))
        or (not has_list and is_described and bool(scale.terms or (part.terms.weight and part.terms.points)))
    )


def headed_criterion(part: Part, scale: Scale, category: str) -> Criterion:
    levels = tuple(_levels_under(part)) or scale.levels
    terms = part.terms if part.terms.points else scale.terms
    terms = terms or Terms(max(each.high for each in levels), min(each.low for each in levels))
    assert terms.points is not None
    if unread := _UNREAD_RANGE.search(part.name):
        message = f"{quoted(unread[0])} is no scale of the form `(1-5)`, from the worst level to the best."
        raise TermsError(part.number, message)
    ends = {end for level in levels for end in (level.low, level.high)}
    if _has_points(part) and not ends >= {terms.points, terms.least or 0}:
        message = f"The lines under {quoted(part.name)} may be the levels of its scale, or criteria."
        raise TermsError(part.number, message)
    least = terms.least if terms.least is not None or not levels else Decimal(0)
    guidance = "\n".join(
        "\n" * line.after_gap + line.text + "".join(f"\n  {each}" for each in line.below.splitlines())
        for line in part.lines
    )
    return within_scale(
        Criterion("", category, part.name, terms.points, part.number, guidance.strip(), "", part.name, least, levels)
    )


def with_scale(part: Part, scale: Scale) -> tuple[Part, Scale]:
    """The scale that this part states for the lines below, if any, and the part without that scale's levels."""
    stated = (scale_for_all(line.text) for line in part.lines if is_prose(line))
    terms = part.terms if part.terms.least is not None else next(filter(None, stated), None)
    if terms is None:
        return part, scale
    if levels := table_levels(part.lines):
        return part._replace(lines=[line for line in part.lines if line.text[0] != "|"]), Scale(terms, levels)
    listed = {line: level for line in part.lines if (level := read_level(line.text))}
    rest = [line for line in part.lines if line not in listed]
    items = (item for line in rest if (item := ITEM.fullmatch(line.text)))
    if _spans([item["ordinal"] for item in items if len(item["text"].split()) < 3], terms):
        message = "These numbered lines may be the levels of a scale, or criteria."
        raise TermsError(rest[-1].number, message)
    return part._replace(lines=rest), Scale(terms, tuple(listed.values()))


def within_scale(criterion: Criterion) -> Criterion:
    least, top = criterion.least or Decimal(0), criterion.points
    if least > top or any(level.low < least or level.high > top for level in criterion.levels):
        scale = f"{format_points(least)} to {format_points(top)}"
        fault = "must run from its lowest level to its highest" if least > top else f"has a level outside {scale}"
        raise TermsError(criterion.line, f"The scale of {quoted(criterion.text)} {fault}.")
    return criterion


def _levels_under(part: Part) -> Iterator[Level]:
    yield from table_levels(part.lines)
    texts = [" ".join((line.text, *line.below.split())) for line in part.lines]
    yield from filter(None, map(read_level, texts))
    numbered = [item for text in texts if (item := ITEM.fullmatch(text)) and item["ordinal"]]
    if part.terms.least is not None and _spans([item["ordinal"] for item in numbered], part.terms):
        yield from (Level(Decimal(item["ordinal"]), Decimal(item["ordinal"]), item["text"]) for item in numbered)


def _spans(ordinals: Sequence[str | None], terms: Terms) -> bool:
    """Whether the numbers of a list are just those of the scale."""
    numbers = sorted(int(each or -1) for each in ordinals)
    return numbers == list(range(int(terms.least or 0), int(terms.points or 0) + 1)[: len(numbers) + 1])


def _has_points(part: Part) -> bool:
    """Whether its lines have the form of criteria, `- (2) text`."""
    return any(line.text.lstrip("-*+• ").startswith("(") and read_level(line.text) for line in part.lines)


def _are_a_scale(levels: Sequence[Level], terms: Terms, scale: Scale) -> bool:
    """Under a heading that states no scale, `- 2 points: text` may as well be a criterion."""
    rising = levels if levels and levels[0].low < levels[-1].low else levels[::-1]
    if len(levels) < 2 or any(below.high >= above.low for below, above in pairwise(rising)):
        return False
    if terms.points is not None:
        return terms.points == rising[-1].high
    is_run = all(above.low - below.high == 1 for below, above in pairwise(rising))
    is_long_run = is_run and rising[0].low == 1 and rising[-1].high >= LEVELS_IN_A_RUN
    return bool(scale.terms) or not rising[0].low or is_long_run
