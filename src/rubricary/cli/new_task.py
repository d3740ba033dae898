"""`rubricary new-task`."""

import re
from importlib.resources import files
from pathlib import Path
from string import Template

import click

from rubricary.cli.shared import corpus_argument, say
from rubricary.files import create
from rubricary.model.diagnostics import RubricaryError
from rubricary.reading.discovery import TaskFolder, discover, task_id
from rubricary.writing.names import require_folder_name

_USUAL_TIERS = {"e": "easy", "m": "medium", "h": "hard"}


@click.command("new-task")
@click.argument("name", metavar="ID")
@corpus_argument
@click.option("--tier", help="Its difficulty, and the folder that it goes in. By default, that of similar ids.")
@click.option("--title", help="Its title. By default, the words after the id.")
def command(name: str, root: Path, tier: str | None, title: str | None) -> None:
    """Write a rubric and a prompt to fill in. ID is `h11`, or a folder name such as `h11-leap-seconds`."""
    require_folder_name(name, "task", "h11-leap-seconds")
    new_id = task_id(name)
    tasks = discover(root).tasks
    if taken := next((task for task in tasks if task.id.casefold() == new_id.casefold()), None):
        raise RubricaryError(f"The id {new_id} belongs to {root / taken.folder}. Choose another.")
    if tier:
        require_folder_name(tier, "tier", "hard")
    parent = tier or _parent_of_similar(new_id, tasks)
    title = " ".join((title or re.sub("[-_]", " ", name.removeprefix(new_id)).strip().capitalize() or "Title").split())
    template = Template(files("rubricary.writing").joinpath("starter/new-rubric.md").read_text("utf-8"))
    rubric = template.substitute(id=new_id, title=title, tier=parent.rpartition("/")[2] or "medium")
    for file_name, content in (("rubric.md", rubric), ("prompt.md", "The exact words that the model is sent.\n")):
        if create(root / parent / name / file_name, content):
            click.echo((root / parent / name / file_name).as_posix())
    say("Replace the text in italics, and write the prompt. `rubricary new-round NAME` then writes its worksheet.")


def _parent_of_similar(new_id: str, tasks: tuple[TaskFolder, ...]) -> str:
    letters = new_id.rstrip("0123456789").lower()
    parents = {task.folder.rpartition("/")[0] for task in tasks if task.id.rstrip("0123456789").lower() == letters}
    return parents.pop() if len(parents) == 1 else _USUAL_TIERS.get(letters, "")
