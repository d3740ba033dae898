"""How much a line's words resemble each line of the rubric."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import islice

from rubricary.reading.inline import BOLD, simplify, stems

# What a word counts for in a line's own text, and in the guidance under it.
_TEXT_WEIGHT, _HINT_WEIGHT = 1.0, 0.5
# What a word counts for when the rubric has it nowhere: graders reword, so it counts for little.
_UNKNOWN_WEIGHT = 0.5
# How many words are compared, and how many lines one word can put forward, so that time stays linear.
_MOST_WORDS, _MOST_OWNERS = 40, 200

_NOT_IN_A_WORD = re.compile(r"\W")
# What shows that a word or number has not ended: the `.5` after `1`.
_GOES_ON = re.compile(r"\w|[./,]\d| ?/ ?\d|½")


class Wordings:
    """The texts of a rubric's criteria, or of its deductions. Each line is known by its index."""

    def __init__(self, texts: Sequence[str], sources: Sequence[str], hints: Sequence[str], ignored: str = "") -> None:
        self.texts = [_tidy(text) for text in texts]
        self.sources = [_tidy(source) for source in sources]
        self._hints = hints
        self._ignored = frozenset(stems(ignored))
        self._by_text: dict[str, list[int]] = {}
        self._lengths_by_opening: dict[str, set[int]] = {}
        for index, text in enumerate(self.texts):
            if text:
                self._by_text.setdefault(text, []).append(index)
                self._lengths_by_opening.setdefault(_opening(text), set()).add(len(text))

    def copied_at(self, text: str) -> list[int]:
        """The lines whose whole text opens `text`: the longest, and any that are the same as it."""
        flat = " ".join(text.replace(BOLD, "").split())
        for length in sorted(self._lengths_by_opening.get(_opening(flat), ()), reverse=True):
            if length <= len(flat) and flat[:length] in self._by_text and _is_whole(flat, 0, length):
                return self._by_text[flat[:length]]
        return []

    def resemblance(self, label: str) -> dict[int, float]:
        """For each line that shares a word with `label`, the share of the label that it accounts for."""
        telling = [stem for stem in dict.fromkeys(stems(label)[:_MOST_WORDS]) if stem not in self._ignored]
        owners_by_word = [self._owners_of(stem) for stem in telling]
        shares = {index: 0.0 for owners in owners_by_word for index in islice(owners, _MOST_OWNERS)}
        total = 0.0
        for owners in owners_by_word:
            # The more lines have a word, the less it tells.
            weight = len(owners) ** -0.5 if owners else _UNKNOWN_WEIGHT
            total += weight
            for index in owners.keys() & shares.keys():
                shares[index] += owners[index] * weight
        return {index: share / total for index, share in shares.items()}

    def best_share(self, label: str) -> float:
        return max(self.resemblance(label).values(), default=0)

    def _owners_of(self, stem: str) -> dict[int, float]:
        """The lines that have this word, or one that it is short for, or one that is short for it."""
        return self._owners.get(stem) or self._owners.get(stem + "…") or self._owners.get(stem[:4]) or {}

    @cached_property
    def _owners(self) -> dict[str, dict[int, float]]:
        owners: dict[str, dict[int, float]] = {}
        for index, (text, hint) in enumerate(zip(self.texts, self._hints, strict=True)):
            weights = dict.fromkeys(_forms(simplify(hint)), _HINT_WEIGHT) | dict.fromkeys(_forms(text), _TEXT_WEIGHT)
            for form, weight in weights.items():
                owners.setdefault(form, {})[index] = weight
        return owners


def end_of_copy(text: str, copy: str) -> tuple[int, int] | None:
    """Where `copy` starts and ends in `text`, which may also have bold marks and line breaks."""
    if not copy.strip():
        return None
    start = text.find(copy)
    if start >= 0 and _is_whole(text, start, start + len(copy)):
        return start, start + len(copy)
    span = _span_without_spaces(text, copy)
    return span if span and _is_whole(text, *span) else None


def _span_without_spaces(text: str, copy: str) -> tuple[int, int] | None:
    packed = "".join(copy.split())
    start = "".join(text.replace(BOLD, "").split()).find(packed)
    if start < 0:
        return None
    places = [place for place, letter in enumerate(text) if letter != BOLD and not letter.isspace()]
    return places[start], places[start + len(packed) - 1] + 1


def _is_whole(text: str, start: int, end: int) -> bool:
    """Whether a span cuts no word or number in two."""
    follows_a_part = start > 0 and (text[start - 1].isalnum() or text[start - 1] in "/(.")
    if follows_a_part and text[start].isalnum():
        return False
    return not (text[end - 1].isalnum() and _GOES_ON.match(text, end))


def _tidy(markdown: str) -> str:
    return " ".join(simplify(markdown).split()).rstrip(".:")


def _opening(text: str) -> str:
    """The start of the first word: a quick way to rule out most lines."""
    return _NOT_IN_A_WORD.split(text[:12], maxsplit=1)[0]


def _forms(text: str) -> list[str]:
    """The stems of a text, and their short forms: `ack…` for `acknowledges`."""
    found = stems(text)
    return found + [f"{stem[:length]}…" for stem in found if stem.isalpha() for length in (3, 4)]
