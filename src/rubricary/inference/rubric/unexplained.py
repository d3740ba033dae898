"""Signs of a way of scoring that a list of points cannot express. Reading past one would give a wrong maximum."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal

from rubricary.inference.outline import Block, walk
from rubricary.inference.proposals import Doubt, unclear
from rubricary.inference.rubric.columns import Columns
from rubricary.inference.rubric.criteria import WITHDRAWN
from rubricary.inference.rubric.parts import Part, from_scoring
from rubricary.inference.rubric.sections import RULE_TOPICS, topic_of
from rubricary.inference.rubric.totals import is_total, maximum_in_heading, points_each
from rubricary.inference.rubric.tree import tables_and_others
from rubricary.model.diagnostics import quoted
from rubricary.model.rubric import UNCATEGORISED, Deduction, Rubric
from rubricary.model.value import format_points
from rubricary.reading.inline import plain, simplify
from rubricary.reading.numbers import NUMBER, NUMBER_OR_WORD, UNIT, to_decimal
from rubricary.reading.points import certain_points_in, points_in
from rubricary.reading.rules import FAIL

_OTHER_MARKUP = (
    (re.compile(r"<(?:table|tr|td|th)\b", re.IGNORECASE), "an HTML table"),
    (re.compile(r"^(={2,6}) .+ \1$"), "wiki markup"),
)
_RULE_WORD = re.compile(r"deduct|subtract|penalt|auto\w*[ -]fail", re.IGNORECASE)
_SCALE = re.compile(r"(?:[(\[]|\b(?:from|scale(?: of)?|scored?|rated?):? )[1-9] ?(?:-|to) ?\d{1,3}\b(?![.,]\d)")
_WEIGHT = re.compile(
    r"(?:\bweight(?:ed|ing)?[:= ]{1,3}|[(\[ ][x×] ?)\d[\d.]*%?|(?:[(\[]|[,:-] |^\w+(?: \w+)? )\d[\d.]* ?%"
    r"|\b(?:double|twice)(?=\))"
)
_CHOICE = re.compile(r"\b(?:any|best|pick|choose) (?:\d|two|three)\b")
_LAST_NUMBER = re.compile(rf"(?:[-:(] ?|\bto )({NUMBER})\)?$")
_CRITERION = re.compile(rf"(?:- )?\({NUMBER}{UNIT}?\) \w")
_MORE_POINTS = re.compile(
    rf"{NUMBER_OR_WORD}{UNIT}(?! (?:if|for) (?:only|part))|\b(?:from|out of) {NUMBER}"
    r"|\b(?:scaled|multipl\w+|normali[sz]ed|averaged?|doubled)\b"
)
_NOT_ALL_COUNT = re.compile(
    r"\b(?:(?:pick|choose|select) (?:one|the)|any (?:\d|one|two|three)|one of the following|either(?=\))"
    r"|^optional|^or$|not counted|counts? (?:double|twice)"
    r"|only the (?:high|best)\w*|^(?:path|option|alternative) \w\b|(?:old|previous|former) (?:rubric|criteria|scoring))"
)
_TAKES_AWAY = re.compile(r"\b(?:subtract\w*|negatives?|red flags?|costs? points|^(?:errors|mistakes|faults)(?! \w))\b")
_TWO_AMOUNTS = re.compile(
    rf"(?<!\w)-{NUMBER} (?:to|or) -?{NUMBER}|-{NUMBER} for the first|\bfirst (?:\w+ )?(?:is|are) free|^\W*\+{NUMBER}"
)
_SECOND_AMOUNT = re.compile(rf"(?:[(,;]|otherwise|\d -) ?-({NUMBER})(?={UNIT}?(?:$| if\b| for\b| when\b))")
_A_LIMIT = re.compile(
    r"\b(?:max(?:imum)?|at most|up to|more than|capped|limit(?:ed)?|exceed)\W{1,3}(?:\w+\W{1,3}){0,2}?"
    rf"(?P<n>{NUMBER_OR_WORD})(?={UNIT}?\W*(?:$|in (?:all|total)|total|overall|times|between|combined|per task))"
)
_ON_ALL_DEDUCTIONS = re.compile(
    r"(?:(?:the |all |max(?:imum)? )?(?:total |combined )?deductions? (?:are |is )?(?:capped|limited|can ?not exceed)"
    r"|max(?:imum)? (?:total |combined )?deductions?\W+\d|only the (?:largest|biggest|highest|worst))"
)
_ONLY_ONE = re.compile(
    r"\bonly (?:the (?:single )?(?:largest|biggest|highest|worst)|one (?:of these|deduction|penalty))"
    r"|\b(?:deductions|penalties|these|they) (?:do not|don't|never|are not) (?:stack|cumulative|add up)"
)
_NOT_ONE_MORE = re.compile(r"\W*(?:(?:optional|bonus)(?=[:)\]]| - )|(?:\w+ )?extra credit|or\b|alternatively)")
_EFFECT = re.compile(r" (?:(?:score|points|marks) )?(?:is |are )?(?:capped|scores|gets)\b")
_DENIED = re.compile(rf"(?:\bnot|n't) an? {FAIL}\W*(?:$|but)|^(?:do not|don't|never) (?:deduct|subtract|dock)")
_ALSO_CAPS = re.compile(r"\band (?:the )?(?:total|score) (?:is )?capped")
_OPENS_NEGATIVE = re.compile(r"\W*-\d")
_SCALE_IN_WORDS = re.compile(r"\b(?:scale|each|every|rated?|scored?)\b.{0,60}?\b\d ?(?:-|to) ?\d{1,2}\b")
_LEVEL = re.compile(r"\d{1,2}\b")


def other_ways(parts: list[Part], taken: set[Block]) -> Iterator[Doubt]:
    """Among the headings and tables of the scoring section, but for the `taken` blocks."""
    for part in parts:
        if part.heading:
            yield from _in_heading(part.heading, opens_topic=part.opens_topic and part.topic == "scoring")
        for group in tables_and_others([block for block in part.blocks if block not in taken]):
            if group[0].kind == "row":
                yield from _in_table(group)
            else:
                names = (name for pattern, name in _OTHER_MARKUP if pattern.search(group[0].text))
                yield from (unclear(group[0].line, f"This is {name}, which is not read.") for name in names)


def unread_code(parts: list[Part], source: Sequence[str], *, has_rules: bool) -> Iterator[Doubt]:
    """Code that may hold criteria or deductions. A later copy of them, for graders to fill in, is not meant."""
    later = from_scoring(parts)
    for part in later:
        for block in (block for block in part.blocks if block.kind == "code"):
            lines = source[block.line : block.last]
            if part is later[0]:
                may_score = sum(bool(certain_points_in(line.strip())) for line in lines) > 1
            else:
                may_score = (part.topic in RULE_TOPICS or not has_rules) and any(map(_RULE_WORD.search, lines))
            if may_score or (part.topic in RULE_TOPICS and len(part.blocks) == 1):
                yield unclear(block.line, "This code may hold points or deductions, but is not read.")


def unread_points(parts: list[Part], taken: set[Block], *, all_summed: bool) -> Iterator[Doubt]:
    """What could change the maximum, which a stated total would settle. Each category may state its own instead."""
    later = from_scoring(parts)
    scoring = [part for part in later if part.topic == "scoring"]
    read = [place for place, part in enumerate(scoring) if not taken.isdisjoint(part.blocks)]
    for part in scoring[read[0] + 1 : read[-1] + 1] if read else ():
        if part.heading and part.opens_topic:
            yield Doubt("no-total", part.heading.line, f"{quoted(part.title)} is a second scoring section.")
    for part in later:
        is_unnamed = part.topic == "prose" and topic_of(part.title) is None
        is_summed = all_summed and (part.opens_topic or bool(points_in(part.title)))
        for block in part.with_heading() if part.topic == "scoring" or is_unnamed else ():
            text, is_read = simplify(block.text), block in taken or block.kind == "heading"
            if _CRITERION.match(text) or (block.kind == "item" and any(each.plain for each in points_in(block.text))):
                doubt = "" if is_read else f"{quoted(block.text)} may be a criterion, but stands apart from the others."
                if (own := points_in(block.text)) and (found := _NOT_ONE_MORE.match(simplify(own[0].text))):
                    doubt = f"“{found[0].strip(' ([')}” may mean that this line does not add to the maximum."
            else:
                doubt = "" if is_unnamed or is_summed or is_total(text) else _about_points(block, text, taken)
            if doubt:
                yield Doubt("no-total", block.line, doubt)


def _about_points(block: Block, text: str, taken: set[Block]) -> str:
    if block.kind in ("heading", "text") and (found := _NOT_ALL_COUNT.search(text)):
        return f"“{found[0]}” may mean that these lines do not all add up."
    if block.kind == "heading" and (found := _TAKES_AWAY.search(text)):
        return f"“{found[0]}” may mean that these points are taken away."
    is_unread = block not in taken and block.kind != "heading"
    if (is_unread or (block.kind == "text" and not points_in(block.text))) and (found := _MORE_POINTS.search(text)):
        return f"“{found[0]}” may change the maximum."
    return f"The points of {quoted(block.text)} cannot be told." if is_unread and block.is_listed else ""


def odd_rules(parts: list[Part], rubric: Rubric, taken: set[Block]) -> Iterator[Doubt]:
    """Deductions that no one amount off the total can express. No sum checks these."""
    rules, most = rubric.deductions, rubric.max
    names = tuple({simplify(category.name) for category in rubric.categories} - {UNCATEGORISED.lower()})
    yield from (unclear(rule.line, oddity) for rule in rules if (oddity := _oddity(rule, names, most)))
    blocks = [block for part in parts if part.topic in RULE_TOPICS for block in part.with_heading()]
    for block in blocks:
        if block not in taken and block.kind == "item" and _OPENS_NEGATIVE.match(simplify(block.text)):
            yield unclear(block.line, f"The amount of {quoted(block.text)} cannot be told.")
    # A limit on the deductions that no rule has taken up.
    for block in blocks if rules else ():
        text = simplify(block.text)
        aside = None if block in taken else _limit_in(text, most) or _ONLY_ONE.search(text)
        if found := aside or _ON_ALL_DEDUCTIONS.match(text.lstrip("(>")):
            yield unclear(block.line, f"“{found[0]}” may limit all the deductions together, which is not read.")
    for rule in (each for each in rules if each.repeats and each.limit is None):
        for found in filter(None, (_limit_in(line, most) for line in rule.guidance.split("\n"))):
            yield unclear(rule.line, f"“{found[0]}” is read as a limit only on its deduction's line.")


def _oddity(rule: Deduction, categories: tuple[str, ...], most: Decimal) -> str:
    text = simplify(rule.source)
    if WITHDRAWN.search(text):
        return f"{quoted(rule.source)} is struck out or set aside, in whole or in part."
    if found := _TWO_AMOUNTS.search(text) or _second_effect(rule, text):
        return f"“{found[0].strip('(,; ')}” is no single amount off the total."
    if rule.kind != "points" and (found := _EFFECT.search(text)) and text[: found.start()].endswith(categories):
        return f"{quoted(rule.source)} seems to bear on one category alone."
    if (rule.kind == "cap" and (rule.points or 0) > most) or _DENIED.search(text):
        kind = "deduction" if rule.kind == "points" else rule.kind
        return f"{quoted(rule.source)} reads as a {kind} on a maximum of {format_points(most)}, and may be none."
    return ""


def _limit_in(markdown: str, most: Decimal) -> re.Match[str] | None:
    found = _A_LIMIT.search(simplify(markdown))
    return found if found and 0 < to_decimal(found["n"]) < most else None


def _second_effect(rule: Deduction, text: str) -> re.Match[str] | None:
    others = (each for each in _SECOND_AMOUNT.finditer(text) if to_decimal(each[1]) not in (rule.points, rule.limit))
    return next(others, None) or (_ALSO_CAPS.search(text) if rule.kind == "points" else None)


def no_criteria(parts: list[Part]) -> Iterator[Doubt]:
    """What stands in the place of criteria with points, anywhere in the file."""
    yield from other_ways(parts, set())
    for block in walk(block for part in parts for block in part.with_heading()):
        if scale := _SCALE_IN_WORDS.search(simplify(block.text)):
            yield unclear(block.line, f"“{scale[0]}” is a scale, which is not read in this form.")


def _in_heading(heading: Block, *, opens_topic: bool) -> Iterator[Doubt]:
    text = simplify(heading.text)
    if opens_topic and (found := _LAST_NUMBER.search(text)) and not (maximum_in_heading(text) or points_each(text)):
        yield unclear(
            heading.line, f"The {found[1]} in this heading is not read. Write a total as `({found[1]} points)`."
        )
    for pattern, name in ((_SCALE, "a scale of levels"), (_WEIGHT, "a weight"), (_CHOICE, "a choice among lines")):
        if found := pattern.search(text):
            message = f"“{found[0].strip(' ([,:-')}” in this heading may be {name}, which is not read in this form."
            yield unclear(heading.line, message)


def _in_table(table: list[Block]) -> Iterator[Doubt]:
    header = table[0].cells if table[0].is_header else ()
    if sum(bool(_LEVEL.match(simplify(name))) for name in header) > 1:
        yield unclear(table[0].line, "These columns are a scale of levels, not read in this form.")
        return
    for column in Columns(table).unexplained:
        name = plain(table[0].cell(column.place)) if header else ""
        meaning = "weights" if "weight" in column.name or "%" in column.filled[0] else "weights, or a model's marks"
        message = f"The numbers in the column “{name or column.place + 1}” are not read. They may be {meaning}."
        yield unclear(table[0].line, message)
