"""A table of criteria as lines."""

import re

from rubricary.inference.outline import Block
from rubricary.inference.rubric.columns import Column, Columns, Layout, is_points
from rubricary.inference.rubric.line import Line, read_line
from rubricary.reading.inline import simplify
from rubricary.reading.labels import split_label
from rubricary.reading.numbers import numbers_in
from rubricary.reading.points import Points, certain_points_in

_PLAIN_POINTS = re.compile(r"\b(?:points?|pts?|marks?)\b")
_WORD_CHARACTER = re.compile(r"\w")
_LETTER = re.compile(r"[a-z]")
_DIGITS = re.compile(r"[0-9]+")


def table_lines(table: list[Block]) -> list[Line]:
    columns = Columns(table)
    rows, layout = columns.rows, columns.layout()
    if layout is None:
        return []
    # One text may open with `IPv6` or `2.5` by chance. Where most do, those are their codes.
    has_codes = sum(bool(split_label(row.cell(layout.text))[0]) for row in rows) * 2 >= len(rows) > 1
    lines: list[Line] = []
    for row in rows:
        line = _row_line(row, layout, has_codes=has_codes)
        if layout.category is None or not row.cell(layout.text):
            lines.append(line)
            continue
        if category := _new_category(row.cell(layout.category), row, lines):
            lines.append(category)
        (lines[-1].children if lines else lines).append(line)
    return lines


def _new_category(cell: str, row: Block, above: list[Line]) -> Line | None:
    """`None` where the cell repeats the last category, in words or by a blank or a ditto mark."""
    if not _WORD_CHARACTER.search(cell) or simplify(cell) == "ditto":
        return None
    category = read_line(Block("heading", row.line, row.line, cell))
    is_repeated = bool(above) and simplify(category.name) == simplify(above[-1].name)
    return None if is_repeated else category


def _row_line(row: Block, layout: Layout, *, has_codes: bool) -> Line:
    text = row.cell(layout.text) or next((cell for cell in row.cells if cell and not is_points(cell)), "")
    label = "" if layout.label is None else simplify(row.cell(layout.label)).strip("#.")
    if has_codes and not label:
        label, text = split_label(text)
    readings = _cell_points(layout.points, row, text) or certain_points_in(text)
    guidance = " ".join(cell for index, cell in enumerate(row.cells) if cell and index in layout.guidance)
    look = ("row", "bold" if text.startswith("**") else "", *_DIGITS.sub("1", _LETTER.sub("a", label)).split(" "))
    return Line(row, text, readings, look, label, guidance)


def _cell_points(column: Column, row: Block, text: str) -> tuple[Points, ...]:
    """A cell such as `0/1/2` gives its highest number."""
    cell = row.cell(column.place)
    numbers = numbers_in(simplify(cell)) if is_points(cell) else []
    plain = len(numbers) == 1 and bool(_PLAIN_POINTS.search(f"{column.name} {simplify(cell)}"))
    return (Points(max(numbers), text, certain=True, plain=plain),) if numbers else ()
