"""Dates in any spelling."""

import datetime
import re

MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_MONTH_NUMBERS = {name: number for number, name in enumerate(MONTHS, 1)}
_MONTH = rf"(?P<month>(?:{'|'.join(MONTHS)})[a-z]{{0,6}})\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>\d{4})"
_SPELLINGS = tuple(
    re.compile(rf"(?<![\w.]){spelling}(?!\d)", re.IGNORECASE)
    for spelling in (
        rf"{_YEAR}[-/.‑–](?P<month>\d{{1,2}})[-/.‑–](?P<day>\d{{1,2}})",  # 2026-03-04
        rf"{_DAY}\.?[ -](?:of )?{_MONTH},?[ -]{_YEAR}",  # 4th of March 2026
        rf"{_MONTH} {_DAY},? {_YEAR}",  # Mar 4, 2026
        rf"(?P<day>\d{{1,2}})(?P<separator>[-/.])(?P<month>\d{{1,2}})[-/.]{_YEAR}",  # 4.3.2026, 04/03/2026
    )
)


def find_date(text: str) -> str:
    """The first date: ISO where its spelling has one meaning, as typed where it has two (`03/04/2026`), else empty."""
    matches = [found for spelling in _SPELLINGS if (found := spelling.search(text))]
    return _as_iso(min(matches, key=re.Match.start)) if matches else ""


def _as_iso(found: re.Match[str]) -> str:
    day, name = int(found["day"]), found["month"].lower()
    month = int(name) if name.isdecimal() else _MONTH_NUMBERS.get(name[:3], 0)
    # Those who write dots put the day first.
    if found.groupdict().get("separator") in ("-", "/") and day != month:
        if max(day, month) <= len(MONTHS):
            return found[0]
        day, month = max(day, month), min(day, month)
    try:
        return datetime.date(int(found["year"]), month, day).isoformat()
    except ValueError:
        return found[0]


def is_iso(date: str) -> bool:
    return bool(re.fullmatch(r"\d{4}-\d\d-\d\d", date))
