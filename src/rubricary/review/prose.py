"""What was edited in a task's prose, quoted before and after."""

import re
from collections.abc import Iterator

from rubricary.escaping import one_line
from rubricary.export import guidance
from rubricary.model.corpus import Task
from rubricary.model.rubric import GraderNote
from rubricary.reading.inline import plain

_CONTEXT = 5
_MOST_QUOTED = 260
_LAYOUT = re.compile(r"^\s*(?:>\s+)*(?:#+\s|[-*+•]\s|```.*|~~~.*|[-|:= ]+$)?|\|")

Span = tuple[int, int, int, int]


def prose_edits(old: Task, new: Task) -> dict[str, list[str]]:
    """By the names that the export's digests have. Spacing, bullets and emphasis do not count."""
    before, after = _parts(old), _parts(new)
    edits = {part: list(_quotations(part, before[part], text)) for part, text in after.items() if text != before[part]}
    was, now = guidance(old.rubric), guidance(new.rubric)
    # Criteria that only change places take their guidance along.
    if sorted(was) != sorted(now):
        edits["guidance"] = list(_quotations("guidance", "\n\n".join(was), "\n\n".join(now)))
    edits["grader_notes"] = [*_notes("Added", new, old), *_notes("Removed", old, new)]
    return {part: lines for part, lines in edits.items() if lines}


def edited(part: str) -> str:
    return f"Edited the {part.replace('_', ' ')}"


def words(markdown: str) -> list[str]:
    """What a reader sees. Emphasis may span a line wrap, so each paragraph is joined first."""
    lines = "\n".join(_LAYOUT.sub(" ", line).strip() for line in markdown.split("\n"))
    return [word for paragraph in lines.split("\n\n") for word in plain(paragraph.replace("\n", " ")).split()]


def notes_only_in(task: Task, other: Task) -> list[GraderNote]:
    if task.rubric.notes == other.rubric.notes:
        return []
    known = [(note.kind, note.date, words(note.text)) for note in other.rubric.notes]
    return [note for note in task.rubric.notes if (note.kind, note.date, words(note.text)) not in known]


def _parts(task: Task) -> dict[str, str]:
    rubric = task.rubric
    return {
        "prompt": task.prompt,
        "facts": "\n\n".join(f"{fact.name}: {fact.value}" for fact in rubric.facts),
        "ground_truth": rubric.ground_truth,
        "other_text": "\n\n".join((rubric.introduction, *(section.text for section in rubric.sections))),
    }


def _notes(verb: str, task: Task, other: Task) -> Iterator[str]:
    for note in notes_only_in(task, other):
        yield f"{verb} the grader's {note.kind}{f' of {note.date}' if note.date else ''}: {_quote(words(note.text))}"


def _quotations(part: str, old: str, new: str) -> Iterator[str]:
    before, after = words(old), words(new)
    for start, end, new_start, new_end in _spans(before, after):
        yield f"{edited(part)}: {_in_context(before, start, end)} → {_in_context(after, new_start, new_end)}"


def _spans(before: list[str], after: list[str]) -> list[Span]:
    """The runs of words that differ. Runs with few words between them are one."""
    from rapidfuzz.distance import Indel

    spans: list[Span] = []
    for step in Indel.opcodes(before, after):
        if step.tag != "equal":
            start, new_start = step.src_start, step.dest_start
            if spans and start - spans[-1][1] <= _CONTEXT:
                start, _, new_start, _ = spans.pop()
            spans.append((start, step.src_end, new_start, step.dest_end))
    return spans


def _in_context(text: list[str], start: int, end: int) -> str:
    start, end = max(start - _CONTEXT, 0), end + _CONTEXT
    return _quote([*(["…"] if start else []), *text[start:end], *(["…"] if end < len(text) else [])])


def _quote(text: list[str]) -> str:
    return f"“{one_line(' '.join(text), _MOST_QUOTED)}”" if text else "nothing"
