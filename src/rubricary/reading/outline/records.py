"""Records in the manner of YAML, such as `criterion: Is polite` above `points: 2`, put into words."""

import re

from rubricary.reading.lazy import lazy_pattern

_FIELD = lazy_pattern(r"\s*(?:- )?(?P<key>[A-Za-z][\w -]{0,40}):(?P<value>.*?)(?: # (?P<remark>.*))?")
_TEXT_KEYS = ("criterion", "check", "item", "description", "text", "when", "if", "rule")
_SIGN_OF_A_RECORD = lazy_pattern(rf"^[ \t]*(?:- )?(?:{'|'.join(_TEXT_KEYS)}):", re.MULTILINE | re.IGNORECASE)
# With more than an amount after it, such a key starts a rule of its own.
_RULE_KEYS = {"deduct": "deduct ", "cap": "cap: ", "auto-fail": "auto-fail: "}
# How each further field of a record is worded, after its text.
_FURTHER_FIELDS = {
    **dict.fromkeys(("points", "marks", "weight", "worth", "max"), " ({} points)"),
    **dict.fromkeys(("given", "awarded", "got", "earned"), " → {}"),
    **dict.fromkeys(("subtract", "deduct", "penalty", "cost"), ": deduct {}"),
    **dict.fromkeys(("result", "effect", "repeat"), ", {}"),
    **dict.fromkeys(("remarks", "note", "evidence"), ". {}"),
    "applied": " — applied: {}",
    "limit": ", at most {}",
    "cap": ": total capped at {}",
}


def in_words(text: str) -> str:
    """Each record as one item on its first line. Every line keeps its number."""
    if not _SIGN_OF_A_RECORD.search(text):
        return text
    lines = text.split("\n")
    record = None
    for place, field in enumerate(list(map(_FIELD.fullmatch, lines))):
        if field is None:
            record = None
            continue
        key, value = field["key"].lower(), field["value"].strip(" \t\"'")
        if key in _TEXT_KEYS:
            lines[place], record = f"- {value}", place
        elif key in _RULE_KEYS and len(value.split()) > 2:
            lines[place], record = f"- {_RULE_KEYS[key]}{value}", place
        elif key in _FURTHER_FIELDS and record is not None and value:
            lines[record] += _FURTHER_FIELDS[key].format(value)
            lines[place] = f"  ({field['remark']})" if field["remark"] else ""
        elif key == "category" or not value:
            lines[place], record = f"**{value or field['key']}**", None
    return "\n".join(lines)
