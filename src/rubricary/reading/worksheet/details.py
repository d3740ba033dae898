"""Who graded what, and when."""

import re
from dataclasses import dataclass

from rubricary.reading.dates import find_date
from rubricary.reading.inline import plain
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.rounds import Rounds

_PIECE = re.compile(r"\s+[·•|]\s+|\s{2,}|\t|\n|[,;.]\s+(?=[A-Za-z ]{4,12}:)")
_FIELD = re.compile(
    r"\W*(?:(?P<model>model(?: under test| name| tested)?|llm|assistant|candidate)|"
    r"(?P<grader>grader|(?:graded|marked|reviewed|scored|assessed)[ _]by|reviewer|marker|assessor|evaluator|by)|"
    r"(?P<date>date(?:[ _]graded)?|(?:graded|marked|reviewed)(?:[ _](?:on|at))?)|(?P<task>task(?:[ _]id)?)|(?P<round>round))"
    r"(?:\s*[:=]|\s+[-–—]\s|(?<=\Wby)\s)\s*(?P<value>.*)",
    re.IGNORECASE,
)
_DATED = re.compile(r"(?i)\b(?:graded|marked|reviewed|scored|date)\b")
_CODE = re.compile(r"(?<![\w.-])([a-z]{1,4})(\d{1,4})(?![a-z\d]|\.\d)")
FINGERPRINT = re.compile(r"rubric[- _]fingerprint\W{1,6}([0-9a-f]{12})", re.IGNORECASE)


@dataclass(slots=True)
class Details:
    model: str = ""
    grader: str = ""
    date: str = ""
    other_task: tuple[str, int] | None = None


def read_details(entries: list[Entry], task: str, rounds: Rounds) -> Details:
    """An entry that holds nothing but details is marked as read."""
    found: dict[str, str] = {}
    titles = [(entry.text, entry.line) for entry in entries[:1] if not entry.read_as and entry.block.kind != "field"]
    for entry in entries:
        if entry.read_as or entry.block.kind == "code" or entry.block.is_header or isinstance(entry.heads, int):
            continue
        pieces = _pieces(entry)
        fields = [field for piece in pieces if (field := _FIELD.match(piece))]
        for field in fields:
            name = next(name for name in ("model", "grader", "date", "task", "round") if field[name])
            value = field["value"].strip()
            if name == "task":
                titles.append((value.lower(), entry.line))
            elif value not in ("", "?"):
                found.setdefault(name, (find_date(value) or value) if name == "date" else value)
        if fields and len(fields) == len(pieces) and all(len(field["value"]) < 80 for field in fields):
            entry.read_as = "details"
        if (
            "date" not in found
            and (entry.index < 4 or _DATED.search(entry.text[:80]))
            and (date := find_date(entry.block.text[:200]))
        ):
            found["dated"] = found.get("dated", date)
    other = next(((code, line) for text, line in titles if (code := _other_task(text, task, rounds))), None)
    grader = re.split(r",? (?:on )?(?=\d{4}-|\d{1,2}[ /.]\w)", found.get("grader", ""))[0]
    return Details(found.get("model", ""), grader, found.get("date") or found.get("dated", ""), other)


def _pieces(entry: Entry) -> list[str]:
    cells, header = entry.block.cells, entry.block.header
    if len(cells) == 2:
        return [f"{plain(cells[0]).rstrip(':')}: {plain(cells[1])}"]
    if header:
        return [f"{plain(name)}: {plain(cell)}" for name, cell in zip(header.cells, cells, strict=False)]
    return _PIECE.split(plain(entry.markdown[:600]))


def _other_task(title: str, task: str, rounds: Rounds) -> str:
    """A code shaped like this task's, in a title that does not name this task."""
    own = _CODE.fullmatch(task.lower())
    codes = list(_CODE.finditer(title[:60]))
    if own is None or any((code[1], int(code[2])) == (own[1], int(own[2])) for code in codes):
        return ""
    alike = (code[0] for code in codes if len(code[1]) == len(own[1]) and len(code[2]) == len(own[2]))
    return next((code for code in alike if not rounds.names_this(code) and not rounds.names_another(code)), "")
