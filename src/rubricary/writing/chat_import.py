"""Matching the chats in an Open WebUI export to tasks. A chat that might belong elsewhere is never written."""

import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from rubricary.model.corpus import Task
from rubricary.model.diagnostics import RubricaryError
from rubricary.reading.text import read_text
from rubricary.reading.transcripts.cleaning import without_controls
from rubricary.reading.transcripts.items import text_of
from rubricary.reading.transcripts.saved import Json, as_list, as_object, as_text, first, loads_lines, objects
from rubricary.reading.transcripts.webui_export import chats, selected_branch, system_prompt
from rubricary.trail.values.terms import fold

_MAX_EXPORT_BYTES = 2_000_000_000
# Only what is named here is written: the rest of an export holds account ids, e-mail addresses and file paths.
_MESSAGE_KEYS = ("role", "model", "modelName", "timestamp", "done", "content", "content_list", "error")
_ITEM_KEYS = (
    *("type", "status", "role", "call_id", "name", "arguments", "content", "summary"),
    *("output", "outputs", "results", "code", "action", "queries"),
)
_METADATA_KEYS = ("source", "name", "url", "parameters")

_PREFACE = re.compile(r"\A\s*(?:---\n.*?\n---\n)?(?:\s*(?:#+ [^\n]*|<!--.*?-->))*", re.DOTALL)
_MARKUP = re.compile(r"^[ \t]*(?:>|```.*|[-*+] )|[*`\\]", re.MULTILINE)
_TITLE_WORD = re.compile(r"[^\W_]+(?:[-_.][^\W_]+)*")
_TITLE_LABEL = re.compile(r"\W*([\w.-]+?)(?:\s*$|\s*[:\])|/—]|\s[-–]\s|\sv\d)")


def match_chats(export: Path, tasks: Sequence[Task], only: Sequence[Task] = ()) -> tuple[dict[str, str], list[str]]:
    """Each task's result.json by its id, and a sentence on each chat or task that is left over.

    Even for `only` some, a chat is matched against all the `tasks`, since it may be another's.
    """
    matcher = _Matcher(tasks)
    claims: dict[str, list[Json]] = {task.id: [] for task in only or tasks}
    unmatched, ambiguous, in_doubt = [], [], set()
    for chat in _read_export(export):
        ids = sorted(matcher.tasks_of(chat))
        if ids and claims.keys().isdisjoint(ids):
            continue
        if len(ids) == 1:
            claims[ids[0]].append(chat)
        elif ids:
            in_doubt.update(ids)
            ambiguous.append(f"The chat “{_title(chat)}” fits {' and '.join(ids)}, so it is not written.")
        else:
            unmatched.append(f"No task matches the chat “{_title(chat)}”.")
    for task, rivals in claims.items():
        if len(rivals) > 1:
            titles = ", ".join(f"“{_title(chat)}”" for chat in rivals)
            way_out = "Export the right one by itself, and save it as result.json."
            ambiguous.append(f"{len(rivals)} chats match {task} ({titles}), so none is written. {way_out}")
    transcripts = {task: _transcript(found[0]) for task, found in claims.items() if len(found) == 1}
    missing = [f"No chat matches the task {task}." for task in claims if not claims[task] and task not in in_doubt]
    return transcripts, [*ambiguous, *unmatched, *missing]


def _read_export(export: Path) -> list[Json]:
    data = loads_lines(read_text(export, str(export), _MAX_EXPORT_BYTES))
    if found := chats(data):
        return found
    cause = "is not valid JSON" if isinstance(data, str) else "holds no Open WebUI chat"
    raise RubricaryError(f"{export} {cause}. Use the file that Open WebUI saves when you export all chats.")


class _Matcher:
    def __init__(self, tasks: Sequence[Task]) -> None:
        self._by_id = {task.id.casefold(): task.id for task in tasks}
        self._by_prompt: dict[str, set[str]] = {}
        for task in tasks:
            for prompt in filter(None, map(_wording, _prompts(task))):
                self._by_prompt.setdefault(prompt, set()).add(task.id)

    def tasks_of(self, chat: Json) -> set[str]:
        """What the prompt and the title agree on, or else all that either suggests."""
        asked = next((message for message in selected_branch(chat)[0] if message.get("role") == "user"), {})
        by_prompt = self._by_prompt.get(_wording(text_of(asked.get("content"))), set())
        by_title = set(self._ids_in(_title(chat)))
        return (by_prompt & by_title) or (by_prompt | by_title)

    def _ids_in(self, title: str) -> Iterator[str]:
        """An id such as `s3` or `dns` is also an everyday word, so it counts only at the title's start."""
        if (label := _TITLE_LABEL.match(title)) and label[1].casefold() in self._by_id:
            yield self._by_id[label[1].casefold()]
        words = _TITLE_WORD.findall(title)
        if words and words[0] in self._by_id.values() and not words[0].isalpha():
            yield words[0]
        for word in map(str.casefold, words):
            code = [] if word in self._by_id else [part for part in re.split("[-_]", word) if part[-1].isdigit()]
            for name in (word, *code):
                if name in self._by_id and len(name) > 2 and not name.isalpha():
                    yield self._by_id[name]


def _prompts(task: Task) -> Iterator[str]:
    sections = (section.text for section in task.rubric.sections if section.title.casefold() == "prompt")
    for text in (task.prompt, *sections, task.rubric.fact("Prompt")):
        yield from (text, _PREFACE.sub("", text))


def _wording(text: str) -> str:
    """The same for a prompt in Markdown and for that prompt pasted from its rendered page."""
    return " ".join(_MARKUP.sub("", fold(unicodedata.normalize("NFC", text))).casefold().split()).strip('"')


def _title(chat: Json) -> str:
    return " ".join(without_controls(as_text(chat.get("title"))).split()) or "untitled"


def _transcript(chat: Json) -> str:
    """The selected branch alone, in the export's own format, and indented so that its lines can be cited."""
    branch, fault = selected_branch(chat)
    ids = [str(number) for number in range(1, len(branch) + 1)]
    # A broken chain stays broken, so that reading the file still warns of it.
    parents = ["missing" if fault else None, *ids]
    tree = {
        key: {"id": key, "parentId": parents[place], "childrenIds": ids[place + 1 : place + 2], **_message(message)}
        for place, (key, message) in enumerate(zip(ids, branch, strict=True))
    }
    kept = {
        "models": as_list(chat.get("models")),
        "system": system_prompt(chat),
        "history": {"currentId": ids[-1] if ids else None, "messages": tree},
    }
    return json.dumps([{"title": _title(chat), "chat": kept}], ensure_ascii=False, indent=2) + "\n"


def _message(message: Json) -> Json:
    kept = _only(message, _MESSAGE_KEYS)
    if output := objects(message.get("output")):
        kept["output"] = [_only(item, _ITEM_KEYS) for item in output]
    if sources := objects(first(message, "sources", "citations")):
        kept["sources"] = [_source(source) for source in sources]
    return kept


def _source(source: Json) -> Json:
    return {
        "source": _only(as_object(source.get("source")), ("name",)),
        "metadata": [_only(as_object(about), _METADATA_KEYS) for about in as_list(source.get("metadata"))],
        **_only(source, ("document", "tool_result")),
    }


def _only(item: Json, keys: tuple[str, ...]) -> Json:
    return {key: item[key] for key in keys if key in item}
