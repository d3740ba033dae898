"""One line of Markdown as plain text, and as words to compare."""

import html
import re
import unicodedata
from functools import lru_cache

_MARKUP = re.compile(r"[`*_\[<&\\~]|==")
_CODE = re.compile(r"(`[^`]{1,2000}`)")
_LINK = re.compile(
    r"!?\[([^\[\]]{0,500})\]"  # [text]
    r"\((?![\d.,/ ]*(?:pts?|points?)?\))"  # but `[x](2 pts)` is a box and its points
    r"[^()\s]{0,2000}(?: \"[^\"]{0,200}\")?\)"  # (target "title")
)
# Only tags that format: `<domain>` is a placeholder, and a part of the text.
_TAG = re.compile(
    r"</?(?:b|i|u|em|strong|span|sub|sup|code|mark|font|small|summary|details|aside|br)\b[^<>]{0,200}>", re.IGNORECASE
)
_STRONG = re.compile(r"\*\*+|(?<![\w_])__(?=[^\W_])|(?<=[^\s_])__(?![\w_/])")  # **, __; not the blank in `__/2`
_EMPHASIS = re.compile(r"(?<![\w*\\])([*_])(?=[^\s*_/])([^*_]{1,500})(?<=\S)\1(?![\w*])")  # *so*; not `dns_lookup`
_HIGHLIGHT = re.compile(r"(?<![\w=])==(?=[^\s=])([^=]{1,200})(?<=\S)==(?![\w=])")  # ==so==
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")  # \*
_ENTITY = re.compile(r"&#?\w{1,10};")  # &minus;
_SPACED_MINUS = re.compile(r"(?<![\d½] )(?<![\w)])− (?=\d)")  # `− 2`, but not the subtraction `5 − 2`
_KEYCAP = re.compile("(\\d)\ufe0f?\u20e3")  # the emoji of a digit, used to number a list
_LOOKALIKES = {
    **dict.fromkeys("−–—‒‐‑―－﹣", "-"),
    **dict.fromkeys("“”„", '"'),
    **dict.fromkeys("‘’", "'"),
    **dict.fromkeys("⁄／", "/"),
    **dict.fromkeys("⇒➜➔➡⟶", "→"),
    "（": "(",
    "）": ")",
    "：": ":",
    "\xa0": " ",
    "İ": "i",  # `lower` would make two characters of it
}
_LOOKALIKE = re.compile(f"[{''.join(_LOOKALIKES)}]")
_WORD = re.compile(r"[^\W_]+(?:[.:][0-9]+)*")  # `10.0.0.1` is one word
_FILLER_WORDS = (
    "a an and any are as at be by does did do each every for from has have if in is it its no not of on or per that "
    "the their then this to was with"
)
_FILLER = frozenset(_FILLER_WORDS.split())
_SUFFIX = re.compile(r"(?<=\w{3})(?:ing|ies|ied|ed|es|ly|s|e|y)$")
_STEM_LENGTH = 5


def plain(markdown: str) -> str:
    """The text that a reader sees."""
    if not _MARKUP.search(markdown):
        return markdown
    # Every second part is code, in which nothing is markup.
    parts = _CODE.split(unlinked(markdown))
    return "".join(part[1:-1] if index % 2 else _unmarked(part) for index, part in enumerate(parts))


def unlinked(markdown: str) -> str:
    """The same Markdown with each link's text in its place."""
    return _LINK.sub(r"\1", markdown) if "](" in markdown else markdown


def _unmarked(text: str) -> str:
    if "<" in text:
        text = _TAG.sub(lambda tag: " " if tag[0].lower().startswith("<br") else "", text)
    if "==" in text:
        text = _HIGHLIGHT.sub(r"**\1**", text)
    if "*" in text or "_" in text:
        text = _EMPHASIS.sub(r"\2", _STRONG.sub("", text))
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return _ESCAPE.sub(r"\1", text) if "\\" in text else text


@lru_cache(maxsize=2048)
def simplify(markdown: str) -> str:
    """Plain, in lower case, with one kind of dash, quote and arrow: the form that notations are matched against."""
    text = plain(markdown)
    if not text.isascii():
        # U+FE0F only asks for the emoji form of the sign before it.
        text = _KEYCAP.sub(r"\1.", _SPACED_MINUS.sub("−", text)).replace("\ufe0f", "")
    return fold(text).strip()


def fold(text: str) -> str:
    """In lower case, with one kind of dash, quote and arrow. Every character keeps its place."""
    return (text if text.isascii() else _LOOKALIKE.sub(lambda found: _LOOKALIKES[found[0]], text)).lower()


def words(text: str) -> list[str]:
    """The words and numbers of simplified text."""
    return _WORD.findall(text)


def stems(text: str) -> list[str]:
    """The telling words of simplified text, cut so that `explains` meets `explanation`."""
    return [stem for word in words(text) if (stem := _stem(word))]


@lru_cache(maxsize=20_000)
def _stem(word: str) -> str:
    if word in _FILLER:
        return ""
    return _SUFFIX.sub("", without_accents(word))[:_STEM_LENGTH] if word.isalpha() else word


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


def balanced(markdown: str) -> str:
    """A piece cut from a line, without the half of any `**` pair that the cut split."""
    return markdown.replace("**", "", 1) if markdown.count("**") % 2 else markdown
