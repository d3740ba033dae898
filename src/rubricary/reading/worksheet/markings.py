"""Cutting an entry into the text that names its criterion and the parts that may mark it."""

import re

from rubricary.reading.inline import BOLD
from rubricary.reading.worksheet.claims import Marking
from rubricary.reading.worksheet.clusters import NUMERIC, clusters, leading
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.notations import Token
from rubricary.reading.worksheet.similarity import end_of_copy

_POINTS_AFTER = re.compile(rf"[(\[](?:max )?[\d.,½]+ ?(?:pts?|points?|marks?)?[)\]]{BOLD}?$")
_BREAK = re.compile(rf" -+ |: |\. |\n| \| |\t|  |{BOLD}[ :]| \(")


def cut(entry: Entry, copy: str = "", source: str = "") -> tuple[Marking, int]:
    """The entry's marking, and where `rest` starts in its text. `copy` and `source` are the rubric's own words."""
    if entry.cells:
        return Marking(_lead_of_row(entry, copy), _cells_as_line(entry), in_cell=True), len(entry.text)
    text = entry.text
    copies_number = bool(re.match(r"\+?[\d.½]", source)) and not copy.startswith(source[:3])
    # Bold that the rubric does not have is the grader's own.
    copies_number = copies_number and not (text.startswith(BOLD) and source[0] == "+")
    # The rubric's whole line comes first, so that points written after the text are not taken for an award.
    has_points_after = bool(source) and not source.endswith(copy)
    span = (end_of_copy(text, source) if has_points_after else None) or (_copy_after_lead(text, copy) if copy else None)
    if (
        span
        and entry.label
        and re.search(r"\d", text[: span[0]])
        and not copies_number
        and not re.search(r"[(\[/]", text[: span[0]])
    ):
        span = None
    if span:
        lead, start = leading(text[: span[0]])
        if start < span[0]:
            lead = [token for cluster in clusters(text[: span[0]]) if cluster.closed for token in cluster.tokens]
        return Marking(lead, text[span[1] :], copies_number=copies_number), span[1]
    lead, start = leading(text)
    if start >= len(text) or (
        entry.label and _is_award_alone(lead) and not _opens_wording(lead[-1], text[start:], copy)
    ):
        # `3. 2` and `4. 1 only checked one`: with no text, the number is the award.
        keep = lead[:1] if len(lead) > 1 and lead[0].kind == "bracket" else []
        start = keep[0].end if keep else 0
        return Marking(keep, text[start:]), start
    if lead and _opens_wording(lead[-1], text[start:], copy):
        start = lead.pop().start
    return Marking(lead, text[start:], reworded=True, copies_number=copies_number), start


def label_of(entry: Entry) -> list[str]:
    """The words that may name the entry's criterion: up to its first mark, and up to its first break."""
    if entry.cells:
        return [entry.text]
    lead, start = leading(entry.text)
    text = entry.text[lead[-1].start if lead and lead[-1].kind == "number" else start :][:400]
    mark = next((c.start for c in clusters(text) if c.start and c.closed and (c.apart or c.last)), len(text))
    return list(dict.fromkeys((text[:mark], _BREAK.split(text, maxsplit=1)[0])))


def _copy_after_lead(text: str, copy: str) -> tuple[int, int] | None:
    # The criterion `1` must not be found in `(1/1)`.
    skip = (
        bracket.end()
        if (bracket := re.match(r"[^a-z(]{0,8}\([^()]{1,16}\)", text)) and not text.startswith(copy)
        else 0
    )
    span = end_of_copy(text[skip:], copy)
    return (span[0] + skip, span[1] + skip) if span and span[0] < 60 else None


def _is_award_alone(lead: list[Token]) -> bool:
    return bool(lead) and not any(
        token.kind in ("bracket", "fraction", "cross", "empty") or token.text[-1] in "st" and token.values
        for token in lead
    )


def _opens_wording(token: Token, rest: str, copy: str) -> bool:
    return token.kind == "number" and bool(rest) and f"{token.text} {rest[:3]}" in copy


def _lead_of_row(entry: Entry, copy: str) -> list[Token]:
    """Points and boxes can stand in the text's own cell."""
    lead = [token for token in leading(entry.text)[0] if token.kind not in NUMERIC[1:] and token.text not in copy]
    points = _POINTS_AFTER.search(entry.text)
    if points and not copy.endswith(points[0]) and not entry.cell("max", "points"):
        lead += leading(points[0])[0]
    return lead


def _cells_as_line(entry: Entry) -> str:
    parts = [
        f"(max {cell.replace(BOLD, '').strip('/ ()')})"
        for cell in entry.cells.get("max", ())
        if re.search(r"[\d½]", cell)
    ]
    for cell in entry.cells.get("points", ()):
        bare = re.fullmatch(rf"{BOLD}?([\d.,½¼¾]+)(?: ?(?:pts?|points?))?{BOLD}?", cell)
        parts.append(f"({bare[1]})" if bare else cell)
    parts.append(entry.cell("verdict", "award"))
    if entry.cell("award").strip(BOLD) == "-" and not entry.cell("verdict"):
        parts[-1] = "[ ]"
    if not entry.cell("award") and (lost := re.search(r"[\d.,½]+", entry.cell("lost"))):
        parts.append(f"lost {lost[0]}")
    return " ".join(parts)
