"""Runs of notations that belong together, such as `(2): ✅ 1`, and how each stands among the words around it."""

import re
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import lru_cache
from typing import NamedTuple

from rubricary.reading.inline import BOLD, QUOTATION
from rubricary.reading.worksheet.notations import MARKS, NUMERIC, POINTERS, VERDICTS, Kind, Token, has_kind, tokens

# What may stand between two notations of one mark: `partial, so 1`.
_GLUE = re.compile(rf"[ \t{BOLD}:,|·()\[\]*!-]*+(?:\.+[ {BOLD}]*+)?(?:so |for |therefore )?")
# What makes a notation a part of a phrase: `2 ports`, `2 × 3`, but not `2 because`.
_GOES_ON = re.compile(
    r"[|^*]\w| [×+=] "
    r"| (?!(?:for|since|because|as|only|per|on both|on all|here|though|but|again"
    r"|rather|instead|awarded|earned|given)\b)[\w\"'`<$]"
)
# The characters before a cluster that set it apart: `text: 1`, `text  1`.
_SET_APART = re.compile(rf"(?:^|[-:|·(\[\n.;,…\t{BOLD}]| |\") $|^$|[-:|(\[\n.…\t{BOLD}]$")
_SEPARATOR = re.compile(r",|  |\t|(?<=\d) \(| - ")  # `yes, 4/4`, `2/2 (4 of 4)`
_LETTER_OR_DIGIT = re.compile(r"[^\W_]")
_CLOSING_PUNCTUATION = f" .!)]{BOLD}"
# How far to look for a word, before and after a cluster.
_LOOK_BACK, _LOOK_AHEAD = 200, 9

COLUMN_GAPS = ("  ", " \t")


class Cluster(NamedTuple):
    """`closed`: no word runs on from it. `apart`: punctuation or space comes before it. `last`: it ends `text`."""

    tokens: list[Token]
    closed: bool
    apart: bool
    bold: bool
    last: bool
    text: str

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    def has(self, *kinds: Kind) -> bool:
        return has_kind(self.tokens, *kinds)

    def is_next_after(self, position: int) -> bool:
        """Whether no word stands between `position` and this cluster."""
        return not _LETTER_OR_DIGIT.search(self.text, position, min(self.start, position + _LOOK_BACK))

    def without_misfits(self, points: Decimal) -> "Cluster":
        """Drop numbers that cannot be the award, if something else can: the 999 in `rings 999   YES`."""
        kept = [token for place, token in enumerate(self.tokens) if not self._is_misfit(place, points)]
        if len(kept) == len(self.tokens) or not has_kind(kept, *MARKS):
            return self
        return self._replace(tokens=kept, closed=self.closed or kept[-1] is not self.tokens[-1], apart=True)

    def _is_misfit(self, place: int, points: Decimal) -> bool:
        token = self.tokens[place]
        if token.kind in ("maximum", "pending") and token.values:
            # `0 (/25, one short)` speaks of a subnet.
            return place > 0 and token.text[0] == "/" and token.value != points and self.text[token.start - 1] == "("
        if token.kind == "bracket":
            return place > 0 and token.value > most_plausible(points)
        if token.kind == "fraction":
            return token.values[1] != points and self._is_beside_the_mark(place)
        return token.kind in NUMERIC and not can_be_awarded(token, points)

    def _is_beside_the_mark(self, place: int) -> bool:
        """The 4/4 of `finds 4/4   yes`, `yes, 4/4` and `yes 4/4 ports`."""
        token = self.tokens[place]
        if place == 0:
            follows_a_word = token.start >= 2 and self.text[token.start - 2].isalpha()
            return follows_a_word and self.text.startswith("  ", token.end)
        is_separate = _SEPARATOR.search(self.text, self.tokens[place - 1].end, token.start)
        return bool(is_separate) or words_go_on(token, self.text)


# Aligning a line, and then reading its mark, ask about the same text.
@lru_cache(maxsize=128)
def clusters(text: str) -> Sequence[Cluster]:
    """Quotations are evidence, so nothing in them counts."""
    if '"' in text:
        text = QUOTATION.sub(lambda quote: '"' + "q" * (len(quote[0]) - 2) + '"', text)
    return [_cluster(kept, text) for group in _groups(text) if (kept := _without_idle_pointers(group))]


def most_plausible(points: Decimal) -> Decimal:
    """A number up to this may be a slip, or an older rubric's points. A greater one is about something else."""
    return 4 * points + 10


def can_be_awarded(token: Token, points: Decimal) -> bool:
    """Nobody marks to a thousandth, unless they say out of what."""
    return token.value <= points and (token.kind == "fraction" or token.value * 100 % 1 == 0)


def words_go_on(token: Token, text: str) -> bool:
    return bool(_GOES_ON.match(text, token.end))


def _groups(text: str) -> Iterator[list[Token]]:
    group: list[Token] = []
    kinds: set[Kind] = set()
    for token in tokens(text):
        if group and not _joins(token, group[-1], kinds, text):
            yield group
            group, kinds = [], set()
        group.append(token)
        kinds.add(token.kind)
    yield group


def _without_idle_pointers(group: list[Token]) -> list[Token]:
    while group and group[-1].kind in POINTERS:
        group.pop()
    return group


def _cluster(group: list[Token], text: str) -> Cluster:
    first, last = group[0], group[-1]
    return Cluster(
        group,
        closed=not _runs_on(last, text) or (first.kind in VERDICTS and not _runs_on(first, text)),
        apart=first.kind in ("bracket", "arrow") or bool(_SET_APART.search(_before(first, text, 3))),
        bold=any(_before(token, text, 1) == BOLD for token in group),
        last=not text[last.end : last.end + _LOOK_AHEAD].strip(_CLOSING_PUNCTUATION),
        text=text,
    )


def _before(token: Token, text: str, length: int) -> str:
    return text[max(0, token.start - length) : token.start]


def _runs_on(token: Token, text: str) -> bool:
    return words_go_on(token, text) and not _is_complete(token, text)


def _is_complete(token: Token, text: str) -> bool:
    """Whether a notation is a mark whatever follows it: `yes`, `+1`, `✓`, `2 pts`, or a verdict in its own column."""
    is_set_off_ok = token.text == "ok" and _before(token, text, 2) in ("- ", ": ")
    if (
        is_set_off_ok
        or token.text in ("yes", "full marks")
        or token.text.startswith("+")
        or not token.text[-1].isalnum()
    ):
        return True
    has_unit = bool(token.values) and token.ends_with_letter and not token.starts_with_letter
    return has_unit or (token.kind in VERDICTS and _before(token, text, 2) in COLUMN_GAPS)


def _joins(token: Token, previous: Token, kinds: set[Kind], text: str) -> bool:
    """Whether a token belongs to the group that ends with `previous` and holds these `kinds`."""
    gap = text[previous.end : token.start]
    if not _GLUE.fullmatch(gap):
        return False
    if previous.kind in POINTERS:
        return True
    if _opens_a_sentence(token, gap, text) or is_citation(token) or (is_citation(previous) and "." in gap):
        return False
    if not kinds.isdisjoint(NUMERIC) and _starts_the_evidence(token, gap):
        return False
    return token.kind in POINTERS or _is_awaited(token, previous, gap, kinds) or not _runs_on(token, text)


def _opens_a_sentence(token: Token, gap: str, text: str) -> bool:
    """The 2 of `yes. 2, not 3, were named`."""
    after_full_stop = "." in gap and ".." not in gap
    is_bare_number = token.kind == "number" and not token.ends_with_letter
    return after_full_stop and is_bare_number and text[token.end : token.end + 1] not in ("", ".")


def is_citation(token: Token) -> bool:
    """`[3]` after a verdict cites the transcript."""
    return token.kind == "bracket" and token.text.startswith("[") and token.text[1:-1].isdigit()


def _starts_the_evidence(token: Token, gap: str) -> bool:
    """After a number, a full stop ends the mark, and so does punctuation and a word: `1/2 - wrong`."""
    opens_an_aside = "(" in gap and token.kind == "number"
    return "." in gap or opens_an_aside or (token.starts_with_letter and bool(gap.strip(" (")))


def _is_awaited(token: Token, previous: Token, gap: str, kinds: set[Kind]) -> bool:
    """In `(2) 1 vague` and `NO 0 not mentioned`, the number is the mark although words run on."""
    follows_points = kinds <= {"bracket", "maximum"}
    follows_verdict = gap == " " and previous.kind in ("partial", "none", "full") and previous.text.isalpha()
    return token.kind in NUMERIC and (follows_points or follows_verdict)
