"""The client of an OpenAPI tool server. It calls as Open WebUI does for a model, so that both get the same reply."""

import json
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple, Self
from urllib.parse import quote, urlencode

import yaml

from rubricary.live.failure import LookupFailedError
from rubricary.live.kinds.json_api import pick
from rubricary.live.web import Reply, Web

_METHODS = ("get", "post", "put", "patch", "delete")
_IN_ADDRESS = ("path", "query")
_MOST_REFERENCES = 20


class Operation(NamedTuple):
    """`parameters` are those of its path and query, by name. `body` is the JSON Schema of its body, if it takes one."""

    name: str
    method: str
    route: str
    parameters: dict[str, dict[str, Any]]
    body: dict[str, Any] | None
    description: str

    def address_for(self, arguments: Mapping[str, Any]) -> str:
        route, query = self.route, []
        for name, value in arguments.items():
            parameter = self.parameters.get(name, {})
            if parameter.get("in") == "path" and value is not None:
                if value in (".", ".."):
                    raise LookupFailedError(f"The argument `{name}` would lead out of the operation's path.")
                route = route.replace(f"{{{name}}}", quote(_spell(value), safe=""))
            elif parameter.get("in") == "query" and value is not None and (value != "" or parameter.get("required")):
                query += [(name, _spell(item)) for item in (value if isinstance(value, list) else [value])]
        if "{" in route:
            raise LookupFailedError(f"`{self.name}` needs an argument for each part of its path.")
        return f"{route}?{urlencode(query)}" if query else route

    def body_for(self, arguments: Mapping[str, Any]) -> dict[str, Any]:
        """An argument of the address is repeated only where the body's schema names it too."""
        if self.body is None:
            return {}
        named, required = self.body.get("properties", {}), self.body.get("required", ())
        return {
            name: value
            for name, value in arguments.items()
            if (name in named or name not in self.parameters) and (name in required or _is_given(value))
        }

    def dropped(self, arguments: Mapping[str, Any]) -> list[str]:
        """The arguments that a call has no place for."""
        given = (name for name, value in arguments.items() if _is_given(value))
        return [name for name in given if self.body is None and name not in self.parameters]


class ToolServer(NamedTuple):
    web: Web
    base: str
    operations: dict[str, Operation]
    spec: dict[str, Any]

    @classmethod
    async def discover(cls, web: Web, url: str, spec_path: str = "openapi.json") -> Self:
        """Routes start at `url`, whatever the specification's `servers` says."""
        base = url.rstrip("/")
        reply = await web.document(f"{base}/{spec_path.lstrip('/')}", with_key=True)
        spec = reply.json() if reply.text().lstrip().startswith("{") else yaml.safe_load(reply.text())
        # Of two operations with one id, the first counts.
        return cls(web, base, {operation.name: operation for operation in reversed(list(_operations(spec)))}, spec)

    def find(self, name: str) -> Operation:
        """By operationId; failing that, by a tool's own name, which mcpo wraps as `tool_NAME_post`."""
        if operation := self.operations.get(name) or self.operations.get(f"tool_{name}_post"):
            return operation
        hint = "Use an operationId from it." if self.operations else "It lists none: add a tool's path to its address."
        raise LookupFailedError(f"The server's specification has no operation `{name}`. {hint}")

    async def call(self, operation: Operation, arguments: Mapping[str, Any], *, wants_errors: bool = False) -> Reply:
        body = None if operation.method == "GET" else json.dumps(operation.body_for(arguments))
        url = self.base + operation.address_for(arguments)
        return await self.web.call(operation.method, url, body, wants_errors=wants_errors)


def result_of(reply: Reply) -> Any:
    """Text where the server says `text/*`, and else JSON data. A reply of no stated type may be either."""
    media_type = reply.headers.get("content-type", "").lower()
    if media_type.startswith("text/"):
        return reply.text()
    try:
        return reply.json()
    except LookupFailedError:
        if media_type:
            raise
        return reply.text()


def _operations(spec: dict[str, Any]) -> Iterator[Operation]:
    for route, item in spec["paths"].items():
        # `paths` may also hold extensions, of any shape.
        for method in _METHODS if isinstance(item, dict) else ():
            described = item.get(method) or {}
            if name := described.get("operationId"):
                listed = [follow(spec, each) for part in (item, described) for each in part.get("parameters") or ()]
                parameters = {each["name"]: each for each in listed if "name" in each and each.get("in") in _IN_ADDRESS}
                body = _body_schema(spec, described) if method != "get" else None
                description = described.get("description") or described.get("summary") or ""
                yield Operation(name, method.upper(), f"/{route.lstrip('/')}", parameters, body, description)


def _body_schema(spec: dict[str, Any], described: dict[str, Any]) -> dict[str, Any] | None:
    if "requestBody" not in described:
        return None
    forms = follow(spec, described["requestBody"]).get("content", {})
    return _merged(spec, next((form.get("schema") for kind, form in forms.items() if "json" in kind), None))


def _merged(spec: dict[str, Any], schema: Any) -> dict[str, Any]:
    """An object's schema with the parts that it is composed of. FastAPI wraps an optional body in `anyOf`."""
    whole = follow(spec, schema)
    parts = [whole, *(follow(spec, part) for key in ("allOf", "anyOf", "oneOf") for part in whole.get(key, ()))]
    return {
        "properties": {name: each for part in parts for name, each in part.get("properties", {}).items()},
        "required": [name for part in parts for name in part.get("required", ())],
    }


def follow(spec: dict[str, Any], part: Any) -> dict[str, Any]:
    """What a `$ref` stands for. One that leads nowhere, or to another file, gives nothing."""
    for _ in range(_MOST_REFERENCES):
        if not isinstance(part, dict):
            break
        if "$ref" not in part:
            return part
        part = pick(spec, part["$ref"][1:])["value"] if part["$ref"].startswith("#/") else None
    return {}


def _is_given(value: object) -> bool:
    """Models write null or an empty string for an argument that they mean to leave out."""
    return value is not None and value != ""


def _spell(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)
