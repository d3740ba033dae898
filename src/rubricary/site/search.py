"""What the search index holds of the corpus: one short entry a task and a round, and no transcript or evidence."""

from bisect import bisect_left
from collections.abc import Iterator
from html import escape

from rubricary import urls
from rubricary.model.corpus import Corpus, Task
from rubricary.reading.inline import plain

Entry = dict[str, object]

# The browser builds the index on every visit. Past this many words in all, each task gives each word only once.
PLENTY_OF_WORDS = 40_000


def entries(corpus: Corpus) -> Iterator[Entry]:
    """Titles and texts are HTML."""
    texts = [_text(task).split() for task in corpus.tasks]
    if sum(map(len, texts)) > PLENTY_OF_WORDS:
        texts = [list(dict.fromkeys(words)) for words in texts]
    ids = sorted(task.id.casefold() for task in corpus.tasks)
    for task, words in zip(corpus.tasks, texts, strict=True):
        yield {
            "location": urls.task(task.id),
            "title": escape(f"{task.id} — {plain(task.rubric.title)}", quote=False),
            "text": escape(" ".join(words), quote=False),
            "tags": [escape(task.id, quote=False)],
            "boost": _boost(task.id.casefold(), ids),
        }
    for round_ in corpus.rounds:
        yield {
            "location": urls.round_page(round_.name),
            "title": escape(f"Round {round_.name}", quote=False),
            "text": escape(f"{plain(round_.label)} {round_.model}".strip(), quote=False),
        }


def _text(task: Task) -> str:
    rubric = task.rubric
    facts = (rubric.fact(name) for name in ("Domain", "Trap", "Probes", "Tools expected"))
    parts = (task.tier, *facts, *(criterion.text for criterion in rubric.criteria))
    return " · ".join(plain(part) for part in parts if part)


def _boost(task_id: str, ids: list[str]) -> int:
    """A query also matches longer words, so `h10` needs more weight than `h100` to come first."""
    longer = ids[bisect_left(ids, task_id) : bisect_left(ids, task_id + "\U0010ffff")]
    return int(2 ** min(max(map(len, longer)) - len(task_id), 4))
