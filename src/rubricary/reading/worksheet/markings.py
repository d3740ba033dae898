"""Cutting an entry into the text that names its criterion and the parts that may mark it."""

import re

from rubricary.reading.inline import BOLD
from rubricary.reading.worksheet.claims import Marking
from rubricary.reading.worksheet.clusters import Cluster, clusters
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.leads import leading
from rubricary.reading.worksheet.notations import MARKS, Token, has_kind
from rubricary.reading.worksheet.similarity import end_of_copy

_LONGEST_LEAD, _LONGEST_NAME = 60, 400

_OPENS_WITH_NUMBER = re.compile(r"\+?[\d.½]")  # `2 pts: text`, `+2 text`
_OPENING_BRACKET = re.compile(r"[^a-z(]{0,8}\([^()]{1,16}\)")  # `✓ (1/1)`
_QUESTION_MARK = re.compile(r"\?(?![?/])")
_DIGIT = re.compile(r"\d")
_BRACKET_OR_SLASH = re.compile(r"[(\[/]")
_END_OF_NAME = re.compile(rf" -+ |: |\. |\n| \| |\t|  |{BOLD}[ :]| \(")  # the dash of `range - vague`
_POINTS_AFTER = re.compile(rf"[(\[](?:max )?[\d.,½]+ ?(?:pts?|points?|marks?)?[)\]]{BOLD}?$")  # `text (2 pts)`
_POINTS_IN_WORDS = re.compile(r" - ([\d.,½]{1,6}) (?:pts?|points?|marks?)\b(?! of| out| ?/)")  # `text - 2 marks`
_SIGNED_POINTS = re.compile(r"[(\[]\+[\d.,½]{1,6}(?: ?(?:pts?|points?|marks?))?[)\]]")  # `(+2)`
_HAS_NUMBER = re.compile(r"[\d½]")
_ONLY_POINTS = re.compile(rf"{BOLD}?([\d.,½¼¾]+)(?: ?(?:pts?|points?))?{BOLD}?")  # `2 pts`
_AMOUNT = re.compile(r"[\d.,½]+")


def cut(entry: Entry, copy: str = "", source: str = "") -> tuple[Marking, int]:
    """The entry's marking, and where `rest` starts in its text. `copy` and `source` are the rubric's own words."""
    text = entry.text
    if entry.cells:
        return Marking(_lead_of_row(entry, copy), _cells_as_line(entry), in_cell=True), len(text)
    copies_number = _copies_number(text, copy, source)
    span = _span_of_copy(text, copy, source)
    if span is None or (entry.label and not copies_number and _has_bare_number(text[: span[0]])):
        marking, start = _cut_rewording(entry, copy, copies_number=copies_number)
    else:
        # `Is it polite?` asks the criterion, and leaves nothing open.
        start = span[1] + bool(_QUESTION_MARK.match(text, span[1]))
        marking = Marking(_notations_in(text[: span[0]]), text[start:], copies_number=copies_number)
    if end_of_copy(text[:start], source) is None:
        marking.rest = _with_copied_points_in_brackets(marking.rest, source)
    return marking, start


def names_of(entry: Entry) -> list[str]:
    """The words that may name the entry's criterion: up to its first mark, and up to its first break."""
    if entry.cells:
        return [entry.text]
    lead, start = leading(entry.text)
    if lead and lead[-1].kind == "number":
        start = lead[-1].start
    elif len(lead) > 1 and start >= len(entry.text) and lead[0].kind == "number":
        return [lead[0].text]
    text = entry.text[start : start + _LONGEST_NAME]
    mark = next((cluster.start for cluster in clusters(text) if _ends_a_name(cluster)), len(text))
    return list(dict.fromkeys((text[:mark], _END_OF_NAME.split(text, maxsplit=1)[0])))


def _with_copied_points_in_brackets(rest: str, source: str) -> str:
    """Where the rubric has `text - 2 marks` or `(+2)`, the same on a shortened line is no more an award than `(2)`."""
    if signed := _SIGNED_POINTS.search(source):
        return rest.replace(signed[0], signed[0].replace("+", " "), 1)
    points = _POINTS_IN_WORDS.search(source)
    found = _POINTS_IN_WORDS.search(rest) if points else None
    if points is None or found is None or found[0] != points[0]:
        return rest
    return rest[: found.start()] + f" ({found[1]})".ljust(len(found[0])) + rest[found.end() :]


def _ends_a_name(cluster: Cluster) -> bool:
    return cluster.start > 0 and cluster.closed and (cluster.apart or cluster.last)


def _copies_number(text: str, copy: str, source: str) -> bool:
    """Whether the rubric puts a bare number before its text. Bold that it does not have is the grader's own."""
    has_points_first = bool(_OPENS_WITH_NUMBER.match(source)) and not copy.startswith(source[:3])
    return has_points_first and not (text.startswith(BOLD) and source.startswith("+"))


def _span_of_copy(text: str, copy: str, source: str) -> tuple[int, int] | None:
    # The rubric's whole line comes first, so that points written after the text are not taken for an award.
    if not source.endswith(copy) and (span := end_of_copy(text, source)):
        return span
    # The criterion `1` must not be found in `(1/1)`.
    bracket = _OPENING_BRACKET.match(text)
    skip = bracket.end() if bracket and not text.startswith(copy) else 0
    span = end_of_copy(text[skip:], copy)
    return (span[0] + skip, span[1] + skip) if span and span[0] < _LONGEST_LEAD else None


def _has_bare_number(text: str) -> bool:
    return bool(_DIGIT.search(text)) and not _BRACKET_OR_SLASH.search(text)


def _notations_in(opening: str) -> list[Token]:
    lead, end = leading(opening)
    if end >= len(opening):
        return lead
    return [token for cluster in clusters(opening) if cluster.closed for token in cluster.tokens]


def _cut_rewording(entry: Entry, copy: str, *, copies_number: bool) -> tuple[Marking, int]:
    text = entry.text
    lead, start = leading(text)
    if len(lead) > 1 and lead[0].kind == "fraction" and lead[0].text in copy:
        lead, start = [], 0
    if start >= len(text):
        return _cut_without_text(text, lead)
    if lead and _opens_wording(lead[-1], text[start:], copy):
        start = lead.pop().start
    elif entry.label and _is_award_alone(lead):
        return _cut_without_text(text, lead)
    return Marking(lead, text[start:], reworded=True, copies_number=copies_number), start


def _cut_without_text(text: str, lead: list[Token]) -> tuple[Marking, int]:
    """`3. 2` and `4. 1 only checked one`: with no text, the number is the award. In `3. (2) 1`, the second is."""
    if len(lead) > 1 and lead[0].kind == "bracket":
        return Marking(lead[:1], text[lead[0].end :]), lead[0].end
    return Marking([], text), 0


def _is_award_alone(lead: list[Token]) -> bool:
    """Points and boxes stand before a criterion's text. A bare number or a verdict need not."""
    has_unit = any(token.values and token.text.endswith(("s", "t")) for token in lead)  # `2 pts`, `1 point`
    return bool(lead) and not has_unit and not has_kind(lead, "bracket", "fraction", "cross", "empty")


def _opens_wording(token: Token, rest: str, copy: str) -> bool:
    """The 3 of `3 examples`, where the rubric has `Gives 3 examples`."""
    if token.kind != "number" or not rest[:1].isalpha():
        return False
    ends_with_a_mark = any(cluster.last and cluster.has(*MARKS) for cluster in clusters(rest))
    return f"{token.text} {rest[:3]}" in copy or (ends_with_a_mark and f" {token.text} " in f" {copy} ")


def _lead_of_row(entry: Entry, copy: str) -> list[Token]:
    """Points and boxes can stand in the text's own cell."""
    opening, _ = leading(entry.text)
    lead = [token for token in opening if token.kind not in ("number", "loss") and token.text not in copy]
    points = _POINTS_AFTER.search(entry.text)
    if points and not copy.endswith(points[0]) and not entry.cell("max", "points"):
        lead += leading(points[0])[0]
    return lead


def _cells_as_line(entry: Entry) -> str:
    """A row's marks as a grader would write them after the text: `(max 2) yes`."""
    maxima = [cell.replace(BOLD, "").strip("/ ()") for cell in entry.cells.get("max", ()) if _HAS_NUMBER.search(cell)]
    parts = [f"(max {maximum})" for maximum in maxima]
    parts += map(_bracketed, entry.cells.get("points", ()))
    parts.append(_mark_of_row(entry))
    if not entry.cell("award") and (lost := _AMOUNT.search(entry.cell("lost"))):
        parts.append(f"lost {lost[0]}")
    return " ".join(parts)


def _bracketed(cell: str) -> str:
    points = _ONLY_POINTS.fullmatch(cell)
    return f"({points[1]})" if points else cell


def _mark_of_row(entry: Entry) -> str:
    is_dash = entry.cell("award").strip(BOLD) == "-" and not entry.cell("verdict")
    return "[ ]" if is_dash else entry.cell("verdict", "award")
