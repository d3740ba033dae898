"""Numbers and verdicts that are a part of a criterion's wording: the 3 of `gives 3 examples`."""

import re
from collections.abc import Iterable, Iterator

from rubricary.reading.inline import words
from rubricary.reading.worksheet.clusters import Cluster
from rubricary.reading.worksheet.notations import Token

_LONGEST_WORD = 30


def without_wording(found: Iterable[Cluster], text: str, own_text: str) -> Iterator[Cluster]:
    """The clusters of `text`, less any opening token that `own_text` has too, beside the same word."""
    for cluster in found:
        first, *others = cluster.tokens
        can_be_wording = not others or first.kind in ("number", "none", "full", "fair")
        if not (can_be_wording and _is_wording(first, text, own_text)):
            yield cluster
        elif others:
            yield cluster._replace(tokens=others)


def _is_wording(token: Token, text: str, own_text: str) -> bool:
    if token.text not in own_text or not token.text[-1].isalnum():
        return False
    return any(_has_phrase(own_text, phrase) for phrase in _with_each_neighbour(token, text))


def _with_each_neighbour(token: Token, text: str) -> list[str]:
    before = text[max(0, token.start - _LONGEST_WORD) : token.start]
    after = text[token.end : token.end + _LONGEST_WORD]
    phrases = [f"{word} {token.text}" for word in words(before)[-1:] if before.endswith(f"{word} ")]
    return phrases + [f"{token.text} {word}" for word in words(after)[:1] if after.startswith(f" {word}")]


def _has_phrase(text: str, phrase: str) -> bool:
    return phrase in text and bool(re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text))
