"""Undoing one layer of escapes, with a way back to where each character stood."""

import html
import json
import re
from bisect import bisect_right
from collections.abc import Callable
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import NamedTuple
from urllib.parse import unquote

from rubricary.reading.transcripts.cleaning import UNPRINTABLE


class Escaping(NamedTuple):
    """`pattern` has one group, around the whole escape."""

    pattern: re.Pattern[str]
    decode: Callable[[str], str]


_HEX = "[0-9a-fA-F]"
BACKSLASHES = Escaping(
    re.compile(rf"(\\(?:u[dD][89abAB]{_HEX}{{2}}\\u[dD][c-fC-F]{_HEX}{{2}}|u{_HEX}{{4}}|[\\/\"nrtbf]))"),
    lru_cache(4096)(lambda escape: json.loads(f'"{escape}"')),
)
ENTITIES = Escaping(
    re.compile(rf"(&(?:#[0-9]{{1,7}}|#[xX]{_HEX}{{1,6}}|[a-zA-Z]{{2,10}});)"), lru_cache(4096)(html.unescape)
)
PERCENTS = Escaping(re.compile(rf"(%{_HEX}{{2}}(?:%[89abAB]{_HEX}){{0,3}})"), lru_cache(4096)(unquote))
CONTROLS = Escaping(re.compile(f"({UNPRINTABLE})"), lambda _: "")


class Unescaped:
    def __init__(self, text: str, escaping: Escaping) -> None:
        # Plain text and escapes take turns.
        self._before = escaping.pattern.split(text)
        self._after = self._before.copy()
        self._after[1::2] = map(escaping.decode, self._before[1::2])
        self.text = "".join(self._after)

    def original(self, start: int, end: int) -> tuple[int, int]:
        """Where a span of `text` stood before, with whole escapes at its edges."""
        return self._origin(start)[0], self._origin(end - 1)[1]

    def _origin(self, position: int) -> tuple[int, int]:
        before, after = self._starts
        piece = bisect_right(after, position) - 1
        if piece % 2:
            return before[piece], before[piece + 1]
        start = before[piece] + position - after[piece]
        return start, start + 1

    @cached_property
    def _starts(self) -> tuple[list[int], list[int]]:
        return [0, *accumulate(map(len, self._before))], [0, *accumulate(map(len, self._after))]
