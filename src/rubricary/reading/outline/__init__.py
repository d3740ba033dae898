"""A file as nested blocks with their lines. It is forgiving where Markdown is strict: people paste from anywhere."""

import re

from rubricary.model.diagnostics import UnreadableFileError, finding
from rubricary.reading.lazy import lazy_pattern
from rubricary.reading.outline.block import Block, walk
from rubricary.reading.outline.front_matter import front_matter_length, read_fields
from rubricary.reading.outline.listings import as_markdown
from rubricary.reading.outline.records import in_words
from rubricary.reading.outline.scanner import scan
from rubricary.reading.outline.wiki import from_wiki

__all__ = ["MAX_NESTING", "Block", "as_markdown", "in_words", "outline", "unfenced", "walk"]

MAX_NESTING = 30
# One space is the padding of ` 9.` above `10.`, or a slip.
_LEAST_INDENT = 2
_DISPLAY_INDENT, _LONGEST_CAPTION = 4, 40

_COMMENT = lazy_pattern(
    r"^[ \t]*<!--.*?(?:-->|\Z)"  # one that starts a line may run over many
    r"|<!--[^\n]{0,2000}?-->",
    re.DOTALL | re.MULTILINE,
)
# `TOTAL    20   17`, which is indented only to line up with the texts above it
_TOTAL_IN_A_COLUMN = re.compile(r"(?i:(?:sub-?)?total|deductions)\b[^\d]{0,20}?  ")
_FENCE_LINE = lazy_pattern(r"^[ \t]*(?:```|~~~(?!~~)).*$", re.MULTILINE)


def outline(text: str, path: str) -> list[Block]:
    """The top-level blocks. Front matter gives `field` blocks, whose cells are a name and a value."""
    text = from_wiki(_without_comments(text))
    lines = text.split("\n")
    start = front_matter_length(text)
    return [*read_fields(lines[:start]), *_nested(scan(lines, start), path)]


def unfenced(text: str) -> str:
    """The same lines without code fences, for a file whose whole content was pasted into one."""
    return _FENCE_LINE.sub("", text)


def _without_comments(text: str) -> str:
    """Every line keeps its number."""
    if "<!--" not in text:
        return text
    return _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)


def _nested(blocks: list[Block], path: str) -> list[Block]:
    top: list[Block] = []
    parents: list[Block] = []
    for block in blocks:
        while parents and not _is_inside(block, parents[-1]):
            parents.pop()
        (parents[-1].children if parents else top).append(block)
        if block.kind in ("item", "text"):
            parents.append(block)
        if len(parents) > MAX_NESTING:
            message = f"Lines are nested more than {MAX_NESTING} deep."
            raise UnreadableFileError(finding("over-limit", path, block.line, message))
    return top


def _is_inside(block: Block, parent: Block) -> bool:
    is_total_in_a_column = block.kind == "text" and bool(_TOTAL_IN_A_COLUMN.match(block.text))
    if block.kind == "heading" or is_total_in_a_column or _opens_a_display(block, parent):
        return False
    return block.indent >= parent.indent + _LEAST_INDENT


def _opens_a_display(block: Block, parent: Block) -> bool:
    """Lines that are set off from a paragraph, so that Markdown keeps their columns, are no part of it."""
    is_set_off = block.kind == parent.kind == "text" and block.after_gap and not parent.children
    return is_set_off and block.indent >= parent.indent + _DISPLAY_INDENT and len(parent.text) > _LONGEST_CAPTION
