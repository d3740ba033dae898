"""Facts about a task, such as its difficulty: from front matter, a table, or lines of `Name: value`."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import takewhile

from rubricary.inference.outline import Block, walk
from rubricary.inference.rubric.parts import Part
from rubricary.model.rubric import Fact
from rubricary.reading.inline import balanced, plain, simplify

GROUND_TRUTH = "Ground truth"

_FACT = re.compile(
    r"(?:\*\*|__)?([^\W\d][\w /&'’()-]{0,30}?)"  # the name
    r"(?::(?:\*\*|__)|(?:\*\*|__)(?::| [-–—])|:)"  # **Trap:**, **Trap** -, Trap:
    r"\s+(\S.*)",
    re.DOTALL,
)
_BETWEEN_FACTS = re.compile(
    r"(?<!\s)\s+(?:[·•|]\s+(?=\**[A-Z][\w ]{2,24}(?::|\*\*:))"  # Difficulty: hard · Domain: DNS
    r"|(?=\*\*[A-Z][\w ]{2,24}(?::\*\*|\*\*:)))"  # **Difficulty:** hard **Domain:** DNS
)
_USUAL_NAMES = {
    **{name.lower(): name for name in ("Difficulty", "Domain", "Probes")},
    **dict.fromkeys(("tools expected", "tool expected", "expected tools"), "Tools expected"),
    **dict.fromkeys(("trap", "traps"), "Trap"),
    **dict.fromkeys(("ground truth", "truth", "answer", "expected answer", "model answer"), GROUND_TRUTH),
}
_SHOWN_ELSEWHERE = ("title", "id")
# Under these headings, `Customer: my site is down` is the task's own text.
_PROMPT_HEADINGS = ("prompt", "question", "scenario")
_MOST_NAME_WORDS = 4

_Pairs = list[tuple[str, str]]


def facts_in(blocks: list[Block]) -> tuple[list[Fact], set[Block]]:
    """The facts, and the blocks that they came from."""
    facts: list[Fact] = []
    taken: set[Block] = set()
    for block in blocks:
        pairs = _pairs_in_cells(block) if block.kind in ("field", "row") else _pairs_in_text(block)
        if not pairs:
            continue
        taken.update(walk([block]))
        if block.header:
            taken.add(block.header)
            facts += _fact_in_header(block.header, block)
        facts += (_fact(name, value, block.line) for name, value in pairs if name.lower() not in _SHOWN_ELSEWHERE)
    return facts, taken


def headed_facts(parts: list[Part]) -> tuple[list[Fact], set[Block]]:
    """The facts under headings of their own, above the ground truth and the scoring."""
    opening = takewhile(lambda part: part.topic == "prose", parts)
    about_task = (part for part in opening if not simplify(part.title).startswith(_PROMPT_HEADINGS))
    return facts_in([block for part in about_task for block in part.blocks])


def _pairs_in_cells(row: Block) -> _Pairs:
    if _is_name_and_value(row):
        name, value = row.cells
        return [(plain(name).rstrip(":"), value.replace("\\|", "|"))]
    # A column for each fact, and not a row.
    if row.header and (_has_only_usual_names(row.header) or "difficulty" in _column_names(row.header)):
        return list(zip(map(plain, row.header.cells), row.cells, strict=False))
    return []


def _is_name_and_value(row: Block) -> bool:
    return len(row.cells) == 2 and not row.is_header and not (row.header and _has_only_usual_names(row.header))


def _has_only_usual_names(header: Block) -> bool:
    return _USUAL_NAMES.keys() >= _column_names(header)


@lru_cache(maxsize=1)
def _column_names(header: Block) -> frozenset[str]:
    return frozenset(map(simplify, header.cells))


def _fact_in_header(header: Block, row: Block) -> Iterator[Fact]:
    """Markdown needs a header, so some put their first fact there: `| Difficulty | hard |`."""
    is_first_row = row.line == header.last + 1
    if is_first_row and _is_name_and_value(row) and simplify(header.cells[0]) in _USUAL_NAMES:
        yield _fact(plain(header.cells[0]), header.cells[-1], header.line)


def _pairs_in_text(block: Block) -> _Pairs:
    if block.kind not in ("text", "item", "quote"):
        return []
    text = " ".join(each.text for each in walk([block]))
    if not _FACT.match(text):
        return []
    pairs = [(found[1], found[2]) for piece in _BETWEEN_FACTS.split(text) if (found := _FACT.match(piece))]
    return pairs if pairs and len(pairs[0][0].split()) <= _MOST_NAME_WORDS else []


def _fact(name: str, value: str, line: int) -> Fact:
    name = name.replace("_", " ").strip()
    shown_name = _USUAL_NAMES.get(name.lower(), name[:1].upper() + name[1:])
    return Fact(shown_name, balanced(" ".join(value.split())), line)
