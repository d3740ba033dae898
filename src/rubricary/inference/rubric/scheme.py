"""The part of a rubric that gives the score: its criteria and its deductions."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import chain, islice

from rubricary.inference.outline import Block
from rubricary.inference.proposals import Doubt, RubricProposal, Sum
from rubricary.inference.rubric import unexplained
from rubricary.inference.rubric.criteria import CriteriaReader
from rubricary.inference.rubric.parts import Part
from rubricary.inference.rubric.rules import read_deductions
from rubricary.inference.rubric.sections import RULE_TOPICS
from rubricary.inference.rubric.sieve import sifted, totals_in
from rubricary.inference.rubric.totals import maximum_in_heading, points_each, stated_maximum
from rubricary.inference.rubric.tree import scoring_tree
from rubricary.model.rubric import Rubric

# A total of this length says more than its number, so it is kept as prose.
_WORDY_TOTAL = 30


def read_scheme(parts: list[Part], source: Sequence[str]) -> tuple[RubricProposal, set[Block]]:
    """A rubric with no prose, and the blocks that it came from."""
    # The deductions are taken first, so that none that stands among the criteria is read as one.
    deductions, rule_blocks = read_deductions(parts, source)
    scoring = [part for part in parts if part.topic == "scoring"]
    heading = next((part.heading for part in scoring if part.opens_topic), None)
    title, line = (heading.text, heading.line) if heading else ("", 1)

    tree = scoring_tree(scoring, rule_blocks)
    totals = dict(totals_in(tree))
    declared = max(filter(None, (maximum_in_heading(title), *totals.values())), default=None)
    only_totals = {each.block for each in totals if len(each.text) < _WORDY_TOTAL}
    reader = CriteriaReader(source, rule_blocks | only_totals, declared)
    reader.read(list(sifted(tree, points_each(title))))
    categories, criteria = tuple(reader.categories), tuple(reader.criteria)
    rubric = Rubric("", "", categories=categories, criteria=criteria, deductions=tuple(deductions))
    declared, taken = declared or _greater_total_among_rules(parts, rubric.max), reader.taken

    other_ways = unexplained.other_ways(scoring, rule_blocks) if criteria else unexplained.no_criteria(parts)
    code = unexplained.unread_code(parts, source, has_rules=bool(deductions))
    none = [] if rubric.max else [Doubt("no-criteria", line, "No criterion with points was found.")]
    odd = unexplained.odd_rules(parts, rubric, taken)
    doubts = [*islice(chain(other_ways, code), 1)] or reader.doubts or none or [*odd]
    if not (doubts or declared):
        all_summed = len(reader.sums) == len(categories)
        doubts = [*islice(unexplained.unread_points(parts, taken, all_summed=all_summed), 1)]
    sums = (*reader.sums, *([Sum("total", declared, line)] if declared else []))
    return RubricProposal(rubric, sums, tuple(doubts), reader.unplain), taken


def _greater_total_among_rules(parts: list[Part], total: Decimal) -> Decimal | None:
    """A rubric can end with its total. A lesser number there may be the limit on the deductions."""
    blocks = (block for part in parts if part.topic in RULE_TOPICS for block in part.blocks if block.kind == "text")
    return next((most for block in blocks if (most := stated_maximum(block.text)) and most > total), None)
