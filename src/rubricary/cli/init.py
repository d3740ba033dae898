"""`rubricary init`."""

import os
from collections.abc import Iterator
from pathlib import Path

import click

from rubricary.cli.shared import corpus_argument, say
from rubricary.files import create
from rubricary.model.diagnostics import RubricaryError, printable
from rubricary.reading.discovery import discover
from rubricary.reading.settings import read_settings
from rubricary.writing.project import ci_files, requirement, site_files, starter_corpus


@click.command("init")
@corpus_argument
def command(root: Path) -> None:
    """Start a corpus, or adopt one as it is, with mkdocs.yml and CI workflows. Nothing is overwritten."""
    if root.exists() and not root.is_dir():
        raise RubricaryError(f"{root} is a file. Name a folder for the corpus.")
    layout = discover(root) if root.exists() else None
    here, corpus = Path.cwd().resolve(), root.resolve()
    if corpus == here:
        raise RubricaryError("The site's files go beside the corpus, not in it. Run this from the folder above.")
    project = here if corpus.is_relative_to(here) else corpus.parent
    repository = next((each for each in (project, *project.parents) if (each / ".git").exists()), project)
    has_site = any((project / name).exists() for name in ("mkdocs.yml", "mkdocs.yaml"))
    title = read_settings(root, layout.settings).settings.title if layout else ""

    wanted = {} if layout and layout.tasks else starter_corpus(corpus)
    wanted |= {} if has_site else site_files(project, corpus, title or "My test corpus")
    for path, content in (wanted | ci_files(repository, corpus)).items():
        shown = printable(Path(os.path.relpath(path)).as_posix() if path.drive == here.drive else str(path))
        if create(path, content):
            click.echo(shown)
        else:
            say(f"{shown} is already there, and is kept.")
    for step in _steps_left(project, repository, root, has_site):
        say(printable(step))


def _steps_left(project: Path, repository: Path, root: Path, had_site: bool) -> Iterator[str]:
    if had_site and not any(b"rubricary" in path.read_bytes() for path in project.glob("mkdocs.y*ml")):
        yield f"mkdocs.yml is kept. Add to its plugins: `- rubricary: {{corpus: {os.path.relpath(root, project)}}}`."
    if b"rubricary" not in (repository / "requirements.txt").read_bytes():
        yield f"The workflows install from requirements.txt. Add this line to it: {requirement()}"
    if "@ git+http" not in requirement().partition("#")[0]:
        yield "CI cannot reach this copy of Rubricary: give its git URL in requirements.txt."
    argument = "" if root == Path("corpus") else f" {root}"
    yield f"Next: `rubricary check{argument}` reads the corpus, and `mkdocs serve` shows it."
