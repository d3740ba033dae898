"""The terms that a heading, a cell or a sentence of a scoring section states: points, a scale, a weight."""

import re
from decimal import Decimal
from typing import NamedTuple

from rubricary.model.rubric import Level
from rubricary.notation.lines import MisfitError
from rubricary.reading.inline import plain
from rubricary.reading.numbers import NUMBER, UNIT, to_decimal

_AMOUNT = r"[0-9]{1,6}(?:\.[0-9]{1,6})?"
_RANGE = rf"(?P<low>[0-9]{{1,2}}(?:\.[0-9]{{1,6}})?) ?(?:[-–—]|to) ?(?P<top>{_AMOUNT})"
_TERM = re.compile(
    rf"(?:scale:? |scored? )?{_RANGE}{UNIT}?(?: scale)?(?P<each> each)?|(?P<points>{NUMBER}){UNIT}?"
    rf"|(?:weight:? ?)?(?P<percent>{_AMOUNT}) ?%(?: weight)?|(?:weight:? ?)?[×x] ?(?P<times>{_AMOUNT})"
    rf"|(?:weight:? ?)?(?P<times_after>{_AMOUNT}) ?[×x]|weight:? ?(?P<weight>{_AMOUNT})",
    re.IGNORECASE,
)
_LAST_TERMS = re.compile(r"(?<! ) ++(?:[(\[](?P<inside>[^()\[\]]{1,60})[)\]]|[-–—] (?P<after>[^-–—()]{1,20}%))$")
_SCALE_FOR_ALL = re.compile(
    rf"\b(?:each|every|all)\b[^.\d]{{0,60}}\b{_RANGE}\b(?! ?(?:%|words|lines|sentences))"
    r"|\bscale\b[^.\d]{0,12}(?P<low2>\d+) ?(?:[-–—]|to) ?(?P<top2>\d+)",
    re.IGNORECASE,
)
_ANCHOR = re.compile(r"(?<=\d) \([^()\d]{1,40}\)")  # 1 (poor) to 5 (excellent)
_SCORING_VERB = re.compile(r"\b(?:scor|rat|grad|mark)(?:e|ed|ing|s)?\b|\bscale\b", re.IGNORECASE)
_LEVEL = re.compile(
    rf"(?:[-*+•] +)?\**(?:(?:score|level) )?(?P<open>\()?(?P<low>{_AMOUNT})(?: ?[-–] ?(?P<top>{_AMOUNT}))?{UNIT}?"
    r"(?(open)\)\** +|\**(?: *[:=]\**| +[-–—]|(?= \()) +)(?P<text>.+)",
    re.IGNORECASE,
)
_LEVEL_NAME = re.compile(
    rf"(?:(?:score|level) )?(?P<first>{_AMOUNT}){UNIT}?(?:\W+(?P<after>\D*?)\)?)?"
    rf"|(?P<before>\D+?) *\((?P<last>{_AMOUNT}){UNIT}?\)",
    re.IGNORECASE,
)


class TermsError(MisfitError):
    """A scale or a weight is stated, and cannot be used. No other reading of the rubric would be right."""

    def __init__(self, line: int, message: str, code: str = "unclear-rubric") -> None:
        super().__init__(line, message, code)


class Weight(NamedTuple):
    """`sign` is `%`, `×`, or empty for a bare number."""

    value: Decimal
    sign: str


class Terms(NamedTuple):
    """`least` is the bottom of a scale, whose top is `points`. With `each`, the scale is that of every line below."""

    points: Decimal | None = None
    least: Decimal | None = None
    weight: Weight | None = None
    each: bool = False


def read_terms(text: str, terms: Terms = Terms()) -> Terms | None:  # noqa: B008  (immutable)
    """`5`, `1-5`, `30%` or `1-5, ×2`; `None` if any part is none of these."""
    for part in re.split(r"[;,] +", plain(text).strip()):
        if not (found := _TERM.fullmatch(part)):
            return None
        if found["top"] or found["points"]:
            least = Decimal(found["low"]) if found["low"] else None
            terms = Terms(to_decimal(found["top"] or found["points"]), least, terms.weight, bool(found["each"]))
        else:
            sign = "%" if found["percent"] else "" if found["weight"] else "×"
            terms = terms._replace(weight=Weight(Decimal(next(filter(None, found.groups()))), sign))
    return terms


def split_terms(heading: str) -> tuple[str, Terms]:
    """A heading's name, and the terms at its end."""
    terms = Terms()
    while (found := _LAST_TERMS.search(heading)) and (more := read_terms(found["inside"] or found["after"], terms)):
        heading, terms = heading[: found.start()], more
    return heading.rstrip(": "), terms


def scale_for_all(sentence: str) -> Terms | None:
    """`Score each criterion from 1 to 5.`"""
    found = _SCALE_FOR_ALL.search(_ANCHOR.sub("", plain(sentence))) if _SCORING_VERB.search(sentence) else None
    return found and Terms(Decimal(found["top"] or found["top2"]), Decimal(found["low"] or found["low2"]), each=True)


def read_level(line: str) -> Level | None:
    """`- 5: exact`, `- 1-2 — vague`, `- (3) close`."""
    found = _LEVEL.fullmatch(line)
    return found and Level(Decimal(found["low"]), Decimal(found["top"] or found["low"]), found["text"])


def level_named(header: str) -> Level | None:
    """A column's header: `4`, `4 – Excellent` or `Excellent (4)`."""
    found = _LEVEL_NAME.fullmatch(plain(header).strip())
    points = found and Decimal(found["first"] or found["last"])
    return None if found is None or points is None else Level(points, points, found["after"] or found["before"] or "")
