"""The files that `init` writes: a starter corpus, a site around it, and its CI."""

import json
import os
import re
from collections.abc import Iterator
from importlib import metadata
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from string import Template

_PACKAGE = files("rubricary")
_STARTER = _PACKAGE / "writing" / "starter"


def starter_corpus(root: Path) -> dict[Path, str]:
    return dict(_copied(_STARTER / "corpus", root))


def site_files(project: Path, root: Path, title: str) -> dict[Path, str]:
    theme = re.sub(r"(?m)^#.*\n", "", (_PACKAGE / "mkdocs" / "defaults.yml").read_text("utf-8"))
    template = Template((_STARTER / "project" / "mkdocs.yml").read_text("utf-8"))
    config = template.substitute(title=_quoted(title), theme=theme, corpus=_quoted(_relative(root, project)))
    home = (_STARTER / "project" / "index.md").read_text("utf-8")
    return {project / "mkdocs.yml": config, project / "docs" / "index.md": home, project / ".gitignore": "/site/\n"}


def ci_files(repository: Path, root: Path) -> dict[Path, str]:
    # `${{` would start an expression of GitHub's, even inside quotes.
    corpus = _quoted(_relative(root, repository))[1:-1].replace("${{", "${{ '$' }}{{")
    workflows = _copied(_PACKAGE / "writing" / "workflows", repository / ".github" / "workflows")
    written = {path: text.replace("__CORPUS__", corpus) for path, text in workflows}
    return written | {repository / "requirements.txt": f"{requirement()}\n"}


def requirement() -> str:
    """The line that installs the Rubricary which is running, from wherever it came."""
    origin = json.loads(metadata.distribution("rubricary").read_text("direct_url.json") or "{}")
    if "vcs_info" in origin:
        return f"rubricary @ {origin['vcs_info']['vcs']}+{origin['url']}@{origin['vcs_info']['commit_id']}"
    return f"rubricary @ {origin['url']}" if "url" in origin else "# rubricary @ git+https://HOST/PATH/rubricary.git"


def _copied(source: Traversable, target: Path) -> Iterator[tuple[Path, str]]:
    for entry in sorted(source.iterdir(), key=lambda entry: entry.name):
        if entry.is_dir():
            yield from _copied(entry, target / entry.name)
        else:
            yield target / entry.name, entry.read_text("utf-8")


def _relative(path: Path, start: Path) -> str:
    return Path(os.path.relpath(path.resolve(), start.resolve())).as_posix()


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
