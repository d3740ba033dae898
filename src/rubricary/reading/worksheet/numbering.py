"""Numbers that count a worksheet's lines, though one such line alone would seem to open with its award."""

import re

from rubricary.reading.inline import BOLD
from rubricary.reading.worksheet.entries import Entry

_BARE_NUMBER = re.compile(r"(?P<mark>[✓✔✅❌✗✘] )?(?P<n>\d{1,2})[ \t]+(?:[-:] )?")  # `3 text`, `3 - text`, `✓ 3 text`
_DOTTED_NUMBER = re.compile(rf"{BOLD}?((\d)\.(\d))[.:)]?{BOLD}?[ \t]+(?:[-:] )?")
# Bare numbers are a numbering if this many count up, and no more than this many do not.
_SHORTEST_NUMBERING, _MOST_STRAYS = 4, 2


def take_numbering(entries: list[Entry]) -> None:
    """Move each such number from its entry's text to its label."""
    _give_back_awards(entries)
    _take_bare_numbering(entries)
    _take_dotted_numbering(entries)


def _give_back_awards(entries: list[Entry]) -> None:
    """No list has an item `0.` in its middle, so there Markdown's numbers are awards: `0. It never says.`"""
    items = [entry for entry in entries if entry.block.ordinal.isdigit()]
    if any(entry.block.ordinal == "0" for entry in items[1:]):
        for entry in items:
            entry.label, entry.text = "", f"{entry.block.ordinal}. {entry.text}"


def _take_dotted_numbering(entries: list[Entry]) -> None:
    """Lines that start 1.1, 1.2, 2.1 are numbered, and not awarded so much."""
    run: list[tuple[Entry, re.Match[str]]] = []
    section, place = 1, 0
    for entry in entries:
        number = None if entry.label or entry.cells else _DOTTED_NUMBER.match(entry.text)
        if number and (int(number[2]), int(number[3])) in ((section, place + 1), (section + 1, 1)):
            section, place = int(number[2]), int(number[3])
            run.append((entry, number))
    if len(run) >= _SHORTEST_NUMBERING:
        for entry, number in run:
            entry.label, entry.text = number[1], entry.text[number.end() :]


def _take_bare_numbering(entries: list[Entry]) -> None:
    """Lines that start 1, 2, 3, 4 are numbered, even with no full stop."""
    unlabelled = (entry for entry in entries if not entry.label and not entry.cells)
    found = [(entry, number) for entry in unlabelled if (number := _BARE_NUMBER.match(entry.text))]
    run: list[tuple[Entry, re.Match[str]]] = []
    for entry, number in found:
        if int(number["n"]) == len(run) + 1:
            run.append((entry, number))
    if len(run) >= max(_SHORTEST_NUMBERING, len(found) - _MOST_STRAYS):
        for entry, number in run:
            entry.label, entry.text = number["n"], (number["mark"] or "") + entry.text[number.end() :]
