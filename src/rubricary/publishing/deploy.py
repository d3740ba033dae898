"""Adding a built site to gh-pages in mike's layout, as a commit that no ref points to yet."""

import os
from pathlib import Path

from mike.versions import Versions  # type: ignore[import-untyped]
from msgspec.structs import asdict, replace

from rubricary import urls
from rubricary.model.diagnostics import RubricaryError
from rubricary.publishing import order, root, size, trees
from rubricary.publishing.pages import VERSIONS, Branch, Source
from rubricary.revisions.git import Entry, GitError, Repository

# What a publish writes at the root, beside the version's own folder.
SHARED_FILES = frozenset((urls.LATEST, VERSIONS, root.NO_JEKYLL, root.HOME, root.NOT_FOUND))

_NOBODY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "Rubricary"), ("EMAIL", "rubricary@localhost"))
}


def store_site(repository: Repository, site: Path) -> str:
    """The tree of a built site."""
    files = [Path(folder, name).relative_to(site).as_posix() for folder, _, names in os.walk(site) for name in names]
    size.require_pushable(site, files)
    return trees.of_files(repository, trees.store_files(repository, site, files))


def add_version(base: Branch, site: Entry, version: str, source: Source, as_latest: bool | None) -> Branch:
    """A commit on top of `base`. No ref moves, so an interruption changes nothing."""
    repository, latest = base.repository, order.latest_with(base.versions, version, as_latest)
    listed, newest = _listed_with(base, version, source, latest), site if latest == version else base.site(latest)
    folders = {name: entry for name, entry in base.top.items() if listed.find(name)}
    # An alias is a copy. Redirects would lose badges and data, and GitHub Pages does not always follow a symbolic link.
    folders |= dict.fromkeys((version, *listed[version].aliases), site) | {urls.LATEST: newest}
    take_over = root.holds_plain_site(base) and (bool(source.config) or root.holds_corpus(base))
    outside = {name: entry for name, entry in base.top.items() if name not in folders}
    outside = root.leading_to_latest(repository, outside, base.top.get(urls.LATEST), newest, latest, take_over)
    outside |= trees.store_texts(repository, {VERSIONS: listed.dumps() + "\n"})
    tree = trees.of_top_level(repository, outside | folders)
    parent = ("-p", base.tip) if base.tip else ()
    is_new = base.top.get(version) != site
    message = f"Publish {version} from {source.commit[:12]}" if is_new else f"Make {latest} the latest"
    return Branch(repository, repository.text("commit-tree", tree, *parent, "-m", message, env=_identity(repository)))


def make_latest(base: Branch, version: str) -> Branch:
    return add_version(base, base.site(version), version, replace(base.versions[version].properties, latest=True), True)


def _listed_with(base: Branch, version: str, source: Source, latest: str) -> Versions:
    try:
        listed = Versions.loads(base.versions_file)
        entry = listed.add(version)
        listed.update(latest, aliases=[urls.LATEST], update_aliases=True)
    except (KeyError, ValueError) as error:
        raise RubricaryError(f"mike cannot add {version} to {VERSIONS} ({error}). Nothing was changed.") from error
    for name, value in asdict(source).items():
        if value is not None:
            entry.set_property(name, value)
    return listed


def _identity(repository: Repository) -> dict[str, str]:
    """CI machines often have none."""
    try:
        repository.run("var", "GIT_AUTHOR_IDENT")
        repository.run("var", "GIT_COMMITTER_IDENT")
    except GitError:
        return _NOBODY
    return {}
