"""Reading probes.yml. A faulty probe is reported and left out; its neighbours still count."""

import hashlib
import json
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import msgspec
import yaml

from rubricary.live import expectations
from rubricary.live.kinds.query import Query
from rubricary.live.kinds.table import KINDS
from rubricary.live.record import inside
from rubricary.model.diagnostics import Diagnostic, UnreadableFileError
from rubricary.model.value import Value
from rubricary.reading.text import read_document
from rubricary.reading.yamlfile import Keys, YamlFile, suggestion

_Problem = tuple[Keys, str, str]


class _Common(Value, frozen=True, rename={"source": "from", "source_field": "from_field"}):
    """The keys that every kind has."""

    id: str
    kind: str
    title: str = ""
    note: str = ""
    source: str = ""
    source_field: str = ""
    expect: dict[str, Any] = {}  # noqa: RUF012  (msgspec copies an empty default)
    rotates: tuple[str, ...] = ()


_COMMON_KEYS = _Common.__struct_encode_fields__


class Probe(_Common, frozen=True, kw_only=True):
    """`asked` is a digest of the question, so that an answer is never shown for a question edited since."""

    query: Query
    target: str
    asked: str
    path: str
    line: int

    @property
    def record_path(self) -> str:
        # The prefix keeps a probe named `result` from making a round, and one named `con` from upsetting Windows.
        return (Path(self.path).parent / "observations" / f"probe-{self.id}.json").as_posix()


def read_definitions(root: Path, path: str) -> tuple[list[Probe], list[Diagnostic]]:
    probes: dict[str, Probe] = {}
    try:
        file = YamlFile(read_document(inside(root, path, "bad-probe"), path), path, "bad-probe")
        for index, node in enumerate(_entries(file)):
            if probe := _read_probe(file, node, (index,), probes):
                probes[probe.id] = probe
    except UnreadableFileError as error:
        return [], [error.diagnostic]
    return list(probes.values()), [problem for _, problem in file.problems]


def _entries(file: YamlFile) -> list[yaml.Node]:
    if isinstance(file.root, yaml.SequenceNode):
        return list(file.root.value)
    if file.root and file.root.value:
        file.report((), "The file must be a list of probes.", "Start each probe with `- id: NAME`, at the margin.")
    return []


def _read_probe(file: YamlFile, node: yaml.Node, keys: Keys, earlier: dict[str, Probe]) -> Probe | None:
    known_problems = len(file.problems)
    shared, own = _split(node)
    common: _Common | None = file.convert(shared, _Common, keys)
    if common is None:
        return None
    kind = _name(common.kind)
    if kind not in KINDS:
        file.report((*keys, "kind"), f"`{common.kind}` is not a kind of probe.", suggestion(kind, KINDS))
        return None
    query: Query | None = file.convert(own, KINDS[kind], keys)
    _suggest_common_keys(file, known_problems, KINDS[kind])
    if query is None or len(file.problems) > known_problems:
        return None
    for where, message, fix in (*_naming_problems(common, earlier), *_query_problems(common, query)):
        file.report((*keys, *where) if (*keys, *where) in file.lines else keys, message, fix)
    if len(file.problems) > known_problems:
        return None
    return _probe(common, _with_typed_data(query, own), earlier.get(common.source), file.path, file.lines[keys])


def _name(text: str) -> str:
    return re.sub("[ -]", "_", text.strip().casefold())


def _split(node: yaml.Node) -> tuple[yaml.Node, yaml.Node]:
    """The keys that every kind has, and the rest."""
    if not isinstance(node, yaml.MappingNode):
        return node, node
    shared = [pair for pair in node.value if isinstance(pair[0].value, str) and _name(pair[0].value) in _COMMON_KEYS]
    own = [pair for pair in node.value if pair not in shared]
    return yaml.MappingNode("", shared, node.start_mark), yaml.MappingNode("", own, node.start_mark)


def _suggest_common_keys(file: YamlFile, start: int, kind: type[Query]) -> None:
    """An unknown key was looked for among the kind's own alone, but `expects` is most likely `expect`."""
    known = (*kind.__struct_encode_fields__, *_COMMON_KEYS)
    for index, (keys, problem) in enumerate(file.problems[start:], start):
        if len(keys) == 2 and keys[1] not in known:
            file.problems[index] = keys, msgspec.structs.replace(problem, fix=suggestion(str(keys[1]), known))


def _naming_problems(common: _Common, earlier: dict[str, Probe]) -> Iterator[_Problem]:
    if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]{0,79}", common.id):
        yield ("id",), "An id names a file, so it must be plain.", "Use up to 80 letters, digits, `-`, `_` and `.`."
    if any(common.id.casefold() == other.casefold() for other in earlier):
        yield ("id",), f"Two probes have the id `{common.id}`.", "Rename one of them."
    if not common.source:
        if common.source_field:
            yield ("from_field",), "`from_field` needs `from`.", "Add `from: ID`."
    elif common.source not in earlier:
        yield ("from",), f"No sound probe above this one has the id `{common.source}`.", "Correct it, or move it up."
    elif common.source_field and _name(common.source_field) not in (offered := earlier[common.source].query.fields()):
        message = f"`{common.source}` has no field `{common.source_field}`."
        yield ("from_field",), message, suggestion(common.source_field, offered)


def _query_problems(common: _Common, query: Query) -> Iterator[_Problem]:
    for key, wanted in query.faults(chained=bool(common.source)):
        yield (key,), f"`{key}` must be {wanted}.", f"Correct `{key}`."
    fields = query.fields()
    named: list[tuple[Keys, str]] = [(("expect", name), name) for name in common.expect]
    for where, name in named + [(("rotates",), name) for name in common.rotates]:
        if _name(name) not in fields:
            yield where, f"This probe observes no `{name}`.", suggestion(name, fields)
        elif where[0] == "expect":
            yield from ((where, *fault) for fault in expectations.faults(common.expect[name], fields[_name(name)]))
    if len(set(map(_name, common.expect))) < len(common.expect):
        yield ("expect",), "`expect` names one field twice.", "Keep one of them."


def _with_typed_data(query: Query, own: yaml.Node) -> Query:
    """Free-form keys, such as a tool's arguments, are sent on as JSON, where `53` and `"53"` differ."""
    nodes = {_name(key.value): value for key, value in own.value}
    free = {name: _data(node) for name, node in nodes.items() if node.value and isinstance(getattr(query, name), dict)}
    return msgspec.structs.replace(query, **free)


def _data(node: yaml.Node) -> Any:
    if isinstance(node, yaml.MappingNode):
        return {key.value: _data(value) for key, value in node.value}
    if isinstance(node, yaml.SequenceNode):
        return [_data(item) for item in node.value]
    if isinstance(node, yaml.ScalarNode) and not node.style:
        with suppress(ValueError):
            # Only where nothing is lost: `1.10` stays text.
            if json.dumps(value := json.loads(node.value), allow_nan=False) == node.value:
                return value
    return node.value


def _probe(common: _Common, query: Query, source: Probe | None, path: str, line: int) -> Probe:
    kind, source_field, shown = _name(common.kind), "", query
    if source:
        source_field = _name(common.source_field) or next(iter(source.query.fields()))
        shown = query.given([f"({source_field} of {source.id})"])
    question = msgspec.json.encode((kind, query, source and source.asked, source_field), order="sorted")
    return Probe(
        id=common.id,
        kind=kind,
        title=common.title or common.id,
        note=common.note,
        query=query,
        source=common.source,
        source_field=source_field,
        expect={**query.IMPLIED, **{_name(name): expected for name, expected in common.expect.items()}},
        rotates=(*map(_name, common.rotates), *query.INCIDENTAL),
        target=shown.target(),
        asked=hashlib.sha256(question).hexdigest()[:12],
        path=path,
        line=line,
    )
