"""One conversation, saved in each format that is read."""

import html
import json

from rubricary.model.settings import Settings
from rubricary.reading.transcripts.load import read_transcript

PROMPT = "Who serves example.org?"
CALLS = (
    ("dns_lookup", {"name": "example.org"}, '{\n  "records": ["192.0.2.7"],\n  "note": "<é> & it\'s \\"ok\\""\n}'),
    ("whois", {"ip": "192.0.2.7"}, "Error: timed out"),
)
ANSWER = "It is 192.0.2.7.\n\n### Why\nThe lookup says so."


def read(text, **settings):
    return read_transcript(text if isinstance(text, str) else json.dumps(text), "result", Settings(**settings))


def openai(calls=CALLS, answer=ANSWER, prompt=PROMPT):
    messages = [{"role": "user", "content": prompt}]
    for number, (name, arguments, result) in enumerate(calls):
        call = {"id": f"c{number}", "function": {"name": name, "arguments": json.dumps(arguments)}}
        messages.append({"role": "assistant", "content": None, "tool_calls": [call]})
        messages.append({"role": "tool", "tool_call_id": f"c{number}", "content": result})
    return [*messages, {"role": "assistant", "content": answer}]


def anthropic(calls=CALLS, answer=ANSWER):
    uses = [{"type": "tool_use", "id": f"c{n}", "name": call[0], "input": call[1]} for n, call in enumerate(calls)]
    results = [{"type": "tool_result", "tool_use_id": f"c{n}", "content": call[2]} for n, call in enumerate(calls)]
    return [
        {"role": "user", "content": PROMPT},
        {"role": "assistant", "content": [{"type": "thinking", "thinking": "Look first."}, *uses]},
        {"role": "user", "content": results[::-1]},
        {"role": "assistant", "content": [{"type": "text", "text": answer}]},
    ]


def _encoded(value):
    return html.escape(json.dumps(value))


def details(calls=CALLS, answer=ANSWER, release="0.6"):
    """A reply's `content`."""
    blocks = ['<details type="reasoning" done="true">\n<summary>Thought</summary>\n&gt; Look &amp; see.\n</details>']
    for number, (name, arguments, result) in enumerate(calls):
        tag = f'name="{name}" arguments="{_encoded(json.dumps(arguments))}"'
        body = f"{_encoded(result)}\n"
        if release == "0.5":
            call = {"id": f"c{number}", "function": {"name": name, "arguments": json.dumps(arguments)}}
            tag = (
                f'content="{_encoded([call])}" results="{_encoded([{"tool_call_id": call["id"], "content": result}])}"'
            )
            body = f"\n> {name}: {result}\n"
        elif release == "0.6":
            tag, body = f'{tag} result="{_encoded(result)}"', ""
        blocks.append(
            f'<details type="tool_calls" done="true" {tag}>\n<summary>Tool Executed</summary>\n{body}</details>'
        )
    return "\n".join([*blocks, answer])


def download(reply, prompt=PROMPT):
    return f"### USER\n{prompt}\n\n### ASSISTANT\n{reply}"


def output(calls=CALLS, answer=ANSWER):
    items = [
        {"type": "function_call", "call_id": f"c{n}", "name": name, "arguments": json.dumps(arguments)}
        for n, (name, arguments, _) in enumerate(calls)
    ]
    items += [
        {"type": "function_call_output", "call_id": f"c{n}", "output": [{"type": "input_text", "text": call[2]}]}
        for n, call in enumerate(calls)
    ]
    return [*items, {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": answer}]}]


def legacy_sources(calls=CALLS):
    return [
        {
            "source": {"name": f"server:0/{name}"},
            "document": [result],
            "metadata": [{"parameters": arguments}],
            "tool_result": True,
        }
        for name, arguments, result in calls
    ]


def export(title="A chat", prompt=PROMPT, **reply):
    """An export of one chat, whose selected reply lies between two that were discarded."""
    messages = {
        "q": {"id": "q", "parentId": None, "role": "user", "content": prompt},
        "old": {"id": "old", "parentId": "q", "role": "assistant", "content": "Discarded."},
        "a": {"id": "a", "parentId": "q", "role": "assistant", "model": "wren-3b", "content": "", **reply},
        "new": {"id": "new", "parentId": "q", "role": "assistant", "content": "Discarded."},
    }
    chat = {"history": {"messages": messages, "currentId": "a"}, "messages": [messages["q"], messages["old"]]}
    return [{"user_id": "account-77", "title": title, "chat": chat}]


def log(calls=CALLS, answer=ANSWER):
    lines = [f"CALL {name} {json.dumps(arguments)}\nRESULT {result}" for name, arguments, result in calls]
    return "\n".join([f"USER: {PROMPT}", *lines, f"ASSISTANT: {answer}\n"])


FORMATS = {
    "openai": lambda *chat: json.dumps({"messages": openai(*chat)}, indent=2),
    "fenced-json": lambda *chat: f"```json\n{json.dumps(openai(*chat), indent=2)}\n```\n",
    "json-lines": lambda *chat: "\n".join(map(json.dumps, openai(*chat))),
    "anthropic": lambda *chat: json.dumps({"messages": anthropic(*chat)}, indent=2),
    "responses": lambda *chat: json.dumps({"input": PROMPT, "output": output(*chat)}),
    "download-0.5": lambda *chat: download(details(*chat, release="0.5")),
    "download-0.6": lambda *chat: download(details(*chat)),
    "download-0.9": lambda *chat: download(details(*chat, release="0.9")),
    "copied-reply": details,
    "export-0.6": lambda *chat: json.dumps(export(content=details(*chat))),
    "export-0.9": lambda *chat: json.dumps(export(content=details(*chat, release="0.9"), output=output(*chat))),
    "export-0.11": lambda *chat: json.dumps(export(output=output(*chat))),
    "export-legacy": lambda calls, answer: json.dumps(export(content=answer, sources=legacy_sources(calls))),
    "bare-chat": lambda *chat: json.dumps(export(output=output(*chat))[0]["chat"]),
    "log": log,
}
