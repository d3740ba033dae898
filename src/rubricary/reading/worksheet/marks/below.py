"""Marks that stand under their criterion's line, or are written more than once."""

import re
from dataclasses import replace
from decimal import Decimal

from rubricary.reading.worksheet.claims import ZERO, Claim, Marking, read_claim
from rubricary.reading.worksheet.clusters import clusters
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.notations import NUMERIC, POINTERS
from rubricary.reading.worksheet.questions import Trust
from rubricary.reading.worksheet.rounds import Rounds

_MOST_LINES, _LABEL_REACH = 20, 60
_WORD = re.compile(r"\w")

# The styles that give a number, those that give no award, and those that are too slight to be a mark in the evidence.
_NUMBERED = ("number", "overwritten")
_UNMARKED = ("bare", "empty", "undefined")
_SLIGHT = ("bare", "loose")


def agreed(claims: list[Claim]) -> Claim:
    """One claim for a mark that is written more than once. Numbers outrank verdicts, and verdicts empty boxes."""
    marked = [claim for claim in claims if claim.style not in ("bare", "empty")] or claims
    marked = [claim for claim in marked if claim.style == "number"] or marked
    options = tuple(dict.fromkeys(option for claim in marked for option in claim.options))
    if len(marked) > 1 and len(options) > 1:
        return Claim(marked[0].style, options, "guess", marked[0].out_of)
    return marked[0]


def with_lines_below(claim: Claim, entry: Entry, following: list[Entry], points: Decimal, rounds: Rounds) -> Claim:
    """The claim of a criterion's own line, unless a line under it has a better one."""
    texts = _texts_below(claim, entry, following)[:_MOST_LINES]
    labelled = _read([text for text in texts if _opens_with_label(text)], points, rounds)
    if marks := [each for each in labelled if each.style not in _SLIGHT]:
        return _merged(claim, marks)
    found = labelled if claim.style in _NUMBERED else _read(texts, points, rounds)
    if (award := _sum_of_parts(found, points)) is not None:
        return Claim("number", (award,), "likely", claim.out_of)
    marks = _unlabelled_marks(claim, found, points)
    return _merged(claim, marks) if marks else claim


def _texts_below(claim: Claim, entry: Entry, following: list[Entry]) -> list[str]:
    if entry.cells:
        return entry.cells.get("note", []) if claim.style in _UNMARKED else []
    return [each.text for each in (*entry.below, *following) if each.block.kind != "code" and not each.block.header]


def _read(texts: list[str], points: Decimal, rounds: Rounds) -> list[Claim]:
    return [read_claim(Marking([], text), points, "", rounds) for text in texts]


def _opens_with_label(text: str) -> bool:
    """`Awarded: 1` and `→ pass`, but not `gives 2 examples`."""
    found = clusters(text[:_LABEL_REACH])
    if not found or found[0].tokens[0].kind not in POINTERS or _WORD.search(text, 0, found[0].start):
        return False
    return found[0].closed or not found[0].has(*NUMERIC)


def _sum_of_parts(found: list[Claim], points: Decimal) -> Decimal | None:
    """`1/1` and `0/1` under a criterion of 2 points."""
    parts = [(each.options[0], each.out_of) for each in found if each.options and each.out_of and each.out_of < points]
    if len(parts) > 1 and sum(out_of for _, out_of in parts) == points:
        return sum((award for award, _ in parts), ZERO)
    return None


def _unlabelled_marks(claim: Claim, found: list[Claim], points: Decimal) -> list[Claim]:
    """The less that the criterion's own line says, the less it takes for a line under it to be the mark."""
    if claim.style in _NUMBERED:
        return []
    explicit = [each for each in found if each.style == "number" and each.trust == "firm" and each.out_of == points]
    if claim.style not in _UNMARKED:
        return [each for each in explicit if _opens_its_line(each)] or _less_than_ticked(claim, found[:1])
    # A chance `true` or `fine` at the end of the evidence does not tick an empty box.
    closing = [each for each in found[-1:] if claim.style != "empty" or each.style == "number"]
    concluding = [each for each in closing if each.concludes and each.out_of in (None, points)]
    return explicit or concluding or _possible_marks(claim, found, points)


def _less_than_ticked(claim: Claim, first: list[Claim]) -> list[Claim]:
    """`1 only: no source`, straight under a ticked box."""
    numbers = [each for each in first if each.style == "number" and _opens_its_line(each) and each.out_of is None]
    fitting = [each for each in numbers if each.options < claim.options and any(each.options)]
    return [replace(each, trust="likely") for each in fitting if each.options[0] * 4 % 1 == 0]


def _possible_marks(claim: Claim, found: list[Claim], points: Decimal) -> list[Claim]:
    marks = [each for each in found if _could_be_the_mark(each, points)]
    return [replace(each, trust=_trust(each, claim, has_rivals=len(marks) > 1)) for each in marks]


def _could_be_the_mark(mark: Claim, points: Decimal) -> bool:
    fits = mark.out_of in (None, points) and all(award <= points for award in mark.options[:1])
    return fits and mark.style not in _SLIGHT and (mark.style == "number" or _opens_its_line(mark))


def _trust(mark: Claim, claim: Claim, *, has_rivals: bool) -> Trust:
    if has_rivals or (claim.style == "empty" and mark.style == "number" and mark.options != claim.options):
        return "guess"
    return mark.trust if _opens_its_line(mark) else "likely"


def _opens_its_line(mark: Claim) -> bool:
    return mark.end > 0


def _merged(claim: Claim, marks: list[Claim]) -> Claim:
    """A number below outranks a verdict above, and has to agree with a number above."""
    numbers = [each for each in marks if each.style == "number"]
    own = [claim] if claim.style in _NUMBERED else []
    chosen = agreed(own + (numbers or marks))
    chosen.out_of = chosen.out_of or claim.out_of
    return chosen if numbers or claim.style in ("bare", "empty", "pending") else claim
