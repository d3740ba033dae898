"""What one line says about a deduction, a cap or an automatic fail."""

import re
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from rubricary.reading.inline import BOLD
from rubricary.reading.numbers import COUNT_WORDS, NUMBER, NUMBER_OR_WORD, UNIT, to_decimal

Answer = Literal["yes", "no", "either", "pending"]
Symbol = Literal["ticked", "unticked", "tick", "cross"]

_ENDS = rf"(?= {{0,9}}(?:$|[.,;:!)\]|\n{BOLD}(\"#]|-| so\b| since\b| because\b| here\b))"
_STARTS = rf"(?:^|(?<=[:.,;|(\[→>=?\n\t{BOLD}])(?<!\d[.,])|(?<=\W-)|(?<=[-:.,;|)\]→>=?\n {BOLD}] ))"
_APPLIED = (
    r"(?:appl(?:y|ied|ies|ying|icable)|trigger(?:ed|s)?|incurred|fired?s?|charged|invoked|tripped|deducted|taken)"
)

# What the words after a deduction can say, tried in order at each place.
ANSWERS: tuple[tuple[Answer, str], ...] = (
    ("no", rf"(?:\bnot|n't|\bnever|\bneither|\bnone|\bno longer)(?: \w+){{0,2}}? (?:{_APPLIED}|arises?)\b|\bfalls? away"),
    ("no", r"(?:\bnot|n't) (?:met|hit|observed|present|seen|found|reached|happen|occur|in play|come into it|penali[sz]ed|needed|counted|taking|"
           r"deducting|docking|docked|this time|here|an? (?:issue|factor))\b(?! (?:in|by|with|on)\b)"),
    ("no", r"\bn/a\b|\b(?:waived|rejected|avoided|dismissed)\b|\b(?:is|are)(?: both| all)? gone\b|\bno (?:deduction|penalty)"),
    ("no", rf"{_STARTS}(?:no|n|nope|none|nothing|neither(?: condition| one)?|nil|nah|na|false|clear|clean|ok|fine|pass(?:ed)?|absent){_ENDS}"),
    ("no", rf" (?:no|nope|none)\.?$|{_STARTS}(?:none (?:found|seen|here|of)|-?0{UNIT}?{_ENDS}(?![.,]\d))|[x×] ?0\b(?![.,]\d)"),
    ("no", r"^[-\s]*-\s*$|: ?_{3,}\s*$|^\W*(?:it )?(?:didn't|did not|doesn't|does not|wasn't)(?= ?(?:$|[.,;)]))|\b(?:0|zero) times\b"),
    ("pending", rf"{_STARTS}(?:\?+|tbd|maybe|unsure|not sure){_ENDS}|\b(?:yes|y) ?/ ?(?:no|n)\b"),
    ("yes", rf"\b(?:applied|applies|applying|costs|triggered|incurred|invoked|tripped)\b|{_STARTS}(?:yes|yep|yup)\b| yes\.?$"),
    ("yes", rf"{_STARTS}(?:y|hit|true|apply|it did|fired|fires|taken|deducted|charged|met|fulfilled|present|confirmed|fail(?:ed)?){_ENDS}"),
)  # fmt: skip
SYMBOLS: tuple[tuple[Symbol, str], ...] = (
    ("ticked", r"\[ ?x ?\]|☒"),
    ("unticked", r"\[ {0,2}\]|\[-\]|[☐□⬜]"),
    ("tick", r"[✓✔✅☑√🟢]"),
    ("cross", r"[✗✘❌✕✖❎🔴⛔🚫]"),
)

AMOUNT = re.compile(
    rf"(?:(?<![\w)%/-])(?<!\d )-|\bminus |\b(?:deduct(?:ed|ing)?|dock(?:ed|ing)?|subtract(?:ed|ing)?|less|los[te]s?|"
    rf"t(?:ook|ake|aking) (?:off|away|out)|costs?(?: it)?) )(?P<a>{NUMBER_OR_WORD})(?![\w/]*[/\d])"
    rf"|(?P<b>{NUMBER_OR_WORD})[ -]?{UNIT}? (?:penalty|deduction|off\b|deducted|docked|comes? off)"
)
_ANSWER = re.compile("|".join(f"({pattern})" for _, pattern in ANSWERS))
_SYMBOL = re.compile("|".join(f"({pattern})" for _, pattern in SYMBOLS))
_WORDS = "|".join(COUNT_WORDS)
_TIMES = re.compile(
    rf"(?<![a-z])[x×*] ?(\d{{1,4}})(?![\w%]|[.,]\d)|(?<![\w.-])(\d{{1,4}}) ?[x×*](?![a-z]| ?\d)"
    rf"|\b(?:count|times|occurrences|instances)[:=] ?(\d{{1,4}})\b"
)
_SAID_TIMES = re.compile(
    rf"\b(once|twice|thrice)\b|(?<![\w.-])(\d{{1,3}}|{_WORDS}) (?:separate )?(?:times?|occurrences?|instances?|counts|of (?:these|them))\b"
    rf"|(?:^|\(|- |(?<=yes), )({_WORDS}|(?<=yes, )\d)(?=[:)]|(?<=\d)(?: \(|$| {BOLD}))"
)
_ANY_COUNT = re.compile(rf"(?<![\w.$£€:/\[-])([2-9]|{_WORDS}|both|several|multiple)(?![\w:/%\]]|[.,]\d)")
_INCLUDED = re.compile(r"already|\b(?:included|counted|reflected|charged|taken) (?:in|above|under)\b|double[ -]count")
# A copied limit is not an amount that was taken.
_LIMIT = re.compile(
    r"\b(?:up to|max(?:imum)?\.?|limit(?:ed)?|at most|no more than)(?: of| to| is)?:? ?(?:[x×] ?\d|twice|(?:-|minus )?[\d.]+(?: ?[x×]| times)?)"
    r"|[,(] ?-?[\d.]+ max\b"
)
_PRODUCT = re.compile(r"(?<![\d.-])[\d.]+ ?[x×*] ?\d[\d.]*(?: ?= ?[\d.]+)?")
_QUOTED = re.compile(r'"[^"]{1,400}"')


@dataclass(slots=True)
class Verdict:
    """`times` is a count written as one (`×2`); `said_times` is one in words, which may be only a remark."""

    answer: Answer | None
    symbol: Symbol | None
    amounts: list[Decimal]
    times: int | None
    said_times: int | None
    counts: list[int]
    may_be_included: bool


def read_verdict(text: str) -> Verdict:
    """`text` is a simplified line without the rubric's own words."""
    text = _LIMIT.sub("", _QUOTED.sub('""', text))
    answers = [found for found in _ANSWER.finditer(text) if found.lastindex in (1, 2, 3, 8) or not _is_remark(found)]
    answer = ANSWERS[(answers[0].lastindex or 1) - 1][0] if answers else None
    if answer == "no" and answers[0].lastindex in (4, 5) and (count := _TIMES.search(text, 0, answers[0].start())):
        # In `×2 (none, …)` the count is the verdict, and the rest is evidence.
        answer = "yes" if int(next(filter(None, count.groups()))) else answer
    elif answer == "yes":
        # `Yes, but not applied`
        same_sentence = [
            found for found in answers[1:] if not re.search(r"\.\s|\n", text[answers[0].end() : found.start()])
        ]
        answer = "either" if any(found.lastindex in (1, 3) for found in same_sentence) else answer
    symbol = _SYMBOL.search(text)
    times, said = (
        _TIMES.search(
            _PRODUCT.sub(lambda sum_: sum_[0] if len(sum_[0].split("=")[0].replace(" ", "")) < 5 else "", text)
        ),
        _SAID_TIMES.search(text),
    )
    return Verdict(
        answer,
        SYMBOLS[(symbol.lastindex or 1) - 1][0] if symbol else None,
        amounts_in(text),
        int(next(filter(None, times.groups()))) if times else None,
        _count(said[1] or said[2] or said[3]) if said else None,
        [_count(word) for word in _ANY_COUNT.findall(text)],
        bool(_INCLUDED.search(text)),
    )


def _is_remark(found: re.Match[str]) -> bool:
    """A short word such as `no` is a verdict only early on: not after a sentence, or deep in an aside."""
    before = found.string[: found.start()]
    return bool(re.search(r"[a-z]{2}[^.\n]*[^.\n\d]\. .*[a-z]|\([^()]*[a-z]{2}[^()]*$", before[-200:]))


def amounts_in(text: str) -> list[Decimal]:
    text = _LIMIT.sub("", text)
    worked_out = re.findall(rf"[x×*] ?-?[\d.]{{1,3}}\)? ?(?!= \d{{3}})(?:=|→|->) ?{BOLD}?({NUMBER})", text)
    return [*(to_decimal(found["a"] or found["b"]) for found in AMOUNT.finditer(text)), *map(to_decimal, worked_out)]


def _count(word: str) -> int:
    return int(word) if word.isdigit() else COUNT_WORDS.get(word) or {"once": 1, "thrice": 3, "zero": 0}.get(word, 2)
