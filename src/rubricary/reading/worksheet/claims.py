"""What one line says that a criterion earned."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from rubricary.reading.inline import words
from rubricary.reading.worksheet.clusters import NUMERIC, VERDICTS, Cluster, clusters
from rubricary.reading.worksheet.notations import Token
from rubricary.reading.worksheet.questions import Trust
from rubricary.reading.worksheet.rounds import Rounds

ZERO = Decimal(0)
Style = Literal["number", "loose", "verdict", "tick", "cross", "empty", "overwritten", "bare", "pending", "undefined"]

_HEDGE = re.compile(
    r"\b(?:would\w*|could|might|had|was|were|if|than|instead of|rather|from|vs|considered|tempted|first|originally|not)\b"
)
_SENTENCE_START = re.compile(r"[.;(\n][^.;(\n]*$")
_LEADS_TO_A_MARK = re.compile(r"\b(?:so|thus|hence|it's|that's|worth|full|the|gives?|allows|call it|makes it) $")
_HINTS_AT_PART = re.compile(r"\b(?:half|partial\w*|partly)\b|(?<!\d)(?:½|0?\.5\b)")


@dataclass(slots=True)
class Claim:
    """`options` is the awards that the line can mean, plainest first. `out_of` is the maximum that it gives."""

    style: Style
    options: tuple[Decimal, ...] = ()
    trust: Trust = "firm"
    out_of: Decimal | None = None
    end: int = 0
    concludes: bool = False
    is_loss: bool = False


@dataclass(slots=True)
class Marking:
    """A line cut at its text: `lead` comes before that, and `rest` after it, or is the text if `reworded`."""

    lead: list[Token]
    rest: str
    reworded: bool = False
    in_cell: bool = False
    # Whether a bare number before the text is how the rubric itself writes points.
    copies_number: bool = True

    @property
    def is_decided(self) -> bool:
        """`(1/2) text` and `+1 text` leave nothing for the rest of the line to say."""
        is_award = [
            t.kind in ("fraction", "pending") or ("+" in t.text and not self.copies_number)
            for t in self.lead
            if t.values
        ]
        return any(is_award)


def read_claim(marking: Marking, points: Decimal, own_text: str, rounds: Rounds) -> Claim:
    """`own_text` is the criterion's wording: a number that it has too, in the same place, is no mark."""
    said = [
        t._replace(kind="bracket", text=t.text.lstrip("+")) if marking.copies_number and t.kind == "number" else t
        for t in marking.lead
    ]
    marking = replace(marking, rest=rounds.without_asides(marking.rest))
    found = [c for c in clusters(marking.rest) if not (marking.reworded and _is_wording(c, marking.rest, own_text))]
    found = [cluster.without_misfits(points) for cluster in found]
    if marking.is_decided:
        # Only `→ 1` straight after the text can contradict `(2/2)` before it.
        found = [c for c in found[:1] if _is_next(c, marking) and c.has("arrow") and c.has(*NUMERIC) and c.closed]
    end = 0
    while found and _gives_points(found[0], marking, said, points):
        end = found[0].end
        said += found.pop(0).tokens
    ranked = [(c, rank) for c in found if (rank := _rank(c, c is found[0], marking, points, rounds, end))]
    numeric = [(c, rank) for c, rank in ranked if c.has(*NUMERIC)]
    if ranked and ranked[-1][0].last and ranked[-1][0].bold and not numeric[-1:] == ranked[-1:]:
        numeric = [(c, rank) for c, rank in numeric if rank == 3 or _is_next(c, marking, end)]
    numeric = [(c, rank) for c, rank in numeric if _fits(c, points)] or [
        (c, r)
        for c, r in numeric[:1]
        if r > 1
        and c is found[0]
        and (r == 3 or c.has("fraction") or not _is_marked(said, found, marking))
        and c.tokens[-1].values[:1] <= (4 * points + 10,)
    ]
    if not marking.copies_number and any(token.kind == "number" for token in said):
        numeric = [(c, rank) for c, rank in numeric if rank == 3 or (rank == 2 and c.last)]
    verdicts = [c for c, rank in ranked if not c.has(*NUMERIC) and c.closed and (rank > 1 or c is ranked[0][0])]
    verdicts.sort(key=lambda c: not (c.bold or c.has("label", "arrow") or _is_next(c, marking, end)))
    # A verdict in the middle of the evidence is a remark, once the line has a mark of its own.
    if verdicts and (not _has_mark(said) or (verdicts[0] is found[0] and _is_next(verdicts[0], marking, end))):
        if not numeric or verdicts[0].start < numeric[0][0].start:
            said += verdicts[0].tokens
            end = verdicts[0].end if _is_next(verdicts[0], marking, end) else end
    if any(token.kind == "partial" for token in said):
        said += [token for c in found for token in c.tokens if token.kind == "half" and (c.closed or c.has("label"))]
    if not numeric and not marking.copies_number and not any(token.kind == "bracket" for token in said):
        # With no other number on the line, the one before the text is the award.
        claim = _from_tokens(said, points, 0)
    else:
        claim = _from_tokens(said, points, len(marking.lead))
    if numeric:
        return _with_numbers(claim, said, numeric, marking, points, end)
    if (
        claim.style in ("tick", "cross", "empty")
        and _HINTS_AT_PART.search(marking.rest, end)
        and not _HINTS_AT_PART.search(own_text)
    ):
        claim.trust = "guess"
    claim.end = end
    claim.concludes = bool(verdicts) and verdicts[0].last and verdicts[0].apart
    return claim


def _with_numbers(
    plain: Claim, said: list[Token], numeric: list[tuple[Cluster, int]], marking: Marking, points: Decimal, end: int
) -> Claim:
    chosen, rank = next((pair for pair in numeric if pair[1] > 1), numeric[0])
    is_next = _is_next(chosen, marking, end)
    lead = [
        t._replace(kind="bracket") if t.kind == "number" else t
        for t in said
        if t.kind != "number" or t.values[0] <= 2 * points
    ]
    claim = _from_tokens([*lead, *chosen.tokens], points, len(marking.lead))
    claim.end = chosen.end if is_next and rank > 1 else end
    claim.concludes = chosen.last and rank == 3
    rivals = [
        _from_tokens(c.tokens, points, 0).options
        for c, other in numeric
        if c is not chosen and other == 3 and (c.last or c.has("label"))
    ]
    options = tuple(dict.fromkeys((*claim.options, *(option for rival in rivals for option in rival))))
    has_verdict = plain.style in ("verdict", "tick", "cross", "overwritten", "number") or (
        plain.style == "empty" and rank == 1
    )
    if len(options) > len(claim.options):
        claim.options, claim.trust = options, "guess"
    elif has_verdict and plain.options and plain.options[0] in claim.options and rank < 3:
        claim.options, claim.trust = plain.options[:1], "firm" if rank > 1 else plain.trust
    elif has_verdict and rank == 1 and not (is_next or chosen.apart):
        return plain
    elif has_verdict and rank == 1 and plain.style != "empty":
        plain.options, plain.trust = (
            (*plain.options, *claim.options),
            "likely" if plain.trust == "firm" else plain.trust,
        )
        return plain
    elif has_verdict and (
        rank == 1
        or (not chosen.closed and plain.options[:1] != claim.options[:1] and not marking.in_cell)
        or (rank == 2 and not is_next and not (marking.reworded and chosen is numeric[0][0]))
    ):
        claim.options, claim.trust = (*claim.options, *plain.options), "guess"
    elif rank == 1 and claim.style == "number" and not (chosen.closed and marking.reworded and len(numeric) == 1):
        claim.style, claim.trust = (
            ("number", "likely") if chosen.closed or plain.style == "undefined" else ("loose", "guess")
        )
    return claim


def _from_tokens(said: list[Token], points: Decimal, leading: int) -> Claim:
    arrows = [index for index, token in enumerate(said) if token.kind in ("arrow", "label")]
    scored = said[arrows[-1] :] if arrows and any(t.kind in NUMERIC for t in said[arrows[-1] :]) else said
    maxima = [t for t in said if t.kind in ("fraction", "pending") and t.values] or [
        t for t in said if t.kind == "maximum"
    ]
    out_of = maxima[0].values[-1] if maxima else None
    said = [t._replace(kind="number") if t.kind == "bracket" and "+" in t.text else t for t in said]
    scored = said[len(said) - len(scored) :]
    # A bare number before the text is the copied points, as `(2)` is; `+2` is an award.
    copied = [
        t
        for i, t in enumerate(said)
        if t.kind == "bracket" or (t.kind == "number" and i < leading and "+" not in t.text)
    ]
    numbers = [t for t in scored if t.kind in NUMERIC and t not in copied]
    verdict = _verdict([token for token in said if token.kind in VERDICTS], points)
    if numbers:
        first_is_points = copied and said.index(copied[0]) < said.index(numbers[0]) and out_of is None
        if first_is_points and (copied[0].values[0] != numbers[0].values[0] or copied[0].values[0]):
            out_of = copied[0].values[0]
        return _from_numbers(numbers, verdict, points, out_of)
    if verdict.style == "pending":
        return Claim("pending", out_of=out_of)
    values = [token.values[0] for token in copied]
    if values and (len(values) > 1 or out_of is not None):
        is_citation = copied[-1].text[0] == "[" and verdict.options and len(values) > 1
        if not is_citation and (out_of is None or values[-1] != out_of or verdict.style == "bare"):
            award = values[0] if len(values) > 1 and values[0] < values[1] == points else values[-1]
            return Claim("number", (award,), "likely" if len(values) > 1 else "firm", out_of or max(values[:2]))
    if not values or values[0] == points:
        verdict.out_of = values[0] if values else out_of
        return verdict
    if values[0] > points:
        follows_verdict = any(token.kind in VERDICTS for token in said[leading : said.index(copied[0])])
        verdict.out_of = None if follows_verdict else values[0]
        return verdict
    if verdict.style == "undefined" or values[0] == 0 or verdict.options == (values[0],):
        return Claim("overwritten" if verdict.style == "bare" else "number", (values[0],))
    is_award = said.index(copied[0]) >= leading and verdict.style in ("empty", "tick", "cross")
    return Claim("overwritten", (values[0],), "likely" if is_award else "guess")


def _from_numbers(numbers: list[Token], verdict: Claim, points: Decimal, out_of: Decimal | None) -> Claim:
    fractions = [token for token in numbers if token.kind == "fraction"]
    gains = [token.values[0] for token in fractions or numbers if token.kind != "loss"]
    if not gains:
        size = numbers[0].values[0]
        # `text -1` is a loss of 1, or a dash and an award of 1.
        options = tuple(dict.fromkeys((points - size, size) if size <= points else ()))
        options = options[:1] if numbers[0].text[0].isalpha() else options
        agreed = [
            option
            for option in options
            if option in verdict.options or (verdict.style == "undefined" and 0 < option < points)
        ]
        if not options:
            return Claim("undefined", out_of=out_of)
        return Claim(
            "number",
            tuple(agreed or options),
            "likely" if len(agreed or options) == 1 else "guess",
            out_of,
            is_loss=True,
        )
    # In `closing 443  2`, the first number is a part of the text.
    gains = gains[1:] if len(gains) > 1 and not fractions and gains[0] > 2 * points else gains
    options = tuple(dict.fromkeys(gains))
    if len(gains) == 2 and not fractions and points in gains:
        return Claim(
            "number", (gains[1] if gains[0] == points else gains[0],), "likely" if len(options) > 1 else "firm", out_of
        )
    if fractions and fractions[0].values == (1, 2) and points == 1 and fractions[0].text == "1/2" and out_of == 2:
        return Claim("number", (points / 2,), "guess", out_of)
    return Claim("number", options, "firm" if len(options) == 1 else "guess", out_of)


def _verdict(said: list[Token], points: Decimal) -> Claim:
    kinds = {token.kind for token in said}
    if "pending" in kinds and not kinds - {"pending", "empty"}:
        return Claim("pending")
    if "half" in kinds:
        return Claim("verdict", (points / 2,), "likely")
    if "partial" in kinds or "pending" in kinds:
        return Claim("undefined")
    if "none" in kinds:
        is_boxed = any(token.kind == "cross" and len(token.text) > 1 for token in said)
        return Claim("verdict", (ZERO, points), "guess") if "full" in kinds or is_boxed else Claim("verdict", (ZERO,))
    if "full" in kinds:
        return Claim(
            "tick" if any(not token.text.isalpha() for token in said if token.kind == "full") else "verdict", (points,)
        )
    if "cross" in kinds:
        return Claim("cross", (points,), "firm" if any(token.text not in ("x", "(x)") for token in said) else "guess")
    if "fair" in kinds:
        return Claim("verdict", (points,), "likely")
    return Claim("empty", (ZERO,)) if kinds else Claim("bare")


def _rank(cluster: Cluster, is_first: bool, marking: Marking, points: Decimal, rounds: Rounds, end: int) -> int:
    """3: surely a mark. 2: stands where a mark would. 1: may be one. 0: is evidence."""
    if not cluster.has(*NUMERIC, *VERDICTS):
        return 0
    before = marking.rest[max(0, cluster.start - 80) : cluster.start]
    if sentence := _SENTENCE_START.search(before):
        before = sentence[0]
    is_own_words = is_first and marking.reworded and not sentence and " - " not in before and ": " not in before
    if (
        not is_own_words
        and not cluster.closed
        and rounds.names_another(re.split("[.;]", marking.rest[cluster.end : cluster.end + 40])[0])
    ):
        return 0
    is_stated = cluster.last and any(
        token.text.endswith(("mark", "marks", "point", "points")) for token in cluster.tokens
    )
    if is_stated and not rounds.names_another(before) and not re.search(r"\bwould|\bif\b|\blos[te]", before):
        return 3
    if (
        not (is_first and marking.reworded and not sentence)
        and (_HEDGE.search(before[-24:]) or rounds.names_another(before))
        and not before.endswith("- ")
    ):
        return 0
    is_next = _is_next(cluster, marking, end)
    fractions = [token for token in cluster.tokens if token.kind == "fraction"]
    if fractions and fractions[0].values[1] == points:
        return 3 if cluster.closed or (is_first and (is_next or marking.reworded)) else 1 if cluster.apart else 0
    if fractions and fractions[0].values[1] > 4 * points + 10:
        return 0
    has_points = any(token.kind == "bracket" and token.values[0] == points for token in marking.lead)
    if fractions and has_points and _has_mark(marking.lead):
        return 0
    if fractions and not cluster.closed and (marking.lead or not is_first):
        return 0
    if fractions and not (is_next or (is_first and marking.reworded and cluster.closed)):
        return 0
    if cluster.has("label", "arrow") or cluster.bold or (marking.in_cell and is_next):
        return 3 if cluster.closed or (marking.in_cell and is_next) else 1
    if cluster.closed:
        if is_next or cluster.apart or (cluster.last and is_own_words):
            return 2
        # In `as in call 2.` or `at width 4`, the number belongs to the word before it.
        return int(
            is_own_words
            or not cluster.has("number")
            or bool(_LEADS_TO_A_MARK.search(before))
            or cluster.tokens[-1].text[-1].isalpha()
        )
    return 1 if is_next or (is_first and marking.reworded and cluster.apart) else 0


def _is_next(cluster: Cluster, marking: Marking, end: int = 0) -> bool:
    """Whether no word stands between the text (or the points after it) and this cluster."""
    return not any(letter.isalnum() for letter in marking.rest[end : cluster.start][:200])


def _gives_points(cluster: Cluster, marking: Marking, said: list[Token], points: Decimal) -> bool:
    """Whether a cluster is only the `(2)` that follows a criterion's text."""
    if not all(token.kind in ("bracket", "maximum") and token.values[0] <= 4 * points + 10 for token in cluster.tokens):
        return False
    if cluster.tokens[0].text[0] == "[" and said and not cluster.tokens[0].text[-2].isalpha():
        return False
    return _is_next(cluster, marking) or (
        marking.reworded and not re.search(r"[.:;]\s|\s-\s|\n", marking.rest[: cluster.start])
    )


def _has_mark(said: list[Token]) -> bool:
    return any(token.kind in (*VERDICTS, "fraction") and token.kind != "empty" for token in said)


def _is_marked(said: list[Token], found: list[Cluster], marking: Marking) -> bool:
    has_award = not marking.copies_number and any(token.kind == "number" for token in said)
    return has_award or _has_mark(said) or any(c.closed and c.has(*VERDICTS) and not c.has(*NUMERIC) for c in found)


def _fits(cluster: Cluster, points: Decimal) -> bool:
    return any(token.kind in NUMERIC and token.values[0] <= points for token in cluster.tokens)


def _is_wording(cluster: Cluster, text: str, own_text: str) -> bool:
    token = cluster.tokens[0]
    if (
        len(cluster.tokens) > 1
        and token.kind in ("number", "none", "full", "fair")
        and _in_wording(token, text, own_text)
    ):
        del cluster.tokens[0]
        return False
    return len(cluster.tokens) == 1 and _in_wording(token, text, own_text)


def _in_wording(token: Token, text: str, own_text: str) -> bool:
    if token.text not in own_text or not token.text[-1].isalnum():
        return False
    before, after = text[max(0, token.start - 30) : token.start], text[token.end : token.end + 30]
    pairs = [f"{word} {token.text}" for word in words(before)[-1:] if before.endswith(f"{word} ")]
    pairs += [f"{token.text} {word}" for word in words(after)[:1] if after.startswith(f" {word}")]
    return any(re.search(rf"(?<!\w){re.escape(pair)}(?!\w)", own_text) for pair in pairs)
