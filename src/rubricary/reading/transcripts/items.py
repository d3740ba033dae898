"""Typed parts of a JSON message: Anthropic's content blocks, and the `output` items of OpenAI and Open WebUI."""

from typing import Any

from rubricary.model.transcript import Role
from rubricary.reading.transcripts.details import read_reply
from rubricary.reading.transcripts.draft import Draft
from rubricary.reading.transcripts.saved import Json, SavedFile, as_list, as_object, as_text, first

_TEXT = ("text", "input_text", "output_text", "refusal", "message", "")
_REASONING = ("thinking", "reasoning", "redacted_thinking")
_MEDIA = ("image", "image_url", "input_image", "input_audio", "audio", "file", "input_file")
_BUILT_IN_RESULTS = ("results", "outputs", "output", "result", "error")


def read_content(content: Any, role: Role, line: int, file: SavedFile, draft: Draft) -> None:
    """Add a message's content: a string, or a list of strings and typed parts."""
    for part in as_list(content):
        if isinstance(part, dict):
            read_item(part, role, file.line(part, line), file, draft)
        elif role == "assistant":
            read_reply(as_text(part), draft, lambda _: line)
        else:
            draft.say(role, as_text(part), line)


def read_item(item: Json, role: Role, line: int, file: SavedFile, draft: Draft) -> None:
    kind = as_text(item.get("type"))
    if kind in _TEXT:
        read_content(first(item, "text", "content", "refusal"), role, line, file, draft)
    elif kind in _REASONING:
        draft.say("reasoning", text_of(item.get("summary") or first(item, "thinking", "content", "text")), line)
    elif kind.endswith("tool_use") or kind in ("function_call", "custom_tool_call", "tool_call"):
        read_call(item, line, draft)
    elif kind.endswith(("tool_result", "_call_output")):
        read_result(item, line, draft)
    elif kind.endswith(("_call", ":code_interpreter")):
        _read_built_in(item, kind, line, draft)
    elif kind == "document":
        source = as_object(item.get("source"))
        draft.say("source", "" if source.get("type") == "base64" else text_of(first(source, "data", "content")), line)


def read_call(call: Json, line: int, draft: Draft) -> None:
    function = as_object(first(call, "function", "custom")) or call
    arguments = as_text(first(function, "arguments", "input", "args", "parameters"))
    draft.call(as_text(function.get("name")), arguments, line, as_text(first(call, "call_id", "id")))


def read_result(result: Json, line: int, draft: Draft) -> None:
    failed = result.get("is_error") is True or result.get("status") in ("failed", "error")
    call_id = as_text(first(result, "tool_call_id", "tool_use_id", "call_id"))
    draft.result(text_of(first(result, "content", "output", "result")), line, call_id, failed=failed)


def _read_built_in(item: Json, kind: str, line: int, draft: Draft) -> None:
    """A tool that the server runs itself. One item holds the call and whatever is kept of its result."""
    name = as_text(item.get("name")) or kind.removeprefix("open_webui:").removesuffix("_call")
    arguments = as_text(first(item, "arguments", "code", "action", "queries"))
    place = draft.call(name, arguments, line, as_text(item.get("call_id")))
    result = first(item, *_BUILT_IN_RESULTS)
    failed = item.get("status") == "failed" or bool(item.get("error"))
    if result is not None or failed or (kind.endswith("search_call") and item.get("status") == "completed"):
        draft.finish(place, text_of(result), line, failed=failed)


def text_of(content: Any) -> str:
    """The words in a string or a list of parts. Data of any other shape stays JSON."""
    if not isinstance(content, list) or not all(isinstance(part, dict) and "type" in part for part in content):
        return as_text(content)
    return "\n".join(_text_of_part(part) for part in content)


def _text_of_part(part: Json) -> str:
    kind = as_text(part["type"])
    if kind in _MEDIA:
        return f"({kind.replace('_', ' ')})"
    return as_text(part["text"] if kind.endswith("text") and "text" in part else part)
