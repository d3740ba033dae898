"""Lines that may mark a criterion in other words than the rubric's."""

import re
from dataclasses import dataclass
from decimal import Decimal
from itertools import zip_longest

from rubricary.reading.inline import stems
from rubricary.reading.worksheet.claims import Marking
from rubricary.reading.worksheet.clusters import clusters, is_citation
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.figures import is_sum_line
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.markings import cut, names_of
from rubricary.reading.worksheet.notations import MARKS, Token, has_kind, of_kind, tokens

# How much of a line's wording a criterion accounts for.
CLEAR_SHARE, FAIR_SHARE, FAINT_SHARE = 0.5, 0.35, 0.2

# How far into a line its name and its mark are looked for, in characters.
_NAME_REACH = 30

NEGATIVE_AMOUNT = re.compile(r"\W*-[\d.½]")  # `(-2)`
_DETAIL_OR_DEDUCTION = re.compile(
    r"""\W*(?:
        (?:task|round|model|grader|graded|date|reviewer|tool[ ]calls|score|awarded|marks?|points|evidence|notes?)
        (?:[ ]by|[ ]on)?\W?(?::|[ ]\|)  # `graded by:`
        | -[\d.½] | minus[ ]            # `-2 invents a port`
        | no[ ](?:deductions|penalties)
        | .{0,60}\bno[ ]-\d             # `all cited, so no -2`
    )""",
    re.VERBOSE,
)
_ONLY_AN_AWARD = re.compile(r"\W?[\d.]+ ?/ ?\d+\W?$|\W?[\d.]{1,4}\W?$")  # `1/2`, `1.5`
_VERDICT_WORD = re.compile(r"\W*(?:verdict|result|outcome)")
_ROUND = re.compile(r"\b(?:v|r|round )\d")  # `v2`
_ADDITION = re.compile(r"\d ?\+ ?\d")  # `2 + 1`


@dataclass(slots=True, eq=False)
class Candidate:
    """`shares` is how much of its wording each criterion accounts for. `out_of` is the maxima that it gives."""

    entry: Entry
    shares: dict[int, float]
    best_share: float
    out_of: set[Decimal]
    is_marked: bool
    word_count: int
    is_like_a_rule: bool

    def share(self, index: int) -> float:
        return self.shares.get(index, 0)


def candidates_among(entries: list[Entry], guide: Guide) -> list[Candidate]:
    pairs = zip_longest(entries, entries[1:])
    candidates = (_candidate(entry, guide) for entry, after in pairs if not _plays_another_part(entry, after, guide))
    return [candidate for candidate in candidates if _is_credible(candidate, guide)]


def _plays_another_part(entry: Entry, following: Entry | None, guide: Guide) -> bool:
    return _is_detail(entry) or _is_deduction(entry, guide) or _is_sum(entry, following, guide) or _is_title(entry)


def _is_detail(entry: Entry) -> bool:
    if entry.label or not _DETAIL_OR_DEDUCTION.match(f"{entry.text} |" if entry.cells else entry.text):
        return False
    # In a list or table of marks, `Date: 1/2` and `Evidence: yes` are criteria.
    is_listed = (entry.block.kind == "item" and not entry.parent) or _ONLY_AN_AWARD.match(entry.cell("award"))
    return not (is_listed and entry.text.startswith(("date", "evidence")))


def _is_deduction(entry: Entry, guide: Guide) -> bool:
    return entry.label in guide.rule_labels or bool(NEGATIVE_AMOUNT.match(entry.cell("max", "points")))


def _is_sum(entry: Entry, following: Entry | None, guide: Guide) -> bool:
    has_code = len(entry.label) > 1 or bool(entry.label and entry.cells)
    return not has_code and is_sum_line(entry) and not _only_sounds_like_one(entry, following, guide)


def _only_sounds_like_one(entry: Entry, following: Entry | None, guide: Guide) -> bool:
    """`Verdict: 1/2`, `net 0/2` and `grade 1` are marks, where the rubric asks for a verdict, a net sum or a grade."""
    if guide.out_of_all in entry.text.replace(" ", "") or isinstance(entry.heads, str):
        return False
    named = [guide.rubric.criteria[index].points for index in guide.criteria.resemblance(entry.text[:_NAME_REACH])]
    out_of = [token.values[1] for token in of_kind(tokens(entry.text[:_NAME_REACH]), "fraction")]
    is_in_a_list = entry.block.kind == "item" or (following is not None and not following.block.after_gap)
    is_like_the_next = following is not None and following.heads is None and not is_sum_line(following)
    fits = any(most in named for most in out_of) if out_of else is_like_the_next and entry.zone == "marks"
    return bool(named) and (bool(_VERDICT_WORD.match(entry.text)) or (is_in_a_list and fits))


def _is_title(entry: Entry) -> bool:
    return entry.index == 0 and entry.block.kind != "item" and bool(_ROUND.search(entry.text))


def _candidate(entry: Entry, guide: Guide) -> Candidate:
    marking, _ = cut(entry)
    said, names = _notations(marking), names_of(entry)
    shares = _shares(names, guide)
    if isinstance(entry.heads, int):
        shares = _within_category(shares, entry.heads, guide)
    return Candidate(
        entry,
        shares,
        best_share=max(shares.values(), default=0),
        out_of={token.values[-1] for token in of_kind(said, "fraction", "maximum", "bracket") if token.values},
        is_marked=has_kind(said, *MARKS, "bracket"),
        word_count=len(stems(names[0])) if marking.reworded or marking.in_cell else 0,
        is_like_a_rule=entry.heads is None and guide.speaks_of_rule("", entry.text),
    )


def _notations(marking: Marking) -> list[Token]:
    """The lead, and the first two clusters that are not just words of the rewording."""
    found = clusters(marking.rest)
    if marking.reworded:
        found = [cluster for cluster in found if cluster.closed or cluster.has("fraction")]
    telling = (cluster for cluster in found[:2] if cluster.last or not all(map(is_citation, cluster.tokens)))
    return [*marking.lead, *(token for cluster in telling for token in cluster.tokens)]


def _shares(names: list[str], guide: Guide) -> dict[int, float]:
    shares: dict[int, float] = {}
    for name in names:
        for index, share in guide.criteria.resemblance(name).items():
            shares[index] = max(share, shares.get(index, 0))
    return shares


def _within_category(shares: dict[int, float], category: int, guide: Guide) -> dict[int, float]:
    """A line that names a category can mark only that category's criteria, and its words count for less."""
    members = guide.members(category)
    if len(members) == 1:
        return {members[0]: FAIR_SHARE}
    return {index: share / 2 for index, share in shares.items() if guide.category_of[index] == category}


def _is_credible(candidate: Candidate, guide: Guide) -> bool:
    entry = candidate.entry
    if isinstance(entry.heads, int) and _is_of_the_whole_category(candidate, entry.heads, guide):
        return False
    if entry.label:
        return True
    if entry.block.kind == "heading" and candidate.best_share < FAINT_SHARE:
        return False
    return candidate.is_marked or candidate.best_share >= CLEAR_SHARE or entry.block.kind == "row"


def _is_of_the_whole_category(candidate: Candidate, category: int, guide: Guide) -> bool:
    """Whether a line that names a category is its heading or its subtotal."""
    if candidate.entry.block.kind == "heading" or not candidate.is_marked:
        return True
    if len(guide.members(category)) == 1:
        return False
    is_out_of_all = guide.rubric.categories[category].max in candidate.out_of
    return is_out_of_all or not candidate.shares or bool(_ADDITION.search(candidate.entry.text))
