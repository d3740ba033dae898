"""Running git. Nothing here reaches the network unless a caller asks for it."""

import os
import subprocess
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rubricary.model.diagnostics import RubricaryError
from rubricary.model.value import Value

# A partial clone fetches missing objects on its own; with no protocol allowed it cannot.
_OFFLINE = {"GIT_ALLOW_PROTOCOL": "", "GIT_NO_LAZY_FETCH": "1"}
# Git sets these for hooks, relative to the top of the work tree. They would mislead a command run in a sub-folder.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX")


class GitError(RubricaryError):
    """Git is missing, or refused."""


class NoRepositoryError(GitError):
    """There is no history at all, as against one that cannot be read."""


class Entry(NamedTuple):
    mode: str
    kind: str
    id: str


class Repository(Value, frozen=True):
    """`prefix` is the corpus's folder within the work tree `top`: empty, or ending in `/`."""

    top: Path
    prefix: str = ""
    shallow: bool = False

    def run(self, *arguments: str, feed: bytes = b"", online: bool = False, env: Mapping[str, str] = {}) -> bytes:
        inherited = {name: value for name, value in os.environ.items() if name not in _INHERITED}
        settings = {**inherited, "GIT_OPTIONAL_LOCKS": "0", **({} if online else _OFFLINE), **env}
        try:
            done = subprocess.run(["git", *arguments], cwd=self.top, input=feed, capture_output=True, env=settings)
        except OSError as error:
            raise GitError(f"git cannot be run ({error.strerror}). Install it, and put it on PATH.") from error
        if done.returncode:
            raise GitError(f"git {arguments[0]} failed: {done.stderr.decode('utf-8', 'replace').strip()}")
        return done.stdout

    def text(self, *arguments: str, feed: bytes = b"", online: bool = False, env: Mapping[str, str] = {}) -> str:
        return os.fsdecode(self.run(*arguments, feed=feed, online=online, env=env)).rstrip("\r\n")

    def fields(self, *arguments: str) -> list[str]:
        """The output of a command that was given `-z`."""
        return [field for field in os.fsdecode(self.run(*arguments)).split("\0") if field]

    @property
    def pathspec(self) -> str:
        """The corpus, whatever signs its folder's name holds."""
        return f":(literal){self.prefix}" if self.prefix else "."

    def commit(self, revision: str) -> str | None:
        """The full name of the commit, or `None` if there is no such revision here."""
        try:
            name = self.text("rev-parse", "--verify", "--quiet", "--end-of-options", revision)
            return self.text("rev-parse", "--verify", "--quiet", f"{name}^{{commit}}") if name.isalnum() else None
        except GitError:
            return None

    def listing(self, tree: str | None, *options: str, paths: Sequence[str] = ()) -> dict[str, Entry]:
        """What is at the top of a tree or commit, if there is one. With `-r`, every file in it."""
        rows = self.fields("ls-tree", "-z", *options, tree, "--", *paths) if tree else ()
        return {path: Entry(*facts.split()) for facts, path in (row.split("\t", 1) for row in rows)}

    def is_partial(self) -> bool:
        """Whether it was cloned with `--filter`."""
        return ".promisor=true" in self.text("config", "--list")

    def merge_base(self, *arguments: str) -> str | None:
        try:
            return self.text("merge-base", *arguments)
        except GitError:
            return None

    def read(self, names: Sequence[str]) -> list[bytes | None]:
        """The content of each object (an id, or `COMMIT:PATH`), or `None` where there is none."""
        output = self._batch("--batch", names)
        contents: list[bytes | None] = []
        position = 0
        for _ in names:
            end = output.index(b"\n", position)
            size = output[position:end].rpartition(b" ")[2]
            position = end + 1
            contents.append(output[position : position + int(size)] if size.isdigit() else None)
            position += int(size) + 1 if size.isdigit() else 0
        return contents

    def identify(self, names: Sequence[str]) -> list[str | None]:
        """The id of each object, or `None` where there is none."""
        lines = os.fsdecode(self._batch("--batch-check=%(objectname)", names)).split("\n")
        return [line if line.isalnum() else None for line in lines[: len(names)]]

    def uncommitted(self, *pathspecs: str) -> list[str]:
        """The files that differ from HEAD, or are new. Those in the corpus are relative to it."""
        entries = self.fields("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--", *pathspecs)
        return [entry[3:].removeprefix(self.prefix) for entry in entries]

    def _batch(self, mode: str, names: Sequence[str]) -> bytes:
        # A name that holds a line end cannot be asked for, and must not become two questions.
        questions = "".join(name.replace("\n", "?") + "\n" for name in names)
        return self.run("cat-file", mode, "--buffer", feed=os.fsencode(questions)) if names else b""


def normal(path: str) -> str:
    """macOS and git may spell one accent in two ways."""
    return path if path.isascii() else unicodedata.normalize("NFC", path)


def find_repository(folder: Path) -> Repository:
    """The repository that holds `folder`. Raises `GitError` if there is none."""
    if not any((parent / ".git").exists() for parent in (folder.resolve(), *folder.resolve().parents)):
        raise NoRepositoryError(f"{folder} is not in a git repository. Run `git init`, then add and commit the corpus.")
    answer = Repository(folder).text("rev-parse", "--is-shallow-repository", "--show-prefix", "--show-toplevel")
    shallow, prefix, top = answer.split("\n", 2)
    return Repository(Path(top), prefix, shallow == "true")
