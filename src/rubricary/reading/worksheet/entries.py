"""Stage 1, outline: a worksheet as a list of entries, each a line or a table row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from rubricary.reading.inline import BOLD, simplify
from rubricary.reading.outline import Block
from rubricary.reading.worksheet.columns import Role, column_roles
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.rounds import Rounds

Zone = Literal["marks", "deductions", "caps", "fails", "notes", "totals"]

_STRUCK = re.compile(r"~~[^~]{1,2000}~~|<(s|del|strike)>[^<]{1,2000}</\1>", re.IGNORECASE)
_LABEL = re.compile(
    rf"{BOLD}?(?:(?:criterion|item|crit\.?|no\.|#) ?(\d{{1,2}})|[(\[]?([a-z]{{1,3}}[-.]?\d{{1,2}}[a-z]?)"
    rf"|(?:\((?=[a-z]\)))?([1-9]\d?(?:(?:\.\d{{1,2}}){{1,2}}|[a-z])?|[ivx]{{1,4}}\.[a-z]|[ivx]{{2,4}}|[a-z](?=[.)\t]|  ))){BOLD}?([.,):\]]|=(?= ?\d))?(?:[ \t]+|$|(?<=[:=]))"
)
_VERDICT_FIRST = re.compile(
    r"(?:¦[^¦]{1,16}¦|\[.{0,4}\]|pass|fail|part(?:ial)?|skip|yes|no|y|n|half|[^\w\s(\[¦-]{1,2})[ \t]+(?:- )?"
)
_NAME = re.compile(r"[^\w(\[]*([^\W\d](?:[^\d½:(\[|=→\n?✓✔✅❌✗.…\t-]|-(?=[^\W\d])|\.(?=\w))*)")
_NUMBERED = re.compile(r"(\d{1,2})[ \t]+(?:[-:] )?")


@dataclass(slots=True, eq=False)
class Entry:
    """`text` is simplified, with `BOLD` marks, and without its `label` (`3.`, `C2`) or anything struck out.

    `lines` is the blocks that it is made of. `below` is the entries under it. `read_as` says what it proved to be.
    """

    block: Block
    lines: list[Block]
    markdown: str
    text: str
    label: str = ""
    struck: str = ""
    cells: dict[Role, list[str]] = field(default_factory=dict)
    roles: list[Role] = field(default_factory=list)
    parent: "Entry | None" = None
    below: "list[Entry]" = field(default_factory=list)
    index: int = 0
    zone: Zone = "marks"
    category: int | None = None
    heads: int | Zone | None = None
    read_as: str = ""
    is_piece: bool = False

    @property
    def line(self) -> int:
        return self.block.line

    @property
    def shape(self) -> tuple[str, int, bool]:
        """Lines that play one part in a worksheet tend to look alike."""
        return self.block.kind, self.block.indent // 2 + self.block.level, bool(self.block.ordinal)

    def cell(self, *roles: Role) -> str:
        return f" {BOLD} ".join(text for role in roles for text in self.cells.get(role, ()) if text)

    def descendants(self) -> "Iterator[Entry]":
        for entry in self.below:
            yield entry
            yield from entry.descendants()


def read_entries(blocks: list[Block], rounds: Rounds, guide: Guide) -> list[Entry]:
    """Every entry in the order of the file."""
    entries = list(_entries(blocks, None, rounds, guide))
    _take_bare_numbering(entries)
    return numbered(entries)


def split_name(text: str) -> tuple[str, str]:
    """The words that open a line, and whatever follows them."""
    text = text.replace(BOLD, "")
    found = _NAME.match(text)
    return (found[1].strip(" ,*·"), text[found.end() :].strip()) if found else ("", text)


def numbered(entries: list[Entry]) -> list[Entry]:
    for index, entry in enumerate(entries):
        entry.index = index
    return entries


def _take_bare_numbering(entries: list[Entry]) -> None:
    """Lines that start 1, 2, 3, 4 are numbered, even with no full stop."""
    found = [
        (each, number)
        for each in entries
        if not each.label and not each.cells and (number := _NUMBERED.match(each.text))
    ]
    run: list[tuple[Entry, re.Match[str]]] = []
    for entry, number in found:
        run += [(entry, number)] if int(number[1]) == len(run) + 1 else []
    for entry, number in run if len(run) >= 4 and len(run) >= len(found) - 2 else ():
        entry.label, entry.text = number[1], entry.text[number.end() :]


def line_entry(block: Block, lines: list[Block], markdown: str, labels: frozenset[str], ordinal: str = "") -> Entry:
    struck = ""
    kept = markdown
    if "~~" in markdown or "</" in markdown:
        struck = " ".join(simplify(re.sub(r"~~|</?\w+>", "", found[0])) for found in _STRUCK.finditer(markdown))
        kept = _STRUCK.sub("", markdown)
    text, label = simplify(kept, BOLD), ordinal.lower()
    # The label can follow a verdict: `PASS  C2  text`.
    opens_with_label = (found := _LABEL.match(text)) and found[2] in labels
    start = verdict.end() if labels and not opens_with_label and (verdict := _VERDICT_FIRST.match(text)) else 0
    if not label and (found := _LABEL.match(text, start)):
        code = found[1] or found[2] or found[3]
        numbers_a_line = found[4] in (".", ")") and found[3] and "." not in code
        is_known = code in labels and (
            found[4] or code[1:] and not code.isdigit() or found[0].endswith(("  ", "\t")) and code.isalpha()
        )
        if found[1] or numbers_a_line or is_known or re.fullmatch(r"c\d\d?", code):
            label, text = code, text[:start] + text[found.end() :]
    return Entry(block, lines, markdown, text, label, struck)


def _entries(blocks: list[Block], parent: Entry | None, rounds: Rounds, guide: Guide) -> Iterator[Entry]:
    labels = guide.labels
    roles: list[Role] = []
    for index, block in enumerate(blocks):
        run_on = block.run_on() if block.kind == "item" and block.children else []
        if run_on and split_name(simplify(block.text))[0] in guide.category_names:
            run_on = []
        if block.is_header:
            roles = column_roles(block, list(_rows_under(block, blocks, index + 1)), rounds)
            entry = Entry(block, [block], block.text, "", roles=roles)
        elif block.header and "text" in roles or block.header and "id" in roles:
            entry = _row_entry(block, roles, labels)
        else:
            lines = [block, *run_on]
            entry = line_entry(block, lines, "\n".join(each.text for each in lines), labels, block.ordinal)
        entry.parent = parent
        if parent:
            parent.below.append(entry)
        yield entry
        if block.children:
            yield from _entries(block.children[len(run_on) :], entry, rounds, guide)


def _rows_under(header: Block, blocks: list[Block], start: int) -> Iterator[Block]:
    while start < len(blocks) and blocks[start].header is header:
        yield blocks[start]
        start += 1


def _row_entry(row: Block, roles: list[Role], labels: frozenset[str]) -> Entry:
    cells: dict[Role, list[str]] = {}
    # A grader may add a cell to each row of a copied table, and no name for it.
    extra: list[Role] = ["note" if "award" in roles else "award", *["note"] * len(row.cells)]
    roles = [*roles, *extra][: max(len(roles), len(row.cells))]
    for role, cell in zip(roles, row.cells, strict=False):
        cells.setdefault(role, []).append(simplify(_STRUCK.sub("", cell) if "~~" in cell else cell, BOLD))
    # A subtotal's name often stands in the first column, whatever that column is for.
    named = [
        cell
        for wanted in ("text", "category", "id")
        for role, cell in zip(roles, row.cells, strict=False)
        if role == wanted
    ]
    name = next((cell for cell in named if cell), "")
    entry = line_entry(row, [row], name, labels)
    entry.cells, entry.roles = cells, roles
    code = entry.cell("id").strip(f"#.) {BOLD}")
    if len(code) <= 5 and code:
        entry.label, entry.text = code, "" if entry.text.strip(f"#.) {BOLD}") == code else entry.text
    return entry
