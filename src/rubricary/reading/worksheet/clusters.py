"""Runs of notations that belong together, such as `(2): ✅ 1`, and how much each looks like a mark."""

import re
from decimal import Decimal
from typing import NamedTuple

from rubricary.reading.inline import BOLD
from rubricary.reading.worksheet.notations import Token, token_at, tokens

NUMERIC = ("fraction", "number", "loss")
VERDICTS = ("full", "fair", "none", "half", "partial", "cross", "empty", "pending")

_GLUE = re.compile(rf"[ \t{BOLD}:,|·()\[\]*!-]*+(?:\.+[ {BOLD}]*+)?(?:so |for |therefore )?")
_GOES_ON = re.compile(
    r"[|^*]\w| [×+=] | (?!(?:for|since|because|as|only|per|on both|on all|here|though|but|again|awarded|earned|given)\b)[\w\"'`<$]"
)
_SET_APART = re.compile(rf"(?:^|[-:|·(\[\n.;,…\t{BOLD}]| ) $|^$|[-:|(\[\n.…\t{BOLD}]$")
_QUOTED = re.compile(r'"[^"]{1,400}"')
_OPENS_LIKE_A_MARK = re.compile(r"[^a-z]|(?:yes|no|y|n|x|pass|fail|met|not|part|half|ok|full|miss|tbd|n/a)")


class Cluster(NamedTuple):
    """`closed`: no word runs on from it. `apart`: punctuation or space comes before it."""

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

    def has(self, *kinds: str) -> bool:
        return any(token.kind in kinds for token in self.tokens)

    def without_misfits(self, points: Decimal) -> "Cluster":
        """Drop numbers that cannot be the award, if something else can: the 999 in `rings 999   YES`."""
        numbers = [token for token in self.tokens if token.kind in NUMERIC]
        misfits = [token for token in numbers if self._is_misfit(token, points)]
        rest = [token for token in self.tokens if token not in misfits]
        if not misfits or not any(token.kind in (*NUMERIC, *VERDICTS) for token in rest):
            return self
        return self._replace(tokens=rest, closed=self.closed or self.tokens[-1] in misfits, apart=True)

    def _is_misfit(self, token: Token, points: Decimal) -> bool:
        if token.kind != "fraction":
            return token.values[0] > points
        place = self.tokens.index(token)
        before = (
            self.text[self.tokens[place - 1].end : token.start] if place else self.text[token.start - 2 : token.start]
        )
        is_beside_the_mark = (
            bool(re.search(r",|  |\t", before))
            if place
            else before[:1].isalpha() and self.text.startswith("  ", token.end)
        )
        runs_on = place > 0 and bool(_GOES_ON.match(self.text, token.end))
        return token.values[1] != points and (is_beside_the_mark or runs_on)


def leading(text: str) -> tuple[list[Token], int]:
    """The notations that open a line, and where its own words start."""
    found: list[Token] = []
    position = _skip_glue(text, 0, brackets=False)
    while _OPENS_LIKE_A_MARK.match(text, position) and (token := _lead_token(text, position)):
        goes_on = _GOES_ON.match(text, token.end) and not text.startswith(("  ", " \t"), token.end)
        is_word = token.text[0].isalpha() and token.text not in ("pass", "fail", "partial", "yes", "y", "x")
        has_number = any(earlier.kind in (*NUMERIC, "bracket") for earlier in found)
        is_text = (token.kind == "number" and has_number) or is_word
        if token.kind in ("label", "arrow") and not found:
            break
        is_text = is_text or (
            token.kind == "fraction" and bool(found) and (token.values[1] > 100 or " of " in token.text)
        )
        if (goes_on and is_text) or (token.kind == "loss" and goes_on):
            break
        found.append(token)
        position = _skip_glue(text, token.end, brackets=True)
    return found, position


def _lead_token(text: str, position: int) -> Token | None:
    token = token_at(text, position)
    if token is None and text[position] in "([":
        token = token_at(text, _skip_glue(text, position + 1, brackets=False))
    return token


def _skip_glue(text: str, position: int, *, brackets: bool) -> int:
    while position < len(text):
        letter = text[position]
        is_sign = letter in "-." and text[position + 1 : position + 2].isdigit()
        if is_sign or not (letter in f" \t{BOLD}:|*-.," or (brackets and letter in ")]")):
            break
        position += 1
    return position


def clusters(text: str) -> list[Cluster]:
    """Quotations are evidence, so nothing in them counts."""
    if '"' in text:
        text = _QUOTED.sub(lambda quote: '"' + "q" * (len(quote[0]) - 2) + '"', text)
    groups: list[list[Token]] = []
    for token in tokens(text):
        if groups and _joins(groups[-1], token, text):
            groups[-1].append(token)
        else:
            groups.append([token])
    found = []
    for group in groups:
        while group and group[-1].kind in ("label", "arrow"):
            group.pop()
        if group:
            start, end = group[0].start, group[-1].end
            closed = not _runs_on(group[-1], text) or (
                len(group) > 1 and not _runs_on(group[0], text) and group[0].kind in VERDICTS
            )
            apart = group[0].kind in ("bracket", "arrow") or bool(_SET_APART.search(text[max(0, start - 3) : start]))
            bold = any(text[max(0, token.start - 1) : token.start] == BOLD for token in group)
            found.append(Cluster(group, closed, apart, bold, not text[end : end + 9].strip(f" .!)]{BOLD}"), text))
    return found


def _runs_on(token: Token, text: str) -> bool:
    # A verdict set in a column of its own is one, whatever follows.
    in_column = token.kind in VERDICTS and text[max(0, token.start - 2) : token.start] in ("  ", " \t")
    is_complete = (
        token.text == "yes"
        or token.text[0] == "+"
        or in_column
        or not token.text[-1].isalnum()
        or (token.values and token.text[-1].isalpha() and not token.text[0].isalpha())
    )
    return not is_complete and bool(_GOES_ON.match(text, token.end))


def _joins(group: list[Token], token: Token, text: str) -> bool:
    gap = text[group[-1].end : token.start]
    if not _GLUE.fullmatch(gap):
        return False
    if group[-1].kind in ("label", "arrow"):
        return True
    has_number = any(earlier.kind in NUMERIC for earlier in group)
    if (
        "." in gap
        and ".." not in gap
        and token.kind == "number"
        and not token.text[-1].isalpha()
        and text[token.end : token.end + 1] not in ("", ".")
    ):
        return False
    if has_number and ("." in gap or (token.kind != "arrow" and token.text[0].isalpha() and gap.strip(" ("))):
        return False
    # `[3]` after a verdict cites the transcript.
    if token.kind == "bracket" and token.text[0] == "[" and token.text[1:-1].isdigit():
        return False
    follows_points = all(earlier.kind in ("bracket", "maximum") for earlier in group) and token.kind in NUMERIC
    # In `PARTLY 10 of the 15` and `NO 0 not mentioned`, the number is the mark although words run on.
    follows_points = follows_points or (
        gap == " "
        and group[-1].kind in ("partial", "none", "full")
        and token.kind in NUMERIC
        and group[-1].text.isalpha()
    )
    return token.kind in ("label", "arrow") or follows_points or not _runs_on(token, text)
