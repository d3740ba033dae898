"""What graders have added to the ground truth: verifications, re-runs, corrections and dated notes."""

import re
from collections.abc import Sequence
from typing import Literal

from rubricary.inference.outline import Block, walk
from rubricary.inference.prose import to_markdown
from rubricary.model.rubric import GraderNote
from rubricary.reading.dates import find_date
from rubricary.reading.inline import simplify

_Kind = Literal["verification", "re-run", "correction", "note"]

_OPENING = re.compile(
    r"\W*(?:\d{4}-\d\d-\d\d\W+)?"
    r"(?:(?P<grader>grader'?s?|reviewer'?s?) )?"
    r"(?:(?P<correction>correct(?:ion|ed)|errat(?:um|a))"
    r"|(?P<rerun>re-?(?:run|ran|check(?:ed)?))"
    r"|(?P<verification>verifi(?:cation|ed))"
    r"|note|update)\b"
    r"(?=[^.]{0,12}(?:[:(,]|\d| - )|$)"  # `Verified on 3 May:`, but not `Verified senders are exempt.`
)
_KIND_OF_GROUP: dict[str, _Kind] = {"correction": "correction", "rerun": "re-run", "verification": "verification"}
_OPENING_LENGTH = 200
_LABEL = re.compile(r".*?(?:$|:\**\s+(?:\d[\d-]+\b)?)", re.DOTALL)
_QUOTE_MARK = re.compile(r"^> ?", re.MULTILINE)


def read_notes(blocks: list[Block], source: Sequence[str], taken: set[Block]) -> tuple[list[GraderNote], set[Block]]:
    """The notes and their blocks. Each is a paragraph with what follows it. A correction takes the date above."""
    notes = []
    own: set[Block] = set()
    date = ""
    for index, block in enumerate(blocks):
        if block in taken or block in own or not (kind := _kind_opened_by(block)):
            continue
        date = _own_date(block) or (date if kind == "correction" else "")
        note = _note_at(index, blocks)
        own.update(walk(note))
        text = to_markdown(note, source)
        notes.append(GraderNote(kind, date, _QUOTE_MARK.sub("", text) if block.kind == "quote" else text, block.line))
    return notes, own


def _kind_opened_by(block: Block) -> _Kind | None:
    found = _opening(block) if block.kind in ("text", "quote", "heading", "item") else None
    if found is None or (block.kind == "item" and not found["correction"]):
        return None
    # A bare `Note:` is the author's own, and a part of the ground truth.
    return _KIND_OF_GROUP.get(found.lastgroup or "") or ("note" if found["grader"] or _own_date(block) else None)


def _opening(block: Block) -> re.Match[str] | None:
    return _OPENING.match(simplify(block.text[:_OPENING_LENGTH]))


def _own_date(block: Block) -> str:
    """From its label, since a date in what it says is the task's."""
    label = _LABEL.match(block.text[:_OPENING_LENGTH])
    return find_date(label[0]) if label else ""


def _note_at(start: int, blocks: list[Block]) -> list[Block]:
    stop = start + 1
    while stop < len(blocks) and _continues(blocks[start], blocks[stop - 1], blocks[stop]):
        stop += 1
    return blocks[start:stop]


def _continues(first: Block, previous: Block, block: Block) -> bool:
    if block.kind == "heading" or _opening(block) or first.kind == "item":
        return False
    if first.kind == "heading" or not block.after_gap or block.kind in ("row", "code"):
        return True
    is_introduced = previous.text.rstrip("* ").endswith(":")
    return is_introduced or previous.kind == block.kind == "item"
