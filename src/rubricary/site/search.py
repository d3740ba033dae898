"""What search knows of the corpus: one short entry a task and a round, and no transcript or evidence."""

import json
from bisect import bisect_left
from collections.abc import Iterator
from html import escape

from rubricary import urls
from rubricary.model.corpus import Corpus, Task
from rubricary.reading.inline import plain

Entry = dict[str, object]

FULL_TEXT = "search/tasks.json"
# The theme's search builds its index in the browser on every visit, which for more text than this takes seconds.
MOST_INDEXED_CHARACTERS = 300_000


class Search:
    """A large corpus indexes only titles and domains. search.js looks through the rest, from a file of its own."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._tasks = [
            (task, f"{task.id} — {plain(task.rubric.title)}", _brief(task), _rest(task)) for task in corpus.tasks
        ]
        self.is_split = sum(len(rest) for *_, rest in self._tasks) > MOST_INDEXED_CHARACTERS

    def entries(self) -> Iterator[Entry]:
        """Titles and texts are HTML."""
        ids = sorted(task.id.casefold() for task in self._corpus.tasks)
        for task, title, brief, rest in self._tasks:
            yield {
                "location": urls.task(task.id),
                "title": escape(title, quote=False),
                "text": escape(brief if self.is_split else _joined(brief, rest), quote=False),
                "tags": [escape(task.id, quote=False)],
                "boost": _boost(task.id.casefold(), ids),
            }
        for round_ in self._corpus.rounds:
            yield {
                "location": urls.round_page(round_.name),
                "title": escape(f"Round {round_.name}", quote=False),
                "text": escape(_joined(plain(round_.label), round_.model), quote=False),
            }

    def full_text(self) -> str:
        rows = [(urls.task(task.id), title, brief, rest) for task, title, brief, rest in self._tasks]
        return json.dumps(rows, separators=(",", ":"))


def _brief(task: Task) -> str:
    return _joined(task.tier, plain(task.rubric.fact("Domain")))


def _rest(task: Task) -> str:
    facts = (task.rubric.fact(name) for name in ("Trap", "Probes", "Tools expected"))
    return _joined(*map(plain, (*facts, *(criterion.text for criterion in task.rubric.criteria))))


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))


def _boost(task_id: str, ids: list[str]) -> int:
    """A query also matches longer words, so `h10` needs more weight than `h100` to come first."""
    longer = ids[bisect_left(ids, task_id) : bisect_left(ids, task_id + "\U0010ffff")]
    return int(2 ** min(max(map(len, longer)) - len(task_id), 4))
