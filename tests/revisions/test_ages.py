import shutil

import pytest
from git_support import clone, commit, git, new_repository
from support import RUBRIC, task_files, worksheet, write_files

from rubricary.results import read_corpus
from rubricary.revisions.git import Repository
from rubricary.standings.comparison import compare

TASK = "easy/e01-hosts"
STRICTER = RUBRIC.replace("- automatic fail", "- −3 cites an obsolete standard\n- automatic fail")
EDIT = {f"{TASK}/rubric.md": STRICTER}


@pytest.fixture
def repository(tmp_path):
    return new_repository(tmp_path / "repo", task_files(v1=worksheet()))


def ages(repository):
    corpus = read_corpus(repository / "corpus")
    return {grade.round: grade.rubric_age for task in corpus.tasks for grade in task.grades}


def states(repository):
    return {name: age.state for name, age in ages(repository).items()}


def stamped(repository):
    return f"Rubric fingerprint: {read_corpus(repository / 'corpus').tasks[0].rubric.fingerprint}\n\n{worksheet()}"


def test_a_grade_from_before_an_edit_says_what_changed(repository):
    first = git(repository, "rev-parse", "--short=7", "HEAD")
    commit(repository, EDIT)
    commit(repository, {f"{TASK}/v2/grade.md": worksheet()})
    corpus = read_corpus(repository / "corpus")
    old, new = (grade.rubric_age for grade in corpus.tasks[0].grades)
    assert (old.state, new.state) == ("older", "current")
    assert first in old.detail
    assert len(old.changes) == 1 and "obsolete standard" in old.changes[0]
    assert [found.path for found in corpus.diagnostics if found.code == "older-rubric"] == [f"{TASK}/v1/grade.md"]
    assert "different rubrics" in compare(corpus, "v1", "v2").warning


def test_an_uncommitted_edit_counts_until_the_worksheet_is_marked_again(repository):
    write_files(repository / "corpus", EDIT)
    assert states(repository) == {"v1": "older"}
    write_files(repository / "corpus", {f"{TASK}/v1/grade.md": worksheet(intent=True)})
    assert states(repository) == {"v1": "current"}


def test_reformatting_and_prose_leave_a_grade_current(repository):
    reformatted = RUBRIC.replace("- (", "* (").replace("fourteen", "**fourteen**").replace("14 usable", "just 14")
    commit(repository, {f"{TASK}/rubric.md": reformatted.replace("\n", "\r\n").encode("utf-16")})
    assert states(repository) == {"v1": "current"}


@pytest.mark.parametrize(
    ("source", "target"), [(TASK, "easy/e01-renamed"), (TASK, "easy/m07-other"), (f"{TASK}/v1", f"{TASK}/first")]
)
def test_a_move_is_not_a_regrade(repository, source, target):
    commit(repository, EDIT)
    git(repository / "corpus", "mv", source, target)
    commit(repository)
    assert list(states(repository).values()) == ["older"]


def test_a_branch_that_was_marked_while_main_changed_the_rubric(repository):
    git(repository, "switch", "-qc", "marking")
    commit(repository, {f"{TASK}/v2/grade.md": worksheet(intent=True)})
    git(repository, "switch", "-q", "main")
    commit(repository, EDIT)
    git(repository, "merge", "-q", "--no-edit", "marking")
    assert states(repository) == {"v1": "older", "v2": "older"}


def test_a_recorded_fingerprint_outranks_the_commit(repository):
    sheet = stamped(repository)
    commit(repository, EDIT)
    commit(repository, {f"{TASK}/v1/grade.md": stamped(repository), f"{TASK}/v2/grade.md": sheet})
    found = ages(repository)
    assert (found["v1"].state, found["v2"].state) == ("current", "older")
    assert "obsolete standard" in found["v2"].changes[0]


def test_outside_git_only_fingerprints_tell(repository, tmp_path):
    write_files(repository / "corpus", {f"{TASK}/v2/grade.md": stamped(repository), **EDIT})
    shutil.copytree(repository / "corpus", tmp_path / "plain" / "corpus")
    found = ages(tmp_path / "plain")
    assert (found["v1"].state, found["v2"].state, found["v2"].changes) == ("unknown", "older", ())
    assert "no git history" in found["v1"].detail


def test_a_shallow_clone_says_what_it_cannot_know(repository, tmp_path):
    commit(repository, EDIT)
    age = ages(clone(repository, tmp_path / "shallow", "--depth=1"))["v1"]
    assert (age.state, age.fingerprint) == ("unknown", "")
    assert "shallow" in age.detail


def test_a_partial_clone_fetches_nothing(repository, tmp_path):
    commit(repository, EDIT)
    git(repository, "config", "uploadpack.allowFilter", "true")
    partial = clone(repository, tmp_path / "partial", "--filter=blob:none")
    objects = git(partial, "count-objects", "-v")
    assert states(partial) == {"v1": "unknown"}
    assert git(partial, "count-objects", "-v") == objects


def test_without_git_or_without_a_commit(repository, tmp_path, monkeypatch):
    fresh = write_files(tmp_path / "fresh" / "corpus", task_files(v1=worksheet())).parent
    git(fresh, "init", "-q")
    assert states(fresh) == {"v1": "unknown"}
    monkeypatch.setenv("PATH", str(tmp_path))
    assert states(repository) == {"v1": "unknown"}


def test_an_old_rubric_is_redacted(tmp_path):
    leaky = RUBRIC.replace("Names the broadcast address", "Names the broadcast address of vault.internal")
    repository = new_repository(tmp_path, task_files(rubric=leaky, v1=worksheet()))
    commit(repository, {f"{TASK}/rubric.md": RUBRIC, "corpus.yml": "redact:\n  patterns: ['vault\\.internal']\n"})
    corpus = read_corpus(repository / "corpus")
    assert corpus.tasks[0].grades[0].rubric_age.changes
    assert "vault" not in repr((corpus.tasks, corpus.diagnostics))


def test_history_takes_a_few_calls_however_many_tasks(tmp_path, monkeypatch):
    folders = [f"é [x]/e{number:02}-a b" for number in range(20)]
    files = {name: text for folder in folders for name, text in task_files(folder, v1=worksheet()).items()}
    repository = new_repository(tmp_path, files)
    commit(repository, {name: text for folder in folders for name, text in task_files(folder, STRICTER).items()})
    calls, real = [], Repository.run
    monkeypatch.setattr(Repository, "run", lambda *given, **named: calls.append(given) or real(*given, **named))
    corpus = read_corpus(repository / "corpus")
    assert {task.grades[0].rubric_age.state for task in corpus.tasks} == {"older"}
    assert len(calls) <= 6
