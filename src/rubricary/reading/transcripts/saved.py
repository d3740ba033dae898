"""A file as the format readers get it: its text and, if it is JSON, its data with the line of each object."""

import json
import re
from typing import Any

from rubricary.model.settings import LogPatterns
from rubricary.reading.transcripts.positions import unfenced

Json = dict[str, Any]

_LINE_KEY = "\0"
_STARTS_AS_JSON = re.compile(r'\s*(?:\{\s*"|\[\s*\{)')
_COMMENTS = re.compile(r"(?>(?:\s*+(?:(?://|#)[^\n]*+|/\*.*?\*/|<!--.*?-->))+)\s*", re.DOTALL)
_CHAT_KEY = re.compile(r'"(?:role|messages|chat)"\s*:')
_NO_SPACE = re.compile(r"\S")
_LENIENT = json.JSONDecoder(strict=False)


class SavedFile:
    """`data` is `None` unless the text is JSON or JSON Lines. `fault` is the line and cause if it only starts so."""

    def __init__(self, text: str, patterns: LogPatterns) -> None:
        self.text, self.patterns = text, patterns
        self.data: Any = None
        self.fault: tuple[int, str] | None = None
        self._lines: dict[int, int] = {}
        # Comments and a fence may stand around the JSON. Blank lines take their place, to keep the line numbers.
        comments = found[0] if (found := _COMMENTS.match(text)) else ""
        source = text[len(comments) :]
        source = f"\n{unfenced(source)}" if source.startswith("```") else source
        if _STARTS_AS_JSON.match(source):
            self._parse("\n" * comments.count("\n") + source)
        # A heading with some JSON below it may as well start a text log.
        if self.fault and comments.lstrip().startswith(("#", "<")) and not _CHAT_KEY.search(source, 0, 2000):
            self.fault = None

    @property
    def is_json(self) -> bool:
        return self.data is not None or self.fault is not None

    def line(self, item: Json, default: int = 1) -> int:
        """The line on which an object opens. One that opens in the middle of a line takes the default."""
        return self._lines.get(id(item), default)

    def _parse(self, source: str) -> None:
        try:
            self.data = _values(json.JSONDecoder(object_hook=self._note_line), _with_line_keys(source))
        except (ValueError, RecursionError):
            self._lines.clear()
            try:
                self.data = _values(_LENIENT, source)
            except json.JSONDecodeError as error:
                self.fault = (error.lineno, error.msg.removesuffix(" at").removesuffix(" starting").lower())
            except (ValueError, RecursionError):
                self.fault = (1, "a number is too long, or the nesting too deep")

    def _note_line(self, item: Json) -> Json:
        if isinstance(line := item.pop(_LINE_KEY, None), int):
            self._lines[id(item)] = line
        return item


def _with_line_keys(text: str) -> str:
    """Give objects their line as one more key. A brace at either end of a line is never inside a JSON string."""
    lines = text.split("\n")
    for number, line in [(number, line) for number, line in enumerate(lines, 1) if "{" in line]:
        bare = line.lstrip()
        if bare.endswith("{") and number < len(lines) and lines[number].lstrip().startswith('"'):
            bare = lines[number - 1] = f'{bare}"\\u0000":{number},'
        if bare.startswith('{"') and not bare.startswith('{"\\u0000"'):
            lines[number - 1] = f'{{"\\u0000":{number},{bare[1:]}'
    return "\n".join(lines)


def _values(decoder: json.JSONDecoder, text: str) -> Any:
    """The one value in the text, or a list of the several."""
    values, position = [], 0
    while start := _NO_SPACE.search(text, position):
        value, position = decoder.raw_decode(text, start.start())
        values.append(value)
    return values[0] if len(values) == 1 else values


def loads(text: str) -> Any:
    """The JSON value that a string holds, or else the string."""
    try:
        return _LENIENT.decode(text)
    except (ValueError, RecursionError):
        return text


def loads_lines(text: str) -> Any:
    """Like `loads`, but several values in a row, as in JSON Lines, give a list."""
    try:
        return _values(_LENIENT, text)
    except (ValueError, RecursionError):
        return text


def as_text(value: Any) -> str:
    """A string as it is, nothing as an empty string, and anything else as JSON."""
    if isinstance(value, str):
        return value
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def as_object(value: Any) -> Json:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [] if value is None else [value]


def objects(value: Any) -> list[Json]:
    """The objects in a list, or the one object."""
    return [item for item in as_list(value) if isinstance(item, dict)]


def first(item: Json, *keys: str) -> Any:
    """The value of the first of these keys that has one."""
    for key in keys:
        if (value := item.get(key)) is not None:
            return value
    return None
