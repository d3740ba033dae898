"""What one line says as a deduction, a cap or an automatic fail, in a rubric or in corpus.yml."""

import re
from decimal import Decimal
from typing import Literal, NamedTuple

from msgspec.structs import replace

from rubricary.model.rubric import Deduction
from rubricary.reading.inline import simplify
from rubricary.reading.labels import without_box
from rubricary.reading.numbers import NUMBER, NUMBER_OR_WORD, UNIT, numbers_in
from rubricary.reading.rules.amounts import find_amount, find_limit, most_points, value_of
from rubricary.reading.rules.shown import without_amount

# What the list that a line stands in is about.
Topic = Literal["intro", "truth", "scoring", "deductions", "caps", "fails", "rounds", "prose", "skeleton"]

FAIL = (
    r"\b(?:(?:auto(?:matic(?:ally)?)?|instant(?:ly)?|immediate|outright|hard)[ -]?(?:fail(?:ure|ed|s)?|zero|0)\b"
    r"|fail(?:ed)?(?: \(auto\w*\)|(?: -|,) auto(?:matic)?\b)|k\.o\b|knock-?out\b|disqualif\w+"
    r"|failed outright|fails? (?:automatically|outright|the (?:whole )?(?:task|run|response)"
    r"|the \w+ (?:automatically|outright)))"
)
_CAP = re.compile(
    rf"\b(?:cap(?:ped|s)?|ceiling)\b[^\d.;]{{0,40}}?(?P<a>{NUMBER})"  # capped at 5
    # maximum score 5
    r"|\b(?:max(?:imum)?\.? (?:possible |total |overall |final )?(?:score|total|mark|grade)\b[^\d.;-]{0,15}?"
    # scores at most 5
    r"|(?:scores?|total|mark|grade|gets?|earns?)\b[^\d.;]{0,30}?"
    r"(?:at most|no (?:more|higher) than|exceed|(?:go|be) (?:above|over)|limited to|max(?:imum)?(?: of)?|≤|<=) ?"
    # limits the total to 5
    r"|(?:limit|hold|restrict|reduce)s? (?:the |its )?(?:\w+ )?(?:total|score|mark|grade) (?:down )?(?:to|at) "
    # does not get more than 5
    r"|(?:not|n't|never) (?:score|get|earn|receive|be (?:given|awarded|scored|marked)) "
    r"(?:more than|higher than|above|over) "
    rf")(?P<b>{NUMBER})"
)
_REPEATS = re.compile(r"\b(?:each|every|per|apiece|a pop|repeat\w*|stack\w*|ea)\b|/ ?(?:occ|inst|error|item)")

_FAIL = re.compile(
    rf"{FAIL}"
    r"|^\W*fail(?:s|ure)? ?(?:[-:.|\])]|if\b)"  # fail: text
    r"|(?:[-:|→]|\.\.) fail\W*$"  # text: fail
    r"|\b(?:whole|entire|total|task|overall|result)\b[^.;]{0,20}\b(?:scores?|is|=) (?:0|zero)\b(?!\.\d)"  # total is 0
    r"|(?:=>|→|->|\bscores?) (?:0|zero)\W*$"  # text → 0
)
_IS_A_FAIL = re.compile(rf"\b\w+ [\w-]+ [^.;]{{1,200}}(?<!\bthis )(?<!\bthat )(?:is|means) an? {FAIL}")
# A ceiling that does not say what it is on.
_LOOSE_CAP = re.compile(
    r"(?:\bmax(?:imum)?\.?|at most|at best|≤|<="
    r"|(?:not?|n't|never)\b[^\d.;:]{0,30}?(?:more than|higher than|above|over|exceed)"
    r"|limited to|held (?:to|at)|most it can \w+ is)"
    rf"[^\d.;]{{0,20}}?({NUMBER})"
    r"(?= ?(?:$|[/).,;]|p\b|points?|pts|marks?|out of|in total|overall|if\b))"  # `max 5`, but not `max 5 lines`
    rf"|({NUMBER}){UNIT}? (?:at most|at best|tops|max(?:imum)?)\b"  # 5 at best
)
# `caps the total at 5`, `cap 5 if`
_CAPPED_AT = re.compile(
    r"\b(?:cap(?:ped|s)?|ceiling|(?:limit|hold|restrict|reduce)s?(?= the))"
    r"(?: (?:the|its?|total|score|mark|grade|task|overall|final|whole|is)\b){0,5}"
    rf"(?: (?:at|to|of) \W?({NUMBER})|\W{{1,4}}({NUMBER}){UNIT}?(?= ?(?:$|[^\w\s]|(?:if|when|where|for|out)\b)))"
)
# `caps zone 2 answers at 7`, `cap for zone 2: 7`
_CAP_SET_APART = re.compile(rf"(?:\bat|[:=→(—]| -)\W{{0,2}}({NUMBER})(?: ?/ ?\d+|{UNIT})?\W*$")
_CONDITION = re.compile(
    r"\W*(?:if|when|where|with(?:out)?|an? (?:answer|response|reply))\b|.*\b(?:whatever|regardless)"
)
_POINTS_EACH = re.compile(rf"({NUMBER_OR_WORD}){UNIT}? (?:each|apiece|per|for (?:each|every))\b")  # 2 per error
_POINTS_EACH_IN_HEADING = re.compile(rf"({NUMBER_OR_WORD}){UNIT}? (?:each|apiece)")
_ONCE = re.compile(
    r"\b(?:once only|only once|(?:applied|applies|taken|counted|charged|deduct) once)"
    r"|[(,;] ?(?:once|one time)(?=\W*$|[),;.]| only| per| in\b| at\b| however| no matter| regardless| not\b)"
)
_STARTS_WITH_MINUS = re.compile(r"\W*(?:-|minus)")
_SET_WIDE = re.compile(r"\b(?:set|corpus|suite)[ -]?wide\b|\((?:global|all tasks)\)")
# With fewer characters than this around its limit, a clause is nothing but that limit.
_LEAST_OWN_TEXT = 25


class _Statement(NamedTuple):
    """A line's Markdown, its simplified text, and the amount that it plainly takes away."""

    source: str
    text: str
    amount: re.Match[str] | None


def read_rule(
    markdown: str, line: int, topic: Topic = "deductions", default: Decimal | None = None
) -> Deduction | None:
    """The rule that a line states, or `None`. `topic` is its list's; `default` is the cost that its heading gives."""
    source = " ".join(without_box(markdown).split())
    text = simplify(source)
    said = _Statement(source, text, find_amount(text))
    rule = Deduction("", source, "fail", None, line, set_wide=is_set_wide(source), source=source)
    # What comes first decides: `-2 for a guess (not an automatic fail)` is a deduction.
    fail = _FAIL.search(text)
    if topic == "fails" or (fail and (said.amount is None or fail.start() <= said.amount.start())):
        return rule
    if said.amount:
        return _costing(value_of(said.amount), rule, said)
    # `1 mark each, capped at 3` bounds the repeats, and not the score.
    if (cap := _CAP.search(text)) and not (topic == "deductions" and _POINTS_EACH.search(text, 0, cap.end())):
        ceiling = _named_ceiling(cap)
        return None if ceiling is None else replace(rule, kind="cap", points=ceiling)
    if (ceiling := _loose_ceiling(said, topic)) is not None:
        return replace(rule, kind="cap", points=ceiling)
    # Only in a list of rules can the amount go without a sign.
    if topic == "scoring":
        return None
    cost = value_of(each) if (each := _POINTS_EACH.search(text)) else _unsigned_points(said, default)
    return None if cost is None else _costing(cost, rule, said)


def unmistakable_rule(markdown: str) -> Deduction | None:
    """The rule that a line states wherever it stands, even among the criteria."""
    return read_rule(markdown, line=0, topic="scoring")


def default_amount(heading: str) -> Decimal | None:
    """The amount in a heading such as `Deductions (−1 each)`."""
    text = simplify(heading)
    found = _POINTS_EACH_IN_HEADING.search(text) if "each" in text or "apiece" in text else None
    return value_of(found) if found else None


def is_set_wide(markdown: str) -> bool:
    return bool(_SET_WIDE.search(simplify(markdown)))


def has_own_amount(clause: str) -> bool:
    """Whether a clause could be a rule alone. `capped at 6` only limits the clause before it."""
    text = simplify(clause)
    if find_amount(text):
        return True
    limit = find_limit(text, amount=None)
    is_only_limit = limit is not None and len(text) - len(limit[0]) < _LEAST_OWN_TEXT
    return not is_only_limit and bool(_CAP.search(text) or _FAIL.match(text) or _IS_A_FAIL.match(text))


def _named_ceiling(cap: re.Match[str]) -> Decimal | None:
    """A condition can have numbers too, as in `cap: using zone 2 scores at most 7`. `None` if nothing tells which."""
    text = cap.string
    if cap["b"] or len(set(numbers_in(text))) == 1:
        return value_of(cap)
    found = _CAPPED_AT.search(text) or _LOOSE_CAP.search(text) or _CAP_SET_APART.search(text, cap.start())
    return value_of(found) if found else None


def _loose_ceiling(said: _Statement, topic: Topic) -> Decimal | None:
    # Among the criteria, `max 5` is as likely to be one's points.
    if topic == "scoring" and not _CONDITION.match(said.text):
        return None
    # `2 each, max 6` is a deduction with no sign.
    if topic != "caps" and _REPEATS.search(said.text):
        return None
    if cap := _LOOSE_CAP.search(said.text):
        return value_of(cap)
    if topic != "caps" or _POINTS_EACH.search(said.text):
        return None
    # In a list of caps, any number will do.
    numbers = numbers_in(said.text)
    return _unsigned_points(said, numbers[-1] if numbers else None)


def _unsigned_points(said: _Statement, default: Decimal | None) -> Decimal | None:
    """Points written as a criterion's are. Those before a limit come first: the 2 of `text: 2 (max 6)`."""
    # Its patterns take a while to compile, and the rules of corpus.yml, which every command reads, seldom need them.
    from rubricary.reading.points import points_in

    limit = find_limit(said.text, amount=None)
    before_limit = points_in(said.text[: limit.start()].rstrip("(,; ")) if limit else ()
    readings = before_limit or points_in(said.source)
    return readings[0].value if readings else default


def _costing(points: Decimal, rule: Deduction, said: _Statement) -> Deduction:
    says_it_repeats, limit = bool(_REPEATS.search(said.text)), find_limit(said.text, said.amount)
    most = points if _ONCE.search(said.text) else limit and most_points(limit, points, repeats=says_it_repeats)
    repeats = says_it_repeats or (most is not None and most > points)
    text = without_amount(said.source, may_lead=said.amount is None or bool(_STARTS_WITH_MINUS.match(said.text)))
    return replace(rule, text=text, kind="points", points=points, repeats=repeats, limit=most)
