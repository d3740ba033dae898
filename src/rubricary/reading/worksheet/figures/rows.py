"""The figures in a table's row."""

import re
from decimal import Decimal

from rubricary.reading.inline import BOLD, simplify
from rubricary.reading.outline import Block
from rubricary.reading.worksheet.entries import Entry, without_struck
from rubricary.reading.worksheet.figures.figure import ANY_NAME, Figure, name_of
from rubricary.reading.worksheet.figures.values import HEDGE, VALUE, named_figure
from rubricary.reading.worksheet.rounds import Rounds


def figures_in_row(row: Entry, header: Block, most: Decimal, rounds: Rounds) -> list[Figure]:
    """A figure is named by the row's first cell, its text, or its column."""
    cells = [simplify(without_struck(cell)) for cell in row.block.cells]
    first = next(filter(None, cells), "")
    if name := ANY_NAME.match(first) or ANY_NAME.fullmatch(row.text.replace(BOLD, "")):
        named = [] if _is_another_figure(name, rounds) else [(name, _value_cell(row, cells))]
    else:
        named = _named_by_column(first, cells, header, rounds)
    return [figure for name, cell in named if (figure := named_figure(name_of(name), cell, row, most))]


def _is_another_figure(name: re.Match[str], rounds: Rounds) -> bool:
    """`Total (v1)`, `Score without the cap`"""
    cell = name.string
    return rounds.names_another(cell) or bool(HEDGE.search(cell[name.end() :]))


def _value_cell(row: Entry, cells: list[str]) -> str:
    if not row.cells or len(cells) == 2:
        return cells[-1].replace(BOLD, "")
    last_points = (row.cells.get("points") or [""])[-1]
    beside_the_points = row.cell("verdict") if VALUE.match(row.cell("verdict").lstrip(BOLD)) else ""
    cell = row.cell("award") or row.cell("lost") or beside_the_points or last_points or row.cell("verdict")
    return cell.replace(BOLD, "")


def _named_by_column(first: str, cells: list[str], header: Block, rounds: Rounds) -> list[tuple[re.Match[str], str]]:
    """This round's row in a table of rounds, or the one row under `Earned | Deducted | Total`."""
    is_this_round = rounds.names_this(first)
    if not is_this_round and not VALUE.fullmatch(first):
        return []
    names = [ANY_NAME.match(simplify(title)) for title in header.cells]
    if not is_this_round and sum(name is not None for name in names) < 2:
        return []
    return [(name, cell) for name, cell in zip(names, cells, strict=False) if name]
