"""The unit of an outline: a heading, an item, a line of text, a table's row."""

from collections.abc import Iterable, Iterator
from itertools import takewhile
from typing import Literal

from msgspec import Struct, field

_TAB_WIDTH = 4


class Block(Struct, eq=False):
    """`text` is inline Markdown without the block's own marker. `last` is its last line, children aside."""

    kind: Literal["heading", "item", "text", "row", "quote", "code", "field"]
    line: int
    last: int
    text: str
    indent: int = 0
    after_gap: bool = False
    level: int = 0  # of a heading
    ordinal: str = ""  # of an item: the `b` of `b)`
    cells: tuple[str, ...] = ()
    header: "Block | None" = None  # of a row's table
    is_header: bool = False
    children: "list[Block]" = field(default_factory=list)

    @property
    def end(self) -> int:
        """Its last line, children included."""
        return self.children[-1].end if self.children else self.last

    @property
    def is_listed(self) -> bool:
        return self.kind in ("item", "row")

    @property
    def continues_table(self) -> bool:
        return self.kind == "row" and not (self.is_header or self.after_gap)

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""

    def run_on(self) -> "list[Block]":
        """The indented lines that Markdown would join to this one."""
        return list(takewhile(_runs_on, self.children)) if self.children else []

    def below(self) -> "list[Block]":
        """The children after the lines that run on."""
        return self.children[len(self.run_on()) :]


def _runs_on(child: Block) -> bool:
    return child.kind == "text" and not child.after_gap and not child.children


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """These blocks and all their descendants, in the file's order."""
    for block in blocks:
        yield block
        if block.children:
            yield from walk(block.children)


def indent_of(line: str, text: str) -> int:
    """The column at which `text`, the rest of the line, starts."""
    return len(line[: len(line) - len(text)].expandtabs(_TAB_WIDTH))
