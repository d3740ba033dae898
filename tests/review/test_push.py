"""Sharing versions through a remote that others publish to as well."""

import json

import pytest
from git_support import clone, commit, git, with_remote
from publish_support import REGRADE, SHEET, latest, listed, release, since, tree
from support import worksheet

from rubricary.model.diagnostics import RubricaryError


def test_the_user_has_the_last_word_on_latest(repository):
    remote = with_remote(repository)
    release(repository, "1.3")
    release(repository, "2.0-rc1", latest=False)
    release(repository, "1.4", push=True)
    assert latest(remote) == "1.4"
    assert release(repository, "1.3", latest=True) is None
    assert release(repository, "1.3", latest=True, push=True) is None
    assert latest(remote) == "1.3"
    release(repository, "1.3.1")
    assert latest(repository) == "1.3.1"
    with pytest.raises(RubricaryError, match="another published version"):
        release(repository, "1.3.1", latest=False, push=True)


@pytest.mark.parametrize("pushed_with", ["1.3", "1.4"])
def test_a_version_built_before_a_colleagues_was_known_is_built_again(repository, tmp_path, pushed_with):
    remote = with_remote(repository)
    release(repository, "1.1", push=True)
    release(clone(remote, tmp_path / "other"), "1.2", push=True)
    source = commit(repository, REGRADE)
    assert release(repository, "1.3").previous == "1.1"
    if pushed_with == "1.4":
        commit(repository, {SHEET: worksheet(fail=True)})
    release(repository, pushed_with, push=True)
    assert (since(remote, "1.3"), latest(remote)) == ("1.2", pushed_with)
    assert git(remote, "show", "gh-pages:1.3/index.html") == source
    assert json.loads(git(remote, "show", "gh-pages:1.3/data/results.json"))["grades"][0]["score"] == 7


def test_a_move_of_latest_survives_a_colleagues_push(repository, tmp_path):
    remote = with_remote(repository)
    release(repository, "1.0")
    release(repository, "1.1", push=True)
    release(clone(remote, tmp_path / "other"), "1.0.1", push=True)
    release(repository, "1.0", latest=True)
    release(repository, "1.0", latest=True, push=True)
    assert (latest(remote), len(listed(remote))) == ("1.0", 3)


@pytest.mark.parametrize("option", ["--single-branch", "--depth=1"])
def test_a_clone_without_the_branch_never_claims_to_be_first(repository, tmp_path, option):
    remote = with_remote(repository)
    assert release(repository, "1.0", push=True).first
    other = clone(remote, tmp_path / "other", option)
    assert not release(other, "1.1").first
    release(other, "1.1", push=True)
    assert (since(remote, "1.1"), list(listed(remote))) == ("1.0", ["1.1", "1.0"])


def test_a_partial_clone_drops_no_version(repository, tmp_path):
    remote = with_remote(repository)
    release(repository, "1.0", push=True)
    git(remote, "config", "uploadpack.allowFilter", "true")
    with pytest.raises(RubricaryError, match="--filter"):
        release(clone(remote, tmp_path / "other", "--filter=blob:none"), "1.1", push=True)
    assert list(listed(remote)) == ["1.0"]
    release(clone(remote, tmp_path / "ci", "--filter=blob:none", "--single-branch"), "1.1", push=True)
    assert list(listed(remote)) == ["1.1", "1.0"]


def test_only_push_reaches_the_remote(repository, tmp_path):
    git(repository, "remote", "add", "origin", tmp_path / "missing.git")
    release(repository, "1.0")
    with pytest.raises(RubricaryError, match=r"missing\.git"):
        release(repository, "1.1", push=True)


def test_a_rejected_push_is_finished_by_the_same_command(repository):
    remote = with_remote(repository)
    git(remote, "config", "receive.hideRefs", "refs/heads/gh-pages")
    with pytest.raises(RubricaryError, match="safe on your local gh-pages"):
        release(repository, "1.0", push=True)
    git(remote, "config", "--unset", "receive.hideRefs")
    assert release(repository, "1.0", push=True) is None
    assert tree(remote, "1.0") == tree(repository, "1.0")
    with pytest.raises(RubricaryError, match="already published"):
        release(repository, "1.0", push=True)


@pytest.mark.parametrize("first", [True, False])
def test_two_publishers_racing_to_one_remote(repository, tmp_path, first):
    remote = with_remote(repository)
    if not first:
        release(repository, "0.9", push=True)
    other = clone(remote, tmp_path / "other", "--depth=1")
    commit(repository, REGRADE)
    release(repository, "1.1", lambda: release(other, "1.0", push=True), push=True)
    assert since(remote, "1.1") == "1.0"
    assert listed(remote) == {"1.1": ["latest"], "1.0": []} | ({} if first else {"0.9": []})
    assert tree(remote, "1.0") == tree(other, "1.0") != tree(remote, "1.1") == tree(remote, "latest")


def test_two_publishers_of_one_name_both_keep_theirs(repository, tmp_path):
    remote = with_remote(repository)
    other = clone(remote, tmp_path / "other")
    commit(repository, REGRADE)
    with pytest.raises(RubricaryError, match=r"disagree about 1\.0"):
        release(repository, "1.0", lambda: release(other, "1.0", push=True), push=True)
    assert tree(remote, "1.0") == tree(other, "1.0") != tree(repository, "1.0")
    git(repository, "branch", "-m", "gh-pages", "gh-pages-unpushed")
    release(repository, "1.0.1", push=True)
    assert list(listed(remote)) == ["1.0.1", "1.0"]


def test_a_version_purged_from_the_remote_does_not_come_back(repository):
    remote = with_remote(repository)
    release(repository, "1.0", push=True)
    release(repository, "1.1", push=True)
    git(remote, "update-ref", "refs/heads/gh-pages", "gh-pages~1")
    with pytest.raises(RubricaryError, match="rewritten"):
        release(repository, "1.2", push=True)
    assert list(listed(remote)) == ["1.0"]
