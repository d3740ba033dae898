"""Keeping the local gh-pages and the remote's in step, without losing a version from either."""

from collections.abc import Callable
from itertools import pairwise

from msgspec.structs import replace

from rubricary.model.diagnostics import RubricaryError
from rubricary.publishing import order, pages
from rubricary.publishing.deploy import add_version, make_latest
from rubricary.publishing.pages import BRANCH, LOCAL, Branch, Source
from rubricary.revisions.git import Entry, GitError, Repository

# Given a version, its source and the branch that it is to go on, it returns the folder of the site.
Rebuild = Callable[[str, Source, Branch], Entry]

ATTEMPTS = 5

_SET_ASIDE = f"`git branch -m {BRANCH} {BRANCH}-unpushed`"
START_AGAIN = f"Set your {BRANCH} aside with {_SET_ASIDE}, then publish again under a name that is free."


def drop_staging_refs(repository: Repository) -> None:
    """An earlier release left one behind each time that it was killed."""
    for ref in repository.text("for-each-ref", "--format=%(refname)", "refs/rubricary/staging-*").split():
        repository.run("update-ref", "-d", ref)


def move_branch(old: Branch, new: Branch) -> bool:
    """Move the local branch in one step. Returns `False`, and moves nothing, if another publisher got there first."""
    try:
        old.repository.run("update-ref", "-m", "rubricary publish", LOCAL, new.tip, old.tip)
    except GitError:
        if pages.local(old.repository).tip == old.tip:
            raise
        return False
    return True


def fetch(repository: Repository, remote: str) -> None:
    tracking = pages.tracking_ref(remote)
    if repository.text("ls-remote", "--", remote, LOCAL, online=True):
        options = ("--quiet", "--no-tags", "--no-filter")
        repository.run("fetch", *options, "--", remote, f"+{LOCAL}:{tracking}", online=True)
    elif repository.commit(tracking):
        repository.run("update-ref", "-d", tracking)


def push(repository: Repository, remote: str, replacing: str, rebuild: Rebuild) -> None:
    """Never by force: if the remote has moved, our versions go on top of it and we try again."""
    for attempts_left in reversed(range(ATTEMPTS)):
        ours, theirs = pages.local(repository).tip, pages.pushed(repository).tip
        try:
            repository.run("push", "--quiet", "--no-follow-tags", "--", remote, f"{ours}:{LOCAL}", online=True)
        except GitError:
            fetch(repository, remote)
            if not attempts_left or pages.pushed(repository).tip == theirs:
                raise
            catch_up(repository, replacing, rebuild)
        else:
            repository.run("update-ref", pages.tracking_ref(remote), ours)
            return


def catch_up(repository: Repository, replacing: str, rebuild: Rebuild) -> None:
    """Bring in the remote's versions as last fetched. Where both have one, ours wins only if we are `replacing` it."""
    while True:
        ours, theirs = pages.local(repository), pages.pushed(repository)
        if theirs.tip in ("", ours.tip):
            return
        joined = _joined(ours, theirs, replacing, rebuild) if ours.tip else theirs
        if joined is ours or move_branch(ours, joined):
            return


def _joined(ours: Branch, theirs: Branch, replacing: str, rebuild: Rebuild) -> Branch:
    repository = ours.repository
    base = Branch(repository, repository.merge_base(ours.tip, theirs.tip))
    last_shared = repository.merge_base("--fork-point", pages.tracking_ref(pages.remote_name(repository)), ours.tip)
    if last_shared and last_shared != base.tip:
        # Pushing would bring back what somebody removed, perhaps a leaked secret; following would drop our only copy.
        raise RubricaryError(
            f"The remote's {BRANCH} was rewritten, and yours still holds what it dropped. To follow the remote, run "
            f"{_SET_ASIDE}. To restore it from yours, push {BRANCH} with --force."
        )
    if base.tip in (ours.tip, theirs.tip):
        return theirs if base.tip == ours.tip else ours
    joined, latest = theirs, ours.latest
    for name in _unpushed(base, ours, theirs, replacing):
        built = ours.versions[name].properties
        source = replace(built, previous=order.previous_of(joined.versions, name))
        is_still_right = joined.baseline(source.previous) == ours.baseline(built.previous)
        site = ours.site(name) if is_still_right else rebuild(name, source, joined)
        joined = add_version(joined, site, name, source, built.latest and name == latest)
    is_chosen = latest in joined.versions and ours.versions[latest].properties.latest
    return make_latest(joined, latest) if is_chosen and latest not in (base.latest, joined.latest) else joined


def _unpushed(base: Branch, ours: Branch, theirs: Branch, replacing: str) -> list[str]:
    """The versions that only we have, in the order in which they were published."""
    commits = ours.repository.text("rev-list", "--reverse", "--first-parent", ours.tip, f"^{theirs.tip}").split()
    versions = {*ours.versions, *base.versions}
    found: dict[str, None] = {}
    for earlier, step in pairwise((base.top, *map(ours.repository.listing, commits))):
        changed = {name for name, _ in earlier.items() ^ step.items()}
        # What a publish changes beside its version is derived, and will be derived again.
        is_publish = not changed.isdisjoint({*versions, pages.VERSIONS})
        found |= dict.fromkeys(sorted(changed & versions if is_publish else changed))
    names = [name for name in found if ours.top.get(name) not in (base.top.get(name), theirs.top.get(name))]
    for name in names:
        if name not in ours.versions or (theirs.top.get(name) != base.top.get(name) and name != replacing):
            raise RubricaryError(
                f"Your {BRANCH} and the remote's disagree about {name}, and both are as they were. {START_AGAIN}"
            )
    return names
