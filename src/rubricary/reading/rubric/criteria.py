"""Categories and criteria, from the tree of a scoring section's lines."""

import re
from collections.abc import Sequence
from decimal import Decimal

from rubricary.model.diagnostics import Diagnostic, finding
from rubricary.model.rubric import Category, Criterion
from rubricary.model.value import format_points
from rubricary.reading.inline import plain, simplify
from rubricary.reading.outline import Block, walk
from rubricary.reading.prose import to_markdown
from rubricary.reading.rubric.lines import Line
from rubricary.reading.rubric.points import Points, points_each, points_in, stated_maximum

UNCATEGORISED = "Criteria"

_NUMBERING = re.compile(
    r"^[^\w(\[\"']*(?:(?-i:[A-Z]{2,4}): (?=\w+ ?\w)|(?:part|section|domain|category|area|block|phase|stage|step) (?:\d+|[a-z]|[ivx]+|one|two|three|four|five|six)"
    r" ?[-–—:.)] ?|\d{1,2}\.\d{1,2} |(?:[a-z]|[ivx]{2,4}|\d{1,2})(?:[.)]| [-–—·]) )?",
    re.IGNORECASE,
)
_NO_CRITERION = re.compile(
    r"\W*(?:pass(?:ing)?(?: mark| score| threshold| line)?|threshold|bands?|partial credit|note)\W+(?:is |at )?[\d≥>]"
)
_BAND = re.compile(
    r"(?:[<>≤≥]=? ?\d|\d[\d.]*(?: ?(?:-|to) ?\d[\d.]*|\+| (?:or|and) \w+)%? ?(?:points|pts)? ?(?:[:=→|]|- ))"
)
_PICK_ONE = re.compile(r"\b(?:pick|choose|select) (?:one|the)\b|\bone of\b")
_BONUS = re.compile(r"\W*(?:bonus|extra credit)\b")


def total_of(lines: Sequence[Line]) -> Decimal:
    return sum((line.points.value if line.points else total_of(line.children) for line in lines), Decimal(0))


class CriteriaReader:
    """Collects `categories` and `criteria`. `used` is the blocks that they came from; the rest is prose."""

    def __init__(self, path: str, source: Sequence[str], declared: Decimal | None) -> None:
        self._path, self._source, self.declared = path, source, declared
        self.categories: list[Category] = []
        self.criteria: list[Criterion] = []
        self.diagnostics: list[Diagnostic] = []
        self.used: set[Block] = set()
        self._doubts: list[tuple[Line, str]] = []

    def read(self, lines: list[Line], each: Points | None) -> None:
        lines = _without_summary(self._scored(lines, each))
        # One heading around all the categories is only the section's own.
        while len(wrappers := [line for line in lines if line.is_pointed]) == 1 and _wraps_categories(wrappers[0]):
            self.declared = wrappers[0].points.value if wrappers[0].points else self.declared
            lines = wrappers[0].children
        if len(tables := [line for line in lines if line.style == "table"]) == 1:
            lines = [each for line in lines for each in (line.children if line in tables else [line])]
        _hand_down(lines)
        pointed = _regrouped([line for line in lines if line.is_pointed or line.block.kind != "item"], self.declared)
        has_categories = any(line.block.kind == "heading" and _parts(line) for line in pointed)
        loose: list[Line] = []
        for line in lines:
            if line.block.kind == "item" and not line.is_pointed and not has_categories:
                loose.append(line)
            elif line not in pointed or not line.is_pointed:
                continue
            elif _parts(line) or line.block.kind == "heading" or any(map(_parts, pointed)):
                self._category(line.name, line, _parts(line) or [line])
            else:
                loose.append(line)
        if any(line.points for line in loose):
            self._category(UNCATEGORISED, None, loose)
        if self.declared != sum(criterion.points for criterion in self.criteria):
            for line, message in self._doubts:
                self._report("unclear-rubric", line, message)

    def _scored(self, lines: list[Line], each: Points | None) -> list[Line]:
        """Drop totals and grade bands, and hand out the points of a heading's `3 points each`."""
        kept = []
        for line in lines:
            if (most := stated_maximum(line.text)) is not False:
                most = line.points.value if line.points and line.block.kind == "row" else most
                if most and "sub" not in line.text.lower():
                    self.declared = max(self.declared or most, most)
                self.used.update([line.block] if len(line.text) < 30 else [])
                kept += self._scored(line.children, each)
                continue
            if _BAND.match(simplify(line.text)) or _NO_CRITERION.match(simplify(line.text)) or _is_prose(line, lines):
                line.readings = ()
            is_item = line.block.kind == "item" or (line.block.kind == "text" and bool(line.label))
            own_each = (
                points_each(line.text)
                if (not is_item and line.block.kind != "row")
                or (line.children and not (line.points and line.points.certain))
                else None
            )
            if own_each:
                line.text = own_each.text
                line.readings = tuple(points for points in points_in(line.text) if points.certain)
            elif each and is_item and not (line.points and line.points.certain) and not line.children:
                line.readings = (Points(each.value, line.text, True),)
            line.children = self._scored(
                line.children, own_each or (each if line.block.kind == "heading" or not line.points else None)
            )
            if line.block.kind == "text" and not line.children and (own_each or (line.points and not is_item)):
                each = own_each
            if not (own_each and line.block.text.rstrip("*_").endswith(".")):
                kept.append(line)
        return kept

    def _category(self, name: str, heading: Line | None, lines: list[Line]) -> None:
        name = _NUMBERING.sub("", plain(name)).strip(" :.,")
        declared = heading.points.value if heading and heading.points else None
        lines = _leaves(lines)
        _settle(lines, declared if heading else self.declared)
        pointed = [line for line in lines if line.points and line.points.value]
        total = total_of(pointed)
        for line in pointed:
            self._criterion(name, line)
        if declared != total:
            self._doubts += _doubts(lines)
        if heading and declared not in (None, total):
            sums = f"{format_points(total)}, but its heading says {format_points(declared or total)}"
            self._report("category-sum", heading, f"The criteria of “{name}” add up to {sums}.")
        note = ""
        if heading and heading not in pointed:
            prose = [line.block for line in heading.children if not line.is_pointed]
            note = to_markdown(prose, self._source, self.used)
            self.used.update((heading.block, *set(heading.block.children) - set(heading.below), *walk(prose)))
        if pointed:
            self.categories.append(Category(name, total, (heading or pointed[0]).block.line, note))

    def _criterion(self, category: str, line: Line) -> None:
        assert line.points
        block = line.block
        below = [child.block for child in line.children] if block.kind == "heading" else line.below
        guidance = "\n\n".join(filter(None, (line.guidance, to_markdown(below, self._source))))
        source = f"{line.name} | {format_points(line.points.value)}" if block.kind == "row" else line.text
        text = line.name or category
        if _BONUS.match(simplify(text)) or _BONUS.match(simplify(category)):
            fix = "Make it an ordinary criterion that counts in the maximum, or move it under `## Notes`."
            self._report("unclear-rubric", line, "Bonus points have no place in the scoring rules.", fix)
        self.criteria.append(Criterion("", category, text, line.points.value, block.line, guidance, line.label, source))
        self.used.update(walk((block, *below, *filter(None, [block.header]))))

    def _report(self, code: str, line: Line, message: str, fix: str = "") -> None:
        self.diagnostics.append(finding(code, self._path, line.block.line, message, fix))


def _is_prose(line: Line, siblings: list[Line]) -> bool:
    """A sentence between criteria can mention points: `For 1–3, give 1 pt if the minor version is right.`"""
    if line.block.kind != "text" or not line.points or any(c.points for c in line.children):
        return False
    in_list = any(other.block.kind in ("item", "row", "heading") and other.is_pointed for other in siblings)
    is_sentence = line.text.rstrip("*_").endswith(".") or len(line.name.split()) > 9
    leads = line.text.lstrip("*").startswith(("(", "["))
    in_list = in_list or (not line.points.certain and any(other.points and other.points.certain for other in siblings))
    return in_list and is_sentence and not leads


def _parts(line: Line) -> list[Line]:
    """The criteria of a line that is a category. None where it is a criterion, with guidance or levels below it."""
    pointed = [child for child in line.children if child.is_pointed]
    if not pointed or line.points is None:
        return line.children if pointed else []
    values = [total_of([child]) for child in pointed]
    adds_up = total_of(_regrouped(pointed, line.points.value)) == line.points.value
    are_levels = max(values) == line.points.value and len(set(values)) == len(values) > 1
    is_scale = values in (sorted(values), sorted(values, reverse=True)) and (
        len(values) > 2 or line.block.kind == "item"
    )
    if (are_levels and (0 in values or (is_scale and not adds_up))) or _PICK_ONE.search(simplify(line.text)):
        return []
    certain = any(child.points is None or child.points.certain for child in pointed)
    if line.block.kind == "item" and not line.style.startswith("group"):
        return line.children if adds_up and (certain or len(line.name.split()) <= 4) else []
    return line.children if adds_up or certain or len(pointed) > 1 else []


def _hand_down(lines: list[Line]) -> None:
    """A plain `Report (2 points)` above one item with no points gives them to it."""
    for before, line, after in zip(lines, lines[1:], [*lines[2:], None], strict=False):
        is_alone = after is None or after.block.kind != "item"
        if (
            before.block.kind == "text"
            and before.points
            and line.block.kind == "item"
            and not line.is_pointed
            and is_alone
        ):
            line.readings = (Points(before.points.value, line.text, True),)


def _wraps_categories(line: Line) -> bool:
    return line.block.kind == "heading" and sum(
        bool(_parts(child)) and (child.block.kind == "heading" or bool(child.points)) for child in line.children
    ) > max(1, len(line.children) - 1)


def _leaves(lines: list[Line]) -> list[Line]:
    """Within a category, sub-headings and bullets with no points of their own only group the criteria."""
    leaves = []
    for line in lines:
        groups = line.points is None or (line.block.kind == "heading" and len(lines) > 1 and _has_certain_parts(line))
        leaves += _leaves(line.children) if groups and _parts(line) else [line]
    return leaves


def _has_certain_parts(line: Line) -> bool:
    return all(child.points.certain for child in _parts(line) if child.points)


def _settle(lines: list[Line], declared: Decimal | None) -> None:
    """Where a line holds two numbers, take the other one if only that adds up, or if the first merely counts lines."""
    pointed = [line for line in lines if line.points]
    counts = [line.points.value for line in pointed if line.points]
    is_numbering = len(counts) > 1 and counts == [counts[0] + step for step in range(len(counts))]
    all_have_second = all(len(line.readings) > 1 and line.readings[1].certain for line in pointed)
    if pointed and all_have_second and total_of(pointed) != declared:
        if is_numbering or sum(line.readings[1].value for line in pointed) == declared:
            for line in pointed:
                line.label = format_points(line.readings[0].value)
                line.readings = (line.readings[1]._replace(text=re.sub(r"^\W\d+\W\s*", "", line.readings[1].text)),)
    sure = [line for line in pointed if line.points and line.points.certain]
    if sure and total_of(sure) == declared:
        for line in pointed:
            line.readings = line.readings if line in sure else ()


def _doubts(lines: list[Line]) -> list[tuple[Line, str]]:
    """The lines that only a matching sum could vouch for."""
    doubts = []
    mixed = any(not line.points or line.points.certain for line in lines if line.block.kind == "item")
    for line in lines:
        if line.points is None and line.block.kind in ("item", "row"):
            doubts.append((line, "This line stands among the criteria, but has no points."))
        elif line.points and not line.points.certain and (mixed or len(lines) == 1):
            doubts.append(
                (line, f"{format_points(line.points.value)} may be this line's points, or a part of its text.")
            )
    return doubts


def _without_summary(lines: list[Line]) -> list[Line]:
    """Drop a table or list that only repeats the categories below it."""
    detailed = {simplify(line.name) for line in lines if _parts(line)}
    return [line for line in lines if _parts(line) or simplify(line.name) not in detailed]


def _regrouped(lines: list[Line], declared: Decimal | None) -> list[Line]:
    """Find the categories in a flat run of lines: by their different look, or else by their sums."""
    start = next((index for index, line in enumerate(lines) if line.is_pointed), 0)
    if start and lines[start].points and _is_name(lines[start - 1]):
        start -= 1
    run = [line for line in lines[start:] if line.is_pointed or _is_name(line)]
    if len(run) < 2 or any(line.block.kind == "heading" for line in run) or _parts(run[0]):
        return lines
    heads = _heads_by_look(run) or _heads_by_sum(run, declared)
    if not heads or (run[0].points and declared is not None and total_of(run) == declared):
        return lines
    groups = [run[at + 1 : stop] for at, stop in zip(heads, [*heads[1:], len(run)], strict=True)]
    sums = [total_of([run[at]]) == total_of(group) for at, group in zip(heads, groups, strict=True) if run[at].points]
    if sums and sum(sums) * 2 < len(sums):
        return lines
    for at, group in zip(heads, groups, strict=True):
        run[at].children, run[at].style = [*run[at].children, *group], "group"
    return [run[at] for at in heads]


def _is_name(line: Line) -> bool:
    is_short = len(line.name.split()) <= 6 and not line.name.endswith(".")
    return line.block.kind in ("text", "row") and not line.is_pointed and is_short and not _BAND.match(line.text)


def _heads_by_look(run: list[Line]) -> list[int]:
    for depth in (1, 2, 3, 4):
        looks = [(line.points is None and depth > 1, line.style.split(" ")[:depth]) for line in run]
        heads = [index for index, look in enumerate(looks) if look == looks[0]]
        if len(heads) < len(run) and 1 not in heads[:2]:
            return heads
    return []


def _heads_by_sum(run: list[Line], declared: Decimal | None) -> list[int]:
    heads, index = [], 0
    while index < len(run):
        heads.append(index)
        owed = total_of([run[index]])
        index += 1
        while index < len(run) and owed > 0:
            owed -= total_of([run[index]])
            index += 1
        if owed:
            return []
    confirmed = total_of([run[at] for at in heads]) == declared or all(run[at].block.after_gap for at in heads[1:])
    return heads if confirmed and (len(heads) > 1 or declared is not None) and len(heads) * 2 < len(run) else []
