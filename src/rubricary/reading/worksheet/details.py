"""Who graded what, and when."""

import re
from dataclasses import dataclass

from rubricary.reading.dates import find_date
from rubricary.reading.inline import plain
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.questions import is_unread
from rubricary.reading.worksheet.rounds import Rounds

# A date this near the top is the worksheet's, even with no name.
_OPENING_ENTRIES = 4
# A value as long as this is a remark too, so its line stays in the notes.
_REMARK_LENGTH = 80
# How far into a line each is looked for, in characters.
_FIELD_REACH, _DATE_REACH, _DATED_REACH, _CODE_REACH = 600, 200, 80, 60

_NAMES = {
    "model": r"model(?: under test| name| tested)?|llm|assistant|candidate",
    "grader": r"grader|(?:graded|marked|reviewed|scored|assessed)[ _]by|reviewer|marker|assessor|evaluator|by",
    "date": r"date(?:[ _]graded)?|(?:graded|marked|reviewed)(?:[ _](?:on|at))?",
    "task": r"task(?:[ _]id)?",
    "round": r"round",
}
_ANY_NAME = "|".join(f"(?P<{name}>{pattern})" for name, pattern in _NAMES.items())
# `Model: small`, `date - 2 May`, `graded by Kim`
_FIELD = re.compile(rf"\W*(?:{_ANY_NAME})(?:\s*[:=]|\s+[-–—]\s|(?<=\Wby)\s)\s*(?P<value>.*)", re.IGNORECASE)
# What parts the fields of `Model: small · Grader: Kim, Date: 2 May`.
_BETWEEN_FIELDS = re.compile(r"\s+[·•|]\s+|\s{2,}|\t|\n|[,;.]\s+(?=[A-Za-z ]{4,12}:)")
_DATED = re.compile(r"(?i)\b(?:graded|marked|reviewed|scored|date)\b")
# What ends the name in `Kim, on 2 May`.
_BEFORE_DATE = re.compile(r",? (?:on )?(?=\d{4}-|\d{1,2}[ /.]\w)")
# A task's code, such as `e01`.
_CODE = re.compile(r"(?<![\w.-])([a-z]{1,4})(\d{1,4})(?![a-z\d]|\.\d)")
_FINGERPRINT = re.compile(r"rubric[- _]fingerprint\W{1,6}([0-9a-f]{12})", re.IGNORECASE)


@dataclass(slots=True)
class Details:
    """`other_task` is the code and line of a title that names another task."""

    model: str = ""
    grader: str = ""
    date: str = ""
    other_task: tuple[str, int] | None = None


@dataclass(slots=True)
class _Field:
    name: str
    value: str
    line: int


def read_details(entries: list[Entry], task: str, rounds: Rounds) -> Details:
    """An entry that holds nothing but details is marked as read."""
    titles = [(entry.text, entry.line) for entry in entries[:1] if not entry.read_as and entry.block.kind != "field"]
    unread = [entry for entry in entries if is_unread(entry) and not isinstance(entry.heads, int)]
    fields = [field for entry in unread for field in _take_fields(entry)]
    titles += [(field.value.lower(), field.line) for field in fields if field.name == "task"]
    date = _first(fields, "date")
    return Details(
        model=_first(fields, "model"),
        grader=_BEFORE_DATE.split(_first(fields, "grader"), maxsplit=1)[0],
        date=(find_date(date) or date) if date else _unnamed_date(unread),
        other_task=next(((code, line) for text, line in titles if (code := _other_task(text, task, rounds))), None),
    )


def read_fingerprint(text: str) -> str:
    """That of the rubric which the worksheet was made from, if it says."""
    found = _FINGERPRINT.search(text) if "ingerprint" in text else None
    return found[1].lower() if found else ""


def _take_fields(entry: Entry) -> list[_Field]:
    matches = [_FIELD.match(piece) for piece in _pieces(entry)]
    if matches and all(found and len(found["value"]) < _REMARK_LENGTH for found in matches):
        entry.read_as = "details"
    return [_Field(_name_of(found), found["value"].strip(), entry.line) for found in matches if found]


def _name_of(field: re.Match[str]) -> str:
    return next(name for name in _NAMES if field[name])


def _pieces(entry: Entry) -> list[str]:
    """The parts of an entry that could each be a field."""
    cells, header = entry.block.cells, entry.block.header
    if len(cells) == 2:
        return [f"{plain(cells[0]).rstrip(':')}: {plain(cells[1])}"]
    if header:
        return [f"{plain(name)}: {plain(cell)}" for name, cell in zip(header.cells, cells, strict=False)]
    return _BETWEEN_FIELDS.split(plain(entry.markdown[:_FIELD_REACH]))


def _first(fields: list[_Field], name: str) -> str:
    return next((field.value for field in fields if field.name == name and field.value not in ("", "?")), "")


def _unnamed_date(entries: list[Entry]) -> str:
    dated = (each for each in entries if each.index < _OPENING_ENTRIES or _DATED.search(each.text[:_DATED_REACH]))
    return next((date for entry in dated if (date := find_date(entry.block.text[:_DATE_REACH]))), "")


def _other_task(title: str, task: str, rounds: Rounds) -> str:
    """A code shaped like this task's, in a title that does not name this task."""
    own = _CODE.fullmatch(task.lower())
    codes = list(_CODE.finditer(title[:_CODE_REACH]))
    if own is None or any((code[1], int(code[2])) == (own[1], int(own[2])) for code in codes):
        return ""
    alike = (code[0] for code in codes if len(code[1]) == len(own[1]) and len(code[2]) == len(own[2]))
    return next((code for code in alike if not rounds.names_this(code) and not rounds.names_another(code)), "")
