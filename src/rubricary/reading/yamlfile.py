"""YAML checked against a value class. Scalars stay as typed (`no`, `1.10`), and every fault has its line."""

import difflib
import re
from collections.abc import Iterable
from decimal import Decimal
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin

import msgspec
import yaml

from rubricary.model.diagnostics import Diagnostic, UnreadableFileError, finding

Keys = tuple[str | int, ...]

TRUTH = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NOTHING = ("", "~", "null", "none")
_MOST_NODES = 200_000


class _RejectedError(Exception):
    """The fault is already recorded; the caller carries on with the default."""


def suggestion(word: str, known: Iterable[str]) -> str:
    """A fix that names the nearest of the known words, or else all of them."""
    options = list(known)
    nearest = difflib.get_close_matches(word.casefold(), options, n=1, cutoff=0.55)
    return f"Did you mean `{nearest[0]}`?" if nearest else f"Use one of: {', '.join(options[:20])}."


class YamlFile:
    """One parsed file. `convert` records faults in `problems`, keyed by where they are, and each value's line."""

    def __init__(self, text: str, path: str, code: str) -> None:
        self.path, self._code = path, code
        self.problems: list[tuple[Keys, Diagnostic]] = []
        self.lines: dict[Keys, int] = {}
        self._budget = _MOST_NODES
        try:
            self.root = _compose(text)
        except (yaml.YAMLError, RecursionError) as error:
            mark = getattr(error, "problem_mark", None)
            message = f"This is not valid YAML: {getattr(error, 'problem', None) or 'it cannot be parsed'}."
            fix = "Check the indentation, and put single quotes around text that holds `:`, `#`, `*` or `\\`."
            raise UnreadableFileError(finding(code, path, mark.line + 1 if mark else 1, message, fix)) from error

    def report(self, keys: Keys, message: str, fix: str = "") -> None:
        self.problems.append((keys, finding(self._code, self.path, self.lines.get(keys, 1), message, fix)))

    def convert(self, node: yaml.Node, wanted: Any, keys: Keys = ()) -> Any:
        """The node as the wanted type, with defaults for its faulty parts; `None` if nothing of it can be used."""
        try:
            return self._convert(node, wanted, keys)
        except _RejectedError:
            return None

    def _reject(self, keys: Keys, expected: str, fix: str = "") -> _RejectedError:
        name = ".".join(key for key in keys if isinstance(key, str))
        self.report(keys, f"{f'`{name}`' if name else 'This'} must be {expected}.", fix)
        return _RejectedError()

    def _convert(self, node: yaml.Node, wanted: Any, keys: Keys) -> Any:
        self.lines.setdefault(keys, node.start_mark.line + 1)
        self._budget -= 1
        if self._budget < 0 or len(keys) > 40:
            raise UnreadableFileError(finding("over-limit", self.path, 1, "The file's nesting or aliases go too deep."))
        origin, arguments = get_origin(wanted), get_args(wanted)
        if origin in (UnionType, Union):
            if NoneType in arguments and isinstance(node, yaml.ScalarNode) and node.value.casefold() in _NOTHING:
                return None
            return self._convert(node, arguments[0], keys)
        if wanted is Any:
            plain: dict[type, Any] = {yaml.MappingNode: dict[str, Any], yaml.SequenceNode: tuple[Any, ...]}
            return self._convert(node, plain.get(type(node), str), keys)
        if origin is tuple:
            return tuple(self._parts(enumerate(self._items(node, arguments[0])), arguments[0], keys).values())
        if origin is dict:
            return self._parts(self._pairs(node, keys), arguments[1], keys)
        if isinstance(wanted, type) and issubclass(wanted, msgspec.Struct):
            return self._struct(node, wanted, keys)
        if not isinstance(node, yaml.ScalarNode):
            raise self._reject(keys, "a single value", "Put quotes around text that holds `: ` or starts with `[`.")
        return self._scalar(node.value, wanted, keys)

    def _scalar(self, text: str, wanted: Any, keys: Keys) -> Any:
        word = text.strip().casefold()
        if get_origin(wanted) is Literal:
            for option in get_args(wanted):
                if option.casefold().replace("_", "-") == re.sub("[ _]", "-", word):
                    return option
            raise self._reject(keys, f"one of {', '.join(get_args(wanted))}", suggestion(word, get_args(wanted)))
        if wanted is bool:
            if word not in TRUTH:
                raise self._reject(keys, "true or false")
            return TRUTH[word]
        if wanted is int:
            if not re.fullmatch(r"[0-9]{1,18}", word):
                raise self._reject(keys, "a whole number")
            return int(word)
        if wanted in (Decimal, float):
            if not re.fullmatch(r"[-−–]?(?:\d{1,12}(?:\.\d{1,12}|,\d{1,2})?|\.\d{1,12})", word):
                raise self._reject(keys, "a number")
            return wanted(re.sub("[−–]", "-", word).replace(",", "."))
        return text

    def _items(self, node: yaml.Node, wanted: Any) -> list[yaml.Node]:
        """A list; or one item standing for a list of one; or `name: details` pairs for a list of named things."""
        if isinstance(node, yaml.SequenceNode):
            return list(node.value)
        if isinstance(node, yaml.MappingNode) and getattr(wanted, "__struct_fields__", ())[:2] == ("name", "label"):
            return [_named(name, details) for name, details in node.value]
        return [node] if node.value else []

    def _pairs(self, node: yaml.Node, keys: Keys) -> list[tuple[str, yaml.Node]]:
        if not node.value:
            return []
        if not isinstance(node, yaml.MappingNode) or not all(isinstance(k, yaml.ScalarNode) for k, _ in node.value):
            raise self._reject(keys, "a set of `key: value` lines")
        pairs: dict[str, yaml.Node] = {}
        for key, value in node.value:
            self.lines[(*keys, key.value)] = key.start_mark.line + 1
            if key.value in pairs:
                self.report((*keys, key.value), f"`{key.value}` is given twice.", "Keep one of them.")
            pairs[key.value] = value
        return list(pairs.items())

    def _parts(self, parts: Iterable[tuple[Any, yaml.Node]], wanted: Any, keys: Keys) -> dict[Any, Any]:
        converted = {key: self.convert(node, wanted, (*keys, key)) for key, node in parts}
        return {key: value for key, value in converted.items() if value is not None}

    def _struct(self, node: yaml.Node, wanted: type[msgspec.Struct], keys: Keys) -> Any:
        fields = {field.encode_name: field for field in msgspec.structs.fields(wanted)}
        if isinstance(node, yaml.ScalarNode) and node.value and next(iter(fields), "") == "name":
            return wanted(node.value)
        values = {}
        for key, value in self._pairs(node, keys):
            name = re.sub("[ -]", "_", key.casefold())
            self.lines[(*keys, name)] = self.lines[(*keys, key)]
            if name not in fields:
                self.report((*keys, name), f"`{key}` is not a known key.", suggestion(name, fields))
                continue
            try:
                values[fields[name].name] = self._convert(value, fields[name].type, (*keys, name))
            except _RejectedError:
                if fields[name].required:
                    raise
        if absent := [name for name, field in fields.items() if field.required and field.name not in values]:
            raise self._reject(keys, f"given with `{absent[0]}`", f"Add `{absent[0]}: …`.")
        return wanted(**values)


def _compose(text: str) -> yaml.Node | None:
    """YAML forbids tabs as indentation, but an editor may have put one in the place of four spaces, or of two."""

    def with_tabs_as(width: int) -> yaml.Node | None:
        spaced = re.sub(r"(?m)^[ \t]+", lambda indent: indent[0].expandtabs(width), text)
        root: yaml.Node | None = yaml.compose(spaced, yaml.BaseLoader)
        return root

    try:
        return with_tabs_as(4)
    except yaml.YAMLError:
        return with_tabs_as(2)


def _named(name: yaml.Node, details: yaml.Node) -> yaml.Node:
    def key(text: str) -> yaml.Node:
        return yaml.ScalarNode("", text, name.start_mark, name.end_mark)

    rest = details.value if isinstance(details, yaml.MappingNode) else [(key("label"), details)]
    return yaml.MappingNode("", [(key("name"), name), *rest], name.start_mark, name.end_mark)
