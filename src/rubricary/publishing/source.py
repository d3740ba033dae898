"""What a version is built from: a checkout of one commit, which must hold all that its owner sees."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from rubricary.export import grade_record, task_record
from rubricary.model.corpus import Corpus, Grade
from rubricary.model.diagnostics import RubricaryError
from rubricary.model.english import some_of
from rubricary.review.project import site_files
from rubricary.revisions.git import Repository
from rubricary.revisions.snapshot import check_out, work_tree

_MOST_NAMED = 5
_RULE = "A version holds only what its commit holds"


def committed_head(repository: Repository, config: Path | None) -> str:
    """HEAD, once it is sure that neither the corpus nor the site has changes that HEAD lacks."""
    commit = repository.commit("HEAD")
    way_out = f"{_RULE}: commit them, or set them aside with `git stash --include-untracked`."
    if (changed := repository.uncommitted(repository.pathspec)) or commit is None:
        raise RubricaryError(f"The corpus has uncommitted changes{_some(changed)}. {way_out}")
    if config and (changed := repository.uncommitted(*_pathspecs(repository, config))):
        raise RubricaryError(f"The site has uncommitted changes{_some(changed)}. {way_out}")
    return commit


def within(repository: Repository, path: Path) -> str:
    """The path from the top of the work tree."""
    top = repository.top.resolve()
    if not (real := path.resolve()).is_relative_to(top):
        raise RubricaryError(f"{path} is outside the corpus's repository. {_RULE}: move it there, and commit it.")
    return real.relative_to(top).as_posix()


def left_out_notes(repository: Repository, config: Path | None) -> list[str]:
    found = _ignored(repository, *_pathspecs(repository, config)) if config else []
    ignored = [path for path in found if not (repository.prefix and path.startswith(repository.prefix))]
    return [f"Files that git ignores are left out{_some(ignored)}."] if ignored else []


@contextmanager
def checkout(repository: Repository, commit: str, config: str) -> Iterator[Path]:
    """The top of a work tree that holds the commit and nothing else. `config` is a path in it, or empty."""
    with work_tree(repository, commit) as top:
        check_out(repository, commit, top)
        if config:
            _require_self_contained(top, config, commit)
        yield top


def require_same(repository: Repository, local: Corpus, committed: Corpus) -> None:
    """An ignored file can hold a grade, or the very settings that say what to hide."""
    if _shown(local) == _shown(committed):
        return
    if ignored := [path.removeprefix(repository.prefix) for path in _ignored(repository, repository.pathspec)]:
        raise RubricaryError(
            f"The corpus reads differently without the files that git ignores{_some(ignored)}. {_RULE}: commit them "
            "with `git add --force`, or leave them out under `redact` in corpus.yml."
        )
    raise RubricaryError(
        f"The corpus reads differently from its commit, though git reports no change. {_RULE}: look for files that "
        "`git ls-files -v` does not mark `H`, and for folders that are repositories of their own."
    )


def _shown(corpus: Corpus) -> object:
    tasks = [task_record(task) for task in corpus.tasks]
    # A round that has only a withheld transcript shows nothing, so that file need not be committed.
    grades = [grade_record(task, grade) for task in corpus.tasks for grade in task.grades if _has_files(grade)]
    transcripts = [each.transcript for task in corpus.tasks for each in task.answers if each.transcript]
    return corpus.settings, corpus.about, corpus.documents, corpus.attachments, tasks, grades, transcripts


def _has_files(grade: Grade) -> bool:
    return any(each.worksheet or each.transcript for each in grade.singles)


def _require_self_contained(top: Path, config: str, commit: str) -> None:
    if not (top / config).is_file():
        raise RubricaryError(f"Commit {commit[:12]} has no {config}. {_RULE}: commit it with `git add --force`.")
    for source in site_files(top / config):
        for path in (source, *filter(Path.is_symlink, source.rglob("*"))):
            if not Path(os.path.realpath(path)).is_relative_to(top) or (path.is_symlink() and not path.exists()):
                name = path.relative_to(top) if path.is_relative_to(top) else path
                raise RubricaryError(f"{name} leads out of the commit. {_RULE}: commit the files themselves.")


def _pathspecs(repository: Repository, config: Path) -> list[str]:
    return [f":(literal){within(repository, path)}" for path in site_files(config)]


def _ignored(repository: Repository, *pathspecs: str) -> list[str]:
    """Hidden files and caches are never part of a site, so they are not worth naming."""
    paths = repository.fields("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--", *pathspecs)
    return [path for path in paths if not any(part.startswith((".", "__")) for part in path.split("/"))]


def _some(paths: list[str]) -> str:
    return f" ({some_of(paths, _MOST_NAMED)})" if paths else ""
