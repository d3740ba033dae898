"""Lines that mark several criteria: `lockfile 6/6, ignore file 3/3`, `C1 and C2: zero`, `1-6 all yes`."""

import re
from collections.abc import Iterator
from itertools import islice

from rubricary.reading.inline import plain, simplify
from rubricary.reading.outline import Block
from rubricary.reading.worksheet.clusters import clusters
from rubricary.reading.worksheet.entries import Entry, line_entry, numbered, split_name
from rubricary.reading.worksheet.figures import is_sum_line
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.notations import MARKS
from rubricary.reading.worksheet.openers import RULE_ZONES, zone_named
from rubricary.reading.worksheet.pieces.paragraphs import (
    Opening,
    coded_shares,
    criteria_of,
    line_of,
    opening_of,
    shares_of,
    with_whole_paragraphs,
)
from rubricary.reading.worksheet.pieces.shares import Share, short_marks
from rubricary.reading.worksheet.rounds import Rounds
from rubricary.reading.worksheet.verdicts import AMOUNT

_MOST_PIECES = 200
# How much of a clause's wording a criterion must account for, to be named by it.
_NAMING_SHARE = 0.25

_CLAUSE_BREAK = re.compile(
    r"""(?:
        [,;]\s+ | \.\*{0,2}\s+
        | (?<!\s)\s++(?:
            [·•|/]\s+
            | (?=[✅❌✓✗✔✘]\ufe0f?\s?[A-Za-z]?\d)  # before `✓ C2`
            | (?<=\s\s)(?=[A-Za-z]?\d\d?[:.)][ ])  # before a column that opens `2: `
            | (?:and\s+)?(?=[A-Z]{1,2}\d\d?:?[ ](?:[\d½✓✔✗✘✅❌⚠]|earns|gets|yes|no\b))  # before `A2 ✓`
            | and\s+(?=\S+[ ]\S*\d)                # before `tone 1/1`
        )
    )(?![^()]{0,200}(?<!\s\d)(?<!\s\d\d)\))       # but not inside brackets
    """,
    re.VERBOSE,
)
_CODE = re.compile(r"#?([A-Za-z]{0,2}\d{1,2}(?:\.\d|[a-h]\b)?)")  # `C1`, `#2`, `1.3`
_AND = r"(?:, ?| and | or | & | ?\+ ?|(?<=[a-h])/|/(?=[A-Z]))"
# `1-6 `, `C1, C2 and C4: `
_SEVERAL_CODES = re.compile(
    rf"\W*{_CODE.pattern}(?: ?(?P<range>[-–]|to) ?|(?:{_AND}{_CODE.pattern})*{_AND}){_CODE.pattern}[.:)]?\s+"
)
_VERDICT_FIRST = re.compile(
    rf"(?i)^(nothing|zero|no (?:marks|points)|full marks)(?: on| for|:) (?:any of |all of |either |both )?"
    rf"((?:{_CODE.pattern}{_AND}){{0,20}}{_CODE.pattern})(?:\.|$|(?= ))"
)
_ALL_OF_THEM = re.compile(r"^(?:are )?(?:all|both)\b\W*| each$")
_HOLDS_A_MARK = re.compile(r"\W*[\d½✓✔✗✘✅❌]")
_ROW_OF_POINTS = re.compile(r"max|possible|available|out of|worth|weight")


def one_mark_each(entries: list[Entry], guide: Guide, rounds: Rounds) -> list[Entry]:
    splitter = _Splitter(guide, rounds)
    return numbered([piece for entry in with_whole_paragraphs(entries, guide) for piece in splitter.split(entry)])


class _Splitter:
    def __init__(self, guide: Guide, rounds: Rounds) -> None:
        self._guide, self._rounds = guide, rounds
        self._labels = [criterion.label or str(number) for number, criterion in enumerate(guide.rubric.criteria, 1)]
        self._places = {label: place for place, label in reversed(list(enumerate(self._labels)))}

    def split(self, entry: Entry) -> list[Entry]:
        if columns := self._by_columns(entry):
            return [self._piece(entry, text, is_first=False) for text in columns]
        if self._is_on_its_side(entry) and not self._is_of_awards(entry):
            entry.read_as = "remark"
        if entry.block.kind not in ("text", "item") or entry.below:
            return [entry]
        opening = opening_of(entry.markdown, self._guide)
        if opening is None and (is_sum_line(entry) or self._is_past_the_marks(entry)):
            return [entry]
        if opening and (opening.paragraph or opening.is_in_full) and (shares := shares_of(opening, self._guide)):
            return [self._piece(entry, opening.head, is_first=False), *(self._told(entry, each) for each in shares)]
        if opening is None and (shares := coded_shares(entry, entry.markdown, self._guide)):
            return [self._told(entry, each) for each in shares]
        texts = self._by_codes(entry.markdown)
        if texts is None:
            texts = list(islice(self._by_words(entry, opening), _MOST_PIECES))
            if len(texts) < 2:
                return [entry]
        return [self._piece(entry, text, is_first=place == 0) for place, text in enumerate(texts)]

    def _is_past_the_marks(self, entry: Entry) -> bool:
        opens_deductions = zone_named(split_name(entry.text)[0]) in RULE_ZONES
        return opens_deductions or bool(AMOUNT.search(entry.text) and not entry.label and not entry.text[:1].isdigit())

    def _piece(self, whole: Entry, markdown: str, *, is_first: bool) -> Entry:
        ordinal = whole.block.ordinal if is_first else ""
        piece = line_entry(whole.block, whole.lines, markdown, self._guide.labels, ordinal)
        piece.parent = whole.parent
        return piece

    def _by_columns(self, row: Entry) -> list[str]:
        """A table on its side has a column for each criterion, and a row of awards."""
        names = row.block.header.cells if row.block.header else ()
        if len(names) < len(self._labels) or not self._is_of_awards(row):
            return []
        pairs = [(plain(name).lstrip("#"), cell) for name, cell in zip(names, row.block.cells, strict=False) if name]
        pairs = [(name, cell) for name, cell in pairs if _HOLDS_A_MARK.match(cell)]
        texts = [f"{name}) {cell}" if name.lower() in self._places else f"{name}: {cell}" for name, cell in pairs]
        return texts if len(texts) >= len(self._labels) > 2 else []

    def _is_on_its_side(self, row: Entry) -> bool:
        names = row.block.header.cells if row.block.header else ()
        return sum(plain(name).lower() in self._places for name in names) >= len(self._labels) > 2

    def _is_of_awards(self, row: Entry) -> bool:
        name = simplify(row.block.cells[0])
        return not (_ROW_OF_POINTS.match(name) or self._rounds.names_another(name))

    def _by_codes(self, markdown: str) -> list[str] | None:
        """`1-2 both yes` as `1) yes` and `2) yes`. None unless the line opens with codes of the rubric."""
        first = _VERDICT_FIRST.match(markdown)
        if first and first[2].lower() in self._places:
            return [f"{first[2]}) {first[1]}.{markdown[first.end() :]}"]
        markdown = _VERDICT_FIRST.sub(r"\2 \1.", markdown)
        several = _SEVERAL_CODES.match(markdown)
        codes = [code.lower() for code in _CODE.findall(several[0])] if several else []
        if not several or not all(code in self._places for code in codes):
            return None
        if several["range"]:
            codes = self._labels[self._places[codes[0]] : self._places[codes[-1]] + 1]
        verdict = _ALL_OF_THEM.sub("", markdown[several.end() :])
        return [f"{code}) {verdict}" for code in codes[:_MOST_PIECES]]

    def _by_words(self, entry: Entry, opening: Opening | None) -> Iterator[str]:
        if opening is None:
            yield from self._by_clauses(entry.block, entry.markdown)
            return
        yield opening.head
        members = criteria_of(opening, self._guide)
        yield from short_marks(opening.paragraph, members) or self._by_clauses(entry.block, opening.paragraph)

    def _told(self, entry: Entry, share: Share) -> Entry:
        piece = self._piece(entry, line_of(share, self._guide), is_first=False)
        piece.share = share.criterion, share.is_plain
        return piece

    def _by_clauses(self, block: Block, markdown: str) -> Iterator[str]:
        first, *others = _CLAUSE_BREAK.split(markdown)
        piece = [first]
        for clause in others:
            is_only_a_code = len(piece) == 1 and piece[0].lower() in self._places
            if not is_only_a_code and self._marks_another(line_entry(block, [], clause, self._guide.labels)):
                yield ", ".join(piece)
                piece = []
            piece.append(clause)
        yield ", ".join(piece)

    def _marks_another(self, clause: Entry) -> bool:
        """Whether a clause is a mark of its own, as opposed to evidence for the one before it."""
        if clause.label and not clause.label.isdigit():
            return True
        found = clusters(clause.text)
        if not any(cluster.closed and cluster.has(*MARKS) for cluster in found):
            return False
        if not clause.label and found[0].start == 0 and found[0].last:
            return False
        ends_in_fraction = any(cluster.start > 0 and cluster.last and cluster.has("fraction") for cluster in found)
        return bool(clause.label) or ends_in_fraction or self._guide.criteria.best_share(clause.text) >= _NAMING_SHARE
