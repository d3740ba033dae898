"""What a grader wrote about a mark, kept as Markdown."""

import re
from collections.abc import Sequence

from rubricary.reading.inline import BOLD, balanced, plain, simplify, stems
from rubricary.reading.prose import to_markdown
from rubricary.reading.worksheet.entries import Entry

# A letter or digit that a reader sees: one in a link's address, a tag, struck text or an entity is passed over.
_LETTER = re.compile(r"\]\([^()\s]*\)|</?\w+ ?/?>|~~[^~]*~~|&#?\w+;|(?P<seen>[^\W_])")
# What is left of a mark when the line is cut after its last digit: the `)** — ` of `**(1/2)** — vague`.
_DEBRIS = re.compile(r"^(?:[\s.,;:|→=]|[-–—]+(?![\d.])|[)\]`]|\*\*(?=[\s.,;:]|$)|[✓✔✅❌✗✘⚠\ufe0f])+")
_WORD = re.compile(r"[^\W\d]{4}")
# A cell no longer than `not met` or `partial` is only a mark.
_LONGEST_MARK = 8


def evidence_of(entry: Entry, start: int, own_text: str, following: Sequence[Entry], source: Sequence[str]) -> str:
    """The entry's words from `start` in its text, then everything under it. A rewording is kept whole."""
    remarks = _remarks(entry, start, own_text)
    answers = [each.block for each in entry.below if each.line > entry.block.end]
    below = entry.children + answers + [each.block for each in following if each.parent in (None, entry.parent)]
    return _paragraphs(remarks, to_markdown(below, source)) if below else remarks


def _remarks(entry: Entry, start: int, own_text: str) -> str:
    if entry.cells:
        return _row_remarks(entry, own_text)
    if _strikes_own_words(entry, own_text) or _adds_words(entry.text[:start], own_text):
        return entry.markdown
    return _markdown_from(entry, start)


def _strikes_own_words(entry: Entry, own_text: str) -> bool:
    """Whether the grader struck out anything but the rubric's words."""
    return bool(entry.struck) and not set(stems(entry.struck)) <= set(stems(own_text))


def _adds_words(text: str, own_text: str) -> bool:
    """Whether a rewording has several telling words that the rubric's text has not, before any copy of it."""
    before, copy, _ = " ".join(text.replace(BOLD, "").split()).partition(own_text) if own_text else ("", "", "")
    added = set(stems(before)) - set(stems(own_text))
    # A verdict such as `full marks` can stand before a copy.
    return sum(len(stem) > 3 and stem.isalpha() for stem in added) > (2 if copy else 1)


def _markdown_from(entry: Entry, start: int) -> str:
    """The Markdown that stands where the simplified text has `start`: both have the same letters and digits."""
    first_line, _, later_lines = entry.markdown.partition("\n")
    ends_the_first_line = entry.text[start : start + 1] in ("", "\n") and "\n" not in entry.text[:start]
    if ends_the_first_line:
        return later_lines if first_line else entry.markdown
    letters = sum(map(str.isalnum, entry.text[start:]))
    return balanced(_DEBRIS.sub("", _last_letters(entry.markdown, letters))) if letters else ""


def _last_letters(markdown: str, count: int) -> str:
    """The end of the Markdown: all that follows the letter before its last `count`."""
    ends = [found.end() for found in _LETTER.finditer(markdown) if found["seen"]]
    return markdown[ends[-count - 1] :] if count < len(ends) else markdown


def _row_remarks(entry: Entry, own_text: str) -> str:
    names = entry.block.header.cells if entry.block.header else ()
    remarks, others = [], []
    for name, role, cell in zip(names, entry.roles, entry.block.cells, strict=False):
        if role == "note" or (role == "text" and _adds_words(simplify(cell).replace(own_text, ""), own_text)):
            remarks.append(cell)
        elif role not in ("text", "category") and _is_more_than_a_mark(cell):
            others.append(f"{plain(name)}: {cell}")
    unnamed = entry.block.cells[len(names) :]
    return _paragraphs(*remarks, *unnamed, " · ".join(others))


def _is_more_than_a_mark(cell: str) -> bool:
    return bool(_WORD.search(cell)) and len(plain(cell)) > _LONGEST_MARK


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(filter(None, texts))
