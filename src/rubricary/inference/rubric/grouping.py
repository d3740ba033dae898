"""Which lines are categories, and which lines belong to them."""

import re
from decimal import Decimal
from itertools import pairwise

from msgspec.structs import replace

from rubricary.inference.rubric.line import GROUP, Line, total_of
from rubricary.inference.rubric.sieve import BAND
from rubricary.reading.inline import simplify

_PICK_ONE = re.compile(r"\b(?:pick|choose|select) (?:one|the)\b|\bone of\b")
_BRACKETED_NUMBER = re.compile(r"[(\[]\d")
_MOST_NAME_WORDS = 6
_MOST_BULLET_NAME_WORDS = 4
_TRAITS_OF_A_LOOK = 4


def members_of(line: Line) -> list[Line]:
    """The lines of a category. A criterion has none, even with guidance or levels below it."""
    pointed = [child for child in line.children if child.is_pointed]
    return line.children if pointed and (line.points is None or _is_category(line, pointed)) else []


def _is_category(line: Line, pointed: list[Line]) -> bool:
    """For a line with points of its own, above others with points."""
    values = [child.total for child in pointed]
    adds_up = sum(values) == line.total
    if adds_up and all(child.text.startswith("(") and child.is_certain for child in pointed):
        return line.block.kind != "item" or all(values)
    if _are_levels(line, values, adds_up=adds_up) or _PICK_ONE.search(simplify(line.text)):
        return False
    has_clear_member = any(child.points is None or child.is_certain for child in pointed)
    if line.block.kind == "item" and line.look != GROUP:
        # Sub-bullets are most often guidance: `1 if only the year is right`.
        return adds_up and (has_clear_member or len(line.name.split()) <= _MOST_BULLET_NAME_WORDS)
    if not adds_up and all(map(_is_sentence, pointed)):
        return False
    return adds_up or has_clear_member or len(pointed) > 1


def _is_sentence(line: Line) -> bool:
    """`One mark for the ditch, one for the well.` is guidance."""
    is_worded = line.text.endswith(".") and line.text[0].isalpha() and not _BRACKETED_NUMBER.search(line.text)
    return line.block.kind == "text" and not line.label and is_worded


def _are_levels(line: Line, values: list[Decimal], *, adds_up: bool) -> bool:
    """Under `Tone (3)`, lines of 3, 1 and 0 points are levels to pick from."""
    are_distinct = len(set(values)) == len(values) > 1
    if not are_distinct or max(values) != line.total:
        return False
    is_ordered = values in (sorted(values), sorted(values, reverse=True))
    is_scale = is_ordered and (len(values) > 2 or line.block.kind == "item")
    return 0 in values or (is_scale and not adds_up)


def leaves_of(lines: list[Line]) -> list[Line]:
    """Within a category, sub-headings and bullets with no points of their own only group the criteria."""
    leaves = []
    for line in lines:
        if _only_groups(line, has_siblings=len(lines) > 1):
            leaves += leaves_of(line.children)
        else:
            leaves.append(line)
    return leaves


def _only_groups(line: Line, *, has_siblings: bool) -> bool:
    if line.points is None:
        return line.is_pointed
    members = members_of(line) if line.block.kind == "heading" and has_siblings else []
    return bool(members) and all(member.is_certain for member in members if member.points)


def regroup(lines: list[Line], declared: Decimal | None) -> list[Line]:
    """Find the categories in a flat run of lines, and nest the others under them. With none, the lines stay flat."""
    run = _run_in(lines)
    is_flat = len(run) > 1 and not any(line.block.kind == "heading" for line in run) and not members_of(run[0])
    if not is_flat or (run[0].points and total_of(run) == declared):
        return lines
    starts = _starts_by_look(run)
    groups = [(run[start], run[start + 1 : stop]) for start, stop in pairwise([*starts, len(run)])]
    add_up = [head.total == total_of(members) for head, members in groups if head.points]
    if not groups or sum(add_up) * 2 < len(add_up):
        return lines
    return [replace(head, children=[*head.children, *members], look=GROUP) for head, members in groups]


def _run_in(lines: list[Line]) -> list[Line]:
    """The lines with points and the names among them, from the first such line or the name just above it."""
    start = next((index for index, line in enumerate(lines) if line.is_pointed), 0)
    if start and lines[start].points and _is_name(lines[start - 1]):
        start -= 1
    return [line for line in lines[start:] if line.is_pointed or _is_name(line)]


def _is_name(line: Line) -> bool:
    """A short bare line with no points, such as `Tone`."""
    has_figure = line.is_pointed or any(map(str.isdigit, "".join(line.block.cells[1:])))
    is_short = len(line.name.split()) <= _MOST_NAME_WORDS and not line.name.endswith(".")
    return line.block.kind in ("text", "row") and is_short and not has_figure and not BAND.match(line.text)


def _starts_by_look(run: list[Line]) -> list[int]:
    """The lines that look like the first, by the fewest traits that set the first apart from the second."""
    for traits in range(1, _TRAITS_OF_A_LOOK + 1):
        looks = [(line.look[:traits], traits > 1 and line.points is None) for line in run]
        if looks[0] != looks[1]:
            return [index for index, look in enumerate(looks) if look == looks[0]]
    return []
