"""Who registered an address, from the RDAP server that IANA's bootstrap file names (RFC 9224)."""

from __future__ import annotations

import ipaddress
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar

from rubricary.live.addresses import Address
from rubricary.live.fields import TEXT
from rubricary.live.kinds.query import AddressQuery

if TYPE_CHECKING:
    from rubricary.live.network import Network


class Rdap(AddressQuery, frozen=True):
    FIELDS: ClassVar = {"handle": TEXT, "name": TEXT, "registrant": TEXT}

    async def about(self, address: Address, network: Network) -> dict[str, list[Any]]:
        bootstrap = await network.web.document(f"{network.services['rdap']}/ipv{address.version}.json")
        server = _server_for(address, bootstrap.json()["services"])
        if not server:
            return {}
        reply = await network.web.document(f"{server.rstrip('/')}/ip/{address}", accept="application/rdap+json")
        if reply.status == 404:
            return {}
        block = reply.json()
        if block.get("objectClassName") != "ip network" and "startAddress" not in block:
            raise ValueError("not a network")
        named = {key: [str(block[key])] for key in ("handle", "name") if block.get(key)}
        return named | {"registrant": list(_registrants(block))}


def _server_for(address: Address, services: list[list[list[str]]]) -> str:
    """The longest matching prefix wins, and https before http."""
    candidates = [
        (block.prefixlen, url.startswith("https:"), url)
        for prefixes, urls in services
        for block in map(ipaddress.ip_network, prefixes)
        if address in block
        for url in urls
    ]
    return max(candidates)[2] if candidates else ""


def _registrants(parent: dict[str, Any]) -> Iterator[str]:
    for entity in parent.get("entities") or ():
        if "registrant" in (entity.get("roles") or ()) and entity.get("vcardArray"):
            yield from (str(line[3]) for line in entity["vcardArray"][1] if line[0] == "fn")
        yield from _registrants(entity)
