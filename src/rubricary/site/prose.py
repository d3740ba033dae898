"""Markdown to HTML in which nothing that an author or a model wrote can run, or load from another host."""

import html
import re
from collections.abc import Callable
from urllib.parse import quote, unquote

import pyromark
from markupsafe import Markup

from rubricary.model.settings import Redact
from rubricary.model.value import Value
from rubricary.reading.redaction import redact

# The renderer passes raw HTML through, so it is never shown a `<` that could open a tag. This noncharacter stands in.
_LESS_THAN = "\ufdd0"
_NOT_AN_AUTOLINK = re.compile(r"<(?!https?://[^\s<>]{1,2000}>)")
_BRACKETED_TARGET = re.compile(r"\]\(<([^<>\n]{1,500})>")
_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH

# From here on every tag is the renderer's own, so its spelling is known.
_TAG = re.compile(r"(<[^>]*>)")
_LINK = re.compile(r'<a href="([^"]*)"[^>]*>(.*?)</a>', re.DOTALL)
_IMAGE = re.compile(r'<img src="([^"]*)" alt="([^"]*)"[^>]*>')
_HEADING = re.compile(r"<h([1-6])>(.*?)</h\1>", re.DOTALL)
_ELSEWHERE = re.compile(r"https?://|mailto:", re.IGNORECASE)


class Rules(Value, frozen=True):
    """How one text joins its page.

    `locate` gives the address of a relative link, or `None`; `heading` gives the markup for a level and a title;
    `annotate` turns plain text outside links and code into markup.
    """

    locate: Callable[[str], str | None]
    heading: Callable[[int, Markup], str]
    redact: Redact = Redact()
    annotate: Callable[[str], str] | None = None


def block(text: str, rules: Rules) -> Markup:
    """Paragraphs, lists, tables and code."""
    if not text:
        return Markup()
    guarded = "<" in text
    if guarded:
        text = _BRACKETED_TARGET.sub(lambda target: "](" + quote(target[1], safe="/:#?&=%"), text)
        text = _NOT_AN_AUTOLINK.sub(_LESS_THAN, text)
    markup = pyromark.html(text.encode("utf-8", "replace").decode(), options=_OPTIONS)
    if "<img " in markup or "<a " in markup:
        markup = _vet_links(markup, rules)
    if guarded or rules.annotate or rules.redact.patterns:
        markup = _rewrite_text(markup, rules)
    if "</h" in markup:
        markup = _HEADING.sub(lambda found: rules.heading(int(found[1]), Markup(found[2])), markup)
    if "<table>" in markup:
        markup = markup.replace("<table>", '<div class="rb-scroll" tabindex="0"><table class="rb-table">')
        markup = markup.replace("</table>", "</table></div>")
    return Markup(markup)


def inline(text: str, rules: Rules) -> Markup:
    """One line, in which a leading `1.`, `-` or `#` is only text."""
    # A first word keeps the line from being taken for any other kind of block.
    markup = str(block("x " + " ".join(text.split()), rules))
    return Markup(markup.removeprefix("<p>x").removesuffix("</p>\n").lstrip())


def slug(title: str) -> str:
    """The anchor that GitHub gives a heading, which is what authors' links expect."""
    return re.sub(r"[^\w\- ]", "", title.strip().lower()).replace(" ", "-")


def _vet_links(markup: str, rules: Rules) -> str:
    def target(escaped: str) -> tuple[str | None, bool]:
        href = html.unescape(escaped).replace(quote(_LESS_THAN), "%3C")
        if redact(unquote(href), rules.redact) != unquote(href):
            return None, False
        return (href, True) if _ELSEWHERE.match(href) else (rules.locate(href), False)

    def link(found: re.Match[str]) -> str:
        href, _ = target(found[1])
        label = _IMAGE.sub(lambda inner: image(inner, within_link=True), found[2])
        return label if href is None else f'<a href="{html.escape(href)}">{label or html.escape(href)}</a>'

    def image(found: re.Match[str], *, within_link: bool = False) -> str:
        href, elsewhere = target(found[1])
        label = html.escape(redact(html.unescape(found[2]).replace(_LESS_THAN, "<"), rules.redact))
        if href is None or (elsewhere and within_link):
            return label
        if elsewhere:
            return f'<a href="{html.escape(href)}">{label or "Image"} (on another site)</a>'
        return f'<img loading="lazy" src="{html.escape(href)}" alt="{label}">'

    return _IMAGE.sub(image, _LINK.sub(link, markup))


def _rewrite_text(markup: str, rules: Rules) -> str:
    """Restore `<` as text, redact what escapes had hidden from the patterns, and annotate."""
    pieces = _TAG.split(markup)
    in_code = in_link = False
    for index, piece in enumerate(pieces):
        if index % 2:
            in_code = piece.startswith("<code") or (in_code and piece != "</code>")
            in_link = piece.startswith("<a ") or (in_link and piece != "</a>")
            if piece.startswith("<code "):
                pieces[index] = "<code>"
        elif piece and piece != "\n":
            text = html.unescape(piece if in_code else piece.replace("\\" + _LESS_THAN, _LESS_THAN))
            text = redact(text.replace(_LESS_THAN, "<"), rules.redact)
            pieces[index] = rules.annotate(text) if rules.annotate and not (in_code or in_link) else html.escape(text)
    return "".join(pieces)
