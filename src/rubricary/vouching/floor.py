"""A rubric that states another lowest score than corpus.yml does. Only corpus.yml can set one."""

import re
from collections.abc import Iterator
from decimal import Decimal

from rubricary.inference.proposals import Doubt, unclear
from rubricary.model.diagnostics import quoted
from rubricary.model.rubric import Rubric
from rubricary.model.value import format_points
from rubricary.notation.writer import IMPORTED
from rubricary.reading.inline import simplify

_SCORE = r"\b(?:score|total)s?"
_STATED = re.compile(
    rf"(?:{_SCORE} (?:\w+ )?(?:never|not|cannot|\w+n't) (?:\w+ )?(?:below|less than|lower than)"
    rf"|{_SCORE} (?:is |are )?floor(?:ed|s) at|\b(?:minimum|lowest) possible (?:score|total)(?: is|:))"
    r" (?P<floor>-?\d{1,6}(?:\.\d{1,6})?|zero)(?![\w%/]|\.\d| (?:to|for|in|on|per|out) )"
    rf"|{_SCORE} (?:can|may) (?:go|be|fall|drop) (?:negative|below (?:zero|0\b))"
)


def other_floor(text: str, rubric: Rubric, floor: Decimal | None) -> Iterator[Doubt]:
    """Above the criteria such words are the task's own, and on a scale they are its lowest level."""
    if not rubric.deductions or rubric.fact(IMPORTED) or any(each.least is not None for each in rubric.criteria):
        return
    lines, own = text.split("\n"), {each.line for each in rubric.criteria}
    headings = (number for number in range(min(own), 0, -1) if re.match(r"##? ", lines[number - 1]))
    for number in range(next(headings, min(own)), len(lines) + 1):
        if number not in own and (found := _STATED.search(simplify(lines[number - 1]))):
            stated = Decimal(found["floor"].replace("zero", "0")) if found["floor"] else None
            if stated != floor:
                setting = f"`floor: {'none' if stated is None else format_points(stated)}`"
                yield unclear(number, f"{quoted(found[0])} needs {setting} under `policy` in corpus.yml.")
