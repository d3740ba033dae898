"""The lines of a proposed reading: from inference, from an export, or from a grade's marks under an older rubric."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from typing import TypeVar

from msgspec.structs import replace

from rubricary.inference.proposals import Doubt, WorksheetProposal
from rubricary.model.corpus import Grade
from rubricary.model.records import GradeRecord, TaskRecord
from rubricary.model.rubric import UNCATEGORISED, Criterion, Deduction, Rubric
from rubricary.model.settings import Policy
from rubricary.model.worksheet import Mark, Ruling
from rubricary.notation.writer import marked_lines, scoring_lines
from rubricary.reading.numbers import NUMBER, to_decimal
from rubricary.reading.set_wide import with_set_wide
from rubricary.revisions.edits import carried, pair_up
from rubricary.scoring import score_marks
from rubricary.vouching.totals import stated_total
from rubricary.vouching.worksheets import Attempt

Item = TypeVar("Item", Criterion, Deduction)
Marks = tuple[Sequence[Mark], Sequence[Ruling]]

_OPEN = Ruling(undecided=True)
_LONGEST_QUOTE = 300
_QUOTE = re.compile(r"> line \d+: (.*)")
_TERMS = re.compile(r"\A- \([^)]*\)")
_LABEL = re.compile(r"^\W*\w?\d+(?:\.\d+)?[.)|]?\s")
_LONE_NUMBER = re.compile(rf"(?<![\w.]){NUMBER}(?!\w)")
_SUMS = ("no-total", "total-mismatch", "subtotal-mismatch", "category-sum", "rubric-sum", "wrong-task", "lost-rubric")


def rubric_lines(inferred: Rubric, doubts: Sequence[Doubt], source: Sequence[str]) -> list[str]:
    """A doubt about more than a sum may mean that every number was misread, so then all are left open."""
    criteria = [replace(each, guidance=_with_quote(each.guidance, each.line, source)) for each in inferred.criteria]
    rules = [replace(each, guidance=_with_quote(each.guidance, each.line, source)) for each in inferred.deductions]
    blank = Criterion("", UNCATEGORISED, "The first criterion", inferred.max, 0)
    unknown = any(doubt.kind not in _SUMS for doubt in doubts)
    return ["", *scoring_lines(criteria or [blank], rules, draft=True, unknown=unknown)]


def lines_again(reading: str, inferred: Rubric, source: Sequence[str]) -> list[str]:
    """A rubric's earlier reading, with its corrections, if the edit has left alone every line that it came from."""
    now = {_quoted(line): number for number, line in enumerate(source, 1)}
    quotes = {found[1] for found in _QUOTE.finditer(reading)}
    if not (quotes and {_quoted(source[each.line - 1]) for each in inferred.lines} <= quotes <= now.keys()):
        return []
    reading = _QUOTE.sub(lambda found: f"> line {now[found[1]]}: {found[1]}", reading.partition("\n## Scoring")[2])
    # Nothing shows that a line which was added by hand still holds.
    items = (item if _QUOTE.search(item) else _TERMS.sub("- (?)", item) for item in re.split(r"\n(?=- )", reading))
    return ["", "## Scoring" + "\n".join(items).rstrip()] if reading else []


def exported_rubric(record: TaskRecord, inferred: Rubric, set_wide: Sequence[str]) -> Rubric:
    """An export has no guidance and no lines, so those come from inference where it finds the same text."""
    known = {each.text: each for each in inferred.lines}
    shared = {rule.text for rule in with_set_wide([], set_wide)}

    def traced(item: Item) -> Item:
        twin = known.get(item.text)
        return replace(item, line=twin.line, guidance=twin.guidance) if twin else item

    criteria = (
        Criterion(each.key, each.category, each.text, each.points, 0, least=each.least, weight=each.weight)
        for each in record.criteria
    )
    rules = (
        Deduction(each.key, each.text, each.kind, each.points, 0, each.repeats, each.limit, each.set_wide)
        for each in record.deductions
        if each.text in known or each.text not in shared
    )
    return replace(inferred, criteria=tuple(map(traced, criteria)), deductions=tuple(map(traced, rules)))


def inferred_marks(attempt: Attempt, rubric: Rubric, source: Sequence[str]) -> Marks:
    """Where nothing vouches for them, the lines that inference most often misreads are left open."""
    proposal, kinds = attempt.proposal, {doubt.kind for doubt in attempt.doubts}
    if attempt.is_plain or not kinds:
        return proposal.marks, proposal.rulings
    marked, ruled = {each.line for each in proposal.marks}, {each.line for each in proposal.rulings}
    doubted = {*proposal.guessed_awards, *proposal.guessed_rulings}
    for doubt in (each for each in attempt.doubts if each.kind not in (*_SUMS, "missing-criterion")):
        # A doubt about another line, such as a table's header or a later regrade, may bear on any.
        doubted |= {doubt.line} if doubt.line in marked | ruled else ruled if "deduction" in doubt.kind else marked
    marks = [
        replace(mark, award=None) if mark.line in doubted or _has_rival(mark, criterion, source) else mark
        for criterion, mark in zip(rubric.criteria, proposal.marks, strict=True)
    ]
    used = marked | ruled | {each.line for each in proposal.sums}
    has_prose = any(line.strip()[:1] not in "#" for number, line in enumerate(source, 1) if number not in used)
    # A deduction or its count may stand in the grader's prose, which a total below the marks' would explain.
    may_hide_more = not kinds <= set(_SUMS) or (has_prose and _states_less(proposal, rubric))
    rulings = [
        replace(_OPEN, line=each.line)
        if each.line in doubted or (may_hide_more and (not each.line or (each.times and rule.repeats)))
        else each
        for rule, each in zip(rubric.deductions, proposal.rulings, strict=True)
    ]
    return marks, rulings


def _states_less(proposal: WorksheetProposal, rubric: Rubric) -> bool:
    score, total = score_marks(rubric, proposal.marks, proposal.rulings, Policy()), stated_total(proposal.sums)
    return total is not None and (total.value is None or score.value is None or total.value < score.value)


def _has_rival(mark: Mark, criterion: Criterion, source: Sequence[str]) -> bool:
    """Whether its line holds another number that could be the award."""
    line = _LABEL.sub("", source[mark.line - 1]) if mark.line else ""
    others = _numbers(line) - _numbers(criterion.text) - {mark.award, criterion.points}
    return any(not criterion.fault_in(each) for each in others)


def _numbers(text: str) -> set[Decimal]:
    return set(map(to_decimal, _LONE_NUMBER.findall(text)))


def exported_marks(record: GradeRecord, task: TaskRecord, rubric: Rubric, proposal: WorksheetProposal) -> Marks:
    then, marked = record.marked_against or task, record.marked_against or record
    pairs = zip(then.criteria, marked.awards or (), strict=False)
    awards, rules = {(each.key, each.points): award for each, award in pairs}, {rule.key for rule in then.deductions}
    marks = [
        Mark(awards.get((each.key, each.points)), mark.line)
        for each, mark in zip(rubric.criteria, proposal.marks, strict=True)
    ]
    rulings = [
        Ruling(marked.applied.get(rule.key, 0), ruling.line, undecided=rule.key not in rules)
        for rule, ruling in zip(rubric.deductions, proposal.rulings, strict=True)
    ]
    return marks, rulings


def carried_marks(grade: Grade, old: Rubric, new: Rubric) -> Marks:
    """A line that is left open quotes the mark of the line that it was, if any."""
    sheet = grade.worksheet
    assert sheet
    marks, rulings = carried(sheet, old, new)
    lines = [*(each.line for each in sheet.marks), *(each.line for each in sheet.rulings)]
    pairs = (*pair_up(old.criteria, new.criteria), *pair_up(old.deductions, new.deductions))
    was = {now: lines[old.lines.index(then)] for then, now in pairs if then and now}
    return (
        [replace(mark, line=mark.line or was.get(each, 0)) for each, mark in zip(new.criteria, marks, strict=True)],
        [replace(own, line=own.line or was.get(each, 0)) for each, own in zip(new.deductions, rulings, strict=True)],
    )


def worksheet_lines(rubric: Rubric, marks: Marks, source: Sequence[str]) -> Iterator[str]:
    quoted_marks = [replace(each, evidence=_with_quote("", each.line, source)) for each in marks[0]]
    quoted_rulings = [replace(each, evidence=_with_quote("", each.line, source)) for each in marks[1]]
    return marked_lines(rubric, quoted_marks, quoted_rulings)


def _with_quote(text: str, line: int, source: Sequence[str]) -> str:
    quote = f"> line {line}: {_quoted(source[line - 1])}" if 0 < line <= len(source) else ""
    return "\n".join(filter(None, (text, quote)))


def _quoted(line: str) -> str:
    return line.strip()[:_LONGEST_QUOTE].rstrip().replace("<!--", "<!-")
