"""A table of criteria in the plain notation: with a column of points or one for each level, and perhaps of weights."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from msgspec.structs import replace

from rubricary.model.diagnostics import quoted
from rubricary.model.rubric import Criterion, Level
from rubricary.model.value import format_points
from rubricary.notation.lines import Line, MisfitError
from rubricary.notation.terms import Terms, Weight, level_named, read_level, read_terms, split_terms
from rubricary.notation.weights import Weighted
from rubricary.reading.inline import plain

_PIPE = re.compile(r"(?<!\\)\|")
_RULE = re.compile(r"[-:| ]+")
_ROLES = {
    "points": re.compile(r"(?:max(?:imum)?\.? )?(?:points|pts|marks|score)|max(?:imum)?|scale|range"),
    "weight": re.compile(r"weight(?:ing)?(?: ?\(%\))?|%"),
    "category": re.compile(r"category|section"),
    "label": re.compile(r"#|no\.?|id"),
}
_LEVEL_COLUMN = re.compile(r"score|level|rating|points|marks?")
_FIGURE = re.compile(r"[-+×x]? ?[\d.,]+ ?[%×x]?")


def table_criteria(lines: Sequence[Line], category: str, scale: Terms | None) -> Iterator[Weighted]:
    """Raises `MisfitError`. `scale` is one that was stated for all the criteria."""
    (_, header), *rows = _rows(lines)
    names = [plain(name).lower() for name in header]
    levels = {place: level for place, name in enumerate(header) if (level := level_named(name))}
    roles = {
        role: place for place, name in enumerate(names) for role, pattern in _ROLES.items() if pattern.fullmatch(name)
    }
    texts = [place for place in range(len(names)) if place not in levels and place not in roles.values()]
    texts = texts or [roles.pop("category", 0)]
    for count, (number, cells) in enumerate(rows, 1):
        cell = dict(enumerate(cells)).get
        text, terms = split_terms(cell(texts[0], ""))
        if plain(text or cells[0]).lower() == "total":
            continue
        if len(cells) != len(names):
            raise MisfitError(number, "This row's cells do not match the header.", "unclear-rubric")
        # Figures in the first column may name the rows, by counting them or for want of any other text.
        is_name = cells[0].rstrip(".") == str(count) or texts == [0]
        if strays := [each for each in texts if _FIGURE.fullmatch(cells[each]) and (each or not is_name)]:
            raise MisfitError(number, f"The numbers under {quoted(header[strays[0]])} are not read.", "unclear-rubric")
        own = [replace(each, text=_joined(each.text, cells[place])) for place, each in levels.items()]
        terms = _terms(terms, cell(roles.get("points", -1), ""), own, scale)
        weight = _weight(cells[roles["weight"]], names[roles["weight"]]) if "weight" in roles else terms.weight
        points = weight.value if terms.points is None and weight and weight.sign == "%" else terms.points
        if not text or points is None or ("weight" in roles and weight is None):
            raise MisfitError(number, "This row's points or weight cannot be told.", "unclear-rubric")
        category = plain(cell(roles.get("category", -1), "")) or category
        listed = "\n".join(f"- {format_points(each.low)}: {each.text}" for each in own)
        guidance = "\n\n".join(filter(None, (*(cells[each] for each in texts[1:]), listed)))
        label = plain(cell(roles.get("label", -1), "")).lower()
        criterion = Criterion("", category, text, points, number, guidance, label, text, terms.least, tuple(own))
        yield Weighted([criterion], weight)


def table_levels(lines: Sequence[Line]) -> tuple[Level, ...]:
    """A row for each level, with its score in the first column. Any other table gives none."""
    (_, header), *rows = _rows(lines)
    if not _LEVEL_COLUMN.fullmatch(plain(header[0]).lower()):
        return ()
    levels = [read_level(f"{plain(score)}: {_joined(*texts)}") for _, (score, *texts) in rows]
    return tuple(filter(None, levels)) if all(levels) else ()


def _rows(lines: Sequence[Line]) -> list[tuple[int, list[str]]]:
    """Each row's line and cells. Where there is no table, an empty header."""
    rows = (line for line in lines if line.text[0] == "|" and not _RULE.fullmatch(line.text))
    split = ((row.number, _PIPE.split(row.text[1:].removesuffix("|"))) for row in rows)
    return [(number, [cell.strip() for cell in cells]) for number, cells in split] or [(0, [""])]


def _joined(*texts: str) -> str:
    return ": ".join(filter(None, texts))


def _terms(in_text: Terms, cell: str, levels: Sequence[Level], scale: Terms | None) -> Terms:
    if cell:
        return read_terms(cell, in_text) or Terms()
    if len(levels) > 1:
        return in_text._replace(points=max(each.high for each in levels), least=min(each.low for each in levels))
    return in_text if in_text.points else (scale or Terms())._replace(weight=in_text.weight)


def _weight(cell: str, header: str) -> Weight | None:
    terms = read_terms(cell)
    if terms and terms.points is not None and terms.least is None:
        return Weight(Decimal(terms.points), "%" if "%" in header else "")
    return terms.weight if terms else None
