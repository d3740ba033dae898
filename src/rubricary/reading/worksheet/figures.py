"""The grader's own arithmetic: the total, and the subtotals that it is made of."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from rubricary.reading.inline import BOLD, simplify
from rubricary.reading.numbers import NUMBER, NUMBER_OR_WORD, UNIT, to_decimal
from rubricary.reading.worksheet.claims import Marking, read_claim
from rubricary.reading.worksheet.entries import Entry
from rubricary.reading.worksheet.guide import Guide
from rubricary.reading.worksheet.markings import cut
from rubricary.reading.worksheet.rounds import Rounds
from rubricary.reading.worksheet.zones import RULE_ZONES, split_name

Kind = Literal["total", "earned", "deducted", "category"]

_BEFORE = r"(?:before|pre|without|prior to)[ -](?:the |any )?(?:deduct|penalt|cap|auto|adjust)\w*"
# What each name for a figure means, and how surely a total so named is the final one.
_NAMES: tuple[tuple[Kind | None, int, str], ...] = (
    ("earned", 0, rf"(?:(?:total|score) \(?)?(?:before|pre)[ -](?:the |any )?(?:deduct|penalt)\w*\)?"),
    (
        None,
        0,
        rf"(?:(?:total|score) \(?)?{_BEFORE}(?: fail)?\)?|uncapped|running total|(?:max\w*|possible) (?:score|total)",
    ),
    (
        "earned",
        0,
        r"sub[ -]?(?:total|tot)?|(?:criteria|raw|base|gross)(?: (?:sub)?total| score| sum| points)?|earned|(?:intermediate )?sum",
    ),
    ("deducted", 0, r"(?:total )?(?:deductions?|penalt(?:y|ies))(?: (?:sub)?total| applied)?|(?:total )?deducted"),
    (
        "total",
        4,
        r"(?:final|net|recorded|adjusted|capped|grand)(?: (?:total|score|mark|grade|result)| classification| tally| answer(?=: ?\d+ ?/))?|end result",
    ),
    ("total", 3, r"(?:(?:total|score) \(?)?after (?:the )?(?:deduct|penalt|cap)\w*\)?"),
    ("total", 3, r"(?:overall |total )?(?:total|tot|score|overall|result|verdict|grade|marks?|points|outcome|tally)"),
    ("total", 3, r"this round|bottom line"),
)
_NAME = re.compile(r"\b(?:" + "|".join(f"({pattern})" for _, _, pattern in _NAMES) + r")(?![\w-])")
_SIGNED = rf"(?:(?<![\w)])-)?{NUMBER}"
_VALUE = re.compile(
    rf"(?<![/\w])(?<!\w-)(?P<n>{_SIGNED}){UNIT}?(?: ?(?:/|out of|of)(?: a possible| the)? ?(?P<of>{NUMBER}){UNIT}?)?(?![/\w]|-[a-z])"
)
_LINK = re.compile(r"(?:[\s:=|→>*~-]|\b(?:is|of|so|comes to|awarded|score|earned)\b|[^\w\s.,;($€£]|\([^()]{0,30}\))*+")
_OUTCOME = re.compile(
    r"(?:=|→|->|=>|\b(?:floor(?:ed|s)?|capp?(?:ed|s)?|clamped|held|reduced|down|comes?|brings? it|takes? it) (?:to|at)|\bcapped|brought back to|"
    r"\b(?:so|giv(?:es|ing)|leav(?:es|ing)|mak(?:es|ing)|equals))[ :]*(?:an? )?$"
)
_ARITHMETIC = re.compile(
    rf"\W*{NUMBER}(?:/\d+)?(?: [a-z]+)?,? ?(?:[-+]|less|minus) ?\(?{NUMBER}.*(?:=|→|->|makes|leaves|gives)|\W*{NUMBER}{UNIT}? ?(?:→|->) ?{NUMBER}{UNIT}?\W*$"
)
_STANDS_ALONE = re.compile(rf"[^\w(]*(?:so |that's |call it )?{NUMBER} ?(?:/|out of) ?{NUMBER}(?!\w)|= ?{NUMBER}")
_HEDGE = re.compile(
    r"\b(?:would\w*|could|might|had|if|otherwise|without|instead of|than|from|was|were|vs|versus|at most|max\w*|"
    r"threshold|pass mark|average|unless|needs?|expected|considered|tempted|cap(?! appl)(?: of| is|:)?)\b|'d\b"
)
_SENTENCE = re.compile(r"(?<=[^\d\s])\.\s|(?<=\d)\.\s(?=\D)|[;!]\s|\s[·•]\s")
_ASIDE = re.compile(r"\([^()]{0,200}\)")
_IN_PASSING = re.compile(
    rf"^{BOLD}({NUMBER}){BOLD}|(?:\bmakes? (?:that|it)|\bthat makes|\bleaves|\bcomes to|\blands (?:at|on)|, so|\bends up (?:at|on|with))"
    rf" +{BOLD}?({NUMBER_OR_WORD}){UNIT}?{BOLD}?(?: *$|[.,;!]| overall| in all)"
)
_ADDED_UP = re.compile(rf"[^\w(]*(?:\([^()]*\)\W*)?((?:{NUMBER} ?[+,] ?)+{NUMBER})(?![\w/])")
_IN_WORDS = re.compile(rf"({NUMBER_OR_WORD})(?: points| marks)? out of ({NUMBER_OR_WORD})")
_ONLY_VALUE = re.compile(rf"\({NUMBER} ?/ ?{NUMBER}\)")


@dataclass(slots=True)
class Figure:
    """`rank` orders totals: 4 is called final, 3 a total, 2 stands alone, 1 is found in a sentence."""

    kind: Kind
    value: Decimal
    entry: Entry
    rank: int = 0
    out_of: Decimal | None = None
    category: int | None = None


def added_terms(text: str) -> list[Decimal]:
    """The terms of `2 + 1` or `2, 1` at the start of a line's marks."""
    added = _ADDED_UP.match(text.replace(BOLD, ""))
    return [to_decimal(term) for term in re.findall(NUMBER, added[1])] if added else []


def is_sum_line(entry: Entry) -> bool:
    """Whether an entry gives a total or a subtotal, as opposed to a mark."""
    text = entry.text.replace(BOLD, "")
    text = (
        text[opening.start() :]
        if (opening := re.search(r"[\w(]", text[:8])) and "-" not in text[: opening.start()]
        else text
    )
    if name := _NAME.match(text):
        rest = _ASIDE.sub("", text[name.end() :])
        link = _LINK.match(rest)
        return (
            not re.match(r"(?!auto|fail|pass|zero)[a-z$€£]", rest[link.end() if link else 0 :])
            or "total" in name[0]
            and rest[:1] == ":"
        )
    if _ARITHMETIC.match(text) or (len(text) < 20 and text[:1].isalpha() and _IN_PASSING.match(text)):
        return True
    return (
        not entry.label
        and entry.block.kind == "text"
        and bool(_STANDS_ALONE.match(entry.text))
        and len(_ASIDE.sub("", text)) < 14
    )


def read_figures(entries: list[Entry], guide: Guide, rounds: Rounds) -> list[Figure]:
    figures: list[Figure] = []
    for entry in entries:
        if entry.read_as or entry.block.kind == "code" or entry.block.is_header:
            continue
        if isinstance(entry.heads, int):
            figures += _category_figure(entry, entry.heads, guide, rounds)
        elif entry.label not in guide.rule_labels and re.search(r"[\d½]|zero| out of ", entry.block.text):
            found = list(
                _in_row(entry, guide, rounds) if entry.block.header else _in_line(entry, entries, guide, rounds)
            )
            figures += [_placed(figure, entries, guide) for figure in found]
    if all(figure.kind != "total" for figure in figures):
        figures += _closing_figure(entries, guide, rounds)
    return figures


def _closing_figure(entries: list[Entry], guide: Guide, rounds: Rounds) -> list[Figure]:
    """With no other total, the last lines may give one in passing: `I make that 17.`"""
    for entry in reversed(entries[-3:]):
        text = _SENTENCE.split(entry.text + " ")
        for sentence in (
            reversed(text[:20])
            if not entry.read_as and entry.heads is None and entry.label not in guide.rule_labels
            else ()
        ):
            found = _IN_PASSING.search(sentence)
            if (
                found
                and not rounds.names_another(sentence)
                and not re.search(r"\bwould|\bif\b", sentence[: found.start()].rpartition(" but ")[2])
            ):
                value = to_decimal(next(filter(None, found.groups())))
                return [Figure("total", value, entry, 1)] if value <= guide.rubric.max else []
    return []


def _category_figure(entry: Entry, category: int, guide: Guide, rounds: Rounds) -> list[Figure]:
    most = guide.rubric.categories[category].max
    rest = split_name(entry.text)[1]
    if not entry.cells and (not rest or rest == f"({most})"):
        return []
    claim = read_claim(cut(entry)[0] if entry.cells else Marking([], rest), most, "", rounds)
    is_partial_sum = "+" in rest and "=" not in rest
    is_only_points = claim.options == (most,) and claim.out_of is None
    if claim.style not in ("number", "overwritten") or is_only_points or len(claim.options) != 1 or is_partial_sum:
        return []
    # `Tone (3)` for a category of 4 is its subtotal, or its points in an older rubric.
    return [Figure("category", claim.options[0], entry, int(claim.style == "number"), claim.out_of, category)]


def _placed(figure: Figure, entries: list[Entry], guide: Guide) -> Figure:
    """A subtotal or total under one category's marks, and out of its points, is that category's."""
    category = figure.entry.category
    if (
        category is None
        or figure.kind == "deducted"
        or len(guide.rubric.categories) == 1
        or not is_sum_line(figure.entry)
    ):
        return figure
    most = guide.rubric.categories[category].max
    if figure.out_of is None:
        more_follow = any(each.read_as == "criterion" for each in entries[figure.entry.index :])
        above = (each for each in entries[: figure.entry.index] if each.category not in (None, category))
        has_twin = any(
            not each.read_as and split_name(each.text)[0] == split_name(figure.entry.text)[0] != "" for each in above
        )
        is_own = more_follow or (has_twin and figure.value <= most)
    else:
        is_own = figure.out_of == most
    return Figure("category", figure.value, figure.entry, 1, figure.out_of, category) if is_own else figure


def _in_row(entry: Entry, guide: Guide, rounds: Rounds) -> Iterator[Figure]:
    header = entry.block.header
    assert header
    cells = [simplify(cell) for cell in entry.block.cells]
    first = next((cell for cell in cells if cell), "")
    if name := _NAME.match(first):
        if rounds.names_another(first) or (_HEDGE.search(first[name.end() :]) and name.lastindex != 2):
            return
        value = (
            entry.cell("award")
            or entry.cell("lost")
            or (entry.cells.get("points") or [""])[-1]
            or entry.cell("verdict")
        )
        if not entry.cells or len(cells) == 2:
            value = cells[-1]
        yield from _named(name, value.replace(BOLD, ""), entry, guide)
    elif (
        rounds.names_this(first)
        or _VALUE.fullmatch(first)
        and sum(bool(_NAME.match(simplify(c))) for c in header.cells) > 1
    ):
        for title, cell in zip(header.cells, cells, strict=False):
            if name := _NAME.match(simplify(title)):
                yield from _named(name, cell, entry, guide)


def _in_line(entry: Entry, entries: list[Entry], guide: Guide, rounds: Rounds) -> Iterator[Figure]:
    text = entry.text.replace(BOLD, "").replace("\n", " ")
    text = (
        _IN_WORDS.sub(lambda words: f"{to_decimal(words[1])}/{to_decimal(words[2])}", text)
        if " out of " in text
        else text
    )
    if entry.block.kind == "field":
        text = text.replace("_", " ")
    text = re.sub(r"^(\W*score\W*)max \d+\s+got\b", r"\1", text)
    if entry.heads == "marks" and "got" not in entry.text and not re.search(r"\d ?(?:/|of|out of) ?\d", text):
        return
    # An aside holds other rounds and workings, unless it is nothing but the score.
    text = _ASIDE.sub(
        lambda aside: aside[0][1:-1] if _ONLY_VALUE.fullmatch(aside[0]) else _kept_aside(aside[0], rounds), text
    )
    under_total = entry.index > 0 and entries[entry.index - 1].heads == "totals"
    for number, sentence in enumerate(_SENTENCE.split(text)[:40]):
        names = [name for name in _NAME.finditer(sentence) if not _is_hedged(sentence[: name.start()], rounds)]
        found = []
        for name, following in zip(names, [*names[1:], None], strict=False):
            opens = not re.search(r"[a-z]{2}|\d $", sentence[: name.start()].rpartition(",")[2])
            is_apart = opens or name[0].startswith(("final", "total")) or sentence[name.end() : name.end() + 1] == ":"
            is_sum = (
                following is not None
                and "=" in sentence[following.start() :]
                and name.lastindex != 3
                and following.lastindex in (3, 4)
            )
            for figure in _named(
                name, sentence[name.end() : None if is_sum or not following else following.start()], entry, guide
            ):
                figure.rank = figure.rank if is_apart else 1
                is_credible = is_apart or figure.out_of == guide.rubric.max
                found += [figure] if is_credible and (figure.kind == "total" or opens or figure.out_of) else []
        yield from found
        if not any(figure.kind == "total" for figure in found):
            yield from _unnamed(sentence, number == 0, under_total, found, entry, guide, rounds)


def _kept_aside(aside: str, rounds: Rounds) -> str:
    return aside[1:-1] if re.fullmatch(rf"\((?:{_BEFORE}|after \w+)\)", aside) else ""


def _named(name: re.Match[str], rest: str, entry: Entry, guide: Guide) -> Iterator[Figure]:
    kind, rank, _ = _NAMES[(name.lastindex or 1) - 1]
    rest = re.sub(r"\bzero\b", "0", rest)
    link = _LINK.match(rest)
    start = link.end() if link else 0
    start -= rest[start - 1 : start] == "-" and rest[start - 2 : start - 1] in ("", " ", ":") and start > 0
    first = _VALUE.match(rest, start)
    if kind is None or "?" in rest[: start + 1]:
        return
    if first is None:
        # `Result: FAIL, 0/10` and `Total: criteria 9 less 2 = 7`.
        later = [
            v
            for v in _VALUE.finditer(rest[:120])
            if (v["of"] and to_decimal(v["of"]) == guide.rubric.max) or _OUTCOME.search(rest[: v.start()])
        ]
        first = (
            next((v for v in later if not _HEDGE.search(rest[: v.start()])), None)
            if kind == "total" and rest[:1] in ":="
            else None
        )
    if first is None or (kind == "deducted" and rest[first.end() :].strip(" .") not in ("", "in all", "total")):
        return
    value = _outcome(rest, first, through_caps=kind == "total", once=kind == "earned")
    if value:
        number = _number(value["n"])
        yield Figure(kind, abs(number) if kind == "deducted" else number, entry, rank, _out_of(value) or _out_of(first))


def _outcome(text: str, first: re.Match[str], *, through_caps: bool, once: bool) -> re.Match[str] | None:
    """Where `9 − 2 = 7, capped at 5` ends up. A sum that is never worked out gives nothing."""
    is_sum = re.match(r" ?(?:[a-z]+ )?(?:[-+]|less|minus) ?\(?[\d.½]", text[first.end() :]) and not first["of"]
    result = None if is_sum else first
    if once and result:
        return result
    for value in list(_VALUE.finditer(text, first.end()))[:40]:
        before = text[first.end() : value.start()]
        step = _OUTCOME.search(before[-30:])
        if step and not _HEDGE.search(before[: len(before) - len(step[0])].rpartition(",")[2].replace("cap", "")):
            if step[0][0] in "=→-" or through_caps:
                result = (
                    value
                    if not (
                        result
                        and result["of"]
                        and not value["of"]
                        and step[0][0].isalpha()
                        and "cap" not in step[0]
                        and "floor" not in step[0]
                    )
                    else result
                )
            if once and result:
                break
    return result


def _unnamed(
    sentence: str, is_first: bool, under_total: bool, named: list[Figure], entry: Entry, guide: Guide, rounds: Rounds
) -> Iterator[Figure]:
    values = [v for v in list(_VALUE.finditer(sentence))[:40] if not _is_hedged(sentence[: v.start()], rounds)]
    if not values:
        return
    is_worked = (
        _ARITHMETIC.match(sentence)
        or re.match(r"(?:min|max) ?=", sentence)
        or re.match(r"\W*(?:=|→|->)", sentence)
        or (named and named[0].kind == "earned")
    )
    if is_worked and (value := _outcome(sentence, values[0], through_caps=True, once=False)):
        is_whole = value is not values[0] or not named
        is_unfinished = re.search(r"\b(?:less|minus|before|then)\b", sentence[value.end() :])
        if is_whole and not any(figure.value == _number(value["n"]) for figure in named) and not is_unfinished:
            if value["of"] or entry.zone not in RULE_ZONES or entry.block.kind == "text" and sentence[0] != "-":
                yield Figure("total", _number(value["n"]), entry, 2, _out_of(value))
                return
    whole = [v for v in values if _out_of(v) == guide.rubric.max and not any(f.value == _number(v["n"]) for f in named)]
    whole = [
        v
        for v in whole
        if not re.match(r" (?:[a-z]+ )?(?:before|on the crit|raw|if|would|without|last|in [vr]\d)", sentence[v.end() :])
    ]
    if whole:
        opens = bool(re.fullmatch(r"[^a-z]*(?:[a-z ]{1,20}: ?)?", sentence[: whole[0].start()])) and is_first
        is_title = entry.index == 0 or entry.block.kind == "heading"
        stands_out = opens or is_title or f"{BOLD}{whole[-1]['n']}" in entry.text
        yield Figure("total", _number(whole[-1]["n"]), entry, 2 if stands_out else 1, guide.rubric.max)
    elif (
        under_total
        and is_first
        and not sentence[: values[0].start()].strip()
        and not sentence[values[0].end() :].strip(" .")
    ):
        yield Figure("total", _number(values[0]["n"]), entry, 3, _out_of(values[0]))


def _is_hedged(before: str, rounds: Rounds) -> bool:
    clause = re.split(r",\s(?:but|and|so|now)\b|\bnow\b|\sto\s(?=$)|\bthis (?:round|time)\b", before[-160:])[-1]
    is_other = rounds.names_another(clause) and not rounds.names_this(clause[-14:])
    return is_other or bool(
        _HEDGE.search(clause) and not _OUTCOME.search(clause[-30:]) or re.search(r"\bwould|'d\b|\bif\b", clause)
    )


def _number(text: str) -> Decimal:
    return -to_decimal(text[1:]) if text[0] == "-" else to_decimal(text)


def _out_of(value: re.Match[str]) -> Decimal | None:
    return to_decimal(value["of"]) if value["of"] else None
