"""A file as nested blocks with their lines. It is forgiving where Markdown is strict: people paste from anywhere."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal

from rubricary.model.diagnostics import UnreadableFileError, finding

MAX_NESTING = 30

_HEADING = re.compile(r"(#{1,6})(?:[ \t]+|(?=[A-Z][a-z]))")
_ITEM = re.compile(
    r"(?:[-*+–—−]|o(?=\t|  ))[ \t]+|[•◦▪▫‣·●○■⁃∙➤►▶▸❖◆\uf0b7\uf0a7][ \t]*|[-*+](?=\[[ xX]?\]|\([\d?])|-$"
    r"|(?:(\d{1,3}|[a-zA-Z]|[ivx]{2,4}|[IVX]{2,4})[.)]|\(([a-z]|[ivx]{2,4})\))(?:[ \t]+|$)"
)
_RULE = re.compile(r"(?:[-=*_─━═—~] ?){3,}+$|\+[-=+]{3,}+$")
_TABLE_RULE = re.compile(r"(?=.*\|)(?=.*[-–—−])[-–—−:|+ \t]++$")
_PIPE = re.compile(r"(?<!\\)\|")
_COMMENT = re.compile(r"^[ \t]*<!--.*?(?:-->|\Z)|<!--[^\n]{0,2000}?-->", re.DOTALL | re.MULTILINE)
_FRONT_MATTER = re.compile(r"\s*---[ \t]*\n(?=[\w\"' -]+:|#)(?:.*\n){1,200}?(?:---|\.\.\.)[ \t]*(?:\n|\Z)")
_FIELD = re.compile(r"[\"']?(\w[\w -]*)[\"']?:[ \t]*(.*)")
_OWN_LINE = re.compile(r"[\w ]{1,24}[:=]|(?:sub)?total|score|final|no ded|auto")
_FINISHED = re.compile(r"(?:[\d.:!?*\]✓✔✗✘✅❌½]|\d\)|\b(?:yes|no|pts?|points?))$", re.IGNORECASE)


@dataclass(slots=True, eq=False)
class Block:
    """`text` is inline Markdown without the block's own marker. `last` is its last line, children aside."""

    kind: Literal["heading", "item", "text", "row", "quote", "code", "field"]
    line: int
    last: int
    text: str
    indent: int = 0
    after_gap: bool = False
    level: int = 0
    ordinal: str = ""
    cells: tuple[str, ...] = ()
    header: "Block | None" = None
    is_header: bool = False
    children: "list[Block]" = field(default_factory=list)

    @property
    def end(self) -> int:
        return self.children[-1].end if self.children else self.last

    def run_on(self) -> "list[Block]":
        """The indented lines that Markdown would join to this one."""
        count = 0
        for child in self.children:
            if child.kind != "text" or child.after_gap or child.children:
                break
            count += 1
        return self.children[:count]


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        if block.children:
            yield from walk(block.children)


def outline(text: str, path: str) -> list[Block]:
    """The top-level blocks. Front matter gives `field` blocks, whose cells are a name and a value."""
    if "<!--" in text:
        text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    lines = text.split("\n")
    front = _FRONT_MATTER.match(text)
    start = len(front[0].rstrip("\n").split("\n")) if front else 0
    return [*_fields(lines[:start]), *_nested(_blocks(lines, start), path)]


def unfenced(text: str) -> str:
    """The same lines without code fences, for a file whose whole content was pasted into one."""
    return re.sub(r"(?m)^[ \t]*(?:```|~~~).*$", "", text)


def _fields(lines: list[str]) -> list[Block]:
    fields: list[Block] = []
    for number, line in enumerate(lines[:-1], 1):
        if found := _FIELD.match(line):
            fields.append(Block("field", number, number, "", cells=(found[1], found[2].strip().lstrip("|>"))))
        elif fields and line.strip() and not line.startswith("#"):
            name, value = fields[-1].cells
            joint = ", " if value and line.lstrip().startswith("- ") else " "
            fields[-1].cells, fields[-1].last = (name, value + joint + line.strip().removeprefix("- ")), number
    for block in fields:
        value = re.sub(r"""^(["'])(.*)\1$|^\[([^\]]*)\]$""", r"\2\3", block.cells[1].strip())
        block.cells, block.text = (block.cells[0], value), f"{block.cells[0]}: {value}"
    return fields


def _blocks(lines: list[str], start: int) -> list[Block]:
    blocks: list[Block] = []
    fence, after_gap = "", True
    for number, line in enumerate(lines[start:], start + 1):
        text = line.strip()
        if fence:
            blocks[-1].last = number
            fence = "" if text.startswith(fence) and not text.strip(fence[0]) else fence
            continue
        if not text:
            after_gap = True
            continue
        indent = len(line[: line.index(text[0])].expandtabs(4))
        previous = None if after_gap or not blocks else blocks[-1]
        if text.startswith(("```", "~~~")) and text[0] * 3 not in text.lstrip(text[0]):
            fence = text[: len(text) - len(text.lstrip(text[0]))]
            blocks.append(Block("code", number, number, "", indent, after_gap))
        elif text[0] in "|-:+–—−" and previous and "|" in previous.text and _TABLE_RULE.match(text):
            _make_header(previous, number)
        elif text[0] in "-=*_─━═—~+" and _RULE.match(text):
            if previous and previous.kind == "text" and previous.after_gap and len(previous.text) < 90:
                previous.kind, previous.level, previous.last = "heading", 1 if text[0] == "=" else 2, number
            elif previous and previous.kind == "row":
                continue
            after_gap = True
            continue
        else:
            block = _block(line, text, number, indent, previous)
            block.after_gap = after_gap
            if previous and _wraps(previous, block, lines[number - 2]):
                previous.text, previous.last = f"{previous.text}\n{block.text}", number
            else:
                blocks.append(block)
        after_gap = False
    return blocks


def _block(line: str, text: str, number: int, indent: int, previous: Block | None) -> Block:
    above = previous if previous and previous.kind == "row" else None
    if text[0] == "#" and (found := _HEADING.match(text)):
        return Block("heading", number, number, text[found.end() :].rstrip("# "), level=len(found[1]))
    if text[0] == ">":
        return Block("quote", number, number, text.lstrip("> \t"), indent)
    if text[0] == "|" or (above and "|" in text and (above.is_header or above.header)):
        return _row(number, _cells(text), indent, above)
    if (found := _ITEM.match(text)) and not (above and "\t" in text[found.end() :]):
        return Block("item", number, number, text[found.end() :], indent, ordinal=found[1] or found[2] or "")
    if "\t" in text:
        # Under a row, a leading tab is an empty first cell.
        row = _row(number, (line.rstrip() if above else text).split("\t"), above.indent if above else indent, above)
        if above and not above.header and not above.is_header and _names_columns(above):
            above.is_header, row.header = True, above
        return row
    return Block("text", number, number, text, indent)


def _cells(text: str) -> list[str]:
    cells = _PIPE.split(text.removeprefix("|"))
    return cells[:-1] if len(cells) > 1 and not cells[-1].strip() else cells


def _row(number: int, cells: list[str], indent: int, above: Block | None) -> Block:
    stripped = tuple(cell.strip() for cell in cells)
    header = above and (above if above.is_header else above.header)
    return Block("row", number, number, " | ".join(stripped), indent, cells=stripped, header=header)


def _make_header(block: Block, rule_line: int) -> None:
    if block.header is None:
        block.cells = block.cells or tuple(cell.strip() for cell in _cells(block.text))
        block.kind, block.is_header = "row", True
    block.last = rule_line


def _names_columns(row: Block) -> bool:
    """Whether the first row of a tab-separated table is its header. Two columns are most often facts."""
    if any(re.match(r"[-−–(]?\d", cell) for cell in row.cells):
        return False
    return len(row.cells) > 2 or bool(re.fullmatch(r"(?i)points?|pts|marks?|score|awarded|max|value", row.cells[-1]))


def _wraps(previous: Block, block: Block, line_above: str) -> bool:
    """Whether a line only continues the sentence above it."""
    if block.kind == "quote":
        return previous.kind == "quote" and len(line_above) >= 60 and not _ITEM.match(block.text)
    if block.kind != "text" or previous.kind not in ("text", "item") or block.indent > previous.indent:
        return False
    unfinished = len(line_above) >= 68 and not _FINISHED.search(line_above.rstrip()[-8:]) and "  " not in block.text
    return unfinished and block.text[0].islower() and not _OWN_LINE.match(block.text)


def _nested(blocks: list[Block], path: str) -> list[Block]:
    top: list[Block] = []
    parents: list[Block] = []
    for block in blocks:
        # One space is the padding of ` 9.` above `10.`, or a slip.
        while parents and (block.kind == "heading" or block.indent < parents[-1].indent + 2):
            parents.pop()
        (parents[-1].children if parents else top).append(block)
        if block.kind in ("item", "text"):
            parents.append(block)
            if len(parents) > MAX_NESTING:
                message = f"Lines are nested more than {MAX_NESTING} deep."
                raise UnreadableFileError(finding("over-limit", path, block.line, message))
    return top
