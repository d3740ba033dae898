"""The parts of a rubric that give no points: its title, facts, grader notes and list of rounds."""

import re
from collections.abc import Iterator, Sequence
from typing import Literal

from rubricary.model.rubric import Fact, GraderNote, ListedRound
from rubricary.reading.dates import find_date
from rubricary.reading.inline import balanced, plain, simplify
from rubricary.reading.outline import Block, walk
from rubricary.reading.prose import to_markdown
from rubricary.reading.rubric.sections import topic_of

_FACT = re.compile(
    r"(?:\*\*|__)?([^\W\d][\w /&'’()-]{0,30}?)(?::(?:\*\*|__)|(?:\*\*|__)(?::| [-–—])|:)\s+(\S.*)", re.DOTALL
)
_NEXT_FACT = re.compile(r"\s+[·•|]\s+(?=\**[A-Z][\w ]{2,24}(?::|\*\*:))|\s+(?=\*\*[A-Z][\w ]{2,24}(?::\*\*|\*\*:))")
_USUAL_NAMES = {"tool expected": "Tools expected", "expected tools": "Tools expected", "traps": "Trap"}
_USUAL_NAMES |= {name.lower(): name for name in ("Difficulty", "Domain", "Probes", "Tools expected", "Trap")}
_USUAL_NAMES |= dict.fromkeys(("ground truth", "truth", "answer", "expected answer", "model answer"), "Ground truth")
_TITLE_PREFIX = r"\W*(?:(?:rubric|task|case)(?: for)?\W+)*"
_NOTE = re.compile(
    r"\W*(?:\d{4}-\d\d-\d\d\W+)?(?:(?P<grader>grader'?s?|reviewer'?s?) )?"
    r"(?:(?P<correction>correct(?:ion|ed)|errat(?:um|a))|(?P<rerun>re-?(?:run|ran|check(?:ed)?))|"
    r"(?P<verification>verifi(?:cation|ed))|note|update)\b(?=[^.]{0,12}(?:[:(,]|\d| - )|$)"
)
_ROUND = re.compile(r"(?<![\w/<.-])(?:\./)?([\w][\w.+@-]*)/(?:grade\.md|result\.(?:txt|md|json))", re.IGNORECASE)


def take_title(blocks: list[Block], task: str) -> str:
    """Remove the title, and a pasted path above it, from the first blocks."""
    fields = [block for block in blocks if block.kind == "field"]
    title = next((block.cells[1] for block in fields if block.cells[0].lower() == "title"), "")
    start = len(fields)
    if start < len(blocks) and re.fullmatch(r"\S.*[/\\]rubric\.md|rubric\.md", simplify(blocks[start].text)):
        del blocks[start]
    named = re.compile(rf"{_TITLE_PREFIX}{re.escape(task)}(?!\w)(?:[-_]\w+)*(?: rubric)?[\s:.|·/–—−-]*", re.IGNORECASE)
    # The line that names the task, even under another title; else the first line, if it can be one.
    candidates = [
        block for block in blocks[start : start + 3] if block.kind in ("heading", "text") and not block.children
    ]
    block = next((block for block in candidates if named.match(plain(block.text))), None)
    if block is None and candidates and candidates[0] is blocks[start] and _may_be_title(candidates[0]):
        block = candidates[0]
    if block:
        blocks.remove(block)
        title = plain(block.text)
    prefix = named.match(title)
    return " ".join((title[prefix.end() :] if prefix else title).split())


def _may_be_title(block: Block) -> bool:
    if block.level == 1 or (block.text.isupper() and topic_of(block.text) is None and not block.text.endswith(")")):
        return simplify(block.text) not in ("scoring", "criteria", "ground truth")
    return topic_of(block.text) is None and len(block.text) < 100 and not re.search(r"[\d.)\]]\W*$|: ", block.text)


def read_facts(blocks: list[Block], used: set[Block]) -> Iterator[Fact]:
    for block in blocks:
        is_across = block.header is not None and all(simplify(name) in _USUAL_NAMES for name in block.header.cells)
        if block.kind in ("field", "row") and len(block.cells) == 2 and not block.is_header and not is_across:
            pairs = [(plain(block.cells[0]).rstrip(":"), block.cells[1].replace("\\|", "|"))]
            used.update([block.header] if block.header else [])
            if block.header and simplify(block.header.cells[0]) in _USUAL_NAMES and block.line == block.header.last + 1:
                yield _fact(plain(block.header.cells[0]), block.header.cells[-1], block.header.line)
        elif block.kind == "row" and block.header and (is_across or "difficulty" in map(simplify, block.header.cells)):
            pairs = list(zip(map(plain, block.header.cells), block.cells, strict=False))
            used.add(block.header)
        elif block.kind in ("text", "item", "quote"):
            text = " ".join(each.text for each in walk([block]))
            pairs = [(found[1], found[2]) for piece in _NEXT_FACT.split(text) if (found := _FACT.match(piece))]
            if not _FACT.match(text) or len(pairs[0][0].split()) > 4:
                continue
        else:
            continue
        used.update(walk([block]))
        yield from (_fact(name, value, block.line) for name, value in pairs if name.lower() not in ("title", "id"))


def _fact(name: str, value: str, line: int) -> Fact:
    name = name.replace("_", " ").strip()
    return Fact(_USUAL_NAMES.get(name.lower(), name[:1].upper() + name[1:]), balanced(" ".join(value.split())), line)


def read_notes(blocks: list[Block], source: Sequence[str], used: set[Block]) -> Iterator[GraderNote]:
    """A note is its paragraph, with the tables, lists and quotes that follow it. A correction takes the date above."""
    date = ""
    for index, block in enumerate(blocks):
        found = _NOTE.match(simplify(block.text[:200])) if block.kind in ("text", "quote", "heading") else None
        if found is None or block in used:
            continue
        own_date = find_date(block.text[:200])
        kind = _note_kind(found)
        if kind == "note" and not (found["grader"] or own_date):
            continue
        stop = index + 1
        while stop < len(blocks) and _continues_note(block, blocks[stop - 1], blocks[stop]):
            stop += 1
        date = own_date or (date if kind == "correction" else "")
        used.update(walk(blocks[index:stop]))
        text = to_markdown(blocks[index:stop], source)
        yield GraderNote(kind, date, re.sub(r"(?m)^> ?", "", text) if block.kind == "quote" else text, block.line)


def _note_kind(found: re.Match[str]) -> Literal["verification", "re-run", "correction", "note"]:
    return (
        "correction"
        if found["correction"]
        else "re-run"
        if found["rerun"]
        else "verification"
        if found["verification"]
        else "note"
    )


def _continues_note(note: Block, previous: Block, block: Block) -> bool:
    if block.kind == "heading" or _NOTE.match(simplify(block.text[:200])):
        return False
    introduced = previous.text.rstrip("* ").endswith(":") or previous.kind == block.kind == "item"
    return note.kind == "heading" or not block.after_gap or block.kind in ("row", "code") or introduced


def read_rounds(blocks: list[Block]) -> Iterator[ListedRound]:
    for block in walk(blocks):
        text = plain(block.text)
        if block.kind in ("item", "row") and (paths := list(_ROUND.finditer(text))):
            yield ListedRound(paths[0][1], text[paths[-1].end() :].strip(" :·|–—−-"), block.line)
