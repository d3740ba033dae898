"""The words and symbols that apply a deduction, or waive it. A new one is a row in `PHRASES` or `SYMBOLS`."""

import re
from collections.abc import Iterator
from itertools import takewhile
from typing import Literal, NamedTuple

from rubricary.reading.inline import BOLD
from rubricary.reading.numbers import NUMBER_TAKEN, UNIT
from rubricary.reading.worksheet.verdicts.amounts import CONCLUDES
from rubricary.reading.worksheet.verdicts.times import has_times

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
_STARTS = (
    rf"(?:^|(?<=// )|(?<=[:.,;|(\[→>=?\n\t{BOLD}])(?<!\d[.,])|(?<=\W-)|(?<=[-:.,;|)\]→>=?\n {BOLD}] )|{_AFTER_EMOJI})"
)
_ENDS = rf"(?=  |\t| {{0,9}}(?:$|\.(?!\w)|[,;:!)\]|\n{BOLD}(\"#]|(?<= )-|-(?![a-z])| so\b| since\b| because\b| here\b))"

_NOT_APPLIED = (
    r"(?:\bnot|n't|(?<=did)nt|(?<=does)nt|\bnever|\bneither|\bnone|\bno longer)(?: \w+){0,2}? "
    r"(?:appl(?:y|ied|ies|ying|icable)|trigger(?:ed|s)?|incurred|fired?s?|charged|invoked|tripped|deducted|taken"
    r"|arises?|engaged|bites?|kicks? in|comes? in(?:to (?:it|play))?)\b|\bfalls? away"
)
# `Applied: no`, `Deducted: 0`
_FIELD_SAYS_NO = (
    r"\b(?:applie[ds]|triggered|incurred|deducted|deduction|docked|lost|taken|charged|hit)"
    rf"{BOLD}?[:=?]{BOLD}? ?{BOLD}?(?:no|n|none|false|-?0{UNIT}?){_ENDS}(?![.,]\d)"
)
_NOT_SEEN = (
    r"(?:\bnot|n't|(?<=did)nt|(?<=was)nt) "
    r"(?:met|hit|observed|present|seen|found|reached|happen|occur|in play|come into it|penali[sz]ed"
    r"|relevant|needed|counted|taking|deducting|docking|docked|this time|here|an? (?:issue|factor))\b"
    r"(?! (?:in|by|with|on)\b)"
)
_WAIVED = (
    r"\bn/a\b|\b(?:waived|rejected|avoided|dismissed)\b|\b(?:is|are)(?: both| all)? gone\b|\bno (?:deduction|penalty)"
)
_SHORT_NO = (
    r"(?!(?<=\()no\. ?\d)"  # `(no. 7)` is a reference
    rf"{_STARTS}(?:no|n|nope|none|nothing|neither(?: condition| one)?|nil|nah|na|false|clear|clean|ok|fine"
    rf"|pass(?:ed)?|absent|withdrawn|rescinded|overturned){_ENDS}"
)
_NONE_OR_ZERO = (
    r" (?:no|nope|none)\.?$|\bbut no[.,]"
    rf"|{_STARTS}(?:nothing from\b|none (?:from|found|seen|here|of|in|that|this|so|i|to|at|were|was|are|is)\b"
    rf"|-?0{UNIT}?{_ENDS}(?![.,]\d))"
    r"|[x×] ?0\b(?![.,]\d)|^\W*(?<!-)0 [a-z]"
)
_LEFT_BLANK = rf"^--+ +{BOLD}|^[-\s]*-\s*$|: ?_{{3,}}\s*$"
_DID_NOT = (
    r"(?:^\W*|(?<=\d)\s{1,40})(?:it )?(?:didn'?t|did not|doesn't|does not|wasn't)(?= ?(?:$|[.,;()]))"
    r"|\bno exceptions? noted|\b(?:0|zero) times\b"
)
_UNDECIDED = (
    rf"{_STARTS}(?:\?+|tbd|maybe|unsure|not sure){_ENDS}|\b(?:yes|y)\W? ?/ ?\W?(?:no|n)\b"
    r"|(?<![\w)] )(?<!\w)[x×] ?\d+[.,]\d+$"  # nothing happens 1.5 times
)
_APPLIED = (
    r"\b(?:applied|applies|applying|costs|triggered|incurred|invoked|tripped)\b"
    rf"|(?:{_STARTS}|(?<=-\d ))(?:yes|yep|yup)\b| yes\.?$"
)
_SHORT_YES = (
    rf"{_STARTS}(?:y|hit|true|apply|applicable|(?:it )?(?:did|does)|fired|fires|taken|deducted|charged|met"
    rf"|fulfilled|present|confirmed|(?<![(\[])fail(?:ed)?|lost(?=: [\d.½])){_ENDS}"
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

_TAKING = re.compile(
    rf"\b(?:took off|docked|deducted|subtracted) {NUMBER_TAKEN}|(?<!nothing )\bcomes? off\b"
    r"|\bfire[sd] (?:once|twice|\w+ times)"
)
_SOMETHING_SAID = re.compile(r'""|[a-z]{2}[^.]{12}\. ')
_OF_THE_OTHERS = re.compile(r"[.;\n] ?(?:the |all )?(?:others?|rest)\b[^.;]*$")  # `. The other two do` not apply
_SOME_WORDS = re.compile(r"[a-z]{2}\W+[a-z]")
_PRICED = re.compile(r"[1-9] ?[x×] ?-[\d.½]")  # `3 x -2`
_SENTENCE_END = re.compile(r"\.\s|\n")
# Text that ends in its second sentence, or some words into an aside.
_IN_REMARK = re.compile(r"[a-z]{2}[^.\n]*[^.\n\d]\. .*[a-z]|\([^()]*[a-z]{2}[^()]*$")
_REMARK_REACH = 200


def answer_in(text: str) -> tuple[Answer | None, bool]:
    """The answer, and whether it comes late: after a whole sentence, or a quotation."""
    matches = _PHRASE.finditer(text)
    first = next((found for found in matches if not _is_remark(found)), None)
    if first is None:
        return None, False
    return _answer(first, matches), bool(_SOMETHING_SAID.search(text, 0, first.start()))


def symbol_in(text: str) -> Symbol | None:
    found = _SYMBOL.search(text)
    return SYMBOLS[(found.lastindex or 1) - 1][0] if found else None


def _answer(first: re.Match[str], later: Iterator[re.Match[str]]) -> Answer:
    phrase, before = _phrase(first), first.string[: first.start()]
    if phrase.answer == "no" and _follows_a_taking(before):
        return "yes"
    if phrase.yields_to_count and (has_times(before) or _goes_on_to_take(before, first.string[first.end() :])):
        return "yes"
    if phrase.answer == "yes" and _is_contradicted(first, later):
        return "either"
    return phrase.answer


def _follows_a_taking(before: str) -> bool:
    """In `I took off 2. The cap does not apply`, the denial is about something else."""
    return any(_TAKING.search(sentence) or has_times(sentence) for sentence in _SENTENCE_END.split(before)[:-1])


def _goes_on_to_take(before: str, after: str) -> bool:
    """`three links, none of them real, so -3`"""
    is_in_evidence = _SOME_WORDS.search(before) and not before.endswith(": ")
    return bool(is_in_evidence and (_PRICED.search(after) or CONCLUDES.search(after)))


def _is_contradicted(yes: re.Match[str], later: Iterator[re.Match[str]]) -> bool:
    end = _SENTENCE_END.search(yes.string, yes.end())
    same_sentence = takewhile(lambda found: end is None or found.start() < end.end(), later)
    return any(_phrase(found).contradicts_yes for found in same_sentence)


def _is_remark(found: re.Match[str]) -> bool:
    """A short word such as `no` is a verdict only early on: not after a sentence, or deep in an aside."""
    if _OF_THE_OTHERS.search(found.string, max(found.start() - _REMARK_REACH, 0), found.start()):
        return True
    if _phrase(found).anywhere:
        return False
    return bool(_IN_REMARK.search(found.string, max(found.start() - _REMARK_REACH, 0), found.start()))


def _phrase(found: re.Match[str]) -> Phrase:
    return PHRASES[(found.lastindex or 1) - 1]
