"""The tools on offer: their definitions, and running a call as a model wrote it."""

import inspect
import json
from collections.abc import Callable, Collection, Iterable
from typing import Any

import msgspec

from recording import computed, replayed

Json = dict[str, Any]
Tool = Callable[..., dict[str, object]]

_ALL: tuple[Tool, ...] = (
    computed.subnet_calc,
    computed.convert_units,
    computed.calculate,
    computed.convert_time,
    computed.date_add,
    computed.cron_next,
    computed.version_match,
    replayed.lookup_rfc,
    replayed.dns_lookup,
    replayed.lookup_ip_or_asn,
    replayed.inspect_tls,
    replayed.http_headers,
)
TOOLS = {tool.__name__: tool for tool in _ALL}
_BAD_CALL = (ValueError, TypeError, LookupError, ArithmeticError, SyntaxError, RecursionError, OSError)


def definitions(names: Iterable[str]) -> list[Json]:
    """These tools in the shape of the chat API's `tools`."""
    return [{"type": "function", "function": _definition(TOOLS[name])} for name in names]


def run(name: str, arguments: str, offered: Collection[str] = TOOLS) -> str:
    """The result as JSON. A bad call gets an error as its result, which the model may then act on."""
    try:
        if name not in offered:
            raise ValueError(f"there is no tool named {name!r}")
        return json.dumps(TOOLS[name](**_checked(TOOLS[name], arguments)))
    except _BAD_CALL as error:
        return json.dumps({"error": str(error)})


def _definition(tool: Tool) -> Json:
    """A tool's docstring is its summary, a blank line, and `name: meaning` for each parameter."""
    summary, _, *lines = (inspect.getdoc(tool) or "").splitlines()
    meanings = dict(line.split(": ", 1) for line in lines)
    parameters = inspect.signature(tool).parameters
    schema = {
        "type": "object",
        "properties": {
            name: {**msgspec.json.schema(parameter.annotation), "description": meanings[name]}
            for name, parameter in parameters.items()
        },
        "required": [name for name, parameter in parameters.items() if parameter.default is parameter.empty],
    }
    return {"name": tool.__name__, "description": summary, "parameters": schema}


def _checked(tool: Tool, arguments: str) -> Json:
    signature = inspect.signature(tool)
    given = signature.bind(**msgspec.json.decode(arguments, type=dict)).arguments
    # Lax, because models often quote their numbers.
    return {
        name: msgspec.convert(value, signature.parameters[name].annotation, strict=False)
        for name, value in given.items()
    }
