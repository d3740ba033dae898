"""Redaction that sees through escapes, so that a secret is masked however the file spells it."""

import re
from collections.abc import Callable

from msgspec.structs import replace

from rubricary.model.settings import Redact
from rubricary.model.transcript import Call, Message
from rubricary.reading.redaction import MASK, matches
from rubricary.reading.transcripts.escapes import BACKSLASHES, CONTROLS, ENTITIES, PERCENTS, Unescaped

# The deepest known nesting is a result's own JSON, in a JSON string, in an attribute, in an export.
_LAYERS = (*(BACKSLASHES, ENTITIES, CONTROLS) * 4, PERCENTS)
_WORD = re.compile(r"\w+")


def mask(text: str, rules: Redact) -> str:
    """Mask what matches as it stands or once decoded. Line numbers stay as they were."""
    pieces, position = [], 0
    for start, end in sorted(_spans(text, rules)):
        if start >= position:
            pieces += [text[position:start], MASK]
        pieces.append("\n" * text.count("\n", max(start, position), end))
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def mask_entries(entries: list[Message | Call], change: Callable[[str], str]) -> list[Message | Call]:
    """Apply `change` to all that the entries say."""
    return [
        replace(entry, text=change(entry.text))
        if isinstance(entry, Message)
        else replace(
            entry,
            name=change(entry.name),
            arguments=change(entry.arguments),
            result=entry.result and change(entry.result),
        )
        for entry in entries
    ]


def lost_words_masker(text: str, masked: str) -> Callable[[str], str]:
    """A function that masks each word which the text has and its masked copy lacks."""
    lost = _words(text) - _words(masked)
    return lambda passage: _WORD.sub(lambda word: MASK if word[0] in lost else word[0], passage)


def _words(text: str) -> set[str]:
    for escaping in _LAYERS:
        text = Unescaped(text, escaping).text
    return set(_WORD.findall(text))


def _spans(text: str, rules: Redact) -> set[tuple[int, int]]:
    spans = {match.span() for match in matches(text, rules)}
    layers: list[Unescaped] = []
    for escaping in _LAYERS:
        layer = Unescaped(text, escaping)
        if layer.text == text:
            continue
        layers.append(layer)
        text = layer.text
        for match in matches(text, rules):
            span = match.span()
            for outer in reversed(layers):
                span = outer.original(*span)
            spans.add(span)
    return spans
