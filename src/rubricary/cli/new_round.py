"""`rubricary new-round`."""

from collections.abc import Iterator
from pathlib import Path

import click

from rubricary.cli.choosing import chosen_tasks, require_own_spelling, task_option
from rubricary.cli.shared import corpus_argument, load, say
from rubricary.files import create
from rubricary.model.corpus import Corpus, Task
from rubricary.model.diagnostics import printable
from rubricary.notation.writer import blank_worksheet
from rubricary.privacy import mask
from rubricary.reading.transcripts.load import read_transcript
from rubricary.writing.names import require_folder_name


@click.command("new-round")
@click.argument("name")
@corpus_argument
@click.option(
    "--from",
    "export",
    metavar="EXPORT.json",
    type=click.Path(path_type=Path),
    help="Take each task's transcript from an Open WebUI export of all chats.",
)
@task_option
def command(name: str, root: Path, export: Path | None, ids: tuple[str, ...]) -> None:
    """Write a blank worksheet for each task, or for each of its runs. Nothing is overwritten."""
    require_folder_name(name, "round", "v2")
    corpus = load(root)
    require_own_spelling(corpus, name)
    tasks = chosen_tasks(corpus, ids)
    transcripts: dict[str, str] = {}
    if export:
        from rubricary.writing.chat_import import match_chats

        transcripts, report = match_chats(export, corpus.tasks, tasks)
        for line in report:
            say(printable(mask(line, corpus.settings.redact)))

    written = kept = 0
    for task in tasks:
        for path, content in _files(corpus, task, name, transcripts.get(task.id, "")):
            if is_new := create(root / path, content):
                click.echo(printable((root / path).as_posix()))
            written, kept = written + is_new, kept + (not is_new)
    say(f"Files written: {written}." + (f" Already there, and kept: {kept}." if kept else ""))
    if unreadable := ", ".join(task.id for task in tasks if not task.rubric.readable):
        say(printable(f"No worksheet for {unreadable}: `rubricary check` says what is wrong with the rubric."))
        raise SystemExit(1)


def _files(corpus: Corpus, task: Task, name: str, imported: str) -> Iterator[tuple[Path, str]]:
    grade, folder = task.grade(name), Path(task.folder, name)
    if imported and grade and (grade.runs or grade.transcript or grade.transcript_withheld):
        held = f"runs in {name}, which are" if grade.runs else f"a transcript in {name}, which is"
        say(printable(f"{task.id} already has {held} kept."))
        imported = ""
    if imported:
        models = {folder: read_transcript(imported, "", corpus.settings)[0].model}
    elif grade:
        models = {Path(each.folder): each.trail.model if each.trail else "" for each in grade.answers}
    else:
        models = {folder: ""}
    stated = next((each.model for each in corpus.settings.rounds if each.name == name), "")
    if task.rubric.readable:
        yield from ((own / "grade.md", blank_worksheet(task, stated or model)) for own, model in models.items())
    if imported:
        yield folder / "result.json", imported
