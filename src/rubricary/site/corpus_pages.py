"""The pages and files about the corpus as a whole."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from rubricary import export, urls
from rubricary.live.timeline import freshness
from rubricary.model.changes import Release
from rubricary.model.codes import CODES
from rubricary.model.corpus import Document
from rubricary.model.diagnostics import Diagnostic
from rubricary.model.english import count
from rubricary.reading.inline import plain
from rubricary.site.agreement_page import agreement_page
from rubricary.site.badges import badge
from rubricary.site.comparison_page import ComparisonPages
from rubricary.site.context import Output, Site
from rubricary.site.frame import Page
from rubricary.site.overview import Overview, build_day
from rubricary.site.search_index import page_parts
from rubricary.site.search_parts import Part
from rubricary.site.view import View
from rubricary.standings.breakdowns import breakdowns
from rubricary.standings.facts import domain
from rubricary.standings.figures import percent
from rubricary.standings.spreadsheet import for_excel, to_csv
from rubricary.standings.values import Breakdowns, Leaderboard, Standing
from rubricary.standings.weak_spots import weak_spots
from rubricary.trail.expected import expected_names

_SEVERITIES = ("error", "warning", "info")
_FIRST_HEADING = re.compile(r"\s*(?:# +(.+)|(\S.*)\n=+ *$)", re.MULTILINE)
_FRONT_MATTER = re.compile(r"\A---\n\w+:.*?\n---\n", re.DOTALL)


class CorpusPages:
    def __init__(self, site: Site, overview: Overview, release: Release | None) -> None:
        self._site, self._overview, self._release = site, overview, release
        self._corpus = overview.corpus

    @property
    def _board(self) -> Leaderboard:
        """Not worked out before it is needed, so that a server can show an edited task first."""
        return self._overview.board

    def write(self, output: Output) -> list[Part]:
        """Returns their parts for the search index."""
        parts = []
        for section, page in self._pages(with_home=urls.HOME in output.frames):
            output.write_page(section, page)
            if output.is_searched and (section == urls.ABOUT or (section == urls.ROUNDS and page.url != section)):
                parts += page_parts(output, page)
        return parts

    def write_data(self, output: Output) -> None:
        for standing in self._board.standings:
            picture = badge(standing.round, self._mean(standing), standing.mean)
            output.write_text(urls.round_badge(standing.round), picture)
        document = export.document(self._corpus, self._board)
        output.write(urls.RESULTS_JSON, export.json_file(document))
        output.write_text(urls.RESULTS_CSV, for_excel(to_csv(document)))
        output.write_text(urls.RESULTS_SCHEMA, export.schema())

    def _pages(self, *, with_home: bool) -> Iterator[tuple[str, Page]]:
        """Each page, after the address of the section that it belongs to."""
        corpus, about = self._corpus, self._site.about_url
        groups = breakdowns(corpus, self._board)
        if with_home:
            yield urls.HOME, self._render(urls.HOME, "home.html", "Results")
        yield urls.LEADERBOARD, self._leaderboard(groups)
        yield urls.TASKS, self._tasks()
        yield urls.ROUNDS, self._render(urls.ROUNDS, "rounds.html", "Rounds")
        for standing in self._board.standings:
            yield urls.ROUNDS, self._round(standing, groups)
        yield from ((urls.COMPARISONS, page) for page in self._comparisons())
        if self._site.agreement_url:
            yield urls.AGREEMENT, agreement_page(self._site, self._overview, self._site.agreement_url)
        yield urls.GROUND_TRUTH, self._ground_truth()
        yield urls.PROBLEMS, self._problems()
        yield urls.ABOUT, self._document(about, "about.html", corpus.about or Document("", ""), "About this corpus")
        for document in corpus.documents:
            if (url := self._site.addresses.of_linked(document.path)) and url != about:
                yield urls.ABOUT, self._document(url, "document.html", document, document.path)
        if self._release:
            title = f"What changed in {self._release.version}"
            yield urls.CHANGES, self._render(self._site.changes_url, "changes.html", title, release=self._release)

    def _render(self, url: str, name: str, title: str, description: str = "", **values: Any) -> Page:
        values |= {"overview": self._overview, "corpus": self._corpus, "board": self._board}
        return View(self._site, url).render(name, title, description=description, **values)

    def _mean(self, standing: Standing) -> str:
        if standing.mean is None:
            states = {"ungraded": standing.ungraded, "failed": standing.failed, "unreadable": standing.unreadable}
            return " or ".join(state for state, grades in states.items() if grades) or "ungraded"
        return percent(standing.mean, self._board.digits) + ("" if standing.rank else " (provisional)")

    def _leaderboard(self, groups: Breakdowns) -> Page:
        leaders = ", ".join(f"{standing.round} {self._mean(standing)}" for standing in self._board.ranked[:5])
        return self._render(
            urls.LEADERBOARD,
            "leaderboard.html",
            "Leaderboard",
            leaders and f"On {count(len(self._board.common), 'task')}: {leaders}.",
            in_order=[self._board.standing(round_.name) for round_ in self._corpus.rounds],
            groups=groups,
            weak=weak_spots(self._corpus),
        )

    def _tasks(self) -> Page:
        rows = [(task, domain(task), expected_names(task.rubric)) for task in self._corpus.tasks]
        choices = {
            "tier": _choices(task.tier for task, _, _ in rows),
            "domain": _choices(name for _, name, _ in rows),
            "tool": _choices(name for _, _, names in rows for name in names),
        }
        return self._render(urls.TASKS, "tasks.html", "Tasks", rows=rows, choices=choices)

    def _round(self, standing: Standing, groups: Breakdowns) -> Page:
        return self._render(
            urls.round_page(standing.round),
            "round.html",
            f"Round {standing.round}",
            f"Round {standing.round} of {self._site.title}: {self._mean(standing)}.",
            standing=standing,
            details=self._site.round(standing.round),
            groups=groups,
            weak=weak_spots(self._corpus, standing.round),
        )

    def _comparisons(self) -> Iterator[Page]:
        """One at a time: the changes of every pair together would be much to hold."""
        yield from map(ComparisonPages(self._site, self._overview).page, self._overview.pairs)
        verdicts = [self._board.verdict(*pair) for pair in self._overview.pairs]
        yield self._render(urls.COMPARISONS, "comparisons.html", "Compare", comparisons=verdicts)

    def _ground_truth(self) -> Page:
        today = build_day()
        rows = [(task, freshness(task, self._corpus.settings, today)) for task in self._corpus.tasks]
        return self._render(urls.GROUND_TRUTH, "ground_truth.html", "Ground truth", rows=rows, today=today)

    def _problems(self) -> Page:
        kinds: dict[tuple[str, str], list[Diagnostic]] = {}
        for found in sorted(self._corpus.diagnostics, key=lambda found: _SEVERITIES.index(found.severity)):
            kinds.setdefault((found.severity, found.code), []).append(found)
        return self._render(urls.PROBLEMS, "problems.html", "Problems", kinds=kinds, codes=CODES)

    def _document(self, url: str, name: str, document: Document, untitled: str) -> Page:
        """The document's first heading becomes the page's."""
        text, title = _FRONT_MATTER.sub("", document.text), untitled
        if heading := _FIRST_HEADING.match(text):
            text, title = text[heading.end() :], plain(heading[1] or heading[2]) or untitled
        return self._render(url, name, title, path=document.path, text=text)


def _choices(names: Iterable[str]) -> list[str]:
    """A filter's options. It ignores letter case, so each is offered once."""
    first: dict[str, str] = {}
    for name in filter(None, names):
        first.setdefault(name.casefold(), name)
    return [first[key] for key in sorted(first)]
