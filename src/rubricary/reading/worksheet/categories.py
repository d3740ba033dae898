"""Finding a rubric's category by the name that a grader gives it."""

import re
from collections import defaultdict
from collections.abc import Container

from rubricary.reading.inline import stems

_SUBTOTAL_WORDS = re.compile(r"\b(?:sub-?total|total|score|section|category|points|marks)\b")  # `tone subtotal`
_LETTERED = re.compile(r"(?:(?:part|section|category) )?([a-h])(?:[.):]? +|$)")  # `section b`, `b tone`
_MOST_WORDS = 5
# Words are compared by this many letters, so that `comms` meets `communication`. One fewer will do, as in `acc`.
_PREFIX = 4


class CategoryNames:
    """The simplified names. Of two categories with one name, the first is found."""

    def __init__(self, names: list[str], labels: Container[str]) -> None:
        # Categories go by `A`, `B` too, unless the criteria do.
        self._letters = {letter: index for index, letter in enumerate("abcdefgh"[: len(names)]) if letter not in labels}
        self._indexes = {name: index for index, name in reversed(list(enumerate(names)))}
        self._lengths = {len(name) for name in names}
        self._with_word: defaultdict[str, set[int]] = defaultdict(set)
        self._with_first_word: defaultdict[str, set[int]] = defaultdict(set)
        for index, name in enumerate(names):
            for place, stem in enumerate(stems(name)):
                self._add(index, stem, is_first=place == 0)

    def _add(self, index: int, stem: str, *, is_first: bool) -> None:
        for prefix in (stem[:_PREFIX], stem[: _PREFIX - 1]):
            self._with_word[prefix].add(index)
            if is_first:
                self._with_first_word[prefix].add(index)

    def __contains__(self, name: str) -> bool:
        return name in self._indexes

    def opening(self, text: str) -> int | None:
        """The category whose whole name opens `text`."""
        openings = (text[:length] for length in self._lengths if not text[length : length + 1].isalpha())
        return min((self._indexes[name] for name in openings if name in self._indexes), default=None)

    def named(self, name: str) -> int | None:
        """The one category that these words name, in full or cut short."""
        if name in self._indexes:
            return self._indexes[name]
        if (lettered := _LETTERED.match(name)) and (index := self._letters.get(lettered[1])) is not None:
            rest = name[lettered.end() :]
            if not rest or self._by_words(rest) == index:
                return index
        return self._by_words(name)

    def _by_words(self, name: str) -> int | None:
        prefixes = [stem[:_PREFIX] for stem in stems(_SUBTOTAL_WORDS.sub("", name))]
        if not 0 < len(prefixes) <= _MOST_WORDS or not all(prefix in self._with_word for prefix in prefixes):
            return None
        found = set.intersection(*sorted((self._with_word[prefix] for prefix in prefixes), key=len))
        found = found & self._with_first_word.get(prefixes[0], set()) or found
        return found.pop() if len(found) == 1 else None
