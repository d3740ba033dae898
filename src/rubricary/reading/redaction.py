"""Hiding what corpus.yml says must not be published."""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase
from typing import TypeVar, cast

import msgspec

from rubricary.model.settings import Redact
from rubricary.reading.inline import plain

Anything = TypeVar("Anything")

MASK = "█████"
_FLAGS = re.IGNORECASE | re.MULTILINE


def matches(text: str, rules: Redact) -> Iterator[re.Match[str]]:
    return (found for pattern in rules.patterns for found in re.finditer(pattern, text, _FLAGS) if found[0])


def redact(text: str, rules: Redact) -> str:
    """Mask every match, in any letter case. Line numbers stay as they were."""
    for pattern in rules.patterns:
        text = re.sub(pattern, _mask, text, flags=_FLAGS)
    return text


def redact_markdown(text: str, rules: Redact) -> str:
    """Where markup hides a match (`top\\_secret`), the line loses its markup too."""
    if not rules.patterns:
        return text
    lines = redact(text, rules).split("\n")
    return "\n".join(redact(plain(line), rules) if any(matches(plain(line), rules)) else line for line in lines)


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


def withholds_task(rules: Redact, task: str) -> bool:
    return _is_listed(task, rules.tasks)


def withholds_transcript(rules: Redact, task: str, round_name: str) -> bool:
    """A bare id stands for all of that task's rounds."""
    return _is_listed(f"{task}/{round_name}", rules.transcripts) or _is_listed(task, rules.transcripts)


def _is_listed(name: str, globs: tuple[str, ...]) -> bool:
    return any(fnmatchcase(name.casefold(), glob.casefold().strip("/")) for glob in globs)
