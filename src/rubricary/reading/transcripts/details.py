"""The `<details>` and `<think>` blocks inside a reply, as Open WebUI up to 0.9 and its plugins write them."""

import html
import re
from collections.abc import Callable

from rubricary.reading.transcripts.draft import Draft
from rubricary.reading.transcripts.positions import Fences, unfenced
from rubricary.reading.transcripts.saved import as_object, as_text, loads, objects

_OPENING = re.compile(
    r"<details\s[^>]{0,200}?\btype=[\"'](?P<type>tool_calls|reasoning|code_interpreter)[\"']"
    r"|<(?P<tag>think|thinking)>"
    # A plugin's own block says what it is in its summary alone.
    r"|<details>\s*<summary>(?P<plugin>[^<\n]{0,30}\b"
    r"(?i:(?:execut|call|running|used)\w* tool|tool (?:call|result|output|exec))[^<\n]{0,100})</summary>"
)
_ATTRIBUTE = re.compile(r"""\s*([\w-]+)=(?:"([^"]*)"|'([^']*)')""")
_SUMMARY = re.compile(r"\s*>\s*(?:<summary>[^\n]{0,300}?</summary>)?")
_PLUGIN_TOOL = re.compile(r"(?i)(result|output)?: \W{0,2}([\w./-]+)\W*$")
_CLOSING = "</details>"
_QUOTE_MARK = re.compile(r"^> ?", re.MULTILINE)
_ENTITIES = (("&quot;", '"'), ("&#x27;", "'"), ("&lt;", "<"), ("&gt;", ">"))


def read_reply(text: str, draft: Draft, line_at: Callable[[int], int], start: int = 0, stop: str = "") -> int:
    """Add the reply that begins at `start`, and return where it ends: at the first match of `stop` outside a block."""
    fences, landmarks = Fences(text), "<details|<think" + (stop and f"|{stop}")
    end = fences.find(landmarks, start)
    while text.startswith("<", end):
        if (opening := _OPENING.match(text, end)) and _is_markup(opening, start):
            _say(text, start, end, draft, line_at)
            start = _read_block(opening, draft, line_at)
        end = fences.find(landmarks, max(start, end + 1))
    _say(text, start, end, draft, line_at)
    return end


def _is_markup(opening: re.Match[str], start: int) -> bool:
    """Whether a tag is meant, not mentioned: `<think>` comes before any words, and no tag follows a backtick."""
    text, at = opening.string, opening.start()
    return at - start < 10 and not text[start:at].strip() if opening["tag"] else text[at - 1 : at] != "`"


def _say(text: str, start: int, end: int, draft: Draft, line_at: Callable[[int], int]) -> None:
    words = text[start:end]
    if bare := words.lstrip():
        draft.say("assistant", words, line_at(end - len(bare)))


def _read_block(opening: re.Match[str], draft: Draft, line_at: Callable[[int], int]) -> int:
    """Add one block, and return where it ends."""
    text, line = opening.string, line_at(opening.start())
    if opening["tag"]:
        body, end = _up_to(f"</{opening['tag']}>", text, opening.end())
        draft.say("reasoning", text[opening.end() :] if body is None else body, line)
        return end
    attributes, start = ({}, opening.end()) if opening["plugin"] else _read_tag(opening, draft, line)
    # Old releases do not escape a body, so it may hold the closing tag: once for each that its results have.
    for _ in range(attributes.get("results", "").count(_CLOSING)):
        start = _up_to(_CLOSING, text, start)[1]
    is_quoted = opening["type"] == "reasoning" and text.startswith("\n>", start)
    body, end = _up_to(f"\n{_CLOSING}" if is_quoted else _CLOSING, text, start)
    if body is None:
        draft.damage.append((line, "The file stops inside a <details> block."))
    if opening["plugin"]:
        _add_plugin_block(opening["plugin"], body or "", draft, line)
    elif opening["type"] == "tool_calls":
        _add_calls(attributes, body or "", draft, line, line_at(text.find(body or "", start)))
    elif opening["type"] == "code_interpreter":
        place = draft.call("code_interpreter", body or "", line)
        if "output" in attributes:
            draft.finish(place, _decoded(attributes["output"]), line)
    else:
        words = text[start:].strip() if body is None else body
        draft.say("reasoning", _QUOTE_MARK.sub("", _unescape(words) if words.startswith("&gt;") else words), line)
    return end


def _read_tag(opening: re.Match[str], draft: Draft, line: int) -> tuple[dict[str, str], int]:
    """The attributes, and where the body starts."""
    text, position = opening.string, opening.start() + len("<details")
    attributes = {}
    while attribute := _ATTRIBUTE.match(text, position):
        attributes[attribute[1]] = _unescape(attribute[2] or attribute[3] or "")
        position = attribute.end()
    if summary := _SUMMARY.match(text, position):
        return attributes, summary.end()
    if text.find(_CLOSING, position) >= 0:
        draft.damage.append((line, "A <details> tag is malformed."))
    return attributes, position


def _up_to(closing: str, text: str, start: int) -> tuple[str | None, int]:
    """The text before a closing tag, or `None` if there is none, and where to read on."""
    end = text.find(closing, start)
    return (text[start:end].strip(), end + len(closing)) if end >= 0 else (None, len(text))


def _add_plugin_block(summary: str, body: str, draft: Draft, line: int) -> None:
    tool, content = _PLUGIN_TOOL.search(summary), unfenced(body[max(body.find("```", 0, 40), 0) :])
    if not tool:
        draft.say("note", f"{summary}\n{body}", line)
        draft.calls_advice = "A plugin wrote them in a form of its own: save the model's own messages."
    elif tool[1]:
        draft.result(content, line)
    else:
        draft.call(tool[2], content, line)


def _add_calls(attributes: dict[str, str], body: str, draft: Draft, line: int, body_line: int) -> None:
    if "name" not in attributes and "content" in attributes:
        _add_batch(attributes, draft, line)
        return
    place = draft.call(attributes.get("name", ""), _decoded(attributes.get("arguments", "")), line)
    if attributes.get("done") == "false":
        return
    if "result" in attributes:
        draft.finish(place, _decoded(attributes["result"]), line)
    elif body:
        draft.finish(place, _decoded(_unescape(body)), body_line)


def _add_batch(attributes: dict[str, str], draft: Draft, line: int) -> None:
    """Release 0.5 wrote one block for all the calls that were made together."""
    calls = objects(loads(attributes["content"]))
    if not calls:
        draft.damage.append((line, "The calls in a <details> block cannot be decoded."))
    for call in calls:
        function = as_object(call.get("function"))
        draft.call(as_text(function.get("name")), as_text(function.get("arguments")), line, as_text(call.get("id")))
    for result in objects(loads(attributes.get("results", ""))):
        draft.result(as_text(result.get("content")), line, as_text(result.get("tool_call_id")))


def _decoded(text: str) -> str:
    """The server wraps text in a JSON string; a plugin may not."""
    return as_text(loads(text)) if text.startswith('"') else text


def _unescape(text: str) -> str:
    if "&" not in text:
        return text
    # The server writes five entities, and replacing them is many times quicker than the general way.
    quick = text
    for entity, character in _ENTITIES:
        quick = quick.replace(entity, character)
        if "&" not in quick:
            return quick
    return quick.replace("&amp;", "&") if quick.count("&") == quick.count("&amp;") else html.unescape(text)
