"""Badges: a label and a score, as a small static SVG."""

import re
import unicodedata
from fractions import Fraction
from html import escape

from rubricary.site.shades import shade

# By shade. Each is dark enough for white text.
_COLOURS = {"none": "#6b7280", "0": "#b42318", "1": "#b54708", "2": "#8a6100", "3": "#3f7d20", "4": "#0b7a5c"}
_NOT_IN_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_PADDING = 12


def badge(label: str, value: str, share: Fraction | None) -> str:
    left, right = _width(label), _width(value)
    label, value = (escape(_NOT_IN_XML.sub("\ufffd", text)) for text in (label, value))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{left + right}" height="20" role="img" '
        f'aria-label="{label}: {value}"><title>{label}: {value}</title>'
        f'<rect width="{left + right}" height="20" rx="3" fill="{_COLOURS[shade(share)]}"/>'
        f'<path d="M3 0H{left}V20H3a3 3 0 0 1-3-3V3a3 3 0 0 1 3-3" fill="#3b4252"/>'
        '<g fill="#fff" font-family="Verdana,DejaVu Sans,sans-serif" font-size="11">'
        f"{_text(label, 0, left)}{_text(value, left, right)}</g></svg>\n"
    )


def _text(text: str, start: int, width: int) -> str:
    fit = f'textLength="{width - _PADDING}" lengthAdjust="spacingAndGlyphs"'
    return f'<text x="{start + _PADDING // 2}" y="14" {fit}>{text}</text>'


def _width(text: str) -> int:
    """A guess, since the reader's font is unknown; `textLength` makes the text fit it."""
    return _PADDING + sum(
        4 if letter in " .,:/()iljtfr-" else 11 if letter in "mwMW%" or _is_wide(letter) else 7 for letter in text
    )


def _is_wide(letter: str) -> bool:
    return not letter.isascii() and unicodedata.east_asian_width(letter) in "WF"
