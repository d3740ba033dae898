"""The types of observed fields: when the text that an author typed means the value that was observed."""

import ipaddress
import re
from collections.abc import Callable
from datetime import UTC, datetime
from decimal import Decimal, InvalidOperation
from typing import NamedTuple

from rubricary.live.values import show
from rubricary.reading.yamlfile import TRUTH


class Field(NamedTuple):
    """`equal` takes the expected text and the observed value. It raises ValueError if either is not `description`."""

    description: str
    equal: Callable[[str, object], bool]


def number(text: object) -> Decimal:
    try:
        value = Decimal(str(text))
    except InvalidOperation:
        raise ValueError(text) from None
    if not value.is_finite():
        raise ValueError(text)
    return value


def _truth(text: str) -> bool:
    if text.casefold() not in TRUTH:
        raise ValueError(text)
    return TRUTH[text.casefold()]


def _host(text: str) -> object:
    try:
        return ipaddress.ip_address(text)
    except ValueError:
        return text.casefold().removesuffix(".").split()


def _attributes(name: str) -> list[tuple[str, str]]:
    """An X.509 name as OpenSSL or RFC 4514 spells it, which differ in order, spacing and quoting."""
    _, *parts = re.split(r"(?:^|[,/+]) ?([A-Za-z0-9.]{1,40}) ?=", " ".join(name.split()))
    if name and not parts:
        raise ValueError(name)
    pairs = zip(parts[::2], parts[1::2], strict=True)
    return sorted((key.upper(), value.strip(' "').replace("\\", "")) for key, value in pairs)


def _instant(text: str) -> datetime:
    try:
        moment = datetime.fromisoformat(text)
    except ValueError:
        moment = datetime.strptime(text, "%b %d %H:%M:%S %Y GMT")
    return moment.replace(tzinfo=moment.tzinfo or UTC)


def _same_time(expected: str, observed: object) -> bool:
    wanted, seen = _instant(expected), _instant(str(observed))
    return wanted == seen if ":" in expected else wanted.date() == seen.date()


def _same_data(expected: str, observed: object) -> bool:
    if isinstance(observed, bool):
        return _truth(expected) == observed
    return number(expected) == number(observed) if isinstance(observed, int | float) else expected == observed


def _by(description: str, meaning: Callable[[str], object]) -> Field:
    def equal(expected: str, observed: object) -> bool:
        return meaning(expected) == meaning(observed if isinstance(observed, str) else show(observed))

    return Field(description, equal)


TEXT = _by("text", str)
NUMBER = _by("a number", number)
FLAG = _by("true or false", _truth)
HOST = _by("a name or an address", _host)
NETWORK = _by("an address range such as 192.0.2.0/24", ipaddress.ip_network)
AS_NUMBER = _by("an AS number", lambda text: int(text.casefold().removeprefix("as")))
X509_NAME = _by("a name such as `O = Example, CN = example.com`", _attributes)
TIME = Field("a day or a time such as 2026-12-04T23:29:33Z", _same_time)
DATA = Field("JSON data", _same_data)
