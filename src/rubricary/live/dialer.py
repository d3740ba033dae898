"""The only door to a TCP connection: each one goes to an address that the guard has passed."""

import asyncio
import ssl
from collections.abc import Awaitable, Callable
from typing import TypeVar

import httpx

from rubricary.live.access import Access
from rubricary.live.failure import LookupFailedError, TransientError
from rubricary.live.names import Names
from rubricary.live.pacing import Pacer
from rubricary.model.diagnostics import RubricaryError

Result = TypeVar("Result")

# OpenSSL's verification codes. Its own wording changes between versions, which would read as drift.
_PROBLEMS = {9: "not yet valid", 10: "expired", 18: "self-signed", 62: "wrong host", 64: "wrong host"}


class NotConnectedError(Exception):
    """Nothing was sent, so the host's next address can be tried."""


class Dialer:
    def __init__(self, access: Access, names: Names, pacer: Pacer) -> None:
        self._names, self._pacer, self._timeout = names, pacer, access.timeout
        self.trust = httpx.create_ssl_context()
        try:
            if access.ca_file:
                self.trust.load_verify_locations(access.ca_file)
        except OSError as error:
            raise RubricaryError(f"{access.ca_file} cannot be read as PEM certificates. Check --ca-file.") from error

    async def dial(self, host: str, port: int, talk: Callable[[str, float], Awaitable[Result]]) -> Result:
        """Run `talk` with an address of the host and the seconds that it has to connect."""
        found = await self._names.permitted_addresses(host)
        # Either family may be out of reach, so the few that are tried hold both.
        by_family = [[address for address in found if address.version == version] for version in (4, 6)]
        chosen = [str(family[index]) for index in range(2) for family in by_family if index < len(family)]

        async def attempt() -> Result:
            for address in chosen:
                try:
                    return await talk(address, self._timeout if len(chosen) == 1 else self._timeout / 3)
                except NotConnectedError:
                    continue
            raise TransientError(f"No connection to {host} on port {port}.")

        return await self._pacer.run((host, port), attempt)

    async def certificate(self, host: str, port: int) -> tuple[bytes, str | None]:
        """The server's certificate in DER, and what is wrong with it, if anything."""

        async def fetch(address: str, patience: float) -> tuple[bytes, str | None]:
            try:
                return await _handshake(address, port, host, self.trust, patience), None
            except ssl.SSLCertVerificationError as error:
                # Only to read the certificate: nothing is ever sent over such a connection.
                trusting = httpx.create_ssl_context(verify=False)
                return await _handshake(address, port, host, trusting, patience), certificate_problem(error)

        return await self.dial(host, port, fetch)


def certificate_problem(error: ssl.SSLCertVerificationError) -> str:
    return _PROBLEMS.get(error.verify_code, "untrusted")


async def _handshake(address: str, port: int, host: str, context: ssl.SSLContext, patience: float) -> bytes:
    try:
        async with asyncio.timeout(patience):
            _, stream = await asyncio.open_connection(address, port)
    except OSError as error:
        raise NotConnectedError from error
    try:
        await stream.start_tls(context, server_hostname=host)
        encoded: bytes = stream.get_extra_info("ssl_object").getpeercert(binary_form=True)
        return encoded
    except ssl.SSLCertVerificationError:
        raise
    except OSError as error:
        raise LookupFailedError(f"The TLS handshake with {host} on port {port} failed.") from error
    finally:
        stream.transport.abort()
