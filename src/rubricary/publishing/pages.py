"""Reading the gh-pages branch: which versions it holds, and what each one published."""

from contextlib import suppress
from functools import cached_property
from urllib.parse import quote

import msgspec

from rubricary import urls
from rubricary.model.diagnostics import RubricaryError
from rubricary.model.records import Export
from rubricary.model.value import Value
from rubricary.revisions.git import Entry, GitError, Repository

BRANCH = "gh-pages"
LOCAL = f"refs/heads/{BRANCH}"
VERSIONS = "versions.json"

Baseline = tuple[str, Entry | None]


class Source(Value, frozen=True):
    """What a version was built from, and the version that its page of changes starts from.

    `config` is the path of its mkdocs.yml, or empty. `latest` is what the user said of that. Either may be unrecorded.
    """

    commit: str = ""
    previous: str = ""
    config: str | None = None
    latest: bool | None = None


class Version(Value, frozen=True):
    """An entry of mike's versions.json."""

    version: str
    aliases: tuple[str, ...] = ()
    properties: Source = Source()


class Published(Value, frozen=True):
    """`prefix` is the address of the corpus's pages within the version: empty, or what the plugin's `prefix` was."""

    name: str
    results: Export
    prefix: str
    files: set[str]


class Branch:
    """As one commit has it. The `tip` is empty where there is no such branch."""

    def __init__(self, repository: Repository, tip: str | None) -> None:
        self.repository, self.tip = repository, tip or ""

    @cached_property
    def top(self) -> dict[str, Entry]:
        """The files and folders at its root. Two versions with one id are the same, byte for byte."""
        return self.repository.listing(self.tip)

    @cached_property
    def versions_file(self) -> bytes:
        return self.read(VERSIONS) or b"[]"

    @cached_property
    def versions(self) -> dict[str, Version]:
        """Highest first."""
        try:
            return {entry.version: entry for entry in msgspec.json.decode(self.versions_file, type=list[Version])}
        except msgspec.DecodeError as error:
            raise RubricaryError(
                f"{VERSIONS} on {BRANCH} is damaged ({error}). Restore it from that branch's history."
            ) from error

    @property
    def latest(self) -> str:
        return latest(self.versions)

    def site(self, version: str) -> Entry:
        if version not in self.top:
            raise RubricaryError(f"{VERSIONS} lists {version}, which {BRANCH} lacks. Run `mike delete {version}`.")
        return self.top[version]

    def baseline(self, previous: str) -> Baseline:
        """All that a version's page of changes takes from the branch."""
        return previous, self.top.get(previous)

    def is_pushed(self, version: str) -> bool:
        """Whether the remote, as last fetched, has the version just as it is here."""
        return self.top.get(version) == pushed(self.repository).top.get(version)

    def published(self, version: str) -> Published | None:
        """`None` if the version has no results, as when another tool published it."""
        if version not in self.versions:
            return None
        paths = self.repository.listing(self.tip, "-r", paths=[f":(literal){version}/"])
        files = [path.removeprefix(f"{version}/") for path in paths]
        schemas = (path for path in files if f"/{path}".endswith(f"/{urls.RESULTS_SCHEMA}"))
        prefix = min(schemas, key=len, default="").removesuffix(urls.RESULTS_SCHEMA)
        try:
            results = msgspec.json.decode(self.read(f"{version}/{prefix}{urls.RESULTS_JSON}"), type=Export)
        except msgspec.DecodeError:
            return None
        return Published(version, results, quote(prefix), set(files))

    def read(self, path: str) -> bytes:
        """Empty only where there is no such file. To take a partial clone's gap for that would drop versions."""
        if not self.repository.listing(self.tip, paths=[f":(literal){path}"]):
            return b""
        with suppress(GitError):
            if (content := self.repository.read([f"{self.tip}:{path}"])[0]) is not None:
                return content
        raise GitError(f"This clone lacks {path} of {BRANCH}. Clone again without --filter.")


def local(repository: Repository) -> Branch:
    return Branch(repository, repository.commit(LOCAL))


def pushed(repository: Repository) -> Branch:
    """The remote's, as last fetched."""
    remote = remote_name(repository)
    return Branch(repository, remote and repository.commit(tracking_ref(remote)))


def newest(repository: Repository) -> Branch:
    """The local branch, unless the remote's already holds all of it."""
    ours, theirs = local(repository), pushed(repository)
    return theirs if not ours.tip or (theirs.tip and repository.merge_base(ours.tip, theirs.tip) == ours.tip) else ours


def versions(repository: Repository, tip: str | None) -> dict[str, Version]:
    return Branch(repository, tip).versions


def latest(published: dict[str, Version]) -> str:
    """The version that `latest` is a copy of, or else the highest; empty if there is none."""
    holders = (name for name, entry in published.items() if urls.LATEST in entry.aliases)
    return next(holders, next(iter(published), ""))


def remote_name(repository: Repository) -> str:
    """`origin`, or the only remote; empty if there is no such remote."""
    remotes = repository.text("remote").split()
    return "origin" if "origin" in remotes else remotes[0] if len(remotes) == 1 else ""


def tracking_ref(remote: str) -> str:
    return f"refs/remotes/{remote}/{BRANCH}"


def may_miss_versions(repository: Repository) -> bool:
    """Whether a plain `git fetch` passes over the remote's gh-pages, as it does in a single-branch clone."""
    if not (remote := remote_name(repository)) or pushed(repository).tip:
        return False
    fetched = repository.text("config", "--default=", "--get", f"remote.{remote}.fetch")
    return repository.shallow or "refs/heads/*" not in fetched
