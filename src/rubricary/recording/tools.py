"""The operations of OpenAPI tool servers, as a model sees them: their definitions and their results."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import msgspec
import yaml

from rubricary.live import addresses
from rubricary.live.failure import LookupFailedError
from rubricary.live.toolserver import Operation, ToolServer, follow, result_of
from rubricary.live.web import Reply, Web
from rubricary.model.diagnostics import RubricaryError
from rubricary.model.settings import Redact
from rubricary.privacy import mask, mask_within
from rubricary.recording.endpoint import Json, NoReplyError


class Tool(NamedTuple):
    server: ToolServer
    operation: Operation
    definition: Json

    async def call(self, arguments: Json) -> str:
        """What the server says is for the model to act on. Its silence is no fault of the model's, and ends the run."""
        try:
            self.operation.address_for(arguments)
        except LookupFailedError as error:
            return _error(str(error))
        try:
            reply = await self.server.call(self.operation, arguments, wants_errors=True)
        except LookupFailedError as error:
            raise NoReplyError(f"The tool server did not answer `{self.operation.name}`. {error}") from error
        if reply.status == 401:
            raise NoReplyError("The tool server answered HTTP 401. Give its key with --key.", lasting=True)
        return _as_text(reply)


async def discover_tools(web: Web, urls: Sequence[str], rules: Redact) -> dict[str, Tool]:
    """Every server's tools, by the name that the model calls."""
    tools: dict[str, Tool] = {}
    for url in dict.fromkeys(urls):
        for tool in await _tools_at(web, url, rules):
            name = tool.definition["function"]["name"]
            if tools.setdefault(name, tool) is not tool:
                raise RubricaryError(f"Two tools are named `{name}`, one of them at {url}. Change an operationId.")
    return tools


async def run_call(offered: Mapping[str, Tool], function: Json) -> str:
    if function["name"] not in offered:
        return _error(f"There is no tool named `{function['name']}`.")
    if (arguments := arguments_of(function)) is None:
        return _error("The arguments are not a JSON object.")
    return await offered[function["name"]].call(arguments)


def arguments_of(function: Json) -> Json | None:
    try:
        return msgspec.json.decode(function["arguments"].strip() or "{}", type=dict)
    except (msgspec.MsgspecError, RecursionError):
        return None


async def _tools_at(web: Web, url: str, rules: Redact) -> list[Tool]:
    try:
        addresses.origin(url)
    except ValueError as wanted:
        raise RubricaryError(f"--tool-server must be {wanted}, such as http://localhost:8900.") from None
    where = url.rsplit("/", 1) if url.endswith((".json", ".yaml", ".yml")) else [url]
    try:
        server = await ToolServer.discover(web, *where)
        operations = sorted(server.operations.values(), key=lambda operation: operation.name)
        tools = [Tool(server, each, _definition(each, server.spec, rules)) for each in operations]
    except LookupFailedError as error:
        raise RubricaryError(f"The tool server at {url} gave no specification. {error}") from error
    except (yaml.YAMLError, LookupError, TypeError, AttributeError, RecursionError) as error:
        raise RubricaryError(f"What the tool server at {url} sent is no OpenAPI specification.") from error
    if not tools:
        raise RubricaryError(f"The tool server at {url} lists no operationId. For mcpo, add a tool's path to it.")
    return tools


def _definition(operation: Operation, spec: Json, rules: Redact) -> Json:
    """The arguments of the address and of the body, as one object."""
    body = operation.body or {}
    properties, required = dict(body.get("properties", {})), list(body.get("required", ()))
    for name, parameter in operation.parameters.items():
        described = {"description": parameter["description"]} if "description" in parameter else {}
        properties[name] = parameter.get("schema", {"type": "string"}) | described
        required += [name] if parameter.get("required") or parameter["in"] == "path" else []
    schema = {"type": "object", "properties": _inlined(properties, spec), "required": list(dict.fromkeys(required))}
    # Chat APIs allow only these characters in a name.
    name = re.sub(r"[^A-Za-z0-9_-]", "_", mask(operation.name, rules))[:64]
    described = mask_within(msgspec.to_builtins({"description": operation.description, "parameters": schema}), rules)
    return {"type": "function", "function": {"name": name, **described}}


def _inlined(schema: Any, spec: Json, within: tuple[str, ...] = ()) -> Any:
    """With no `$ref`, which a model could not look up. Where a schema holds itself, any value will do."""
    if isinstance(schema, list):
        return [_inlined(each, spec, within) for each in schema]
    if not isinstance(schema, dict):
        return schema
    if isinstance(reference := schema.get("$ref"), str):
        target = {} if reference in within else follow(spec, schema)
        beside = {key: value for key, value in schema.items() if key != "$ref"}
        return _inlined(target | beside, spec, (*within, reference))
    return {key: _inlined(value, spec, within) for key, value in schema.items()}


def _as_text(reply: Reply) -> str:
    """In Open WebUI's wording and layout."""
    if not 200 <= reply.status < 300:
        return _error(f"HTTP error {reply.status}: {reply.body.decode(errors='replace')}")
    try:
        result = result_of(reply) if reply.body else ""
    except LookupFailedError:
        return _error("The tool's reply is neither text nor JSON.")
    if isinstance(result, str):
        return result
    return json.dumps({"results": result} if isinstance(result, list) else result, indent=2, ensure_ascii=False)


def _error(reason: str) -> str:
    return json.dumps({"error": reason}, ensure_ascii=False)
