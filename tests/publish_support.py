"""Publishing for tests, with the export standing in for the site."""

import json

from git_support import git
from support import worksheet, write_files

from rubricary import export, urls
from rubricary.publishing.release import Request, publish
from rubricary.results import read_corpus

SHEET = "easy/e01-hosts/v1/grade.md"
REGRADE = {SHEET: worksheet((1, 2, 3, 1))}


def release(repository, version, meanwhile=lambda: None, **options):
    """Publish, and return what the last build was told. `meanwhile` runs during the first."""
    told = []

    def build(root, config, out, here, described):
        told.append(described)
        corpus = read_corpus(root)
        results = export.to_json(export.document(corpus))
        pages = {"index.html": described.commit, "404.html": f"/{described.version}/", "since": described.previous}
        write_files(out, {urls.RESULTS_JSON: results, **pages})
        if len(told) == 1:
            meanwhile()
        return corpus

    publish(read_corpus(repository / "corpus"), Request(version, **options), build)
    return told[-1] if told else None


def since(repository, version):
    return git(repository, "show", f"gh-pages:{version}/since")


def latest(repository):
    (name,) = (name for name, aliases in listed(repository).items() if aliases == ["latest"])
    assert tree(repository, name) == tree(repository, "latest")
    return name


def listed(repository):
    return {
        entry["version"]: entry["aliases"] for entry in json.loads(git(repository, "show", "gh-pages:versions.json"))
    }


def tree(repository, name):
    return git(repository, "rev-parse", f"gh-pages:{name}")
