"""Blocks back to Markdown, so that pasted bullets and tab-separated tables come out as real lists and tables."""

import re
from collections.abc import Collection, Iterable, Iterator, Sequence

from rubricary.reading.outline import Block

_ODD_BULLET = re.compile(r"^(\s*)(?:[•◦▪▫‣·●○■⁃∙➤►▶▸❖◆\uf0b7\uf0a7]|[–—−o](?=\s))\s*")


def to_markdown(blocks: Iterable[Block], lines: Sequence[str], without: Collection[Block] = ()) -> str:
    """The source of these blocks and their children, moved to the left margin."""
    written: list[str] = []
    previous: Block | None = None
    for block, margin in _kept(blocks, without):
        if previous and _needs_gap(previous, block):
            written.append("")
        elif previous and block.kind == "text" and len(written[-1]) < 60:
            # Short lines were meant as lines, and not as one paragraph.
            written[-1] += "  "
        source = [_shifted(line, margin) for line in lines[block.line - 1 : block.last]]
        if block.kind in ("row", "field"):
            starts = previous is None or not written[-1]
            source = [" " * (block.indent - margin) + line for line in _row_lines(block, starts)]
        elif block.kind == "item":
            source[0] = _ODD_BULLET.sub(r"\1- ", source[0])
        elif block.kind == "heading":
            source = [f"{'#' * min(block.level, 6)} {block.text}"]
        written += source
        previous = block
    return "\n".join(written)


def _kept(
    blocks: Iterable[Block], without: Collection[Block], margin: int | None = None
) -> Iterator[tuple[Block, int]]:
    for block in blocks:
        if block in without:
            yield from _kept(block.children, without)
        else:
            own_margin = block.indent if margin is None else margin
            yield block, own_margin
            yield from _kept(block.children, without, own_margin)


def _needs_gap(previous: Block, block: Block) -> bool:
    if block.kind == previous.kind and block.kind in ("row", "field"):
        return block.after_gap
    leaves_list = previous.kind != "text" and block.kind == "text" and block.indent <= previous.indent
    return block.after_gap or leaves_list or block.line > previous.last + 1 or "row" in (block.kind, previous.kind)


def _shifted(line: str, margin: int) -> str:
    text = line.lstrip(" \t")
    return " " * (len(line[: len(line) - len(text)].expandtabs(4)) - margin) + text.rstrip()


def _row_lines(row: Block, starts_table: bool) -> Iterator[str]:
    if starts_table:
        names = row.cells if row.is_header else row.header.cells if row.header else ("",) * len(row.cells)
        yield _piped(names)
        yield "|" + "---|" * len(names)
    if not (starts_table and row.is_header):
        yield _piped(row.cells)


def _piped(cells: Iterable[str]) -> str:
    return "| " + " | ".join(re.sub(r"(?<!\\)\|", r"\\|", cell) for cell in cells) + " |"
