"""Redaction that sees through escapes, so that a secret is masked however the file spells it."""

import re

from msgspec.structs import replace

from rubricary.model.settings import Redact
from rubricary.model.transcript import Call, Message
from rubricary.reading.redaction import MASK
from rubricary.reading.transcripts.escapes import BACKSLASHES, CONTROLS, ENTITIES, PERCENTS, Unescaped

# The deepest known nesting is a result's own JSON, in a JSON string, in an attribute, in an export.
_LAYERS = (*(BACKSLASHES, ENTITIES, CONTROLS) * 4, PERCENTS)


def matches(text: str, rules: Redact) -> list[re.Match[str]]:
    return [m for pattern in rules.patterns for m in re.finditer(pattern, text, re.IGNORECASE | re.MULTILINE) if m[0]]


def mask(text: str, rules: Redact) -> str:
    """Mask what matches as it stands or once decoded. Line numbers stay as they were."""
    pieces, position = [], 0
    for start, end in sorted(_spans(text, rules)):
        if start >= position:
            pieces += [text[position:start], MASK]
        pieces.append("\n" * text.count("\n", max(start, position), end))
        position = max(position, end)
    return "".join([*pieces, text[position:]])


def mask_entry(entry: Message | Call, rules: Redact) -> Message | Call:
    if isinstance(entry, Message):
        return replace(entry, text=mask(entry.text, rules))
    result = entry.result and mask(entry.result, rules)
    return replace(entry, name=mask(entry.name, rules), arguments=mask(entry.arguments, rules), result=result)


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
