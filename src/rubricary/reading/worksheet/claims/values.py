"""What the notations of one mark are worth, once they have been told from the evidence around them."""

from decimal import Decimal

from rubricary.reading.worksheet.claims.claim import ZERO, Claim
from rubricary.reading.worksheet.notations import NUMERIC, POINTERS, VERDICTS, Token, has_kind, of_kind
from rubricary.reading.worksheet.questions import Trust


def claim_of(said: list[Token], points: Decimal, *, lead_length: int = 0) -> Claim:
    """The first `lead_length` tokens stand before the criterion's text."""
    out_of = _maximum(said)
    award_start = _award_start(said)
    if _opens_with_signed_points(said, points) and has_kind(said, "none") and not has_kind(said, *NUMERIC):
        return Claim("verdict", (ZERO, points), "guess")
    said = [_as_award(token) for token in said]
    copied = {place: token for place, token in enumerate(said) if _is_copied(token, in_lead=place < lead_length)}
    places = [place for place in range(award_start, len(said)) if said[place].kind in NUMERIC and place not in copied]
    verdict = _verdict(of_kind(said, *VERDICTS), points)
    if places:
        if out_of is None:
            out_of = _points_before(places[0], said, copied)
        return _from_numbers([said[place] for place in places], verdict, points, out_of)
    if verdict.style == "pending" or not copied:
        verdict.out_of = out_of
        return verdict
    beside = _beside_the_points(list(copied.values()), verdict, points, out_of)
    return beside or _in_place_of_the_points(said, min(copied), lead_length, verdict, points)


def _maximum(said: list[Token]) -> Decimal | None:
    fractions = [token for token in of_kind(said, "fraction", "pending") if token.values]
    maxima = fractions or of_kind(said, "maximum")
    return maxima[0].values[-1] if maxima else None


def _award_start(said: list[Token]) -> int:
    """In `2 → 1`, only what follows the last arrow is the award."""
    last = max((place for place, token in enumerate(said) if token.kind in POINTERS), default=0)
    return last if has_kind(said[last:], *NUMERIC) else 0


def _opens_with_signed_points(said: list[Token], points: Decimal) -> bool:
    """`(+2) ✗` says both things."""
    return any(token.kind == "bracket" and token.has_plus and token.value == points for token in said[:1])


def _as_award(token: Token) -> Token:
    """`(+2)` is an award, although `(2)` is not."""
    return token._replace(kind="number") if token.kind == "bracket" and token.has_plus else token


def _is_copied(token: Token, *, in_lead: bool) -> bool:
    """Whether a token looks like the rubric's own points: `(2)`, or a bare number before the text."""
    return token.kind == "bracket" or (token.kind == "number" and in_lead and not token.has_plus)


def _points_before(award: int, said: list[Token], copied: dict[int, Token]) -> Decimal | None:
    """The 2 of `(2) text → 1`. In `(0) text → 0`, the award is only written twice."""
    first = min(copied, default=award)
    if first >= award or said[first].value == said[award].value == 0:
        return None
    return said[first].value


def _beside_the_points(copied: list[Token], verdict: Claim, points: Decimal, out_of: Decimal | None) -> Claim | None:
    """A bracketed award on a line that also gives its points: `(2) text (1)`, `text (1) max 2`."""
    values = [token.value for token in copied]
    is_several = len(values) > 1
    if not is_several and out_of is None:
        return None
    is_citation = is_several and copied[-1].text.startswith("[") and bool(verdict.options)
    repeats_the_maximum = values[-1] == out_of and verdict.style != "bare"
    if is_citation or repeats_the_maximum:
        return None
    award = values[0] if is_several and values[0] < values[1] == points else values[-1]
    trust: Trust = "likely" if is_several else "firm"
    if verdict.style == "undefined" and values[0] == points > award:
        trust = "firm"
    return Claim("number", (award,), trust, out_of or max(values[:2]), is_paired=len(values) == 2 and points in values)


def _in_place_of_the_points(said: list[Token], place: int, lead_length: int, verdict: Claim, points: Decimal) -> Claim:
    """The number at `place` is the rubric's points, or else an award that was typed over them."""
    value = said[place].value
    if value >= points:
        is_citation = value > points and has_kind(said[lead_length:place], *VERDICTS)
        verdict.out_of = None if is_citation else value
        return verdict
    if verdict.style == "undefined" or value == 0 or verdict.options == (value,):
        return Claim("overwritten" if verdict.style == "bare" else "number", (value,))
    follows_a_box = place >= lead_length and verdict.style in ("empty", "tick", "cross")
    return Claim("overwritten", (value,), "likely" if follows_a_box else "guess")


def _from_numbers(numbers: list[Token], verdict: Claim, points: Decimal, out_of: Decimal | None) -> Claim:
    if fractions := of_kind(numbers, "fraction"):
        return _from_fractions(fractions, points, out_of)
    if gains := of_kind(numbers, "number"):
        if verdict.options == (ZERO,) and verdict.style == "verdict" and [each.value for each in gains] == [points]:
            # `2 ✗`: the points as copied, and the mark.
            return Claim("verdict", (ZERO, points), "likely", out_of)
        return _from_gains([token.value for token in gains], points, out_of)
    return _from_loss(numbers[0], verdict, points, out_of)


def _from_fractions(fractions: list[Token], points: Decimal, out_of: Decimal | None) -> Claim:
    may_be_a_half = fractions[0].text == "1/2" and points == 1 and out_of == 2
    if may_be_a_half:
        return Claim("number", (points / 2,), "guess", out_of)
    return _one_of([token.value for token in fractions], out_of)


def _from_gains(gains: list[Decimal], points: Decimal, out_of: Decimal | None) -> Claim:
    # In `closing 443  2`, the first number is a part of the text.
    if len(gains) > 1 and gains[0] > 2 * points:
        gains = gains[1:]
    # In `2  1` and `1  2`, one number is the points.
    if len(gains) == 2 and points in gains:
        award = gains[1] if gains[0] == points else gains[0]
        return Claim("number", (award,), "firm" if gains[0] == gains[1] else "likely", out_of, is_paired=True)
    return _one_of(gains, out_of)


def _one_of(awards: list[Decimal], out_of: Decimal | None) -> Claim:
    options = tuple(dict.fromkeys(awards))
    return Claim("number", options, "firm" if len(options) == 1 else "guess", out_of)


def _from_loss(loss: Token, verdict: Claim, points: Decimal, out_of: Decimal | None) -> Claim:
    """`text -1` is a loss of 1, or a dash and an award of 1. `lost 1` is only the first."""
    if loss.value > points:
        return Claim("undefined", out_of=out_of)
    left = points - loss.value
    meanings = [left] if loss.starts_with_letter or left == loss.value else [left, loss.value]
    options = tuple([award for award in meanings if _agrees(award, verdict, points)] or meanings)
    return Claim("number", options, "likely" if len(options) == 1 else "guess", out_of, loss=loss.value)


def _agrees(award: Decimal, verdict: Claim, points: Decimal) -> bool:
    return award in verdict.options or (verdict.style == "undefined" and 0 < award < points)


def _verdict(said: list[Token], points: Decimal) -> Claim:
    """What the words, ticks and boxes say by themselves."""
    kinds = {token.kind for token in said}
    if kinds - {"empty"} == {"pending"}:
        return Claim("pending")
    if tallies := of_kind(said, "tally"):
        return _from_tally(tallies[0].text.replace(" ", ""), points)
    if "half" in kinds:
        # Of 2 points, half is 1. A grader who means `half a point` can leave out the last two words.
        is_plain = points <= 1 or "partial" in kinds or any(token.text != "half" for token in of_kind(said, "half"))
        return Claim("verdict", (points / 2,), "firm" if is_plain else "likely")
    if kinds & {"partial", "pending"}:
        return Claim("undefined")
    if "none" in kinds:
        return _failure(said, points)
    if kinds & {"full", "cross", "fair"}:
        return _success(said, points)
    return Claim("empty", (ZERO,)) if kinds else Claim("bare")


def _from_tally(signs: str, points: Decimal) -> Claim:
    """`✓✓✗` is 2 of 3. With fewer signs than points, `✓✓` may be 2, or full marks with emphasis."""
    ticks = Decimal(sum(sign in "✓✔★●█" for sign in signs))
    if len(signs) == points or not ticks:
        return Claim("verdict", (ticks,), is_tally=bool(ticks))
    return Claim("verdict", (ticks, points), "guess") if len(signs) == ticks else Claim("undefined")


def _failure(said: list[Token], points: Decimal) -> Claim:
    """`[x] text: no` and `✓ text: no` say both things."""
    is_boxed = any(len(token.text) > 1 for token in of_kind(said, "cross"))
    if is_boxed or has_kind(said, "full"):
        return Claim("verdict", (ZERO, points), "guess")
    return Claim("verdict", (ZERO,))


def _success(said: list[Token], points: Decimal) -> Claim:
    if passes := of_kind(said, "full"):
        is_in_words = all(token.starts_with_letter for token in passes)
        return Claim("verdict" if is_in_words else "tick", (points,))
    if has_kind(said, "cross"):
        is_only_a_letter = all(token.text in ("x", "(x)") for token in said)
        return Claim("cross", (points,), "guess" if is_only_a_letter else "firm")
    return Claim("verdict", (points,), "likely")
