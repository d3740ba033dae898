"""One prompt's conversation: ask, run the calls, and ask again until there is an answer."""

from dataclasses import asdict, dataclass
from typing import Literal

from recording import smollm2, toolbox
from recording.endpoint import Endpoint
from recording.toolbox import Json


@dataclass(frozen=True)
class Options:
    system_prompt: str
    tool_format: Literal["native", "smollm2"]
    max_tokens: int
    max_turns: int


@dataclass(frozen=True)
class Question:
    prompt: str
    tools: tuple[str, ...]


def heading(endpoint: Endpoint, options: Options) -> Json:
    """What all the transcripts of one round have in common."""
    return {"model": endpoint.model, "settings": {"temperature": 0, **asdict(options)}}


def record(endpoint: Endpoint, options: Options, question: Question) -> Json:
    """The whole transcript, ready to save."""
    chat = _Chat(endpoint, options, question)
    if not chat.use_tools():
        chat.ask([])
    return heading(endpoint, options) | {
        "tools": chat.tools,
        "messages": chat.messages,
        "raw_replies": chat.raw_replies,
    }


class _Chat:
    def __init__(self, endpoint: Endpoint, options: Options, question: Question) -> None:
        self.endpoint = endpoint
        self.options = options
        self.offered = question.tools
        self.tools = toolbox.definitions(question.tools)
        self.native = options.tool_format == "native"
        self.messages: list[Json] = [
            {"role": "system", "content": options.system_prompt},
            {"role": "user", "content": question.prompt},
        ]
        self.raw_replies: list[Json] = []

    def use_tools(self) -> bool:
        """Run calls until the model answers (True), or repeats itself, stalls or uses up its turns (False)."""
        made: set[tuple[str, str]] = set()
        for _ in range(self.options.max_turns):
            reply = self.ask(self.tools)
            if not reply.get("tool_calls"):
                return self.native or smollm2.is_answer(reply)
            calls = {self._run(call) for call in reply["tool_calls"]}
            if calls <= made:
                break
            made |= calls
        return False

    def ask(self, tools: list[Json]) -> Json:
        if self.native:
            choice = self.endpoint.complete(self.messages, tools, self.options.max_tokens)
        else:
            choice = self.endpoint.complete(smollm2.render(self.messages, tools), [], self.options.max_tokens)
        self.raw_replies.append(choice)
        reply: Json = {"role": "assistant", **choice["message"]}
        if tools and not self.native:
            reply = smollm2.read(reply, len(self.raw_replies))
        self.messages.append(reply)
        return reply

    def _run(self, call: Json) -> tuple[str, str]:
        name, arguments = call["function"]["name"], call["function"]["arguments"]
        result = toolbox.run(name, arguments, self.offered)
        self.messages.append({"role": "tool", "tool_call_id": call["id"], "content": result})
        return name, arguments
