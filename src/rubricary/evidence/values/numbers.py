"""Long numbers, AS numbers and RFC numbers. Separators make no difference, and an answer may round."""

import re
from collections.abc import Iterator
from decimal import ROUND_DOWN, ROUND_HALF_UP, Decimal

from rubricary.evidence.values.dates import as_compact_date
from rubricary.evidence.values.terms import FIRST_DIGIT, Answer, Lookup, Mention, Scanner, mention

_NUMBER = rf"{FIRST_DIGIT}[0-9]*+(?:[,_' ][0-9]{{3}}(?![0-9])){{0,8}}(?:\.[0-9]++)?(?!\.?[0-9])"
_EXPONENT = re.compile(r"e\+?([0-9]{1,2})\b")
_LONG = re.compile(
    r"[0-9](?<![\w^].)(?<![0-9]\..)(?=[0-9,_'. ]{3})"
    r"(?:[0-9]{0,2}(?:(?P<gap>[,_' ])[0-9]{3}(?:(?P=gap)[0-9]{3}){0,7})(?![0-9])|[0-9]*+)(?:\.[0-9]++)?"
    r"(?!\.?[0-9]|[a-z]+[0-9]|e[+-][0-9])"
)
_AS_NUMBER = re.compile(
    r"as(?<![0-9a-z]..)(?P<gap>(?:n| number)?(?: is)?[ *`:#-]{0,5})(?P<n>[0-9]{1,10})(?!\w|[.,][0-9])"
)
_RFC = re.compile(r"rfc(?<![0-9a-z]...)[ *-]{0,3}([0-9]{1,5})(?![0-9])")
_SEPARATOR = re.compile("[,_' ]")
_ROUGHLY = re.compile(r"(?:about|around|roughly|approx\w*\.?|nearly|almost|over|under|some|than|[~≈])[ *$€£]*$")
_UNIT = re.compile(
    r"[*`]* ?(?:[kmgtp]i?b(?:it|ps)?|[kmg]hz|ms|(?:(?:kilo|mega|giga|tera)?(?:byte|bit)|octet"
    r"|(?:milli)?second|minute|hour|day)s)\b"
)
_RESTATES = re.compile(r"(?:\(|\bor|\bi\.e\.,?|\be\.g\.,?|\bsay|\btry)[ *`]*$")
_LEAST_DIGITS = 5
_MOST_ROUND_DIGITS = 13
_MOST_ROUNDED = 24


def _plain(written: str) -> str:
    whole, _, fraction = _SEPARATOR.sub("", written).partition(".")
    return f"{whole.lstrip('0') or '0'}.{fraction.rstrip('0')}".rstrip(".")


def _keys(found: re.Match[str]) -> Iterator[str]:
    written = found[0]
    if written.isdigit():
        yield written.lstrip("0") or "0"
        return
    if (exponent := _EXPONENT.match(found.string, found.end())) and len(written) <= _MOST_ROUNDED:
        written = f"{Decimal(_plain(written)).scaleb(int(exponent[1])):f}"
    # "80,443" may as well be a list.
    for reading in {written, *written.split(" "), *_SEPARATOR.split(written)}:
        yield (number := _plain(reading))
        if "." in number and len(number) <= _MOST_ROUNDED:
            for places in range(len(number.partition(".")[2])):
                for rounding in (ROUND_DOWN, ROUND_HALF_UP):
                    yield _plain(f"{Decimal(number).quantize(Decimal(10) ** -places, rounding):f}")


_SCANNER = Scanner(_NUMBER, _keys, reach=40)


def number_lookup(written: str) -> Lookup:
    number = _plain(written)
    whole = number.partition(".")[0]
    # No separator splits the last three digits, but rounding up may have changed them.
    last = int(whole[-3:])
    before_rounding = f"{(last - 1) % 1000:0{min(len(whole) - 1, 3)}}."
    scientific = f"{whole[0]}.{whole[1:4].rstrip('0')}"
    return Lookup(_SCANNER, number, (written, whole, whole[-3:], before_rounding, scientific))


def find_as_numbers(answer: Answer) -> Iterator[Mention]:
    for found in _AS_NUMBER.finditer(answer.lower):
        is_english = found["gap"][:1] not in ("", "n") and "number" not in found["gap"]
        if not is_english or (answer.text.startswith("AS", found.start()) and len(found["n"]) > 2):
            yield mention("AS number", found.span(), number_lookup(found["n"]))


def find_rfcs(answer: Answer) -> Iterator[Mention]:
    for found in _RFC.finditer(answer.lower):
        yield mention("RFC", found.span(), number_lookup(found[1]))


def find_long(answer: Answer) -> Iterator[Mention]:
    for found in _LONG.finditer(answer.lower):
        number = _plain(found[0])
        digits = number.replace(".", "").lstrip("0")
        if len(digits) < _LEAST_DIGITS - 1:
            continue
        is_rough = (number.endswith("0") or "." in number) and bool(_ROUGHLY.search(answer.before(found.start(), 20)))
        # Nobody writes a round figure as a long row of zeros.
        is_round = len(digits.rstrip("0")) == 1 and (len(digits) <= _MOST_ROUND_DIGITS or bool(found["gap"]))
        is_slight = (len(digits) < _LEAST_DIGITS or is_round) and not _is_measurement(found, number, answer)
        may_be_a_list = found["gap"] == " " and (found[0].count(" ") == 1 or not found[0].endswith("00"))
        doubtful = is_slight or is_rough or may_be_a_list
        yield mention("number", found.span(), number_lookup(found[0]), *as_compact_date(found[0]), doubtful=doubtful)


def _is_measurement(found: re.Match[str], number: str, answer: Answer) -> bool:
    """A figure with a unit is a claim, unless it restates another or is a factor between units: 1000, 1024, 3600."""
    if not _UNIT.match(answer.lower, found.end()) or _RESTATES.search(answer.before(found.start(), 12)):
        return False
    is_factor = len(number) == 4 and (int(number).bit_count() == 1 or int(number) % 60 == 0)
    return not is_factor and number.rstrip("0") != "1"
