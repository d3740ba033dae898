"""`rubricary link` cites what was published."""

import pytest
from git_support import clone, commit, git, with_remote
from publish_support import REGRADE, SHEET, release
from support import run, task_files, worksheet, write_files


def test_link_with_no_address_is_a_relative_path(repository):
    release(repository, "1.9")
    release(repository, "1.10")
    done = run("link", "e01/v1", cwd=repository)
    assert (done.returncode, done.stdout) == (0, "1.10/tasks/e01/v1/\n[e01/v1: 10/10](1.10/tasks/e01/v1/)\n")
    assert "site_url" in done.stderr and "differs" not in done.stderr


def test_link_cites_the_published_mark_and_warns_of_a_local_change(repository, tmp_path):
    remote = with_remote(repository)
    release(repository, "1.0", push=True)
    reader = clone(remote, tmp_path / "reader")
    write_files(reader, {"mkdocs.yml": "site_url: https://example.org/evals\nplugins: [rubricary]\nx: !ENV X\n"})
    write_files(reader / "corpus", REGRADE)
    done = run("link", "e01/v1", "--criterion", "fourteen", cwd=reader)
    url = "https://example.org/evals/1.0/tasks/e01/v1/#gives-fourteen-usable-hosts"
    assert done.stdout == f"{url}\n[e01/v1: 10/10 — Gives fourteen usable hosts (4/4)]({url})\n"
    assert done.stderr == "Warning: The local grade differs from the one published in 1.0 (10/10 → 7/10).\n"
    assert run("link", "e01/v1#1", cwd=reader).stdout == done.stdout


def test_link_follows_a_former_id(repository):
    release(repository, "1.0")
    git(repository / "corpus", "mv", "easy/e01-hosts", "easy/m01-hosts")
    write_files(repository / "corpus", task_files("easy/m01-hosts") | {"corpus.yml": "former_ids:\n  m01: [e01]\n"})
    assert run("link", "m01", cwd=repository).stdout.startswith("1.0/tasks/e01/\n")


@pytest.mark.parametrize(
    ("arguments", "ending"),
    [
        ("e01/v1 --deduction invented", "#deduction-each-invented-value-up-to-4|invented value, up to −4 (applied ×2)"),
        ("e01/v1#intent", "#deduction-intent-without-call|deduction: intent-without-call (not applied)"),
        ("e01/v1 --deduction fail", "#deduction-automatic-fail|6/10 — automatic fail (not applied)"),
        ("e01/v1 --criterion auto-fail", "#deduction-automatic-fail|automatic fail (not applied)"),
        ("e01 --deduction 4", "#deduction-automatic-fail|/28 — automatic fail"),
        (f"corpus/{SHEET}", "e01/v1/|e01/v1: 6/10"),
        (f"{SHEET}:4", "e01/v1/#names-the-broadcast-address|Names the broadcast address (2/2)"),
        (f"{SHEET}#first", "e01/v1/#puts-the-answer-first|Puts the answer first (1/1)"),
        ("./corpus/easy/e01-hosts/", "tasks/e01/|e01: Hosts in a /28"),
        ("corpus/easy/e01-hosts/rubric.md", "tasks/e01/|e01: Hosts in a /28"),
    ],
)
def test_link_takes_a_deduction_or_a_path(repository, arguments, ending):
    commit(repository, {SHEET: worksheet(invented=2)})
    release(repository, "1.0")
    url, snippet = run("link", *arguments.split(), cwd=repository).stdout.splitlines()
    address, label = ending.split("|")
    assert url.startswith("1.0/") and url.endswith(address)
    assert snippet.endswith(f"{label}]({url})")


def test_link_before_any_version_says_that_it_is_not_permanent(repository):
    done = run("link", "e01/v1", cwd=repository)
    assert done.stdout.startswith("tasks/e01/v1/\n")
    assert "not permanent" in done.stderr


@pytest.mark.parametrize(
    ("target", "words"),
    [
        ("e09", "It has: e01"),
        ("e01/v9", "It has: v1, v2"),
        ("e01/v2", "not in the newest"),
        ("e01/v1#0000000019", "has no criterion"),
        ("e01/v1#the", "several"),
        ("corpus/e01/grade.md", "no file"),
        ("corpus/easy/e01-hosts/v1/result.txt", "transcript is not in the newest"),
        ("corpus/notes.txt", "not on the site"),
    ],
)
def test_link_never_prints_a_dead_one(repository, target, words):
    release(repository, "1.0")
    commit(repository, task_files(v2=worksheet()) | {"notes.txt": "private"})
    done = run("link", target, cwd=repository)
    assert (done.returncode, done.stdout) == (2, "")
    assert words in done.stderr
