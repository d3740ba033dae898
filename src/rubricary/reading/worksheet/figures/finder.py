"""Finding every figure in a worksheet, and which category a subtotal belongs to."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator

from rubricary.reading.numbers import NUMBER, UNIT, to_decimal
from rubricary.reading.worksheet.claims import Marking, read_claim
from rubricary.reading.worksheet.entries import Entry, split_name
from rubricary.reading.worksheet.figures.figure import Figure, Rank
from rubricary.reading.worksheet.figures.rows import figures_in_row
from rubricary.reading.worksheet.figures.sentences import SENTENCE_BREAK, figures_in_line
from rubricary.reading.worksheet.figures.sums import IN_PASSING, is_sum_line
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.markings import cut
from rubricary.reading.worksheet.questions import is_unread
from rubricary.reading.worksheet.rounds import Rounds

# Where a total in passing is looked for.
_CLOSING_LINES, _CLOSING_SENTENCES = 3, 20

# A quick test that spares most lines a closer reading.
_ANY_NUMBER = re.compile(r"[\d½]|zero| out of ")
_ONLY_A_NUMBER = re.compile(rf"({NUMBER}){UNIT}?(?: \([^()]*\b(?:was|up|down|last)\b[^()]*\))?")
_NUMBERED_PART = re.compile(r"^\W*(?:section|part) \d{1,2}\W+(?=[a-z])")
_CONDITIONAL = re.compile(r"\bwould|\bif\b")


def read_figures(entries: list[Entry], guide: Guide, rounds: Rounds) -> list[Figure]:
    """The figures in the entries that are not marks, deductions or details, in the order of the file."""
    finder = _Finder(entries, guide, rounds)
    figures = list(finder.figures())
    if all(figure.kind != "total" for figure in figures) and (closing := finder.closing_total()):
        figures.append(closing)
    return figures


class _Finder:
    def __init__(self, entries: list[Entry], guide: Guide, rounds: Rounds) -> None:
        self._entries, self._guide, self._rounds = entries, guide, rounds
        self._most = guide.rubric.max
        self._last_mark = max((entry.index for entry in entries if entry.read_as == "criterion"), default=-1)
        # The categories so far under which a line opens with each name, such as `subtotal`.
        self._categories_with: dict[str, set[int]] = defaultdict(set)

    def figures(self) -> Iterator[Figure]:
        for entry in self._entries:
            if is_unread(entry):
                yield from self._in_entry(entry)
            if not entry.read_as and entry.category is not None:
                self._categories_with[split_name(entry.text)[0]].add(entry.category)

    def closing_total(self) -> Figure | None:
        """With no other total, the last lines may give one in passing: `I make that 17.`"""
        for entry in filter(self._is_remark, reversed(self._entries[-_CLOSING_LINES:])):
            for number in self._given_in_passing(entry):
                value = to_decimal(number)
                return Figure("total", value, entry, Rank.MENTIONED) if value <= self._most else None
        return None

    def _given_in_passing(self, entry: Entry) -> Iterator[str]:
        """The last comes first."""
        if entry.block.after_gap and entry.block.kind == "text" and (alone := _ONLY_A_NUMBER.fullmatch(entry.text)):
            yield alone[1]
        sentences = SENTENCE_BREAK.split(entry.text + " ")[:_CLOSING_SENTENCES]
        yield from filter(None, map(self._in_passing, reversed(sentences)))

    def _is_remark(self, entry: Entry) -> bool:
        return not entry.read_as and entry.heads is None and entry.label not in self._guide.rule_labels

    def _in_passing(self, sentence: str) -> str | None:
        found = IN_PASSING.search(sentence)
        if found is None or self._rounds.names_another(sentence):
            return None
        clause = sentence[: found.start()].rpartition(" but ")[2]
        return None if _CONDITIONAL.search(clause) else found[1] or found[2]

    def _in_entry(self, entry: Entry) -> list[Figure]:
        if isinstance(entry.heads, int):
            figure = self._in_heading(entry, entry.heads)
            return [*filter(None, [figure]), *self._closing_a_run_of_subtotals(entry)]
        if entry.label in self._guide.rule_labels or not _ANY_NUMBER.search(entry.block.text):
            return []
        figures = list(self._in_line_or_row(entry))
        if figures and entry.category is not None and len(self._guide.rubric.categories) > 1 and is_sum_line(entry):
            return self._placed(figures, entry, entry.category)
        return figures

    def _closing_a_run_of_subtotals(self, entry: Entry) -> list[Figure]:
        """`Facts 5, tone 2, for 7/10`"""
        if entry.index < self._last_mark or entry.block.header or len(self._guide.rubric.categories) < 2:
            return []
        totals = (figure for figure in self._in_line_or_row(entry) if figure.kind == "total")
        return [total for total in totals if total.out_of == self._most or total.rank >= Rank.CALLED_TOTAL]

    def _in_line_or_row(self, entry: Entry) -> Iterable[Figure]:
        if header := entry.block.header:
            return figures_in_row(entry, header, self._most, self._rounds)
        under_total = entry.index > 0 and self._entries[entry.index - 1].heads == "totals"
        return figures_in_line(entry, self._most, self._rounds, under_total=under_total)

    def _in_heading(self, entry: Entry, category: int) -> Figure | None:
        """`Tone: 3/4`. `Tone (3)`, for a category of 4, is its subtotal or else its points in an older rubric."""
        most = self._guide.rubric.categories[category].max
        rest = split_name(_NUMBERED_PART.sub("", entry.text))[1]
        is_unfinished_sum = "+" in rest and "=" not in rest
        if is_unfinished_sum or (not entry.cells and rest in ("", f"({most})")):
            return None
        claim = read_claim(cut(entry)[0] if entry.cells else Marking([], rest), most, "", self._rounds)
        is_only_points = claim.options == (most,) and claim.out_of is None
        if is_only_points or claim.style not in ("number", "overwritten") or len(claim.options) != 1:
            return None
        rank = Rank.MENTIONED if claim.style == "number" else Rank.NONE
        return Figure("category", claim.options[0], entry, rank, claim.out_of, category)

    def _placed(self, figures: list[Figure], entry: Entry, category: int) -> list[Figure]:
        """A subtotal or total under one category's marks may be that category's."""
        name = split_name(entry.text)[0]
        has_twin = bool(name) and any(other != category for other in self._categories_with[name])
        return [
            Figure("category", figure.value, entry, Rank.MENTIONED, figure.out_of, category)
            if self._belongs_to(category, figure, has_twin=has_twin)
            else figure
            for figure in figures
        ]

    def _belongs_to(self, category: int, figure: Figure, *, has_twin: bool) -> bool:
        """It is out of the category's points, or more marks follow, or an earlier category has a line like it."""
        if figure.kind == "deducted":
            return False
        most = self._guide.rubric.categories[category].max
        if figure.out_of is not None:
            return figure.out_of == most
        return figure.entry.index < self._last_mark or (has_twin and figure.value <= most)
