"""`rubricary adopt`."""

import sys
from pathlib import Path

import click
import msgspec

from rubricary.adopting.draft import Draft
from rubricary.adopting.drafting import Wishes
from rubricary.adopting.sitting import Confirmer, Sitting
from rubricary.cli.shared import corpus_argument, load_publishable, say
from rubricary.model.corpus import Corpus
from rubricary.model.diagnostics import RubricaryError, printable
from rubricary.model.records import Export
from rubricary.reading.text import decode
from rubricary.reading.yamlfile import suggestion


@click.command("adopt")
@corpus_argument
@click.option("--task", metavar="ID", help="Only this task. Its grades of an older rubric are carried over.")
@click.option("--round", "round_name", metavar="NAME", help="Only this round's worksheets.")
@click.option("--all", "pins", is_flag=True, help="Also pin the totalled files, so that no upgrade can move them.")
@click.option(
    "--from", "export", metavar="RESULTS.json", type=click.Path(path_type=Path), help="Propose what this export holds."
)
@click.option(
    "--confirm", "name", metavar="NAME", help="Confirm, in this name, the complete readings that you have checked."
)
def command(
    root: Path, task: str | None, round_name: str | None, pins: bool, export: Path | None, name: str | None
) -> None:
    """Propose a reading of each file that has no score, for someone to confirm. Exits 1 while any needs an answer."""
    if name is not None and name.strip() in ("", "?"):
        raise RubricaryError("--confirm needs the name of whoever checked the readings.")

    def read() -> Corpus:
        corpus = load_publishable(root)
        _require_known("task", task, [each.id for each in corpus.tasks])
        _require_known("round", round_name, [each.name for each in corpus.rounds])
        return corpus

    earlier = _read_export(export) if export else Export(1, (), (), (), ())
    tasks = {each.id: each for each in earlier.tasks}
    grades = {(each.task, each.place): each for whole in earlier.grades for each in whole.with_parts}
    wishes = Wishes(task, round_name, pins, tasks, grades)
    sitting = Sitting(read, wishes, _confirmer(name), lambda line: click.echo(printable(line)))
    is_done = sitting.run()
    for line in sitting.report():
        say(printable(line))
    if not is_done:
        raise SystemExit(1)


def _confirmer(name: str | None) -> Confirmer:
    def if_complete(draft: Draft, _: str) -> str | None:
        return None if draft.is_unseen or draft.fault() else name

    if name is None and sys.stdin.isatty() and sys.stderr.isatty():
        from rubricary.adopting.walk import Walk

        return Walk().confirmer
    return if_complete


def _require_known(kind: str, name: str | None, known: list[str]) -> None:
    if name is not None and name not in known:
        raise RubricaryError(f"There is no {kind} {name}. {suggestion(name, known)}")


def _read_export(path: Path) -> Export:
    try:
        return msgspec.json.decode(decode(path.read_bytes()), type=Export)
    except msgspec.DecodeError as error:
        raise RubricaryError(f"{path} is not what `rubricary export` writes: {error}.") from error
