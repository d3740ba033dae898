"""Which column of a table of criteria holds what."""

import re
from typing import NamedTuple

from rubricary.inference.outline import Block
from rubricary.reading.inline import plain, simplify

_POINTS_NAME = re.compile(r"\b(?:points?|pts?|max(?:imum)?|marks?|weight|value|worth|out of|possible|available)\b")
_CATEGORY_NAME = re.compile(r"cat(?:egory)?\b|section|area|dimension|group|domain|theme|aspect|strand|part$")
_TEXT_NAME = re.compile(
    r"criteri|item|check|requirement|description|what|behaviou?r|element|expect|aspect"
    r"|step|task|question|line|area|skill|point"
)
_LABEL_NAME = re.compile(r"#|no\.?|id|ref\.?|code|n")
_LETTER = re.compile(r"[a-z]")
_LABEL_CELL = re.compile(r"#?[a-z]{0,3}[-.]?\d{1,2}(?:\.\d{1,2})?[a-z]?\.?|[a-z]\.?")  # 3, c2, 1.2, b.
_WEIGHT_CELL = re.compile(r"[x×]? ?[\d.,]+ ?[%x×]?")
_POINTS_CELL = re.compile(
    r"[-+(\[_/ ?]*(?:max )?[\d.,½¼¾][-\d.,½¼¾/ ]*(?:points?|pts?|marks?)?\.?[)\]]?"  # 2, (2 pts), __/2, 0/1/2
)


class Column(NamedTuple):
    place: int
    name: str  # simplified; empty without a header
    filled: list[str]  # its cells, but for the empty ones


class Layout(NamedTuple):
    """Where a table has what. With a lone text, as in `Area | Points`, it has no `category`."""

    text: int
    points: Column
    label: int | None
    category: int | None
    guidance: frozenset[int]


def is_points(cell: str) -> bool:
    return bool(_POINTS_CELL.fullmatch(simplify(cell)))


class Columns:
    """A table's columns, by what their cells hold."""

    def __init__(self, table: list[Block]) -> None:
        self.rows = [row for row in table if not row.is_header]
        columns = _columns(table, self.rows)
        # Labels stand in the first or second column, and leave room for a text and points.
        self._label = next((column.place for column in columns[:-2][:2] if _holds_labels(column)), None)
        others = [column for column in columns if column.filled and column.place != self._label]
        self._texts = [column for column in others if not _is_numeric(column)]
        self._points = _points_column([column for column in others if _is_numeric(column)])
        figures = (column for column in others if _is_numeric(column) or _holds_weights(column))
        self.unexplained = [column for column in figures if self._points and column is not self._points]

    def layout(self) -> Layout | None:
        """`None` unless there is a column of points and one of text."""
        if self._points is None or not self._texts:
            return None
        category = self._category() if len(self._texts) > 1 else None
        rest = [column for column in self._texts if column.place != category]
        text = next((column for column in rest if _TEXT_NAME.search(column.name)), rest[0])
        guidance = frozenset(column.place for column in rest if column is not text)
        return Layout(text.place, self._points, self._label, category, guidance)

    def _category(self) -> int | None:
        """The column that is named so; else a first one with no name, whose cells repeat."""
        first = self._texts[0]
        repeats = not first.name and len({row.cell(first.place) for row in self.rows}) < len(self.rows)
        named = (column.place for column in self._texts if _CATEGORY_NAME.match(column.name))
        return next(named, first.place if repeats else None)


def _columns(table: list[Block], rows: list[Block]) -> list[Column]:
    places = range(max(len(row.cells) for row in table))
    columns = [Column(place, simplify(table[0].cell(place)) if table[0].is_header else "", []) for place in places]
    for row in rows:
        for column, cell in zip(columns, row.cells, strict=False):
            if cell:
                column.filled.append(cell)
    return columns


def _is_numeric(column: Column) -> bool:
    return sum(map(is_points, column.filled)) * 2 > len(column.filled)


def _holds_weights(column: Column) -> bool:
    return all(_WEIGHT_CELL.fullmatch(simplify(cell)) for cell in column.filled)


def _points_column(numeric: list[Column]) -> Column | None:
    """The one that is named so; else the last, unless it is named for something else, such as `Year`."""
    named = [column for column in numeric if _POINTS_NAME.search(column.name)]
    last = [column for column in numeric[-1:] if "score" in column.name or not _LETTER.search(column.name)]
    return next(iter(named or last), None)


def _holds_labels(column: Column) -> bool:
    if _POINTS_NAME.search(column.name):
        return False
    if _LABEL_NAME.fullmatch(column.name):
        return True
    codes = [plain(cell).lower() for cell in column.filled]
    if not (len(set(codes)) == len(codes) > 1 and all(map(_LABEL_CELL.fullmatch, codes))):
        return False
    # Bare numbers are points, unless they count the rows.
    numbers = [int(code) for code in codes[:2] if code.isdigit()]
    return not numbers or numbers[1:] == [numbers[0] + 1]
