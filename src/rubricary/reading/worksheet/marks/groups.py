"""Criteria that are sorted under their verdict: `Earned in full`, `Missed`."""

import re
from decimal import Decimal

from rubricary.reading.inline import BOLD
from rubricary.reading.worksheet.claims import ZERO, Claim
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.questions import Notebook

_CREDIT = r"(?:marks|credit|points)"
_WON = r"(?:earned|met|awarded|passed|achieved)"
_GROUP = re.compile(
    r"(?:[a-z ]{1,30} \()?\W*"  # `what went well (full points)`
    rf"(?:(?P<full>(?:fully )?{_WON}(?: in full)?|full(?: {_CREDIT})?|in full|pass|hits?|got(?: it)?)"
    rf"|(?P<none>not {_WON}|missed|misses|failed|unmet|zero|nothing|no {_CREDIT})"
    rf"|(?P<half>half(?: {_CREDIT})?)"
    rf"|(?:{_WON} )?(?:in )?part(?:ly|ial|ially)?(?: {_CREDIT}| {_WON})?)"
    r"\W*(?:\([^()]{0,20}\)\W*)?"
)
_LONGEST_CAPTION = 70


def names_a_group(entry: Entry) -> bool:
    is_set_off = entry.block.kind == "heading" or entry.block.after_gap or entry.text.rstrip(BOLD).endswith(":")
    return is_set_off and len(entry.text) < _LONGEST_CAPTION and bool(_GROUP.fullmatch(entry.text))


def take_from_groups(claims: dict[int, Claim], entries: list[Entry], guide: Guide, book: Notebook) -> None:
    """A line with no mark of its own takes its group's. One caption alone is likelier to be the grade's verdict."""
    marked = {book.sources["award", index]: index for index in claims}
    groups: dict[Entry, list[int]] = {}
    members: list[int] = []
    for entry in entries:
        if entry in marked:
            members.append(marked[entry])
        elif not entry.read_as and names_a_group(entry):
            members = groups[entry] = []
        elif entry.block.kind == "heading" or entry.zone != "marks":
            members = []
    if sum(map(bool, groups.values())) < 2:
        return
    for caption, members in groups.items():
        for index in members:
            claims[index] = _in_group(claims[index], caption, guide.rubric.criteria[index].points)


def _in_group(own: Claim, caption: Entry, points: Decimal) -> Claim:
    found = _GROUP.fullmatch(caption.text)
    award = {"full": points, "none": ZERO, "half": points / 2}.get(found.lastgroup or "") if found else None
    if award is None:
        return Claim("undefined") if own.style == "bare" else own
    if own.style == "bare" or own.options[:1] == (award,):
        return Claim("verdict", (award,), out_of=own.out_of)
    return Claim("verdict", (award, *own.options), "guess", own.out_of)
