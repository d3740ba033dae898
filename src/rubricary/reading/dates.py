"""Dates in any spelling."""

import datetime
import re

_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH = rf"(?P<month>(?:{'|'.join(_MONTHS)})[a-z]{{0,6}})\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_SPELLINGS = tuple(
    re.compile(rf"(?<![\w.]){pattern}(?!\d)", re.IGNORECASE)
    for pattern in (
        r"(?P<year>\d{4})[-/.‑–](?P<month>\d{1,2})[-/.‑–](?P<day>\d{1,2})",
        rf"{_DAY}\.?[ -](?:of )?{_MONTH},?[ -](?P<year>\d{{4}})",
        rf"{_MONTH} {_DAY},? (?P<year>\d{{4}})",
        r"(?P<day>\d{1,2})(?P<either>[-/.])(?P<month>\d{1,2})[-/.](?P<year>\d{4})",
    )
)


def find_date(text: str) -> str:
    """The first date: ISO where its spelling has one meaning, as typed where it has two (`03/04/2026`), else empty."""
    matches = [found for spelling in _SPELLINGS if (found := spelling.search(text))]
    if not matches:
        return ""
    found = min(matches, key=re.Match.start)
    day, name = int(found["day"]), found["month"].lower()
    month = int(name) if name.isdecimal() else _MONTHS.index(name[:3]) + 1 if name[:3] in _MONTHS else 0
    if found.groupdict().get("either") in ("-", "/") and day != month:
        if max(day, month) <= 12:
            return found[0]
        day, month = max(day, month), min(day, month)
    try:
        return datetime.date(int(found["year"]), month, day).isoformat()
    except ValueError:
        return found[0]
