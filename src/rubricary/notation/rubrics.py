"""A rubric's scoring section in the plain notation: points, level scales, weights and deductions."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile

from msgspec.structs import replace

from rubricary.model.diagnostics import quoted
from rubricary.model.rubric import UNCATEGORISED, Category, Criterion, Deduction, Rubric, worth_of
from rubricary.model.value import format_points
from rubricary.notation.lines import BULLET, Line, MisfitError, split_notes
from rubricary.notation.parts import ITEM, SECTION, Part, is_prose, parts_of
from rubricary.notation.scales import Scale, headed_criterion, is_one_criterion, with_scale, within_scale
from rubricary.notation.tables import table_criteria
from rubricary.notation.terms import Terms, TermsError, read_level, read_terms, split_terms
from rubricary.notation.weights import Weighted, with_weights
from rubricary.reading.numbers import NUMBER, to_decimal
from rubricary.reading.rules import is_set_wide, read_rule

_DEDUCTIONS = re.compile(r"(?:automatic )?(?:deductions|penalties)", re.IGNORECASE)
# Headings that may stand among those of the criteria, and are none.
_TOTAL = re.compile(r"(?:total|final|maximum)(?: (?:score|mark|grade|points))?", re.IGNORECASE)
_ASIDE = re.compile(
    r"(?:\w+ ){0,2}(?:guidance|guidelines|instructions|examples?|interpretation|thresholds|bands|pass mark)"
    r"|how to .*|notes (?:for|on) .*",
    re.IGNORECASE,
)
_SCALE_AFTER_NAME = re.compile(r"(.{1,80}?) \(([^()]{1,60})\)(\**(?::| [-–—]) .*)")
_EFFECT = re.compile(
    rf"(?:[-−](?P<cost>{NUMBER})(?P<each> each)?(?:, up to [-−](?P<limit>{NUMBER}))?|cap (?P<cap>{NUMBER})|fail)"
    r"(?P<set_wide>, set-wide)?"
)
_RUNS_ON = re.compile(rf"(?!{BULLET}|\d+[.)] |[>|]|```|~~~)\S")


def read_scheme(text: str) -> Rubric:
    """A rubric that has only its scoring. Raises `MisfitError`."""
    parts = parts_of(split_notes(text)[0])
    groups: list[Weighted] = []
    rules: list[Deduction] = []
    notes: list[str] = []
    headed: list[Part] = []
    scale = Scale()
    for place, part in enumerate(parts):
        if _DEDUCTIONS.fullmatch(part.name):
            rules += (_rule(line) for line in part.lines if ITEM.fullmatch(line.text) or _is_stray(line))
            notes += (line.text for line in part.lines if not ITEM.fullmatch(line.text))
        elif (headed or scale.terms) and _is_aside(part):
            notes += (f"**{part.name}**", *(line.text for line in part.lines))
        elif is_one_criterion(part, scale):
            headed.append(part)
            groups.append(Weighted([headed_criterion(part, scale, _category_above(parts, place))], part.terms.weight))
        else:
            own, scale = with_scale(part, scale)
            groups += _listed_criteria(own, scale)
            notes += (line.text for line in part.lines if is_prose(line) or (scale.levels and read_level(line.text)))
    criteria = tuple(with_weights(groups))
    if not worth_of(criteria):
        raise MisfitError(1, "No criterion with points was found.", "no-criteria")
    if headed:
        _check_headings(parts, headed, criteria)
    _check_sums(parts, criteria)
    by_category = [list(own) for _, own in groupby(criteria, key=lambda each: each.category)]
    categories = tuple(Category(own[0].category, worth_of(own), own[0].line) for own in by_category)
    note = "\n\n".join(notes)
    return Rubric("", "", scoring_note=note, categories=categories, criteria=criteria, deductions=tuple(rules))


def _is_stray(line: Line) -> bool:
    """Among the deductions, a paragraph or a row with a figure may be one."""
    return line.text.startswith("|") or read_rule(line.text, line.number, "scoring") is not None


def _is_aside(part: Part) -> bool:
    """`Examples (1-5)` is a criterion, and so are the lines under `Total` that have points."""
    has_criteria = any((item := ITEM.fullmatch(line.text)) and item["slot"] for line in part.lines)
    is_named_so = _TOTAL.fullmatch(part.name) or (part.terms == Terms() and _ASIDE.fullmatch(part.name))
    return bool(is_named_so) and not has_criteria


def _category_above(parts: Sequence[Part], place: int) -> str:
    above = next((part for part in reversed(parts[:place]) if part.depth < parts[place].depth), parts[0])
    if above.terms.weight:
        raise TermsError(above.number, "A weight above other headings is not read. Give it to each.")
    return parts[place].name if SECTION.fullmatch(above.name) else above.name


def _listed_criteria(part: Part, scale: Scale) -> Iterator[Weighted]:
    category = UNCATEGORISED if SECTION.fullmatch(part.name) else part.name
    groups: list[Weighted] = []
    for is_table, lines in groupby(part.lines, key=lambda line: line.text.startswith("|")):
        if is_table:
            groups += table_criteria(list(lines), category, scale.terms)
        else:
            groups += (_item_criterion(line, category, scale) for line in lines if not is_prose(line))

    def with_levels(each: Criterion) -> Criterion:
        return within_scale(each if each.levels or each.least is None else replace(each, levels=scale.levels))

    groups = [Weighted(list(map(with_levels, own)), weight) for own, weight in groups]
    if not (part.terms.weight and groups):
        yield from groups
    elif any(group.weight for group in groups):
        raise TermsError(part.number, "Both this heading and its lines have weights.")
    else:
        yield Weighted([each for group in groups for each in group.criteria], part.terms.weight)


def _item_criterion(line: Line, category: str, scale: Scale) -> Weighted:
    item = ITEM.fullmatch(line.text)
    if item is None and scale.terms:
        raise TermsError(line.number, f"{quoted(line.text)} may be a level of the scale. Put it where that is stated.")
    if item is None:
        raise _no_criterion(line)
    if "?" in (slot := item["slot"] or ""):
        raise MisfitError(line.number, f"{quoted(item['text'])} has no points yet.", "unclear-rubric")
    below = line.below.split("\n") if line.below else []
    wrapped = [] if line.below_after_gap else list(takewhile(_RUNS_ON.match, below))
    terms = read_terms(slot) if slot else None
    text = " ".join((item["text"] if terms or not slot else f"({slot}) {item['text']}", *wrapped))
    name, trailing = _split_item(text)
    if terms is None or terms.points is None:
        text, terms = name, (terms or trailing) if trailing.least is None else trailing
        if terms.least is None and not terms.points:
            terms = (scale.terms or Terms())._replace(weight=terms.weight)
    elif trailing == Terms(weight=trailing.weight) and not terms.weight and "weight" in text[len(name) :].lower():
        text, terms = name, terms._replace(weight=trailing.weight)
    if terms.points is None or (not slot and (terms.least is None or read_rule(text, 0, "scoring"))):
        raise _no_criterion(line)
    guidance = "\n".join(below[len(wrapped) :]).strip("\n")
    levels = tuple(filter(None, map(read_level, below))) if terms.least is not None else ()
    label = item["ordinal"] or ""
    criterion = Criterion(
        "", category, text, terms.points, line.number, guidance, label, line.text[2:], terms.least, levels
    )
    return Weighted([criterion], terms.weight)


def _no_criterion(line: Line) -> MisfitError:
    return MisfitError(line.number, f"{quoted(line.text)} is not of the form `- (2) text`.", "unclear-rubric")


def _split_item(text: str) -> tuple[str, Terms]:
    """The terms end the line, or a scale follows its name: `Timing (1-5): is it right?`."""
    found = _SCALE_AFTER_NAME.fullmatch(text)
    terms = found and read_terms(found[2])
    return (found[1] + found[3], terms) if found and terms and terms.least is not None else split_terms(text)


def _check_headings(parts: Sequence[Part], headed: Sequence[Part], criteria: Sequence[Criterion]) -> None:
    """Where headings are criteria, one that gives none may be a criterion left out, and the last may be their sum."""
    lines = {each.line for each in criteria}
    for part, after in zip(parts, [*parts[1:], parts[0]], strict=True):
        is_idle = after.depth <= part.depth and lines.isdisjoint([part.number, *(each.number for each in part.lines)])
        is_other = _is_aside(part) or _DEDUCTIONS.fullmatch(part.name) or SECTION.fullmatch(part.name)
        if is_idle and part.depth == headed[0].depth and not (is_other or with_scale(part, Scale())[1].terms):
            message = f"{quoted(part.name)} stands among criteria, but has no scale. Give it one, or move it."
            raise TermsError(part.number, message)
    *others, last = criteria
    may_be_sum = headed[-1].terms.points is None or last.text.lower().startswith("overall")
    if others[1:] and last.line == headed[-1].number and may_be_sum and last.points == worth_of(others):
        message = f"{quoted(last.text)} may be a criterion, or the sum of the others."
        raise TermsError(last.line, message)


def _check_sums(parts: Sequence[Part], criteria: Sequence[Criterion]) -> None:
    """A stated sum may be that of the points, or of what they count for."""
    for place, part in enumerate(parts):
        is_total = _is_aside(part) and all(each.line != part.number for each in criteria)
        if part.terms.points is None or (part.terms.least is not None and not is_total):
            continue
        is_whole = is_total or bool(SECTION.fullmatch(part.name))
        end = next((each.number for each in parts[place + 1 :] if each.depth <= part.depth), None)
        own = [each for each in criteria if is_whole or (part.number <= each.line and (end is None or each.line < end))]
        if part.terms.points not in (worth_of(own), sum(each.points for each in own)):
            sums = f"{format_points(worth_of(own))}, but this heading says {format_points(part.terms.points)}"
            code = "rubric-sum" if is_whole else "category-sum"
            raise MisfitError(part.number, f"The criteria add up to {sums}.", code)


def _rule(line: Line) -> Deduction:
    item = ITEM.fullmatch(line.text)
    if item and "?" in (item["slot"] or ""):
        raise MisfitError(line.number, f"{quoted(item['text'])} has no amount yet.", "unclear-rubric")
    source = line.text[1:].strip()
    if item and (effect := _EFFECT.fullmatch(item["slot"] or "")):
        points, limit = (
            to_decimal(each) if each else None for each in (effect["cost"] or effect["cap"], effect["limit"])
        )
        rule = Deduction(
            "", item["text"], "cap" if effect["cap"] else "points" if effect["cost"] else "fail", points, line.number
        )
        set_wide = bool(effect["set_wide"]) or is_set_wide(item["text"])
        return replace(
            rule, repeats=bool(effect["each"]), limit=limit, set_wide=set_wide, guidance=line.below, source=source
        )
    if item and (stated := read_rule(source, line.number, "scoring")):
        return replace(stated, guidance=line.below)
    raise MisfitError(line.number, f"{quoted(line.text)} is no deduction of the form `- −2 text`.", "unclear-rubric")
