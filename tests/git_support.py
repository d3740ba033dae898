"""Real git repositories for tests, apart from the machine's own git settings."""

import os
import subprocess

from support import write_files

GIT_ENV = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    **{f"GIT_{role}_NAME": "Test" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "test@example.org" for role in ("AUTHOR", "COMMITTER")},
}


def git(folder, *arguments):
    done = subprocess.run(
        ["git", *map(str, arguments)], cwd=folder, env={**os.environ, **GIT_ENV}, capture_output=True, encoding="utf-8"
    )
    assert done.returncode == 0, done.stderr
    return done.stdout.strip()


def commit(repository, files=None, corpus="corpus"):
    """Write `files` into the corpus, commit everything, and return the commit."""
    write_files(repository / corpus, files or {})
    git(repository, "add", "-A")
    git(repository, "commit", "--allow-empty", "-qm", "Change")
    return git(repository, "rev-parse", "HEAD")


def new_repository(folder, files, corpus="corpus"):
    folder.mkdir(parents=True, exist_ok=True)
    git(folder, "init", "-qb", "main")
    commit(folder, files, corpus)
    return folder


def with_remote(repository):
    """Give the repository a bare `origin` beside it, and return that."""
    remote = repository.with_name("remote.git")
    git(repository, "clone", "-q", "--bare", ".", remote)
    git(repository, "remote", "add", "origin", remote)
    return remote


def clone(source, folder, *options):
    git(source, "clone", "-q", *options, source.as_uri(), folder)
    return folder
