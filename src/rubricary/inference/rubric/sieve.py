"""Which lines of the scoring section can give points: not totals, grade bands or sentences about the criteria."""

import re
from collections.abc import Iterator
from decimal import Decimal

from msgspec.structs import replace

from rubricary.inference.rubric.line import Line, total_of
from rubricary.inference.rubric.totals import is_total, points_each, stated_maximum
from rubricary.reading.inline import simplify
from rubricary.reading.labels import is_code
from rubricary.reading.points import Points, certain_points_in

BAND = re.compile(
    r"[<>≤≥]=? ?\d"  # ≥ 8
    r"|\d[\d.]*(?: ?(?:-|to) ?\d[\d.]*|\+| (?:or|and) \w+)%? ?(?:points|pts)? ?(?:[:=→|]|- )"  # 8-10: good, 8+ = good
)
_REMARK = re.compile(  # pass mark: 7
    r"(?!\W*(?:threshold|note)\W+[\d.]+\)\W+\w)"  # but `threshold (2): is justified` is a criterion
    r"\W*(?:pass(?:ing)?(?: mark| score| threshold| line)?|threshold|bands?|partial credit|note)\W+(?:is |at )?[\d≥>]"
)
_RESULT_NAMES = ("result", "score", "mark", "grade", "overall")
_MOST_WORDS_OF_A_PHRASE = 9


def sifted(lines: list[Line], each: Points | None) -> Iterator[Line]:
    """Without the totals, with no points on look-alikes, and with those of a heading's `3 points each` handed out."""
    has_listed = any(line.block.kind != "text" and line.is_pointed for line in lines)
    has_certain = any(line.is_certain for line in lines)
    for line in lines:
        is_heading = line.block.kind == "heading"
        if _states_total(line, lines):
            yield from sifted(line.children, each)
        elif is_heading and (own := points_each(line.text)):
            children = list(sifted(line.children, own))
            yield replace(line, text=own.text, readings=certain_points_in(own.text), children=children)
        elif each and line.block.kind == "item" and not line.is_certain and not line.children:
            yield replace(line, readings=(each._replace(text=line.text),))
        else:
            has_rivals = has_listed or (has_certain and not line.is_certain)
            is_lookalike = _is_band_or_remark(line) or (has_rivals and _is_prose(line))
            children = list(sifted(line.children, each if is_heading or not line.points else None))
            yield replace(line, readings=() if is_lookalike else line.readings, children=children)


def totals_in(lines: list[Line]) -> Iterator[tuple[Line, Decimal | None]]:
    """Each line that states a sum, with that sum if it is the rubric's whole."""
    for line in lines:
        if _states_total(line, lines):
            most = line.points.value if line.points and line.block.kind == "row" else stated_maximum(line.text)
            yield line, None if "sub" in line.text.lower() else most
        yield from totals_in(line.children)


def _states_total(line: Line, lines: list[Line]) -> bool:
    """`K3. Total is 56.50 - 4 marks` is a criterion. So is `Result`, but not in a last row that adds up the others."""
    if is_total(line.text):
        return not (is_code(line.label) and line.is_certain)
    is_last_row = line is lines[-1] and line.block.kind == "row" and not line.children
    # With a row for each category, the others add up to twice as much.
    return is_last_row and simplify(line.name) in _RESULT_NAMES and total_of(lines[:-1]) in (line.total, 2 * line.total)


def _is_band_or_remark(line: Line) -> bool:
    return bool(BAND.match(simplify(line.text)) or _REMARK.match(simplify(line.block.text)))


def _is_prose(line: Line) -> bool:
    """A sentence between criteria can mention points: `For 1–3, give 1 pt if the minor version is right.`"""
    if line.block.kind != "text" or line.label or not line.points or any(child.points for child in line.children):
        return False
    is_sentence = line.text.rstrip("*_").endswith(".") or len(line.name.split()) > _MOST_WORDS_OF_A_PHRASE
    return is_sentence and not line.text.lstrip("*").startswith(("(", "["))
