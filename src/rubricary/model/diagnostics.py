"""Findings, each with a file, a line and a fix."""

from typing import Literal

from rubricary.model.codes import CODES
from rubricary.model.value import Value


class Diagnostic(Value, frozen=True):
    """One finding. `path` is relative to the corpus, with `/`; `line` counts from 1."""

    severity: Literal["error", "warning", "info"]
    code: str
    path: str
    line: int
    message: str
    fix: str = ""

    @property
    def advice(self) -> str:
        """The message and its fix, on one line."""
        return " ".join((f"{self.message} Fix: {self.fix}" if self.fix else self.message).split())


def finding(code: str, path: str, line: int, message: str, fix: str = "") -> Diagnostic:
    """A finding at its code's default severity, with the code's general fix unless a better one is known."""
    known = CODES[code]
    return Diagnostic(known.severity, code, path, line, message, fix or known.fix)


class RubricaryError(Exception):
    """A command cannot run. The message names the cause and the way out."""


class UnreadableFileError(RubricaryError):
    """One file cannot be read. The others still can."""

    def __init__(self, diagnostic: Diagnostic) -> None:
        super().__init__(f"{diagnostic.path}:{diagnostic.line}: {diagnostic.advice}")
        self.diagnostic = diagnostic
