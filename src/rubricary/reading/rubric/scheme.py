"""The part of a rubric that gives the score: its criteria and its deductions."""

from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import NamedTuple

from rubricary.model.diagnostics import Diagnostic, finding
from rubricary.model.rubric import Category, Criterion, Deduction
from rubricary.model.value import format_points
from rubricary.reading.outline import Block
from rubricary.reading.rubric.arranging import arrange
from rubricary.reading.rubric.criteria import CriteriaReader
from rubricary.reading.rubric.parts import Part
from rubricary.reading.rubric.rules import read_deductions
from rubricary.reading.rubric.sections import RULE_TOPICS
from rubricary.reading.rubric.sieve import Sieve
from rubricary.reading.rubric.skeleton import set_skeleton_aside
from rubricary.reading.rubric.totals import maximum_in_heading, points_each, stated_maximum
from rubricary.reading.rubric.tree import scoring_tree

_GREATEST_SLIP = Decimal("0.3")


class Scheme(NamedTuple):
    categories: list[Category]
    criteria: list[Criterion]
    deductions: list[Deduction]
    diagnostics: list[Diagnostic]


def read_scheme(parts: list[Part], path: str, source: Sequence[str], used: set[Block]) -> Scheme:
    repeats = list(set_skeleton_aside(parts, path, lambda some: _points_in(some, path, source)))
    scheme = _read(parts, path, source, used)
    return scheme._replace(diagnostics=repeats + scheme.diagnostics)


def _points_in(parts: list[Part], path: str, source: Sequence[str]) -> list[Decimal]:
    return [criterion.points for criterion in _read(parts, path, source, set()).criteria]


def _read(parts: list[Part], path: str, source: Sequence[str], used: set[Block]) -> Scheme:
    """The deductions are taken first, so that none that stands among the criteria is read as one."""
    deductions = read_deductions(parts, source, used)
    scoring = [part for part in parts if part.topic == "scoring"]
    heading = next((part.heading for part in scoring if part.opens_topic), None)
    title, line = (heading.text, heading.line) if heading else ("", 1)

    sieve = Sieve(maximum_in_heading(title), used)
    lines = sieve.sift(scoring_tree(scoring, used), points_each(title))
    lines, declared = arrange(lines, sieve.declared)
    reader = CriteriaReader(path, source, used, declared)
    reader.read(lines)
    declared = declared or _greater_total_among_rules(parts, reader.total)
    diagnostics = [*reader.diagnostics, *_check_whole(reader, declared, path, line)]
    return Scheme(reader.categories, reader.criteria, deductions, diagnostics)


def _greater_total_among_rules(parts: list[Part], total: Decimal) -> Decimal | None:
    """A rubric can end with its total. A lesser number there may be the limit on the deductions."""
    blocks = (block for part in parts if part.topic in RULE_TOPICS for block in part.blocks if block.kind == "text")
    return next((most for block in blocks if (most := stated_maximum(block.text)) and most > total), None)


def _total_among_criteria(reader: CriteriaReader, declared: Decimal | None) -> Criterion | None:
    """A line worth the stated total, which the other criteria reach without it."""
    if not declared or reader.total != 2 * declared or len(reader.criteria) <= 2:
        return None
    return next((criterion for criterion in reader.criteria if criterion.points == declared), None)


def _check_whole(reader: CriteriaReader, declared: Decimal | None, path: str, line: int) -> Iterator[Diagnostic]:
    if not reader.criteria:
        fix = "Under a heading `## Scoring`, write each as `- (2) text`."
        yield finding("no-criteria", path, line, "No criterion with points was found.", fix)
    elif (whole := _total_among_criteria(reader, declared)) is not None:
        message = "This line has the points of the whole rubric, so it may be the total and not a criterion."
        yield finding("unclear-rubric", path, whole.line, message, "Start it with `Total`, or correct the points.")
    elif declared is not None and declared != reader.total:
        yield from _report_sum(reader, declared, path, line)


def _report_sum(reader: CriteriaReader, declared: Decimal, path: str, line: int) -> Iterator[Diagnostic]:
    """A small difference is the author's slip. A great one is likelier to be a misreading, so nothing is scored."""
    message = f"The criteria add up to {format_points(reader.total)}, but the rubric says {declared}."
    is_reported = any(found.severity == "error" for found in reader.diagnostics)
    if abs(reader.total - declared) > max(declared * _GREATEST_SLIP, Decimal(2)) and not is_reported:
        fix = "Correct the total, or write each category as `### Tone (3)` and each criterion as `- (2) text`."
        yield finding("unclear-rubric", path, line, message, fix)
    elif not reader.diagnostics:
        yield finding("rubric-sum", path, line, message)
