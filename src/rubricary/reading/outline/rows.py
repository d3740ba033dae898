"""Rows of tables: between pipes, or between tabs where they were copied from a rendered page."""

import re

from rubricary.reading.lazy import lazy_pattern
from rubricary.reading.outline.block import Block

PIPE = re.compile(r"(?<!\\)\|")

_STARTS_WITH_NUMBER = lazy_pattern(r"[-−–(]?\d")  # 2, −1, (3)
_POINTS_COLUMN = lazy_pattern(r"points?|pts|marks?|score|awarded|max|value", re.IGNORECASE)
_ONLY_POINTS = lazy_pattern(r"[\d.]+ (?:pts?|points?|marks?)")
# No row grows past this by wrapping, so that time stays linear.
_FULL_ROW = 2000


def is_piped_row(text: str, above: Block | None) -> bool:
    """Under a header, a row may leave out its outer pipes."""
    return text[0] == "|" or ("|" in text and _header_for(above) is not None)


def piped_row(text: str, number: int, indent: int, above: Block | None) -> Block:
    return _row(_piped_cells(text), number, indent, above)


def wiki_header(text: str, number: int, indent: int) -> Block:
    """Jira's `||Criterion||Max||` needs no line under it."""
    header = _row(text.strip("|").split("||"), number, indent, None)
    header.is_header = True
    return header


def tabbed_row(line: str, number: int, indent: int, above: Block | None) -> Block:
    if above is None:
        return _row(line.strip().split("\t"), number, indent, above)
    if _header_for(above) is None and _names_columns(above):
        above.is_header = True
    # Under a row, a leading tab is an empty first cell.
    return _row(line.rstrip().split("\t"), number, above.indent, above)


def make_header(block: Block, rule_line: int) -> None:
    """A `|---|` makes a header of the line above it, unless that line is inside a table or gives points."""
    if block.header is None:
        block.cells = block.cells or tuple(map(str.strip, _piped_cells(block.text)))
        block.kind, block.is_header = "row", not (len(block.cells) == 2 and _ONLY_POINTS.fullmatch(block.cells[0]))
    block.last = rule_line


def is_wrapped_row(row: Block, above: Block) -> bool:
    """Whether a row only holds the words that did not fit in the one above."""
    filled = [cell for cell in row.cells if cell]
    is_alike = len(row.cells) == len(above.cells) > len(filled) and not above.is_header and len(above.text) < _FULL_ROW
    return is_alike and bool(filled) and all(cell[0].islower() for cell in filled) and len(filled) < len(row.cells) - 1


def join_rows(above: Block, row: Block) -> None:
    above.cells = tuple(f"{first} {second}".strip() for first, second in zip(above.cells, row.cells, strict=True))
    above.text, above.last = " | ".join(above.cells), row.line


def _piped_cells(text: str) -> list[str]:
    cells = PIPE.split(text.removeprefix("|"))
    ends_with_pipe = len(cells) > 1 and not cells[-1].strip()
    return cells[:-1] if ends_with_pipe else cells


def _row(cells: list[str], number: int, indent: int, above: Block | None) -> Block:
    stripped = tuple(map(str.strip, cells))
    return Block("row", number, number, " | ".join(stripped), indent, cells=stripped, header=_header_for(above))


def _header_for(above: Block | None) -> Block | None:
    if above is None:
        return None
    return above if above.is_header else above.header


def _names_columns(row: Block) -> bool:
    """Whether the first row of a tab-separated table is its header. Two columns are most often facts."""
    if any(map(_STARTS_WITH_NUMBER.match, row.cells)):
        return False
    return len(row.cells) > 2 or bool(_POINTS_COLUMN.fullmatch(row.cells[-1]))
