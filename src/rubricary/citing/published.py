"""The published pages that a link may lead to."""

from rubricary import urls
from rubricary.model.corpus import Corpus
from rubricary.model.records import Export
from rubricary.publishing import pages
from rubricary.review.diff_report import Pages
from rubricary.review.project import site_address, site_prefix
from rubricary.revisions.git import Repository


def pages_for_review(repository: Repository, corpus: Corpus, base: Export) -> tuple[Pages, str]:
    """The pages that others can open today, and a sentence about them. `base` is the revision under review's base."""
    address = site_address(corpus)
    if not address:
        return {}, ""
    branch = pages.pushed(repository) if pages.remote_name(repository) else pages.local(repository)
    version = branch.latest
    if published := branch.published(version):
        results, prefix, note = published.results, published.prefix, f"Links lead to version {version}, as published."
    else:
        # A clone that does not follow gh-pages cannot see the versions, but `latest` needs no name.
        version = urls.LATEST if pages.may_miss_versions(repository) else ""
        results, prefix, note = base, site_prefix(corpus), "Links lead to the site as it is published."
    found = {("", standing.round): urls.round_page(standing.round) for standing in results.leaderboard}
    found |= {(task.id, ""): urls.task(task.id) for task in results.tasks}
    found |= {(grade.task, grade.round): urls.grade(grade.task, grade.round) for grade in results.grades}
    current = {old: new for new, olds in corpus.settings.former_ids.items() for old in olds}
    found = {(current[task], name): url for (task, name), url in found.items() if task in current} | found
    return {key: urls.published(address, version, prefix + url) for key, url in found.items()}, note
