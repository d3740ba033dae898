"""The grader's notes: whatever in a worksheet is shown nowhere else."""

import re

from rubricary.reading.inline import simplify
from rubricary.reading.outline import Block, walk
from rubricary.reading.prose import to_markdown
from rubricary.reading.worksheet.entries import Entry, split_name
from rubricary.reading.worksheet.figures import Figure

# In characters: the name of a heading or sum, and what a title adds to the rubric's. More is a remark.
_LONGEST_NAME, _LONGEST_ADDITION = 39, 31
# Looking for a comment in the notes takes as long as they are, so any after this many is simply shown.
_MOST_COMMENTS_COMPARED = 200

_COMMENT = re.compile(r"<!--(?!\s*rubric-fingerprint)(.{1,2000}?)-->", re.DOTALL)
# `: 7 out of 10 points`
_NO_REMARK = re.compile(r"(?>(?:[\W\d_½]|\b(?:points?|pts?|out|of|none|max)\b)*)")


def read_notes(blocks: list[Block], entries: list[Entry], figures: list[Figure], source: list[str], title: str) -> str:
    """As Markdown, without the headings and sums of the skeleton. `title` is the rubric's."""
    dropped = _blocks_without_notes(entries, {figure.entry for figure in figures}, title)
    notes = to_markdown(blocks, source, dropped) if any(block not in dropped for block in walk(blocks)) else ""
    return "\n\n".join(filter(None, (notes, *_hidden_comments("\n".join(source), notes))))


def _blocks_without_notes(entries: list[Entry], sums: set[Entry], title: str) -> set[Block]:
    """Works upwards, so that a heading is kept if a note is under it."""
    dropped: set[Block] = set()
    has_note_below = False
    for entry in reversed(entries):
        heads_a_note = has_note_below and entry.heads is not None
        if _is_shown_elsewhere(entry, title) or (_is_skeleton(entry, sums) and not heads_a_note):
            dropped.update(entry.lines)
        else:
            has_note_below = True
        if entry.heads is not None or entry.block.kind == "heading":
            has_note_below = False
    return dropped


def _is_shown_elsewhere(entry: Entry, title: str) -> bool:
    if entry.read_as not in ("", "remark") or entry.block.is_header:
        return True
    is_title = entry.index == 0 and entry.block.level == 1
    return is_title and len(entry.text.replace(simplify(title), "")) <= _LONGEST_ADDITION


def _is_skeleton(entry: Entry, sums: set[Entry]) -> bool:
    """A heading or a sum, with no remark on its line."""
    if entry.heads is None and entry not in sums and not entry.text.startswith("total"):
        return False
    name, rest = split_name(entry.text)
    return len(name) <= _LONGEST_NAME and bool(_NO_REMARK.fullmatch(rest + entry.cell("note")))


def _hidden_comments(text: str, notes: str) -> list[str]:
    closed = text[: text.rfind("-->") + len("-->")]
    comments = [comment.strip() for comment in _COMMENT.findall(closed)]
    compared, others = comments[:_MOST_COMMENTS_COMPARED], comments[_MOST_COMMENTS_COMPARED:]
    return [comment for comment in compared if comment not in notes] + others
