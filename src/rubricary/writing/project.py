"""The files that `init` writes: a starter corpus, a site around it, and its CI."""

import json
import os
import re
from collections.abc import Iterator
from pathlib import Path
from string import Template
from typing import NamedTuple, Self

from rubricary.reading.text import decode
from rubricary.review.project import CONFIG_NAMES
from rubricary.writing.wheel import PACKAGE, wheel, wheel_name

_STARTER = PACKAGE / "writing" / "starter"
_IGNORES_THE_SITE = re.compile(rb"(?m)^(?:\xef\xbb\xbf)?(?:/|\*\*/)?site(?:/\**)?\s*$")
# A line that names Rubricary, but not by a path of this machine or by an earlier wheel of `init`'s.
_OWN_REQUIREMENT = re.compile(r"(?im)^(?!.*(?:file:|\.github/rubricary-))[^#\n]*rubricary")


class Project(NamedTuple):
    """Absolute folders. `site` holds mkdocs.yml, or is about to."""

    corpus: Path
    site: Path
    repository: Path

    @classmethod
    def around(cls, corpus: Path, here: Path) -> Self:
        beside = here if corpus.is_relative_to(here) else corpus.parent
        repository = next((each for each in (beside, *beside.parents) if (each / ".git").exists()), beside)
        nearby = (each for each in (here, *corpus.parents) if each.is_relative_to(repository))
        return cls(corpus, next(filter(_config_in, nearby), beside), repository)

    @property
    def config(self) -> Path | None:
        return _config_in(self.site)


def starter_corpus(root: Path) -> dict[Path, str]:
    return _copied(_STARTER / "corpus", root)


def site_files(project: Project) -> dict[Path, str]:
    docs = project.site / "docs"
    # MkDocs takes either for the home page, and drops README.md beside an index.md.
    own_home = next((name for name in ("index.md", "README.md") if (docs / name).exists()), None)
    config = Template((_STARTER / "project" / "mkdocs.yml").read_text("utf-8")).substitute(
        theme=re.sub(r"(?m)^#.*\n", "", (PACKAGE / "mkdocs" / "defaults.yml").read_text("utf-8")),
        home=own_home or "index.md",
        corpus=_quoted(relative(project.corpus, project.site)),
    )
    home = {} if own_home else {docs / "index.md": (_STARTER / "project" / "index.md").read_text("utf-8")}
    return {project.site / "mkdocs.yml": config} | home


def ignore_built_site(project: Project) -> Path | None:
    """Add site/ to the end of .gitignore, and return that file. A site/ that no build wrote is the owner's own work."""
    file, built = project.site / ".gitignore", project.site / "site"
    before = file.read_bytes() if file.is_file() else b""
    if _IGNORES_THE_SITE.search(before) or (built.exists() and not (built / "sitemap.xml").exists()):
        return None
    newline = b"\r\n" if b"\r\n" in before else b"\n"
    with file.open("ab") as opened:
        opened.write(newline * bool(before and not before.endswith(b"\n")) + b"/site/" + newline)
    return file


def ci_files(project: Project) -> dict[Path, str | bytes]:
    repository = project.repository
    places = {"CORPUS": project.corpus, "SITE": project.site}

    def place(found: re.Match[str]) -> str:
        # `${{` would start an expression of GitHub's, even inside quotes.
        return _quoted(relative(places[found[1]], repository))[1:-1].replace("${{", "${{ '$' }}{{")

    workflows = _copied(PACKAGE / "writing" / "workflows", repository / ".github" / "workflows").items()
    written: dict[Path, str | bytes] = {path: re.sub("__(CORPUS|SITE)__", place, text) for path, text in workflows}
    if not _OWN_REQUIREMENT.search(_requirements(project)):
        written[repository / ".github" / wheel_name()] = wheel()
        written[repository / "requirements.txt"] = "".join(f"{line}\n" for line in _needed(project))
    return written


def missing_requirement(project: Project) -> str:
    """The line that the owner's requirements.txt still needs, if it needs one."""
    text = _requirements(project)
    return "" if _OWN_REQUIREMENT.search(text) or _wheel_line() in text else _wheel_line()


def relative(path: Path, start: Path) -> str:
    return Path(os.path.relpath(path, start)).as_posix()


def _requirements(project: Project) -> str:
    file = project.repository / "requirements.txt"
    return decode(file.read_bytes()) if file.is_file() else ""


def _needed(project: Project) -> Iterator[str]:
    yield "# The workflows install this. A git URL can take the wheel's place, if CI can read it."
    yield _wheel_line()
    for file in (project.site / "requirements.txt", project.site / "docs" / "requirements.txt"):
        if project.config and file.is_file():
            yield f"-r {_quoted(relative(file, project.repository))}"


def _wheel_line() -> str:
    return f"./.github/{wheel_name()}"


def _config_in(folder: Path) -> Path | None:
    return next((folder / name for name in CONFIG_NAMES if (folder / name).exists()), None)


def _copied(source: Path, target: Path) -> dict[Path, str]:
    files = filter(Path.is_file, sorted(source.rglob("*")))
    return {target / file.relative_to(source): file.read_text("utf-8") for file in files}


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
