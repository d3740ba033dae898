"""Relative links between corpus files."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote

from rubricary.reading.lazy import lazy_pattern

_TARGET = lazy_pattern(
    r"\]\(\s{0,9}(?:<([^<>\n]{1,1000})>"  # [text](<my notes.md>)
    r"|((?>(?:[^\s()]|\([^\s()]{0,200}\)){1,1000}))(?=\s{0,9}[)\"']))"  # [text](notes(1).md "title")
    r"|^ {0,3}\[[^\]\n^]{1,200}\]:[ \t]*(\S{1,1000}\.\w{1,5}(?:#\S*)?)[ \t]*$"  # [name]: notes.md
)
_CODE = re.compile(r"`[^`]{1,2000}`")
_ABSOLUTE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|[/\\]")  # https:, mailto:, /root
# An anchor; or `[x](2)`, which is a box and its points.
_NO_FILE = lazy_pattern(r"#.*|[\d.,/?½]+(?:pts?)?")


def is_relative(href: str) -> bool:
    return not _ABSOLUTE.match(href)


def resolve(from_path: str, href: str) -> tuple[str, str] | None:
    """The corpus-relative path and the fragment that a link names; `None` if it is absolute or leaves the corpus."""
    if not is_relative(href):
        return None
    target, _, fragment = href.partition("#")
    target = unicodedata.normalize("NFC", unquote(target.partition("?")[0])).replace("\\", "/")
    if not target:
        return from_path, fragment
    path = posixpath.normpath(posixpath.join(posixpath.dirname(from_path), target))
    return None if path == ".." or path.startswith(("../", "/")) else (path, fragment)


def relative_links(text: str) -> Iterator[tuple[int, str]]:
    """The line and target of each relative link and image, outside code."""
    if "](" not in text and "]:" not in text:
        return
    for number, line in _lines_outside_fences(text):
        if "]" in line:
            yield from ((number, href) for href in _targets(line) if is_relative(href) and not _NO_FILE.fullmatch(href))


def _lines_outside_fences(text: str) -> Iterator[tuple[int, str]]:
    fenced = False
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
        elif not fenced:
            yield number, line


def _targets(line: str) -> list[str]:
    return [link[1] or link[2] or link[3] for link in _TARGET.finditer(_CODE.sub("", line))]
