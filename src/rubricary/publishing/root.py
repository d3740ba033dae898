"""The files on gh-pages that belong to no version. They lead to `latest`, unless somebody else put them there."""

import re
from urllib.parse import quote

from rubricary import urls
from rubricary.publishing import trees
from rubricary.publishing.pages import Branch
from rubricary.revisions.git import Entry, Repository

HOME = "index.html"
NOT_FOUND = "404.html"
NO_JEKYLL = ".nojekyll"

_BY_MKDOCS = re.compile(rb'<meta name="?generator"? content="?(?:mkdocs|properdocs)|<!--\s*MkDocs version')
_REDIRECT = """\
<!DOCTYPE html>
<html lang="en">
<meta charset="utf-8">
<title>Redirecting</title>
<script>location.replace("{address}" + location.search + location.hash)</script>
<noscript><meta http-equiv="refresh" content="0; url={address}"></noscript>
<p>This page is now at <a href="{address}">{address}</a>.</p>
</html>
"""


def holds_plain_site(branch: Branch) -> bool:
    """Whether the root is a site without versions, as `mkdocs gh-deploy` leaves it."""
    return bool(_BY_MKDOCS.search(branch.read(HOME)))


def holds_corpus(branch: Branch) -> bool:
    return bool(branch.repository.identify([f"{branch.tip}:assets/rubricary"])[0])


def leading_to_latest(
    repository: Repository, outside: dict[str, Entry], was: Entry | None, now: Entry, version: str, take_over: bool
) -> dict[str, Entry]:
    """`outside` once `latest` is the folder `now`, a copy of `version`, in place of the folder `was`.

    To `take_over` a plain site, its pages become redirects, and its badges and data become copies. A copy follows
    `latest` from then on, so that no old address shows a grade that has been superseded.
    """
    files = repository.listing(trees.of_top_level(repository, outside), "-r")
    before = repository.listing(was.id if was and was.kind == "tree" else None, "-r")
    latest = repository.listing(now.id, "-r")
    followers = {
        path for path in files.keys() & latest.keys() - {"CNAME"} if take_over or files[path] == before.get(path)
    }
    # Hosts serve only the root's 404 page.
    if NOT_FOUND not in files:
        followers.add(NOT_FOUND)
    if not _leads_into(repository, latest.get(NOT_FOUND), version):
        followers.discard(NOT_FOUND)
    moved = {path for path in followers - {NOT_FOUND} if path.endswith(".html")}
    if take_over or HOME not in files:
        moved.add(HOME)
    files |= {path: latest[path] for path in followers}
    files |= trees.store_texts(repository, {NO_JEKYLL: ""} | {path: _redirect(path) for path in moved})
    return repository.listing(trees.of_files(repository, files))


def _leads_into(repository: Repository, page: Entry | None, version: str) -> bool:
    """A 404 page's links are absolute, so they lead into its version only if the build knew the site's address."""
    content = repository.read([page.id])[0] if page else None
    return f"/{urls.published('', version, '')}".encode() in (content or b"")


def _redirect(path: str) -> str:
    url = quote(re.sub(r"(?<![^/])index\.html$", "", path), errors="surrogateescape")
    return _REDIRECT.format(address=urls.to_root(url) + urls.published("", urls.LATEST, url))
