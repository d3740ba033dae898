"""The ways in which a text can spell something without holding it letter for letter, and the way back from each."""

import html
import json
import re
import unicodedata
from bisect import bisect_right
from collections.abc import Callable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import unquote


class _Layer(NamedTuple):
    """`pattern` has one group, around all that `decode` replaces. It is not tried on a text without its `clue`.

    Python skips quickly to a pattern's first letter, and slowly to one of a set. So each has a `quick` form, if it can,
    that finds the same in an ASCII text with none of the `rare` strings. An empty one finds nothing there.
    """

    pattern: str
    decode: Callable[[str], str]
    clue: str = ""
    quick: str | None = None
    rare: tuple[str, ...] = ()

    def pattern_for(self, text: str) -> str:
        if self.clue not in text:
            return ""
        is_usual = self.quick is not None and text.isascii() and not any(each in text for each in self.rare)
        return self.quick or "" if is_usual else self.pattern


_HEX = "[0-9a-fA-F]"
BACKSLASHES = _Layer(
    rf"(\\(?:u[dD][89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}}|u{_HEX}{{4}}|[\\/\"nrtbf]))",
    lru_cache(4096)(lambda escape: json.loads(f'"{escape}"')),
    "\\",
)
ENTITIES = _Layer(rf"(&(?:#[0-9]{{1,7}}|#[xX]{_HEX}{{1,6}}|[a-zA-Z]{{2,20}});)", lru_cache(4096)(html.unescape), "&")
_PERCENTS = _Layer(rf"(%{_HEX}{{2}}(?:%[89abAB]{_HEX}){{0,3}})", lru_cache(4096)(unquote), "%")
_INVISIBLE = _Layer(
    r"([\x00-\x08\x0b-\x1f\x7f-\x9f\xad\u200b-\u200f\u2060\ufeff](?:(?<=\x1b)\[[0-?]{0,40}[@-~])?)",
    lambda _: "",
    quick="",
    rare=tuple(map(chr, (*range(9), *range(11, 32), 127))),
)
_ACCENTS = _Layer(r"([^\W\d][\u0300-\u036f]+)", lambda letter: unicodedata.normalize("NFC", letter))
_MARKUP = _Layer(
    # Each choice looks back at the first sign, since Python skips quickly only to a leading set.
    r"([*`~\[\]=\\_<](?:(?<=[*`~\[])|(?<==)=|(?<=\\)(?=[!-/:-@\[-`{-~\n])|(?<=\])(?:\([^()\s]{0,2000}\))?"
    r"|(?<=_)(?:(?<![\w*`\\]_)_*+|(?<![_\\]_)_*+(?![\w*`]))"  # not the one in `dns_lookup`
    r"|(?<=<)(?:!--[^<>]{0,200}-->|/?[a-zA-Z][\w:]{0,20}(?: [^<>\n]{0,200})?/?>)))",
    lambda markup: "\n" if markup.lower().startswith("<br") else "",
)
_BLANK = r"[ \t\xa0\u2000-\u200a\u202f\u205f\u3000]"
_SPACES = _Layer(rf"({_BLANK}(?:{_BLANK}+|(?<! )))", lambda _: " ", quick="(   *)", rare=("\t",))
# Before a blank line, a list item, a heading or a table's row, a line has ended and was not wrapped.
_WRAP = r"(\n(?> ?(?:> ?)*)(?![-*+] |\d{1,9}[.)] |#{1,6} |[|\n]))"
_WRAPS = (_Layer(_WRAP, lambda _: " ", "\n"), _Layer(_WRAP, lambda _: "", "\n"))
_LAST_SPACE = _Layer("( \n)", lambda _: "\n", " \n")

# The deepest known nesting is a result's own JSON, in a JSON string, in an attribute, in an export.
_ESCAPES = (BACKSLASHES, ENTITIES)
_DEEPEST = 4
# Most names and arguments.
_HAS_NO_LAYER = re.compile(r"""(?!.*  )[A-Za-z0-9 .,:;!?'"(){}/-]*""")


class Spelling:
    """A text with some layers undone."""

    def __init__(self, text: str, outer: "Spelling | None" = None, pieces: tuple[list[str], list[str]] = ([], [])):
        self.text, self._outer, self._pieces = text, outer, pieces

    def without(self, layer: _Layer) -> "Spelling":
        """This very spelling, if the layer changes nothing."""
        pattern = layer.pattern_for(self.text)
        if not pattern or (layer is _ACCENTS and unicodedata.is_normalized("NFC", self.text)):
            return self
        # Plain text and escapes take turns.
        before = re.split(pattern, self.text)
        after = before.copy()
        after[1::2] = map(layer.decode, before[1::2])
        return self if after == before else Spelling("".join(after), self, (before, after))

    def original(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of `text` stands in the text as written, with whole escapes at its edges."""
        return self._outer.original(self._origin(start)[0], self._origin(end - 1)[1]) if self._outer else (start, end)

    def _origin(self, position: int) -> tuple[int, int]:
        before, after = self._starts
        piece = bisect_right(after, position) - 1
        if piece % 2:
            return before[piece], before[piece + 1]
        start = before[piece] + position - after[piece]
        return start, start + 1

    @cached_property
    def _starts(self) -> list[list[int]]:
        return [[0, *accumulate(map(len, pieces))] for pieces in self._pieces]


def spellings(text: str) -> tuple[list[Spelling], list[Spelling]]:
    """The text as written and under each layer of escapes and markup; and the last of those with its lines joined."""
    found = [Spelling(text)]
    if _HAS_NO_LAYER.fullmatch(text):
        return found, []

    def undo(*layers: _Layer) -> bool:
        known = len(found)
        for layer in layers:
            if (inner := found[-1].without(layer)) is not found[-1]:
                found.append(inner)
        return len(found) > known

    for _ in range(_DEEPEST):
        if not undo(*_ESCAPES):
            break
    undo(_PERCENTS, _INVISIBLE, _ACCENTS, _MARKUP, _SPACES)
    return found, list(_joined(found[-1]))


def _joined(spelling: Spelling) -> Iterator[Spelling]:
    spelling = spelling.without(_LAST_SPACE)
    return (joined for layer in _WRAPS if (joined := spelling.without(layer)) is not spelling)
