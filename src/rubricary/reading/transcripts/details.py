"""The `<details>` and `<think>` blocks inside a reply, as Open WebUI up to 0.9 and its plugins write them."""

import html
import re
from collections.abc import Callable

from rubricary.reading.transcripts.draft import Draft
from rubricary.reading.transcripts.positions import Fences
from rubricary.reading.transcripts.saved import as_object, as_text, loads, objects

_OPENING = re.compile(r"<details\s[^>]{0,200}?\btype=\"(tool_calls|reasoning|code_interpreter)\"|<(think|thinking)>")
_ATTRIBUTE = re.compile(r'\s*([\w-]+)="([^"]*)"')
_SUMMARY = re.compile(r"\s*>\s*(?:<summary>[^\n]{0,300}?</summary>)?")
_QUOTE_MARK = re.compile(r"^> ?", re.MULTILINE)
_ENTITIES = (("&quot;", '"'), ("&#x27;", "'"), ("&lt;", "<"), ("&gt;", ">"))


def read_reply(text: str, draft: Draft, line_at: Callable[[int], int], start: int = 0, stop: str = "") -> int:
    """Add the reply that begins at `start`, and return where it ends: at the first match of `stop` outside a block."""
    if not stop and "<details" not in text and "<think" not in text:
        draft.say("assistant", text, line_at(start))
        return len(text)
    landmarks = re.compile(r"<details|<think|\n```|\n~~~" + (stop and f"|{stop}"))
    fences = Fences(text)
    position = start
    while found := landmarks.search(text, position):
        if found[0][0] == "<":
            position = found.end()
            if (opening := _OPENING.match(text, found.start())) and _is_markup(opening, start):
                _say(text, start, found.start(), draft, line_at)
                position = start = _read_block(opening, draft, line_at(found.start()))
        elif found[0][1] in "`~":
            position = fences.end(found.start() + 1)
        else:
            break
    end = found.start() if found else len(text)
    _say(text, start, end, draft, line_at)
    return end


def _is_markup(opening: re.Match[str], start: int) -> bool:
    """Whether a tag is meant, not mentioned: `<think>` comes before any words, and no tag follows a backtick."""
    text, at = opening.string, opening.start()
    return at - start < 10 and not text[start:at].strip() if opening[2] else text[at - 1 : at] != "`"


def _say(text: str, start: int, end: int, draft: Draft, line_at: Callable[[int], int]) -> None:
    words = text[start:end]
    if bare := words.lstrip():
        draft.say("assistant", words, line_at(end - len(bare)))


def _read_block(opening: re.Match[str], draft: Draft, line: int) -> int:
    """Add one block, and return where it ends."""
    text = opening.string
    attributes: dict[str, str] = {}
    position = opening.end() if opening[2] else opening.start() + len("<details")
    while not opening[2] and (attribute := _ATTRIBUTE.match(text, position)):
        attributes[attribute[1]] = _unescape(attribute[2])
        position = attribute.end()
    if not opening[2] and (summary := _SUMMARY.match(text, position)):
        position = summary.end()
    closing = f"</{opening[2] or 'details'}>"
    end = text.find(closing, position)
    if end < 0 and not opening[2]:
        draft.damage.append((line, "The file stops inside a <details> block."))
    body = text[position : end if end >= 0 else len(text)].strip()
    if opening[1] == "tool_calls":
        _add_calls(attributes, body if end >= 0 else "", draft, line)
    elif opening[1] == "code_interpreter":
        place = draft.call("code_interpreter", body, line)
        if "output" in attributes:
            draft.finish(place, _decoded(attributes["output"]), line)
    else:
        draft.say("reasoning", _QUOTE_MARK.sub("", _unescape(body) if body.startswith("&gt;") else body), line)
    return end + len(closing) if end >= 0 else len(text)


def _add_calls(attributes: dict[str, str], body: str, draft: Draft, line: int) -> None:
    if "name" not in attributes and "content" in attributes:
        _add_batch(attributes, draft, line)
        return
    place = draft.call(attributes.get("name", ""), _decoded(attributes.get("arguments", "")), line)
    if attributes.get("done") == "false":
        return
    if "result" in attributes:
        draft.finish(place, _decoded(attributes["result"]), line)
    elif body:
        draft.finish(place, _decoded(_unescape(body)), line + 2)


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
    return quick.replace("&amp;", "&") if quick.count("&") == quick.count("&amp;") else html.unescape(text)
