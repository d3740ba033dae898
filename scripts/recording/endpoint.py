"""One request to an OpenAI-compatible chat endpoint."""

from dataclasses import dataclass

import httpx
import msgspec

from recording.toolbox import Json


class RecordingError(Exception):
    """Recording cannot go on. Transcripts that are already saved stay."""


class _Function(msgspec.Struct):
    name: str
    arguments: str


class _Call(msgspec.Struct):
    id: str
    function: _Function


class _Message(msgspec.Struct):
    content: str | None = None
    tool_calls: list[_Call] | None = None


@dataclass(frozen=True)
class Endpoint:
    client: httpx.Client
    url: str
    model: str

    def complete(self, messages: list[Json], tools: list[Json], max_tokens: int) -> Json:
        """The reply's first choice, as the server sent it."""
        request = {"model": self.model, "messages": messages, "temperature": 0, "max_tokens": max_tokens}
        address = f"{self.url.rstrip('/')}/chat/completions"
        try:
            response = self.client.post(address, json=request | ({"tools": tools} if tools else {}))
        except (httpx.HTTPError, httpx.InvalidURL) as error:
            raise RecordingError(f"no reply from {address}: {error}") from error
        if not response.is_success:
            raise RecordingError(f"{address} answered {response.status_code}: {response.text[:300]!r}")
        try:
            choice: Json = response.json()["choices"][0]
            msgspec.convert(choice["message"], _Message)
        except (ValueError, LookupError, TypeError) as error:
            raise RecordingError(f"{address} sent no chat completion: {response.text[:300]!r}") from error
        return choice
