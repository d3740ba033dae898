"""A worksheet in any layout, read against its rubric.

1. `layout` turns the outline and its `tables` into `entries`, and tells the marks' part from the deductions'.
2. `listed` takes the entries that are a deduction's own line.
3. `marks` pairs the others with the criteria (`aligning`), and reads their `awards`.
4. What is left holds the grader's `sums`, and `mentions` of deductions. `rulings` weighs all that was said of each.
5. `leftovers` doubts what may still bear on the score.

Each stage has one reading, and none looks at the total.
"""

import re
from collections.abc import Sequence
from itertools import pairwise

from rubricary.inference.outline import Block, outline, walk
from rubricary.inference.proposals import Sum, TooDeepError, WorksheetProposal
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
from rubricary.model.worksheet import Mark, Ruling

_PLACEHOLDER_WORDS, _SHARED_WORDS = 20, 2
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
    taken = [*ruled, *marks.entries]
    notes = _notes(blocks, [*taken, *(each for each in rest if each.heads)], source)
    is_ruled = any(each.applies for each in (*listed, *mentioned))
    if not (sums or is_ruled or table_doubts) and _is_untouched(marks, text, index):
        return WorksheetProposal(tuple(Mark(None, mark.line) for mark in marks.marks), no_rulings, notes=notes)
    mentioned = [each for each in mentioned if not _explains_an_award(each, marks, index)]
    rulings = read_rulings(listed, mentioned, rubric.deductions, source)
    understood = {each.entry.line for each in mentioned} | {each.line for each in sums}
    applied = {place for place, ruling in enumerate(rulings.rulings) if ruling.times}
    has_earned, all_blocks = any(mark.award for mark in marks.marks), list(walk(blocks))
    doubts = tuple(table_doubts) or (
        *marks.doubts,
        *rulings.doubts,
        *leftovers.unread_deductions([each for each in rest if each.line not in understood], index, applied),
        *leftovers.deductions_in_evidence(marks.marks, index, applied, rounds),
        *leftovers.lone_fails(lines, applied, rubric.deductions),
        *(() if has_earned else leftovers.unasserted_fails(mentioned, applied, rubric.deductions)),
        *leftovers.regrades(all_blocks),
        *leftovers.unread_code(blocks, source),
        *leftovers.about_the_total(sums, marks, taken, all_blocks, rubric.max, rounds),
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
    body = _HEADING.sub("", text)
    is_placeholder = not body.strip() or bool(_NOT_YET.search(body) and not _FIGURE.search(body))
    is_blank = marks.is_untouched if marks.entries else is_placeholder
    return is_blank and len(index.foreign_words(text)) <= _PLACEHOLDER_WORDS


def _read_rest(rest: list[Entry], index: RubricIndex, rounds: Rounds) -> tuple[list[Sum], list[Statement]]:
    sums: list[Sum] = []
    mentioned: list[Statement] = []
    most = index.rubric.max
    for above, entry in zip([None, *rest], rest, strict=False):
        if entry.heads and entry.zone == "marks":
            sums += category_sum(entry, index.rubric)
            continue
        text, under_total = entry.text, bool(above and names_total(above))
        found = list(sums_in(entry, most, rounds, under_total=under_total))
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
