"""A worksheet in any layout, read against its rubric.

1. `layout` turns the outline and its `tables` into `entries`, and tells the marks' part from the deductions'.
2. `listed` takes the entries that are a deduction's own line.
3. `marks` pairs the others with the criteria (`aligning`), and reads their `awards`.
4. What is left holds the grader's `sums`, and `mentions` of deductions. `rulings` weighs all that was said of each.
5. `leftovers` doubts what may still bear on the score.

Each stage has one reading, and none looks at the total.
"""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise

from rubricary.inference.outline import Block, outline, walk
from rubricary.inference.proposals import Doubt, Sum, TooDeepError, WorksheetProposal
from rubricary.inference.prose import to_markdown
from rubricary.inference.worksheet import leftovers
from rubricary.inference.worksheet.entries import HIDDEN, Entry
from rubricary.inference.worksheet.index import RubricIndex, index_of
from rubricary.inference.worksheet.layout import lay_out
from rubricary.inference.worksheet.listed import listed_statements
from rubricary.inference.worksheet.marks import Marks, read_marks
from rubricary.inference.worksheet.mentions import mentions_in
from rubricary.inference.worksheet.rounds import Rounds
from rubricary.inference.worksheet.rulings import read_rulings
from rubricary.inference.worksheet.sums import added_categories, category_sum, names_total, sums_in
from rubricary.inference.worksheet.verdicts import Statement
from rubricary.model.rubric import Rubric
from rubricary.model.value import format_points
from rubricary.model.worksheet import Mark, Ruling

_PLACEHOLDER_WORDS, _SHARED_WORDS = 20, 2
_MOVED = re.compile(r"\b(?!compared)[a-z]+ed to (\d{1,6}(?:\.\d{1,6})?)")
_HEADING = re.compile(r"^#[^/\n]*$", re.MULTILINE)
_NOT_YET = re.compile(
    r"\b(?:yet|ungraded|not (?:graded|marked|run)|to ?do|tb[cd]|pending|later|to be)\b", re.IGNORECASE
)
_FIGURE = re.compile(r"(?<![a-z])(?<![a-z]\d)\d", re.IGNORECASE)  # not the end of `v2` or `e01`


def infer_worksheet(text: str, rubric: Rubric, round_name: str, all_rounds: Sequence[str]) -> WorksheetProposal:
    index, rounds, source = index_of(rubric), Rounds(round_name, all_rounds), text.split("\n")
    no_marks, no_rulings = (Mark(),) * len(rubric.criteria), (Ruling(),) * len(rubric.deductions)
    try:
        blocks = outline(text)
    except TooDeepError as error:
        return WorksheetProposal(no_marks, no_rulings, doubts=(error.doubt,))
    lines, table_doubts = lay_out(blocks, index, rounds)
    listed = list(listed_statements(lines, index, rounds))
    ruled = {statement.entry for statement in listed}
    marks = read_marks([each for each in lines if each not in ruled], index, rounds, source)
    rest = [each for each in lines if each not in ruled and each not in marks.entries]
    sums, mentioned = _read_rest(rest, index, rounds)
    notes = _notes(blocks, [*ruled, *marks.entries, *(each for each in rest if each.heads)], source)
    is_ruled = any(each.applies for each in (*listed, *mentioned))
    if not (sums or is_ruled or table_doubts) and _is_untouched(marks, text, index):
        return WorksheetProposal(tuple(Mark(None, mark.line) for mark in marks.marks), no_rulings, notes=notes)
    mentioned = [each for each in mentioned if not _explains_an_award(each, marks, index)]
    rulings = read_rulings(listed, mentioned, rubric.deductions, source)
    understood = {each.entry.line for each in mentioned} | {each.line for each in sums}
    applied = {place for place, ruling in enumerate(rulings.rulings) if ruling.times}
    doubts = tuple(table_doubts) or (
        *marks.doubts,
        *rulings.doubts,
        *leftovers.unread_deductions([each for each in rest if each.line not in understood], index, applied),
        *leftovers.deductions_in_evidence(marks.marks, index, applied, rounds),
        *(() if any(rubric.deductions[each].kind == "fail" for each in applied) else leftovers.lone_fails(lines)),
        *(
            ()
            if any(mark.award for mark in marks.marks)
            else leftovers.unasserted_fails(mentioned, applied, rubric.deductions)
        ),
        *leftovers.regrades(list(walk(blocks))),
        *leftovers.unread_code(blocks, source),
        *_about_the_total(sums, marks, [*ruled, *marks.entries], blocks, rubric, rounds),
    )
    guessed = (marks.guessed, rulings.guessed)
    return WorksheetProposal(marks.marks, rulings.rulings, tuple(sums), doubts, *guessed, notes, marks.states_points)


def _explains_an_award(said: Statement, marks: Marks, index: RubricIndex) -> bool:
    """A summary's `loses 0.5 for the max-age` fits no deduction, but is just what the criterion on that lost."""
    if said.rule is not None or said.entry.zone == "deductions":
        return False
    named = (place for place, share in index.criteria.shared(said.words).items() if share >= _SHARED_WORDS)
    return said.amount in {index.rubric.criteria[place].points - (marks.marks[place].award or 0) for place in named}


def _is_untouched(marks: Marks, text: str, index: RubricIndex) -> bool:
    """A copy of the skeleton with nothing filled in, or a few words that hold its place."""
    foreign = index.foreign_words(text)
    if marks.entries:
        return marks.is_untouched and len(foreign) <= _PLACEHOLDER_WORDS
    body = _HEADING.sub("", text)
    is_placeholder = not body.strip() or (_NOT_YET.search(body) and not _FIGURE.search(body))
    return bool(is_placeholder) and len(foreign) <= _PLACEHOLDER_WORDS


def _about_the_total(
    sums: list[Sum], marks: Marks, taken: list[Entry], blocks: list[Block], rubric: Rubric, rounds: Rounds
) -> Iterator[Doubt]:
    """Why a total that agrees would prove nothing."""
    totals = [each for each in sums if each.kind == "total"]
    if not totals:
        return
    if marks.may_be_points and totals[-1].value == rubric.max and totals[-1].out_of is None:
        message = f"Each number is its criterion's points, so this {format_points(rubric.max)} may only be the maximum."
        yield Doubt("unclear-mark", totals[-1].line, message)
    last = max((sums[-1].line, *(block.end for entry in taken for block in (entry.block, *entry.body))))
    known = {totals[-1].value or Decimal(0), Decimal(sum(mark.award or 0 for mark in marks.marks))}
    for each in walk(blocks):
        if each.line == totals[-1].line and (found := _MOVED.search(each.text)) and Decimal(found[1]) not in known:
            yield Doubt("unclear-mark", each.line, f"“{found[0]}” may change this total.")
    yield from leftovers.later_figures([each for each in walk(blocks) if each.line > last], known, rubric.max, rounds)


def _read_rest(rest: list[Entry], index: RubricIndex, rounds: Rounds) -> tuple[list[Sum], list[Statement]]:
    sums: list[Sum] = []
    mentioned: list[Statement] = []
    for above, entry in zip([None, *rest], rest, strict=False):
        if entry.heads and entry.zone == "marks":
            sums += category_sum(entry, index.rubric)
            continue
        text, under_total = entry.text, bool(above and names_total(above))
        found = list(sums_in(entry, index.rubric.max, rounds, under_total=under_total))
        if any(figure.kind in ("total", "subtotal") and figure.category is None for figure, _ in found):
            sums += added_categories(entry, index.rubric)
        for figure, span in found:
            sums.append(figure)
            text = text[: span.start] + HIDDEN * len(span) + text[span.stop :]
        if not entry.heads and not entry.is_title:
            mentioned += mentions_in(entry, text, index, rounds)
    return sums, mentioned


def _notes(blocks: list[Block], taken: list[Entry], source: Sequence[str]) -> str:
    shown = {block for entry in taken for block in (entry.block, *entry.block.run_on(), *walk(entry.body))}
    shown |= {entry.block.header for entry in taken if entry.block.header}
    # The page has its own title, and its own headings over the marks.
    shown |= {block for block in blocks[:1] if block.level == 1}
    shown |= {block for block, below in pairwise(walk(blocks)) if block.kind == "heading" and below in shown}
    return to_markdown(blocks, source, shown)
