"""A line or a clause that speaks of a deduction, and the words that give one away."""

import re
from dataclasses import dataclass
from typing import Literal

from rubricary.reading.inline import BOLD
from rubricary.reading.rubric.deductions import CAP, FAIL
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.questions import Slot
from rubricary.reading.worksheet.verdicts import CONCLUDES, Verdict

Kind = Literal["points", "cap", "fail"]

FAIL_WORD = re.compile(rf"{FAIL}|\baf\b")
CAP_WORD = re.compile(rf"\bcap(?:s|ped)?\b|\bceiling\b|{CAP}")
# `None.`, `no further penalties`, `not triggered`; but not `no source given`.
NOTHING = re.compile(
    r"\W*(?:no (?:points?|marks?) (?:were |are )?(?:deducted|docked|lost|taken(?: off)?|(?:comes? )?off)"
    r"|none|nil|nothing|n/a|na|no|nope|zero|0|clean"
    r"|(?:no|0|zero) (?:\w+ ){0,2}(?:deductions?|penalt\w+|deds?|dings)"
    r"|not (?:\w+ )?(?:applied|triggered|applicable))\b(?![.,]\d)"
    r"(?! (?!appl|trig|to\b|this|here|at all|were|of\b|taken|and\b|or\b|ded|inc|fou|hit)\w)"
)
HYPOTHETICAL = re.compile(
    r"\b(?:would\w*|could|might|should|if|unless|considered|tempted|checked"
    r"|looked at|whether|arguabl\w+|thought about)\b"
    r"|\b(?:nearly|almost) (?:$|took|docked|deducted|charged|applied|failed)|\b(?:had|first) pencill?ed\b"
)
CONDITION = re.compile(r"\b(?:if|unless|whether|when)\b")
# `is it fair to dock this twice?`, but not `Dead link? Yes`
QUESTION = re.compile(
    r"(?:[^?]{0,60}: )?(?:is|are|should|shall|do|does|can|could|would|was) (?:it|we|i|this|that)\b[^?]*\?"
)
SENTENCE_BREAK = re.compile(rf"(?<!\be\.g)(?<!\bi\.e)(?<!\bvs)(?<!\bk\.o)(?!(?<=\w no)\. \d)[.!]{BOLD}?\s|;\s|\s[·•]\s")
CLAUSE_BREAK = re.compile(
    r"(?<!\bcap)(?<!\bcaps)(?<!\bfail)"  # `cap and automatic fail not triggered` has one verdict
    r"(?:,| and| plus| also| \+)\s(?=(?:and |an? )?(?:-[\d.½]|minus|no |cap|auto))"  # `-1 late and -2 rude`
    r"|(?:(?<=-\d)|(?<=-\d\.\d)),\s(?=[^,()]{1,200} -[\d.]+(?:,|\.?$))"  # `late -1, rude -2`
    r"|, (?!so (?:-|minus )[\d.½]+\W*$)(?:and|but|so|then|leaving|which)\s|\sbut\s"
    r"|(?<!\bcap),? and (?:(?:then|the|one)\s|(?=another ))"
)
_OPENING = re.compile(
    r"(?>(?:\[x\]|[^\w\"-]|-(?![\d.½])"  # boxes, symbols and bullets
    r"|\b(?:deduction|penalty|less|yes|no|y|n|applied|not applied|cap|automatic fail)\W?(?::| -)"  # `penalty:`
    r"|\b(?:hit|clear|applie[ds]|n/a)\b[^\]]{0,24}\])*)"  # `[applied twice]`
)
_PRICE = re.compile(
    r"(?:[\d½]|points?|pts?|marks?)\W{0,3}(?:off )?(?:for )?(?:each|every|per|apiece|ea|a pop)\b"
    r"|^\W*each\b|\d ?/ ?(?:occ|inst)"
    r"|\w at -\d"
)
_TAKES_OFF = re.compile(
    r"\b(?:t(?:ook|aken?|aking) off|deduct(?:ed|ing)|dock(?:ed|ing)|deduction:|off\.|minus \S+ for )"
)
_NOT_COUNTED = re.compile(r"(?:\bnot|n't) (?:\w+ )?(?:count|charg|tak|deduct|dock|penali[sz]|treat)")
# Anything shorter is a corrected number, and not a cancelled line.
_SHORTEST_STRUCK_LINE = 8


@dataclass(slots=True, eq=False)
class Mention:
    """`rule` is the index of the deduction meant, or `None` if the rubric has nothing like it."""

    entry: Entry
    kind: Kind
    rule: int | None
    verdict: Verdict
    # It has a line of its own. Any other is a clause of prose.
    listed: bool
    # It starts with its amount, or with `cap` or `automatic fail`.
    opens: bool = False
    # Its words are not the rule's, and only its amount says which is meant.
    by_amount: bool = False
    # Where the rubric's own words end in the line, if it has them.
    copy_end: int = 0
    # It has the rubric's words and nothing more.
    is_copy: bool = False
    # It has some of a rule's words, in a sentence that does not speak of points.
    is_hint: bool = False
    # It has several words that its rule has not.
    has_own_words: bool = False
    # `-2 late → -4`: an amount is written again, beside the copied one.
    restates_amount: bool = False
    # Its amount is all that was taken, and not the price of each occurrence.
    is_effect: bool = False
    # How many more occurrences later lines add.
    repeated: int = 0

    @property
    def slot(self) -> Slot:
        assert self.rule is not None
        return "times", self.rule

    @property
    def quotes_rubric(self) -> bool:
        return self.copy_end > 0

    @property
    def is_asserted(self) -> bool:
        return self.opens or self.verdict.answer == "yes"

    @property
    def is_spelt_out(self) -> bool:
        """It says what it takes: among the deductions, or in so many words."""
        is_plain = self.entry.zone == "deductions" or _TAKES_OFF.search(self.entry.text)
        return self.opens and bool(self.verdict.amounts) and bool(is_plain)

    @property
    def reassures(self) -> bool:
        """`I did not count that too`, where nothing says that points are taken."""
        return not self.is_asserted and not self.verdict.amounts and bool(_NOT_COUNTED.search(self.entry.text))

    @property
    def adds_an_amount(self) -> bool:
        """Beside the rubric's own line, the grader has written what is taken, or how many times."""
        return self.quotes_rubric and bool(self.verdict.times or CONCLUDES.search(self.entry.text, self.copy_end))

    @property
    def is_off(self) -> bool:
        """It says no, in words or else by an empty box."""
        if self.verdict.answer:
            return self.verdict.answer == "no"
        return self.verdict.symbol == "unticked"

    @property
    def is_counted(self) -> bool:
        """`×2`, or the amount written again after the copied line, says that it applies."""
        if self.verdict.times or len(self.verdict.amounts) > 1:
            return True
        return self.quotes_rubric and bool(self.restates_amount or self.verdict.said_times)

    @property
    def applies(self) -> bool:
        if self.is_off:
            return False
        return bool(self.verdict.answer) or self.verdict.symbol == "ticked" or self.is_counted


def gives_a_price(text: str) -> bool:
    """`-1 each` and `-1 for every link` do not say what was taken in all."""
    return bool(_PRICE.search(text))


def is_struck_out(entry: Entry) -> bool:
    return len(entry.struck) >= _SHORTEST_STRUCK_LINE


def words_of(entry: Entry) -> str:
    """A line's words, even if they are struck out."""
    return entry.struck if is_struck_out(entry) else entry.text


def without_opening(text: str) -> str:
    """A line without the box, symbol or tag that opens it."""
    opening = _OPENING.match(text)
    return text[opening.end() :] if opening else text
