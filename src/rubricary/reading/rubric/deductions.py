"""Deductions, caps and automatic fails, from a rubric or from corpus.yml."""

import re
from collections.abc import Iterator
from decimal import Decimal

import msgspec

from rubricary.model.rubric import Deduction
from rubricary.reading.inline import balanced, simplify
from rubricary.reading.numbers import COUNT_WORDS, NUMBER, NUMBER_OR_WORD, UNIT, to_decimal
from rubricary.reading.rubric.points import points_in, without_box
from rubricary.reading.rubric.sections import Topic

FAIL = (
    r"\b(?:auto(?:matic(?:ally)?)?|instant(?:ly)?|immediate|outright|hard)[ -]?(?:fail(?:ure|ed|s)?\b|zero\b|0\b)"
    r"|\bk\.o\b|\bknock-?out\b|\bdisqualif\w+|\bfails? (?:automatically|outright|the (?:whole )?(?:task|run|response))"
)
CAP = (
    rf"\b(?:cap(?:ped|s)?|ceiling)\b[^\d.;]{{0,40}}?(?P<a>{NUMBER})"
    rf"|\b(?:max(?:imum)?\.? (?:possible |total |overall |final )?(?:score|total|mark|grade)\b[^\d.;-]{{0,15}}?"
    rf"|(?:scores?|total|mark|grade|gets?|earns?)\b[^\d.;]{{0,30}}?"
    rf"(?:at most|no (?:more|higher) than|exceed|(?:go|be) (?:above|over)|limited to|max(?:imum)?(?: of)?|≤|<=) ?"
    rf"|(?:not|n't|never) (?:score|get|earn|receive|be (?:given|awarded|scored|marked)) (?:more than|higher than|above|over) )(?P<b>{NUMBER})"
)
REPEATS = re.compile(r"\b(?:each|every|per|apiece|a pop|repeat\w*|stack\w*)\b|/ ?(?:occ|inst|error|item)|\bea\b")

_FAIL = re.compile(
    rf"{FAIL}|^\W*fail(?:s|ure)? ?(?:[-:|\])]|if\b)|[:|→] fail\W*$|- fail\W*$|\b(?:whole|entire|total|task|overall|result)\b[^.;]{{0,20}}\b(?:scores?|is|=) (?:0|zero)\b(?!\.\d)|(?:=>|→|->|\bscores?) (?:0|zero)\W*$"
)
_CAP = re.compile(CAP)
_LOOSE_CAP = re.compile(
    rf"(?:\bmax(?:imum)?\.?|at most|at best|≤|<=|(?:not?|n't|never)\b[^\d.;:]{{0,30}}?(?:more than|higher than|above|over|exceed)"
    rf"|limited to|held (?:to|at)|most it can \w+ is)[^\d.;]{{0,20}}?(?P<a>{NUMBER})(?= ?(?:$|[/).,;]|p\b|points?|pts|marks?|out of|in total|overall|if\b))"
    rf"|(?P<b>{NUMBER}){UNIT}? (?:at most|at best|tops|max(?:imum)?)\b"
)
_AMOUNT = re.compile(
    rf"(?:(?<![\w)%])-|^- |\bminus )(?P<a>{NUMBER_OR_WORD})"
    rf"|\b(?:deduct|subtract|lose|dock|take off|knock off|take away|less|penalty|deduction|penali[sz]e|cost)s?(?: of|:)? "
    rf"(?P<b>{NUMBER_OR_WORD})"
    rf"|(?P<c>{NUMBER_OR_WORD})[ -]?{UNIT}? (?:penalty|deduction|off\b|deducted|(?:is|are) deducted|lost)"
)
_NO_NOUN = r"(?:points|pts|marks|across|regardless|unless|as|is)\b"
_LIMIT = re.compile(
    rf"(?:\b(?:up to|max(?:imum)?\.?|at most|no more than|limit(?:ed)?|cap(?:ped)?|not to exceed|floor|down to|"
    rf"stops? at|until)|≤)(?: (?:a|of|at|to|total|deduction|penalty|max(?:imum)?|minus))*:? ?(?P<sign>-|[x×] ?)?"
    rf"(?:(?P<n>{NUMBER_OR_WORD})(?P<count> ?[x×](?!\w)| (?!{_NO_NOUN})[a-z]+s\b)?|(?P<twice>twice))"
    rf"|(?:(?<![\w)])-|(?<=[,(;] )|(?<=\())(?P<before>{NUMBER_OR_WORD}){UNIT}?(?P<hits>[x×]| (?!{_NO_NOUN})[a-z]+s)? (?:max(?:imum)?|at most|limit)\b(?!\.?:? ?(?:of )?-?\d)"
)
_ONCE = re.compile(
    r"\b(?:once only|only once|(?:applied|applies|taken|counted|charged|deduct) once)|[(,;] ?(?:once|one time)\b"
)
_SET_WIDE = re.compile(r"\b(?:set|corpus|suite)[ -]?wide\b|\((?:global|all tasks)\)")
_DASH = r"[-–—−‒‑‐]"
_WRITTEN_AMOUNT = rf"[*_`]{{0,2}}[(\[]?(?:{_DASH} ?|minus )?{NUMBER}{UNIT}?[)\]]?[*_`]{{0,2}}"
_LEADING_AMOUNT = re.compile(
    rf"^(?:[^\w\s*(\[−–-]+ )?{_WRITTEN_AMOUNT}(?:[:,.]?\*{{0,2}}\s+(?:{_DASH}+\s+)?)(?!penalty|deduction|off\b)", re.I
)
_TERMS = (
    r"(?:[\s\d.,;½()\[\]*×x−–—-]|\b(?:each|ea|per(?: \w+)?|times?|max(?:imum)?|up to|at most|no more than|limit(?:ed)?|"
    r"to|a|of|in (?:all|total)|total|twice|once|only|occurrences?|instances?|points?|pts?|marks?|capped at|cap|stop at|until|two|three|p)\b)"
)
_TRAILING_AMOUNT = re.compile(
    rf"(?:(?:[:|]|\s{_DASH}+|\s[→·])\s+|\s(?=[*(\[]+{_DASH})){_WRITTEN_AMOUNT}{_TERMS}{{0,60}}+$", re.I
)
_CLAUSE = re.compile(r";\s+|(?<=[a-z)\d*])(?<!max)(?<!Max)\.\s+(?=[A-Z*−–-])|\s[·•|]\s|,\s(?:and\s)?(?=[-−–]\d)")


def read_rule(
    markdown: str, line: int, topic: Topic = "deductions", default: Decimal | None = None
) -> Deduction | None:
    """The rule that a line states, or `None`. Outside the lists of deductions it must be unmistakable."""
    source = " ".join(without_box(markdown).split())
    text = simplify(source)
    rule = Deduction("", source, "fail", None, line, set_wide=bool(_SET_WIDE.search(text)), source=source)
    replace = msgspec.structs.replace
    amount, limit = _amount_and_limit(text)
    fail = _FAIL.search(text)
    if topic == "fails" or (fail and not (amount and amount.start() < fail.start())):
        return rule
    if amount is None and (cap := _CAP.search(text) or _loose_cap(text, topic)):
        return replace(rule, kind="cap", points=_value(cap))
    if amount:
        points = _value(amount)
    elif topic == "scoring":
        return None
    elif each := re.search(rf"({NUMBER_OR_WORD}){UNIT}? (?:each|apiece|per|for (?:each|every))\b", text):
        points = to_decimal(each[1])
    elif unsigned := points_in(source if limit is None else text[: limit.start()].rstrip("(,; ")) or points_in(source):
        points = unsigned[0].value
        if topic == "caps":
            return replace(rule, kind="cap", points=points)
    elif topic == "caps" and (numbers := re.findall(NUMBER, text)):
        return replace(rule, kind="cap", points=to_decimal(numbers[-1]))
    elif default is not None:
        points = default
    else:
        return None
    repeats = bool(REPEATS.search(text))
    most = points if _ONCE.search(text) else _limit(limit, points, repeats) if limit else None
    shown = (
        _LEADING_AMOUNT.sub("", re.sub(r"^[(\[][-–−][^()\[\]]{1,40}[)\]] +(?=\S)", "", source))
        if re.match(r"\W*(?:-|minus)", text) or not amount
        else source
    )
    shown = balanced(_TRAILING_AMOUNT.sub("", shown) if shown == source else shown)
    return replace(rule, text=shown, kind="points", points=points, repeats=repeats or (most or 0) > points, limit=most)


def read_rules(markdown: str, line: int, topic: Topic, default: Decimal | None = None) -> Iterator[Deduction]:
    """A line's rules. It has several where each of its clauses states an amount of its own."""
    clauses: list[str] = []
    for clause in _CLAUSE.split(markdown):
        text = simplify(clause)
        if clauses and not (_has_own_amount(text) and _has_own_amount(simplify(clauses[-1]))):
            clauses[-1] += f"; {clause}"
        else:
            clauses.append(clause)
    for clause in clauses if len(clauses) > 1 else [markdown]:
        if rule := read_rule(clause, line, topic, default):
            yield rule


def default_amount(heading: str) -> Decimal | None:
    """The amount in a heading such as `Deductions (−1 each)`."""
    found = re.search(rf"({NUMBER_OR_WORD}){UNIT}? (?:each|apiece)", simplify(heading))
    return to_decimal(found[1]) if found else None


def is_set_wide(heading: str) -> bool:
    return bool(_SET_WIDE.search(simplify(heading)))


def _has_own_amount(text: str) -> bool:
    amount, limit = _amount_and_limit(text)
    is_only_limit = limit is not None and len(text) - len(limit[0]) < 25
    return amount is not None or (not is_only_limit and bool(_CAP.search(text) or _FAIL.match(text)))


def _amount_and_limit(text: str) -> tuple[re.Match[str] | None, re.Match[str] | None]:
    limits = list(_LIMIT.finditer(text))
    amounts = list(_AMOUNT.finditer(text))
    free = [each for each in amounts if not any(limit.start() <= each.start() < limit.end() for limit in limits)]
    if not free and amounts and re.search(r"\w (?:limit|max\w*|cap|floor): $", text[: amounts[0].start()]):
        # In `ignores the word limit: -2`, the word is a part of the text.
        free = amounts[:1]
    later = [limit for limit in limits if not free or limit.start() > free[0].start()]
    return (free[0] if free else None), next(reversed(later), None) or next(
        (each for each in limits if each.end() <= free[0].start() and each["sign"]), None
    )


def _loose_cap(text: str, topic: Topic) -> re.Match[str] | None:
    """`max 5` is a cap unless the line is a deduction with no sign: `2 each, max 6`."""
    found = _LOOSE_CAP.search(text) if topic == "caps" or not REPEATS.search(text) else None
    # Away from the list of deductions, `max 5` is as likely to be a criterion's points.
    is_conditional = re.match(
        r"\W*(?:if|when|where|with(?:out)?|an? (?:answer|response|reply))\b|.*\b(?:whatever|regardless)", text
    )
    return found if topic != "scoring" or is_conditional else None


def _value(found: re.Match[str]) -> Decimal:
    return to_decimal(next(group for group in found.groups() if group))


def _limit(found: re.Match[str], points: Decimal, repeats: bool) -> Decimal | None:
    if found["twice"]:
        return points * 2
    most = to_decimal(found["n"] or found["before"])
    if (found["sign"] or "-") != "-" or ((found["count"] or found["hits"]) and not found["sign"]):
        # In `−1 uses more than the limit of 200 words`, the number is a part of the text.
        return points * most if most <= 12 and (repeats or "times" in found[0] or not found[0].endswith("s")) else None
    if (
        (found["n"] or found["before"]) in COUNT_WORDS
        and "point" not in found[0]
        and not re.match(UNIT, found.string[found.end() :])
    ):
        return points * most if repeats else None
    ends_there = re.match(
        rf"{UNIT}?(?:$|[).,;:\]]| in (?:all|total)| total| overall| -| \|)", found.string[found.end() :]
    )
    signed = found["sign"] or found["before"]
    if repeats and ends_there and most < points:
        return points * most
    return most if most >= points and (signed or (ends_there and (repeats or most <= points * 10))) else None
