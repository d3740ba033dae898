"""The scoring section as a tree of lines, whether it was written as headings, lists or tables."""

import re

from msgspec.structs import replace

from rubricary.inference.outline import Block
from rubricary.inference.rubric.line import Line, read_line
from rubricary.inference.rubric.parts import Part
from rubricary.inference.rubric.tables import table_lines
from rubricary.reading.inline import simplify

_SCORING_NAME = re.compile(r"(?:scoring|criteria|points|rubric|checklist|skeleton)\W*")


def scoring_tree(parts: list[Part], taken: set[Block]) -> list[Line]:
    """The lines of these parts, nested under their headings, but for the `taken` ones."""
    top: list[Line] = []
    enclosing: list[Line] = []
    for part in parts:
        lines = lines_of([block for block in part.blocks if block not in taken])
        # `### Criteria` under `## Scoring` is no category.
        if part.heading is None or part.opens_topic or (lines and _SCORING_NAME.fullmatch(simplify(part.title))):
            top += lines
            enclosing.clear()
            continue
        heading = replace(read_line(part.heading), children=lines)
        while enclosing and enclosing[-1].block.level >= part.level:
            enclosing.pop()
        (enclosing[-1].children if enclosing else top).append(heading)
        enclosing.append(heading)
    return top


def lines_of(blocks: list[Block]) -> list[Line]:
    lines: list[Line] = []
    for group in tables_and_others(blocks):
        first = group[0]
        if first.kind == "row":
            lines += table_lines(group)
        elif first.kind in ("item", "text"):
            line = read_line(first)
            lines.append(replace(line, children=lines_of(line.below)) if line.below else line)
    return lines


def tables_and_others(blocks: list[Block]) -> list[list[Block]]:
    """The rows of each table together, and each other block alone."""
    groups: list[list[Block]] = []
    for block in blocks:
        if block.continues_table and groups and groups[-1][0].kind == "row":
            groups[-1].append(block)
        else:
            groups.append([block])
    return groups
