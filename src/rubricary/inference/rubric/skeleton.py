"""A rubric that gives its criteria twice: in full, and again as a blank skeleton for graders to copy."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import takewhile

from msgspec.structs import replace

from rubricary.inference.proposals import Doubt, unclear
from rubricary.inference.rubric.parts import IMPLIED_LEVEL, Part
from rubricary.inference.rubric.scheme import read_scheme
from rubricary.inference.rubric.sections import RULE_TOPICS

_NAMES_A_SKELETON = re.compile(r"skeleton|template|worksheet|score ?(?:card|sheet)|blank|to copy")


def without_skeleton(parts: list[Part], source: Sequence[str]) -> tuple[list[Part], list[Doubt]]:
    """It stays on the page as prose."""
    start = next((place for place in range(len(parts) - 1, 1, -1) if _opens_a_skeleton(parts[place])), 0)
    if all(part.topic != "scoring" for part in parts[:start]):
        return parts, []
    skeleton = [parts[start], *takewhile(lambda part: _is_inside(part, parts[start]), parts[start + 1 :])]
    in_full, repeated = _points(parts[:start], source), _points(skeleton, source)
    if len(in_full) < 2 or len(repeated) < 2:
        return parts, []
    differs = repeated[: len(in_full)] != in_full and sum(repeated) != sum(in_full)
    message = "This skeleton's points differ from those of the criteria above it."
    doubts = [unclear(parts[start].with_heading()[0].line, message)] * differs
    return [replace(part, topic="skeleton") if part in skeleton else part for part in parts], doubts


def _points(parts: list[Part], source: Sequence[str]) -> list[Decimal]:
    return [each.points for each in read_scheme(parts, source)[0].rubric.criteria]


def _opens_a_skeleton(part: Part) -> bool:
    return part.topic == "scoring" and bool(_NAMES_A_SKELETON.search(part.title.lower()))


def _is_inside(part: Part, skeleton: Part) -> bool:
    """Implied headings all have one level, so there the topic tells."""
    is_implied = part.level == skeleton.level == IMPLIED_LEVEL
    return part.level > skeleton.level or (is_implied and part.topic in ("scoring", *RULE_TOPICS))
