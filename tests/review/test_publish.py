"""The git side of publishing, with the export standing in for the site. test_versions.py builds real ones."""

import contextlib
import json
import os
import random
from pathlib import Path

import pytest
from git_support import GIT_ENV, commit, git
from mike import commands
from publish_support import REGRADE, SHEET, latest, listed, release, since, tree
from support import run, task_files, worksheet, write_files

from rubricary.model.diagnostics import RubricaryError
from rubricary.publishing import order, size
from rubricary.publishing.deploy import store_site
from rubricary.publishing.pages import Version
from rubricary.review.project import find_config
from rubricary.revisions.git import find_repository


def test_a_second_version_knows_what_changed_and_leaves_the_first_alone(repository):
    assert release(repository, "1.0").changes is None
    first = tree(repository, "1.0")
    source = commit(repository, REGRADE)
    told = release(repository, "1.1")
    assert (told.commit, told.previous) == (source, "1.0")
    assert [change.summary for change in told.changes.changes] == ["10/10 → 7/10"]
    assert listed(repository) == {"1.1": ["latest"], "1.0": []}
    assert (tree(repository, "1.0"), tree(repository, "latest")) == (first, tree(repository, "1.1"))
    assert "latest/" in git(repository, "show", "gh-pages:index.html")
    assert git(repository, "show", "gh-pages:404.html") == "/1.1/"
    assert git(repository, "rev-list", "--count", "gh-pages") == "2"


def test_changes_hide_what_is_withheld_now(repository):
    secret = task_files("x01-private") | task_files("e02-x")
    secret["e02-x/rubric.md"] = secret["e02-x/rubric.md"].replace("broadcast address", "address of vault.internal")
    commit(repository, secret)
    release(repository, "1.0")
    commit(repository, task_files("e02-x") | {"corpus.yml": "redact:\n  patterns: [vault]\n  tasks: [x01]\n"})
    changes = repr(release(repository, "1.1").changes)
    assert "█" in changes and "vault" not in changes and "x01" not in changes


def test_a_publish_leaves_the_working_folder_and_the_environment_alone(repository):
    seen = [(Path.cwd(), dict(os.environ))]
    release(repository, "1.0", lambda: seen.append((Path.cwd(), dict(os.environ))))
    assert seen[0] == seen[1]


def test_only_force_replaces_a_version_and_an_old_one_does_not_become_latest(repository):
    release(repository, "1.0")
    release(repository, "1.1")
    first = tree(repository, "1.0")
    commit(repository, REGRADE)
    with pytest.raises(RubricaryError, match="--force"):
        release(repository, "1.0")
    assert tree(repository, "1.0") == first
    assert release(repository, "1.0", force=True).previous == ""
    assert first != tree(repository, "1.0") != tree(repository, "1.1") == tree(repository, "latest")
    assert release(repository, "1.1", force=True).previous == "1.0"
    assert tree(repository, "1.1") == tree(repository, "latest")


@pytest.mark.parametrize("name", ["latest", "Latest", "../x", "a/b", "", ".git", "1.0 beta", "versions.json", "V1"])
def test_names_that_would_break_the_site(repository, name):
    release(repository, "v1")
    with pytest.raises(RubricaryError, match="name"):
        release(repository, name, force=True)


def test_versions_that_only_look_alike(repository):
    for name in ("1.1", "1.10", "1.1.0", "2026-09", "beta"):
        release(repository, name)
    assert len(listed(repository)) == 5


@pytest.mark.parametrize("files", [REGRADE, {"easy/e01-hosts/v2/grade.md": worksheet()}])
def test_uncommitted_changes_are_refused(repository, files):
    write_files(repository / "corpus", files)
    with pytest.raises(RubricaryError, match=r"uncommitted changes \(easy/e01-hosts/v.*git stash"):
        release(repository, "1.0", force=True)


def test_an_ignored_transcript_is_not_published_by_accident(repository):
    commit(repository, {".gitignore": "result.md\n", "easy/e01-hosts/v2/result.md": "private"})
    with pytest.raises(RubricaryError, match=r"git ignores \(easy/e01-hosts/v2/result\.md"):
        release(repository, "1.0")


@pytest.mark.parametrize("name", ["corpus.yml", "grade.md"])
def test_an_ignored_file_that_changes_the_corpus_is_refused(repository, name):
    files = {"corpus.yml": "redact: {patterns: [broadcast]}", "easy/e01-hosts/v2/grade.md": worksheet()}
    commit(repository, {".gitignore": name} | files)
    with pytest.raises(RubricaryError, match=rf"git ignores \(.*{name}"):
        release(repository, "1.0")


def test_ignored_files_that_would_not_be_shown_are_no_obstacle(repository):
    private = {"easy/e01-hosts/v2/result.md": "private", "easy/e01-hosts/v1/result.md": "private", ".DS_Store": ""}
    commit(repository, {".gitignore": "result.md\n.DS_Store", "corpus.yml": "redact: {transcripts: [e01]}"} | private)
    assert release(repository, "1.0").version == "1.0"


def test_a_change_that_git_is_told_to_overlook_is_refused(repository):
    git(repository, "update-index", "--assume-unchanged", f"corpus/{SHEET}")
    write_files(repository / "corpus", REGRADE)
    with pytest.raises(RubricaryError, match="differently from its commit"):
        release(repository, "1.0")


def test_an_edit_during_the_build_is_not_in_the_version(repository):
    source = git(repository, "rev-parse", "HEAD")
    assert release(repository, "1.0", lambda: commit(repository, REGRADE)).commit == source
    assert json.loads(git(repository, "show", "gh-pages:1.0/data/results.json"))["grades"][0]["score"] == 10


@pytest.mark.parametrize(
    ("names", "expected", "previous"),
    [
        ("1.0 1.4 1.0.1", "1.4", "1.0"),
        ("1.9 1.10", "1.10", "1.9"),
        ("v1.4 1.3", "v1.4", ""),
        ("2.0 1.0 2.0-rc2", "2.0", "1.0"),
        ("2.0rc1 2.0-beta.3 2.0", "2.0", "2.0rc1"),
        ("1.1 1.0 1.0-hotfix", "1.1", "1.0"),
        ("2026-10-02 2026-09-15", "2026-10-02", ""),
        ("release-10 release-9", "release-10", ""),
        ("2026-sep 2026-oct", "2026-oct", "2026-sep"),
        ("9f31c0e 1a2b3c4", "1a2b3c4", "9f31c0e"),
        ("spring 1.0", "1.0", "spring"),
        ("1.4 autumn 1.0.1", "autumn", "autumn"),
    ],
)
def test_latest_is_the_highest_and_changes_start_from_the_next_one_down(repository, names, expected, previous):
    for name in names.split():
        told = release(repository, name)
    assert (latest(repository), told.previous, told.first) == (expected, previous, False)
    assert git(repository, "show", "gh-pages:404.html") == f"/{expected}/"


def test_latest_does_not_depend_on_the_order_of_publishing():
    names = ["0.9", "1.0.dev1", "1.0a1", "1.0-beta.2", "1.0-beta.10", "1.0rc1", "1.0", "1.0.post1", "v1.0.1", "1.10"]
    source = random.Random(0)
    for _ in range(200):
        published = {}
        for name in source.sample(names, 5):
            chosen = order.latest_with(published, name, None)
            below = [other for other in names[: names.index(name)] if other in published]
            assert order.previous_of(published, name) == (below[-1] if below else "")
            published = {each: Version(each, ("latest",) * (each == chosen)) for each in (*published, name)}
            assert chosen == max(published, key=names.index)


def test_a_listed_version_whose_folder_is_gone_cannot_become_the_latest(repository):
    release(repository, "1.0")
    release(repository, "1.1")
    git(repository, "switch", "-q", "gh-pages")
    git(repository, "rm", "-rq", "1.0")
    git(repository, "commit", "-qm", "Remove 1.0")
    git(repository, "switch", "-q", "main")
    with pytest.raises(RubricaryError, match=r"mike delete 1\.0"):
        release(repository, "1.0", latest=True)
    assert latest(repository) == "1.1"


def test_a_latest_that_an_earlier_release_moved_backwards_is_mended(repository):
    release(repository, "1.4")
    release(repository, "1.0.1")
    with contextlib.chdir(repository):
        commands.alias({}, "1.0.1", ["latest"], update_aliases=True, alias_type=commands.AliasType.copy)
    assert latest(repository) == "1.0.1"
    release(repository, "1.0.2")
    assert latest(repository) == "1.4"


def test_a_publish_keeps_no_records_in_the_repository_and_clears_old_ones(repository):
    git(repository, "update-ref", "refs/rubricary/staging-0123456789ab", "HEAD")

    def meanwhile():
        assert git(repository, "for-each-ref", "--format=%(refname)") == "refs/heads/main"
        assert len(git(repository, "worktree", "list").splitlines()) == 1

    assert release(repository, "1.0", meanwhile).version == "1.0"


def test_a_file_that_hosts_refuse_is_never_committed(repository, tmp_path):
    with write_files(tmp_path / "site", {"tasks/page.html": ""}).joinpath("tasks/page.html").open("wb") as file:
        file.truncate(100 * 2**20 + 1)
    with pytest.raises(RubricaryError, match=r"tasks/page\.html would be 100\.0 MiB"):
        store_site(find_repository(repository), tmp_path / "site")


def test_a_site_is_stored_byte_for_byte(repository, tmp_path, monkeypatch):
    monkeypatch.setattr("rubricary.revisions.snapshot._BATCH", 1)
    git(repository, "config", "core.autocrlf", "true")
    files = {'a "b"\\c\n/é.txt': b"1\r\n", ".gitignore": b"*"}
    found = find_repository(repository)
    stored = found.listing(store_site(found, write_files(tmp_path / "site", files)), "-r")
    assert {name: found.read([entry.id])[0] for name, entry in stored.items()} == files


@pytest.mark.parametrize(("times", "words"), [(100, ""), (6, "room for 4 more versions"), (1, "this is over")])
def test_the_size_is_reported_with_a_warning_well_before_the_limit(repository, monkeypatch, times, words):
    release(repository, "1.0")
    rows = git(repository, "ls-tree", "-r", "--long", "gh-pages:1.0").splitlines()
    monkeypatch.setattr(size, "MOST_ON_PAGES", int((times + 0.9) * sum(int(row.split()[3]) for row in rows)))
    report, *warnings = size.size_notes(find_repository(repository), "1.0")
    assert report.startswith("gh-pages holds")
    assert [words in warning for warning in warnings] == ([True] if words else [])


def test_errors_are_listed_and_refused(repository):
    commit(repository, {SHEET: worksheet((9, 2, 3, 1))})
    done = run("publish", "1.0", cwd=repository)
    assert done.returncode == 1
    assert "grade.md:3: error award-too-high" in done.stderr
    assert not git(repository, "branch", "--list", "gh-pages")


def test_a_checked_out_branch_is_refused(repository, tmp_path):
    release(repository, "1.0")
    git(repository, "worktree", "add", "-q", tmp_path / "pages", "gh-pages")
    with pytest.raises(RubricaryError, match="checked out"):
        release(repository, "1.1")


def test_an_interruption_leaves_every_ref_as_it_was(repository, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    release(repository, "1.0")
    refs = git(repository, "for-each-ref")
    monkeypatch.setattr("rubricary.publishing.trees.of_top_level", interrupt)
    with pytest.raises(KeyboardInterrupt):
        release(repository, "1.1")
    assert git(repository, "for-each-ref") == refs
    monkeypatch.undo()
    assert release(repository, "1.1").previous == "1.0"


def test_no_git_identity_is_needed(repository, monkeypatch):
    for name in GIT_ENV.keys() - {"GIT_CONFIG_GLOBAL", "GIT_CONFIG_NOSYSTEM"}:
        monkeypatch.delenv(name)
    git(repository, "config", "user.useConfigOnly", "true")
    release(repository, "1.0")
    assert git(repository, "log", "--format=%an", "gh-pages") == "Rubricary"


def test_other_files_on_the_branch_stay(repository):
    git(repository, "switch", "-q", "--orphan", "gh-pages")
    commit(repository, {"CNAME": "example.org", "index.html": "mine", "404.html": "mine"}, ".")
    git(repository, "switch", "-q", "main")
    release(repository, "1.0")
    kept = [git(repository, "show", f"gh-pages:{name}") for name in ("CNAME", "index.html", "404.html")]
    assert kept == ["example.org", "mine", "mine"]


def test_two_publishers_in_one_clone(repository):
    release(repository, "1.1", lambda: release(repository, "1.0"))
    assert listed(repository) == {"1.1": ["latest"], "1.0": []}
    assert since(repository, "1.1") == "1.0"
    with pytest.raises(RubricaryError, match="already published"):
        release(repository, "2.0", lambda: release(repository, "2.0"))


def test_the_projects_config_is_found_through_inherit_and_never_passed_over(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write_files(tmp_path, {"mkdocs.yml": "INHERIT: base.yml\n", "base.yml": "plugins:\n  rubricary: {corpus: a/b}\n"})
    assert (find_config(tmp_path / "a/b"), find_config(tmp_path / "other")) == (tmp_path / "mkdocs.yml", None)
    write_files(tmp_path, {"mkdocs.yml": "plugins:\n\t- rubricary\n"})
    with pytest.raises(RubricaryError, match=r"(?s)not valid YAML.*line 2"):
        find_config(tmp_path / "corpus")
