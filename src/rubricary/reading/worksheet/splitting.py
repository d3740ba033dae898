"""Lines that mark several criteria: `lockfile 6/6, ignore file 3/3`, `C1 and C2: zero`, `1-6 all yes`."""

import re
from collections.abc import Iterator

from rubricary.reading.numbers import NUMBER, NUMBER_OR_WORD
from rubricary.reading.outline import Block
from rubricary.reading.worksheet.clusters import NUMERIC, VERDICTS, clusters
from rubricary.reading.worksheet.entries import Entry, line_entry, numbered
from rubricary.reading.worksheet.figures import is_sum_line
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.zones import category_named

_OUTSIDE = r"(?![^()]{0,200}\))"
_BREAK = re.compile(
    rf"(?:[,;]\s+|\.\*{{0,2}}\s+|\s+[·•|/]\s+|\s+(?=[✅❌✓✗✔✘]\ufe0f?\s?[A-Za-z]?\d)|\s+and\s+(?=\S+ \S*\d)){_OUTSIDE}"
)
_CODE = r"#?([A-Za-z]{0,2}\d{1,2}(?:\.\d)?)"
_SEVERAL = re.compile(
    rf"\W*{_CODE}(?: ?(?P<range>[-–]|to) ?|(?:(?:, ?| and | & | ?\+ ?){_CODE})*?(?:, ?| and | & | ?\+ ?)){_CODE}[.:)]?\s+"
)
_IN_WORDS = re.compile(
    rf"(?i)(?:{NUMBER_OR_WORD}|\bno|\bfull) (?:points?|marks?|credit)\b(?! of|, \d)(?: of (?:the )?{NUMBER})?"
)
_CATEGORY = re.compile(r"\W*([^\W\d][\w &/-]{1,40}?)(?: \([^()]{1,12}\))?\W{0,2}(?:[:.]| [-–—])\W{0,2}\s")


def one_mark_each(entries: list[Entry], guide: Guide) -> list[Entry]:
    split: list[Entry] = []
    for entry in entries:
        can_split = entry.block.kind in ("text", "item") and not entry.below and not is_sum_line(entry)
        pieces = list(_pieces(entry.block, entry.markdown, guide))[:200] if can_split else []
        if len(pieces) < 2:
            split.append(entry)
            continue
        for piece in pieces:
            part = line_entry(
                entry.block, entry.lines, piece, guide.labels, entry.block.ordinal if piece is pieces[0] else ""
            )
            part.parent, part.is_piece = entry.parent, True
            split.append(part)
    return numbered(split)


def _up_to_each_mark(paragraph: str) -> list[str]:
    """A category's paragraph, cut after each `2 points`: one stretch for each criterion, if it keeps their order."""
    ends = [found.end() for found in _IN_WORDS.finditer(paragraph)]
    return [paragraph[start:end].strip(" ,.;)") + "." for start, end in zip([0, *ends], ends, strict=False)]


def _pieces(block: Block, markdown: str, guide: Guide) -> Iterator[str]:
    labels = [criterion.label or str(number) for number, criterion in enumerate(guide.rubric.criteria, 1)]
    if several := _SEVERAL.match(markdown):
        codes = [code.lower() for code in re.findall(_CODE, several[0])]
        if all(code in labels for code in codes):
            codes = labels[labels.index(codes[0]) : labels.index(codes[-1]) + 1] if several["range"] else codes
            verdict = re.sub(r"^(?:all|both)\b\W*", "", markdown[several.end() :])
            yield from (f"{code}) {verdict}" for code in codes)
            return
    category = _CATEGORY.match(markdown)
    if category and (index := category_named(category[1].lower(), guide)) is not None:
        yield category[1]
        markdown = markdown[category.end() :]
        members = guide.members(index)
        if len(stretches := _up_to_each_mark(markdown)) == len(members):
            yield from (f"#{member + 1} {stretch}" for member, stretch in zip(members, stretches, strict=True))
            return
    pieces: list[str] = []
    for clause in _BREAK.split(markdown):
        entry = line_entry(block, [], clause, guide.labels)
        is_marked = any(cluster.closed and cluster.has(*NUMERIC, *VERDICTS) for cluster in clusters(entry.text))
        is_named = entry.label or max(guide.criteria.resemblance(entry.text).values(), default=0) >= 0.25
        is_fraction = any(
            cluster.last and cluster.has("fraction") and cluster.start for cluster in clusters(entry.text)
        )
        if pieces and not (is_marked and (is_named or is_fraction)) and not (entry.label and not entry.label.isdigit()):
            pieces[-1] += f", {clause}"
        else:
            pieces.append(clause)
    yield from pieces
