"""Categories and criteria, from the tree of a scoring section's lines."""

import re
from collections.abc import Sequence
from decimal import Decimal

from rubricary.model.diagnostics import Diagnostic, finding
from rubricary.model.rubric import Category, Criterion
from rubricary.model.value import format_points
from rubricary.reading.inline import plain, simplify
from rubricary.reading.lazy import lazy_pattern
from rubricary.reading.numbers import NUMBER, UNIT, to_decimal
from rubricary.reading.outline import Block, walk
from rubricary.reading.prose import to_markdown
from rubricary.reading.rubric.doubts import doubts_in, settle
from rubricary.reading.rubric.grouping import leaves_of, members_of, regroup
from rubricary.reading.rubric.line import Line, total_of

UNCATEGORISED = "Criteria"

_NUMBERING = re.compile(
    r"^[^\w(\[\"']*"  # an emoji
    r"(?:(?-i:[A-Z]{2,4}): (?=\w+ ?\w)"  # ACC: Accuracy
    r"|(?:part|section|domain|category|area|block|phase|stage|step|strand|theme) "
    r"(?:\d+|[a-z]|[ivx]+|one|two|three|four|five|six) ?[-–—:.)·] ?"  # Part B: Tone
    r"|\d{1,2}\.\d{1,2} "  # 2.1 Tone
    r"|\(?(?:[a-z]|[ivx]{2,4}|\d{1,2})(?:[.):]| [-–—·])\s+)?",  # B. Tone, (b) Tone
    re.IGNORECASE,
)
_CODED_POINTS = lazy_pattern(r"\W*[A-Z]{1,3}[-.]?\d\b.{0,200}\b(?:worth|points?|marks?|pts)\b")
_WITH_UNIT = lazy_pattern(rf"({NUMBER}){UNIT}")
_BONUS = re.compile(r"\W*(?:bonus|extra credit)\b")


class CriteriaReader:
    """Collects `categories`, `criteria` and `diagnostics`. `declared` is the total that the rubric states."""

    def __init__(self, path: str, source: Sequence[str], used: set[Block], declared: Decimal | None) -> None:
        self._path, self._source, self._used, self._declared = path, source, used, declared
        self.categories: list[Category] = []
        self.criteria: list[Criterion] = []
        self.diagnostics: list[Diagnostic] = []
        self._doubts: list[tuple[Line, str]] = []

    @property
    def total(self) -> Decimal:
        return sum((criterion.points for criterion in self.criteria), Decimal(0))

    def read(self, lines: list[Line]) -> None:
        categories, loose = _categories_and_loose(lines, self._declared)
        for heading, members in categories:
            self._add_category(heading, members)
        if any(line.points for line in loose):
            self._add_uncategorised(loose)
        elif self._declared is not None:
            self._doubts += doubts_in([line for line in loose if line.label])
        if self._declared != self.total:
            for line, message in self._doubts:
                self._report("unclear-rubric", line, message)

    def _add_category(self, heading: Line, members: list[Line]) -> None:
        """A heading with no members is its own single criterion."""
        name = _NUMBERING.sub("", plain(heading.name)).strip(" :.,")
        stated = heading.points.value if heading.points else None
        lines = leaves_of(members or [heading])
        if not members and (unread := _unread_criteria(heading)):
            self._report("unclear-rubric", unread[0], "This line seems to be a criterion, but its points are unclear.")
        settle(lines, stated)
        scored = self._add_criteria(name, lines, stated)
        total = total_of(scored)
        if stated not in (None, total):
            sums = f"{format_points(total)}, but its heading says {format_points(stated or total)}"
            self._report("category-sum", heading, f"The criteria of “{name}” add up to {sums}.")
        note = "" if heading in scored else self._take_note(heading)
        if scored:
            self.categories.append(Category(name, total, heading.block.line, note))

    def _add_uncategorised(self, loose: list[Line]) -> None:
        lines = leaves_of(loose)
        settle(lines, self._declared)
        if scored := self._add_criteria(UNCATEGORISED, lines, stated=None):
            self.categories.append(Category(UNCATEGORISED, total_of(scored), scored[0].block.line))

    def _add_criteria(self, category: str, lines: list[Line], stated: Decimal | None) -> list[Line]:
        """Returns the lines that gave a criterion."""
        scored = [line for line in lines if line.points and line.points.value]
        for line in scored:
            self._add_criterion(category, line)
        if stated != total_of(scored):
            self._doubts += doubts_in(lines)
        return scored

    def _add_criterion(self, category: str, line: Line) -> None:
        block, text = line.block, line.name or category
        if _is_bonus(text) or _is_bonus(category):
            fix = "Make it an ordinary criterion that counts in the maximum, or move it under `## Notes`."
            self._report("unclear-rubric", line, "Bonus points have no place in the scoring rules.", fix)
        source = f"{line.name} | {format_points(line.total)}" if block.kind == "row" else line.text
        guidance = self._take_guidance(line)
        self.criteria.append(Criterion("", category, text, line.total, block.line, guidance, line.label, source))
        self._used.update(walk([block, block.header] if block.header else [block]))

    def _take_guidance(self, line: Line) -> str:
        below = [child.block for child in line.children] if line.block.kind == "heading" else line.below
        if not below:
            return line.guidance
        self._used.update(walk(below))
        return "\n\n".join(filter(None, (line.guidance, to_markdown(below, self._source))))

    def _take_note(self, heading: Line) -> str:
        """The prose among a category's criteria."""
        prose = [line.block for line in heading.children if not line.is_pointed]
        note = to_markdown(prose, self._source, self._used)
        run_on = set(heading.block.children) - set(heading.below)
        self._used.update([heading.block], run_on, walk(prose))
        return note

    def _report(self, code: str, line: Line, message: str, fix: str = "") -> None:
        self.diagnostics.append(finding(code, self._path, line.block.line, message, fix))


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
    coded = [line for line in heading.children if _CODED_POINTS.match(line.block.text)]
    if len(coded) > 1:
        return coded
    items = [line for line in heading.children if line.block.kind == "item" and not line.is_pointed]
    amounts = [to_decimal(found[1]) for line in items if (found := _WITH_UNIT.search(line.block.text))]
    return items if len(amounts) == len(items) > 1 and sum(amounts) == heading.total else []


def _is_bare_item(line: Line) -> bool:
    return line.block.kind == "item" and not line.is_pointed


def _is_bonus(markdown: str) -> bool:
    return bool(_BONUS.match(simplify(markdown)))
