"""Blocks back to Markdown, so that pasted bullets and tab-separated tables come out as real lists and tables."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from rubricary.inference.outline.block import Block, indent_of
from rubricary.inference.outline.rows import PIPE
from rubricary.inference.outline.scanner import PASTED_BULLET

_ODD_BULLET = re.compile(rf"^(\s*)(?:{PASTED_BULLET}|[–—−o](?=\s))\s*")  # `• text`, `– text`
_DEEPEST_HEADING = 6
_TABLE_KINDS = ("row", "field")
# A line shorter than this was ended on purpose, and not wrapped.
_SHORT_LINE = 60
_LINE_BREAK = "  "


def to_markdown(blocks: Iterable[Block], lines: Sequence[str], without: Collection[Block] = ()) -> str:
    """The source of these blocks and their children, moved to the left margin."""
    written: list[str] = []
    previous: Block | None = None
    for block, margin in _with_margins(blocks, without):
        if previous and _needs_gap(previous, block):
            written.append("")
        elif previous and block.kind == "text" and len(written[-1]) < _SHORT_LINE:
            written[-1] += _LINE_BREAK
        written += _written(block, lines, margin, after_gap=not (written and written[-1]))
        previous = block
    return "\n".join(written)


def _with_margins(
    blocks: Iterable[Block], without: Collection[Block], margin: int | None = None
) -> Iterator[tuple[Block, int]]:
    """Each block that is kept, with the indent of the outermost block that it stays nested in."""
    for block in blocks:
        own_margin = None
        if block not in without:
            own_margin = block.indent if margin is None else margin
            yield block, own_margin
        if block.children:
            yield from _with_margins(block.children, without, own_margin)


def _needs_gap(previous: Block, block: Block) -> bool:
    if block.kind == previous.kind and block.kind in _TABLE_KINDS:
        return block.after_gap
    if block.after_gap or block.line > previous.last + 1:
        return True
    leaves_list = previous.kind != "text" and block.kind == "text" and block.indent <= previous.indent
    return leaves_list or "row" in (block.kind, previous.kind)


def _written(block: Block, lines: Sequence[str], margin: int, *, after_gap: bool) -> list[str]:
    if block.kind == "heading":
        return [f"{'#' * min(block.level, _DEEPEST_HEADING)} {block.text}"]
    if block.kind in _TABLE_KINDS:
        rows = _table_opening(block) if after_gap else [_piped(block.cells)]
        return [" " * (block.indent - margin) + row for row in rows]
    source = [_shifted(line, margin) for line in lines[block.line - 1 : block.last]]
    if block.kind == "item":
        source[0] = _ODD_BULLET.sub(r"\1- ", source[0])
    return source


def _shifted(line: str, margin: int) -> str:
    text = line.lstrip(" \t")
    return " " * (indent_of(line, text) - margin) + text.rstrip()


def _table_opening(row: Block) -> list[str]:
    """Markdown has no table without a header, so a first row that is none gets its table's, or an empty one."""
    header = row if row.is_header else row.header
    names = header.cells if header else ("",) * len(row.cells)
    opening = [_piped(names), "|" + "---|" * len(names)]
    return opening if row.is_header else [*opening, _piped(row.cells)]


def _piped(cells: Iterable[str]) -> str:
    return "| " + " | ".join(PIPE.sub(r"\\|", cell) for cell in cells) + " |"
