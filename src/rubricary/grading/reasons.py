"""A judge's words as the evidence under a mark: inert, and with no quotation that the transcript lacks."""

import re
from collections.abc import Callable, Iterator

from rubricary.grading.verbatim import span
from rubricary.model.diagnostics import printable
from rubricary.model.english import shortened
from rubricary.model.transcript import Call, Transcript
from rubricary.reading.inline import plain
from rubricary.trail.values.terms import fold

_LONGEST = 1000
_QUOTED = re.compile(
    r"""["“„«「]([^"“”«»「」]+)["”“»」]|`+([^`]+)`+|(?<!\w)['‘](\S(?:[^'‘’]|(?<=\w)['’](?=\w))*?)['’](?!\w)"""
)
_CODE_OR_MARKUP = re.compile(r"(?<!`)(`[^`]+`)(?!`)|[\\`*\[\]<&~]|(?<![^\W_])_|_(?![^\W_])")
_PLACES = {"system": "the system prompt", "user": "the prompt", "assistant": "the answer", "reasoning": "the reasoning"}


class Reasons:
    """`shown` makes a text what the judge saw of it. A reason may also quote the rest of the `packet`."""

    def __init__(self, transcript: Transcript, packet: str, shown: Callable[[str], str]) -> None:
        self._packet = [_folded(_one_line(form)) for form in (packet, plain(packet))]
        self._passages = [
            (place, line, _folded(line))
            for place, text in _passages(transcript)
            for line in dict.fromkeys(_one_line(shown(form)) for form in (text, plain(text)))
        ]

    def evidence(self, reason: str, quote: str) -> str:
        """Each line opens with our own word, so that it can neither start a block nor run on from its criterion."""
        lines = [f"Reason: {inert(_QUOTED.sub(self._checked, _one_line(reason)))}"]
        if any(map(str.isalnum, quote)):
            lines.append(self._quotation(quote) or "The judge's quotation is not in the transcript, and is left out.")
        return "\n".join(lines)

    def _quotation(self, quote: str) -> str:
        whole = _folded(_one_line(quote))
        for wanted in (whole, _trimmed(whole)):
            for place, line, folded in self._passages:
                if found := _as_words(wanted).search(folded):
                    return f"From {place}: {span(shortened(line[found.start() : found.end()], _LONGEST))}"
        return ""

    def _checked(self, quoted: re.Match[str]) -> str:
        wanted = _trimmed(_folded(quoted[1] or quoted[2] or quoted[3]))
        is_there = any(wanted in text for text in (*self._packet, *(folded for _, _, folded in self._passages)))
        return quoted[0] if is_there else "(words that are not in the transcript)"


def inert(text: str) -> str:
    """One line of Markdown that holds no link, picture, tag or comment. Its code spans stay."""
    return _CODE_OR_MARKUP.sub(lambda found: found[1] or f"\\{found[0]}", shortened(_one_line(text), _LONGEST))


def _passages(transcript: Transcript) -> Iterator[tuple[str, str]]:
    """The last first, since an answer often repeats a result."""
    for entry in reversed(transcript.entries):
        if isinstance(entry, Call):
            yield f"call {entry.number}", f"{entry.name} {entry.arguments}"
            yield f"the result of call {entry.number}", entry.result or ""
        else:
            yield _PLACES.get(entry.role, "the transcript"), entry.text


def _as_words(text: str) -> re.Pattern[str]:
    """`4 hosts` is not in `14 hosts`."""
    before, after = r"(?<![0-9a-z])" * text[:1].isalnum(), r"(?![0-9a-z])" * text[-1:].isalnum()
    return re.compile(f"{before}{re.escape(text)}{after}" if text.isascii() else re.escape(text))


def _one_line(text: str) -> str:
    return " ".join(printable(text).split())


def _folded(line: str) -> str:
    """Every character keeps its place."""
    return fold(line).replace("İ", "i").lower()


def _trimmed(quote: str) -> str:
    return quote.strip("\"'` .,;…")
