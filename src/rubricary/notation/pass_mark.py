"""A pass mark, as a rubric or corpus.yml states it."""

import re
from decimal import Decimal
from fractions import Fraction

from rubricary.model.rubric import Rubric
from rubricary.notation.lines import MisfitError

_LINE = re.compile(
    r"^(?!  )[^\w\n]{0,8}pass(?:ing)? (?:mark|score|threshold)\W{1,8}(?P<mark>[\d≥].{0,200})",
    re.IGNORECASE | re.MULTILINE,
)
_MARK = re.compile(r"≥? ?(\d{1,6}(?:\.\d{1,6})?) ?(?:(%)|(?:/|of|out of) ?(\d{1,6}(?:\.\d{1,6})?))?")
_SENTENCE_END = re.compile(r"[.|](?:\s|$)")
_CONDITION = re.compile(r"\b(?:must|but|if|unless|provided|plus|with|without|each|every|and(?! (?:above|up|over)))\b")


def pass_mark_in(text: str, rubric: Rubric) -> Fraction | None:
    """`Pass mark: 7`, `7/10` or `70%`, as a share. Raises `MisfitError` if that is no share of the maximum."""
    line = _LINE.search(text) if "ass" in text else None
    found = line and _MARK.match(line["mark"])
    if not line or not found:
        return None
    mark, whole = Fraction(found[1]), Fraction(100 if found[2] else found[3] or rubric.max)
    if not whole or mark > whole:
        fault = "is above the maximum"
    elif not found[2] and not found[3] and mark <= _other_maximum(rubric) < whole:
        fault = "does not say what it is out of"
    elif condition := _CONDITION.search(_SENTENCE_END.split(line["mark"])[0].lower()):
        fault = f"goes on with “{condition[0]}”, which may be a further condition"
    else:
        return mark / whole
    message = f"The pass mark {found[0].strip()} {fault}, so it is not used."
    raise MisfitError(text.count("\n", 0, line.end()) + 1, message, "bad-pass-mark")


def _other_maximum(rubric: Rubric) -> Decimal:
    """A bare number may be a share, a mean level, or points before they are weighted."""
    if any(each.weight for each in rubric.criteria):
        return sum((each.points for each in rubric.criteria), Decimal(0))
    return max((each.points for each in rubric.criteria if each.least is not None), default=Decimal(1))
