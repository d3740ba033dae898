"""Showing and comparing observed values, which are JSON data."""

import json
from datetime import UTC, datetime

_LONGEST_VALUE = 200


def show(value: object) -> str:
    if value is None or value == []:
        return "none"
    if isinstance(value, str):
        return value or "empty"
    if isinstance(value, list | tuple) and not any(isinstance(item, list | dict) for item in value):
        return ", ".join(map(show, value))
    return json.dumps(value, ensure_ascii=False, sort_keys=True)


def shorten(text: str) -> str:
    return text if len(text) <= _LONGEST_VALUE else f"{text[:_LONGEST_VALUE]}…"


def same(one: object, other: object) -> bool:
    """Equality of JSON data, where Python would take `1` for `true`."""
    if isinstance(one, dict) and isinstance(other, dict):
        return one.keys() == other.keys() and all(same(item, other[key]) for key, item in one.items())
    if isinstance(one, list) and isinstance(other, list):
        return len(one) == len(other) and all(map(same, one, other))
    return isinstance(one, bool) == isinstance(other, bool) and one == other


def timestamp(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds").replace("+00:00", "Z")
