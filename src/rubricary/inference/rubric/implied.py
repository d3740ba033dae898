"""Bold lines, bare lines and bullets that stand for headings."""

import re
from typing import NamedTuple

from rubricary.inference.outline import Block
from rubricary.inference.rubric.sections import RULE_TOPICS, Topic, topic_of
from rubricary.inference.rubric.totals import is_total
from rubricary.reading.inline import simplify
from rubricary.reading.points import points_in

_MOST_CHARACTERS = 130
_MOST_NAME_WORDS = 5

_END_OF_NAME = re.compile(r" \(| - |: | \[|  |, (?=\d)| (?:max|out of) ")  # scoring (10), scoring - 10
_NO_NAME = re.compile(r"[.?\d]$|^\W?\d\S* ")  # `points matter.`, `(2) scoring is fair`
_BOLD_START = re.compile(r"(\*\*|__)([^*]{1,90}?)\1(?P<rest>.{0,60})$")  # **Tone** (5 pts)
_ONLY_POINTS = re.compile(r"[\W\d_½]*(?>(?:(?:max|total|out of|points?|pts?|marks?|each)[\W\d_½]*)*)$")  # (max 5)


class _Caption(NamedTuple):
    """A simplified line such as `scoring (10 points)`, cut after its name."""

    text: str
    name: str
    rest: str
    topic: Topic | None


def implies_heading(block: Block, following: Block | None, current: Topic) -> bool:
    """`current` is the topic of the part that the block would otherwise belong to."""
    if block.kind not in ("text", "item") or len(block.text) > _MOST_CHARACTERS or "\n" in block.text:
        return False
    if block.kind == "item":
        return _is_heading_item(block, current)
    caption = _caption(block)
    if current == "scoring" and is_total(caption.text):
        return False
    # Among the criteria, `Answer [4]` is a category like any other.
    may_name_a_category = caption.topic in ("truth", "prose") or caption.name in ("assessment", "evaluation")
    may_be_any = caption.topic is None or (current == "scoring" and may_name_a_category)
    if caption.topic and not (may_be_any and points_in(block.text)) and _is_named_heading(block, caption, following):
        return True
    return may_be_any and _looks_like_heading(block, caption, current)


def _caption(block: Block) -> _Caption:
    text = simplify(block.text.replace(".**", "**"))
    name = _END_OF_NAME.split(text, maxsplit=1)[0]
    may_be_name = len(name.split()) <= _MOST_NAME_WORDS and not _NO_NAME.search(name)
    return _Caption(text, name, text[len(name) :], topic_of(name) if may_be_name else None)


def _is_heading_item(item: Block, current: Topic) -> bool:
    """`4. DEDUCTIONS`, or a parent bullet that holds the deductions."""
    if not (item.children or item.ordinal):
        return False
    caption = _caption(item)
    stands_out = bool(item.children) or item.text.isupper() or "**" in item.text
    # Among the criteria, `- Solution (3)` above its sub-bullets is a category.
    is_no_category = not caption.rest or caption.topic == "deductions" or current != "scoring"
    return bool(caption.topic) and stands_out and is_no_category


def _is_named_heading(block: Block, caption: _Caption, following: Block | None) -> bool:
    """A line that starts with the name of a topic, and says little more."""
    is_only_name = not caption.rest or (caption.rest.startswith(" (") and caption.rest.rstrip(":").endswith(")"))
    leads_list = bool(block.children) or (following is not None and following.is_listed)
    has_colon = caption.text.endswith(":")
    if caption.topic in RULE_TOPICS:
        return is_only_name or (leads_list and has_colon)
    stands_out = block.after_gap or leads_list or has_colon or block.text.isupper()
    return stands_out and (is_only_name or (caption.topic == "scoring" and _is_only_points(caption.rest)))


def _looks_like_heading(block: Block, caption: _Caption, current: Topic) -> bool:
    """A line that names no topic, but is bold or in capitals."""
    if bold := _BOLD_START.match(block.text):
        is_sentence = caption.text.endswith(".")
        return current not in ("intro", "truth") and not is_sentence and _is_only_points(simplify(bold["rest"]))
    is_fact = ":" in caption.text.rstrip(":")
    return block.after_gap and block.text.isupper() and current != "scoring" and not is_fact


def _is_only_points(text: str) -> bool:
    return bool(_ONLY_POINTS.match(text))
