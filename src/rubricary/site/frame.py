"""A page, and the theme's markup that surrounds it."""

from html import escape
from typing import Literal

from rubricary import urls
from rubricary.model.value import Value

Slot = Literal["root", "title", "head", "body", "toc", "anchor"]


class Page(Value, frozen=True):
    """`title` and the titles in `toc` (anchor, title) are plain text; `head` and `body` are HTML."""

    url: str
    title: str
    head: str
    body: str
    toc: tuple[tuple[str, str], ...]


class Stencil(Value, frozen=True):
    """Markup, already cut at its slots, so that what fills one is never searched for another."""

    texts: tuple[str, ...]
    slots: tuple[Slot, ...]

    def fill(self, values: dict[Slot, str]) -> str:
        pieces = [""] * (2 * len(self.slots) + 1)
        pieces[::2] = self.texts
        pieces[1::2] = [values[slot] for slot in self.slots]
        return "".join(pieces)


class Frame(Value, frozen=True):
    """A whole document, and one entry of its table of contents."""

    document: Stencil
    toc_entry: Stencil

    def around(self, page: Page) -> str:
        toc = (self.toc_entry.fill({"anchor": escape(anchor), "title": escape(title)}) for anchor, title in page.toc)
        return self.document.fill(
            {
                "root": urls.to_root(page.url) or "./",
                "title": escape(page.title),
                "head": page.head,
                "body": page.body,
                "toc": "".join(toc),
            }
        )
