"""Relative links between corpus files."""

import posixpath
import re
import unicodedata
from collections.abc import Iterator
from urllib.parse import unquote

_TARGET = re.compile(
    r"\]\(\s{0,9}(?:<([^<>\n]{1,1000})>|((?:[^\s()]|\([^\s()]{0,200}\)){1,1000}+)(?=\s{0,9}[)\"']))"
    r"|^ {0,3}\[[^\]\n^]{1,200}\]:[ \t]*(\S{1,1000}\.\w{1,5}(?:#\S*)?)[ \t]*$",
)
_CODE = re.compile(r"`[^`]{1,2000}`")
_ABSOLUTE = re.compile(r"[a-zA-Z][a-zA-Z0-9+.-]*:|[/\\]")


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
    fenced = False
    for number, line in enumerate(text.split("\n"), 1):
        if line.lstrip().startswith(("```", "~~~")):
            fenced = not fenced
        elif not fenced and "]" in line:
            for link in _TARGET.finditer(_CODE.sub("", line)):
                href = link[1] or link[2] or link[3]
                # `[x](2)` is a box and its points.
                if is_relative(href) and not re.fullmatch(r"#.*|[\d.,/?½]+(?:pts?)?", href):
                    yield number, href
