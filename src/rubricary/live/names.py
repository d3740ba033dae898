"""DNS: the records that probes ask for, and the addresses that lookups connect to."""

import asyncio
import ipaddress
import socket
from collections.abc import Mapping
from typing import Any

from rubricary.live import addresses
from rubricary.live.access import Access
from rubricary.live.addresses import Address
from rubricary.live.failure import LookupFailedError, TransientError
from rubricary.live.guard import require_outside, require_public
from rubricary.live.pacing import Pacer, once

_ADDRESS_TYPES = ("A", "AAAA")
_LOOPBACK = [ipaddress.ip_address("127.0.0.1"), ipaddress.ip_address("::1")]


class Names:
    def __init__(self, services: Mapping[str, str], access: Access, pacer: Pacer) -> None:
        self._services, self._access, self._pacer = services, access, pacer
        self._answer, self._addresses = once(self._ask_in_turn), once(self._resolve)

    async def records(self, name: str, record_type: str, service: str = "dns") -> list[str] | None:
        """The records as sorted text, or `None` if the name does not exist."""
        return await self._answer(self._services[service], name, record_type)

    async def permitted_records(self, name: str, record_type: str) -> list[str] | None:
        """As `records`, for an answer that is to be recorded."""
        if not self._access.allow_private:
            kinds = [record_type] if record_type in _ADDRESS_TYPES else _ADDRESS_TYPES
            found = [text for kind in kinds for text in await self.records(name, kind) or ()]
            require_outside(name, map(ipaddress.ip_address, found))
        return await self.records(name, record_type)

    async def permitted_addresses(self, host: str) -> list[Address]:
        """Connect to these and never to the name, which a second resolution could point elsewhere."""
        found = await self._addresses(host)
        if not found:
            raise LookupFailedError(f"The name {host} has no address.")
        self._permit(host, found)
        return found

    def _permit(self, host: str, found: list[Address]) -> None:
        if not self._access.allow_private:
            require_public(host, found)

    async def _resolve(self, host: str) -> list[Address]:
        if literal := addresses.as_address(host):
            return [literal]
        if f".{host}".endswith(".localhost"):
            return _LOOPBACK
        if self._services["resolver"]:
            found = [text for kind in _ADDRESS_TYPES for text in await self.records(host, kind, "resolver") or ()]
        else:
            found = await self._pacer.run(("DNS", ""), lambda: _ask_the_system(host))
        return [ipaddress.ip_address(text) for text in dict.fromkeys(found)]

    async def _ask_in_turn(self, server: str, name: str, record_type: str) -> list[str] | None:
        return await self._pacer.run(("DNS", server), lambda: self._ask(server, name, record_type))

    async def _ask(self, server: str, name: str, record_type: str) -> list[str] | None:
        import dns.asyncresolver
        import dns.exception
        import dns.resolver

        try:
            resolver = dns.asyncresolver.Resolver(configure=not server)
            if server:
                host, resolver.port = addresses.name_server(server)
                self._permit(f"the name server {host}", [addresses.address(host)])
                resolver.nameservers = [host]
            answer = await resolver.resolve(
                f"{name}.", record_type, raise_on_no_answer=False, lifetime=self._access.timeout
            )
        except dns.resolver.NXDOMAIN:
            return None
        except dns.exception.Timeout as error:
            raise TimeoutError from error
        except dns.resolver.NoNameservers as error:
            raise TransientError(f"The name server failed or refused to answer for {name}.") from error
        except dns.exception.DNSException as error:
            raise LookupFailedError(f"{name} cannot be looked up ({type(error).__name__}).") from error
        return sorted({_spell(record, record_type) for record in answer.rrset or ()})


def _spell(record: Any, record_type: str) -> str:
    if record_type == "TXT":
        return b"".join(record.strings).decode("utf-8", "backslashreplace")
    text: str = record.to_text().lower()
    # A lone dot is the root, as in the null MX `0 .`.
    return text if text.split()[-1] == "." else text.removesuffix(".")


async def _ask_the_system(host: str) -> list[str]:
    try:
        found = await asyncio.get_running_loop().getaddrinfo(host, None, type=socket.SOCK_STREAM)
    except socket.gaierror as error:
        failure = TransientError if error.errno == socket.EAI_AGAIN else LookupFailedError
        raise failure(f"The name {host} cannot be resolved.") from error
    return [str(address[0]) for *_, address in found]
