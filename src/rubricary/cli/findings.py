"""Findings as text, as JSON, and as GitHub annotations."""

import os
from collections.abc import Sequence
from pathlib import Path

import msgspec

from rubricary.model.diagnostics import Diagnostic, printable

_GITHUB_LEVELS = {"error": "error", "warning": "warning", "info": "notice"}


def as_text(findings: Sequence[Diagnostic], root: Path) -> str:
    lines = (
        f"{(root / each.path).as_posix()}:{each.line}: {each.severity} {each.code} {each.advice}" for each in findings
    )
    return "".join(f"{printable(line)}\n" for line in lines)


def as_json(findings: Sequence[Diagnostic], root: Path) -> str:
    return msgspec.json.format(msgspec.json.encode({"format": 1, "diagnostics": findings})).decode() + "\n"


def as_github(findings: Sequence[Diagnostic], root: Path) -> str:
    """GitHub places an annotation by its path from the top of the repository, wherever the command runs."""
    folder = root.resolve()
    top = next((each for each in (folder, *folder.parents) if (each / ".git").exists()), None)
    top = top or Path(os.environ.get("GITHUB_WORKSPACE") or ".").resolve()
    prefix = folder.relative_to(top) if folder.is_relative_to(top) else root
    return "".join(
        f"::{_GITHUB_LEVELS[each.severity]} file={_property((prefix / each.path).as_posix())},line={each.line},"
        f"title={_property(each.code)}::{_data(printable(each.advice))}\n"
        for each in findings
    )


def _data(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")


PRINTERS = {"text": as_text, "json": as_json, "github": as_github}
