"""Looking for values in what the model was given, in time that is linear in its size.

An answer has few values as a rule, so each is sought by its clues with `str.find`, and only the text around a clue
is parsed. Past a fixed number of values or of false clues, one pass over all the text settles every value of the kind.
"""

from bisect import bisect_right
from collections.abc import Hashable, Iterable, Iterator, Sequence
from itertools import accumulate

from rubricary.evidence.values.phrases import PhraseFinder, unescape
from rubricary.evidence.values.terms import ANYWHERE, Lookup, Scanner, fold

_BETWEEN = "\n\0\n"
_MOST_SOUGHT_ONE_BY_ONE = 48
_MOST_FALSE_CLUES = 24


class _UndecidedError(Exception):
    """The clues lead nowhere quickly."""


class Sources:
    def __init__(self, texts: Sequence[str]) -> None:
        self._texts = [fold(unescape(text)).lower() for text in texts]
        self._text = _BETWEEN + _BETWEEN.join(self._texts)
        self._starts = list(accumulate(len(text) + len(_BETWEEN) for text in self._texts))

    def locate(self, lookups: Iterable[Lookup], *, thorough: bool = False) -> dict[Lookup, int]:
        """For each lookup that a source meets, that source's index. Only a `thorough` search always gives the first."""
        by_scanner: dict[Scanner | None, list[Lookup]] = {}
        for lookup in dict.fromkeys(lookups):
            by_scanner.setdefault(lookup.scanner, []).append(lookup)
        places: dict[Lookup, int] = {}
        for scanner, group in by_scanner.items():
            undecided = group
            if not thorough and len(group) <= _MOST_SOUGHT_ONE_BY_ONE:
                undecided = self._seek_each(group, places)
            if undecided:
                first = self._scan(scanner, {lookup.key for lookup in undecided})
                places |= {lookup: first[lookup.key] for lookup in undecided if lookup.key in first}
        return places

    def _seek_each(self, lookups: list[Lookup], places: dict[Lookup, int]) -> list[Lookup]:
        undecided = []
        for lookup in lookups:
            try:
                position = self._seek(lookup.scanner, lookup) if lookup.scanner else self._seek_phrase(lookup)
            except _UndecidedError:
                undecided.append(lookup)
                continue
            if position is not None:
                places[lookup] = bisect_right(self._starts, position)
        return undecided

    def _seek(self, scanner: Scanner, lookup: Lookup) -> int | None:
        for at, clue in self._occurrences(lookup.clues):
            end = at + len(clue) + scanner.length
            for found in scanner.pattern.finditer(self._text, max(at - scanner.reach, 0), end):
                if found.start() > at:
                    break
                if found.end() == end:
                    raise _UndecidedError
                if found.end() > at:
                    if lookup.key in scanner.keys(found):
                        return at
                    break
        return None

    def _seek_phrase(self, lookup: Lookup) -> int | None:
        text = self._text
        for at, clue in self._occurrences(lookup.clues):
            edges = text[at - 1] + text[at + len(clue) : at + len(clue) + 1]
            if not any(edge.isascii() and edge.isalnum() for edge in edges):
                return at
        assert isinstance(lookup.key, tuple)
        if all(word.decode() in text for word in lookup.key):
            raise _UndecidedError
        return None

    def _occurrences(self, clues: Iterable[str]) -> Iterator[tuple[int, str]]:
        left = _MOST_FALSE_CLUES
        for clue in dict.fromkeys(clues):
            at = -1
            while (at := self._text.find(clue, at + 1)) >= 0:
                if clue == ANYWHERE or not left:
                    raise _UndecidedError
                left -= 1
                yield at, clue

    def _scan(self, scanner: Scanner | None, wanted: set[Hashable]) -> dict[Hashable, int]:
        first: dict[Hashable, int] = {}
        for index, key in self._keys(scanner, wanted):
            if key in wanted:
                first.setdefault(key, index)
                if len(first) == len(wanted):
                    break
        return first

    def _keys(self, scanner: Scanner | None, wanted: set[Hashable]) -> Iterator[tuple[int, Hashable]]:
        if scanner is None:
            finder = PhraseFinder(wanted)
            for index, text in enumerate(self._texts):
                yield from ((index, phrase) for phrase in finder.found_in(text))
            return
        for found in scanner.pattern.finditer(self._text):
            for key in scanner.keys(found):
                if key in wanted:
                    yield bisect_right(self._starts, found.start()), key
