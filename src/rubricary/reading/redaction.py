"""Hiding what corpus.yml says must not be published."""

import re
from typing import TypeVar, cast

import msgspec

from rubricary.model.settings import Redact

Anything = TypeVar("Anything")

MASK = "█████"


def redact(text: str, rules: Redact) -> str:
    """Mask every match, in any letter case. Line numbers stay as they were."""
    for pattern in rules.patterns:
        text = re.sub(pattern, _mask, text, flags=re.IGNORECASE | re.MULTILINE)
    return text


def redact_within(value: Anything, rules: Redact) -> Anything:
    """Mask every string inside a value: decoding can reveal what an escape hid from the pattern."""
    return cast(Anything, _redact_within(value, rules)) if rules.patterns else value


def _redact_within(value: object, rules: Redact) -> object:
    if isinstance(value, str):
        return redact(value, rules)
    if isinstance(value, msgspec.Struct):
        return type(value)(*(_redact_within(field, rules) for field in msgspec.structs.astuple(value)))
    if isinstance(value, dict):
        return {_redact_within(key, rules): _redact_within(item, rules) for key, item in value.items()}
    if isinstance(value, tuple | list):
        return type(value)(_redact_within(item, rules) for item in value)
    return value


def _mask(match: re.Match[str]) -> str:
    return MASK + "\n" * match[0].count("\n") if match[0] else ""
