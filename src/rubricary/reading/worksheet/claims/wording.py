"""Numbers and verdicts that are a part of a criterion's wording: the 3 of `gives 3 examples`."""

import re
from decimal import Decimal

from rubricary.reading.inline import words
from rubricary.reading.worksheet.clusters import clusters, words_go_on
from rubricary.reading.worksheet.notations import MARKS, VERDICTS, Token, has_kind, tokens

_LONGEST_WORD, _LONGEST_REWORDING, _LONGEST_LINE, _MARK_REACH = 30, 200, 1000, 120
_END_OF_REWORDING = re.compile(r"\n|[.:;,]\s|\s[-→(]")  # the colon of `range named: yes`
_FIGURE = re.compile(r"(?<![\w.,/-])[$€£#/]?\d+(?:[.,:/+-]\d+)*(?![\w½])")  # `41/42`, `/25`, `$48.00`, `5-7`
_DIGITS = re.compile(r"\d+(?:\.\d+)?")


def with_name_hidden(text: str, own_text: str, points: Decimal) -> str:
    """The same length of text, with letters for what only looks like a mark: the 41/42 of `diff 41/42 2/2`."""
    for token in tokens(text[:_LONGEST_LINE]):
        if _is_wording(token, text, own_text):
            text = _hidden(text, token.start, token.end)
    end = _END_OF_REWORDING.search(text, 1, _LONGEST_REWORDING)
    own = set(_DIGITS.findall(own_text))
    for figure in _FIGURE.finditer(text, 0, end.start() if end else _LONGEST_REWORDING):
        if _is_of_the_name(figure, own, points):
            text = _hidden(text, *figure.span())
    said = tokens(text[: end.start() if end else _LONGEST_REWORDING])
    if said and has_kind(tokens(text[said[0].end : said[0].end + _LONGEST_REWORDING]), *MARKS):
        for token in said:
            if _is_a_word_of_the_name(token, text, own_text):
                text = _hidden(text, token.start, token.end)
    return text


def _hidden(text: str, start: int, end: int) -> str:
    return text[:start] + "q" * (end - start) + text[end:]


def _is_a_word_of_the_name(token: Token, text: str, own_text: str) -> bool:
    """The `no` of `no need to ask 1`, and the `pending` of `done or pending 1/2`."""
    if token.kind not in VERDICTS or not token.text.isalpha():
        return False
    return _has_phrase(own_text, token.text) or (token.start == 0 and words_go_on(token, text))


def _is_of_the_name(figure: re.Match[str], own: set[str], points: Decimal) -> bool:
    """It cannot be the award, or the rubric has it too. Either way, a mark has to follow it."""
    after = figure.string[figure.end() : figure.end() + _MARK_REACH]
    said = tokens(figure[0])
    if not any(cluster.has(*MARKS) for cluster in clusters(after)) or after.lstrip(" ").startswith(
        ("/", "of ", "out ")
    ):
        return False
    if [token.text for token in said] != [figure[0]]:
        return True
    values = said[0].values
    if has_kind(said, "fraction", "maximum"):
        return values[-1] != points and own.issuperset(_DIGITS.findall(figure[0]))
    return bool(values) and values[0] > points and (figure[0] in own or values[0] > 2 * points)


def _is_wording(token: Token, text: str, own_text: str) -> bool:
    """The rubric has it too, beside the same word."""
    if token.kind == "bracket" and text[token.start - 1 : token.start].isalpha():
        return text[max(0, token.start - 2) : token.end] in own_text
    if token.text not in own_text or not token.text[-1].isalnum():
        return False
    return any(_has_phrase(own_text, phrase) for phrase in _with_each_neighbour(token, text))


def _with_each_neighbour(token: Token, text: str) -> list[str]:
    before = text[max(0, token.start - _LONGEST_WORD) : token.start]
    after = text[token.end : token.end + _LONGEST_WORD]
    phrases = [f"{word} {token.text}" for word in words(before)[-1:] if before.endswith(f"{word} ")]
    return phrases + [f"{token.text} {word}" for word in words(after)[:1] if after.startswith(f" {word}")]


def _has_phrase(text: str, phrase: str) -> bool:
    return phrase in text and bool(re.search(rf"(?<!\w){re.escape(phrase)}(?!\w)", text))
