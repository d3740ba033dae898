"""A category that is marked in one paragraph: `Facts. It names the range, so 2 of 2. There is no mask, 0.`"""

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from rubricary.reading.inline import BOLD, simplify
from rubricary.reading.numbers import NUMBER, to_decimal
from rubricary.reading.worksheet.clusters import Cluster, can_be_awarded, clusters
from rubricary.reading.worksheet.notations import NUMERIC, of_kind

_MOST_SENTENCES = 60
_SENTENCE_BREAK = re.compile(r"(?<=[.;])(?<!\b[a-z]\.)\s+(?![^()]{0,200}\))")
_FRACTION = re.compile(rf"{NUMBER}(?: points?| marks?)?(?: ?/ ?| (?:out )?of (?:the )?)({NUMBER})\)?")
_COMMA = re.compile(r"[,;] (?![^()]{0,200}\))")
# `mask 1 (no reason)`
_SHORT_MARK = re.compile(rf"([A-Za-z][^(),]{{0,40}}) {NUMBER}(?:/{NUMBER})?(?: \([^()]{{0,200}}\))?\.?")
_LEADS_TO_A_MARK = re.compile(r"(?:[,:.]|\b(?:so|also|is|the|full|all|only)) $|^$")


def marks_in_paragraph(paragraph: str, members: dict[int, Decimal]) -> list[str]:
    """A line for each criterion, or none unless there is just one award for each. `members` gives their points."""
    if clauses := _short_marks(paragraph, len(members)):
        is_lettered = all(len(clause[1]) == 1 for clause in clauses)
        texts = [clause[0][2:] if is_lettered else clause[0] for clause in clauses]
        return _numbered(texts, members) if is_lettered else texts
    stretches = _stretches(paragraph, set(members.values()))
    return _numbered(stretches, members) if len(stretches) == len(members) else []


def _numbered(texts: list[str], members: dict[int, Decimal]) -> list[str]:
    return [f"#{index + 1} {text}" for index, text in zip(members, texts, strict=True)]


def _short_marks(paragraph: str, count: int) -> list[re.Match[str]]:
    """`range 2, mask 1`"""
    clauses = _COMMA.split(paragraph)
    marks = [found for clause in clauses if (found := _SHORT_MARK.fullmatch(clause))]
    return marks if len(marks) == len(clauses) == count > 1 else []


def _stretches(paragraph: str, points: set[Decimal]) -> list[str]:
    """Each ends with an award. Words after the last one stay with it."""
    stretches: list[str] = []
    waiting: list[str] = []
    for part, has_award in _parts(paragraph, points):
        waiting.append(part)
        if has_award:
            stretches.append(" ".join(waiting))
            waiting = []
    return [*stretches[:-1], " ".join([*stretches[-1:], *waiting])] if stretches else []


def _parts(paragraph: str, points: set[Decimal]) -> Iterator[tuple[str, bool]]:
    """The sentences, cut again where one has several awards."""
    for sentence in _SENTENCE_BREAK.split(paragraph.replace("\n", " "), maxsplit=_MOST_SENTENCES):
        ends = [found.end() for found in _FRACTION.finditer(sentence) if to_decimal(found[1]) in points]
        if ends:
            yield from ((sentence[start:end].strip(" ,"), True) for start, end in pairwise([0, *ends[:-1], None]))
        else:
            yield sentence, any(_is_an_award(cluster, max(points)) for cluster in clusters(simplify(sentence, BOLD)))


def _is_an_award(cluster: Cluster, most: Decimal) -> bool:
    """`2 points`, `full marks`, or a number that the sentence leads up to."""
    numbers = of_kind(cluster.tokens, *NUMERIC)
    if not cluster.closed or not all(can_be_awarded(number, most) for number in numbers):
        return False
    if any(token.text.endswith(("point", "points", "mark", "marks", "credit")) for token in cluster.tokens):
        return True
    is_led_up_to = cluster.has("label", "full") or _LEADS_TO_A_MARK.search(cluster.text, 0, cluster.start)
    return bool(numbers and is_led_up_to and (cluster.last or cluster.has("label")))
