"""Keeping old addresses alive."""

from rubricary import urls
from rubricary.model.corpus import Corpus, Task
from rubricary.site.context import Output
from rubricary.site.templating import template


def former_ids(corpus: Corpus) -> dict[str, list[str]]:
    """For each task, those of its former ids whose addresses are free."""
    # In any letter case, since some file systems would let a redirect replace a task's own page.
    taken = {task.id.casefold() for task in corpus.tasks}
    found: dict[str, list[str]] = {task.id: [] for task in corpus.tasks}
    for task_id, own in found.items():
        for former in corpus.settings.former_ids.get(task_id, ()):
            if former.casefold() not in taken and former.strip(".") and not set(former) & set("/\\:\0"):
                taken.add(former.casefold())
                own.append(former)
    return found


def write_redirects(task: Task, formers: list[str], output: Output) -> None:
    for former in formers:
        _redirect(output, urls.task(former), urls.task(task.id))
        for place in task.places:
            _redirect(output, urls.grade(former, place), urls.grade(task.id, place))
        for place in (answer.place for answer in task.answers if answer.transcript):
            _redirect(output, urls.transcript(former, place), urls.transcript(task.id, place))
    # A round that is given more runs keeps the address of its transcript, which is then its first run's.
    for grade in task.grades:
        old, first = urls.transcript(task.id, grade.round), grade.answers[0]
        if first.run and first.transcript and "transcript" not in (run.run.lower() for run in grade.runs):
            _redirect(output, old, urls.transcript(task.id, first.place))


def _redirect(output: Output, old: str, new: str) -> None:
    output.write_text(old, template("redirect.html").render(target=urls.to_root(old) + new, name=new))
