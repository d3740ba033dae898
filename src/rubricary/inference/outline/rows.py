"""Rows of tables: between pipes, or between tabs where they were copied from a rendered page."""

import re

from rubricary.inference.outline.block import Block

PIPE = re.compile(r"(?<!\\)\|")

_STARTS_WITH_NUMBER = re.compile(r"[-−–(]?\d")  # 2, −1, (3)
_POINTS_COLUMN = re.compile(r"points?|pts|marks?|score|awarded|max|value", re.IGNORECASE)
_ONLY_POINTS = re.compile(r"[\d.]+ (?:pts?|points?|marks?)")


def piped_row(text: str, number: int, indent: int, above: Block | None) -> Block | None:
    """Under a header, a row may leave out its outer pipes."""
    is_row = text[0] == "|" or ("|" in text and _header_for(above))
    return _row(_piped_cells(text), number, indent, above) if is_row else None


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


def _piped_cells(text: str) -> list[str]:
    cells = PIPE.split(text.removeprefix("|"))
    ends_with_pipe = len(cells) > 1 and not cells[-1].strip()
    return cells[:-1] if ends_with_pipe else cells


def _row(cells: list[str], number: int, indent: int, above: Block | None) -> Block:
    stripped = tuple(map(str.strip, cells))
    return Block("row", number, number, " | ".join(stripped), indent, cells=stripped, header=_header_for(above))


def _header_for(above: Block | None) -> Block | None:
    return above and (above if above.is_header else above.header)


def _names_columns(row: Block) -> bool:
    """Whether the first row of a tab-separated table is its header. Two columns are most often facts."""
    if any(map(_STARTS_WITH_NUMBER.match, row.cells)):
        return False
    return len(row.cells) > 2 or bool(_POINTS_COLUMN.fullmatch(row.cells[-1]))
