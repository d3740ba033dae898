"""Lines that repeat a criterion word for word."""

import re
from collections import defaultdict, deque
from decimal import Decimal

from rubricary.model.value import format_points
from rubricary.reading.worksheet.align.alignment import Alignment
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.leads import leading
from rubricary.reading.worksheet.notations import VERDICTS, has_kind
from rubricary.reading.worksheet.zones import RULE_ZONES

# The `(1/2) ` or `(?/2) ` that `new-round` writes.
CONTRACT_LEAD = re.compile(r"\([\d.?]+/[\d.]+\) ")
# Anything shorter that is struck out is a mark, and not the criterion.
_SHORTEST_STRUCK_TEXT = 8
# How many of a line's opening notations may prove to be its criterion's own words.
_MOST_LOOKALIKES = 50


def take_copies(entries: list[Entry], guide: Guide, alignment: Alignment) -> list[Entry]:
    """Pair the copies, and return the other entries that could mark a criterion."""
    free = []
    taken: set[Entry] = set()
    waiting = _Waiting(guide, alignment)
    for entry in entries:
        if entry.parent in taken:
            taken.add(entry)
        elif entry.share:
            index, is_plain = entry.share
            alignment.entries.setdefault(index, []).append(entry)
            alignment.by_count.update(() if is_plain else (index,))
        elif not _can_mark(entry):
            continue
        elif same := _copied(entry, guide):
            if _pair(entry, same[0], waiting, alignment):
                taken.add(entry)
        elif entry.zone not in RULE_ZONES and (entry.text or entry.label):
            free.append(entry)
    return free


def take_marks_by_code(free: list[Entry], guide: Guide, alignment: Alignment) -> list[Entry]:
    """A table that is copied untouched can be marked below it, as `A1: 2 of 3`. Returns the other entries."""
    untouched = {
        criterion.label: index
        for index, criterion in enumerate(guide.rubric.criteria)
        if criterion.label[:1].isalpha() and _has_only_points(alignment.entries[index][0], criterion.points)
    }
    others = []
    for entry in free:
        is_a_mark = guide.labels_are_unique and entry.zone == "marks" and entry.label in untouched
        if is_a_mark and has_kind(leading(entry.text)[0], "fraction", *VERDICTS):
            alignment.entries[untouched[entry.label]].append(entry)
        else:
            others.append(entry)
    return others


def _has_only_points(row: Entry, points: Decimal) -> bool:
    return row.cell("points", "max") == format_points(points) and not row.cell("award", "verdict", "lost")


class _Waiting:
    """The criteria that have no line yet. Several can have the same words, in one category or in different ones."""

    def __init__(self, guide: Guide, alignment: Alignment) -> None:
        self._texts, self._paired = guide.criteria.texts, alignment.entries
        self._queues: defaultdict[tuple[str, int | None], deque[int]] = defaultdict(deque)
        for index, text in enumerate(self._texts):
            self._queues[text, guide.category_of[index]].append(index)
            self._queues[text, None].append(index)

    def first_like(self, index: int, category: int | None) -> int | None:
        """The first with the words of criterion `index`: in `category`, or else in any."""
        for place in (category, None):
            queue = self._queues[self._texts[index], place]
            while queue and queue[0] in self._paired:
                queue.popleft()
            if queue:
                return queue[0]
        return None


def _pair(entry: Entry, copied: int, waiting: _Waiting, alignment: Alignment) -> bool:
    """Whether the copy proved to be a line of its criterion."""
    index = waiting.first_like(copied, entry.category)
    if index is not None:
        alignment.entries[index] = [entry]
    elif _is_only_a_mention(entry, alignment.entries[copied][0]):
        return False
    else:
        alignment.entries[copied].append(entry)
    return True


def _is_only_a_mention(entry: Entry, main: Entry) -> bool:
    """Notes and prose can quote a criterion that is marked elsewhere."""
    return entry.zone != "marks" or (entry.block.kind == "text" and entry.shape != main.shape)


def _can_mark(entry: Entry) -> bool:
    opens_a_zone = isinstance(entry.heads, str)
    return not (entry.is_inert or entry.block.is_header or opens_a_zone)


def _copied(entry: Entry, guide: Guide) -> list[int]:
    """The criteria whose words the entry repeats."""
    text = entry.struck if _strikes_a_criterion(entry, guide) else entry.text
    if found := CONTRACT_LEAD.match(text):
        return guide.criteria.copied_at(text[found.end() :])
    lead, words_start = leading(text)
    # The criterion `63 octets` starts with what looks like a mark.
    earlier = [token.start for token in reversed(lead[-_MOST_LOOKALIKES:]) if token.kind != "bracket"]
    return next((same for start in (words_start, *earlier) if (same := guide.criteria.copied_at(text[start:]))), [])


def _strikes_a_criterion(entry: Entry, guide: Guide) -> bool:
    if len(entry.struck) < _SHORTEST_STRUCK_TEXT:
        return False
    _, start = leading(entry.struck)
    return bool(guide.criteria.copied_at(entry.struck[start:]))
