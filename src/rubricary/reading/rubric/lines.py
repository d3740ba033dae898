"""The scoring section as a tree of lines with points, whether it was written as headings, lists or tables."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from rubricary.reading.inline import plain, simplify
from rubricary.reading.numbers import NUMBER, to_decimal
from rubricary.reading.outline import Block
from rubricary.reading.rubric.points import Points, points_in, split_label, without_box

_POINTS_COLUMN = re.compile(r"\b(?:points?|pts?|max(?:imum)?|marks?|weight|value|worth|out of|possible|available)\b")
_CATEGORY_COLUMN = re.compile(r"cat(?:egory)?\b|section|area|dimension|group|domain|theme|aspect")
_TEXT_COLUMN = re.compile(
    r"criteri|item|check|requirement|description|what|behaviou?r|element|expect|aspect|step|task|question|line|area|skill|point"
)
_LABEL_CELL = re.compile(r"#?[a-z]{0,3}[-.]?\d{1,2}(?:\.\d{1,2})?[a-z]?\.?|[a-z]\.?")


@dataclass(slots=True, eq=False)
class Line:
    """`style` tells lines of one level from those of another where the indentation does not."""

    block: Block
    text: str
    readings: tuple[Points, ...]
    style: str
    label: str = ""
    guidance: str = ""
    children: "list[Line]" = field(default_factory=list)
    below: list[Block] = field(default_factory=list)

    @property
    def points(self) -> Points | None:
        return self.readings[0] if self.readings else None

    @property
    def name(self) -> str:
        return self.readings[0].text if self.readings else self.text

    @property
    def is_pointed(self) -> bool:
        return bool(self.readings) or any(child.is_pointed for child in self.children)


def lines_of(blocks: list[Block]) -> list[Line]:
    lines: list[Line] = []
    for group in tables_and_others(blocks):
        if group[0].kind == "row":
            lines += _table_lines(group)
        elif group[0].kind in ("item", "text"):
            lines.append(_criteria_in_line(group[0]) or line_of(group[0]))
    return lines


def _criteria_in_line(block: Block) -> Line | None:
    """A whole category on one plain line: `Rescue — new yolk (4); spots curdling (2)`."""
    named = re.match(r"([^:;–—(]{2,40}?)(?::| [-–—]) (.+;.+)", block.text) if block.kind == "text" else None
    parts = [Line(block, text, points_in(text), "piece") for text in re.split(r";\s+", named[2])] if named else []
    if named is None or not all(part.points and part.points.certain for part in parts):
        return None
    return Line(block, named[1], (), "group", children=parts)


def line_of(block: Block) -> Line:
    run_on = block.run_on()
    # Under a plain line, indented lines with points of their own are its criteria.
    if block.kind != "item" and any(points_in(child.text) for child in run_on):
        run_on = []
    first = without_box(block.text)
    text = " ".join((first, *(child.text for child in run_on))).replace("\n", " ")
    label, rest = split_label(text)
    if block.kind == "heading" and (numbered := re.match(r"(\d{1,2}|[A-Z])[.)] +", text)):
        label, rest = numbered[1].lower(), text[numbered.end() :]
    readings = points_in(rest)
    if (
        label
        and label[0].isdigit()
        and "." in label
        and (not readings or (not readings[0].certain and (points_in(text) or readings)[0].certain))
    ):
        label, rest, readings = "", text, points_in(text)
    guidance = ""
    # Where points end a line, the lines after it are guidance.
    for count in range(min(len(run_on), 8)) if not re.match(r"[*(\[+ ]*\d", rest) else ():
        head = split_label(" ".join((first, *(child.text for child in run_on[:count]))))[1]
        if (own := points_in(head)) and own[0].certain:
            rest, readings, guidance = head, own, " ".join(child.text for child in run_on[count:])
            break
    shape = re.sub(r"\d+", "1", re.sub(r"[a-z]+", "a", re.sub(r"[A-Z]+", "A", block.ordinal or label)))
    style = f"{block.kind} {shape} {'bold' if first.startswith('**') else ''} {'caps' if rest[:8].isupper() else ''}"
    below = block.children[len(run_on) :]
    return Line(block, rest, readings, style, label or block.ordinal.lower(), guidance, lines_of(below), below)


def tables_and_others(blocks: list[Block]) -> Iterator[list[Block]]:
    """The rows of each table together, and each other block alone."""
    group: list[Block] = []
    for block in blocks:
        if group and not (block.kind == group[0].kind == "row" and not block.is_header and not block.after_gap):
            yield group
            group = []
        group.append(block)
    if group:
        yield group


def _table_lines(table: list[Block]) -> list[Line]:
    rows = [row for row in table if not row.is_header]
    width = max(len(row.cells) for row in table)
    names = [simplify(name) for name in _padded(table[0].cells if table[0].is_header else (), width)]
    columns = list(zip(*(_padded(row.cells, width) for row in rows), strict=True))
    label = next((i for i, cells in enumerate(columns[: min(2, width - 2)]) if _holds_labels(names[i], cells)), None)
    numeric = [
        i
        for i, cells in enumerate(columns)
        if i != label and sum(map(_is_points, cells)) * 2 > len([c for c in cells if c])
    ]
    points = next((i for i in numeric if _POINTS_COLUMN.search(names[i])), numeric[-1] if numeric else None)
    if points is None or (
        re.search("[a-z]", names[points]) and not _POINTS_COLUMN.search(names[points]) and "score" not in names[points]
    ):
        return [line for row in rows if (line := _loose_row(row)).points and line.points.certain]
    texts = [i for i in range(width) if i not in (label, *numeric) and any(columns[i])]
    if not texts:
        return []
    category = next((i for i in texts if _CATEGORY_COLUMN.match(names[i])), None)
    if category is None and len(texts) > 1 and not names[texts[0]] and len(set(columns[texts[0]])) < len(rows):
        category = texts[0]
    rest = [i for i in texts if i != category]
    text = next((i for i in rest if _TEXT_COLUMN.search(names[i])), rest[0] if rest else texts[0])
    others = [i for i in rest if i != text]
    lines = _grouped(rows, width, label, None if category == text else category, text, points, others)
    if category is None and names[text] and not _TEXT_COLUMN.search(names[text]):
        # With a table for each category, the first column's name may be the category's.
        return [Line(table[0], table[0].cells[text], (), "table", children=lines)]
    return lines


def _grouped(
    rows: list[Block], width: int, label: int | None, category: int | None, text: int, points: int, others: list[int]
) -> list[Line]:
    lines: list[Line] = []
    for row in rows:
        cells = _padded(row.cells, width)
        name = cells[text] or next((cell for cell in cells if cell and not _is_points(cell)), "")
        readings = _cell_points(cells[points], name) or tuple(p for p in points_in(name) if p.certain)
        code = simplify(cells[label]).strip("#.") if label is not None else ""
        style = f"row {'bold' if name.startswith('**') else ''} {re.sub(r'[0-9]+', '1', re.sub('[a-z]', 'a', code))}"
        line = Line(row, name, readings, style, code, " ".join(cells[i] for i in others if cells[i]))
        if category is None or not cells[text]:
            lines.append(line)
            continue
        if re.search(r"\w", cells[category]) and simplify(cells[category]) != "ditto":
            parent = line_of(Block("heading", row.line, row.line, cells[category]))
            if not lines or simplify(parent.name) != simplify(lines[-1].name):
                lines.append(parent)
        (lines[-1].children if lines else lines).append(line)
    return lines


def _loose_row(row: Block) -> Line:
    text = " ".join(cell for cell in row.cells if cell)
    return Line(row, text, points_in(text), "row")


def _cell_points(cell: str, text: str) -> tuple[Points, ...]:
    numbers = re.findall(NUMBER, simplify(cell)) if _is_points(cell) else []
    return (Points(max(map(to_decimal, numbers)), text, True),) if numbers else ()


def _is_points(cell: str) -> bool:
    return bool(
        re.fullmatch(r"[-+(\[_/ ?]*(?:max )?[\d.,½¼¾][-\d.,½¼¾/ ]*(?:points?|pts?|marks?)?\.?[)\]]?", simplify(cell))
    )


def _holds_labels(name: str, cells: tuple[str, ...]) -> bool:
    if _POINTS_COLUMN.search(name):
        return False
    codes = [plain(cell).lower() for cell in cells if cell]
    is_code = [bool(_LABEL_CELL.fullmatch(code)) for code in codes]
    return bool(re.fullmatch(r"#|no\.?|id|ref\.?|code|n", name)) or (
        all(is_code)
        and len(set(codes)) == len(codes) > 1
        and (
            not codes[0].isdigit() or int(codes[1]) == int(codes[0]) + 1
            if codes[1].isdigit() == codes[0].isdigit()
            else False
        )
    )


def _padded(cells: tuple[str, ...], width: int) -> tuple[str, ...]:
    return cells + ("",) * (width - len(cells))
