"""One line of Markdown as plain text, and as words to compare."""

import html
import re
import unicodedata
from functools import lru_cache

# Stands where bold text starts or ends: graders use bold to set a mark apart.
BOLD = "¦"

_MARKUP = re.compile(r"[`*_\[<&\\~]")
_CODE = re.compile(r"(`[^`]{1,2000}`)")
_LINK = re.compile(r"!?\[([^\[\]]{0,500})\]\((?![\d.,/ ]*(?:pts?|points?)?\))[^()\s]{0,2000}(?: \"[^\"]{0,200}\")?\)")
_TAG = re.compile(
    r"</?(?:b|i|u|em|strong|span|sub|sup|code|mark|font|small|summary|details|aside|br)\b[^<>]{0,200}>", re.I
)
_STRONG = re.compile(r"\*\*+|(?<![\w_])__(?=[^\W_])|(?<=[^\s_])__(?![\w_/])")
_EMPHASIS = re.compile(r"(?<![\w*\\])([*_])(?=[^\s*_/])([^*_]{1,500})(?<=\S)\1(?![\w*])")
_ESCAPE = re.compile(r"\\([!-/:-@\[-`{-~])")
_ENTITY = re.compile(r"&#?\w{1,10};")
_LOOKALIKES = {"−": "-", "–": "-", "—": "-", "‒": "-", "‐": "-", "‑": "-", "―": "-", "－": "-", "﹣": "-", "\xa0": " "}
_LOOKALIKES |= {"“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "\ufe0f": "", "⁄": "/", "／": "/", "İ": "i"}
_LOOKALIKES |= {"⇒": "→", "➜": "→", "➔": "→", "➡": "→", "⟶": "→", "（": "(", "）": ")", "：": ":"}
_LOOKALIKE = re.compile(f"[{''.join(_LOOKALIKES)}]")
_WORD = re.compile(r"[^\W_]+(?:[.:][0-9]+)*")
_FILLER = frozenset(
    "a an and any are as at be by does did do each every for from has have if in is it its no not of on or per that "
    "the their then this to was with".split()
)
_SUFFIX = re.compile(r"(?<=\w{3})(?:ing|ies|ied|ed|es|ly|s|e|y)$")


def plain(markdown: str, bold: str = "") -> str:
    """The text that a reader sees, with `bold` in the place of each `**`."""
    if not _MARKUP.search(markdown):
        return markdown
    markdown = unlinked(markdown)
    parts = _CODE.split(markdown) if "`" in markdown else [markdown]
    return "".join(part[1:-1] if index % 2 else _unmarked(part, bold) for index, part in enumerate(parts))


def unlinked(markdown: str) -> str:
    """The same Markdown with each link's text in its place."""
    return _LINK.sub(r"\1", markdown) if "](" in markdown else markdown


def _unmarked(text: str, bold: str) -> str:
    if "<" in text:
        text = _TAG.sub(lambda tag: " " if tag[0].lower().startswith("<br") else "", text)
    if "*" in text or "_" in text:
        text = _EMPHASIS.sub(r"\2", _STRONG.sub(bold, text))
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return _ESCAPE.sub(r"\1", text) if "\\" in text else text


def simplify(markdown: str, bold: str = "") -> str:
    """Plain, in lower case, with one kind of dash, quote and arrow: the form that notations are matched against."""
    text = plain(markdown, bold)
    text = re.sub(r"(?<![\d½] )(?<![\w)])− (?=\d)", "−", text) if "− " in text else text
    text = re.sub("(\\d)\ufe0f?\u20e3", r"\1.", text) if "\u20e3" in text else text
    return (text if text.isascii() else _LOOKALIKE.sub(lambda found: _LOOKALIKES[found[0]], text)).lower().strip()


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
    return _SUFFIX.sub("", without_accents(word))[:5] if word.isalpha() else word


def without_accents(text: str) -> str:
    if text.isascii():
        return text
    return "".join(letter for letter in unicodedata.normalize("NFKD", text) if not unicodedata.combining(letter))


def balanced(markdown: str) -> str:
    """A piece cut from a line, without the half of any `**` pair that the cut split."""
    return markdown.replace("**", "", 1) if markdown.count("**") % 2 else markdown
