"""Signs that a rubric means other arithmetic than the sum that was read. Any of them would make its scores wrong."""

import re
from collections.abc import Iterator
from itertools import groupby, pairwise, starmap, takewhile

from rubricary.inference.proposals import Doubt, RubricProposal, unclear
from rubricary.model.diagnostics import quoted
from rubricary.model.rubric import UNCATEGORISED, Criterion, Rubric
from rubricary.model.value import format_points
from rubricary.notation.parts import ITEM, parts_of
from rubricary.notation.scales import LEVELS_IN_A_RUN
from rubricary.reading.inline import plain

_ON_THE_SUM = re.compile(r"\b(?:weight|final|total|overall|aggregat|formula|scoring|score\b)", re.IGNORECASE)
# `weight 3`, but not `weight 3 kg`.
_WEIGHT = re.compile(r"\bweights?[*:= ]{1,5}[×x]?\d[\d.]{0,8}(?= ?[%×x]|[*)\],;|]|\.? *$)", re.IGNORECASE)
_WEIGHTED = re.compile(r"\bweight(?:ed|ings?)\W{1,4}(?:at |by )?[×x]?\d[\d.]{0,8}%?", re.IGNORECASE)
_OTHER_THAN_SUM = re.compile(
    r"\b(?:final|overall|total) (?:score|mark|grade)\b[^.]{0,30}?\b(?:minimum|lowest|product|geometric|weighted)\b"
    r"|\b(?:score|total|final|overall)\W{0,4}= ?\(?(?:[\d.]{1,8} ?[×*·]|[a-z ]{1,40}[×*·] ?\d)",
    re.IGNORECASE,
)
_MULTIPLIER = re.compile(r"(?<=[^\d\s] )[×x] ?\d[\d.]{0,4}$|(?<=[^\d\s] )\d[\d.]{0,4} ?×$")
_WEIGHTS_KEY = re.compile(r"\A---\n(?:(?!---).*\n)*? *(\w*weight(?:s|ings?)):", re.IGNORECASE)
_WEIGHTS_TITLE = re.compile(r"(?:\w+ )?weight(?:s|ings?)")
_PERCENT = re.compile(r"(?<![\d.])(\d{1,2}(?:\.\d{1,2})?) ?%")
# Points say what a criterion is worth and which way is up. A scale leaves that to its words.
_COUNTS_MORE = re.compile(
    r"\b(?:counts?|counted|worth|weigh\w*)\W+(?:\w+ )?(?:double|triple|twice|half|\w+ times)\b"
    r"|\b(?:double|triple)[ -](?:weight|count)|\b(?:twice|half|times) as important",
    re.IGNORECASE,
)
_LOW_IS_GOOD = re.compile(
    r"\b(?:lower|smaller|lowest)\b[\w ]{0,15} (?:is|are|=|means?) (?:the )?(?:better|best)\b"
    r"|(?<![\d.–-])\b1\W{1,5}(?:is |being )?(?:the )?best\b",
    re.IGNORECASE,
)
_BEST = re.compile(r"\W*(?:best|excellent|perfect|outstanding)\b", re.IGNORECASE)
_WORST = re.compile(r"\W*(?:worst|poor|bad|unusable|unacceptable|severe)\b", re.IGNORECASE)
_ADVICE = re.compile(r"\W*(?:\w+ )?(?:notes?|tips|guidance|instructions|examples|remember)\b", re.IGNORECASE)
_RANGE = re.compile(r"\d ?(?:[-–—]|to) ?\d")


def unread_terms(text: str, span: range, proposal: RubricProposal) -> Iterator[Doubt]:
    """`span` is the lines of the scoring section, where its grammar found one."""
    rubric, source = proposal.rubric, text.split("\n")
    if not any(each.weight for each in rubric.criteria):
        yield from _weights(source, span, rubric)
        if found := _WEIGHTS_KEY.match(text):
            yield _unread_weight(found[0].count("\n") + 1, found[1])
    if any(each.least is not None for each in rubric.criteria):
        yield from _against_scales(source, span, rubric)
        yield from _lists_under_one_scale(source, span, rubric)
        for part in (each for each in parts_of(text) if each.terms.least is not None and each.number >= span.stop):
            yield unclear(part.number, f"{quoted(part.name)} has a scale, but stands outside the scoring section.")
    if not proposal.sums:
        yield from _levels(rubric)
        for each in rubric.criteria:
            if found := _MULTIPLIER.search(each.text):
                yield _unread_weight(each.line, found[0])


def _weights(source: list[str], span: range, rubric: Rubric) -> Iterator[Doubt]:
    """A lone `weight: 3` may be the task's subject, but weights come in twos."""
    asides = [each for each in rubric.sections if _ON_THE_SUM.search(each.title)]
    numbers = {*span, *(each.line for each in rubric.criteria)}
    numbers.update(*(range(each.line, each.line + each.text.count("\n") + 3) for each in asides))
    lines = [(number, source[number - 1]) for number in sorted(numbers) if 0 < number <= len(source)]
    weights = [(number, found) for number, line in lines for found in _WEIGHT.findall(line)]
    seen = weights if weights[1:] else []
    for number, line in lines:
        if found := _WEIGHTED.search(line) or _OTHER_THAN_SUM.search(line):
            seen.append((number, found[0]))
    seen += [(each.line, each.title) for each in asides if _WEIGHTS_TITLE.fullmatch(each.title.lower())]
    shares = [(each.line, found) for each in rubric.criteria if (found := _PERCENT.search(each.text))]
    if len(shares) == len(rubric.criteria) and abs(sum(float(found[1]) for _, found in shares) - 100) <= 1:
        seen += [(line, found[0]) for line, found in shares]
    return starmap(_unread_weight, (*seen, *_weight_cells(source, rubric)))


def _unread_weight(line: int, words: str) -> Doubt:
    way = "A weight is read as in `- (5, 30%) text` or `- (5, ×3) text`."
    return unclear(line, f"{quoted(words)} may change how the criteria add up. {way}")


def _weight_cells(source: list[str], rubric: Rubric) -> Iterator[tuple[int, str]]:
    """What a Weight column holds, unless that is the points themselves."""
    for each in rubric.criteria if any("|" in line and "weight" in line.lower() for line in source) else ():
        table = list(takewhile(lambda line: "|" in line, reversed(source[: each.line])))
        header, row = (line.strip("| ").split("|") for line in (table[-1], table[0])) if table else ((), ())
        for name, cell in zip(header, row, strict=False):
            if plain(name).strip().lower() == "weight" and cell.strip() and format_points(each.points) not in cell:
                yield each.line, f"Weight: {cell.strip()}"


def _against_scales(source: list[str], span: range, rubric: Rubric) -> Iterator[Doubt]:
    """Words by which a scale counts more than once, or runs from best to worst."""
    rules = {each.line for each in rubric.deductions}
    is_weighted = any(each.weight for each in rubric.criteria)
    for number, line in enumerate(source, 1):
        if number not in span or number in rules:
            continue
        if found := _LOW_IS_GOOD.search(line) or (not is_weighted and _COUNTS_MORE.search(line)):
            message = "may change what a scale is worth. Run each from worst to best, and weigh it as `(1-5, ×2)`."
            yield unclear(number, f"{quoted(found[0])} {message}")
    for each in rubric.criteria:
        levels = sorted(each.levels, key=lambda level: level.low)
        if levels and (word := _BEST.match(levels[0].text) or _WORST.match(levels[-1].text)):
            message = f"{quoted(word[0])} makes the scale of {quoted(each.text)} seem to run from best to worst."
            yield unclear(each.line, f"{message} Give the best level the highest number.")


def _lists_under_one_scale(source: list[str], span: range, rubric: Rubric) -> Iterator[Doubt]:
    """A line with no scale of its own is a criterion only by its place, which a list of advice may share."""
    lists: dict[str, Criterion] = {}
    for each in rubric.criteria:
        if each.least is not None and ITEM.fullmatch(line := source[each.line - 1]) and not _RANGE.search(line):
            above = reversed(source[span.start - 1 : each.line])
            lists.setdefault(next((one for one in above if one[:1].strip() and not ITEM.fullmatch(one)), ""), each)
    firsts = list(lists.values())
    for place, (lead, first) in enumerate(lists.items()):
        if place and (_ADVICE.match(lead) or (firsts[0].category == UNCATEGORISED and not first.weight)):
            advice = "Give each list of criteria a heading, and move any other out of the section."
            yield unclear(first.line, f"{quoted(first.text)} may be no criterion. {advice}")


def _levels(rubric: Rubric) -> Iterator[Doubt]:
    for _, members in groupby(rubric.criteria, key=lambda each: each.category):
        own = list(members)
        steps = {after.points - before.points for before, after in pairwise(own)}
        lowest = min(each.points for each in own)
        if steps in ({1}, {-1}) and lowest <= 1 and len(own) >= LEVELS_IN_A_RUN - (lowest == 0):
            advice = "State the scale, as `### Timing (1-5)`, or their sum."
            yield unclear(own[0].line, f"These points run like the levels of one scale. {advice}")
