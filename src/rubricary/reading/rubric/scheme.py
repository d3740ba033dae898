"""The part of a rubric that gives the score: its criteria and its deductions."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from itertools import pairwise

import msgspec

from rubricary.model.diagnostics import Diagnostic, finding
from rubricary.model.rubric import Deduction
from rubricary.model.value import format_points
from rubricary.reading.inline import simplify
from rubricary.reading.numbers import NUMBER, to_decimal
from rubricary.reading.outline import Block, walk
from rubricary.reading.prose import to_markdown
from rubricary.reading.rubric.criteria import CriteriaReader, total_of
from rubricary.reading.rubric.deductions import FAIL, default_amount, is_set_wide, read_rule, read_rules
from rubricary.reading.rubric.lines import Line, line_of, lines_of
from rubricary.reading.rubric.points import points_each, points_in, split_label, stated_maximum, without_box
from rubricary.reading.rubric.sections import Part, Topic, topic_of

RULE_TOPICS = ("deductions", "caps", "fails")

_NOTHING = re.compile(r"\W*(?:none|n/a|nil|no (?:\w+ ){0,3}(?:deduction|penalt|cap|fail|auto))")
_ABOUT_RULES = re.compile(
    r"\b(?:below|lower than|under|less than) (?:0|zero)\b|\bfloor|^\W*(?:appl(?:y|ied)|caps? (?:are|appl|come)|"
    r"deductions (?:are|appl|come|stack)|see |an? auto\w*[ -]fail\w* (?:scores|means|is|sets|overrides)|order\b)"
)
_GRADE_BANDS = re.compile(
    r"\W*(?:(?:pass\w*|bands?|grades?|distinction|threshold|good|excellent)\b[^.]{0,14}\d|\d+(?:\+| ?- ?\d+| (?:or|and) )|partial|half )"
)
_ORDERS_A_DEDUCTION = re.compile(
    r"\W*(?:deduct|subtract|dock|(?:take|knock) off|take away|minus) (?:\d|half|one|two|three)"
)
_LEAD_IN = re.compile(r"^(\W{0,3}[A-Za-z][\w -]{2,30}(?:\([^()]{0,40}\))?)(?::\*{0,2}|\*\*:)\s+")
_OUT_OF = re.compile(rf"(?:out of|total(?: of)?:?|max(?:imum)?:?|/) ?({NUMBER})|({NUMBER}) ?(?:points|pts|marks)")


class Scheme:
    """Reads on construction. `used` is the blocks that were taken; the others are prose."""

    def __init__(self, parts: list[Part], path: str, source: Sequence[str]) -> None:
        self._path, self._source = path, source
        self.deductions: list[Deduction] = []
        self.diagnostics: list[Diagnostic] = []
        self.used: set[Block] = set()
        _find_unnamed_rules(parts)
        _find_unnamed_scoring(parts)
        _find_misnamed_categories(parts)
        for part in parts:
            if part.topic in RULE_TOPICS:
                self._listed_rules(part)
            elif part.topic == "scoring":
                self._stray_rules(part.blocks)
        scoring = [part for part in parts if part.topic == "scoring"]
        for part in parts[parts.index(scoring[0]) :] if scoring else ():
            if part.topic in ("prose", "rounds"):
                self._rules_in_guidance(part.blocks)
        opening = next((part.heading for part in scoring if part.opens_topic), None)
        reader = CriteriaReader(path, source, _declared_total(opening))
        reader.read(self._tree(scoring), points_each(opening.text) if opening else None)
        self.categories, self.criteria = reader.categories, reader.criteria
        self.used |= reader.used
        self.diagnostics += reader.diagnostics
        total = sum((criterion.points for criterion in self.criteria), Decimal(0))
        if not self.criteria:
            message = "No criterion with points was found."
            fix = "Under a heading `## Scoring`, write each as `- (2) text`."
            self.diagnostics.append(finding("no-criteria", path, opening.line if opening else 1, message, fix))
        elif reader.declared not in (None, total) and not reader.diagnostics:
            message = f"The criteria add up to {format_points(total)}, but the rubric says {reader.declared}."
            self.diagnostics.append(finding("rubric-sum", path, opening.line if opening else 1, message))

    def _tree(self, parts: list[Part]) -> list[Line]:
        top: list[Line] = []
        above: list[Line] = []
        for part in parts:
            lines = lines_of([block for block in part.blocks if block not in self.used])
            if part.heading is None or part.opens_topic or _names_scoring(part.heading, lines):
                top += lines
                above = []
                continue
            heading = line_of(part.heading)
            heading.children = lines
            while above and above[-1].block.level >= part.heading.level:
                above.pop()
            (above[-1].children if above else top).append(heading)
            above.append(heading)
        return top

    def _stray_rules(self, blocks: list[Block]) -> None:
        """Among the criteria, a line is a rule only if it starts as one or has no points to give."""
        for block in blocks:
            text = _text_of(block)
            simple = simplify(block.text if block.kind == "row" else text)
            lead_in = _LEAD_IN.match(text)
            topic = topic_of(lead_in[1]) if lead_in else None
            if topic in RULE_TOPICS and topic is not None:
                self._take(block, text, topic)
            elif block.kind in ("item", "text", "row", "quote") and not block.is_header:
                negative = re.match(r"\W*-[\d.½]", simple) or re.search(
                    r"(?:^|[ (\[])-[\d.½]+ ?\w{0,6}[)\]]?(?: \||$)", simple
                )
                negative = negative or _ORDERS_A_DEDUCTION.match(simple)
                pointed = any(points.certain for points in points_in(text)) or block.kind == "row"
                if (
                    block.kind != "row"
                    and pointed
                    and not re.match(r"\W*-[\d.½]", simple)
                    and not _ORDERS_A_DEDUCTION.match(simple)
                ):
                    continue
                is_flagged = block.kind == "row" and re.search(rf"\| (?:{FAIL}|cap\b)", f"| {simple}")
                rule = read_rule(text, block.line, "scoring") if negative or is_flagged or not pointed else None
                if rule and (negative or rule.kind != "points" or block.kind == "item"):
                    self._take(block, text, "scoring")

    def _rules_in_guidance(self, blocks: list[Block]) -> None:
        """A cap or a fail can be stated under `Notes`. One that the rubric already has is only being discussed."""
        for block in blocks:
            rule = (
                read_rule(_text_of(block), block.line, "scoring") if block.kind in ("text", "item", "quote") else None
            )
            if (
                rule
                and (rule.kind != "points" or _ORDERS_A_DEDUCTION.match(simplify(block.text)))
                and (rule.kind, rule.points) not in {(r.kind, r.points) for r in self.deductions}
            ):
                self._take(block, _text_of(block), "scoring")

    def _listed_rules(self, part: Part) -> None:
        title = part.heading.text if part.heading else ""
        before = len(self.deductions)
        listed = any(block.kind in ("item", "row") for block in part.blocks)
        self._rules_in(part.blocks, part.topic, default_amount(title), listed)
        if is_set_wide(title):
            self.deductions[before:] = [
                msgspec.structs.replace(rule, set_wide=True) for rule in self.deductions[before:]
            ]

    def _rules_in(self, blocks: list[Block], topic: Topic, default: Decimal | None, listed: bool) -> None:
        ended = False
        for block in blocks:
            text = _text_of(block)
            if block.is_header or block.kind == "code":
                self.used.update([block] if block.is_header else [])
            elif (inner := _introduces(block, text)) and block.children[len(block.run_on()) :]:
                self.used.add(block)
                self._rules_in(block.children, inner, default_amount(text) or default, True)
            elif inner and block.kind == "text" and listed:
                topic, default = inner if topic != "fails" else topic, default_amount(text) or default
            elif _GRADE_BANDS.match(simplify(text)) or stated_maximum(text):
                continue
            elif block.kind in ("item", "row") or not (listed and topic == "fails"):
                found = self._take(
                    block, text, topic if block.kind != "text" or not (listed or ended) else "scoring", default
                )
                ended = ended or (
                    found
                    and topic == "fails"
                    and block.kind == "text"
                    and block is not blocks[-1]
                    and blocks[blocks.index(block) + 1].after_gap
                )
                if not found and block.kind in ("item", "row") and not _NOTHING.match(simplify(text)):
                    self._without_amount(block, text)

    def _take(self, block: Block, text: str, topic: Topic, default: Decimal | None = None) -> bool:
        lead_in = _LEAD_IN.match(text)
        named = topic_of(lead_in[1]) if lead_in else None
        body = text[lead_in.end() :] if lead_in and named in RULE_TOPICS else text
        if _NOTHING.match(simplify(body)) or (block.kind not in ("item", "row") and _ABOUT_RULES.match(simplify(body))):
            return True
        label, rest = split_label(body if named == "deductions" else text)
        if label[:1].isdigit() and "." in label and read_rule(rest, 0, "scoring") is None:
            label, rest = "", text
        topic = named if named in RULE_TOPICS and named is not None else topic
        rules = list(read_rules(rest, block.line, topic, default) if topic != "fails" else _fail(rest, block))
        if block.kind == "text" and rules and _ABOUT_RULES.search(simplify(text)) and not rules[0].points:
            return True
        guidance = to_markdown(block.children[len(block.run_on()) :], self._source)
        for rule in rules:
            self.deductions.append(
                msgspec.structs.replace(rule, guidance=guidance, label=label or block.ordinal.lower())
            )
            self.used.update(walk([block]))
        return bool(rules)

    def _without_amount(self, block: Block, text: str) -> None:
        if not _ABOUT_RULES.search(simplify(text)):
            # corpus.yml may yet give the amount.
            source = " ".join(text.split())
            self.deductions.append(Deduction("", source, "points", None, block.line, source=source))
            self.used.update(walk([block]))


def _fail(text: str, block: Block) -> Iterator[Deduction]:
    if rule := read_rule(text, block.line, "fails"):
        yield rule


def _text_of(block: Block) -> str:
    if block.kind != "row":
        return without_box(" ".join(each.text for each in (block, *block.run_on())))
    names = [simplify(name) for name in block.header.cells] if block.header else []
    if not names and re.fullmatch(r"\d+\.\d+", block.cells[0]) and read_rule(block.cells[-1], 0, "scoring"):
        return " ".join(block.cells)
    cells = [_cell_phrase(cell, names[index] if index < len(names) else "") for index, cell in enumerate(block.cells)]
    return " — ".join(filter(None, cells))


def _cell_phrase(cell: str, column: str) -> str:
    """A cell in words that stand without their column's name."""
    text = simplify(cell)
    if re.fullmatch(r"[-\s]*|n/a|none|\[ ?\]", text):
        return ""
    if re.match(r"limit|max|cap|up to", column) and re.fullmatch(r"once|twice|\d+ ?(?:times|[x×])|[x×] ?\d+", text):
        return "only once" if text == "once" else f"at most {text}"
    if re.search(r"repeat|stack|per |each|multiple", column) and len(text) < 4:
        return "each" if text[0] in "y✓✔✅" else ""
    if re.fullmatch(rf"-?{NUMBER}(?: ?(?:points?|pts?))?", text) and not re.fullmatch(r"#|no\.?|id", column):
        if re.match(r"(?:score |total )?(?:cap|ceiling)|max\w* (?:score|total)", column) and text[0] != "-":
            return f"total capped at {text}"
        if re.match(r"limit|max|cap|up to", column):
            counts = re.search("times|count|occ|rep|hits|instances|cases", column)
            return f"at most {text} times" if counts else f"up to −{text.lstrip('-')}"
        return f"−{text.lstrip('-')}" + (" each" if re.search(r"each|per ", column) else "")
    return cell


def _introduces(block: Block, text: str) -> Topic | None:
    """The topic of a line such as `Automatic fail if any of these holds:`."""
    simple = simplify(text)
    named = topic_of(simple)
    if named in RULE_TOPICS and (simple.endswith(":") or len(simple.split()) <= 3):
        return named
    return "deductions" if simple.endswith(":") and default_amount(text) else None


def _names_scoring(heading: Block, lines: list[Line]) -> bool:
    """`### Criteria` under `## Scoring` is no category."""
    return bool(
        re.fullmatch(r"(?:scoring|criteria|points|rubric|checklist|checks|skeleton)\W*", simplify(heading.text))
    ) and bool(lines)


def _declared_total(heading: Block | None) -> Decimal | None:
    if heading is None:
        return None
    each = points_each(heading.text)
    text = each.text if each else heading.text
    if found := _OUT_OF.search(simplify(text)):
        return to_decimal(found[1] or found[2])
    return next((points.value for points in points_in(text) if points.certain), None)


def _find_unnamed_rules(parts: list[Part]) -> None:
    """Whatever its heading, a list below the criteria in which every line takes points away is one of deductions."""
    for part in parts[2:]:
        lines = [block for block in part.blocks if block.kind in ("item", "row") and not block.is_header]
        if lines and part.topic in ("scoring", "prose", "rounds") and part.heading:
            rules = [read_rule(block.text, 0, "scoring") for block in lines[:20]]
            if all(rules) and any(rule and rule.kind == "points" for rule in rules):
                part.topic = "deductions"


def _find_unnamed_scoring(parts: list[Part]) -> None:
    """A heading with points and pointed lines is a category anywhere; with no `Scoring` at all, any such list is."""
    named = any(part.topic == "scoring" and (part.blocks or not part.opens_topic) for part in parts)
    for part in parts:
        if part.topic in ("scoring", *RULE_TOPICS):
            continue
        is_title = part is parts[1] and not parts[0].blocks and named if len(parts) > 1 else False
        titled = (
            part.heading is not None and part.heading.level > 1 and not is_title and topic_of(part.heading.text) is None
        )
        headed = titled and any(points.certain for points in points_in(part.heading.text if part.heading else ""))
        if (named and not headed) or (part.topic == "truth" and not headed):
            continue
        if (
            headed
            or points_each(part.heading.text if part.heading else "")
            or any(line.is_pointed and _is_certain(line) for line in lines_of(part.blocks))
        ):
            part.topic, part.opens_topic = "scoring", not titled


def _find_misnamed_categories(parts: list[Part]) -> None:
    """Among the categories, `Answer` or `Tax deductions (5)` above lines that give points is one of them."""
    for previous, part in pairwise(parts):
        if previous.topic != "scoring" or part.topic == "scoring" or part.heading is None:
            continue
        lines = [line for line in lines_of(part.blocks) if line.block.kind != "text" or _is_certain(line)]
        if (
            not lines
            or not all(map(_is_certain, lines))
            or re.search("(?i)band|scale|level|example|partial|guid", part.heading.text)
        ):
            continue
        own = points_in(part.heading.text)
        adds_up = (
            bool(own)
            and own[0].value == total_of(lines)
            and not any(read_rule(line.block.text, 0, "scoring") for line in lines)
        )
        is_nested = previous.heading is None or part.heading.level > previous.heading.level - (not previous.opens_topic)
        if (
            adds_up
            and part.topic == "deductions"
            and not re.fullmatch(r"\W*(?:automatic )?\w+\W*", own[0].text, re.I)
            or part.topic not in RULE_TOPICS
            and is_nested
        ):
            part.topic, part.opens_topic = "scoring", False


def _is_certain(line: Line) -> bool:
    return bool(line.points and line.points.certain) or any(map(_is_certain, line.children))
