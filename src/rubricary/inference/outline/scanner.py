"""Lines to a flat list of blocks."""

import re

from rubricary.inference.outline.block import Block, indent_of
from rubricary.inference.outline.rows import make_header, piped_row, tabbed_row

PASTED_BULLET = r"[•◦▪▫‣·●○■⁃∙➤►▶▸❖◆\uf0b7\uf0a7]"

# `## Tone`, `##Tone`; not `#3`, nor the `#` that heads a column
_HEADING = re.compile(r"(#{1,6})(?!\t[^\t]*\t)(?:[ \t]+|(?=[A-Z][a-z]))")
# What a wiki or a site generator puts after each heading.
_HEADING_LINK = re.compile(r"\[ ?edit(?: source| \| edit source)? ?\]$|¶$")
# A word processor puts a tab after an item's number or box: `1.2 <tab> text`.
_TABBED_ITEM = re.compile(r"(?:\d{1,2}(?:\.\d{1,2}){1,2}\.?|[A-Z]{1,2}\d{1,2}[.)]|[☐☑☒✓✔✗✘])\t[^\t]*[a-z][^\t]*$")
_ITEM = re.compile(
    r"(?:[-*+–—−]|o(?=\t|  ))[ \t]+"  # - text; a word processor's `o`
    rf"|{PASTED_BULLET}[ \t]*"
    r"|[-*+](?=\[[ xX]?\]|\([\d?])|-$"  # -[x] text, -(2) text, an empty item
    r"|(?:(\d{1,3}|[a-zA-Z]|[ivx]{2,4}|[IVX]{2,4})[.)]"  # 1. text, b) text
    r"|\(([a-z]|[ivx]{2,4})\))(?:[ \t]+|$)"  # (b) text; but `(2)` is points
)
_RULE = re.compile(r"(?>(?:[-=*_─━═—~] {0,4}){3,})$|\+[-=+]{3,}+$")  # ---, * * *, +---+
_TABLE_RULE = re.compile(r"(?=[-–—−:|+])(?=.*\|)(?=.*[-–—−])[-–—−:|+ \t]++$")  # |---|:-:|
# `tone: 2`, `total 7`
_OWN_LINE = re.compile(r"[\w ]{1,24}[:=]|(?:sub)?total|score|final|no (?:ded|pen|cap|auto|fail|[A-Z]{1,2}\d)|auto")
_HAS_A_MARK = re.compile(r"[^.;]{1,30} (?:[-−]\d|x\d|[\d.]+/\d)")  # `dead link -2`
_FINISHED = re.compile(r"(?:[\d.:!?*\]✓✔✗✘✅❌½]|\d\)|\b(?:yes|no|pts?|points?))$", re.IGNORECASE)  # `.`, `(2)`
_FINISH_LENGTH = 8
# No sentence ends with one of these.
_LINKING_WORDS = (" a", " an", " the", " and", " or", " of", " for", " at", " than", " its", " but", " by")

# An editor may have wrapped a line whose length is between these.
_FULL_LINE, _WIDEST_WRAP = 68, 130
_FULL_QUOTED_LINE = 60
_LONGEST_HEADING = 90
# No definition grows past this, so that time stays linear.
_FULL_DEFINITION = 2000


def scan(lines: list[str], start: int, fences: dict[int, int]) -> list[Block]:
    """The blocks of all but the first `start` lines. `fences` gives each code fence's last line by its first."""
    scanner = _Scanner(lines, fences)
    for number, line in enumerate(lines[start:], start + 1):
        scanner.read(line, number)
    scanner.join_wrapped()
    return scanner.blocks


class _Scanner:
    def __init__(self, lines: list[str], fences: dict[int, int]) -> None:
        self.blocks: list[Block] = []
        self._lines, self._fences = lines, fences
        self._previous: Block | None = None  # the last block, unless a gap has followed it
        self._wrapped: list[str] = []  # lines that continue the last block
        self._code_ends = 0

    def read(self, line: str, number: int) -> None:
        if number <= self._code_ends:
            return
        text = line.strip()
        if not text:
            self._previous = None
        elif number in self._fences:
            self._code_ends = self._fences[number]
            self._add(Block("code", number, self._code_ends, "", indent_of(line, line.lstrip())))
        elif header := self._header_above(text):
            make_header(header, number)
        elif _RULE.match(text):
            self._read_rule(text, number)
        else:
            self._read_block(_block(line, number, self._previous))

    def join_wrapped(self) -> None:
        """Joined once and not line by line, which would take quadratic time."""
        if self._wrapped:
            self.blocks[-1].text = "\n".join((self.blocks[-1].text, *self._wrapped))
            self._wrapped.clear()

    def _add(self, block: Block) -> None:
        self.join_wrapped()
        block.after_gap = self._previous is None
        self.blocks.append(block)
        self._previous = block

    def _header_above(self, text: str) -> Block | None:
        """The block that this line underlines as a table's header, if any."""
        if self._previous is None or not _TABLE_RULE.match(text):
            return None
        self.join_wrapped()
        return self._previous if "|" in self._previous.text else None

    def _read_rule(self, text: str, number: int) -> None:
        """A rule underlines a heading, divides a table's rows, or is a gap."""
        self.join_wrapped()
        previous = self._previous
        if previous and previous.kind == "row":
            return
        if previous and previous.kind == "text" and previous.after_gap and len(previous.text) < _LONGEST_HEADING:
            previous.kind, previous.last = "heading", number
            previous.level = 1 if text[0] == "=" else 2
        self._previous = None

    def _read_block(self, block: Block) -> None:
        if self._previous and _defines(self._previous, block):
            self.join_wrapped()
            self._previous.text += block.text
            self._previous.last = block.line
        elif self._previous and _continues(self._previous, block, line_above=self._lines[block.line - 2]):
            self._wrapped.append(block.text)
            self._previous.last = block.line
        else:
            self._add(block)


def _block(line: str, number: int, previous: Block | None) -> Block:
    text, indent = line.strip(), indent_of(line, line.lstrip())
    if text.endswith(("]", "¶")):
        text = _HEADING_LINK.sub("", text).rstrip() or text
    row_above = previous if previous and previous.kind == "row" else None
    if heading := _HEADING.match(text):
        return Block("heading", number, number, text[heading.end() :].rstrip("# "), level=len(heading[1]))
    if text[0] == ">":
        return Block("quote", number, number, text.lstrip("> \t"), indent)
    if row := piped_row(text, number, indent, row_above):
        return row
    # In a tab-separated table, `1.` starts a numbered row and not a list.
    if (marker := _ITEM.match(text)) and not (row_above and "\t" in text[marker.end() :]):
        return Block("item", number, number, text[marker.end() :], indent, ordinal=marker[1] or marker[2] or "")
    if "\t" in text and not row_above and _TABBED_ITEM.match(text):
        return Block("text", number, number, text.replace("\t", " "), indent)
    if "\t" in text:
        return tabbed_row(line, number, indent, row_above)
    return Block("text", number, number, text, indent)


def _defines(term: Block, block: Block) -> bool:
    """In a list of definitions, `: 2 points` belongs to the line above it."""
    return block.text.startswith(": ") and term.kind in ("text", "item") and len(term.text) < _FULL_DEFINITION


def _continues(previous: Block, block: Block, line_above: str) -> bool:
    """Whether a line only continues the sentence above it."""
    if block.kind == "quote":
        return previous.kind == "quote" and len(line_above) >= _FULL_QUOTED_LINE and not _ITEM.match(block.text)
    if block.kind != "text" or previous.kind not in ("text", "item") or block.indent > previous.indent:
        return False
    ending = line_above.rstrip()[-_FINISH_LENGTH:]
    if ending.endswith((")", '"')) and _HAS_A_MARK.match(block.text):
        return False
    if not _FULL_LINE <= len(line_above) <= _WIDEST_WRAP or _FINISHED.search(ending):
        return False
    has_columns = "  " in block.text or "...." in block.text
    starts_mid_sentence = block.text[0].islower() and not has_columns and not _OWN_LINE.match(block.text)
    return starts_mid_sentence or ending.endswith(_LINKING_WORDS)
