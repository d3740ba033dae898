"""A note that changes a mark, and leaves its line as it was: `Edit: C2 should be 0.5`."""

import re

from rubricary.reading.numbers import NUMBER, to_decimal
from rubricary.reading.worksheet.claims import Claim
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.guide import Guide

_CORRECTION = re.compile(
    r"(?<![\w.])(?P<label>[a-z]{1,3}-?\d{1,2}|\d{1,2}[a-h]|\d\.\d)\W{0,2} "
    r"(?:should (?:be|read|have been)|is now|(?:changed|revised|raised|lowered|corrected|regraded) (?:to|as))"
    rf" \W?(?P<award>{NUMBER})(?! ?[a-z]{{2}}(?<!no))"
)


def doubt_corrected(claims: dict[int, Claim], entries: list[Entry], guide: Guide) -> None:
    """Only the total can tell whether the note stands."""
    criteria = guide.rubric.criteria
    notes = (entry.text for entry in entries if not entry.read_as and not entry.is_inert)
    awards = {found["label"]: to_decimal(found["award"]) for note in notes for found in _CORRECTION.finditer(note)}
    for index, claim in claims.items():
        award = awards.get(criteria[index].label)
        if award is not None and award <= criteria[index].points and claim.options and award not in claim.options:
            claims[index] = Claim("number", (award, *claim.options), "guess", claim.out_of)
