"""Names that outlast edits: an anchor for each line of a rubric, and a fingerprint for the whole."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from msgspec.structs import replace

from rubricary.model.rubric import Criterion, Deduction
from rubricary.model.value import format_points
from rubricary.reading.inline import simplify, without_accents, words

_MOST_KEY_WORDS = 8
_MOST_KEY_LENGTH = 60
_KEY_DIGEST_LENGTH = 4
_FINGERPRINT_LENGTH = 12

_SIGN = re.compile(r"[<>≤≥=≠+#%]")  # `< 5` is not `> 5`, and `C#` is not `C`
_WORD_OR_SIGN = re.compile(rf"[^\W_]+(?:\.\d+)*|{_SIGN.pattern}")
_DECIMAL_COMMA = re.compile(r",(?<=\d,)(?=\d{1,2}\b)")  # 0,5


def keyed_criteria(criteria: Sequence[Criterion]) -> tuple[Criterion, ...]:
    """Each key comes from the criterion's own text, so that no other line can move it. Twins add their category."""
    own = [(_key(criterion.text), criterion.category) for criterion in criteria]
    counts = Counter(key for key, _ in own)
    keys = _numbered(f"{_key(category)}-{key}" if counts[key] > 1 else key for key, category in own)
    return tuple(replace(criterion, key=key) for criterion, key in zip(criteria, keys, strict=True))


def keyed_deductions(rules: Sequence[Deduction]) -> tuple[Deduction, ...]:
    keys = _numbered(f"deduction-{_key(rule.text)}" for rule in rules)
    return tuple(replace(rule, key=key) for rule, key in zip(rules, keys, strict=True))


@lru_cache(maxsize=256)
def wording(markdown: str) -> str:
    """The words of a line and the signs that change their meaning, without its formatting."""
    return " ".join(_WORD_OR_SIGN.findall(_DECIMAL_COMMA.sub(".", simplify(markdown))))


def fingerprint(criteria: Sequence[Criterion], rules: Sequence[Deduction]) -> str:
    """Of what can change a score. Order, layout and prose leave it alone."""
    terms = [*(_criterion_terms(each) for each in criteria if each.points), *map(_rule_terms, rules)]
    return _digest("\n".join(sorted(terms)), _FINGERPRINT_LENGTH)


def _criterion_terms(criterion: Criterion) -> str:
    terms = f"{format_points(criterion.points)} {wording(criterion.text)} {wording(criterion.guidance)}"
    terms += f" from {format_points(criterion.least)}" if criterion.least else ""
    return terms if criterion.weight is None else f"{terms} worth {format_points(round(criterion.weight, 6))}"


def _rule_terms(rule: Deduction) -> str:
    amounts = [format_points(amount) for amount in (rule.points, rule.limit) if amount is not None]
    return f"{rule.kind} {amounts} {wording(rule.text)} {wording(rule.guidance)}"


@lru_cache(maxsize=256)
def _key(markdown: str) -> str:
    """The first words; and a few letters that stand for whatever those leave out."""
    text = simplify(markdown)
    all_words = words(without_accents(text))
    key = _slug(all_words[:_MOST_KEY_WORDS])[:_MOST_KEY_LENGTH].rstrip("-")
    if key and key == _slug(all_words) and not _SIGN.search(text):
        return key
    return f"{key}-{_digest(wording(markdown), _KEY_DIGEST_LENGTH)}".lstrip("-")


def _slug(parts: list[str]) -> str:
    return "-".join(parts).replace(".", "-").replace(":", "-")


def _digest(text: str, length: int) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:length]


def _numbered(keys: Iterable[str]) -> Iterator[str]:
    """A repeated key gets `--2`, `--3`. No key has two dashes of its own."""
    seen: dict[str, int] = {}
    for key in keys:
        seen[key] = count = seen.get(key, 0) + 1
        yield key if count == 1 else f"{key}--{count}"
