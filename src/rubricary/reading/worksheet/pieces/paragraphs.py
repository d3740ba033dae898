"""Finding the paragraphs that mark a whole category, and giving each of its criteria a line."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from rubricary.model.rubric import Criterion
from rubricary.model.value import format_points
from rubricary.reading.inline import simplify
from rubricary.reading.numbers import NUMBER, to_decimal
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.pieces.shares import Share, coded_in, shares_in

_MOST_LINES, _LONGEST_HEADING = 20, 60

_OPENING = re.compile(
    r"\W*(?:(?:\d|[A-H]|[IVX]{1,4})[.)] |(?:On|Under|For|In) (?:the )?)?"
    r"(?P<name>[^\W\d][\w &/-]{0,40}?)(?: [(\[][^()]{1,12}[)\]])?"  # `Facts (5)`
    r"(?:"
    r"(?:\W{0,2}[:.]| [-–—]| is| comes to| gets| earns)?\W{0,2} "
    rf"(?:(?P<full>[Ff]ull marks(?! for))|(?P<n>{NUMBER})(?:/| (?:out )?of )(?P<of>{NUMBER}))"
    r"\W{0,3}(?:\s|$)"  # `: 4 of 5.`
    r"|\W{0,2}(?:[:.,]| [-–—])\W{0,2}\s"
    r")"
)


class Opening(NamedTuple):
    """The words that name a category at the start of a line, with any subtotal; and what follows them."""

    category: int
    head: str
    paragraph: str
    is_in_full: bool


def opening_of(markdown: str, guide: Guide) -> Opening | None:
    found = _OPENING.match(markdown)
    category = guide.categories.named(simplify(found["name"])) if found else None
    if found is None or category is None:
        return None
    most = guide.rubric.categories[category].max
    name = guide.rubric.categories[category].name
    if found["of"] and to_decimal(found["of"]) != most:
        return Opening(category, name, markdown[found.start("n") :], is_in_full=False)
    head = f"{name}: {found['n']}/{found['of']}" if found["n"] else name
    is_in_full = bool(found["full"]) or (bool(found["n"]) and to_decimal(found["n"]) == most)
    is_the_only_mark = found["n"] and len(guide.members(category)) == 1
    return Opening(category, head, markdown[found.start("n") if is_the_only_mark else found.end() :], is_in_full)


def with_whole_paragraphs(entries: list[Entry], guide: Guide) -> list[Entry]:
    """A category's paragraph can be wrapped between its sentences."""
    kept: list[Entry] = []
    entries = list(_with_coded_paragraphs(entries, guide))
    opener: Entry | None = None
    for entry in entries:
        is_plain = _is_plain(entry)
        opens = is_plain and opening_of(entry.markdown, guide) is not None
        goes_on = is_plain and not (opens or entry.block.after_gap)
        if opener and goes_on and len(opener.lines) < _MOST_LINES:
            opener.markdown += f"\n{entry.markdown}"
            opener.lines = [*opener.lines, entry.block]
            continue
        opener = entry if opens and len(entry.markdown) > _LONGEST_HEADING else None
        kept.append(entry)
    return kept


def _with_coded_paragraphs(entries: list[Entry], guide: Guide) -> Iterator[Entry]:
    """So can one that marks criteria by their codes."""
    for lines in _paragraphs(entries):
        whole = "\n".join(line.markdown for line in lines)
        if len(lines) > 1 and coded_shares(lines[0], whole, guide):
            lines[0].markdown, lines[0].lines = whole, [line.block for line in lines]
            del lines[1:]
        yield from lines


def _paragraphs(entries: list[Entry]) -> list[list[Entry]]:
    paragraphs: list[list[Entry]] = []
    for above, entry in zip([None, *entries], entries, strict=False):
        goes_on = above is not None and _is_plain(above) and _is_plain(entry) and not entry.block.after_gap
        if goes_on and len(paragraphs[-1]) < _MOST_LINES:
            paragraphs[-1].append(entry)
        else:
            paragraphs.append([entry])
    return paragraphs


def _is_plain(entry: Entry) -> bool:
    return entry.block.kind == "text" and not entry.below and entry.parent is None


def coded_shares(first: Entry, paragraph: str, guide: Guide) -> list[Share]:
    """`It names the range, so (a) gets both marks. Nothing for (b).`"""
    if first.label or len(first.markdown) <= _LONGEST_HEADING:
        return []
    members = coded_in(paragraph, guide.rubric.criteria)
    return shares_in(paragraph, members) if len(members) > 1 else []


def criteria_of(opening: Opening, guide: Guide) -> dict[int, Criterion]:
    return {index: guide.rubric.criteria[index] for index in guide.members(opening.category)}


def shares_of(opening: Opening, guide: Guide) -> list[Share]:
    members = criteria_of(opening, guide)
    if not opening.is_in_full:
        shares = shares_in(opening.paragraph, members)
        return [] if any(_names_another(share, set(members), guide) for share in shares) else shares
    words = [opening.paragraph, *[""] * (len(members) - 1)]
    return [Share(index, members[index].points, each, True) for index, each in zip(members, words, strict=True)]


def _names_another(share: Share, members: set[int], guide: Guide) -> bool:
    """Whether the grader may have gone through the criteria in another order."""
    named = members & guide.criteria.resemblance(simplify(share.words)).keys()
    return not share.is_plain and bool(named) and share.criterion not in named


def line_of(share: Share, guide: Guide) -> str:
    return (
        f"[{format_points(share.award)}/{format_points(guide.rubric.criteria[share.criterion].points)}] {share.words}"
    )
