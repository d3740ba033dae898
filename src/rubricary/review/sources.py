"""What only the files of two revisions can tell: whether a worksheet was touched, and how a transcript changed."""

import posixpath
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rubricary.model.changes import Change
from rubricary.model.corpus import Corpus, Grade, Task
from rubricary.model.diagnostics import UnreadableFileError
from rubricary.model.transcript import Transcript
from rubricary.privacy import withholds_transcript
from rubricary.reading.discovery import Layout, discover
from rubricary.reading.text import decode
from rubricary.reading.transcripts.load import load_transcript, read_transcript
from rubricary.revisions.git import Repository
from rubricary.revisions.snapshot import identify_files


class _Round(NamedTuple):
    """Each worksheet's blob by its run and grader, and each transcript's path and blob by its run."""

    worksheets: dict[tuple[str, str], str | None]
    transcripts: dict[str, tuple[str, str]]


class Sources:
    """`then` was read from a copy of a commit, whose files are `blobs`. That copy may go once this is made."""

    def __init__(self, repository: Repository, blobs: Mapping[str, str], then: Corpus, today: Corpus) -> None:
        self._repository, self._today, layout = repository, today, discover(today.root)
        self._rules, self.then = today.settings.redact, then
        self.old_tasks = {task.id: task for task in then.tasks}
        self.new_tasks = {task.id: task for task in today.tasks}
        files = (path for task in layout.tasks for answer in task.answers for path in answer.files)
        self._before = _rounds(discover(then.root), blobs)
        self._after = _rounds(layout, identify_files(repository, today.root, files))

    def is_untouched(self, old: Grade, new: Grade) -> bool:
        """Whether the round's worksheets are the same files. A reading beside one is no part of it."""
        return self._before[old.folder].worksheets == self._after[new.folder].worksheets

    def transcript_change(self, task: Task, old: Grade, new: Grade) -> Change | None:
        """It quotes nothing: a transcript is often edited to take something out of it."""
        before, after = self._before[old.folder].transcripts, self._after[new.folder].transcripts
        found: list[tuple[str, list[str]]] = []
        for run in sorted(before.keys() | after.keys()):
            was, now = before.get(run), after.get(run)
            name, _ = (before | after)[run]
            if was == now or withholds_transcript(self._rules, task.id, f"{new.round}/{name}", task.folder):
                continue
            where = f"{run}: " if run else ""
            if not (was and now):
                found.append(("Added" if now else "Removed", [name] if run else []))
            elif differences := self._differences(was[1], f"{new.folder}/{name}", was[0]):
                found.append(("Changed", [where + line for line in differences]))
        if not found:
            return None
        verbs = {verb for verb, _ in found}
        details = tuple(line for _, lines in found for line in lines)
        summary = verbs.pop() if len(verbs) == 1 else "Changed"
        return Change(task.id, new.round, "transcript", None, None, summary, details)

    def _differences(self, blob: str, path: str, old_name: str) -> list[str]:
        settings = self._today.settings
        try:
            old, _ = read_transcript(decode(self._repository.read([blob])[0] or b""), old_name, settings)
        except UnreadableFileError:
            return ["It could not be read before"]
        return list(_told_apart(old, load_transcript(self._today.root / path, path, settings)[0]))


def _told_apart(old: Transcript, new: Transcript) -> Iterator[str]:
    if old.text.split() == new.text.split():
        return
    told = []
    if "plain" not in (old.format, new.format):
        calls = [[(call.name, call.arguments, call.result) for call in each.calls] for each in (old, new)]
        if len(old.calls) != len(new.calls):
            told.append(f"Tool calls: {len(old.calls)} → {len(new.calls)}")
        elif calls[0] != calls[1]:
            told.append("The tool calls or their results differ")
        is_same = (old.final_text or "").split() == (new.final_text or "").split()
        told.append(f"The final answer {'is the same' if is_same else 'differs'}")
    yield from told or ["The text differs"]


def _rounds(layout: Layout, blobs: Mapping[str, str]) -> dict[str, _Round]:
    """By their folders."""
    rounds: dict[str, _Round] = {}
    for answer in (each for task in layout.tasks for each in task.answers):
        folder = posixpath.dirname(answer.folder) if answer.run else answer.folder
        own = rounds.setdefault(folder, _Round({}, {}))
        own.worksheets.update({(answer.run, file.grader): blobs.get(file.path) for file in answer.worksheets})
        if answer.transcript in blobs:
            own.transcripts[answer.run] = answer.transcript.removeprefix(f"{folder}/"), blobs[answer.transcript]
    return rounds
