"""Stage 1, outline: a worksheet as a list of entries, each a line or a table row."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Literal

from rubricary.reading.inline import BOLD, simplify
from rubricary.reading.outline import Block
from rubricary.reading.worksheet.columns import OPENS_WITH_VERDICT, Role, chosen, column_roles
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.labels import split_label
from rubricary.reading.worksheet.rounds import Rounds
from rubricary.reading.worksheet.scales import with_only_the_pick

Zone = Literal["marks", "deductions", "caps", "fails", "notes", "totals"]
# A block's kind, its depth, and whether it is numbered.
Shape = tuple[str, int, bool]

_STRUCK = re.compile(r"~~[^~]{1,2000}~~|<(s|del|strike)>[^<]{1,2000}</\1>", re.IGNORECASE)
_STRIKE_MARKUP = re.compile(r"~~|</?\w+>")
# The `tool use` of `» tool use: 1/2`. A hyphen or a full stop belongs to a name only inside a word.
_NAME = re.compile(r"[^\w(\[]*([^\W\d](?:[^\d½:(\[|=→\n?✓✔✅❌✗.…\t-]|-(?=[^\W\d])|\.(?=\w))*)")
_AROUND_A_CODE = f"#.) {BOLD}"
_LONGEST_CODE = 5


@dataclass(slots=True, eq=False)
class Entry:
    """`text` is simplified, with `BOLD` marks, and without its `label` (`3.`, `C2`) or anything struck out.

    `lines` is the blocks that it is made of. `below` is the entries under it. `heads` is the category or zone that it
    opens. `read_as` says what it proved to be. If it was cut from a category's paragraph, `share` is its
    criterion, and whether more than its order says so.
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
    share: tuple[int, bool] | None = None

    @property
    def line(self) -> int:
        return self.block.line

    @property
    def shape(self) -> Shape:
        """Lines that play one part in a worksheet tend to look alike."""
        return self.block.kind, self.block.indent // 2 + self.block.level, bool(self.block.ordinal)

    @property
    def children(self) -> list[Block]:
        """The blocks under it, but for those that are among its own `lines`."""
        return self.block.children[len(self.lines) - 1 :]

    @property
    def is_inert(self) -> bool:
        """Code, quotations and front matter neither mark a criterion nor open a zone."""
        return self.block.kind in ("code", "quote", "field")

    @property
    def is_detail(self) -> bool:
        """Whether it stands under an ordinary line, as opposed to one that opens a category or zone."""
        return self.parent is not None and self.parent.heads is None

    def cell(self, *roles: Role) -> str:
        if not self.cells:
            return ""
        return f" {BOLD} ".join(text for role in roles for text in self.cells.get(role, ()) if text)

    def descendants(self) -> "Iterator[Entry]":
        for entry in self.below:
            yield entry
            yield from entry.descendants()


def read_entries(blocks: list[Block], rounds: Rounds, guide: Guide) -> list[Entry]:
    """Every entry in the order of the file."""
    return numbered(list(_entries(blocks, None, rounds, guide)))


def line_entry(block: Block, lines: list[Block], markdown: str, labels: frozenset[str], ordinal: str = "") -> Entry:
    kept, struck = _split_struck(markdown)
    text = simplify(with_only_the_pick(kept), BOLD)
    label, text = (ordinal.lower(), text) if ordinal else split_label(text, labels)
    return Entry(block, lines, markdown, text, label, struck)


def split_name(text: str) -> tuple[str, str]:
    """The words that open a line, and whatever follows them."""
    text = text.replace(BOLD, "")
    found = _NAME.match(text)
    return (found[1].strip(" ,*·"), text[found.end() :].strip()) if found else ("", text)


def numbered(entries: list[Entry]) -> list[Entry]:
    for index, entry in enumerate(entries):
        entry.index = index
    return entries


def _entries(blocks: list[Block], parent: Entry | None, rounds: Rounds, guide: Guide) -> Iterator[Entry]:
    for entry in _siblings(blocks, rounds, guide):
        entry.parent = parent
        if parent:
            parent.below.append(entry)
        yield entry
        if children := entry.children:
            yield from _entries(children, entry, rounds, guide)


def _siblings(blocks: list[Block], rounds: Rounds, guide: Guide) -> Iterator[Entry]:
    roles: list[Role] = []
    names_its_rows = False
    for place, block in enumerate(blocks):
        if block.is_header:
            roles = column_roles(block, _rows_under(blocks, place), rounds)
            names_its_rows = "text" in roles or "id" in roles
            yield Entry(block, [block], block.text, "", roles=roles)
        elif block.header and names_its_rows:
            yield _row_entry(block, roles, guide.labels)
        else:
            lines = [block, *_run_on(block, guide)]
            yield line_entry(block, lines, "\n".join(each.text for each in lines), guide.labels, block.ordinal)


def _run_on(block: Block, guide: Guide) -> list[Block]:
    """The indented lines that continue an item. Under a category's name, they are its criteria."""
    lines = block.run_on() if block.kind == "item" and block.children else []
    return [] if lines and split_name(simplify(block.text))[0] in guide.categories else lines


def _rows_under(blocks: list[Block], header: int) -> Iterator[Block]:
    for place in range(header + 1, len(blocks)):
        if blocks[place].header is not blocks[header]:
            return
        yield blocks[place]


def without_struck(markdown: str) -> str:
    return _split_struck(markdown)[0]


def _split_struck(markdown: str) -> tuple[str, str]:
    """The Markdown that stands, and the simplified text that is struck out."""
    if "~~" not in markdown and "</" not in markdown:
        return markdown, ""
    struck = (simplify(_STRIKE_MARKUP.sub("", found[0])) for found in _STRUCK.finditer(markdown))
    return _STRUCK.sub("", markdown), " ".join(struck)


def _row_entry(row: Block, roles: list[Role], labels: frozenset[str]) -> Entry:
    roles = _with_unnamed_columns(roles, row.cells)
    cells = list(zip(roles, row.cells, strict=False))
    entry = line_entry(row, [row], _name_of_row(cells), labels)
    entry.roles = roles
    for role, cell in cells:
        entry.cells.setdefault(role, []).append(simplify(with_only_the_pick(without_struck(cell)), BOLD))
    if "choice" in roles and row.header:
        picks = zip(roles, row.header.cells, row.cells, strict=False)
        verdicts = [chosen(simplify(name), simplify(cell)) for role, name, cell in picks if role == "choice"]
        entry.cells.setdefault("verdict", []).extend(verdicts)
    _take_code(entry)
    return entry


def _with_unnamed_columns(roles: list[Role], cells: tuple[str, ...]) -> list[Role]:
    """A grader may add a cell to each row of a copied table, and no name for it."""
    if len(cells) <= len(roles):
        return roles
    notes: list[Role] = ["note"] * (len(cells) - len(roles) - 1)
    beside_an_award: Role = "verdict" if OPENS_WITH_VERDICT.fullmatch(simplify(cells[len(roles)])) else "note"
    return [*roles, beside_an_award if "award" in roles else "award", *notes]


def _name_of_row(cells: list[tuple[Role, str]]) -> str:
    """A subtotal's name often stands in the first column, whatever that column is for."""
    return next((cell for wanted in ("text", "category", "id") for role, cell in cells if role == wanted and cell), "")


def _take_code(row: Entry) -> None:
    code = row.cell("id").strip(_AROUND_A_CODE)
    if 0 < len(code) <= _LONGEST_CODE:
        row.label = code
        if row.text.strip(_AROUND_A_CODE) == code:
            row.text = ""
