"""`{{ rubricary.… }}` in hand-written pages."""

import logging
import re

from markupsafe import Markup
from mkdocs.structure.pages import Page

from rubricary import urls
from rubricary.site.view import View
from rubricary.site.writer import SiteWriter

log = logging.getLogger("mkdocs.plugins.rubricary")

_TOKEN = re.compile(r"<p>RUBRICARYMACRO(\d+)X</p>|RUBRICARYMACRO(\d+)X")


class Macros:
    """Corpus text is never page source: a macro leaves a token, which becomes HTML once the Markdown is rendered."""

    def __init__(self, writer: SiteWriter, page: Page) -> None:
        self._overview, self._view = writer.overview, View(writer.site, page.url)
        self._source = page.file.src_uri
        self._fragments: list[str] = []

    @property
    def tasks(self) -> int:
        return len(self._overview.corpus.tasks)

    @property
    def rounds(self) -> int:
        return len(self._overview.corpus.rounds)

    @property
    def grades(self) -> int:
        """Those that have a score."""
        return self._overview.scored

    def summary(self) -> str:
        return self._part("summary")

    def leaderboard(self) -> str:
        return self._part("leaderboard")

    def latest_change(self) -> str:
        return self._part("latest_change")

    def heat_map(self) -> str:
        return self._part("heat_map")

    def link(self, task_id: str, round_name: str = "") -> str:
        """A link to a task, or to one of its grades with the score."""
        task = self._overview.tasks.get(task_id)
        grade = task.grade(round_name) if task else None
        if task is None or (round_name and grade is None):
            wanted = f"{task_id}/{round_name}".rstrip("/")
            log.warning("%s: the corpus has no %s. Correct the name, or remove the link.", self._source, wanted)
            return self._token(Markup.escape(wanted))
        return self._part("link", task=task, grade=grade)

    def url(self, address: str) -> str:
        """An address of the site, as seen from this page: for an `href` or a `src` in HTML."""
        return self._token(Markup.escape(urls.to_root(self._view.url) + address))

    def _part(self, part: str, **values: object) -> str:
        return self._token(self._view.fragment("macro.html", part=part, overview=self._overview, **values).strip())

    def _token(self, fragment: str) -> str:
        self._fragments.append(fragment)
        return f"RUBRICARYMACRO{len(self._fragments) - 1}X"

    def _filled(self, token: re.Match[str]) -> str:
        fragment = self._fragments[int(token[1] or token[2])]
        return f"<p>{fragment}</p>" if token[1] and not fragment.startswith("<div") else fragment

    def fill_in(self, markup: str) -> str:
        return _TOKEN.sub(self._filled, markup) if self._fragments else markup
