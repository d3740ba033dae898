"""Tool calls for SmolLM2, whose chat template has none: they travel in the prompt and in the reply's text."""

import json
import re

from recording.toolbox import Json

# The wording that the model was trained on, from its model card (Hugging Face, Apache-2.0).
_CALLING_PROMPT = (
    "You are an expert in composing functions. You are given a question and a set of possible functions. \n"
    "Based on the question, you will need to make one or more function/tool calls to achieve the purpose. \n"
    "If none of the functions can be used, point it out and refuse to answer. \n"
    "If the given question lacks the parameters required by the function, also point it out.\n\n"
    "You have access to the following tools:\n<tools>%s</tools>\n\n"
    "The output MUST strictly adhere to the following format, and NO other text MUST be included.\n"
    "The example format is as follows. Please make sure the parameter type is correct. "
    "If no function call is needed, please make the tool calls an empty list '[]'.\n"
    '<tool_call>[\n{"name": "func_name1", "arguments": {"argument1": "value1", "argument2": "value2"}},\n'
    "... (more tool calls as required)\n]</tool_call>"
)
_NEXT_STEP = "If you need another function, call it. Otherwise answer my question in plain text."
_OPENING = "<tool_call>"
_BLOCK = re.compile(r"<tool_call>(.*?)</tool_call>", re.DOTALL)


def render(messages: list[Json], tools: list[Json]) -> list[Json]:
    """The conversation as plain turns. With no tools on offer, it is the question and the results so far."""
    system, question, *later = messages
    if not tools:
        # Shown its own calls, the model only repeats them.
        results = "\n".join(dict.fromkeys(line for turn in later for line in _results(turn, later)))
        return [
            system,
            {"role": "user", "content": f"Tool results:\n{results}\n\n" * bool(results) + question["content"]},
        ]
    turns = [{"role": "system", "content": f"{_CALLING_PROMPT % json.dumps(tools)}\n\n{system['content']}"}, question]
    for turn in later:
        if turn.get("tool_calls"):
            turns.append({"role": "assistant", "content": _block(turn["tool_calls"])})
            turns.append({"role": "user", "content": "\n".join(_results(turn, later)) + f"\n\n{_NEXT_STEP}"})
    return turns


def read(message: Json, turn: int) -> Json:
    """The reply with its calls as `tool_calls`. A block that is empty or malformed stays text."""
    text = message.get("content") or ""
    block = _BLOCK.search(text)
    if not block:
        return message
    try:
        functions = [
            {"name": str(call["name"]), "arguments": json.dumps(call["arguments"])} for call in json.loads(block[1])
        ]
    except (ValueError, LookupError, TypeError):
        return message
    calls = [
        {"id": f"call_{turn}_{number}", "type": "function", "function": function}
        for number, function in enumerate(functions, 1)
    ]
    rest = text.replace(block[0], "", 1).strip()
    return {"role": "assistant", "content": rest or None, "tool_calls": calls} if calls else message


def is_answer(message: Json) -> bool:
    """Whether a reply without calls speaks to the user, and is no empty list or broken call."""
    text = (message.get("content") or "").strip()
    return text not in ("", "[]") and _OPENING not in text


def _block(calls: list[Json]) -> str:
    functions = [call["function"] for call in calls]
    listed = [{"name": function["name"], "arguments": json.loads(function["arguments"])} for function in functions]
    return f"{_OPENING}{json.dumps(listed)}</tool_call>"


def _results(turn: Json, messages: list[Json]) -> list[str]:
    returned = {message["tool_call_id"]: message["content"] for message in messages if message["role"] == "tool"}
    return [
        f"{call['function']['name']}({call['function']['arguments']}) returned: {returned[call['id']]}"
        for call in turn.get("tool_calls") or ()
    ]
