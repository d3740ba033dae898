"""Every way of writing a mark. A new notation is a row in `NOTATIONS`, and an example in the manual."""

import re
from decimal import Decimal
from typing import Literal, NamedTuple

from rubricary.reading.inline import BOLD
from rubricary.reading.numbers import NUMBER, NUMBER_OR_WORD, UNIT, to_decimal

Kind = Literal[
    "fraction", "maximum", "bracket", "number", "loss", "label", "arrow",
    "full", "fair", "none", "half", "partial", "cross", "empty", "pending",
]  # fmt: skip

_BLANK = r"(?:\?+|_+|\.\.+|tbd)"
_SIGN = r"(?:\+ ?)?"
_WORD_END = r"(?![\w'/-])"
_B = BOLD + "?"
_N = NUMBER

# What each pattern means, tried in order on simplified text. The numbers in a match are its values.
NOTATIONS: tuple[tuple[Kind, str], ...] = (
    ("pending", rf"(?:\[ ?\]|{_BLANK}|(?<=[(\[]) ?) ?(?:/|out of) ?{_N}{UNIT}?"),
    (
        "fraction",
        rf"(?<!/){_SIGN}{_N}{UNIT}?{_B} ?(?:/|of(?: a possible| the)?|out of(?: a possible)?) ?{_N}{UNIT}?(?!/?\w)",
    ),
    (
        "maximum",
        rf"(?:\b(?:max(?:imum)?\.?|out of|worth|possible|up to):? ?|(?<=\(|\[)0 ?- ?|(?<!\w)/ ?){_N}{UNIT}?(?!\w)",
    ),
    ("maximum", rf"{_N}{UNIT}? (?:max|possible|available){_WORD_END}"),
    ("bracket", rf"[(\[] ?{_B}{_SIGN}{_N}{UNIT}?\.?{_B} ?[)\]]"),
    ("loss", rf"(?:(?<![\w)%-])-|\b(?:minus|lost|loses|lose|docked|dock) ){_N}{UNIT}?(?: of (?:the )?{_N})?(?![\w/])"),
    ("none", r"\b(?:lost|loses) (?:all\b(?: (?:\d+|of it))?|both|the (?:1 )?(?:point|mark|lot))(?: points| marks)?"),
    ("number", rf"(?<![/])(?<!\w-){_SIGN}{_N}{UNIT}?(?![\w/]|-\w)"),
    ("fraction", rf"\b{NUMBER_OR_WORD}{UNIT}? (?:out )?of (?:the |a possible )?{NUMBER_OR_WORD}{UNIT}?(?= ?[.,;:)]|$)"),
    ("number", rf"\b{NUMBER_OR_WORD} (?:points?|marks?)\b"),
    ("cross", r"\[ ?x ?\]|\(x\)|☒|(?<![\w'/.-])x(?![\w'/-]|\.\w| ?\d)"),
    ("empty", r"\[ {0,2}\]|\( \)|[☐□⬜]"),
    ("pending", rf"\[\?\]|(?<![\w\"')])(?:\?+|__+|tbd|todo|pending|not (?:yet )?(?:graded|marked|scored)){_WORD_END}"),
    ("half", rf"\bhalf(?: (?:of )?(?:the )?(?:credit|marks?|points))?{_WORD_END}"),
    ("partial", r"\[[~/p]\]|[⚠🟡🟠🟨🔶➖◐◑🌓🤷±]|(?<!\S)~(?!\S)"),
    (
        "partial",
        rf"\b(?:part(?:ial(?:ly)?|ly)?(?: (?:met|credit|pass|correct|right))?|mostly|n/a|not applicable){_WORD_END}",
    ),
    ("partial", rf"\b(?:sort of|kind of|kinda|somewhat|borderline|almost|skipped|unclear|na){_WORD_END}"),
    ("full", r"\[[✓✔✅√y+]\]|[✓✔✅☑√🟢🟩👍💯]|:(?:white_check_mark|heavy_check_mark|\+1):"),
    ("none", r"\[[-✗✘❌n]\]|[✗✘❌✕✖❎🔴🟥👎⛔🚫]|:(?:x|-1):|(?<!\d )(?<!\d)×(?! ?[\d$€£])"),
    (
        "none",
        rf"\b(?:not (?:at all|met|done|awarded|earned|achieved|satisfied)|no (?:credit|marks?|points?)){_WORD_END}",
    ),
    ("none", r"\b(?:nothing (?:awarded|earned|given|here|for)|(?:gets?|earns?|scores?) (?:nothing|none|zero))\b"),
    (
        "none",
        rf"\b(?:no|nope|n|false|nothing|none|fail(?:ed|s)?|unmet|miss(?:ed|ing)?|absent|nil|zero|wrong|incorrect){_WORD_END}",
    ),
    (
        "full",
        rf"\b(?:yes|yep|yup|y|true|pass(?:ed|es)?|(?:fully )?met|full(?: (?:marks?|credit|points))?|both (?:points|marks)){_WORD_END}",
    ),
    ("fair", rf"\b(?:ok(?:ay)?|correct|done|good|fine|achieved|satisfied|present|tick|hit|got it){_WORD_END}"),
    (
        "label",
        r"\b(?:(?:points?|marks?|pts|i|we|i'll|i'm|i am) )?(?:award(?:ed|ing)?|scored?|earn(?:ed|s)|g[oe]ts?|giv(?:en?|ing)|gave)\b(?: (?:all|its|the full|it|only|just)\b)*",
    ),
    ("label", r"\b(?:only|just)(?= [\d.½])"),
    ("label", r"\b(?:points?|pts|marks?|result|verdict|grade|status|rating|credit)(?=" + BOLD + "?[:=])"),
    ("arrow", r"→|--?>|=>|>>|(?<![<>=!\w])="),
)


class Token(NamedTuple):
    kind: Kind
    start: int
    end: int
    text: str
    values: tuple[Decimal, ...]


_NUMBER = re.compile(NUMBER_OR_WORD)
_STARTS = r"(?=[^\sa-z" + BOLD + r"]|(?<![a-z])[a-z]|(?<=[(\[]) )"
_TOKEN = re.compile(_STARTS + "(?:" + "|".join(f"({pattern})" for _, pattern in NOTATIONS) + ")")
_WITH_VALUES = frozenset(("fraction", "maximum", "bracket", "loss", "number", "pending"))


def tokens(text: str) -> list[Token]:
    return [_token(found) for found in _TOKEN.finditer(text)]


def token_at(text: str, position: int) -> Token | None:
    found = _TOKEN.match(text, position)
    return _token(found) if found else None


def _token(found: re.Match[str]) -> Token:
    kind = NOTATIONS[(found.lastindex or 1) - 1][0]
    values = tuple(map(to_decimal, _NUMBER.findall(found[0]))) if kind in _WITH_VALUES else ()
    return Token(kind, found.start(), found.end(), found[0], values[-1:] if kind == "maximum" else values)
