"""The client of a model's OpenAI-compatible endpoint. It knows nothing of rounds or tools."""

import os
from typing import Annotated, Any, NamedTuple

import msgspec
import openai

from rubricary.live import addresses
from rubricary.live.network import Network
from rubricary.model.diagnostics import RubricaryError
from rubricary.model.settings import Redact
from rubricary.privacy import mask

Json = dict[str, Any]

_QUOTED_LENGTH = 300
# A shorter key is a stand-in such as `x` or `ollama`, and masking it would garble the answers.
_SHORTEST_KEY = 8
_HINTS = {401: " Check the key.", 404: " Check --model, and --url, which often ends in /v1."}


class NoReplyError(Exception):
    """A request gave nothing that can be used. Where that is `lasting`, no other request would fare better."""

    def __init__(self, reason: str, *, lasting: bool = False) -> None:
        super().__init__(reason)
        self.lasting = lasting


class _Function(msgspec.Struct):
    name: str


class _Call(msgspec.Struct):
    function: _Function


class _Part(msgspec.Struct):
    type: str = "text"
    text: str = ""


class _Message(msgspec.Struct):
    content: str | list[_Part] | None = None
    refusal: str | None = None
    tool_calls: list[_Call] | None = None


class _Choice(msgspec.Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(msgspec.Struct):
    choices: Annotated[list[_Choice], msgspec.Meta(min_length=1)]


class Reply(NamedTuple):
    """`raw` is all that the server sent. `seconds` leaves out the tries that failed."""

    text: str
    finish_reason: str
    seconds: float
    raw: Json

    @property
    def message(self) -> Json:
        message: Json = self.raw["choices"][0]["message"]
        return message


def key_namings(url: str, variable: str) -> tuple[str, ...]:
    """What `Access.keys` needs to send the key in this variable, if it is set, to that address alone."""
    scheme, host, port = _origin(url)
    server = f"{scheme}://{addresses.with_port(host, port)}"
    return (f"{server}={variable}",) if os.environ.get(variable, "").strip() else ()


class Endpoint:
    """The `network` gives the keys and the trusted authorities. The proxy variables apply."""

    def __init__(self, url: str, model: str, network: Network, *, timeout: float, retries: int) -> None:
        self.model, self._timeout, self._keys = model, timeout, network.keyring.masks
        real = tuple(key for key in self._keys.patterns if len(key) >= _SHORTEST_KEY)
        self.real_keys = msgspec.structs.replace(self._keys, patterns=real)
        origin = _origin(url)
        self._is_openai = origin[1] == "api.openai.com"
        # The library would send the account in its own variables to any address.
        omitted = dict.fromkeys(("Authorization", "OpenAI-Organization", "OpenAI-Project"), openai.omit)
        self._headers = omitted | network.keyring.headers[origin]
        try:
            http = openai.DefaultAsyncHttpxClient(verify=network.dialer.trust, follow_redirects=False)
        except (ValueError, ImportError) as error:
            raise RubricaryError("The proxy variables name no usable proxy. Set an http:// address.") from error
        base = url.rstrip("/").removesuffix("/chat/completions")
        self._client = openai.AsyncOpenAI(
            base_url=base, api_key="unused", timeout=timeout, max_retries=retries, http_client=http
        )

    def masked(self, text: str, rules: Redact) -> str:
        """Without the keys, which a server may echo, or anything that the corpus hides."""
        return mask(mask(text, self.real_keys), rules)

    async def aclose(self) -> None:
        await self._client.close()

    async def ask(self, messages: list[Json], **fields: Any) -> Reply:
        """A reply with words or calls. `fields`, such as `tools` or `response_format`, are sent unless `None`."""
        if self._is_openai:
            # Its reasoning models refuse the older name, which is the only one that all other servers know.
            fields["max_completion_tokens"] = fields.pop("max_tokens", None)
        request: Json = {name: value for name, value in fields.items() if value is not None}
        request |= {"model": self.model, "messages": messages, "stream": False, "extra_headers": self._headers}
        try:
            response = (await self._client.chat.completions.with_raw_response.create(**request)).http_response
        except UnicodeEncodeError as error:
            raise RubricaryError("An argument holds bytes that are no text. Give it in UTF-8.") from error
        except openai.APITimeoutError as error:
            raise NoReplyError(f"The model's server timed out after {self._timeout:g} s.") from error
        except openai.APIStatusError as error:
            status = error.status_code
            reason = f"The model's server answered HTTP {status}: {self._quoted(error.response.text)}"
            raise NoReplyError(reason + _HINTS.get(status, ""), lasting=status in _HINTS) from error
        except openai.APIConnectionError as error:
            reason = f"The connection to the model's server failed: {self._quoted(str(error.__cause__))}"
            raise NoReplyError(reason, lasting=type(error.__cause__).__name__ == "ConnectError") from error
        return self._read(response.text, response.elapsed.total_seconds())

    def _read(self, body: str, seconds: float) -> Reply:
        try:
            raw = msgspec.json.decode(body)
            choice = msgspec.convert(raw, _Completion).choices[0]
        except (msgspec.MsgspecError, RecursionError) as error:
            raise NoReplyError(f"The reply is malformed: {self._quoted(body)} is no chat completion.") from error
        message, ending = choice.message, choice.finish_reason or ""
        text = "".join(part.text for part in message.content) if isinstance(message.content, list) else message.content
        text = (text or message.refusal or "").strip()
        if ending in ("error", "content_filter"):
            raise NoReplyError(f"The model's server broke the reply off, with the reason `{ending}`.")
        if not (text or message.tool_calls):
            cause = ": the token limit was reached first. Raise --max-tokens" if ending == "length" else ""
            raise NoReplyError(f"The reply is empty{cause}.")
        return Reply(text, ending, seconds, raw)

    def _quoted(self, text: str) -> str:
        """Masked before it is cut, since a part of a key would no longer be recognised."""
        return f"“{' '.join(mask(text, self._keys).split())[:_QUOTED_LENGTH]}”"


def _origin(url: str) -> addresses.Origin:
    try:
        if "?" in url or "#" in url:
            raise ValueError("an address with no `?` or `#`")
        return addresses.origin(url)
    except ValueError as wanted:
        raise RubricaryError(f"--url must be {wanted}, such as http://localhost:11434/v1.") from None
