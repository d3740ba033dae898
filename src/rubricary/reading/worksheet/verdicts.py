"""What one line says about a deduction, a cap or an automatic fail."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from itertools import takewhile
from typing import Literal, NamedTuple

from rubricary.reading.inline import BOLD
from rubricary.reading.numbers import COUNT_WORDS, NUMBER, NUMBER_OR_WORD, NUMBER_TAKEN, UNIT, to_decimal

Answer = Literal["yes", "no", "either", "pending"]
# A box says whether a deduction applies. A tick or a cross can mean either.
Symbol = Literal["ticked", "unticked", "tick", "cross"]


class Phrase(NamedTuple):
    """One way to give an answer in words."""

    answer: Answer
    pattern: str
    # Too plain to be a chance word in a remark, so it counts late in the line too.
    anywhere: bool = False
    # `yes, but waived`
    contradicts_yes: bool = False
    # In `×2 (none is sourced)` the count is the verdict, and the rest is evidence.
    yields_to_count: bool = False


# A short word is an answer only when punctuation sets it apart: `late: no.`, and not `no source given`.
_AFTER_EMOJI = r"(?<=[^\x00-\u25ff] )"
_STARTS = rf"(?:^|(?<=[:.,;|(\[→>=?\n\t{BOLD}])(?<!\d[.,])|(?<=\W-)|(?<=[-:.,;|)\]→>=?\n {BOLD}] )|{_AFTER_EMOJI})"
_ENDS = rf"(?=  |\t| {{0,9}}(?:$|\.(?!\w)|[,;:!)\]|\n{BOLD}(\"#]|(?<= )-|-(?![a-z])| so\b| since\b| because\b| here\b))"

_NOT_APPLIED = (
    r"(?:\bnot|n't|\bnever|\bneither|\bnone|\bno longer)(?: \w+){0,2}? "
    r"(?:appl(?:y|ied|ies|ying|icable)|trigger(?:ed|s)?|incurred|fired?s?|charged|invoked|tripped|deducted|taken"
    r"|arises?|engaged|bites?|kicks? in|comes? in(?:to (?:it|play))?)\b|\bfalls? away"
)
# `Applied: no`, `Deducted: 0`
_FIELD_SAYS_NO = (
    r"\b(?:applie[ds]|triggered|incurred|deducted|deduction|docked|lost|taken|charged|hit)"
    rf"{BOLD}?[:=?]{BOLD}? ?{BOLD}?(?:no|n|none|false|-?0{UNIT}?){_ENDS}(?![.,]\d)"
)
_NOT_SEEN = (
    r"(?:\bnot|n't) (?:met|hit|observed|present|seen|found|reached|happen|occur|in play|come into it|penali[sz]ed"
    r"|relevant|needed|counted|taking|deducting|docking|docked|this time|here|an? (?:issue|factor))\b"
    r"(?! (?:in|by|with|on)\b)"
)
_WAIVED = (
    r"\bn/a\b|\b(?:waived|rejected|avoided|dismissed)\b|\b(?:is|are)(?: both| all)? gone\b|\bno (?:deduction|penalty)"
)
_SHORT_NO = (
    r"(?!(?<=\()no\. ?\d)"  # `(no. 7)` is a reference
    rf"{_STARTS}(?:no|n|nope|none|nothing|neither(?: condition| one)?|nil|nah|na|false|clear|clean|ok|fine"
    rf"|pass(?:ed)?|absent){_ENDS}"
)
_NONE_OR_ZERO = (
    r" (?:no|nope|none)\.?$|\bbut no[.,]"
    rf"|{_STARTS}(?:none (?:found|seen|here|of|in|that|this|so|i|to|at|were|was|are|is)\b|-?0{UNIT}?{_ENDS}(?![.,]\d))"
    r"|[x×] ?0\b(?![.,]\d)|^\W*(?<!-)0 [a-z]"
)
_LEFT_BLANK = r"^[-\s]*-\s*$|: ?_{3,}\s*$"
_DID_NOT = r"^\W*(?:it )?(?:didn't|did not|doesn't|does not|wasn't)(?= ?(?:$|[.,;)]))|\b(?:0|zero) times\b"
_UNDECIDED = (
    rf"{_STARTS}(?:\?+|tbd|maybe|unsure|not sure){_ENDS}|\b(?:yes|y) ?/ ?(?:no|n)\b"
    r"|(?<![\w)] )(?<!\w)[x×] ?\d+[.,]\d+$"  # nothing happens 1.5 times
)
_APPLIED = (
    r"\b(?:applied|applies|applying|costs|triggered|incurred|invoked|tripped)\b"
    rf"|(?:{_STARTS}|(?<=-\d ))(?:yes|yep|yup)\b| yes\.?$"
)
_SHORT_YES = (
    rf"{_STARTS}(?:y|hit|true|apply|applicable|(?:it )?(?:did|does)|fired|fires|taken|deducted|charged|met"
    rf"|fulfilled|present|confirmed|fail(?:ed)?|lost(?=: [\d.½])){_ENDS}"
)

# What the words after a deduction can say, tried in order at each place.
PHRASES = (
    Phrase("no", _NOT_APPLIED, anywhere=True, contradicts_yes=True),
    Phrase("no", _FIELD_SAYS_NO, anywhere=True),
    Phrase("no", _NOT_SEEN, anywhere=True),
    Phrase("no", _WAIVED, anywhere=True, contradicts_yes=True),
    Phrase("no", _SHORT_NO, yields_to_count=True),
    Phrase("no", _NONE_OR_ZERO, yields_to_count=True),
    Phrase("no", _LEFT_BLANK),
    Phrase("no", _DID_NOT),
    Phrase("pending", _UNDECIDED),
    Phrase("yes", _APPLIED, anywhere=True),
    Phrase("yes", _SHORT_YES),
)
SYMBOLS: tuple[tuple[Symbol, str], ...] = (
    ("ticked", r"\[ ?x ?\]|☒"),
    ("unticked", r"\[ {0,2}\]|\[-\]|[☐□⬜]"),
    ("tick", r"[✓✔✅☑√🟢]"),
    ("cross", r"[✗✘❌✕✖❎🔴⛔🚫]"),
)
_PHRASE = re.compile("|".join(f"({phrase.pattern})" for phrase in PHRASES))
_SYMBOL = re.compile("|".join(f"({pattern})" for _, pattern in SYMBOLS))

# `in cue 17 -1` takes a point off. `7 -1 = 6` has done so already.
NOT_SUBTRACTED = rf"(?:(?<!\d )|(?=-[\d.]++(?:$| ?[{BOLD}(,])))"
AMOUNT = re.compile(
    rf"(?:(?<![\w)%/-]){NOT_SUBTRACTED}-"  # `-2`, but not `5 - 2` or `1-2`
    r"|\bminus |\b(?:deduct(?:ed|ing)?|dock(?:ed|ing)?|subtract(?:ed|ing)?|less|los[te]s?"  # `docked two`
    rf"|t(?:ook|aken?|aking)(?: off| away| out|(?: the)?(?= {NUMBER_TAKEN}{UNIT}))|costs?(?: it)?)"
    rf"(?: another| a further|(?: the)?(?: full)?(?= {NUMBER_TAKEN}{UNIT}))? "
    r"|\b(?:another|a further) (?=\S+(?: points?)? for )|\b(?:deducted|docked|lost): )"
    rf"(?P<a>{NUMBER_TAKEN})(?![\w/]*[/\d])"
    rf"|(?P<b>{NUMBER_TAKEN})[ -]?{UNIT}? (?:penalty|deduction\b|off\b|deducted|docked|comes? off)"  # `2 points off`
    rf"|(?<=each, )(?P<c>{NUMBER_OR_WORD}){UNIT}? in (?:all|total)"  # `2 each, 4 in all`
)
# `so 3 in all`
_IN_ALL = re.compile(rf"(?<!\w)({NUMBER_TAKEN}){UNIT}? (?:in all|in total|altogether)\b")
# The 3 of `1 × 3 = 3`.
_WORKED_OUT = re.compile(rf"(?:[x×*@]|times at) ?-?[\d.]{{1,3}}\)? ?(?!= \d{{3}})(?:=|→|->) ?[({BOLD}]?({NUMBER})")
# `2 cases, -2`
_COUNT_THEN_AMOUNT = re.compile(rf"\b(?:twice|times|cases|occurrences|instances|of them|of these)\W+-{NUMBER}")
# `up to -6`, `(3 max)`: a copied limit is not an amount that was taken.
_LIMIT = re.compile(
    r"\b(?:up to|max(?:imum)?\.?|limit(?:ed)?|at most|no more than)(?: of| to| is)?:? ?"
    r"(?:[x×] ?\d|twice|(?:-|minus )?[\d.]+(?: ?[x×]| times)?)"
    r"|[,(] ?-?[\d.]+ max\b"
)

_REACHES_LIMIT = re.compile(
    r"(?:\b(?:hits|reaches|loses|takes|so)|(?<=, )stops at|\bheld at) the "
    r"(?:limit|max(?:imum)?|cap)(?: of|,|:)? (?:so )?"
    rf"(?:-|minus |(?<=loses the maximum ))({NUMBER})"
)
_COMES_DOWN = re.compile(
    rf"(?:\b(?:this|that|which|it) )?would (?:be|make|come to) (?:-|minus )?{NUMBER}[^.\d]{{0,40}}?"
    rf"\b(?:limit|max|cap|stop|held)[^.\d]{{0,20}}?({NUMBER})"
    rf"(?:,? so (?:(?:-|minus ){NUMBER}|{NUMBER} (?:comes? )?off))?"
)

_COUNTS = COUNT_WORDS | {"once": 1, "twice": 2, "thrice": 3, "both": 2, "several": 2, "multiple": 2}
_WORDS = "|".join(COUNT_WORDS)
_TIMES = re.compile(
    r"(?<![a-z])(?!x\d\d\d? [a-z])[x×*] ?(\d{1,4})(?![\w%]|[.,]\d)"  # `×2`, but not the connector `x214`
    r"|(?<![\w.-])(\d{1,4}) ?[x×*](?![a-z]| ?\d)"  # `2x`
    r"|\b(?:count|times|occurrences|instances)[:=] ?(\d{1,4})\b"  # `count: 2`
)
_SAID_TIMES = re.compile(
    r"\b(once|twice|thrice)\b"
    rf"|(?<![\w.-])(\d{{1,3}}|{_WORDS}) (?:separate )?"  # `three times`
    r"(?:times?|occurrences?|instances?|cases|counts|of (?:these|them))\b"
    rf"|(?:^|\(|- |(?<=yes), )({_WORDS}|(?<=yes, )\d)(?=[:)]|(?<=\d)(?: \(|$| {BOLD}))"  # `(two)`, `yes, 2`
)
# `both links are dead`
_ANY_COUNT = re.compile(
    r"(?<![\w.$£€:/\[-])(?<!turn )(?<!call )(?<!step )(?<!line )"
    rf"([2-9]|{_WORDS}|both|several|multiple)(?![\w:/%\]]|[.,]\d)"
)
# `640 x 480` is evidence. A product as short as `1 x 2` is an amount and its count.
_PRODUCT = re.compile(r"(?<![\d.-])[\d.]+ ?[x×*] ?\d[\d.]*(?: ?= ?[\d.]+)?")
_SHORT_PRODUCT = len("1x10")

# `counted above`
_INCLUDED = re.compile(r"already|\b(?:included|counted|reflected|charged|taken) (?:in|above|under)\b|double[ -]count")
QUOTATION = re.compile(r'"[^"]{1,400}"')
# `so -2`, `x2 = -4`, `the limit is -3`, `so 1 comes off`
CONCLUDES = (
    rf"(?:\bso|=|→|\w:|\b(?:limited|held|capped|stops|maxes out) (?:to|at)|\b(?:limit|max) is) {BOLD}?(?:-|minus )"
    rf"(?!0(?![.,]\d)){NUMBER}(?! ?each)|\bso {NUMBER_TAKEN}{UNIT}? (?:comes? )?off\b"
)
_TAKING = re.compile(rf"\b(?:took off|docked|deducted|subtracted) {NUMBER_TAKEN}|(?<!nothing )\bcomes? off\b")
_CONCLUDES = re.compile(CONCLUDES)
_SOMETHING_SAID = re.compile(r'""|[a-z]{2}[^.]{12}\. ')
_SOME_WORDS = re.compile(r"[a-z]{2}\W+[a-z]")
_PRICED = re.compile(r"[1-9] ?[x×] ?-[\d.½]")  # `3 x -2`
_SENTENCE_END = re.compile(r"\.\s|\n")
# Text that ends in its second sentence, or some words into an aside.
_IN_REMARK = re.compile(r"[a-z]{2}[^.\n]*[^.\n\d]\. .*[a-z]|\([^()]*[a-z]{2}[^()]*$")
_LATER_SENTENCE = re.compile(r"[a-z]\W?\. (?:[^ .]+ ){2,}[a-z]+ $")
_REMARK_REACH = 200


@dataclass(slots=True)
class Verdict:
    """`times` is a count written as one (`×2`); `said_times` is one in words, which may be only a remark.

    `counts` is every small number in the line. `may_be_included`: the marks may have paid for it already.
    """

    answer: Answer | None
    symbol: Symbol | None
    amounts: list[Decimal]
    times: int | None
    said_times: int | None
    counts: list[int]
    may_be_included: bool
    # The answer comes after a whole sentence, or a quotation.
    is_late: bool = False
    # The last amount is worked out: `so -2`, `= -2`, `2 in all`.
    concludes: bool = False

    @property
    def has_box(self) -> bool:
        return self.symbol in ("ticked", "unticked")

    @property
    def has_tick_or_cross(self) -> bool:
        return self.symbol in ("tick", "cross")


def read_verdict(text: str) -> Verdict:
    """`text` is a simplified line without the rubric's own words."""
    text = _without_limit(QUOTATION.sub('""', text))
    times = _TIMES.search(_PRODUCT.sub(_if_short, text))
    in_remark = times if times and _is_inside_a_sentence(times) else None
    matches = _PHRASE.finditer(text)
    first = next((found for found in matches if not _is_remark(found)), None)
    return Verdict(
        answer=_answer(first, matches) if first else None,
        symbol=_symbol(text),
        amounts=amounts_in(text),
        times=None if in_remark else _count_in(times),
        said_times=_count_in(_SAID_TIMES.search(text) or in_remark),
        counts=[_count(word) for word in _ANY_COUNT.findall(text)],
        may_be_included=bool(_INCLUDED.search(text)),
        concludes=any(pattern.search(text) for pattern in (_CONCLUDES, _IN_ALL, _WORKED_OUT, _COUNT_THEN_AMOUNT)),
        is_late=first is not None and bool(_SOMETHING_SAID.search(text, 0, first.start())),
    )


def with_limit_applied(text: str) -> str:
    """`That would be -5, but the limit is -3` as `so -3`."""
    text = _COMES_DOWN.sub(r"so -\1", text) if "would" in text else text
    return _REACHES_LIMIT.sub(r"so -\1", text)


def _without_limit(text: str) -> str:
    return _LIMIT.sub("", with_limit_applied(text))


def amounts_in(text: str) -> list[Decimal]:
    """The points that the text says are taken off, as positive numbers."""
    text = _without_limit(QUOTATION.sub('""', text))
    named = [found["a"] or found["b"] or found["c"] for found in AMOUNT.finditer(text)]
    summed = _IN_ALL.findall(text) if named else []
    return [to_decimal(amount) for amount in (*named, *_WORKED_OUT.findall(text), *summed)]


def _answer(first: re.Match[str], later: Iterator[re.Match[str]]) -> Answer:
    phrase, text = _phrase(first), first.string
    if phrase.answer == "no" and _follows_a_taking(first):
        return "yes"
    if phrase.yields_to_count and _count_in(_TIMES.search(text, 0, first.start())):
        return "yes"
    if phrase.yields_to_count and _goes_on_to_take(first):
        return "yes"
    if phrase.answer == "yes" and _is_contradicted(first, later):
        return "either"
    return phrase.answer


def _follows_a_taking(denial: re.Match[str]) -> bool:
    """In `I took off 2. The others do not apply`, the denial is about something else."""
    earlier = _SENTENCE_END.split(denial.string[: denial.start()])[:-1]
    return any(_TAKING.search(sentence) or _count_in(_TIMES.search(sentence)) for sentence in earlier)


def _goes_on_to_take(denial: re.Match[str]) -> bool:
    """`three links, none of them real, so -3`"""
    is_in_evidence = _SOME_WORDS.search(denial.string, 0, denial.start()) and not denial.string.endswith(
        ": ", 0, denial.start()
    )
    later = denial.string[denial.end() :]
    return bool(is_in_evidence and (_PRICED.search(later) or _CONCLUDES.search(later)))


def _is_contradicted(yes: re.Match[str], later: Iterator[re.Match[str]]) -> bool:
    end = _SENTENCE_END.search(yes.string, yes.end())
    same_sentence = takewhile(lambda found: end is None or found.start() < end.end(), later)
    return any(_phrase(found).contradicts_yes for found in same_sentence)


def _is_remark(found: re.Match[str]) -> bool:
    """A short word such as `no` is a verdict only early on: not after a sentence, or deep in an aside."""
    if _phrase(found).anywhere:
        return False
    return bool(_IN_REMARK.search(found.string, max(found.start() - _REMARK_REACH, 0), found.start()))


def _is_inside_a_sentence(times: re.Match[str]) -> bool:
    """The 2x of `Leaks the plan. It says that we would pay 2x.`"""
    before = times.string[max(times.start() - _REMARK_REACH, 0) : times.start()]
    return bool(_LATER_SENTENCE.search(before))


def _phrase(found: re.Match[str]) -> Phrase:
    return PHRASES[(found.lastindex or 1) - 1]


def _symbol(text: str) -> Symbol | None:
    found = _SYMBOL.search(text)
    return SYMBOLS[(found.lastindex or 1) - 1][0] if found else None


def _if_short(product: re.Match[str]) -> str:
    factors = product[0].partition("=")[0].replace(" ", "")
    return product[0] if len(factors) <= _SHORT_PRODUCT else ""


def _count_in(found: re.Match[str] | None) -> int | None:
    return _count(next(filter(None, found.groups()))) if found else None


def _count(word: str) -> int:
    return int(word) if word.isdigit() else _COUNTS[word]
