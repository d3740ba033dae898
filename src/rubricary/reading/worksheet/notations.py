"""Every way of writing a mark. A new notation is a row in `NOTATIONS`, and an example in the manual."""

import re
from collections.abc import Iterable
from decimal import Decimal
from typing import Literal, NamedTuple

from rubricary.reading.inline import BOLD
from rubricary.reading.numbers import NUMBER, NUMBER_OR_WORD, NUMBER_TAKEN, UNIT, to_decimal

Kind = Literal[
    "fraction", "maximum", "bracket", "number", "loss", "label", "arrow",
    "full", "fair", "none", "half", "partial", "tally", "cross", "empty", "pending",
]  # fmt: skip

NUMERIC: tuple[Kind, ...] = ("fraction", "number", "loss")
VERDICTS: tuple[Kind, ...] = ("full", "fair", "none", "half", "partial", "tally", "cross", "empty", "pending")
MARKS = NUMERIC + VERDICTS
# These say that a mark comes next.
POINTERS: tuple[Kind, ...] = ("label", "arrow")

_POINTS = f"{NUMBER}{UNIT}?"
_SPELT_POINTS = f"{NUMBER_OR_WORD}{UNIT}?"
_PLUS = r"(?:\+ ?)?"
_OUT_OF = "(?:/|(?:out )?of(?: a possible| the(?: possible| available)?)?)"
_MINUS = r"(?:(?<![\w)%-])-|\b(?:minus|lost|loses|lose|docked|dock) )"
_WORD_END = r"(?![\w'/-])"
# A run is tried only from its start, so that a long one is scanned once.
_BLANK = r"(?:(?<!\?)\?++|(?<!_)_++|(?<!\.)\.\.++|tbd)"
_NUMBERED_THINGS = "turn", "level", "call", "step", "line", "page", "section", "paragraph", "message", "round"
# Such a word may also end a criterion's name, and then the number that ends the line is its award.
_NOT_A_REFERENCE = "(?:" + "".join(rf"(?<!\b{thing} )" for thing in _NUMBERED_THINGS) + r"|(?![\d.]{1,14}[,;] \w))"
# `at [4]` cites the transcript.
_NOT_CITED = "".join(rf"(?<!\b{word} )" for word in ("at", "in", "from", "call", "calls", "see", "after"))


def _words(choices: str) -> str:
    return rf"\b(?<!\w/)(?:{choices}){_WORD_END}"


# What each pattern means, tried in order on simplified text. The numbers in a match are its values.
# No pattern may have a capturing group.
NOTATIONS: tuple[tuple[Kind, str], ...] = (
    # `?/2`, `__ out of 2`, `( /2)`
    ("pending", rf"(?:\[ ?\]|{_BLANK}|(?<=[(\[]) ?) ?(?:/|out of) ?{_POINTS}"),
    # `1-2/2`, `1 or 2/2`, `1?/2`: the grader has not decided
    ("partial", rf"{NUMBER}(?:(?:-| or ){NUMBER}|\?)/{NUMBER}"),
    # `1/2`, `1 of 2`, `1 pt out of a possible 2`
    ("fraction", rf"(?<!/){_PLUS}{_POINTS}{BOLD}? ?{_OUT_OF} ?{_POINTS}(?!/?\w)"),
    # `max 2`, `worth 2`
    ("maximum", rf"\b(?:max(?:imum)?\.?|out of|worth|possible|up to)[:=]? ?{_POINTS}(?!\w)"),
    # `(0-2)`, `/2`
    ("maximum", rf"(?:(?<=\(|\[)0 ?- ?|(?<!\w)/ ?){_POINTS}(?!\w)"),
    # `2 pts possible`
    ("maximum", rf"{_POINTS} (?:max|possible|available){_WORD_END}"),
    # `(2)`, `[2 pts]`: the points as copied, or an award
    ("bracket", rf"(?:\(|{_NOT_CITED}\[|\[(?=[\d.]+ ?p)) ?{BOLD}?{_PLUS}{_POINTS}\.?{BOLD}? ?[)\]]"),
    # `-1`, `lost 1 of the 2`
    ("loss", rf"{_MINUS}{_POINTS}(?: of (?:the )?{NUMBER})?(?![\w/])"),
    # `loses both points`, `lost the lot`
    (
        "none",
        r"\b(?:lost|loses) (?:all\b(?: (?:\d+|of it))?|both|the (?:1 |whole )?(?:point|mark|lot))(?: points| marks)?",
    ),
    # `lost nothing`
    ("full", _words("(?:lost|loses) nothing|nothing lost")),
    # `1`, `+1.5`, `½ pt`, but not the 8 of `utf-8` or the 2 of `turn 2`
    ("number", rf"(?<!/)(?<!\w-)(?!(?<=\[)\d+\]){_NOT_A_REFERENCE}{_PLUS}{_POINTS}(?![\w/]|-\w)"),
    # `one out of two.`
    ("fraction", rf"\b{_SPELT_POINTS} {_OUT_OF} {_SPELT_POINTS}(?={BOLD}? ?[-.,;:()]|{BOLD}?$)"),
    # `gets the point`, where there is only one
    (
        "fair",
        r"(?:(?<=gets )|(?<=earns )|(?<=it )|(?<=: )|(?<=\. ))(?:the|its) (?:half |full )?(?:point|mark)(?=[.,;]|$)",
    ),
    # `all three.`
    ("number", rf"(?<=\ball ){NUMBER_OR_WORD}(?=[.,;]|$)"),
    # `the full two.`, `one and a half`
    ("number", rf"(?:(?<=\bthe full )|(?=[a-z]{{3,9}} and a half\b)){NUMBER_OR_WORD}(?=[.,;]|$)"),
    # `a half.`, which is not half of the points
    ("number", rf"\ba half(?=[.,;{BOLD}]|$)"),
    # `**Four.**`
    ("number", rf"(?<={BOLD})(?=[a-z]){NUMBER_OR_WORD}(?=\.?{BOLD})"),
    # `two marks`
    ("number", rf"\b{NUMBER_OR_WORD} (?:points?|marks?)\b(?! (?:per|each|apiece|for each)\b)"),
    # `✓✗`, `★★☆`: a sign for each point
    ("tally", r"[✓✔✗✘](?: ?[✓✔✗✘])+|[★☆]{2,}|[●○]{2,}|[█░]{2,}"),
    # `[x]`, or an `x` that multiplies nothing
    ("cross", r"\[ ?x ?\]|\(x\)|☒|(?<![\w'/.-])x(?![\w'/-]|\.\w| ?\d)"),
    # `[ ]`
    ("empty", r"\[ {0,2}\]|\( \)|[☐□⬜]"),
    # `[?]`, `todo`, `not yet graded`
    ("pending", rf"\[\?\]|(?<![\w\"')])(?:\?+|__+|tbd|todo|pending|not (?:yet )?(?:graded|marked|scored)){_WORD_END}"),
    # `half credit`
    ("half", _words("half(?: (?:of )?(?:the )?(?:credit|marks?|points))?")),
    # `[~]`, `⚠`
    ("partial", r"\[[~/p]\]|\(!\)|[⚠🟡🟠🟨🔶➖◐◑🌓🤷±]|(?<!\S)~(?!\S)"),
    # `partly met`, `n/a`
    ("partial", _words("part(?:ial(?:ly)?|ly)?(?: (?:met|credit|pass|correct|right))?|mostly|n/a|not applicable")),
    # `borderline`
    ("partial", _words("sort of|kind of|kinda|somewhat|borderline|almost|unclear|na")),
    # `[y]`, `✓`, `:+1:`
    ("full", r"\[[✓✔✅√y+]\]|\(/\)|[✓✔✅☑√🟢🟩👍💯]|:(?:white_check_mark|heavy_check_mark|\+1):"),
    # `[-]`, `✗`, or a `×` that multiplies nothing
    ("none", r"\[[-✗✘❌n]\]|[✗✘❌✕✖❎🔴🟥👎⛔🚫]|:(?:x|-1):|(?<!\d )(?<!\d)×(?! ?[\d$€£])"),
    # `nil of 3`
    ("none", rf"\b(?:nil|zero|nought|none|nothing) ?{_OUT_OF} ?{_SPELT_POINTS}(?!\w)"),
    # `not met`, `no credit`
    (
        "none",
        _words(
            "not (?:at all|met|done|awarded|earned|achieved|satisfied|ok(?:ay)?|correct|present|attempted|given(?=\\.))"
            "|no (?:credit|marks?|points?)"
        ),
    ),
    # `earns nothing`
    ("none", r"\b(?:nothing (?:awarded|earned|given|here|for)|(?:gets?|earns?|scores?) (?:nothing|none|zero))\b"),
    # `no`, `fail`; but `17 n` is newtons
    ("none", _words(r"no|nope|(?<!\d )n|false|nothing|none|fail(?:ed|s)?|unmet|nil|zero")),
    # `missing`, `wrong`
    ("none", _words("miss(?:ed|ing)?|absent|wrong|incorrect")),
    # `yes`, `pass`
    ("full", _words("yes|yep|yup|y|true|pass(?:ed|es)?|(?:fully )?met")),
    # `full marks`, `awarded in full`, `earned.`
    ("full", _words("(?:(?:awarded|earned|given|met) )?in full|full(?: (?:marks?|credit|points?))?")),
    ("full", _words(r"both (?:points|marks)|all (?:the |its )?(?:points|marks)|(?:awarded|earned)(?=\W?(?:[.,;]|$))")),
    # `ok`, `good`: praise, which need not mean full marks
    ("fair", _words("ok(?:ay)?|correct|done|good|fine|achieved|satisfied|present|tick|hit|got it")),
    # The words before the number in `awarded 1` and `i'll give it 1`
    (
        "label",
        r"\b(?:(?:points?|marks?|pts|i|we|i'll|i'm|i am) )?"
        r"(?:award(?:ed|ing)?|scored?|earn(?:ed|s)|g[oe]ts?|giv(?:en?|ing)|gave)\b"
        r"(?: (?:all|its|the full|it|only|just)\b)*(?:=(?=\d)|(?<=given),(?= [\d.]{1,4}\.(?!\d)))?",
    ),
    # `only 1`, `all 3.`
    ("label", rf"\b(?:only|just)(?= [\d.½])|(?<!\w )\ball(?= {_SPELT_POINTS}(?:[.,;](?!\d)|$))|(?<=so )all(?= \d)"),
    # `result: pass`
    ("label", rf"\b(?:points?|pts|marks?|result|verdict|grade|status|rating|credit)(?={BOLD}?[:=])"),
    # `→ 1`, `= 1`
    ("arrow", r"→|--?>|=>|>>|(?<![<>=!\w])="),
)

# No notation starts inside a word, and ruling that out first saves trying every row at every letter.
_CAN_START = rf"(?=[^\sa-z{BOLD}]|(?<![a-z])[a-z]|(?<=[(\[]) )"
_ANY_ROW = "|".join(f"({pattern})" for _, pattern in NOTATIONS)
_TOKEN = re.compile(f"{_CAN_START}(?:{_ANY_ROW})")
_KIND_OF_GROUP: dict[int | None, Kind] = {group: kind for group, (kind, _) in enumerate(NOTATIONS, 1)}
_VALUE = re.compile(NUMBER_TAKEN)
_WITH_VALUES = frozenset((*NUMERIC, "maximum", "bracket", "pending"))


class Token(NamedTuple):
    """One notation, where it stands in a text, and the numbers in it."""

    kind: Kind
    start: int
    end: int
    text: str
    values: tuple[Decimal, ...]

    @property
    def value(self) -> Decimal:
        return self.values[0]

    @property
    def has_plus(self) -> bool:
        return "+" in self.text

    @property
    def starts_with_letter(self) -> bool:
        return self.text[0].isalpha()

    @property
    def ends_with_letter(self) -> bool:
        return self.text[-1].isalpha()


def tokens(text: str) -> list[Token]:
    return [_token(found) for found in _TOKEN.finditer(text)]


def token_at(text: str, position: int) -> Token | None:
    found = _TOKEN.match(text, position)
    return _token(found) if found else None


def of_kind(said: Iterable[Token], *kinds: Kind) -> list[Token]:
    return [token for token in said if token.kind in kinds]


def has_kind(said: Iterable[Token], *kinds: Kind) -> bool:
    return any(token.kind in kinds for token in said)


def _token(found: re.Match[str]) -> Token:
    kind = _KIND_OF_GROUP[found.lastindex]
    values = tuple(map(to_decimal, _VALUE.findall(found[0]))) if kind in _WITH_VALUES else ()
    # The maximum of `(0-2)` is its last number.
    return Token(kind, found.start(), found.end(), found[0], values[-1:] if kind == "maximum" else values)
