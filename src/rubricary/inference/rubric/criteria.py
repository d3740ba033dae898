"""Categories and criteria, from the tree of a scoring section's lines."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import accumulate

from rubricary.inference.outline import Block, walk
from rubricary.inference.proposals import Doubt, Sum, unclear
from rubricary.inference.prose import to_markdown
from rubricary.inference.rubric.grouping import leaves_of, members_of, regroup
from rubricary.inference.rubric.line import Line, total_of
from rubricary.inference.rubric.totals import points_each
from rubricary.model.diagnostics import quoted
from rubricary.model.rubric import UNCATEGORISED, Category, Criterion
from rubricary.model.value import format_points
from rubricary.reading.inline import plain, simplify
from rubricary.reading.numbers import NUMBER, UNIT, to_decimal

WITHDRAWN = re.compile(r"~~|\((?:no longer|retired|withdrawn|superseded|optional[,)]|bonus|not scored)")

_NUMBERING = re.compile(
    r"^[^\w(\[\"']*"  # an emoji
    r"(?:(?-i:[A-Z]{2,4}): (?=\w+ ?\w)"  # ACC: Accuracy
    r"|(?:part|section|domain|category|area|block|phase|stage|step|strand|theme) "
    r"(?:\d+|[a-z]|[ivx]+|one|two|three|four|five|six) ?[-–—:.)·] ?"  # Part B: Tone
    r"|\d{1,2}\.\d{1,2} "  # 2.1 Tone
    r"|\(?(?:[a-z]|[ivx]{2,4}|\d{1,2})(?:[.):]| [-–—·])\s+)?",  # B. Tone, (b) Tone
    re.IGNORECASE,
)
_CODED_POINTS = re.compile(r"\W*[A-Z]{1,3}[-.]?\d\b.{0,200}\b(?:worth|points?|marks?|pts)\b")
_WITH_UNIT = re.compile(rf"({NUMBER}){UNIT}")
_ENDS_WITH_POINTS = re.compile(rf"[-–—:(\[] ?\**{NUMBER}{UNIT}\W*$")
# `per host`, `a host (×3)`, `uses the tool, OR`, `one thing; (3) Another`
_NOT_ONCE = re.compile(r"^(?:per |(?:for )?each\b.*\b(?:up to|max))|(?:\([×x]\d\)| OR)$|; \(\d\) [A-Z]")
_YEARS = range(1901, 2100)
_LEVEL_NAME = re.compile(
    r"(?:excellent|outstanding|good|fair|adequate|satisfactory|weak|poor|partial|wrong)(?! \w)"
    r"|(?:fully|mostly|partly|partially) "
)
_LEVEL_COLUMN = re.compile(r"\b(?:level|rating|band|grade)\b", re.IGNORECASE)
_BONUS = re.compile(r"\W*(?:bonus|extra credit)\b")


class CriteriaReader:
    """`declared` is the total that the rubric states, and `rules` the blocks that its deductions came from."""

    def __init__(self, source: Sequence[str], rules: set[Block], declared: Decimal | None) -> None:
        self._source, self._declared = source, declared
        self.taken = set(rules)
        self.categories: list[Category] = []
        self.criteria: list[Criterion] = []
        self.sums: list[Sum] = []
        self.doubts: list[Doubt] = []
        self.unplain: Doubt | None = None
        self._pointless: list[Line] = []

    def read(self, lines: list[Line]) -> None:
        categories, loose = _categories_and_loose(_without_summary(lines), self._declared)
        for heading, members in categories:
            self._add_category(heading, members)
        if scored := self._add_criteria(UNCATEGORISED, leaves_of(loose) if total_of(loose) else [], stated=None):
            self.categories.append(Category(UNCATEGORISED, total_of(scored), scored[0].block.line))
        if self._declared != sum(criterion.points for criterion in self.criteria):
            for line in self._pointless:
                self._doubt(line, "This line stands among the criteria, but has no points.")

    def _add_category(self, heading: Line, members: list[Line]) -> None:
        """A heading with no members is its own single criterion."""
        name = _NUMBERING.sub("", plain(heading.name)).strip(" :.,")
        stated = heading.points.value if heading.points else None
        if not members and (unread := _unread_criteria(heading)):
            self._doubt(unread[0], "This line seems to be a criterion, but its points are unclear.")
        scored = self._add_criteria(name, leaves_of(members or [heading]), stated)
        note = "" if heading in scored else self._take_note(heading)
        if stated is not None and (scored or stated):
            self.sums.append(Sum("category", stated, heading.block.line, len(self.categories)))
        if scored or stated:
            self.categories.append(Category(name, total_of(scored), heading.block.line, note))

    def _add_criteria(self, category: str, lines: list[Line], stated: Decimal | None) -> list[Line]:
        """Returns the lines that gave a criterion."""
        scored = [line for line in lines if line.points and (line.points.value or _is_tracked(line))]
        if stated is None and self._declared is None:
            self.doubts += _may_not_add_up(lines, scored)
        for line in scored:
            self._add_criterion(category, line)
        if stated != total_of(scored):
            self._pointless += (line for line in lines if not line.points and line.block.is_listed)
        return scored

    def _add_criterion(self, category: str, line: Line) -> None:
        block, text = line.block, line.name or category
        if _BONUS.match(simplify(text)) or _BONUS.match(simplify(category)):
            self._doubt(line, "Bonus points have no place in a score out of a maximum.")
        if not any(map(str.isalnum, line.name)) and block.kind != "heading":
            self._doubt(line, f"{quoted(line.text)} gives points, but names no criterion.")
        if WITHDRAWN.search(line.text):
            self._doubt(line, f"{quoted(line.text)} is struck out or set aside, in whole or in part.")
        if not (self.unplain or _is_plain(line)):
            self.unplain = Doubt("no-total", block.line, f"The points of {quoted(line.text)} are in no plain form.")
        source = f"{line.name} | {format_points(line.total)}" if block.kind == "row" else line.text
        guidance = self._take_guidance(line)
        self.criteria.append(Criterion("", category, text, line.total, block.line, guidance, line.label, source))
        self.taken.update(walk([block, block.header] if block.header else [block]))

    def _take_guidance(self, line: Line) -> str:
        below = [child.block for child in line.children] if line.block.kind == "heading" else line.below
        self.taken.update(walk(below))
        return "\n\n".join(filter(None, (line.guidance, to_markdown(below, self._source))))

    def _take_note(self, heading: Line) -> str:
        """The prose among a category's criteria."""
        prose = [line.block for line in heading.children if not line.is_pointed]
        note = to_markdown(prose, self._source, self.taken)
        run_on = set(heading.block.children) - set(heading.below)
        self.taken.update([heading.block], run_on, walk(prose))
        return note

    def _doubt(self, line: Line, message: str) -> None:
        self.doubts.append(unclear(line.block.line, message))


def _without_summary(lines: list[Line]) -> list[Line]:
    """Drop a table or list that only repeats the categories below it."""
    detailed = {simplify(line.name) for line in lines if members_of(line)}
    return [line for line in lines if simplify(line.name) not in detailed or members_of(line)]


def _may_not_add_up(lines: list[Line], scored: list[Line]) -> Iterator[Doubt]:
    """What a stated sum would settle."""
    if _may_be_levels(lines):
        yield unclear(lines[0].block.line, "These lines may be the levels of one scale, and not criteria that add up.")
    if len(scored) > 1 and _may_be_sum(scored[0], scored[1:]):
        message = f"{quoted(scored[0].text)} may be a criterion, or the sum of the lines below it."
        yield unclear(scored[0].block.line, message)
    if len(scored) > 2 and all(line.text.startswith(f"({number})") for number, line in enumerate(scored, 1)):
        yield unclear(scored[0].block.line, "“(1)”, “(2)” and “(3)” may only number these lines. State their sum.")


def _may_be_sum(first: Line, rest: list[Line]) -> bool:
    """Bare lines that all look alike can be 3 = 2 + 1. So can a row above others that open with a sign."""
    is_bare = first.block.kind == "text" and not first.label and first.text[0] != "("
    is_above = first.block.kind == "row" and first.text[:1].isalnum() and rest[0].text[:1] in "↳→└-–—•&"
    return (is_bare or is_above) and first.total in accumulate(line.total for line in rest)


def _categories_and_loose(
    lines: list[Line], declared: Decimal | None
) -> tuple[list[tuple[Line, list[Line]]], list[Line]]:
    """Each category with its members, and the lines that stand in none."""
    tops = regroup([line for line in lines if not _is_bare_item(line)], declared)
    members = {line: members_of(line) for line in tops if line.is_pointed}
    # Beside a category with members, a lone `Tone (1)` is a category too.
    has_members = any(members.values())
    categories = {line: own for line, own in members.items() if has_members or line.block.kind == "heading"}
    loose = members.keys() - categories.keys()
    # A bare item above headed categories is an instruction; elsewhere it may be a criterion that lacks its points.
    if not any(own and line.block.kind == "heading" for line, own in categories.items()):
        loose.update(filter(_is_bare_item, lines))
    return list(categories.items()), [line for line in lines if line in loose]


def _unread_criteria(heading: Line) -> list[Line]:
    """Lines under a heading that stands as one criterion, if they have codes and points, or numbers that add up."""
    if handing_out := [line for line in heading.children if line.block.kind == "text" and points_each(line.text)]:
        return handing_out
    coded = [line for line in heading.children if line.block.kind == "heading" or _CODED_POINTS.match(line.block.text)]
    if len(coded) > 1:
        return coded
    items = [line for line in heading.children if line.block.kind == "item" and not line.is_pointed]
    amounts = [to_decimal(found[1]) for line in items if (found := _WITH_UNIT.search(line.block.text))]
    return items if len(amounts) == len(items) > 1 and sum(amounts) == heading.total else []


def _is_plain(line: Line) -> bool:
    """Not `(1) Is polite - 2 points`, nor `1 point for each source`."""
    first, *others = line.readings
    has_rival = any(each.plain and each.value != first.value for each in others) and _ENDS_WITH_POINTS.search(line.text)
    return first.plain and not has_rival and first.value not in _YEARS and not _NOT_ONCE.search(first.text)


def _is_tracked(line: Line) -> bool:
    """A criterion worth 0. In a looser form, the line is likelier to say what earns nothing."""
    return line.text.startswith("(0)") or (line.block.kind == "row" and bool(line.points and line.points.plain))


def _may_be_levels(lines: list[Line]) -> bool:
    """`3 points: exact`, `2 points: close`, `1 point: vague`."""
    values = [line.total for line in lines if line.points]
    if not 1 < len(set(values)) == len(values) or values not in (sorted(values), sorted(values)[::-1]):
        return False
    header = lines[-1].block.header
    is_named_so = sum(bool(_LEVEL_NAME.match(simplify(line.name))) for line in lines) > 1
    is_named_so |= bool(header and _LEVEL_COLUMN.search(header.text))
    opens_with_points = len(lines) > 2 and all(line.text.lstrip("*")[:1].isdigit() for line in lines)
    return is_named_so or opens_with_points or (0 in values and not any(each.text.startswith("(0)") for each in lines))


def _is_bare_item(line: Line) -> bool:
    return line.block.kind == "item" and not line.is_pointed
