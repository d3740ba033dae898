"""Permanent links: to a task, a grade, one line of either, or a file, in the newest published version."""

from collections.abc import Iterator

from msgspec.structs import replace

from rubricary import export, urls
from rubricary.citing.snippets import snippet
from rubricary.citing.targets import Target
from rubricary.escaping import markdown_text
from rubricary.model.corpus import Corpus
from rubricary.model.diagnostics import RubricaryError
from rubricary.model.marked import as_marked
from rubricary.model.records import Export, GradeRecord, TaskRecord
from rubricary.model.value import Value
from rubricary.publishing import pages
from rubricary.review.difference import grade_change, task_changes
from rubricary.review.earlier import hide
from rubricary.review.project import site_prefix
from rubricary.revisions.edits import pair_up
from rubricary.revisions.git import GitError, find_repository


class Link(Value, frozen=True):
    url: str
    snippet: str
    warnings: tuple[str, ...]


class _Cited(Value, frozen=True):
    task: TaskRecord
    grade: GradeRecord | None
    key: str

    @property
    def page(self) -> str:
        return urls.grade(self.task.id, self.grade.place, self.key) if self.grade else urls.task(self.task.id, self.key)

    @property
    def rubric(self) -> TaskRecord:
        return as_marked(self.task, self.grade)[0] if self.grade else self.task


def link(corpus: Corpus, target: Target, site_url: str) -> Link:
    """The snippet gives the score that the link will show."""
    version, warnings = _newest_version(corpus)
    cited = None
    if task := target.task:
        grade = export.any_record(task, target.grade) if target.grade else None
        cited = _Cited(export.task_record(task), grade, target.key)
    if cited and version:
        local, cited = cited, _as_published(corpus, cited, hide(version.results, corpus.settings), version.name)
        warnings += _differences(cited, local, version.name)
    page = (version.prefix if version else site_prefix(corpus)) + (cited.page if cited else "") + target.rest
    if version and target.rest and urls.file_of(page) not in version.files:
        raise _absent(f"The {target.part}" if cited else target.part, version.name)
    if not site_url:
        warnings.append("No site address is set, so this is a relative path. Set `site_url` in corpus.yml.")
    url = urls.published(site_url, version.name if version else "", page)
    if cited is None:
        return Link(url, f"[{markdown_text(target.part)}]({url})", tuple(warnings))
    return Link(url, snippet(cited.task, cited.grade, url, cited.key, target.part), tuple(warnings))


def _newest_version(corpus: Corpus) -> tuple[pages.Published | None, list[str]]:
    unpinned = "No version is published here, so this link is not permanent. Run `rubricary publish VERSION`"
    try:
        repository = find_repository(corpus.root)
    except GitError:
        return None, [f"{unpinned} from a git repository."]
    branch = pages.newest(repository)
    if not (name := branch.latest):
        return None, [f"{unpinned}, or fetch {pages.BRANCH}."]
    if (version := branch.published(name)) is None:
        raise RubricaryError(f"Version {name} has no readable {urls.RESULTS_JSON}. Publish a new version.")
    waiting = pages.remote_name(repository) and not branch.is_pushed(name)
    return version, [f"Version {name} is not pushed yet, so others cannot open it."] if waiting else []


def _absent(what: str, version: str) -> RubricaryError:
    return RubricaryError(f"{what} is not in the newest published version, {version}. Publish a new version first.")


def _as_published(corpus: Corpus, local: _Cited, results: Export, version: str) -> _Cited:
    tasks = {task.id: task for task in results.tasks}
    names = (local.task.id, *corpus.settings.former_ids.get(local.task.id, ()))
    task = next((tasks[name] for name in names if name in tasks), None)
    if task is None:
        raise _absent(local.task.id, version)
    grades = {each.place: each for grade in results.grades if grade.task == task.id for each in grade.with_parts}
    if local.grade and local.grade.place not in grades:
        raise _absent(f"{local.task.id}/{local.grade.place}", version)
    cited = _Cited(task, grades[local.grade.place] if local.grade else None, "")
    then, now = cited.rubric, local.rubric
    keys = {new.key: old.key for old, new in pair_up(then.criteria, now.criteria) if old and new}
    keys |= {new.key: old.key for old, new in pair_up(then.deductions, now.deductions) if old and new}
    if local.key and local.key not in keys:
        raise _absent(f"The line {local.key}", version)
    return replace(cited, key=keys.get(local.key, ""))


def _differences(published: _Cited, local: _Cited, version: str) -> Iterator[str]:
    then, now = published.grade, local.grade
    if then and now and (change := grade_change(published.task, then, local.task, now)):
        yield f"The local grade differs from the one published in {version} ({change.summary})."
    if any(change.kind == "rubric" for change in task_changes(published.task, local.task)):
        yield f"The local rubric differs from the one published in {version}."
