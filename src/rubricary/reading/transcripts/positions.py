"""Finding places in a text in one pass: where a code fence ends, and which line a position is on."""

import re

_OPENING = re.compile(r"(`{3,}|~{3,})[^`\n]*(?=\n)")
_ONE_FENCE = re.compile(r"\s*```\w*\n(.*)\n```\s*", re.DOTALL)


def unfenced(text: str) -> str:
    """What the fence holds, if the text is one fence."""
    fenced = "`" in text and _ONE_FENCE.fullmatch(text)
    return fenced[1] if fenced else text


class Fences:
    """What a fence holds is quoted, so it marks no turn and no call."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._never_closed: set[str] = set()

    def find(self, pattern: str, position: int) -> int:
        """Where the pattern next matches outside a fence, or else the text's end."""
        landmarks = re.compile(rf"{pattern}|\n```|\n~~~")
        while found := landmarks.search(self._text, position):
            if not found[0].startswith(("\n```", "\n~~~")):
                return found.start()
            position = self.end(found.start() + 1)
        return len(self._text)

    def end(self, start: int) -> int:
        """Where the fence that opens at `start` has closed. Just past `start` if it is none, or is left open."""
        opening = _OPENING.match(self._text, start)
        if not opening or opening[1] in self._never_closed:
            return start + 1
        closing = self._text.find(f"\n{opening[1]}", opening.end())
        if closing < 0:
            self._never_closed.add(opening[1])
            return start + 1
        end = self._text.find("\n", closing + 1)
        end = len(self._text) if end < 0 else end
        # A line that names a language opens the next fence: this one was cut short.
        return start + 1 if self._text[closing:end].strip("`~ \t\n") else end


class LineCounter:
    """The line of each position, for positions asked in rising order."""

    def __init__(self, text: str) -> None:
        self._text, self._position, self._line = text, 0, 1

    def __call__(self, position: int) -> int:
        self._line += self._text.count("\n", self._position, position)
        self._position = max(position, self._position)
        return self._line
