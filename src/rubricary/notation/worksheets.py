"""A worksheet in the plain notation. A mark is read from its place on its line, and from nowhere else."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import lru_cache
from typing import Any, NamedTuple

from msgspec.structs import replace

from rubricary.model.diagnostics import quoted
from rubricary.model.rubric import Criterion, Rubric
from rubricary.model.value import format_points
from rubricary.model.worksheet import Mark, Ruling
from rubricary.notation.lines import BULLET, Line, MisfitError, lines_of, split_notes
from rubricary.notation.writer import category_heading, rule_line
from rubricary.reading.inline import fold, unlinked
from rubricary.reading.numbers import NUMBER, NUMBER_OR_WORD, to_decimal

MARK = re.compile(
    rf"{BULLET}(?:\*\*)?\( ?\**(?P<award>{NUMBER}|\?|yes|no)\** ?/ ?(?P<points>{NUMBER})\** ?\)"
    r"(?:\*\*(?= ))? *(?P<text>.*)"
)
RULING = re.compile(rf"{BULLET}\[ ?(?P<box>[ xX?]?) ?\] +(?P<text>.*)")
# `×2`, `x2` or `(×2)`, but not `x86 build`
COUNT = r" *\**\(?(?:×|[xX](?![0-9]{2,} +\w)) ?(?P<times>[0-9]{1,4})\b(?![.,][0-9])\)?\**"

_COUNT = re.compile(COUNT)
# In the place of a count, with nothing to set it apart as a remark.
_ODD_COUNT = re.compile(
    r" *[*(\[·=→]* *(?:[×✕*] ?[\d?][\d.]*|x[\d?][\d.]*|x (?:two|three)|\d+ ?[×x](?!\w)|twice|thrice"
    r"|\d+ (?:times|instances|occurrences|of them)|\d+(?=[*)\]]* *(?:$|\n|[—–] )))"
    r"|, (?:up to [-−–][\d.]+|[×x]\d+(?= *(?:$|\n)))",
    re.IGNORECASE,
)
_ODD_FIGURE = re.compile(
    rf"(?>(?:->|[*(=>→ ])*)(?:[-−–](?P<taken>{NUMBER})|(?P<part>{NUMBER})/(?P<whole>{NUMBER})|\[[xX]\])"
)
_TOTAL = re.compile(
    rf"(?:#+ |{BULLET})?\**(?:total|score|final(?: score)?)[*: ]+"
    rf"(?P<total>-?{NUMBER}|[0-9]{{1,3}}(?:\.[0-9]+)?(?=%)|\?|_+|(?=/))(?:(?P<percent> ?%)| ?/ ?(?P<most>{NUMBER}))?\**"
    r"(?:(?:[.,;]| *[(—–]| +-)(?! ?\d|.*(?:ed to|→) ?\d)(?P<remark>.*))?",
    re.IGNORECASE,
)
# How a mark, a deduction or a sum opens in other notations. Such a line is no note, unless it stands under Notes.
_MAY_COUNT = re.compile(
    rf"(?:#+ |>+ ?|{BULLET}|\d+[.)] +)?[*_~]*+(?:[|=✓✔✅✗✘❌⚠☐☑☒]|\[.?\]"
    rf"|\(? ?(?:[-−–]|minus )\d|\({NUMBER}[/)]|{NUMBER} ?(?:/|out of|[-−+] )"
    r"|[^\x00-\x7f\w]{0,2} ?\**(?:sub)?(?:total|score|final|result|overall)\b.{0,30}(?:\d|fail)"
    rf"|(?:\w+ )?(?:total|score|graded?|mark(?:s|ed)?|points|sum|verdict|rating|awarded|earned)"
    rf"(?:[*:= ]|\bis )+{NUMBER_OR_WORD}|{NUMBER}\**$"
    r"|\w+ (?:deduction|penalty)s?\W+\d|(?:deduct|penalt|re-?grad|cap\b).*[:\d]|auto\w*[ -]fail(?:\W*$|.*[:\d]))",
    re.IGNORECASE,
)
_FRACTION = re.compile(rf"{NUMBER} ?(?:/|of|out of) ?{NUMBER}|[→:)] ?{NUMBER}$")
_WORTH = re.compile(rf"#+ (.+) \(({NUMBER})\)")
_LEADS_REMARK = " .,:;—–-"

# The marks or the rulings, and a place among them.
_Slot = tuple[list[Any], int]


class Total(NamedTuple):
    value: Decimal
    out_of: Decimal | None
    line: int
    is_percent: bool


class PlainSheet(NamedTuple):
    """`unlisted` is the first deduction that has no line, if any."""

    marks: tuple[Mark, ...]
    rulings: tuple[Ruling, ...]
    totals: tuple[Total, ...]
    notes: str
    unlisted: str


def read_plain(text: str, rubric: Rubric) -> PlainSheet:
    """Raises `MisfitError`. The text comes without its comments and details."""
    body, notes = split_notes(text)
    reader = _Reader(rubric)
    for line in lines_of(body):
        reader.read(line)
    return reader.finish(notes)


class _Texts:
    """The texts that a line may open with. Each can be taken once, and those that are the same go in order."""

    def __init__(self, spellings: Sequence[tuple[str, ...]]) -> None:
        self.free = dict(enumerate(spellings))

    def take(self, text: str, below: str) -> tuple[int, str] | None:
        """The one that the text opens with, and the rest. A remark could make a text seem another, so order counts."""
        text = f"{text}\n{below}".rstrip()
        found: list[tuple[int, str]] = []
        for place, spellings in self.free.items():
            rest = next((rest for each in spellings if (rest := _after(each, text)) is not None), None)
            if rest is not None:
                found.append((place, rest))
                if not rest[:1].isspace() or not rest.split()[0].isalnum():
                    break
        if not found:
            return None
        place, rest = next((each for each in found if not each[1]), found[0])
        del self.free[place]
        return place, rest


class _Reader:
    def __init__(self, rubric: Rubric) -> None:
        self._rubric = rubric
        self._criteria, self._rules = map(_Texts, _spellings(rubric))
        self._marks = [Mark()] * len(rubric.criteria)
        self._rulings = [Ruling()] * len(rubric.deductions)
        # A category may be called Score or Total.
        self._categories = set(map(category_heading, rubric.categories))
        self._totals: list[Total] = []
        self._notes: list[str] = []
        self._heading = ""
        self._last: _Slot | None = None

    def read(self, line: Line) -> None:
        last, self._last = self._last, None
        if line.is_code:
            self._keep(line, last)
        elif mark := MARK.fullmatch(line.text):
            self._read_mark(mark, line)
        elif ruling := RULING.fullmatch(line.text):
            self._read_ruling(ruling, line)
        elif not (line.text.strip("|-: ") or line.below) and line.text[0] == "|":
            return  # what a table of details leaves behind
        elif line.text in self._categories and not line.below:
            self._heading = line.text
        elif (worth := _WORTH.fullmatch(line.text)) and self._has_drifted(worth[1], to_decimal(worth[2])):
            raise MisfitError(line.number, f"The rubric's {quoted(worth[1])} is not worth {worth[2]}.", "points-drift")
        elif total := _TOTAL.fullmatch(line.text):
            self._read_total(total, line)
        elif _MAY_COUNT.match(line.text) or (line.text[0] == "#" and self._has_figure(line.text)):
            message = f"{quoted(line.text)} may count. If it does not, move it under `## Notes`."
            raise MisfitError(line.number, message)
        elif line.text[0] == "#" and not line.below:
            self._heading = line.text if line.text[1:2] == "#" else ""
        else:
            self._keep(line, last)

    def finish(self, notes: str) -> PlainSheet:
        for place in (each for each in self._criteria.free if self._rubric.criteria[each].points):
            text = quoted(self._rubric.criteria[place].text)
            line = max((mark.line for mark in self._marks[:place]), default=1)
            raise MisfitError(line, f"No line of the form `- (1/2) text` marks {text}.", "missing-criterion")
        unlisted = next((spellings[0] for spellings in self._rules.free.values()), "")
        all_notes = "\n".join([*self._notes, "", notes]).strip("\n")
        return PlainSheet(tuple(self._marks), tuple(self._rulings), tuple(self._totals), all_notes, unlisted)

    def _read_mark(self, found: re.Match[str], line: Line) -> None:
        if not (taken := self._criteria.take(found["text"], line.below)):
            message = f"{quoted(found['text'])} is no criterion of the rubric, or is marked twice."
            raise MisfitError(line.number, message, "extra-criterion")
        place, rest = taken
        criterion = self._rubric.criteria[place]
        mark, odd = _mark(found, criterion, line.number), _ODD_FIGURE.match(rest)
        is_another_award = odd and odd["part"] and to_decimal(odd["part"]) != mark.award
        if odd and is_another_award and to_decimal(odd["whole"]) == criterion.points:
            raise _second_figure(odd, line)
        self._marks[place] = replace(mark, evidence=_evidence(rest))
        self._last, self._heading = (self._marks, place), ""

    def _read_ruling(self, found: re.Match[str], line: Line) -> None:
        if not (taken := self._rules.take(found["text"], line.below)):
            message = f"A box marks only a deduction, once, and {quoted(found['text'])} is none of the rubric's."
            raise MisfitError(line.number, message, "unknown-deduction")
        place, rest = taken
        count, is_ticked = _COUNT.match(rest), found["box"] in ("x", "X")
        if is_ticked and not count and (odd := _ODD_COUNT.match(rest)):
            advice = "Write one as `×2`, and set a remark apart with a dash."
            message = f"{quoted(odd[0].strip(' ,'))} may be a count. {advice}"
            raise MisfitError(line.number, message, "unclear-deduction")
        times = (int(count["times"]) if count else 1) if is_ticked else 0
        remark = rest[count.end() :] if count else rest
        odd, cost = _ODD_FIGURE.match(remark), self._rubric.deductions[place].cost(times)
        if odd and (to_decimal(odd["taken"]) != cost if odd["taken"] else not odd["part"] and not times):
            raise _second_figure(odd, line)
        if count and int(count["times"]) and not times and found["box"] != "?":
            raise _second_figure(count, line)
        self._rulings[place] = Ruling(times, line.number, _evidence(remark), undecided=found["box"] == "?")
        self._last, self._heading = (self._rulings, place), ""

    def _read_total(self, found: re.Match[str], line: Line) -> None:
        if found["total"].strip("?_"):
            most = to_decimal(found["most"]) if found["most"] else None
            self._totals.append(Total(to_decimal(found["total"]), most, line.number, bool(found["percent"])))
        self._heading = ""
        if line.below or any(map(str.isalnum, found["remark"] or "")):
            self._keep(line._replace(text=line.text.lstrip("# ")), None)

    def _keep(self, line: Line, last: _Slot | None) -> None:
        """Other text is evidence where it runs on from a mark, and else a note."""
        text = "\n  ".join((line.text, *line.below.split("\n"))) if line.below else line.text
        if last and not line.after_gap:
            lines, place = self._last = last
            lines[place] = replace(lines[place], evidence=f"{lines[place].evidence}\n{text}".strip("\n"))
        else:
            self._notes += [*(("", self._heading) if self._heading else ()), *([""] * line.after_gap), text]
            self._heading = ""

    def _has_drifted(self, name: str, worth: Decimal) -> bool:
        """A weight that has changed shows only in what a category is worth."""
        own = {category.max for category in self._rubric.categories if category.name == name}
        return bool(own) and worth not in own and any(each.weight for each in self._rubric.criteria)

    def _has_figure(self, heading: str) -> bool:
        """Whether a heading holds a sum, beside the names that it has from the rubric."""
        if _FRACTION.search(heading):
            for name in (self._rubric.title, *(category.name for category in self._rubric.categories)):
                heading = heading.replace(name, "") if name else heading
        return bool(_FRACTION.search(heading))


def _second_figure(found: re.Match[str], line: Line) -> MisfitError:
    message = f"{quoted(found[0].strip())} differs from this line's mark. If it is a remark, set it apart with a dash."
    return MisfitError(line.number, message)


def _mark(found: re.Match[str], criterion: Criterion, line: int) -> Mark:
    said, most = found["award"], format_points(criterion.points)
    if to_decimal(found["points"]) != criterion.points:
        message = f"This line is out of {found['points']}, but {quoted(criterion.text)} is worth {most}."
        raise MisfitError(line, message, "points-drift")
    if said in ("yes", "no"):
        if criterion.points:
            raise MisfitError(line, f"“{said}” marks only a criterion that is worth 0. Give a number.")
        return Mark(Decimal(0), line, met=said == "yes")
    award = None if said == "?" else to_decimal(said)
    if award is not None and (fault := criterion.fault_in(award)):
        raise MisfitError(line, fault, "award-too-high")
    return Mark(award, line)


@lru_cache(maxsize=4)
def _spellings(rubric: Rubric) -> tuple[list[tuple[str, ...]], list[tuple[str, ...]]]:
    criteria = [tuple(dict.fromkeys((unlinked(each.text), each.text))) for each in rubric.criteria]
    rules = [tuple(dict.fromkeys((rule_line(rule), unlinked(rule.source), rule.source))) for rule in rubric.deductions]
    return criteria, rules


def _after(opening: str, text: str) -> str | None:
    """The rest of the text, if it opens with these words. Case, spacing and the kind of dash or quote may differ."""
    end = len(opening)
    if not text.startswith(opening):
        folded, end = fold(text[: 2 * len(opening) + 200]), 0
        for word in fold(opening).split():
            end += len(folded[end:]) - len(folded[end:].lstrip())
            if not folded.startswith(word, end):
                return None
            end += len(word)
    return None if opening[-1:].isalnum() and text[end : end + 1].isalnum() else text[end:]


def _evidence(rest: str) -> str:
    remark, _, below = rest.partition("\n")
    return "\n\n".join(filter(None, (remark.lstrip(_LEADS_REMARK), below)))
