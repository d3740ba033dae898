"""A table's rows as lines of text, by what each column holds."""

import re
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from rubricary.inference.outline import Block
from rubricary.inference.proposals import Doubt
from rubricary.inference.worksheet.entries import NO, PARTLY, YES, Entry, read_entry
from rubricary.inference.worksheet.rounds import Rounds
from rubricary.reading.inline import plain, simplify
from rubricary.reading.numbers import NUMBER, UNIT

Role = Literal["skipped", "label", "category", "max", "count", "final", "result", "figure", "verdict", "cost", "words"]

_NAMED: tuple[tuple[Role, re.Pattern[str]], ...] = (
    ("skipped", re.compile(r"δ|delta|change|diff|vs\b|±|\+/-|trend")),
    ("label", re.compile(r"(?:#|no\.?|nr\.?|id|ref\.?|code|n|q)$")),
    ("category", re.compile(r"(?:cat(?:egory|\.)?|section|area|dimension|group|domain|strand|part)$")),
    ("final", re.compile(r"final|agreed")),
    ("count", re.compile(r"(?:count|times|qty|occurrences?|instances?|hits|×)$")),
    ("max", re.compile(r"max|poss|avail|worth|out of|of$|value|rate|cost|penalty$|each|budget")),
    ("result", re.compile(r".*(?:award|given|got|earned|score|achieved|result|effect|taken|amount|appl)|mark$")),
)
_FIGURE = re.compile(
    rf"[^\w]*(?:{NUMBER} ?→ ?)?{NUMBER}(?: ?(?:/|of) ?{NUMBER})?{UNIT}?(?:\W*|\s*\(.*\))|[{YES}{NO}{PARTLY}]+ ?{NUMBER}"
)
_AWARD = re.compile(rf"{NUMBER}(?: ?/ ?{NUMBER})?")
_VERDICT = re.compile(rf"[{YES}{NO}{PARTLY}☐☒]|\[[ x]\]|(?:yes|no|y|n|pass|fail|met|not met|partial|partly|full|n/a)\b")
_COST = re.compile(rf"-{NUMBER}(?! (?!each|per|ea\b|p)[a-z])|cap\b|auto|fail")
_DOTTED_LABEL = re.compile(r"[a-z]{1,3}[-.]?\d{1,2}[a-z]?\.?|\d{1,2}[a-k]|\d{1,2}(?:\.\d{1,2}){2}|\(?[a-z][.)]?")
_NAMES_RULES = re.compile(r"deductions?|penalt(?:y|ies)|rule|fault")
_NAMES_LOSSES = re.compile(r"\b(?:lost|loss|errors|off|deduct\w*|penalty|docked)\b")
_POINTS = re.compile(r"points?|pts\.?|marks")
_EARLIER_VALUE = re.compile(rf"^{NUMBER} ?→ ?")


class _Column(NamedTuple):
    """`name` is its header, as Markdown."""

    place: int
    name: str
    role: Role
    holds_awards: bool


def table_entries(table: list[Block], rounds: Rounds) -> Sequence[Entry | Doubt]:
    """Each row reads as `label name (max) → result`. Columns of other rounds, and of changes, are left out."""
    rows = [row for row in table if not row.is_header]
    width = max(len(row.cells) for row in table)
    names = [table[0].cell(place) if table[0].is_header else "" for place in range(width)]
    if names == ["", ""]:
        return [read_entry(row, "  ".join(row.cells), rounds) for row in rows]
    header = simplify(" ".join(names))
    are_rules = bool(_NAMES_RULES.search(header)) and "criteri" not in header
    columns = []
    for place, name in enumerate(names):
        cells = [cell for row in rows if (cell := simplify(row.cell(place))).strip("-")]
        holds_awards = _most(_AWARD.fullmatch, cells) and not are_rules
        columns.append(_Column(place, name, _role(place, simplify(name), cells, rounds), holds_awards))
    results, rivals = _results(columns)
    losses = next(filter(_is_of_losses, columns), None)
    if losses and not are_rules and all(each.role not in ("final", "count") for each in columns):
        message = f"The column “{plain(losses.name)}” holds points lost, which are not read as marks."
        return [Doubt("unclear-mark", table[0].line, message)]
    if rivals:
        named = ((plain(each.name), each.place + 1) for each in (*results, *rivals))
        listed = " and ".join(f"“{name}”" if name else f"no. {number}" for name, number in named)
        message = f"The columns {listed} could each be marks, and nothing says which is this round's award."
        return [Doubt("unclear-mark", table[0].line, f"{message} They may be several models' marks.")]
    return [entry for row in rows for entry in _row_entries(row, columns, results, rounds)]


def _role(place: int, name: str, cells: list[str], rounds: Rounds) -> Role:
    if _NAMES_RULES.fullmatch(name) and place == 0:
        return "words"
    if place == 0 and len(set(cells)) == len(cells) > 2 and cells[0] in ("1", "1.1") and cells[1] in ("2", "1.2"):
        return "label"
    if not cells or rounds.is_about_another(name):
        return "skipped"
    are_figures, are_verdicts = _most(_FIGURE.fullmatch, cells), _most(_VERDICT.match, cells)
    are_results = are_figures or are_verdicts or _most(_COST.match, cells)
    if rounds.names_this(name) and are_results:
        return "final"
    role = next((role for role, pattern in _NAMED if pattern.match(name)), None)
    if role in ("skipped", "label", "category") or (role and (are_results or role == "result")):
        return role
    if _most(_DOTTED_LABEL.fullmatch, cells) and not are_verdicts:
        return "label"
    return "figure" if are_figures else "verdict" if are_verdicts else "cost" if are_results else "words"


def _is_of_losses(column: _Column) -> bool:
    return column.role in ("max", "result", "figure", "verdict") and bool(_NAMES_LOSSES.search(simplify(column.name)))


def _most(matches: Callable[[str], object], cells: list[str]) -> bool:
    return 2 * len([*filter(matches, cells)]) > len(cells)


def _results(columns: list[_Column]) -> tuple[list[_Column], list[_Column]]:
    """The columns that say what happened, and any column of numbers that is left over."""

    def having(role: Role) -> list[_Column]:
        return [column for column in columns if column.role == role]

    named = having("final")[-1:] or having("result")
    figures = [] if having("final") else having("figure")
    # A column of numbers with no telling name is the maximum, if there is no other: the marks will show if it is not.
    spare = figures[0 if having("max") else 1 :]
    numeric = [column for column in named if column.holds_awards]
    if named:
        return (numeric[:1], numeric[1:]) if len(numeric) > 1 else (named, spare)
    if len(figures) > 1 and any(each.name for each in columns) and not _POINTS.fullmatch(simplify(figures[0].name)):
        return figures[:1], figures[1:]
    said = spare or having("verdict") or having("cost")[-1:]
    return said[:1], said[1:]


def _row_entries(row: Block, columns: list[_Column], results: list[_Column], rounds: Rounds) -> Iterator[Entry]:
    def cells(*roles: Role) -> list[str]:
        return [row.cell(column.place) for column in columns if column.role in roles and column not in results]

    words, category, label = cells("words"), "".join(cells("category")[:1]), "".join(cells("label")[:1])
    name = "".join(words[:1]) or category or label
    may_be_round = len(name.split()) < 3
    if may_be_round and rounds.names_another(simplify(name)):
        return
    if not name or (may_be_round and rounds.names_this(simplify(name))):
        # With a row for each round, the header names each figure.
        figures = (column for column in columns if column.role in ("final", "result") and row.cell(column.place))
        yield from (read_entry(row, f"{each.name}: {row.cell(each.place)}", rounds) for each in figures)
        return
    label = plain(label).strip("#.")
    prices = (cells("max", "figure") or cells("cost"))[:1]
    said = [_EARLIER_VALUE.sub("", row.cell(column.place)) for column in results]
    # Under `Points`, a fraction is no maximum.
    if not results and any("/" in cell for cell in prices):
        prices, said = [], prices
    most = "".join(f" ({plain(cell)})" for cell in prices if simplify(cell).strip("-"))
    said += [f"×{cell}" if cell.isdigit() else cell for cell in cells("count")]
    source = f"{label}. " if label and label != plain(name) else ""
    source += f"{name}{most}" + "".join(f" → {cell}" for cell in said if simplify(cell).strip("-"))
    remarks = [*cells("verdict"), *words[1:], *(cell for cell in said if len(cell.split()) > 3)]
    # A dash in the place of the result says that nothing happened.
    source += " → none" if any(said) and "→" not in source else ""
    yield read_entry(row, source, rounds, remark=" — ".join(filter(None, remarks)))
