"""Parts whose lines show a topic that their heading does not."""

import re

from msgspec.structs import replace

from rubricary.inference.outline import Block
from rubricary.inference.rubric.line import Line
from rubricary.inference.rubric.parts import Part
from rubricary.inference.rubric.sections import RULE_TOPICS, topic_of
from rubricary.inference.rubric.tree import lines_of
from rubricary.reading.points import certain_points_in
from rubricary.reading.rules import unmistakable_rule

_ENOUGH_RULES = 20
_ABOUT_GRADING = re.compile(r"band|scale|level|example|partial|guid", re.IGNORECASE)


def with_true_topics(parts: list[Part]) -> list[Part]:
    parts = [*parts[:2], *(replace(part, topic="deductions") if _holds_rules(part) else part for part in parts[2:])]
    has_scoring = any(part.topic == "scoring" and (part.blocks or not part.opens_topic) for part in parts)
    # With nothing above it, `## Hosts in a /28 (10 points)` is the file's title.
    title = parts[1] if has_scoring and not parts[0].blocks else None
    corrected: list[Part] = []
    for part in parts:
        may_be_category = part is not title and part.level > 1 and topic_of(part.title) is None
        if part.topic in ("scoring", *RULE_TOPICS):
            corrected.append(part)
        elif (may_be_category and certain_points_in(part.title)) or (corrected and _is_category(part, corrected[-1])):
            corrected.append(replace(part, topic="scoring", opens_topic=False))
        elif not has_scoring and part.topic != "truth" and any(map(_holds_certain_points, lines_of(part.blocks))):
            corrected.append(replace(part, topic="scoring", opens_topic=not may_be_category))
        else:
            corrected.append(part)
    return corrected


def _holds_rules(part: Part) -> bool:
    """Whatever its heading, a list below the criteria in which every line takes points away is one of deductions."""
    listed = [block for block in part.blocks if block.is_listed and not block.is_header]
    # One sentence alone is likelier to be a note on a rule.
    sentences = part.blocks if part.topic == "prose" and part.blocks[1:] else []
    return part.topic in ("scoring", "prose", "rounds") and _are_rules(listed or sentences)


def _are_rules(blocks: list[Block]) -> bool:
    rules = [unmistakable_rule(block.text) for block in blocks[:_ENOUGH_RULES]]
    return all(rules) and any(rule and rule.kind == "points" for rule in rules)


def _is_category(part: Part, previous: Part) -> bool:
    """Among the categories, `Answer` above lines that all give points is one of them."""
    is_among_them = part.level > previous.level if previous.opens_topic else part.level >= previous.level
    if previous.topic != "scoring" or not is_among_them or _ABOUT_GRADING.search(part.title):
        return False
    lines = [line for line in lines_of(part.blocks) if line.block.kind != "text" or _holds_certain_points(line)]
    return bool(lines) and all(map(_holds_certain_points, lines))


def _holds_certain_points(line: Line) -> bool:
    return line.is_certain or any(map(_holds_certain_points, line.children))
