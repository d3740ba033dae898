"""The results of an earlier revision or version, hiding whatever the corpus hides today."""

import glob
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from posixpath import dirname
from typing import TypeVar

from msgspec.structs import replace

from rubricary.cache import Cache
from rubricary.export import document
from rubricary.model.changes import Change, Difference
from rubricary.model.corpus import Corpus
from rubricary.model.diagnostics import RubricaryError
from rubricary.model.records import Export, GradeRecord, OlderRubricRecord, TaskRecord
from rubricary.model.settings import Redact, Settings
from rubricary.privacy import mask, mask_within, withholds_task
from rubricary.reading.discovery import TaskFolder, discover
from rubricary.results import read_corpus
from rubricary.review.difference import NOTHING, difference
from rubricary.review.sources import Sources
from rubricary.revisions.git import Repository, find_repository
from rubricary.revisions.snapshot import work_tree, write_corpus
from rubricary.workers import Workers, default_jobs

Scoring = TypeVar("Scoring", TaskRecord, OlderRubricRecord)
Graded = TypeVar("Graded", bound=GradeRecord)


def find_commit(repository: Repository, revision: str) -> str:
    if commit := repository.commit(revision):
        return commit
    way_out = (
        "This clone is shallow: run `git fetch --unshallow`, or check out with `fetch-depth: 0` in CI."
        if repository.shallow
        else "Name a branch, a tag or a commit, such as `origin/main` or `HEAD`; fetch it first if it is remote."
    )
    raise RubricaryError(f"git has no revision {revision!r} here. {way_out}")


def changes_since_commit(
    repository: Repository, commit: str, today: Corpus, workers: Workers
) -> tuple[Difference, Export]:
    """With the results that the commit had."""
    if sources := _read_at(repository, commit, today, workers):
        earlier, is_sure = document(sources.then), sources.then.safe_to_publish
        doubt = "" if is_sure else "corpus.yml had errors at that revision, so its scores are in doubt."
    else:
        earlier, doubt = NOTHING, "That revision has no corpus in this folder, so everything is new."
    return replace(_masked_difference(earlier, today, sources), doubt=doubt), earlier


def changes_since_version(published: Export, commit: str, today: Corpus) -> Difference:
    """The scores are the ones that were `published`. The rest is read from that version's commit, if it is here."""
    repository, sources = find_repository(today.root), None
    if commit and repository.commit(commit):
        with suppress(RubricaryError), Workers(default_jobs()) as workers:
            sources = _read_at(repository, commit, today, workers)
    doubt = "That version's source was not at hand, so transcripts and notes are not compared, and no text is quoted."
    if today.settings.redact.tasks:
        # A task that is gone may be withheld under another id, and only its source can clear it of that.
        shown = {*(task.id for task in today.tasks), *(sources.old_tasks if sources else ())}
        shown |= {old for new, olds in today.settings.former_ids.items() if new in shown for old in olds}
        published = replace(published, tasks=tuple(task for task in published.tasks if task.id in shown))
        doubt += " Removed tasks are not listed."
    return replace(_masked_difference(published, today, sources), doubt="" if sources else doubt)


def _read_at(repository: Repository, commit: str, today: Corpus, workers: Workers) -> Sources | None:
    """Under today's own rules, so that the cache has every task that has not changed."""
    # With the history behind that commit, since a grade may have been marked against a still older rubric.
    with work_tree(repository, commit) as top:
        copy, blobs = top / repository.prefix, write_corpus(repository, commit, top)
        if not any(path.rpartition("/")[2].lower() == "rubric.md" for path in blobs):
            return None
        rules = _hidden(today.settings, *_moved_into_hiding(copy, today))
        then = read_corpus(copy, workers=workers, cache=Cache.of(today.root), redact=rules, for_diff=True)
        return Sources(repository, blobs, then, today)


def _moved_into_hiding(copy: Path, today: Corpus) -> Iterator[str]:
    """The ids in `copy` of tasks that are withheld under new ones. As in git, a move keeps half of the lines."""
    rules = today.settings.redact
    old, new = (discover(root).tasks if rules.tasks else () for root in (copy, today.root))
    then, now = {task.id for task in old}, {task.id for task in new}
    arrived = [task for task in new if task.id not in then and withholds_task(rules, task.id, task.folder)]
    gone = {task.id: _lines(copy, task) for task in old if arrived and task.id not in now}
    for lines in (_lines(today.root, task) for task in arrived if gone):
        kept = {name: len(own & lines) / max(min(len(own), len(lines)), 1) for name, own in gone.items()}
        yield from (name for name, share in kept.items() if share == max(*kept.values(), 0.5))


def _lines(root: Path, task: TaskFolder) -> set[bytes]:
    files = (root / path for path in task.files)
    return {line for file in files if file.is_file() for line in file.read_bytes().splitlines()}


def _masked_difference(earlier: Export, today: Corpus, sources: Sources | None) -> Difference:
    found = difference(hide(earlier, today.settings), document(today), today.settings.former_ids, sources)

    def masked(change: Change) -> Change:
        """Taking the markup off a text can reveal what it hid from a pattern."""
        rules = today.settings.redact
        return replace(change, summary=mask(change.summary, rules), details=mask_within(change.details, rules))

    return replace(found, changes=tuple(map(masked, found.changes)), left_behind=tuple(map(masked, found.left_behind)))


def hide(earlier: Export, settings: Settings) -> Export:
    """Without the tasks and the text that today's settings withhold."""
    rules = _hidden(settings)
    tasks = tuple(
        _redacted(task, rules) for task in earlier.tasks if not withholds_task(rules, task.id, dirname(task.path))
    )
    shown = {task.id for task in tasks}
    grades = (_redacted_grade(grade, rules) for grade in earlier.grades if grade.task in shown)
    return replace(earlier, tasks=tasks, grades=tuple(grades))


def _hidden(settings: Settings, *moved: str) -> Redact:
    """A withheld task stays withheld under its former ids, and under those that it was `moved` from."""
    rules = settings.redact
    former = (old for new, olds in settings.former_ids.items() if withholds_task(rules, new) for old in olds)
    return replace(rules, tasks=(*rules.tasks, *map(glob.escape, (*former, *moved))))


def _redacted(task: TaskRecord, rules: Redact) -> TaskRecord:
    probes = tuple(replace(probe, observed=mask_within(probe.observed, rules)) for probe in task.probes)
    return replace(_redacted_scoring(task, rules), title=mask(task.title, rules), probes=probes)


def _redacted_grade(grade: Graded, rules: Redact) -> Graded:
    own = grade.marked_against and _redacted_scoring(grade.marked_against, rules)
    graders, runs = (tuple(_redacted_grade(each, rules) for each in parts) for parts in (grade.graders, grade.runs))
    return replace(grade, marked_against=own, graders=graders, runs=runs)


def _redacted_scoring(rubric: Scoring, rules: Redact) -> Scoring:
    criteria = (replace(c, text=mask(c.text, rules), category=mask(c.category, rules)) for c in rubric.criteria)
    deductions = (replace(rule, text=mask(rule.text, rules)) for rule in rubric.deductions)
    return replace(rubric, criteria=tuple(criteria), deductions=tuple(deductions))
