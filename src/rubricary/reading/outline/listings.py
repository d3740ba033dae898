"""Tables and lists that are written as code: columns of spaces, CSV and diffs. Every line keeps its number."""

import csv
import re
from collections.abc import Iterator
from itertools import dropwhile

from rubricary.reading.lazy import lazy_pattern

_DIFF = lazy_pattern(r"^```diff\n.*?(?:^```|\Z)", re.MULTILINE | re.DOTALL)
_CSV = lazy_pattern(
    r"^```(?:csv\n|\n(?=[\w #]{1,20}(?:,[\w ]{1,20}){2,12}\n))(.*?)(?:^```|\Z)", re.MULTILINE | re.DOTALL
)
_DIFF_SIGN = lazy_pattern(r"^[-+!](?= )|^@@|@@$|^#(?= )|^  ?(?=\S)", re.MULTILINE)
_DIFF_MEANINGS = {"+": "✓", "-": "✗", "!": "⚠", "#": " "}
_CELL = lazy_pattern(r"\S+(?: \S+)*")
_COLUMN_OF_AWARDS = lazy_pattern(r"got|given|award(?:ed)?|earned|score|mark|credit|actual|kept", re.IGNORECASE)
_COLUMN_OF_FIGURES = lazy_pattern(
    r"max|worth|out of|possible|budget|running|balance|debit|avail\w*\.?|lost", re.IGNORECASE
)
_RULE = lazy_pattern(r"[-= ]+")
_FIGURE = lazy_pattern(r"[-−+(]?[\d.½]+\)?(?: ea(?:ch)?)?|-|nil")
_MOST_COLUMNS = 12


def as_markdown(text: str) -> str:
    trimmed = "\n".join(line.rstrip() for line in text.split("\n"))
    converted = _DIFF.sub(lambda diff: _DIFF_SIGN.sub(lambda sign: _DIFF_MEANINGS.get(sign[0], ""), diff[0]), trimmed)
    converted = "\n".join(_with_columns_as_rows(_CSV.sub(_from_csv, converted).split("\n")))
    return text if converted == trimmed else converted


def _from_csv(fence: re.Match[str]) -> str:
    try:
        rows = [next(csv.reader([line])) for line in fence[1].split("\n")[:-1]]
    except csv.Error:
        return fence[0]
    return "\n" + "".join(f"{_row(row, '||' if place == 0 else '|')}\n" for place, row in enumerate(rows))


def _with_columns_as_rows(lines: list[str]) -> Iterator[str]:
    """A table runs from a line that names a column of awards and one of other figures, to the next gap."""
    header: list[re.Match[str]] = []
    for line in lines:
        cells = list(_CELL.finditer(line))
        if not cells or line.lstrip().startswith("```"):
            header = []
            yield line
        elif _is_header(cells):
            header = list(dropwhile(_names_no_figures, cells))
            yield _row(["Criterion", *(cell[0] for cell in header)], "||")
        else:
            yield _row(_under(header, cells), "|") if header and not _RULE.fullmatch(line) else line


def _is_header(cells: list[re.Match[str]]) -> bool:
    names = [cell[0] for cell in cells[:_MOST_COLUMNS]]
    has_both = any(map(_COLUMN_OF_AWARDS.fullmatch, names)) and any(map(_COLUMN_OF_FIGURES.fullmatch, names))
    return has_both and len(cells) <= _MOST_COLUMNS and not any(map(_FIGURE.fullmatch, names))


def _names_no_figures(cell: re.Match[str]) -> bool:
    return not (_COLUMN_OF_AWARDS.fullmatch(cell[0]) or _COLUMN_OF_FIGURES.fullmatch(cell[0]))


def _under(header: list[re.Match[str]], cells: list[re.Match[str]]) -> list[str]:
    """Each cell goes to the column whose middle is nearest. What starts well left of them all is the row's text."""
    row: list[list[str]] = [[] for _ in range(len(header) + 1)]
    for cell in cells:
        is_text = cell.end() < header[0].start() - 1 or (cell.start() < header[0].start() and not _is_figure(cell))
        middle = sum(cell.span()) if _is_figure(cell) else 2 * cell.start() + 4
        nearest = min(range(len(header)), key=lambda place: abs(sum(header[place].span()) - middle))
        row[0 if is_text else nearest + 1].append(cell[0].rstrip(". ") if is_text and "..." in cell[0] else cell[0])
    return [" ".join(parts) for parts in row]


def _is_figure(cell: re.Match[str]) -> bool:
    return bool(_FIGURE.fullmatch(cell[0]))


def _row(cells: list[str], bar: str) -> str:
    return bar + bar.join(f" {cell.replace('|', '/')} " for cell in cells) + bar
