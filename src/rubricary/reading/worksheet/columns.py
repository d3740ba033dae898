"""What each column of a worksheet's table holds."""

import re
from collections.abc import Iterable
from typing import Literal, NamedTuple

from rubricary.reading.inline import BOLD, simplify
from rubricary.reading.outline import Block
from rubricary.reading.worksheet.rounds import Rounds

Role = Literal[
    "id", "category", "text", "max", "points", "award", "verdict", "choice", "lost", "count", "other", "note"
]

_RUNNING = r"^(?:running|cumul\w*|balance|so far|to date)\b|^(?:total|score|sum) (?:so far|to date)"
# The first pattern found in a column's name gives its role. `points` may be the maximum or the award.
_ROLE_NAMES: tuple[tuple[Role, str], ...] = (
    ("other", _RUNNING),
    ("other", r"^[δ∆±]|^(?:delta|change|diff\w*|vs\b.*|trend|was|before|%|percent\w*)$"),
    ("id", r"^(?:#|no\.?|nr\.?|id|ref\.?|code)$"),
    ("text", r"^(?:marking|key|scoring) points?$"),
    ("note", r"evidence|note|comment|why|reason|remark|justif|rationale|detail|quote|observ|where|finding"),
    ("count", r"^(?:count|times|occurrences?|instances?|hits|cases|qty|n|[x×]|how many|# ?\w+|number)\b|^×"),
    ("max", r"\bmax|possible|avail|^budget|^out of|^of$|^/$|worth|weight|\beach\b|^limit"),
    ("lost", r"\blost\b|deducted|docked|^off$|^debit"),
    ("award", r"award|earn|\bgot\b|given|achieved|reached|obtained|actual|final|agreed|^mine$|^kept$"),
    ("award", r"effect|impact|taken|\bnet\b"),
    (
        "verdict",
        r"\?|appl|triggered|\bmet\b|pass|status|verdict|^(?:ok|hit|done|y/n|fired|outcome|here|seen)\b|^[✓✔✅☑]",
    ),
    ("award", r"score|result|^mark$|grade|credit|rating|total"),
    ("points", r"\b(?:points?|pts?|marks|value|amount|cost)\b|^(?:malus|penalty|deduction)$"),
    ("category", r"^(?:cat\b|category|section|area|dimension|group)"),
)
_ROLES = tuple((role, re.compile(pattern)) for role, pattern in _ROLE_NAMES)

# In a column's name.
_ABOUT_A_ROUND = re.compile(r"evidence|note|comment|^[δ∆]|vs\b|^times|^count")  # `v2 notes`, `v2 vs v1`
_REPEATS = re.compile(r"hits|times|count|occ|repeat")  # `max hits`
_PROSE = re.compile(r"evidence|note|comment|why")
_CHANGE = re.compile(r"change|delta|movement|[δ∆±]|\+/-")
_PRICE_COLUMN = re.compile(r"effect|impact")
_FINAL = re.compile(r"final|agreed")
_NUMBERS_THE_ROWS = re.compile(r"item|crit(?!eria)|q\b|question|line|step|part|row|para|§")
_POINTS = re.compile(r"poin|pts|mark")

_CHOICE = re.compile(
    r"(?:fully |partly |partially |not )?met|full|part(?:ial|ly)?|half|miss(?:ed)?|none|nil"
    r"|yes|no|y|n|pass|fail|[✓✔✗✘✅❌]"
)

# In a cell.
_FRACTION = re.compile(r"[\d.,½]+ ?/ ?[\d.,½]+")
_PRICE = re.compile(r"\d each\b")  # as the rubric has it, and not what was taken
_EMPTY_BOX = re.compile(r"\[ ?\]|[☐□]")
_COULD_BE_AN_AWARD = re.compile(r"[\d½]")
_VALUE = re.compile(
    r"[-+(\[ ]*[\d.,½¼¾][-\d.,½¼¾/→> ]*(?:points?|pts?)?[)\]]?"  # `1/2`, `(-2 pts)`, `2 → 1`
    r"(?: (?://|#|\().*)?"  # ` (vague)`
)
OPENS_WITH_VERDICT = re.compile(
    r"[✓✔✅❌✗✘⚠🟢🟡🔴☑☐☒~].*|\[.?\]|[ynx]"  # `✓ named`, `[x]`
    r"|(?:yes|no|pass|fail|part\w*|met|not met|n/a|full|half|nil|not observed|(?:not )?applied)"
    r"(?:$|[,.:(]| \W| met| marks).*"  # `no, vague`
)
_ENDS_WITH_POINTS = re.compile(r".*[a-z]\W* [(\[](?:max |\+)?[\d.,½]+ ?(?:pts?|points?|marks?)?[)\]]")  # `range (2)`
_COULD_BE_AN_AMOUNT = re.compile(r"[\d½]|^\W*$|^.$")  # `2`, `-`, `x`


class _Column(NamedTuple):
    name: str
    cells: list[str]

    def is_mostly(self, pattern: re.Pattern[str]) -> bool:
        return sum(bool(pattern.fullmatch(cell)) for cell in self.cells) > len(self.cells) / 2


def column_roles(header: Block, rows: Iterable[Block], rounds: Rounds) -> list[Role]:
    columns = _columns(header, rows)
    roles = [_role(column, rounds) for column in columns]
    _find_changes(roles, columns)
    _find_choices(roles, columns)
    _choose_the_text(roles, columns)
    _choose_the_award(roles, columns, rounds)
    _settle_points(roles, columns)
    return roles


def _columns(header: Block, rows: Iterable[Block]) -> list[_Column]:
    columns = [_Column(simplify(name), []) for name in header.cells]
    for row in rows:
        for column, cell in zip(columns, row.cells, strict=False):
            if cell:
                column.cells.append(simplify(cell))
    return columns


def _role(column: _Column, rounds: Rounds) -> Role:
    if rounds.names_this(column.name) and not _ABOUT_A_ROUND.search(column.name):
        return "award"
    if rounds.names_another(column.name):
        return "other"
    named = next((role for role, pattern in _ROLES if pattern.search(column.name)), None)
    if named == "award" and _PRICE_COLUMN.fullmatch(column.name) and any(map(_PRICE.search, column.cells)):
        return "points"
    if named == "max" and column.is_mostly(_FRACTION):
        return "award"
    if named == "max" and _REPEATS.search(column.name):
        return "other"
    if named in (None, "note") and _holds_verdicts(column):
        return "verdict"
    if named in ("max", "points", "count", "lost") and _holds_only_words(column):
        return "text"
    return named or _role_by_cells(column)


def _holds_verdicts(column: _Column) -> bool:
    return not _PROSE.search(column.name) and column.is_mostly(OPENS_WITH_VERDICT)


def _holds_only_words(column: _Column) -> bool:
    return bool(column.cells) and not any(map(_COULD_BE_AN_AMOUNT.search, column.cells))


def _role_by_cells(column: _Column) -> Role:
    if not column.is_mostly(_VALUE):
        return "text" if column.cells else "note"
    counts_up = [cell.rstrip(".") for cell in column.cells[:3]] == ["1", "2", "3"]
    return "id" if counts_up or _NUMBERS_THE_ROWS.match(column.name) else "points"


def _find_changes(roles: list[Role], columns: list[_Column]) -> None:
    """Beside a running total, `Change` is this row's award, and not the difference from another round."""
    if "award" not in roles and any(re.search(_RUNNING, column.name) for column in columns):
        for place, column in enumerate(columns):
            if _CHANGE.fullmatch(column.name):
                roles[place] = "award"


def _find_choices(roles: list[Role], columns: list[_Column]) -> None:
    """In `Met | Partly | Not met`, the column that a row is ticked in gives its verdict."""
    choices = [place for place, column in enumerate(columns) if _CHOICE.fullmatch(column.name)]
    if len(choices) > 1:
        for place in choices:
            roles[place] = "choice"


def chosen(name: str, cell: str) -> str:
    """The verdict that a cell gives in a column of choices: the column's name, unless it holds the award."""
    if not cell.strip(f" -{BOLD}") or _EMPTY_BOX.fullmatch(cell):
        return ""
    return cell if _COULD_BE_AN_AWARD.search(cell) else name


def _choose_the_text(roles: list[Role], columns: list[_Column]) -> None:
    """One column names each row. It may be headed `Category`, or by a name such as `Finding`."""
    if "text" in roles:
        for place in _places(roles, "text")[1:]:
            roles[place] = "note"
    elif "category" in roles:
        roles[roles.index("category")] = "text"
    elif "id" not in roles:
        wordy = [place for place, column in enumerate(columns[:2]) if not column.is_mostly(_VALUE)]
        if wordy:
            roles[wordy[0]] = "text"


def _choose_the_award(roles: list[Role], columns: list[_Column], rounds: Rounds) -> None:
    """Of several columns of awards, the final one counts, or else this round's."""
    awards = _places(roles, "award")
    final = {place for place in awards if _FINAL.search(columns[place].name)}
    if preferred := final or {place for place in awards if rounds.names_this(columns[place].name)}:
        for place in set(awards) - preferred:
            roles[place] = "other"


def _settle_points(roles: list[Role], columns: list[_Column]) -> None:
    """`Points` is the award beside a maximum, in any column. So is the second of `Points` and a grader's initials."""
    points = _places(roles, "points")
    if points and "award" not in roles:
        if "max" in roles or any(columns[place].is_mostly(_ENDS_WITH_POINTS) for place in _places(roles, "text")):
            # Columns that only bear graders' names have to agree.
            named = [place for place in points if _POINTS.search(columns[place].name)]
            for place in named[:1] or points:
                roles[place] = "award"
        elif len(points) == 2 and not _POINTS.search(columns[points[1]].name):
            roles[points[1]] = "award"
    if "award" in roles and "max" in roles:
        for place in _places(roles, "points"):
            roles[place] = "note"


def _places(roles: list[Role], wanted: Role) -> list[int]:
    return [place for place, role in enumerate(roles) if role == wanted]
