"""A short cut for the notation that `new-round` writes, many times quicker than the four stages.

It takes only a worksheet in which every line is expected and nothing needs reporting, and leaves any other to them.
"""

import re
from decimal import Decimal
from textwrap import dedent

from rubricary.model.rubric import Rubric
from rubricary.model.settings import Policy
from rubricary.model.value import format_points
from rubricary.model.worksheet import Mark, Ruling, Worksheet
from rubricary.reading.dates import find_date
from rubricary.reading.inline import plain, unlinked
from rubricary.scoring import score

_NUMBER = r"[0-9]{1,6}(?:\.[0-9]{1,6})?"
# A line at the margin, and the indented lines under it.
_LINE = re.compile(r"^(\S.*)((?:\n+  .*)*)", re.MULTILINE)
_MARK = re.compile(rf"- \(({_NUMBER}|\?)/({_NUMBER})\) (.*)")
_RULING = re.compile(r"- \[([ x])\] (.*?)(?: [×x]([1-9][0-9]{0,3}))?")
_TOTAL = re.compile(rf"Total: ({_NUMBER}|\?)/({_NUMBER})")
_DETAIL = re.compile(r"(?:- )?(Model|Grader|Date): ([^·|•]{1,79})|<!-- rubric-(fingerprint): ([0-9a-f]{12}) -->")
_COULD_COUNT = re.compile(
    r"(?im)\d|[:=<½]|total|fail|zero|out of|dock|deduct|minus|penal|disqual|subtract| off\b|knock|^\s*[-*+|>\[(]"
)
_UNUSUAL = re.compile(
    r"[\t•]|\n \S|\n  +(?:[×x] ?\d|\d ?[×x] |#|\W*(?i:twice|thrice|\w+ times)\b)|\b(?:so|makes?|full) [-−–]\d"
)


class _UnusualError(Exception):
    """The worksheet needs the whole reader."""


class UsualNotation:
    """The lines to expect in the worksheets of one rubric."""

    def __init__(self, task: str, rubric: Rubric, policy: Policy) -> None:
        self.rubric, self.policy = rubric, policy
        self.title = re.compile(rf"# {re.escape(task)}(?: — (?:{re.escape(rubric.title)}|[\w.-]{{1,24}}))?")
        self.criteria = {unlinked(criterion.text): index for index, criterion in enumerate(rubric.criteria)}
        self.rules = {unlinked(rule.source): index for index, rule in enumerate(rubric.deductions)}
        self.headings = {f"{each.name} ({format_points(each.max)})" for each in rubric.categories}
        self.headings |= {f"Scoring ({format_points(rubric.max)} points)", "Automatic deductions"}

    def read(self, text: str, path: str) -> Worksheet | None:
        try:
            return _Sheet(self, text).finish(path)
        except _UnusualError:
            return None


class _Sheet:
    def __init__(self, usual: UsualNotation, text: str) -> None:
        self._usual = usual
        self._marks: dict[int, Mark] = {}
        self._rulings: dict[int, Ruling] = {}
        self._details: dict[str, str] = {}
        self._stated: Decimal | None = None
        self._stated_line = 0
        self._notes = ""
        _expect(not text.startswith(" ") and not _UNUSUAL.search(text))
        number, position = 1, 0
        for found in _LINE.finditer(text):
            number += text.count("\n", position, found.start())
            position = found.start()
            if not self._take(found[1].rstrip(), dedent(found[2]).strip() if found[2] else "", number):
                self._notes = text[position:].strip()
                _expect(not _COULD_COUNT.search(self._notes))
                break

    def _take(self, line: str, evidence: str, number: int) -> bool:
        """Whether the line is one of the skeleton's. The first that is not starts the notes."""
        usual = self._usual
        if mark := _MARK.fullmatch(line):
            index = usual.criteria.get(mark[3], -1)
            award, out_of = (None if mark[1] == "?" else Decimal(mark[1])), Decimal(mark[2])
            _expect(index == len(self._marks) and (award or 0) <= out_of == usual.rubric.criteria[index].points)
            self._marks[index] = Mark(award, number, evidence)
        elif ruling := _RULING.fullmatch(line):
            index = usual.rules.get(ruling[2], -1)
            _expect(index >= 0 and index not in self._rulings)
            self._rulings[index] = Ruling(int(ruling[3] or 1) if ruling[1] == "x" else 0, number, evidence)
        elif evidence:
            return False
        elif total := _TOTAL.fullmatch(line):
            _expect(not self._stated_line and Decimal(total[2]) == usual.rubric.max)
            self._stated, self._stated_line = (None if total[1] == "?" else Decimal(total[1])), number
        elif detail := _DETAIL.fullmatch(line):
            value = plain(detail[2] or detail[4])
            self._details.setdefault(detail[1] or detail[3], "" if value == "?" else value)
        else:
            is_heading = line.startswith("##") and line.lstrip("# ") in usual.headings
            return is_heading or (number == 1 and bool(usual.title.fullmatch(line)))
        return True

    def finish(self, path: str) -> Worksheet:
        rubric = self._usual.rubric
        _expect(len(self._marks) == len(rubric.criteria) and len(self._rulings) == len(rubric.deductions))
        marks = tuple(self._marks.values())
        rulings = tuple(self._rulings[index] for index in range(len(self._rulings)))
        times = [ruling.times for ruling in rulings]
        if self._stated is not None:
            _expect(self._stated == score(rubric, [mark.award for mark in marks], times, self._usual.policy).value)
        model, grader, date, fingerprint = (
            self._details.get(k, "") for k in ("Model", "Grader", "Date", "fingerprint")
        )
        stated_line = 0 if self._stated is None else self._stated_line
        date = find_date(date) or date
        return Worksheet(
            path, True, marks, rulings, self._stated, stated_line, self._notes, model, grader, date, fingerprint
        )


def _expect(condition: bool) -> None:
    if not condition:
        raise _UnusualError
