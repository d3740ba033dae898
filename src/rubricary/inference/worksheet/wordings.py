"""How much a grader's words resemble each line of the rubric."""

import re
from collections.abc import Sequence
from itertools import islice

from rubricary.model.rubric import Criterion, Deduction
from rubricary.reading.inline import fold, simplify, stems, unlinked

# What a word counts for in a line's own text, in the guidance under it, and where the rubric has it nowhere.
_TEXT_WEIGHT, _HINT_WEIGHT, _UNKNOWN_WEIGHT = 1.0, 0.5, 0.5
# How many words are compared, and how many lines one word can put forward, so that time stays linear.
_MOST_WORDS, _MOST_OWNERS = 40, 200

_WORD = re.compile(r"[^\W_]+(?:[.,][0-9]+)*")
_SETS_APART = re.compile(r"[-→:=*]|\.\.|  ")
_CLOSING = re.compile(r"[)\]`*_\"'%]*\.?")


class Wordings:
    """The texts of a rubric's criteria or deductions. Each is known by its index."""

    def __init__(self, lines: Sequence[Criterion | Deduction], ignored: str = "") -> None:
        self._texts = [fold(unlinked(line.text)) for line in lines]
        self._ignored = frozenset(stems(ignored))
        self._by_words: dict[tuple[str, ...], list[int]] = {}
        self._owners: dict[str, dict[int, float]] = {}
        for index, line in enumerate(lines):
            self._by_words.setdefault(tuple(_WORD.findall(self._texts[index])), []).append(index)
            hinted = dict.fromkeys(_forms(line.guidance), _HINT_WEIGHT)
            for form, weight in (hinted | dict.fromkeys(_forms(line.text), _TEXT_WEIGHT)).items():
                self._owners.setdefault(form, {})[index] = weight
        self._lengths = sorted({len(words) for words in self._by_words if words}, reverse=True)

    def copied_by(self, markdown: str) -> list[int]:
        """The lines whose whole text opens this one: the longest, and any that are the same as it."""
        words = tuple(_WORD.findall(fold(markdown)))
        openings = (words[:length] for length in self._lengths if length <= len(words))
        return next((found for opening in openings if (found := self._by_words.get(opening))), [])

    def end_of_shared_opening(self, index: int, markdown: str, start: int) -> int:
        """Where this text, read from `start`, stops repeating that line."""
        text, end, own_end = fold(markdown), start, 0
        own_text = self._texts[index]
        for own, found in zip(_WORD.finditer(own_text), _WORD.finditer(text, start), strict=False):
            if own[0] != found[0]:
                break
            if own[0][0].isdigit():
                # The 1 of `text → 1` is not that of `text. 1 if vague`.
                gap = text[end : found.start()]
                is_set_apart = end > start and _SETS_APART.search(gap) and gap != own_text[own_end : own.start()]
                if is_set_apart or (text.startswith("/", found.end()) and not own_text.startswith("/", own.end())):
                    break
            end, own_end = found.end(), own.end()
        closing = _CLOSING.match(text, end)
        return closing.end() if closing and end > start else end

    def telling_words(self, markdown: str) -> list[str]:
        return [stem for stem in dict.fromkeys(stems(simplify(markdown))[:_MOST_WORDS]) if stem not in self._ignored]

    def resemblance(self, markdown: str) -> dict[int, float]:
        """For each line that shares a word with this text, the share of the text that it accounts for."""
        whole = sum(len(owners) ** -0.5 if owners else _UNKNOWN_WEIGHT for owners in self._owners_by_word(markdown))
        return {index: share / whole for index, share in self.shared(markdown).items()}

    def shared(self, markdown: str) -> dict[int, float]:
        """How many words each line shares with this text. The more lines have a word, the less it counts."""
        shares: dict[int, float] = {}
        for owners in self._owners_by_word(markdown):
            for index, weight in islice(owners.items(), _MOST_OWNERS):
                shares[index] = shares.get(index, 0) + weight * len(owners) ** -0.5
        return shares

    def _owners_by_word(self, markdown: str) -> list[dict[int, float]]:
        """The lines that have each word, or one that it is short for, or one that is short for it."""
        known = self._owners.get
        return [known(stem) or known(f"{stem}…") or known(stem[:4]) or {} for stem in self.telling_words(markdown)]


def _forms(markdown: str) -> list[str]:
    """The stems of a text, and their short forms: `ack…` for `acknowledges`."""
    found = stems(simplify(markdown))
    return found + [f"{stem[:length]}…" for stem in found if stem.isalpha() for length in (3, 4)]


def clear_best(places: Sequence[int], fits: dict[int, float], margin: float = 0) -> int | None:
    """The one that is alone, or that fits better than any other."""
    first, *others = sorted(places, key=lambda place: -fits.get(place, 0)) or [-1]
    lead = fits.get(first, 0) - fits.get(others[0], 0) if others else 1
    return first if places and lead > 0 and lead >= margin else None
