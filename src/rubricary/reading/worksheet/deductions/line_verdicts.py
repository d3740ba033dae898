"""The verdict on a listed deduction: from its line and those under it, or from the cells of its row."""

import re
from decimal import Decimal

from rubricary.reading.inline import BOLD
from rubricary.reading.numbers import NUMBER, to_decimal
from rubricary.reading.worksheet.columns import Role
from rubricary.reading.worksheet.deductions.mention import SENTENCE_BREAK, Kind, is_struck_out
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.verdicts import Verdict, amounts_in, read_verdict, with_limit_applied

# How much of the nearby text can still be a verdict. The rest is evidence.
_LINES_BELOW = 3
_COUNT_LENGTH, _SAID_COUNT_LENGTH, _QUOTED_LENGTH, _NOTE_LENGTH = 5, 20, 24, 40

# `x2: the port and the host`
_OPENING_COUNT = re.compile(r"[x×] ?\d|\d ?[x×] ")
# `twice, in the summary`
_OPENING_SAID_COUNT = re.compile(r"\W*(?:twice|thrice|\w+ times)\b")
# `three dead links, so -3.`
_CLOSING_AMOUNT = re.compile(r"\b(?:so|makes?)(?: the full| [\w ]{1,20},)? (-[\d.]+)\W*$")

_VERDICT_COLUMNS: tuple[Role, ...] = ("verdict", "award", "lost", "count")
# `-2`, but not `2x`
_EFFECT = re.compile(rf"\W*({NUMBER})(?! ?[x×]| times)")
_ONLY_A_DENIAL = re.compile(r"\W*(?:no|none|clear|n/a|(?:not|did not|didn't)(?: \w+)?)\W*")
_COUNT = re.compile(r"\d{1,4}")
_MORE_THAN_DASHES = re.compile(rf"[^\s{BOLD}-]")
# A column called `Applied?` says what its ticks mean.
_APPLIED_HEADER = re.compile("(?i)appl|trig|hit|fired")


def verdict_of(entry: Entry, added: str, kind: Kind | None) -> Verdict:
    """`added` is the line without the rubric's words. `kind` is that of its rule, if it has one."""
    verdict = _of_row(entry, added, kind) if entry.cells else _of_line(entry, added)
    if is_struck_out(entry):
        verdict.answer = "no"
    return verdict


def _of_line(entry: Entry, added: str) -> Verdict:
    verdict = read_verdict(added)
    if not entry.below:
        return verdict
    _take_count(verdict, entry.below[0].text)
    if verdict.symbol == "ticked" and (taken := _CLOSING_AMOUNT.search(with_limit_applied(entry.below[-1].text))):
        verdict.amounts += amounts_in(taken[1])
    if not verdict.has_box and not is_struck_out(entry):
        _take_lines_below(verdict, entry.below)
    return verdict


def _take_count(verdict: Verdict, next_line: str) -> None:
    if verdict.times is None and _OPENING_COUNT.match(next_line):
        verdict.times = read_verdict(next_line[:_COUNT_LENGTH]).times
    if _OPENING_SAID_COUNT.match(next_line):
        verdict.said_times = verdict.said_times or read_verdict(next_line[:_SAID_COUNT_LENGTH]).said_times


def _take_lines_below(verdict: Verdict, lines: list[Entry]) -> None:
    below = read_verdict("\n".join(line.text for line in lines[:_LINES_BELOW] if _is_graders_own(line)))
    verdict.is_late |= verdict.answer is None and bool(verdict.amounts)
    verdict.answer = verdict.answer or below.answer
    verdict.times = verdict.times or below.times
    verdict.said_times = verdict.said_times or below.said_times
    # Each line below may be one occurrence.
    verdict.counts += below.counts or [len(lines)]
    verdict.amounts += below.amounts


def _is_graders_own(line: Entry) -> bool:
    """Code is the model's, and so is a quotation, unless it opens as a verdict does: `> No. It cites one.`"""
    if line.block.kind != "quote":
        return line.block.kind != "code"
    first_sentence = SENTENCE_BREAK.split(line.text + " ", maxsplit=1)[0]
    return len(first_sentence) < _QUOTED_LENGTH or line.text.startswith(("appl", "happened ", "triggered"))


def _of_row(row: Entry, added: str, kind: Kind | None) -> Verdict:
    cells = f"{row.cell('verdict', 'award', 'lost')} {BOLD} {row.cell('points')} {BOLD} {added}"
    verdict = read_verdict(cells.lstrip())
    effect = _effect(row)
    if effect and kind in ("cap", "fail"):
        # The number is the score that is left, and not an amount.
        verdict.answer, effect = verdict.answer or "yes", None
    if verdict.times or verdict.said_times:
        verdict.answer = verdict.answer or "yes"
    _take_columns(verdict, row, effect)
    if verdict.symbol == "tick" and _asks_if_applied(row):
        verdict.answer = verdict.answer or "yes"
    _take_note(verdict, row.cell("note"))
    return verdict


def _effect(row: Entry) -> Decimal | None:
    """The number in the column for what was taken: the 2 of `-1 → -2`."""
    found = _EFFECT.match(row.cell("award", "lost").rpartition("→")[2] or row.cell("verdict"))
    return to_decimal(found[1]) if found else None


def _take_columns(verdict: Verdict, row: Entry, effect: Decimal | None) -> None:
    written = row.cell(*_VERDICT_COLUMNS)
    if count := _COUNT.search(row.cell("count")):
        verdict.times = int(count[0])
    if effect and "cap" not in written:
        verdict.amounts.append(effect)
        # `| -2 | No |`: beside a verdict, the amount may be only the price.
        has_both = row.cell("verdict") and row.cell("award", "lost")
        if verdict.answer is None or not has_both:
            verdict.answer = "yes"
    elif count and (verdict.answer is None or not row.cell("verdict", "award")):
        verdict.answer = "yes" if verdict.times else "no"
    elif _is_left_blank(verdict, row, written):
        verdict.answer = "no"


def _is_left_blank(verdict: Verdict, row: Entry, written: str) -> bool:
    """A dash for a verdict, or an empty cell with nothing said elsewhere in the row."""
    if written:
        return not _MORE_THAN_DASHES.search(written)
    has_column = any(role in row.cells for role in _VERDICT_COLUMNS)
    return has_column and verdict.answer is None and not row.cell("note")


def _asks_if_applied(row: Entry) -> bool:
    return bool(row.block.header and _APPLIED_HEADER.search(row.block.header.text))


def _take_note(verdict: Verdict, text: str) -> None:
    note = read_verdict(text)
    if verdict.answer == "yes" and not verdict.times and _ONLY_A_DENIAL.fullmatch(text):
        # The amount beside it may be only the price.
        verdict.answer = "either"
    verdict.answer = verdict.answer or read_verdict(text[:_NOTE_LENGTH]).answer
    verdict.counts += note.counts
    verdict.said_times = verdict.said_times or note.times or note.said_times
