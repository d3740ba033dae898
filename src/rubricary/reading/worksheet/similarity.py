"""How much a line's words resemble each line of the rubric."""

import re
from collections.abc import Sequence

from rubricary.reading.inline import BOLD, simplify, stems

# What a word counts for when the rubric has it nowhere: graders reword, so it counts for little.
_UNKNOWN_WEIGHT = 0.5


class Wordings:
    """The texts of a rubric's criteria, or of its deductions."""

    def __init__(self, texts: Sequence[str], sources: Sequence[str], hints: Sequence[str], ignored: str = "") -> None:
        self._ignored = frozenset(stems(ignored))
        self.texts = [" ".join(simplify(text).split()).rstrip(".:") for text in texts]
        self.sources = [" ".join(simplify(text).split()).rstrip(".:") for text in sources]
        self._hints = hints
        self._owners: dict[str, dict[int, float]] | None = None
        self._by_opening: dict[str, list[int]] = {}
        for index in sorted(range(len(texts)), key=lambda index: -len(self.texts[index])):
            self._by_opening.setdefault(_opening(self.texts[index]), []).append(index)

    def copied_at(self, text: str) -> list[int]:
        """The lines whose whole text opens `text`: the longest, and any that are the same as it."""
        flat = _flat(text)
        found = [i for i in self._by_opening.get(_opening(flat), ()) if _starts_with(flat, self.texts[i])]
        return sorted(i for i in found if self.texts[i] == self.texts[found[0]])

    def resemblance(self, label: str) -> dict[int, float]:
        """For each line that shares a word with `label`, the share of the label that it accounts for."""
        shares: dict[int, float] = {}
        total = 0.0
        for stem in dict.fromkeys(stems(label)[:40]):
            if stem in self._ignored:
                continue
            owners = self._owners_of(stem)
            total += len(owners) ** -0.5 if owners else _UNKNOWN_WEIGHT
            for index, weight in owners.items():
                shares[index] = shares.get(index, 0) + weight * len(owners) ** -0.5
        return {index: share / total for index, share in shares.items()}

    def _owners_of(self, stem: str) -> dict[int, float]:
        if self._owners is None:
            self._owners = {}
            for index, text in enumerate(self.texts):
                for weight, words in ((0.5, simplify(self._hints[index])), (1.0, text)):
                    for own in stems(words):
                        # `ack` stands for `acknowledges`.
                        for form in {own, own[:4] + "…", own[:3] + "…"} if own.isalpha() else {own}:
                            self._owners.setdefault(form, {})[index] = weight
        return self._owners.get(stem) or self._owners.get(stem + "…") or self._owners.get(stem[:4]) or {}


def end_of_copy(text: str, copy: str) -> tuple[int, int] | None:
    """Where `copy` starts and ends in `text`, which may also have bold marks and line breaks."""
    start = text.find(copy) if copy else -1
    if start >= 0 and _is_whole(text, start, start + len(copy)):
        return start, start + len(copy)
    places = [place for place, letter in enumerate(text) if letter != BOLD and not letter.isspace()]
    packed = "".join(copy.split())
    start = "".join(text[place] for place in places).find(packed) if packed else -1
    if start < 0:
        return None
    span = places[start], places[start + len(packed) - 1] + 1
    return span if _is_whole(text, *span) else None


def _is_whole(text: str, start: int, end: int) -> bool:
    cut_before = start > 0 and text[start].isalnum() and (text[start - 1].isalnum() or text[start - 1] in "/(.")
    return not cut_before and not (text[end - 1].isalnum() and re.match(r"\w|[./,]\d| ?/ ?\d|½", text[end : end + 4]))


def _flat(text: str) -> str:
    return " ".join(text.replace(BOLD, "").split())


def _opening(text: str) -> str:
    return re.split(r"\W", text[:12], maxsplit=1)[0]


def _starts_with(text: str, copy: str) -> bool:
    return bool(copy) and text.startswith(copy) and _is_whole(text, 0, len(copy))
