"""Weighing a line's number against its verdict, and against its other numbers."""

from dataclasses import replace
from decimal import Decimal

from rubricary.reading.worksheet.claims.claim import Claim, Marking
from rubricary.reading.worksheet.claims.ranking import Rank, Ranked
from rubricary.reading.worksheet.claims.values import claim_of
from rubricary.reading.worksheet.notations import Token


class Weighing:
    """`said` is the tokens before the number, and ends at `end`. `_plain` is what they would claim without it."""

    def __init__(self, said: list[Token], numbers: list[Ranked], marking: Marking, points: Decimal, end: int) -> None:
        self._said, self._numbers, self._marking, self._points, self._end = said, numbers, marking, points, end
        self._chosen, self._rank = next((each for each in numbers if each.rank >= Rank.PLACED), numbers[0])
        self._is_next = self._chosen.is_next_after(end)
        self._plain = claim_of(said, points, lead_length=len(marking.lead))

    def claim(self) -> Claim:
        claim = self._with_the_number()
        options = tuple(dict.fromkeys((*claim.options, *self._rival_awards())))
        if len(options) > len(claim.options):
            return replace(claim, options=options, trust="guess")
        weighed = self._against_the_verdict(claim) if self._has_verdict() else None
        return weighed or self._by_itself(claim)

    def _with_the_number(self) -> Claim:
        # Beside an award, a number before the text is the points. One far above them is a part of the text.
        kept = [token for token in self._said if token.kind != "number" or token.value <= 2 * self._points]
        lead = [token._replace(kind="bracket") if token.kind == "number" else token for token in kept]
        claim = claim_of([*lead, *self._chosen.tokens], self._points, lead_length=len(self._marking.lead))
        claim.end = self._chosen.end if self._is_next and self._rank >= Rank.PLACED else self._end
        claim.is_next = self._is_next or (
            self._marking.reworded and self._chosen.apart and self._chosen is self._numbers[0].cluster
        )
        claim.concludes = self._chosen.last and self._rank is Rank.SURE
        return claim

    def _rival_awards(self) -> list[Decimal]:
        """The 1 of `2/2 at first sight. Awarded 1`."""
        sure = [cluster for cluster, rank in self._numbers if rank is Rank.SURE and cluster is not self._chosen]
        rivals = [cluster for cluster in sure if cluster.last or cluster.has("label")]
        return [award for rival in rivals for award in claim_of(rival.tokens, self._points).options]

    def _has_verdict(self) -> bool:
        if self._plain.style == "empty":
            return self._rank is Rank.POSSIBLE
        return self._plain.style in ("verdict", "tick", "cross", "overwritten", "number")

    def _against_the_verdict(self, claim: Claim) -> Claim | None:
        """None if the number simply outranks the verdict, as in `[x] text → 1`."""
        plain = self._plain
        agrees = bool(plain.options) and plain.options[0] in claim.options
        if agrees and self._rank is not Rank.SURE:
            return replace(claim, options=plain.options[:1], trust="firm" if self._rank is Rank.PLACED else plain.trust)
        if self._rank is Rank.POSSIBLE:
            return self._despite_a_weak_number(claim)
        return self._either(claim) if self._is_in_doubt(claim) else None

    def _despite_a_weak_number(self, claim: Claim) -> Claim:
        """`✓ text: 1 port is named`"""
        plain = self._plain
        if not (self._is_next or self._chosen.apart):
            return plain
        if plain.style == "empty":
            return self._either(claim)
        trust = "likely" if plain.trust == "firm" else plain.trust
        return replace(plain, options=(*plain.options, *claim.options), trust=trust)

    def _is_in_doubt(self, claim: Claim) -> bool:
        """Whether the number has words running on from it, or stands deep in the evidence."""
        differs = self._plain.options[:1] != claim.options[:1]
        is_pointed_at = self._is_next and self._chosen.has("arrow")
        if differs and not (self._chosen.closed or self._marking.in_cell or is_pointed_at):
            return True
        follows_rewording = self._marking.reworded and self._chosen is self._numbers[0].cluster
        return self._rank is Rank.PLACED and not (self._is_next or follows_rewording)

    def _either(self, claim: Claim) -> Claim:
        return replace(claim, options=(*claim.options, *self._plain.options), trust="guess")

    def _by_itself(self, claim: Claim) -> Claim:
        """A number that no verdict disputes is trusted as far as its place allows."""
        is_bare_number = [token.kind for token in self._chosen.tokens] == ["number"] and not self._chosen.bold
        if self._plain.style == "empty" and is_bare_number and not self._chosen.last and any(claim.options):
            # `[ ] text - 1.5, which is too high`
            return replace(claim, trust="likely")
        is_alone = self._chosen.closed and self._marking.reworded and len(self._numbers) == 1
        if self._rank >= Rank.PLACED or claim.style != "number" or is_alone:
            return claim
        if self._chosen.closed or self._plain.style == "undefined":
            return replace(claim, trust="likely")
        return replace(claim, style="loose", trust="guess")
