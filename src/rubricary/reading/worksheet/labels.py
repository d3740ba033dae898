"""The number or code that a line gives its criterion: `3.`, `C2`, `#4`."""

import re

from rubricary.reading.inline import BOLD

_LABEL = re.compile(
    rf"""{BOLD}?
    (?:
        (?:criterion|item|crit\.?|no\.|\#)[ ]?(?P<named>\d{{1,2}})  # `criterion 3`, `#3`
        | [(\[]?(?P<code>[a-z]{{1,3}}[-.]?\d{{1,2}}[a-z]?)          # `c2`, `[ab-1]`
        | (?:\((?=[a-z]\)))?(?P<ordinal>
            [1-9]\d?(?:(?:\.\d{{1,2}}){{1,2}}|[a-z])?               # `3`, `1.2`, `3b`
            | [ivx]{{1,4}}\.(?:[a-z]|\d\d?) | [ivx]{{2,4}}           # `ii.a`, `iv`
            | [a-z](?=[.)\t]|[ ][ ])                                # `b.`, `(b)`
        )
    )
    {BOLD}?(?P<stop>[.,):\]]|=(?=[ ]?\d))?
    (?:[ \t]+|$|(?<=[:=]))""",
    re.VERBOSE,
)
# The label can follow a verdict: `PASS  C2  text`.
_VERDICT_FIRST = re.compile(
    rf"(?:{BOLD}[^{BOLD}]{{1,16}}{BOLD}|\[.{{0,4}}\]|\([ x]\)|[^\w\s(\[{BOLD}-]{{1,2}}"
    r"|pass|fail|part(?:ial)?|skip|yes|no|y|n|half|hit|clear)"
    r"[ \t]+(?:- )?"
)
_FRACTION = re.compile(r"[\d.,½]+/\d")
_CRITERION_CODE = re.compile(r"[cq]\d\d?")  # `c2` and `q2`, which graders use even if the rubric does not


def split_label(text: str, labels: frozenset[str]) -> tuple[str, str]:
    """A line's label, if it has one, and its text without it. `labels` is those of the rubric."""
    start = _label_start(text, labels)
    found = _LABEL.match(text, start)
    if not found:
        return "", text
    label = found["named"] or found["code"] or found["ordinal"]
    if found["named"] or _numbers_a_line(found) or _is_the_rubrics(label, found, labels):
        return label, text[:start] + text[found.end() :]
    return "", text


def _label_start(text: str, labels: frozenset[str]) -> int:
    verdict = _VERDICT_FIRST.match(text) if labels else None
    if not verdict:
        return 0
    # A bold or bracketed code looks like a verdict.
    opening = _LABEL.match(text)
    return 0 if opening and opening["code"] in labels else verdict.end()


def _numbers_a_line(found: re.Match[str]) -> bool:
    """`3.`, `b)` and the 3 of `3: 1/2`, but not `1.5.`, which is an award."""
    is_before_a_fraction = found["stop"] == ":" and bool(_FRACTION.match(found.string, found.end()))
    return (
        (found["stop"] in (".", ")") or is_before_a_fraction) and bool(found["ordinal"]) and "." not in found["ordinal"]
    )


def _is_the_rubrics(label: str, found: re.Match[str], labels: frozenset[str]) -> bool:
    """A number or a single letter needs punctuation or a column of its own, lest it be an award or a word."""
    if _CRITERION_CODE.fullmatch(label):
        return True
    is_code = len(label) > 1 and not label.isdigit()
    is_in_a_column = label.isalpha() and found[0].endswith(("  ", "\t"))
    return label in labels and (is_code or is_in_a_column or bool(found["stop"]))
