"""The claim and the evidence of one criterion, from the lines that mark it."""

import re
from collections.abc import Sequence
from decimal import Decimal

from rubricary.model.value import format_points
from rubricary.reading.inline import BOLD
from rubricary.reading.numbers import NUMBER, to_decimal
from rubricary.reading.worksheet.claims import ZERO, Claim, read_claim
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.evidence import evidence_of
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.markings import cut
from rubricary.reading.worksheet.marks.below import agreed, with_lines_below
from rubricary.reading.worksheet.marks.following import Following
from rubricary.reading.worksheet.questions import Notebook
from rubricary.reading.worksheet.rounds import Rounds

_NUMBER = re.compile(NUMBER)
_CONTRACT = re.compile(r"\((\d{1,6}(?:\.\d{1,6})?)/(\d{1,6}(?:\.\d{1,6})?)\) ")  # `(1.5/2) `
_NEGATIVE = re.compile(r"(?:no|not|never|does not|doesn't|avoids?|without)\b")  # `does not guess`
_YES_OR_NO = re.compile(r"\b(?:yes|no)\b")


class LineReader:
    def __init__(
        self, following: Following, guide: Guide, rounds: Rounds, source: Sequence[str], book: Notebook
    ) -> None:
        self._following, self._guide, self._rounds, self._source, self._book = following, guide, rounds, source, book

    def read(self, index: int, entries: list[Entry]) -> Claim:
        """What the entries say of criterion `index`. Its source and evidence go to the notebook."""
        claims, evidence = [], []
        for entry in entries:
            following = self._following.after(entry)
            claim, start = self._claim(entry, index, following)
            claims.append(claim)
            evidence.append(evidence_of(entry, start, self._guide.criteria.texts[index], following, self._source))
            _mark_as_read(entry, following)
        self._book.sources["award", index] = entries[0]
        self._book.evidence["award", index] = "\n\n".join(filter(None, evidence))
        return agreed(claims)

    def _claim(self, entry: Entry, index: int, following: list[Entry]) -> tuple[Claim, int]:
        """The entry's claim, and where its evidence starts in its text."""
        own_text = self._guide.criteria.texts[index]
        if _has_rival_awards(entry):
            message = "This row has different awards, and no column says which one stands."
            self._book.report("unclear-mark", entry.line, message, "Name the column that counts `Final`.")
        if usual := _by_the_contract(entry.text, own_text):
            return usual
        if own_text in entry.struck and own_text not in entry.text:
            return Claim("verdict", (ZERO,), "guess"), 0
        return self._by_any_notation(entry, index, following)

    def _by_any_notation(self, entry: Entry, index: int, following: list[Entry]) -> tuple[Claim, int]:
        own_text, points = self._guide.criteria.texts[index], self._guide.rubric.criteria[index].points
        marking, start = cut(entry, own_text, self._guide.criteria.sources[index])
        claim = read_claim(marking, points, own_text, self._rounds)
        start += claim.end
        # `(~~2~~ 1)` shows that the points were overwritten.
        if claim.style == "overwritten" and _strikes_out(entry, format_points(points)):
            claim.trust = "firm"
        if not marking.is_decided:
            claim = with_lines_below(claim, entry, following, points, self._rounds)
        if claim.trust == "firm" and _answers_a_negative(claim, own_text, marking.rest):
            claim.trust = "likely"
        return claim, start


def _by_the_contract(text: str, own_text: str) -> tuple[Claim, int] | None:
    """`(1/2) text`, with no more on its line, needs no weighing."""
    found = _CONTRACT.match(text)
    if not found or not text.startswith(own_text, found.end()):
        return None
    end = found.end() + len(own_text)
    ends_the_line = text[end : end + 2].lstrip(".:")[:1] in ("", "\n")
    return (Claim("number", (Decimal(found[1]),), "firm", Decimal(found[2])), end) if ends_the_line else None


def _has_rival_awards(row: Entry) -> bool:
    """Two graders' columns, beside the points."""
    awards = {cell.strip(BOLD) for cell in row.cells.get("award", ())}
    return "max" in row.cells and len({to_decimal(cell) for cell in awards if _NUMBER.fullmatch(cell)}) > 1


def _strikes_out(entry: Entry, points: str) -> bool:
    return entry.struck == points or any(cell.startswith(f"~~{points}~~") for cell in entry.block.cells)


def _answers_a_negative(claim: Claim, own_text: str, rest: str) -> bool:
    """`Does not guess: no` can mean that it did not."""
    return claim.style == "verdict" and bool(_NEGATIVE.match(own_text) and _YES_OR_NO.search(rest))


def _mark_as_read(entry: Entry, following: list[Entry]) -> None:
    entry.read_as = "criterion"
    for below in (*entry.descendants(), *following):
        below.read_as = "evidence"
