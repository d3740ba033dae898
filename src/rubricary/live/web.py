"""HTTP for probes. It uses a bare transport: no proxy, cookie or redirect can get round the guard."""

import ssl
import zlib
from contextlib import aclosing, suppress
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple

import httpx
import msgspec

from rubricary import __version__
from rubricary.live import addresses
from rubricary.live.dialer import Dialer, NotConnectedError, certificate_problem
from rubricary.live.failure import LookupFailedError, TransientError
from rubricary.live.keyring import Keyring
from rubricary.live.pacing import once

MOST_BYTES = 5_000_000
MOST_REDIRECTS = 5
_REDIRECTS = (301, 302, 303, 307, 308)


class Reply(NamedTuple):
    host: str
    status: int
    headers: httpx.Headers
    body: bytes
    charset: str

    def text(self) -> str:
        """The body of a success. Any other body is an error page, and no answer."""
        if not 200 <= self.status < 300:
            hint = " If it needs a key, pass --key." if self.status in (401, 403) else ""
            raise LookupFailedError(f"{self.host} answered HTTP {self.status}.{hint}")
        for encoding in ("utf-8-sig", self.charset):
            with suppress(UnicodeError, LookupError):
                return self.body.decode(encoding)
        return self.body.decode("latin-1")

    def json(self) -> Any:
        try:
            return msgspec.json.decode(self.text())
        except msgspec.DecodeError as error:
            raise LookupFailedError(f"The reply from {self.host} is not valid JSON.") from error


class _Request(NamedTuple):
    url: str
    method: str = "GET"
    accept: str = "*/*"
    body: str | None = None
    with_key: bool = False
    wants_body: bool = True
    wants_errors: bool = False


class Web:
    def __init__(self, dialer: Dialer, keyring: Keyring) -> None:
        self._dialer, self._keyring = dialer, keyring
        self._follow_once = once(self._follow)

    async def headers(self, url: str, *, follow_redirects: bool = False) -> Reply:
        """A GET whose body is left unread. Servers may answer a HEAD differently."""
        request = _Request(url, wants_body=False)
        return await (self._follow(request) if follow_redirects else self._send(request))

    async def document(self, url: str, *, accept: str = "*/*", with_key: bool = False) -> Reply:
        """A GET that follows redirects, and is made once however many probes need it."""
        return await self._follow_once(_Request(url, accept=accept, with_key=with_key))

    async def call(self, method: str, url: str, body: str | None = None, *, wants_errors: bool = False) -> Reply:
        """With `wants_errors`, any status but 429 is a reply with its body: a model is told why its call failed."""
        return await self._send(_Request(url, method, body=body, with_key=True, wants_errors=wants_errors))

    async def _follow(self, request: _Request) -> Reply:
        for _ in range(MOST_REDIRECTS + 1):
            reply = await self._send(request)
            if reply.status not in _REDIRECTS or "location" not in reply.headers:
                return reply
            try:
                url = str(httpx.URL(request.url).join(reply.headers["location"]))
                same_origin = addresses.origin(url) == addresses.origin(request.url)
            except (ValueError, httpx.InvalidURL) as error:
                raise LookupFailedError(
                    f"{reply.host} redirected to something that is no plain web address."
                ) from error
            # Once the chain has left its origin, a stranger chooses where it goes next.
            request = request._replace(url=url, with_key=request.with_key and same_origin)
        raise LookupFailedError(f"More than {MOST_REDIRECTS} redirects.")

    async def _send(self, request: _Request) -> Reply:
        origin = _, host, port = addresses.origin(request.url)
        url = httpx.URL(request.url).copy_with(host=host)
        headers = {
            "Host": url.netloc.decode(),
            "User-Agent": f"rubricary/{__version__}",
            "Accept": request.accept,
            "Accept-Encoding": "gzip",
            **({} if request.body is None else {"Content-Type": "application/json"}),
            **(self._keyring.headers[origin] if request.with_key else {}),
        }

        async def talk(address: str, patience: float) -> Reply:
            extensions = {"sni_hostname": host, "timeout": {"connect": patience}}
            pinned = url.copy_with(host=address)
            outgoing = httpx.Request(
                request.method, pinned, headers=headers, content=request.body, extensions=extensions
            )
            try:
                return await self._exchange(host, outgoing, request)
            except (httpx.TransportError, OSError) as error:
                raise _explain(error, host, request.method) from error

        return await self._dialer.dial(host, port, talk)

    async def _exchange(self, host: str, outgoing: httpx.Request, request: _Request) -> Reply:
        # One transport a request: a pool is keyed by address, and would reuse one name's TLS session for another.
        transport = httpx.AsyncHTTPTransport(verify=self._dialer.trust)
        async with transport, aclosing(await transport.handle_async_request(outgoing)) as response:
            if not request.wants_errors or response.status_code == 429:
                _require_service(host, response, request.method)
            is_wanted = request.wants_errors or (request.wants_body and response.is_success)
            body = await _read(host, response) if is_wanted else b""
            return Reply(host, response.status_code, response.headers, body, response.charset_encoding or "latin-1")


def _require_service(host: str, response: httpx.Response, method: str) -> None:
    """A busy or broken server says nothing about the truth. A POST is repeated only where it was turned away."""
    status, wait = response.status_code, retry_after(response.headers.get("retry-after", ""))
    if status in (408, 429) or status >= 500 or (status >= 400 and wait is not None):
        reason = f"{host} answered HTTP {status}."
        raise TransientError(reason, wait) if method == "GET" or status == 429 else LookupFailedError(reason)


def retry_after(header: str) -> float | None:
    """Seconds from now, given seconds or an HTTP date."""
    if header.isascii() and header.isdigit():
        return float(header)
    try:
        moment = parsedate_to_datetime(header)
    except (ValueError, OverflowError):
        return None
    return max((moment.replace(tzinfo=moment.tzinfo or UTC) - datetime.now(UTC)).total_seconds(), 0)


async def _read(host: str, response: httpx.Response) -> bytes:
    """The body, capped both as sent and as unpacked."""
    too_long = LookupFailedError(f"The reply from {host} is over {MOST_BYTES / 1e6:g} MB.")
    received = bytearray()
    async for chunk in response.aiter_raw():
        received += chunk
        if len(received) > MOST_BYTES:
            raise too_long
    if response.headers.get("content-encoding", "").lower() != "gzip":
        return bytes(received)
    unpacker = zlib.decompressobj(wbits=31)
    body = unpacker.decompress(received, MOST_BYTES)
    if not unpacker.eof:
        raise too_long if len(body) == MOST_BYTES else LookupFailedError(f"The reply from {host} is cut short.")
    return body


def _explain(error: BaseException, host: str, method: str) -> Exception:
    cause: BaseException | None = error
    while cause and not isinstance(cause, ssl.SSLError):
        cause = cause.__cause__ or cause.__context__
    if isinstance(cause, ssl.SSLCertVerificationError):
        problem = certificate_problem(cause)
        hint = " For a private authority, pass --ca-file." if problem in ("untrusted", "self-signed") else ""
        return LookupFailedError(f"The certificate of {host} is not valid: {problem}.{hint}")
    if isinstance(error, httpx.ConnectError) and cause:
        return LookupFailedError(f"The TLS handshake with {host} failed.")
    if isinstance(error, httpx.ConnectError | httpx.ConnectTimeout):
        return NotConnectedError()
    failure = TransientError if method == "GET" else LookupFailedError
    return failure(f"The reply from {host} is malformed or cut short.")
