"""Telling this round from the others that a grader mentions."""

import re
from collections.abc import Iterable

_NUMBERED = re.compile(r"\b(?:v|r|round ?#?|run ?#?)(\d{1,3})\b(?![.,]\d)")
_EARLIER = re.compile(
    r"\b(?:prev(?:ious(?:ly)?)?|prior|earlier|baseline|formerly|(?:last|next|other) (?:rounds?|time|runs?|week))\b"
)
_ASIDE = re.compile(r"\([^()]{0,200}\)")
_THIS = re.compile(r"\b(?:this (?:round|run|time)|now|current)\b")


class Rounds:
    def __init__(self, this: str, all_rounds: Iterable[str]) -> None:
        self.name = this.lower()
        number = re.fullmatch(r"\D{0,8}?(\d{1,3})", self.name)
        self._number = int(number[1]) if number else None
        # A name such as `a` or `1` would be found in any sentence.
        self._others = [name.lower() for name in all_rounds if name != this and len(name) > 2 and not name.isdigit()]

    def names_this(self, text: str) -> bool:
        numbered = any(int(number) == self._number for number in _NUMBERED.findall(text))
        return numbered or bool(_THIS.search(text)) or (not self.name.isdigit() and _has_name(text, self.name))

    def without_asides(self, text: str) -> str:
        """The same length of text, with each `(v1: 3/5)` blanked out."""
        if "(" not in text:
            return text
        return _ASIDE.sub(
            lambda aside: "(".ljust(len(aside[0]) - 1, "…") + ")" if self.names_another(aside[0]) else aside[0], text
        )

    def names_another(self, text: str) -> bool:
        if _EARLIER.search(text) or any(_has_name(text, name) for name in self._others):
            return True
        return any(int(number) != self._number for number in _NUMBERED.findall(text))


def _has_name(text: str, name: str) -> bool:
    return name in text and bool(re.search(rf"(?<![\w-]){re.escape(name)}(?![\w-]|\.\d)", text))
