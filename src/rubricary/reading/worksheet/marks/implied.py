"""Marks for criteria that have no line of their own."""

import re
from decimal import Decimal
from typing import NamedTuple

from rubricary.reading.worksheet.claims import ZERO, Claim, Marking, read_claim
from rubricary.reading.worksheet.entries import Entry, split_name
from rubricary.reading.worksheet.figures import added_terms
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.markings import cut
from rubricary.reading.worksheet.questions import Notebook
from rubricary.reading.worksheet.rounds import Rounds

_REST_IN_FULL = re.compile(
    r"\b(?:rest|else|others?|unlisted|not (?:here|listed))\b[^.]{0,30}\b(?:full|everything|met|pass)"  # `the rest pass`
    r"|\bfull \w+ (?:apart|except|on all|on whatever|on (?:any|every)thing)|\bin full except"  # `full marks except`
    r"|\b(?:losses|exceptions) only|\bonly (?:the losses|what it|where)"  # `losses only`
    r"|\bnothing lost\b|\ball criteria (?:met|pass)"
)


# `C1 full, C2 zero`: the first verdict is not the whole category's.
_SEVERAL_CODES = re.compile(r"^\W*(?:[\d.]+\W+)?([a-z]{1,2})\d\b.{1,200}?\b\1\d\b")


class _Worth(NamedTuple):
    """The points of a category's criteria."""

    each: list[Decimal]
    total: Decimal


def take_from_categories(
    claims: dict[int, Claim], entries: list[Entry], guide: Guide, rounds: Rounds, book: Notebook
) -> None:
    """`Tool use: 1/2` marks a category's only criterion; so do full marks, no marks and `2 + 1` for several."""
    unmarked = _unmarked_categories(claims, guide)
    for entry in entries:
        if entry.read_as or not isinstance(entry.heads, int) or entry.heads not in unmarked:
            continue
        shared = _shared_out(entry, unmarked[entry.heads], rounds)
        pairs = list(zip(guide.members(entry.heads), shared, strict=False))
        if pairs and all(_leaves_room(claims.get(index), claim) for index, claim in pairs):
            del unmarked[entry.heads]
            for index, claim in pairs:
                claims[index] = claim
                book.sources.setdefault(("award", index), entry)


def _unmarked_categories(claims: dict[int, Claim], guide: Guide) -> dict[int, _Worth]:
    overwrites = any(claim.style == "overwritten" for claim in claims.values())
    unmarked = {}
    for category in set(guide.category_of):
        members = guide.members(category)
        if _are_unmarked(members, claims, overwrites=overwrites):
            points = [guide.rubric.criteria[index].points for index in members]
            unmarked[category] = _Worth(points, sum(points, ZERO))
    return unmarked


def _are_unmarked(members: list[int], claims: dict[int, Claim], *, overwrites: bool) -> bool:
    """To a grader who `overwrites` the points, a line that is left bare is marked in full."""
    return any(index not in claims or (claims[index].style == "bare" and not overwrites) for index in members)


def _leaves_room(own: Claim | None, shared: Claim) -> bool:
    """Whether a criterion's own line, if it has one, says nothing against its share."""
    return own is None or own.style == "bare" or (own.options == shared.options and own.style != "number")


def _shared_out(entry: Entry, worth: _Worth, rounds: Rounds) -> list[Claim]:
    """A claim for each of the category's criteria, or none if its line does not say who earned what."""
    marking = cut(entry)[0] if entry.cells else Marking([], split_name(entry.text)[1])
    claim = read_claim(marking, worth.total, "", rounds)
    count = len(worth.each)
    if count == 1:
        return [] if claim.style == "bare" else [claim]
    if awards := added_terms(marking.rest):
        return [Claim("number", (award,), "likely") for award in awards] if len(awards) == count else []
    if not _is_all_or_nothing(claim, worth.total) or _SEVERAL_CODES.search(marking.rest):
        return []
    # `Facts: 5` may be only the category's points. `Facts: 5/5` and `Facts: full marks` are not.
    trust = claim.trust if claim.out_of or claim.style != "number" else "likely"
    return [Claim("number", (points if claim.options[0] else ZERO,), trust) for points in worth.each]


def _is_all_or_nothing(claim: Claim, most: Decimal) -> bool:
    is_plain = claim.style in ("number", "verdict", "tick") and claim.trust != "guess"
    return is_plain and claim.options[0] in (ZERO, most) and claim.out_of in (None, most)


def take_rest_in_full(claims: dict[int, Claim], entries: list[Entry], guide: Guide, book: Notebook) -> None:
    """A grader may list only the losses, and say that the rest is in full."""
    criteria = guide.rubric.criteria
    unlisted = [index for index in range(len(criteria)) if index not in claims]
    if not unlisted or any(claim.options == (criteria[index].points,) for index, claim in claims.items()):
        return
    if says_so := next((entry for entry in entries if not entry.read_as and _REST_IN_FULL.search(entry.text)), None):
        for index in unlisted:
            claims[index] = Claim("number", (criteria[index].points,), "guess")
            book.sources["award", index] = says_so
