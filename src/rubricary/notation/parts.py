"""A rubric as its headings, each with its terms and the lines under it, and which of them are its scoring section."""

import re
from typing import NamedTuple

from rubricary.notation.lines import BULLET, Line, lines_of
from rubricary.notation.terms import Terms, read_level, read_terms, split_terms
from rubricary.reading.inline import plain

SECTION = re.compile(r"(?:\w+ )?(?:scoring|criteria|rubric)(?: \w+)?", re.IGNORECASE)
ITEM = re.compile(rf"(?:{BULLET}|(?P<ordinal>\d{{1,3}})[.)] +)(?:\((?P<slot>[^()]{{1,60}})\) +)?(?P<text>.+)")

_HEADING = re.compile(r"(#{1,6}) +(?:\d{1,2}[.)] +)?(.*)")
_BOLD_HEADING = re.compile(r"\*\*(?:\d{1,2}[.)] +)?([^*]{1,200})\*\*( \([^()]{1,60}\))?")
_BOLD_DEPTH = 7
_WEIGHT_LINE = re.compile(rf"(?:{BULLET})?[*_]*(weight\b.{{1,20}}?)\.?", re.IGNORECASE)


class Part(NamedTuple):
    depth: int
    name: str
    terms: Terms
    number: int
    lines: list[Line]


def parts_of(text: str) -> list[Part]:
    """A bold line with a scale is a heading too, and a line that only gives a weight belongs to its heading."""
    parts = [Part(0, "Scoring", Terms(), 0, [])]
    for line in lines_of(text):
        last = parts[-1]
        if line.is_code:
            last.lines.append(line)
        elif heading := _HEADING.fullmatch(line.text):
            name, terms = split_terms(heading[2])
            parts.append(Part(len(heading[1]), plain(name), terms, line.number, []))
        elif bold := _bold_heading(line):
            parts.append(bold)
        elif last.depth > 1 and not last.terms.weight and (weighted := _with_weight(line, last.terms)):
            parts[-1] = last._replace(terms=weighted)
        else:
            last.lines.append(line)
    return parts


def scoring_section(text: str) -> tuple[str, range]:
    """The section alone, line for line, and its lines. With no heading of its own, it starts at a scale or weight."""
    parts = [part for part in parts_of(text) if part.depth]
    below_title = [part for part in parts if 1 < part.depth < _BOLD_DEPTH]
    first = next((part for part in below_title if SECTION.fullmatch(part.name)), None)
    first = first or next((part for part in below_title if part.terms.least is not None or part.terms.weight), None)
    if first is None:
        return "", range(0)
    lines = text.split("\n")
    outside = (part for part in parts if part.number > first.number and part.depth <= first.depth)
    end = next((part.number for part in outside if part.terms == Terms()), len(lines) + 1)
    return "\n" * (first.number - 1) + "\n".join(lines[first.number - 1 : end - 1]), range(first.number, end)


def is_prose(line: Line) -> bool:
    return not (ITEM.fullmatch(line.text) or line.text.startswith("|") or read_level(line.text))


def _bold_heading(line: Line) -> Part | None:
    bold = _BOLD_HEADING.fullmatch(line.text)
    name, terms = split_terms(bold[1] + (bold[2] or "")) if bold else ("", Terms())
    return None if terms.least is None else Part(_BOLD_DEPTH, plain(name), terms, line.number, [])


def _with_weight(line: Line, terms: Terms) -> Terms | None:
    found = None if line.below else _WEIGHT_LINE.fullmatch(line.text)
    weighted = found and read_terms(found[1].replace("*", ""), terms)
    return weighted if weighted and weighted.weight else None
