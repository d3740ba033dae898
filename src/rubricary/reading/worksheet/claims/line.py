"""Reading a line from left to right: its lead, the points after its text, a verdict, and then a number."""

import re
from dataclasses import replace
from decimal import Decimal

from rubricary.reading.inline import QUOTATION
from rubricary.reading.worksheet.claims.claim import Claim, Marking
from rubricary.reading.worksheet.claims.ranking import Rank, Ranked, has_mark, ranked
from rubricary.reading.worksheet.claims.values import claim_of
from rubricary.reading.worksheet.claims.weighing import Weighing
from rubricary.reading.worksheet.claims.wording import with_name_hidden
from rubricary.reading.worksheet.clusters import Cluster, can_be_awarded, clusters, most_plausible
from rubricary.reading.worksheet.notations import NUMERIC, POINTERS, VERDICTS, Token, has_kind, of_kind
from rubricary.reading.worksheet.rounds import Rounds

_END_OF_REWORDING = re.compile(r"\n|[.:;]\s|\s-\s")  # the colon of `range named: yes`
_HINTS_AT_PART = re.compile(r"\b(?:half|partial\w*|partly)\b|(?<!\d)(?:½|0?\.5\b)")  # `[x] text, though only partly`


def read_claim(marking: Marking, points: Decimal, own_text: str, rounds: Rounds) -> Claim:
    """`own_text` is the criterion's wording: a number that it has too, in the same place, is no mark."""
    rest = rounds.without_asides(marking.rest)
    marking = replace(marking, rest=with_name_hidden(rest, own_text, points) if marking.reworded else rest)
    return _Line(marking, points, own_text).read(rounds)


class _Line:
    """`_said` is the tokens taken so far, `_end` is where they end, and `_found` is the clusters after the points."""

    def __init__(self, marking: Marking, points: Decimal, own_text: str) -> None:
        self._marking, self._points, self._own_text = marking, points, own_text
        self._said = [_as_points(token) if marking.copies_number else token for token in marking.lead]
        self._end = 0
        self._found = self._clusters()

    def read(self, rounds: Rounds) -> Claim:
        self._take_points()
        marks = ranked(self._found, self._marking, self._points, rounds, self._end)
        numbers, verdict = self._numbers(marks), self._verdict(marks)
        if verdict and self._verdict_counts(verdict, numbers):
            self._take_verdict(verdict)
        self._take_halves()
        if numbers:
            claim = Weighing(self._said, numbers, self._marking, self._points, self._end).claim()
        else:
            claim = self._without_numbers(verdict)
        if claim.style != "number":
            claim.rivals = self._numbers_passed_over(claim)
        return claim

    def _numbers_passed_over(self, claim: Claim) -> tuple[Decimal, ...]:
        """Those that end a phrase, and were taken for evidence beside a tick or a verdict."""
        ends = (cluster.tokens[-1] for cluster in self._found if cluster.closed)
        fitting = (token.value for token in ends if token.kind == "number" and can_be_awarded(token, self._points))
        return tuple(award for award in dict.fromkeys(fitting) if award not in claim.options)

    def _clusters(self) -> list[Cluster]:
        fitted = [cluster.without_misfits(self._points) for cluster in clusters(self._marking.rest)]
        fitted = [kept for cluster in fitted if (kept := _without_a_count(cluster, self._points))]
        return [cluster for cluster in fitted[:1] if _is_correction(cluster)] if self._marking.is_decided else fitted

    def _take_points(self) -> None:
        """Take the `(2)` that follows a criterion's text."""
        rewording_end = _rewording_end(self._marking)
        taken = 0
        for cluster in self._found:
            follows_the_text = cluster.start < rewording_end or cluster.is_next_after(0)
            if not (follows_the_text and self._is_only_points(cluster)):
                break
            self._said += cluster.tokens
            self._end = cluster.end
            taken += 1
        del self._found[:taken]

    def _is_only_points(self, cluster: Cluster) -> bool:
        most = most_plausible(self._points)
        if not all(token.kind in ("bracket", "maximum") and token.value <= most for token in cluster.tokens):
            return False
        # Once the line has said something, `[3]` cites the transcript. `[3 pts]` never does.
        first = cluster.tokens[0].text
        return not (self._said and first.startswith("[") and not first[-2].isalpha())

    def _numbers(self, marks: list[Ranked]) -> list[Ranked]:
        """The clusters whose number may be the award."""
        numbers = [each for each in marks if each.cluster.has(*NUMERIC)]
        if marks and _is_closing_verdict(marks[-1].cluster):
            numbers = [each for each in numbers if each.rank is Rank.SURE or self._is_next(each.cluster)]
        fitting = [each for each in numbers if self._fits(each.cluster)]
        numbers = fitting or [each for each in numbers[:1] if self._is_award_too_high(each)]
        if self._leads_with_award():
            return [each for each in numbers if _outranks_the_lead(each)]
        return numbers

    def _fits(self, cluster: Cluster) -> bool:
        return any(can_be_awarded(token, self._points) for token in of_kind(cluster.tokens, *NUMERIC))

    def _is_award_too_high(self, number: Ranked) -> bool:
        """A number above the points is still the award, to be reported, where it can be nothing else."""
        cluster, rank = number
        if rank < Rank.PLACED or cluster is not self._found[0]:
            return False
        is_plausible = all(
            self._points < value <= most_plausible(self._points) for value in cluster.tokens[-1].values[:1]
        )
        return is_plausible and (rank is Rank.SURE or cluster.has("fraction") or not self._is_marked_otherwise())

    def _is_marked_otherwise(self) -> bool:
        has_verdict = any(each.closed and each.has(*VERDICTS) and not each.has(*NUMERIC) for each in self._found)
        return has_verdict or self._leads_with_award() or has_mark(self._said)

    def _leads_with_award(self) -> bool:
        return not self._marking.copies_number and has_kind(self._said, "number")

    def _verdict(self, marks: list[Ranked]) -> Cluster | None:
        """The first verdict that is set off from the evidence, or else the first of all."""
        placed = [each.cluster for each in marks if each.rank >= Rank.PLACED or each is marks[0]]
        verdicts = [cluster for cluster in placed if cluster.closed and not cluster.has(*NUMERIC)]
        set_off = [cluster for cluster in verdicts if cluster.bold or cluster.has(*POINTERS) or self._is_next(cluster)]
        return next(iter(set_off or verdicts), None)

    def _verdict_counts(self, verdict: Cluster, numbers: list[Ranked]) -> bool:
        """A verdict in the middle of the evidence is a remark, once the line has a mark of its own."""
        if numbers and numbers[0].cluster.start <= verdict.start:
            return False
        return not has_mark(self._said) or (verdict is self._found[0] and self._is_next(verdict))

    def _take_verdict(self, verdict: Cluster) -> None:
        self._said += verdict.tokens
        if self._is_next(verdict):
            self._end = verdict.end

    def _take_halves(self) -> None:
        """`partial` gets its value from a later `half marks`."""
        if has_kind(self._said, "partial"):
            stated = [cluster for cluster in self._found if cluster.closed or cluster.has("label")]
            self._said += [token for cluster in stated for token in of_kind(cluster.tokens, "half")]

    def _without_numbers(self, verdict: Cluster | None) -> Claim:
        # With no other number on the line, the one before the text is the award.
        lead_is_award = not self._marking.copies_number and not has_kind(self._said, "bracket")
        claim = claim_of(self._said, self._points, lead_length=0 if lead_is_award else len(self._marking.lead))
        if claim.style in ("tick", "cross", "empty") and self._hints_at_part():
            claim.trust = "guess"
        if claim.trust == "firm" and verdict and self._is_buried(verdict):
            claim.trust = "likely"
        claim.end = self._end
        claim.concludes = verdict is not None and verdict.last and verdict.apart
        return claim

    def _is_buried(self, verdict: Cluster) -> bool:
        """Whether the line's only mark is a word in the middle of a sentence."""
        is_set_off = verdict.apart or verdict.bold or verdict.last or verdict.has(*POINTERS)
        ends_the_rewording = self._marking.reworded and verdict.start < _rewording_end(self._marking)
        return (
            not (is_set_off or ends_the_rewording)
            and verdict.tokens[0].starts_with_letter
            and verdict.tokens[0] in self._said
        )

    def _hints_at_part(self) -> bool:
        remarks = QUOTATION.sub("", self._marking.rest[self._end :])
        return bool(_HINTS_AT_PART.search(remarks)) and not _HINTS_AT_PART.search(self._own_text)

    def _is_next(self, cluster: Cluster) -> bool:
        return cluster.is_next_after(self._end)


def _without_a_count(cluster: Cluster, points: Decimal) -> Cluster | None:
    """`all 3` is the award where the points are 3, and otherwise counts something."""
    *earlier, label, number = cluster.tokens if len(cluster.tokens) > 1 else (cluster.tokens[0],) * 2
    if label.text != "all" or number.values == (points,):
        return cluster
    return cluster._replace(tokens=earlier, closed=True) if earlier else None


def _as_points(token: Token) -> Token:
    return token._replace(kind="bracket", text=token.text.lstrip("+")) if token.kind == "number" else token


def _rewording_end(marking: Marking) -> int:
    if not marking.reworded:
        return 0
    found = _END_OF_REWORDING.search(marking.rest)
    return found.end() if found else len(marking.rest)


def _is_correction(cluster: Cluster) -> bool:
    """Only `→ 1` straight after the text can contradict `(2/2)` before it."""
    return cluster.closed and cluster.has("arrow") and cluster.has(*NUMERIC) and cluster.is_next_after(0)


def _is_closing_verdict(cluster: Cluster) -> bool:
    """A bold `PASS` that ends the line makes evidence of the numbers on the way to it."""
    return cluster.last and cluster.bold and not cluster.has(*NUMERIC)


def _outranks_the_lead(number: Ranked) -> bool:
    return number.rank is Rank.SURE or (number.rank is Rank.PLACED and number.cluster.last)
