"""The outside services, whose addresses corpus.yml can change under `live.services`."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

from rubricary.live import addresses
from rubricary.reading.yamlfile import suggestion

_IANA = "https://www.iana.org/assignments"


class Service(NamedTuple):
    default: str
    parse: Callable[[str], object] = addresses.origin


# An empty name server is the system's own.
SERVICES = {
    "dns": Service("", addresses.name_server),
    "resolver": Service("", addresses.name_server),
    "asn": Service("asn.cymru.com", addresses.host),
    "rdap": Service("https://data.iana.org/rdap"),
    "hsts_preload": Service("https://hstspreload.org/api/v2/status"),
    "rfc": Service("https://www.rfc-editor.org/rfc"),
    "special_purpose_v4": Service(f"{_IANA}/iana-ipv4-special-registry/iana-ipv4-special-registry-1.csv"),
    "special_purpose_v6": Service(f"{_IANA}/iana-ipv6-special-registry/iana-ipv6-special-registry-1.csv"),
}


def service_faults(chosen: Mapping[str, str]) -> Iterator[tuple[str, str, str]]:
    """The name, message and fix of each wrong entry."""
    for name, value in chosen.items():
        if name not in SERVICES:
            yield name, f"`{name}` is not a service.", suggestion(name, SERVICES)
            continue
        try:
            SERVICES[name].parse(value)
        except ValueError as wanted:
            yield name, f"The service `{name}` must be {wanted}.", "Correct it, or remove it to use the default."
