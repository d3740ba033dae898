"""Text compared word by word, so that line breaks, punctuation and escapes make no difference."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from rubricary.evidence.values.terms import Lookup
from rubricary.reading.transcripts.escapes import BACKSLASHES, ENTITIES, Unescaped

Phrase = tuple[bytes, ...]

_SPACE_FOR_PUNCTUATION = bytes(byte if byte > 127 or chr(byte).isalnum() else 32 for byte in range(256))
_INLINE_TAG = re.compile(r"</?(?:a|b|i|em|strong|span|code|mark|br|p)\b[^<>]{0,300}>")
_COMMON_ESCAPES = (("\\n", "\n"), ('\\"', '"'), ("\\t", " "), ("\\r", " "), ("\\/", "/"))
# This bounds the work at each word of a source.
_MOST_WORDS = 40


def unescape(text: str) -> str:
    if "\\" in text:
        for escape, character in _COMMON_ESCAPES:
            text = text.replace(escape, character)
        if "\\u" in text:
            text = Unescaped(text.replace("\\\\u", "\\u"), BACKSLASHES).text
    return Unescaped(text, ENTITIES).text if "&" in text else text


def words(lower: str) -> list[bytes]:
    if not lower.isascii():
        for mark in "—…§•·→\xad\u200b":
            lower = lower.replace(mark, " ")
    if "<" in lower:
        lower = _INLINE_TAG.sub(" ", lower)
    return lower.encode("utf-8", "replace").translate(_SPACE_FOR_PUNCTUATION).split()


def phrase_needs(lower: str) -> list[tuple[Lookup, ...]]:
    """What a source must hold for it to say these words. Empty if there are none."""
    lower = unescape(lower)
    phrase = tuple(words(lower))
    if len(phrase) <= _MOST_WORDS:
        return [(Lookup(None, phrase, (lower.strip(" \n.,;:*>"),)),)] if phrase else []
    starts = [*range(0, len(phrase) - _MOST_WORDS, _MOST_WORDS - 1), len(phrase) - _MOST_WORDS]
    return [(Lookup(None, phrase[start : start + _MOST_WORDS], ()),) for start in starts]


class PhraseFinder:
    """Looks for any number of phrases in one pass, by walking a tree of their words."""

    def __init__(self, phrases: Iterable[Any]) -> None:
        self._tree: dict[bytes | None, Any] = {}
        for phrase in phrases:
            node = self._tree
            for word in phrase:
                node = node.setdefault(word, {})
            node[None] = phrase

    def found_in(self, lower: str) -> Iterator[Phrase]:
        text, tree = words(lower), self._tree
        for start in [place for place, word in enumerate(text) if word in tree]:
            node = tree
            for place in range(start, len(text)):
                if text[place] not in node:
                    break
                node = node[text[place]]
                if None in node:
                    yield node[None]
