"""Two rounds, task by task."""

from functools import partial
from pathlib import Path

from markupsafe import Markup
from msgspec.structs import replace

from rubricary import urls
from rubricary.cache import key_of
from rubricary.site.context import Site
from rubricary.site.frame import Page
from rubricary.site.overview import Overview
from rubricary.site.templating import macros
from rubricary.site.view import View
from rubricary.standings import significance
from rubricary.standings.values import TaskChange
from rubricary.standings.verdicts import Pair
from rubricary.standings.wording import basis, sentence


class ComparisonPages:
    """A task's part of a page is rendered again only if that task has changed."""

    def __init__(self, site: Site, overview: Overview) -> None:
        self._site, self._overview = site, overview
        self._site_key = key_of(replace(site, root=Path(), version=""))
        self._keys = {task.id: key_of(task) for task in overview.corpus.tasks}
        # Of the page at hand. A template's variables outlive it, so these are not among them.
        self._stored: dict[bytes, str] = {}
        self._used: dict[bytes, str] = {}

    def page(self, pair: Pair) -> Page:
        view, board, cache = View(self._site, urls.comparison(*pair)), self._overview.board, self._site.cache
        verdict = board.verdict(*pair)
        self._stored = cache.get("comparisons", key := key_of(self._site_key, pair), dict[bytes, str]) or {}
        self._used = {}
        page = view.render(
            "comparison.html",
            " → ".join(pair),
            description=sentence(verdict, board.digits),
            overview=self._overview,
            c=self._overview.compare(*pair),
            verdict=verdict,
            digits=board.digits,
            basis=basis,
            differences=partial(self._differences, view),
            draws=significance.DRAWS,
        )
        if self._used.keys() != self._stored.keys():
            cache.put("comparisons", key, dict[bytes, str], self._used)
        return page

    def _differences(self, view: View, change: TaskChange) -> Markup:
        key = self._keys[change.task.id]
        self._used[key] = self._stored.get(key) or str(macros("compared_task.html").differences(view, change))
        return Markup(self._used[key])
