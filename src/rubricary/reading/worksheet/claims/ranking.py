"""Telling a mark from the numbers and verdicts in its evidence, by where each one stands."""

import re
from dataclasses import dataclass
from decimal import Decimal
from enum import IntEnum
from typing import NamedTuple

from rubricary.reading.inline import BOLD
from rubricary.reading.worksheet.claims.claim import Marking
from rubricary.reading.worksheet.clusters import Cluster, most_plausible
from rubricary.reading.worksheet.notations import MARKS, NUMERIC, POINTERS, VERDICTS, Token, of_kind
from rubricary.reading.worksheet.rounds import Rounds

# How many characters around a cluster bear on it.
_LOOK_BACK, _LOOK_AHEAD, _HEDGE_REACH = 80, 40, 24

_LAST_SENTENCE = re.compile(r"(?:[;(\n]|\.(?!\w))(?:[^.;(\n]|\.\w)*$")  # `. it would get `
_SENTENCE_END = re.compile(r"[.;]")
_CONDITION = re.compile(r"\bwould|\bif\b|\blos[te]")  # `it loses 2 points`
# `tempted to give 2`, `down from 2`
_HEDGE = re.compile(
    r"\b(?:would\w*|could|might|had|was|were|if|than|instead of|rather|from|vs"
    r"|considered|tempted|first|originally|not)\b"
)
# `vague, so 1.`
_LEADS_TO_A_MARK = re.compile(r"\b(?:so|thus|hence|it's|that's|worth|full|the|gives?|allows|call it|makes it) $")


class Rank(IntEnum):
    """How much a cluster looks like the line's mark."""

    EVIDENCE = 0  # `4/4 addresses match`
    POSSIBLE = 1  # `text: 1 as it is vague`
    PLACED = 2  # `text: 1.`
    SURE = 3  # `text → 1`


class Ranked(NamedTuple):
    cluster: Cluster
    rank: Rank


def ranked(found: list[Cluster], marking: Marking, points: Decimal, rounds: Rounds, end: int) -> list[Ranked]:
    """The clusters that may be the mark. `end` is where the criterion's text and points end in `marking.rest`."""
    line = _Line(marking, points, rounds, end, _lead_is_complete(marking, points))
    ranks = (Ranked(each, _Setting(each, line, is_first=each is found[0]).rank()) for each in found if each.has(*MARKS))
    return [each for each in ranks if each.rank > Rank.EVIDENCE]


def has_mark(said: list[Token]) -> bool:
    return any(token.kind != "empty" for token in of_kind(said, *VERDICTS, "fraction"))


def _lead_is_complete(marking: Marking, points: Decimal) -> bool:
    """`✓ (2) text` has both its points and its mark."""
    return any(token.value == points for token in of_kind(marking.lead, "bracket")) and has_mark(marking.lead)


@dataclass(slots=True)
class _Line:
    marking: Marking
    points: Decimal
    rounds: Rounds
    end: int
    lead_is_complete: bool


class _Setting:
    """One cluster, and the words around it."""

    def __init__(self, cluster: Cluster, line: _Line, *, is_first: bool) -> None:
        self._cluster, self._line, self._is_first = cluster, line, is_first
        before = line.marking.rest[max(0, cluster.start - _LOOK_BACK) : cluster.start]
        sentence = _LAST_SENTENCE.search(before)
        self._before = sentence[0] if sentence else before
        self._is_next = cluster.is_next_after(line.end)
        # In `range named 2`, nothing but the grader's words for the criterion comes before the mark.
        self._follows_rewording = is_first and line.marking.reworded
        self._in_first_sentence = self._follows_rewording and not sentence
        self._in_own_words = self._in_first_sentence and " - " not in before and ": " not in before

    def rank(self) -> Rank:
        if self._runs_into_another_round():
            return Rank.EVIDENCE
        if self._states_the_award():
            return Rank.SURE
        if self._is_hedged():
            return Rank.EVIDENCE
        fractions = of_kind(self._cluster.tokens, "fraction")
        if fractions and fractions[0].values[1] == self._line.points:
            return self._rank_out_of_the_points()
        if fractions and self._counts_something_else(fractions[0]):
            return Rank.EVIDENCE
        return self._rank_by_place()

    def _runs_into_another_round(self) -> bool:
        """`2/2 in v1`"""
        if self._in_own_words or self._cluster.closed:
            return False
        after = self._line.marking.rest[self._cluster.end : self._cluster.end + _LOOK_AHEAD]
        return self._line.rounds.names_another(_SENTENCE_END.split(after)[0])

    def _states_the_award(self) -> bool:
        """`… which is worth 2 points.`, `vague, so 1 mark. It …`"""
        is_led_up_to = self._cluster.closed and _LEADS_TO_A_MARK.search(self._before) and self._ends_a_sentence()
        if not (self._cluster.last or is_led_up_to):
            return False
        if self._before.endswith(" so ") and self._cluster.last and self._cluster.has(*NUMERIC):
            return not _CONDITION.search(self._before.rpartition(" - ")[2].rpartition(" but ")[2])
        has_unit = any(token.text.endswith(("mark", "marks", "point", "points")) for token in self._cluster.tokens)
        return has_unit and not self._line.rounds.names_another(self._before) and not _CONDITION.search(self._before)

    def _ends_a_sentence(self) -> bool:
        return self._line.marking.rest.startswith(".", self._cluster.end)

    def _is_hedged(self) -> bool:
        """`would be 2/2`, `last round 2/2`"""
        if self._in_first_sentence or self._before.endswith(("- ", "): ")):
            return False
        if self._concludes_its_sentence() and not _CONDITION.search(self._before):
            return self._line.rounds.names_another(self._before) and not self._before.endswith("so ")
        return bool(_HEDGE.search(self._before[-_HEDGE_REACH:])) or self._line.rounds.names_another(self._before)

    def _concludes_its_sentence(self) -> bool:
        """`not mentioned, 0.`, `the inputs are not, so 1 of 3.`"""
        is_set_off = self._before.endswith((", ", " so ", ": ", f", {BOLD}", f" so {BOLD}"))
        return is_set_off and self._cluster.closed and self._cluster.has(*NUMERIC) and self._cluster.last

    def _rank_out_of_the_points(self) -> Rank:
        if self._cluster.closed or self._follows_rewording or (self._is_first and self._is_next):
            return Rank.SURE
        return Rank.POSSIBLE if self._cluster.apart else Rank.EVIDENCE

    def _counts_something_else(self, fraction: Token) -> bool:
        """A fraction that is not out of the points is a mark only where nothing else could stand."""
        if fraction.values[1] > most_plausible(self._line.points) or self._line.lead_is_complete:
            return True
        if self._cluster.closed:
            return not (self._is_next or self._follows_rewording)
        return bool(self._line.marking.lead) or not (self._is_first and self._is_next)

    def _rank_by_place(self) -> Rank:
        cluster = self._cluster
        if self._line.marking.in_cell and self._is_next:
            return Rank.SURE
        if cluster.bold or cluster.has(*POINTERS):
            return Rank.SURE if cluster.closed or self._is_pointed_at() else Rank.POSSIBLE
        if cluster.closed:
            return self._rank_closed()
        return Rank.POSSIBLE if self._is_next or (self._follows_rewording and cluster.apart) else Rank.EVIDENCE

    def _is_pointed_at(self) -> bool:
        """`text → 1.5 one record only`, where the words cannot be what the number counts."""
        last = self._cluster.tokens[-1]
        is_no_count = last.kind == "number" and (last.value % 1 != 0 or last.value == 0)
        return self._is_next and self._cluster.has("arrow") and is_no_count

    def _rank_closed(self) -> Rank:
        if self._is_next or self._cluster.apart or (self._cluster.last and self._in_own_words):
            return Rank.PLACED
        return Rank.EVIDENCE if self._belongs_to_the_word_before() else Rank.POSSIBLE

    def _belongs_to_the_word_before(self) -> bool:
        """`as in call 2.`, `at width 4`"""
        is_bare_number = self._cluster.has("number") and not self._cluster.tokens[-1].ends_with_letter
        return is_bare_number and not self._in_own_words and not _LEADS_TO_A_MARK.search(self._before)
