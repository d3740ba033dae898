"""A worksheet that has more criteria than its rubric, or fewer."""

from decimal import Decimal

from rubricary.model.rubric import Criterion
from rubricary.model.value import format_points
from rubricary.reading.inline import plain
from rubricary.reading.worksheet.claims import ZERO, Claim, read_claim
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.markings import cut
from rubricary.reading.worksheet.questions import Notebook, shortened
from rubricary.reading.worksheet.rounds import Rounds

# An extra line has no points in the rubric, so any award has to fit.
_ANY_POINTS = Decimal(10**6)


def report_extra(extra: list[Entry], rounds: Rounds, book: Notebook) -> None:
    for entry in extra:
        claim = read_claim(cut(entry)[0], _ANY_POINTS, "", rounds)
        earns_nothing = claim.options == (ZERO,) or claim.style in ("pending", "bare")
        message = f"The rubric has no criterion like “{shortened(plain(entry.markdown))}”."
        book.report("extra-criterion", entry.line, message, harmless=earns_nothing)


def report_missing(claims: dict[int, Claim], guide: Guide, book: Notebook) -> None:
    """Each is reported where it belongs: at the last line that marks an earlier criterion."""
    line = 1
    for index, criterion in enumerate(guide.rubric.criteria):
        if index in claims:
            line = max(line, book.sources["award", index].line)
        else:
            message = f"No line marks “{shortened(plain(criterion.text))}”."
            book.report("missing-criterion", line, message, fix_for(criterion, "Add"))


def fix_for(criterion: Criterion, verb: str = "Write") -> str:
    text = shortened(plain(criterion.text))
    return f"{verb} `- (?/{format_points(criterion.points)}) {text}`, with the award in place of `?`."
