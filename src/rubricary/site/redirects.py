"""Keeping a renamed task's old addresses alive."""

from rubricary import urls
from rubricary.model.corpus import Corpus
from rubricary.site.context import Output
from rubricary.site.templating import template


def write_redirects(corpus: Corpus, output: Output) -> None:
    """Run after the tasks are written: badges cannot redirect, so they are copied."""
    # In any letter case, since some file systems would let a redirect replace a task's own page.
    taken = {task.id.casefold() for task in corpus.tasks}
    for task in corpus.tasks:
        for former in corpus.settings.former_ids.get(task.id, ()):
            if former.casefold() in taken or not former.strip(".") or set(former) & set("/\\:\0"):
                continue
            taken.add(former.casefold())
            _redirect(output, urls.task(former), urls.task(task.id))
            for grade in task.grades:
                _redirect(output, urls.grade(former, grade.round), urls.grade(task.id, grade.round))
                if grade.transcript:
                    _redirect(output, urls.transcript(former, grade.round), urls.transcript(task.id, grade.round))
                badge = output.folder / urls.file_of(urls.grade_badge(task.id, grade.round))
                output.write(urls.grade_badge(former, grade.round), badge.read_bytes())


def _redirect(output: Output, old: str, new: str) -> None:
    output.write(old, template("redirect.html").render(target=urls.to_root(old) + new, name=new))
