"""What a grader wrote about a mark, kept as Markdown."""

import re
from collections.abc import Sequence

from rubricary.reading.inline import BOLD, balanced, plain, simplify, stems
from rubricary.reading.prose import to_markdown
from rubricary.reading.worksheet.entries import Entry

_SKIPPED = re.compile(r"\]\([^()\s]*\)|</?\w+ ?/?>|~~[^~]*~~|&#?\w+;|[^\W_]")
_DEBRIS = re.compile(r"^(?:[\s.,;:|→=]|[-–—]+(?![\d.])|[)\]`]|\*\*(?=[\s.,;:]|$)|[✓✔✅❌✗✘⚠\ufe0f])+")


def evidence_of(entry: Entry, start: int, own_text: str, following: Sequence[Entry], source: Sequence[str]) -> str:
    """The entry's words from `start` in its text, then everything under it. A rewording is kept whole."""
    if entry.cells:
        head = _row_remarks(entry, own_text)
    elif (
        entry.struck
        and not set(stems(entry.struck)) <= set(stems(own_text))
        or _adds_words(entry.text[:start], own_text)
    ):
        head = entry.markdown
    else:
        head = _from(entry, start)
    below = [
        *entry.block.children[len(entry.lines) - 1 :],
        *(each.block for each in following if not each.parent or each.parent is entry.parent),
    ]
    if not below:
        return head
    return "\n\n".join(filter(None, (head, to_markdown(below, source))))


def _adds_words(text: str, own_text: str) -> bool:
    if own_text in text or own_text in " ".join(text.replace(BOLD, "").split()):
        return False
    return sum(len(stem) > 3 and stem.isalpha() for stem in set(stems(text)) - set(stems(own_text))) > 1


def _from(entry: Entry, start: int) -> str:
    """The Markdown that stands where the simplified text has `start`: both have the same letters and digits."""
    first_line, _, later_lines = entry.markdown.partition("\n")
    if entry.text[start : start + 1] in ("", "\n") and "\n" not in entry.text[:start]:
        return later_lines if first_line else entry.markdown
    remaining = sum(letter.isalnum() for letter in entry.text[start:])
    if not remaining:
        return ""
    places = [found.end() for found in _SKIPPED.finditer(entry.markdown) if len(found[0]) == 1]
    rest = entry.markdown[places[-remaining - 1] :] if remaining < len(places) else entry.markdown
    return balanced(_DEBRIS.sub("", rest))


def _row_remarks(entry: Entry, own_text: str) -> str:
    names = entry.block.header.cells if entry.block.header else ()
    remarks, others = [], []
    for name, role, cell in zip(names, entry.roles, entry.block.cells, strict=False):
        if role == "note" or (role == "text" and _adds_words(simplify(cell), own_text)):
            remarks.append(cell)
        elif role not in ("text", "category") and re.search(r"[^\W\d]{4}", cell) and len(plain(cell)) > 8:
            others.append(f"{plain(name)}: {cell}")
    remarks += entry.block.cells[len(names) :]
    return "\n\n".join(filter(None, (*remarks, " · ".join(others))))
