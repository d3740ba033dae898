"""Numbers that may or may not be points: those that a sum settles, and those that stay in doubt."""

from collections.abc import Iterator
from decimal import Decimal

from rubricary.model.value import format_points
from rubricary.reading.lazy import lazy_pattern
from rubricary.reading.rubric.line import Line, total_of

_BRACKETED_NUMBER = lazy_pattern(r"^\W\d+\W\s*")  # the `(1) ` of `(1) Is polite`


def settle(lines: list[Line], declared: Decimal | None) -> None:
    """Choose among the readings of one category's lines, by its stated points."""
    _restore_if_owed(lines, declared)
    pointed = [line for line in lines if line.points]
    if _second_numbers_are_points(pointed, declared):
        for line in pointed:
            _take_second_reading(line)
    # Where the certain lines make up the whole, the 53 of `Mentions port 53` is text.
    certain = [line for line in pointed if line.is_certain]
    if certain and total_of(certain) == declared:
        for line in pointed:
            if not line.is_certain:
                line.readings = ()


def _restore_if_owed(lines: list[Line], declared: Decimal | None) -> None:
    """Sentences are criteria after all, if the stated points are short by just theirs."""
    sentences = [line for line in lines if line.set_aside]
    if total_of(lines) + sum(line.set_aside[0].value for line in sentences) == declared:
        for line in sentences:
            line.readings = line.set_aside


def _second_numbers_are_points(lines: list[Line], declared: Decimal | None) -> bool:
    """In `(1) Is polite (3)`: if only the second numbers add up, or the first ones merely count the lines."""
    all_have_second = all(len(line.readings) > 1 and line.readings[1].certain for line in lines)
    if not all_have_second or total_of(lines) == declared:
        return False
    return _count_up(lines) or sum(line.readings[1].value for line in lines) == declared


def _count_up(lines: list[Line]) -> bool:
    return len(lines) > 1 and all(line.total == lines[0].total + step for step, line in enumerate(lines))


def _take_second_reading(line: Line) -> None:
    first, second = line.readings[:2]
    line.label = format_points(first.value)
    line.readings = (second._replace(text=_BRACKETED_NUMBER.sub("", second.text)),)


def doubts_in(lines: list[Line]) -> Iterator[tuple[Line, str]]:
    """The lines that only a matching sum could vouch for, each with its message."""
    # Where every item is written as `text: 2`, that is the author's notation.
    is_notation = len(lines) > 1 and all(_is_uncertain(line) for line in lines if line.block.kind == "item")
    for line in lines:
        if line.points is None and line.block.kind in ("item", "row"):
            yield line, "This line stands among the criteria, but has no points."
        elif _is_uncertain(line) and not is_notation:
            yield line, f"{format_points(line.total)} may be this line's points, or a part of its text."


def _is_uncertain(line: Line) -> bool:
    return line.points is not None and not line.is_certain
