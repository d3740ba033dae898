"""A file as its lines at the margin, each with the indented lines under it."""

import re
from collections.abc import Iterator
from textwrap import dedent
from typing import NamedTuple

from rubricary.reading.markdown import structure

NOTES = re.compile(r"^#{1,6} +Notes:? *$", re.MULTILINE | re.IGNORECASE)
BULLET = r"[-*+•] +"

_LINE = re.compile(r"^ ?(\S.*)((?:\n+(?:  | ?\t).*)*)", re.MULTILINE)


class MisfitError(Exception):
    """The file leaves the plain notation at this line."""

    def __init__(self, line: int, message: str, code: str = "unclear-mark") -> None:
        self.line, self.message, self.code = line, message, code


class Line(NamedTuple):
    """`below` is the indented lines, moved to the margin. A code fence at the margin is one line, with `is_code`."""

    number: int
    text: str
    below: str
    after_gap: bool
    is_code: bool = False
    below_after_gap: bool = False


def split_notes(text: str) -> tuple[str, str]:
    """What stands above the Notes heading, and what stands under it."""
    for heading in NOTES.finditer(text):
        if text.count("\n", 0, heading.start()) + 1 not in structure(text).fenced_lines():
            return text[: heading.start()], text[heading.end() :].strip("\n")
    return text, ""


def lines_of(text: str) -> Iterator[Line]:
    number, position, code_ends = 1, 0, 0
    for found in _LINE.finditer(text):
        number += text.count("\n", position, found.start())
        position = found.start()
        after_gap = not text[text.rfind("\n", 0, max(position - 1, 0)) + 1 : position].strip()
        if number <= code_ends:
            continue
        if found[1].startswith(("```", "~~~")) and (code_ends := structure(text).fences.get(number, 0)):
            code = text[position:].split("\n", code_ends - number + 1)[: code_ends - number + 1]
            yield Line(number, "\n".join(code), "", after_gap, is_code=True)
        else:
            below = dedent(found[2].replace("\n\t", "\n    ")).strip("\n").rstrip() if found[2] else ""
            gap_below = not found[2][1:].partition("\n")[0].strip()
            yield Line(number, found[1].rstrip(), below, after_gap, below_after_gap=gap_below)
