"""Open WebUI's plain-text download, and a chat or reply that was copied from it."""

import re

from rubricary.model.transcript import Role
from rubricary.reading.transcripts.details import read_reply
from rubricary.reading.transcripts.draft import Draft
from rubricary.reading.transcripts.log_lines import has_own_calls
from rubricary.reading.transcripts.positions import Fences, LineCounter
from rubricary.reading.transcripts.saved import SavedFile

USE_JSON_EXPORT = "In Open WebUI, Download > Export chat (.json) keeps them."

_ROLES: dict[str, Role] = {"USER": "user", "ASSISTANT": "assistant", "SYSTEM": "system"}
_HEADING = r"### (USER|ASSISTANT|SYSTEM)[ \t]*(?=\n|\Z)"
_FIRST = re.compile(rf"\s*{_HEADING}")
_NEXT = re.compile(rf"\n{_HEADING}")
_HOME_MADE_HEADING = re.compile(r"\n### (?:TOOL|CALL|RESULT|FUNCTION)\b")
_BLOCK = re.compile(r'<details type="(?:tool_calls|reasoning)"')
_MOST_PREAMBLE = 2000


def read(file: SavedFile, draft: Draft) -> bool:
    text = file.text
    if file.is_json:
        return False
    heading = _FIRST.match(text) or ("#" in text and _NEXT.search(text, 0, _MOST_PREAMBLE)) or None
    has_block = "<" in text and _BLOCK.search(text)
    if not has_block and (not heading or _HOME_MADE_HEADING.search(text) or has_own_calls(text, file.patterns)):
        return False
    line_at = LineCounter(text)
    if heading:
        draft.say("note", text[: heading.start()], 1)
    else:
        heading = _NEXT.match(text, read_reply(text, draft, line_at, 0, _NEXT.pattern))
    while heading:
        role, start = _ROLES[heading[1]], heading.end()
        if role == "assistant":
            end = read_reply(text, draft, line_at, start, _NEXT.pattern)
        else:
            end = Fences(text).find(_NEXT.pattern, start)
            draft.say(role, text[start:end], line_at(start + 1))
        heading = _NEXT.match(text, end)
    # From release 0.10, and in legacy tool mode before it, a download shows no call even if there was one.
    if not draft.call_count:
        draft.calls_advice = USE_JSON_EXPORT
    return True
