"""Names that outlast edits: an anchor for each line of a rubric, and a fingerprint for the whole."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence

from rubricary.model.rubric import Criterion, Deduction
from rubricary.model.value import format_points
from rubricary.reading.inline import simplify, without_accents, words

MOST_KEY_WORDS = 8


def criterion_keys(criteria: Sequence[Criterion]) -> list[str]:
    """Each key comes from the criterion's own text, so that no other line can move it."""
    keys = [_key(criterion.text) for criterion in criteria]
    counts = Counter(keys)
    named = [f"{_key(c.category)}-{key}" if counts[key] > 1 else key for key, c in zip(keys, criteria, strict=True)]
    return _numbered(named)


def deduction_keys(deductions: Sequence[Deduction]) -> list[str]:
    return _numbered([f"deduction-{_key(rule.text)}" for rule in deductions])


def wording(markdown: str) -> str:
    """The words of a line and the signs that change their meaning, without its formatting."""
    text = re.sub(r"(?<=\d),(?=\d{1,2}\b)", ".", simplify(markdown))
    return " ".join(re.findall(r"[^\W_]+(?:\.\d+)*|[<>≤≥=≠+#%]", text))


def fingerprint(criteria: Sequence[Criterion], deductions: Sequence[Deduction]) -> str:
    """Of what can change a score. Order, layout and prose leave it alone."""
    parts = [f"{format_points(c.points)} {wording(c.text)} {wording(c.guidance)}" for c in criteria]
    for rule in deductions:
        amounts = [format_points(amount) for amount in (rule.points, rule.limit) if amount is not None]
        parts.append(f"{rule.kind} {amounts} {wording(rule.text)} {wording(rule.guidance)}")
    return hashlib.sha256("\n".join(sorted(parts)).encode()).hexdigest()[:12]


def _key(markdown: str) -> str:
    """The first words; and a few letters that stand for whatever those leave out."""
    text = simplify(markdown)
    all_words = [re.sub(r"[.:]", "-", word) for word in words(without_accents(text))]
    key = "-".join(all_words[:MOST_KEY_WORDS])[:60].rstrip("-")
    is_whole = key == "-".join(all_words) and key and not re.search(r"[<>≤≥=≠+#%]", text)
    return key if is_whole else f"{key}-{hashlib.sha256(wording(markdown).encode()).hexdigest()[:4]}".lstrip("-")


def _numbered(keys: list[str]) -> list[str]:
    taken: set[str] = set()
    unique = []
    for key in keys:
        count = 1
        while (candidate := key if count == 1 else f"{key}--{count}") in taken:
            count += 1
        taken.add(candidate)
        unique.append(candidate)
    return unique
