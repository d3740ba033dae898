"""Publishing one version: refuse what could not be rebuilt, build, commit, and push if asked."""

import re
import tempfile
from collections.abc import Callable
from pathlib import Path

from rubricary.model.changes import Release
from rubricary.model.corpus import Corpus
from rubricary.model.diagnostics import RubricaryError
from rubricary.model.value import Value
from rubricary.publishing import order, pages, root, source, sync
from rubricary.publishing.deploy import SHARED_FILES, add_version, make_latest, store_site
from rubricary.publishing.pages import BRANCH, LOCAL, Branch, Source
from rubricary.publishing.size import size_notes
from rubricary.results import read_corpus
from rubricary.review.earlier import changes_since_version
from rubricary.revisions.git import Entry, GitError, Repository, find_repository

# Given a corpus's folder, a mkdocs.yml if any, an empty folder for the site and the folder to work in, it builds the
# site and returns what it read. Markdown extensions and hooks read files from the working folder.
Build = Callable[[Path, Path | None, Path, Path, Release], Corpus]

_VERSION = re.compile(r"[A-Za-z0-9](?:[A-Za-z0-9._+-]{0,98}[A-Za-z0-9])?")


class Request(Value, frozen=True):
    """`latest` is `None` where the user leaves that to the versions' names."""

    version: str
    config: Path | None = None
    push: bool = False
    force: bool = False
    latest: bool | None = None


def publish(corpus: Corpus, request: Request, build: Build) -> list[str]:
    """Returns what there is to tell the user."""
    _require_valid_name(request.version)
    return _Publisher(corpus, request, build).publish()


class _Publisher:
    def __init__(self, corpus: Corpus, request: Request, build: Build) -> None:
        self._corpus, self._request, self._build = corpus, request, build
        self._repository = repository = find_repository(corpus.root)
        self._head = source.committed_head(repository, request.config)
        self._config = source.within(repository, request.config) if request.config else ""
        self._remote = pages.remote_name(repository)
        self._notes: list[str] = []

    def publish(self) -> list[str]:
        repository, request, version = self._repository, self._request, self._request.version
        _require_branch_not_checked_out(repository)
        sync.drop_staging_refs(repository)
        if request.push:
            if not self._remote:
                raise RubricaryError("There is no remote `origin` to push to. Run `git remote add origin URL`.")
            sync.fetch(repository, self._remote)
        if not self._config:
            _require_no_other_site(pages.local(repository))
            _require_no_other_site(pages.pushed(repository))
        replacing = version if request.force else ""
        sync.catch_up(repository, replacing, self._rebuild)
        had_plain_site = root.holds_plain_site(pages.local(repository))
        if not request.force and self._needs_no_build():
            self._notes.append(f"{version} was already built, and is as it was.")
        else:
            self._add()
        if request.push:
            try:
                sync.push(repository, self._remote, replacing, self._rebuild)
            except GitError as error:
                again = f"{version} is safe on your local {BRANCH}: run the same command again to push it."
                raise RubricaryError(f"{error}\n{again}") from error
        return [*self._notes, *self._outcome(had_plain_site)]

    def _needs_no_build(self) -> bool:
        """A version that exists can still be made the latest, or be pushed if this commit made it."""
        branch, request = pages.local(self._repository), self._request
        if (entry := branch.versions.get(request.version)) is None:
            return False
        is_latest = branch.latest == request.version
        if request.latest and not is_latest:
            return sync.move_branch(branch, make_latest(branch, request.version)) or self._needs_no_build()
        if request.latest is False and is_latest and len(branch.versions) > 1:
            raise RubricaryError(
                f"{request.version} is already built, and is the latest. "
                "To change that, run `rubricary publish VERSION --latest` with another published version."
            )
        if not request.push:
            return False
        if not branch.is_pushed(request.version):
            return entry.properties.commit == self._head
        # All that is left to push is a move of `latest`.
        return bool(request.latest) and branch.tip != pages.pushed(self._repository).tip

    def _add(self) -> None:
        repository, request, version = self._repository, self._request, self._request.version
        built: dict[pages.Baseline, Entry] = {}
        while True:
            branch = pages.local(repository)
            _require_free(branch, version, request.force)
            origin = Source(self._head, order.previous_of(branch.versions, version), self._config, request.latest)
            # If somebody publishes meanwhile, the page of changes may have to start from their version.
            if (baseline := branch.baseline(origin.previous)) not in built:
                built[baseline] = self._site(version, origin, branch)
            if sync.move_branch(branch, add_version(branch, built[baseline], version, origin, request.latest)):
                self._notes += source.left_out_notes(repository, request.config)
                return

    def _rebuild(self, version: str, origin: Source, branch: Branch) -> Entry:
        if not self._repository.commit(origin.commit):
            raise RubricaryError(f"{version} must be built again, but its commit is gone. {sync.START_AGAIN}")
        self._notes.append(f"Others have published since {version} was built, so it was built again from its commit.")
        return self._site(version, origin, branch)

    def _site(self, version: str, origin: Source, branch: Branch) -> Entry:
        """The folder of the site that `origin` gives."""
        repository, is_head = self._repository, origin.commit == self._head
        config = self._config if origin.config is None else origin.config
        first = branch.versions.keys() <= {version} and self._knows_the_remote()
        with source.checkout(repository, origin.commit, config) as top, tempfile.TemporaryDirectory() as scratch:
            folder, site = top / repository.prefix, Path(scratch, "site")
            changes = None
            if earlier := branch.published(origin.previous):
                today = self._corpus if is_head else read_corpus(folder)
                changes = changes_since_version(earlier.results, branch.versions[earlier.name].properties.commit, today)
            release = Release(version, origin.commit, origin.previous, changes, first)
            read = self._build(folder, top / config if config else None, site, self._working_folder(top), release)
            if is_head:
                source.require_same(repository, self._corpus, read)
            return Entry("040000", "tree", store_site(repository, site))

    def _working_folder(self, top: Path) -> Path:
        here, real = Path.cwd().resolve(), self._repository.top.resolve()
        same = top / here.relative_to(real) if here.is_relative_to(real) else top
        return same if same.is_dir() else top

    def _knows_the_remote(self) -> bool:
        return self._request.push or not pages.may_miss_versions(self._repository)

    def _outcome(self, had_plain_site: bool) -> list[str]:
        repository, request, version = self._repository, self._request, self._request.version
        branch, notes = pages.local(repository), []
        if had_plain_site and not root.holds_plain_site(branch):
            notes.append(
                f"{BRANCH} held a site from `mkdocs gh-deploy`. Its addresses now lead to `latest`, where that has the "
                "same page. Do not run `gh-deploy` again: it would delete every version."
            )
        if request.push:
            notes.append(f"Published {version} and pushed {BRANCH}.")
        else:
            notes.append(f"Published {version} on the local {BRANCH} branch. Run it again with --push to share it.")
        if not self._knows_the_remote():
            notes.append(f"This clone does not follow the remote's {BRANCH}: --push will fetch its versions.")
        way = "" if branch.latest == version else f" To move it, run `rubricary publish {version} --latest`."
        return [*notes, f"`latest` is {branch.latest}.{way}", *size_notes(repository, version)]


def _require_valid_name(version: str) -> None:
    if not _VERSION.fullmatch(version) or version.lower() in {*SHARED_FILES, "cname"}:
        raise RubricaryError(
            f"{version!r} cannot name a version. Use letters and digits, with . _ + or - between them, "
            "as in 1.0 or 2026-09; `latest` is taken."
        )


def _require_branch_not_checked_out(repository: Repository) -> None:
    if f"branch {LOCAL}" in repository.text("worktree", "list", "--porcelain").splitlines():
        raise RubricaryError(
            f"{BRANCH} is checked out, and publishing would change it under that work tree. "
            "Switch it to another branch, or remove it with `git worktree remove`."
        )


def _require_no_other_site(branch: Branch) -> None:
    if root.holds_plain_site(branch) and not root.holds_corpus(branch) and not branch.versions:
        raise RubricaryError(
            f"{BRANCH} holds another site, from `mkdocs gh-deploy`, whose next deploy would delete every version. "
            "Add `rubricary` to the `plugins` of that site's mkdocs.yml, and each version will hold that site too."
        )


def _require_free(branch: Branch, version: str, force: bool) -> None:
    if version in branch.versions:
        if not force:
            raise RubricaryError(
                f"{version} is already published, and links to it must keep showing the same grades. "
                "Choose a new version, or replace it with --force."
            )
    elif taken := [name for name in branch.top if name.lower() == version.lower()]:
        raise RubricaryError(f"{BRANCH} already holds {taken[0]}, so {version} is not free. Choose another name.")
