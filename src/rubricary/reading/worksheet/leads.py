"""The notations that open a line, before its own words: the `[x] (2)` of `[x] (2) Names the range`."""

import re

from rubricary.reading.inline import BOLD
from rubricary.reading.worksheet.clusters import COLUMN_GAPS, words_go_on
from rubricary.reading.worksheet.notations import NUMERIC, POINTERS, Token, token_at

# Punctuation to step over. The sign of `-1` and the point of `.5` belong to their numbers.
_GLUE = re.compile(rf"(?>(?:[ \t{BOLD}:|*,]|[-.](?!\d))*)")
_GLUE_AFTER_TOKEN = re.compile(rf"(?>(?:[ \t{BOLD}:|*,)\]]|[-.](?!\d))*)")
# Few words are verdicts at the start of a line: `Correct units` and `Wrong port` are not.
_OPENS_LIKE_A_MARK = re.compile(r"[^a-z]|yes|no|y|n|x|pass|fail|met|not|part|half|ok|full|miss|tbd|n/a")
# Fewer still are verdicts when other words follow: `PASS names the range`, but not `No jargon`.
_PLAIN_VERDICTS = ("pass", "fail", "partial", "yes", "y", "x")
_MOST_POINTS = 100


def leading(text: str) -> tuple[list[Token], int]:
    """The notations that open a line, and where its own words start."""
    lead: list[Token] = []
    has_number = False
    position = _skip(_GLUE, text, 0)
    while token := _token_from(text, position):
        if _opens_the_words(token, text, is_first=not lead, follows_number=has_number):
            break
        lead.append(token)
        has_number = has_number or token.kind in (*NUMERIC, "bracket")
        position = _skip(_GLUE_AFTER_TOKEN, text, token.end)
    return lead, position


def _token_from(text: str, position: int) -> Token | None:
    if not _OPENS_LIKE_A_MARK.match(text, position):
        return None
    token = token_at(text, position)
    if token is None and text[position] in "([":
        return token_at(text, _skip(_GLUE, text, position + 1))
    return token


def _opens_the_words(token: Token, text: str, *, is_first: bool, follows_number: bool) -> bool:
    """Whether a token is the start of the line's own words: the 3 of `(2) 3 examples are given`."""
    if is_first and token.kind in POINTERS:
        return True
    if token.kind == "fraction" and token.value > _MOST_POINTS:
        return True
    if not words_go_on(token, text) or text.startswith(COLUMN_GAPS, token.end):
        return False
    is_word = token.starts_with_letter and token.text not in _PLAIN_VERDICTS
    is_second_number = token.kind == "number" and follows_number
    return is_word or is_second_number or token.kind == "loss" or (not is_first and _is_a_count(token))


def _is_a_count(token: Token) -> bool:
    """`3 of 4 hosts`, `80/443 are open`"""
    return token.kind == "fraction" and (token.values[1] > _MOST_POINTS or " of " in token.text)


def _skip(glue: re.Pattern[str], text: str, position: int) -> int:
    found = glue.match(text, position)
    return found.end() if found else position
