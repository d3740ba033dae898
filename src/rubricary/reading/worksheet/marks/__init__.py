"""Stage 3, read marks: an award, or a question, for each criterion."""

from collections.abc import Sequence

from rubricary.reading.worksheet.align import Alignment
from rubricary.reading.worksheet.claims import Claim
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.marks.awards import Awards
from rubricary.reading.worksheet.marks.corrections import doubt_corrected
from rubricary.reading.worksheet.marks.drift import report_extra, report_missing
from rubricary.reading.worksheet.marks.following import Following
from rubricary.reading.worksheet.marks.groups import take_from_groups
from rubricary.reading.worksheet.marks.habits import UNTOUCHED, Habits
from rubricary.reading.worksheet.marks.implied import take_from_categories, take_rest_in_full
from rubricary.reading.worksheet.marks.lines import LineReader
from rubricary.reading.worksheet.questions import Notebook
from rubricary.reading.worksheet.rounds import Rounds


class MarkReader:
    """`read` finds each criterion's claim. `decide` comes later, when it is known whether there is a total."""

    def __init__(
        self, entries: list[Entry], guide: Guide, rounds: Rounds, source: Sequence[str], book: Notebook
    ) -> None:
        self._entries, self._guide, self._rounds, self._source, self._book = entries, guide, rounds, source, book
        self._claims: dict[int, Claim] = {}
        # Whether every line is marked as `new-round` asks: `(1/2) text`.
        self.is_contract = False

    @property
    def found(self) -> int:
        return len(self._claims)

    @property
    def is_untouched(self) -> bool:
        return all(claim.style in UNTOUCHED for claim in self._claims.values())

    def read(self, alignment: Alignment) -> None:
        self.is_contract = all(_opens_with_fraction(entry) for entry in alignment.main_entries)
        self._read_lines(alignment)
        take_from_groups(self._claims, self._entries, self._guide, self._book)
        take_from_categories(self._claims, self._entries, self._guide, self._rounds, self._book)
        report_extra(alignment.extra, self._rounds, self._book)
        take_rest_in_full(self._claims, self._entries, self._guide, self._book)
        doubt_corrected(self._claims, self._entries, self._guide)
        if self._claims:
            report_missing(self._claims, self._guide, self._book)

    def decide(self, has_total: bool) -> None:
        """Read each claim by the habits of the whole worksheet, and hand it to the notebook."""
        notes = [entry.text for entry in self._entries if entry.read_as not in ("criterion", "evidence", "deduction")]
        habits = Habits(self._claims.values(), notes, has_total=has_total)
        Awards(self._guide.rubric.criteria, habits, self._book, is_contract=self.is_contract).enter(self._claims)

    def _read_lines(self, alignment: Alignment) -> None:
        following = Following(self._entries, alignment, self._guide)
        reader = LineReader(following, self._guide, self._rounds, self._source, self._book)
        for index, found in sorted(alignment.entries.items(), key=lambda pair: pair[1][0].index):
            claim = self._claims[index] = reader.read(index, found)
            rests_on_order = index in alignment.by_order and claim.out_of is None
            if (rests_on_order or index in alignment.by_count) and claim.trust == "firm":
                claim.trust = "likely"


def _opens_with_fraction(entry: Entry) -> bool:
    return entry.text.startswith("(") and "/" in entry.text[:12]
