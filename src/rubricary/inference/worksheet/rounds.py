"""Telling this round from the others that a grader mentions."""

import re
from collections.abc import Iterable

_NUMBER_IN_NAME = re.compile(r"\D{0,8}?(\d{1,3})")  # the folder `round-2`
_NUMBERED = re.compile(r"\b(?:v|r|round ?#?|run ?#?)(\d{1,3})\b(?![.,]\d)")  # `v2`, `run #2`, but not `v2.1`
_THIS = re.compile(r"\b(?:this (?:round|run|time)|now|current)\b")
_ANOTHER = re.compile(
    r"\b(?:previously|formerly|(?:last|next|other) (?:rounds?|time|runs?|week))\b"
    # `the prior run`, but not `prior claims`
    r"|\b(?:prev(?:ious)?|prior|earlier|baseline)\b"
    r"(?! (?!round|run|time|score|total|grade|mark|attempt|version|model|week|result|was|had|got|one|it\b)[a-z])"
)
ASIDE = re.compile(r"\([^()]{0,200}\)")


class Rounds:
    def __init__(self, this: str, all_rounds: Iterable[str]) -> None:
        self.name = this.lower()
        number = _NUMBER_IN_NAME.fullmatch(self.name)
        self._number = int(number[1]) if number else None
        # A name such as `a` or `1` would be found in any sentence.
        self._others = [name.lower() for name in all_rounds if name != this and len(name) > 2 and not name.isdigit()]

    def names_this(self, text: str) -> bool:
        if self._number in _numbers(text) or _THIS.search(text):
            return True
        return not self.name.isdigit() and _has_name(text, self.name)

    def names_another(self, text: str) -> bool:
        if _ANOTHER.search(text) or any(_has_name(text, name) for name in self._others):
            return True
        return any(number != self._number for number in _numbers(text))

    def is_about_another(self, text: str) -> bool:
        return self.names_another(text) and not self.names_this(text)

    def without_asides(self, text: str) -> str:
        """The same length of text, with each `(v1: 3/5)` blanked out."""
        return ASIDE.sub(self._blanked, text) if "(" in text else text

    def _blanked(self, aside: re.Match[str]) -> str:
        return f"({'…' * (len(aside[0]) - 2)})" if self.names_another(aside[0]) else aside[0]


def _numbers(text: str) -> list[int]:
    return [int(number) for number in _NUMBERED.findall(text)]


def _has_name(text: str, name: str) -> bool:
    return name in text and bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-]|\.\d)", text))
