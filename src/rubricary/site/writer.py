"""Writing a corpus's whole site: the tasks on every core, and meanwhile the rest."""

import pickle
import tempfile
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path

from rubricary import urls
from rubricary.cache import Cache
from rubricary.model.changes import Release
from rubricary.model.corpus import Corpus
from rubricary.model.diagnostics import Diagnostic
from rubricary.progress import with_progress
from rubricary.site import attachments
from rubricary.site.addresses import Addresses, addresses
from rubricary.site.context import Output, Site
from rubricary.site.corpus_pages import CorpusPages
from rubricary.site.kept import TaskFiles
from rubricary.site.output import Kept
from rubricary.site.overview import Overview
from rubricary.site.redirects import former_ids
from rubricary.site.search_index import SearchIndex
from rubricary.site.search_parts import Part
from rubricary.site.task_pages import TaskJob
from rubricary.workers import WORTHWHILE_ITEMS, Workers, size_of


class SiteWriter:
    """`url` is the site's public address without its version, if that is known."""

    def __init__(
        self,
        corpus: Corpus,
        release: Release | None,
        *,
        title: str,
        url: str,
        about_url: str,
        changes_url: str,
        prefix: str,
        agreement_url: str,
        cache: Cache,
    ) -> None:
        self.corpus, self.overview, self._release = corpus, Overview(corpus), release
        self.site = Site(
            root=corpus.root,
            title=title,
            settings=corpus.settings,
            rounds=corpus.rounds,
            addresses=addresses(corpus, about_url),
            about_url=about_url,
            changes_url=changes_url,
            url=url,
            elsewhere=corpus.elsewhere,
            version=release.version if release else "",
            prefix=prefix,
            agreement_url=agreement_url,
            cache=cache,
        )

    def write(
        self, site_dir: Path, output: Output, workers: Workers, previous: Path, on_edits: Callable[[], None] | None
    ) -> Kept:
        """Returns the folders that are not written, since the `previous` site has them as they should be.

        A server gives `on_edits`. Where few tasks have changed, that is called as soon as their pages are whole.
        """
        cache, files = self.site.cache, TaskFiles.of(self.site, output, is_private=bool(on_edits))
        jobs, search = _jobs(self.corpus, self.site.addresses), SearchIndex(site_dir, output, cache)
        pages = CorpusPages(self.site, self.overview, self._release)
        with (
            tempfile.TemporaryDirectory(prefix="rubricary-") as scratch,
            workers.meanwhile(
                partial(pages.write, output), size_of(job.task.answers for job in jobs)
            ) as parts_of_pages,
        ):
            found = [files.found_in(previous / self.site.prefix, job) for job in jobs]
            new = [job for job, place in zip(jobs, found, strict=True) if not place]
            if (size := size_of(job.task.answers for job in new)) < WORTHWHILE_ITEMS:
                written: Iterator[list[Part]] = iter([files.write(job) for job in new])
                if on_edits:
                    on_edits()
            else:
                # Through a file, each worker gets what the tasks share once, rather than with every batch.
                (shared := Path(scratch, "shared")).write_bytes(pickle.dumps(files))
                written = workers.map(partial(_write_task, shared), new, size)
            for place in with_progress(found, len(jobs), "Writing pages"):
                search.add(place.parts if place else next(written))
            # Their memory goes to the largest files.
            workers.close()
            pages.write_data(output)
            search.add(parts_of_pages())
        if output.is_searched:
            search.finish()
        for path in self.corpus.attachments:
            content = attachments.content(self.corpus.root, path, self.corpus.settings.redact)
            output.write(attachments.address(path), content or b"")
        cache.trim(pages=len(jobs), placed=len(jobs), comparisons=len(self.overview.pairs))
        return {self.site.prefix + name: paths for place in found if place for name, paths in place.folders.items()}

    def page_urls(self) -> Iterator[str]:
        """Every page below the sections' own, for the sitemap."""
        for task in self.corpus.tasks:
            yield urls.task(task.id)
            yield from (urls.grade(task.id, place) for place in task.places)
            yield from (urls.transcript(task.id, answer.place) for answer in task.answers if answer.transcript)
        yield from (urls.round_page(round_.name) for round_ in self.corpus.rounds)
        yield from (urls.comparison(*pair) for pair in self.overview.pairs)
        yield from filter(None, (self.site.addresses.of_linked(document.path) for document in self.corpus.documents))


def _write_task(shared: Path, job: TaskJob) -> list[Part]:
    return _load(shared).write(job)


@lru_cache(maxsize=1)
def _load(shared: Path) -> TaskFiles:
    files: TaskFiles = pickle.loads(shared.read_bytes())
    return files


def _jobs(corpus: Corpus, places: Addresses) -> list[TaskJob]:
    findings: dict[str, dict[str, list[Diagnostic]]] = {task.id: {} for task in corpus.tasks}
    for found in corpus.diagnostics:
        if owner := places.owner(found.path):
            findings[owner.task].setdefault(owner.round, []).append(found)

    ids_by_round: dict[str, list[str]] = {}
    for task in corpus.tasks:
        for name in ("", *(grade.round for grade in task.grades)):
            ids_by_round.setdefault(name, []).append(task.id)
    neighbours: dict[str, dict[str, tuple[str, str]]] = {task.id: {} for task in corpus.tasks}
    for name, ids in ids_by_round.items():
        for before, task_id, after in zip(["", *ids], ids, [*ids[1:], ""], strict=False):
            neighbours[task_id][name] = (before, after)
    formers = former_ids(corpus)
    return [TaskJob(task, neighbours[task.id], findings[task.id], formers[task.id]) for task in corpus.tasks]
