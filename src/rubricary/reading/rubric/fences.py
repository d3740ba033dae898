"""Criteria and rules that are kept in a code fence, as plain lines or as records."""

import re
from collections.abc import Iterator

from rubricary.reading.lazy import lazy_pattern
from rubricary.reading.outline import Block, in_words, unfenced
from rubricary.reading.rubric.parts import Part
from rubricary.reading.rubric.points import certain_points_in
from rubricary.reading.rubric.sections import RULE_TOPICS

_FAULTS = lazy_pattern(r"faults|infractions|violations|sanctions", re.IGNORECASE)
_DIGIT = re.compile(r"\d")


def with_fences_opened(source: list[str], parts: list[Part]) -> list[str]:
    """Every line keeps its number. Beside criteria or rules that are written out, code is only an example."""
    lines = list(source)
    for block in _fences_that_stand_alone(parts):
        span = slice(block.line - 1, block.last)
        lines[span] = in_words(unfenced("\n".join(source[span]))).split("\n")
    return lines


def _fences_that_stand_alone(parts: list[Part]) -> Iterator[Block]:
    has_criteria = any(_is_written_out(part) for part in parts if part.topic == "scoring")
    for part in parts:
        if (part.topic == "scoring" and not has_criteria) or (_may_hold_rules(part) and not _has_amounts(part)):
            yield from (block for block in part.blocks if block.kind == "code")


def _may_hold_rules(part: Part) -> bool:
    return part.topic in RULE_TOPICS or bool(_FAULTS.fullmatch(part.title))


def _is_written_out(part: Part) -> bool:
    with_points = sum(bool(certain_points_in(block.text)) for block in part.blocks)
    return with_points > 1 or any(block.kind in ("item", "row") for block in part.blocks)


def _has_amounts(part: Part) -> bool:
    is_described = part.topic == "fails" and any(block.kind != "code" for block in part.blocks)
    return is_described or any(block.kind in ("item", "row") or _DIGIT.search(block.text) for block in part.blocks)
