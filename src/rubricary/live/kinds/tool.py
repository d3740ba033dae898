"""One operation of an OpenAPI tool server, called as Open WebUI calls it for a model."""

from __future__ import annotations

import json
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, Self
from urllib.parse import quote, urlencode

import msgspec
import yaml

from rubricary.live import addresses
from rubricary.live.failure import LookupFailedError
from rubricary.live.kinds.json_api import PICKED_FIELDS, pick, steps_of
from rubricary.live.kinds.query import Fault, Observed, Query, misspelt, only
from rubricary.live.values import show

if TYPE_CHECKING:
    from rubricary.live.network import Network


class _Operation(NamedTuple):
    method: str
    route: str
    places: dict[str, str]
    has_body: bool


class Tool(Query, frozen=True):
    FIELDS: ClassVar = PICKED_FIELDS

    server: str
    operation: str
    arguments: dict[str, Any] = {}  # noqa: RUF012  (msgspec copies an empty default)
    path: str = ""
    spec: str = "openapi.json"
    into: str = ""

    def target(self) -> str:
        arguments = ", ".join(f"{name}={show(value)}" for name, value in self.arguments.items())
        return f"{self.operation}({arguments}) {self.path}".strip()

    def faults(self, *, chained: bool) -> Iterator[Fault]:
        yield from misspelt("server", self.server, addresses.origin)
        yield from misspelt("path", self.path, steps_of)
        if chained != bool(self.into):
            yield "into", "given together with `from`, to name the argument that it fills"

    def given(self, values: list[Any]) -> Self:
        return msgspec.structs.replace(self, arguments=self.arguments | {self.into: only(values)}, into="")

    async def observe(self, network: Network) -> Observed:
        base = self.server.rstrip("/")
        reply = await network.web.document(f"{base}/{self.spec.lstrip('/')}", with_key=True)
        spec = reply.json() if reply.text().lstrip().startswith("{") else yaml.safe_load(reply.text())
        operation = self._find(spec)
        url = base + self._fill(operation)
        if operation.method == "get":
            reply = await network.web.call("GET", url)
        else:
            reply = await network.web.call("POST", url, json.dumps(self.arguments if operation.has_body else {}))
        is_text = reply.headers.get("content-type", "").startswith("text/plain") and not self.path
        return pick(reply.text() if is_text else reply.json(), self.path)

    def _find(self, spec: dict[str, Any]) -> _Operation:
        """By operationId; failing that, by a tool's own name, which mcpo wraps as `tool_NAME_post`."""
        offered = [
            (route, item, method)
            for route, item in spec["paths"].items()
            for method in ("get", "post", "put", "patch", "delete")
            if method in item
        ]
        for wanted in (self.operation, f"tool_{self.operation}_post"):
            for route, item, method in offered:
                if item[method].get("operationId") != wanted:
                    continue
                if method not in ("get", "post"):
                    raise LookupFailedError(
                        f"`{self.operation}` is a {method.upper()}; a probe calls only GET and POST."
                    )
                parameters = [
                    _follow(spec, each) for part in (item, item[method]) for each in part.get("parameters", ())
                ]
                places = {parameter["name"]: parameter["in"] for parameter in parameters}
                return _Operation(method, f"/{route.lstrip('/')}", places, "requestBody" in item[method])
        hint = "Use an operationId from it." if offered else "It lists none: `server` may need a tool's own path."
        raise LookupFailedError(f"The server's specification has no operation `{self.operation}`. {hint}")

    def _fill(self, operation: _Operation) -> str:
        """The route with its arguments. One that the operation has no place for would be dropped without a word."""
        route, query = operation.route, []
        for name, value in self.arguments.items():
            if operation.places.get(name) == "path":
                if value in (".", ".."):
                    raise LookupFailedError(f"The argument `{name}` would lead out of the operation's path.")
                route = route.replace(f"{{{name}}}", quote(_spell(value), safe=""))
            elif operation.places.get(name) == "query":
                query += [(name, _spell(item)) for item in (value if isinstance(value, list) else [value])]
            elif not (operation.has_body and operation.method == "post"):
                raise LookupFailedError(f"`{self.operation}` takes no argument `{name}`.")
        if "{" in route:
            raise LookupFailedError(f"`{self.operation}` needs an argument for each part of its path.")
        return f"{route}?{urlencode(query)}" if query else route


def _follow(spec: dict[str, Any], part: dict[str, Any]) -> Any:
    return pick(spec, part["$ref"].removeprefix("#"))["value"] if "$ref" in part else part


def _spell(value: object) -> str:
    return value if isinstance(value, str) else json.dumps(value)
