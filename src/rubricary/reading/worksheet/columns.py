"""What each column of a worksheet's table holds."""

import re
from collections.abc import Sequence
from typing import Literal

from rubricary.reading.inline import simplify
from rubricary.reading.outline import Block
from rubricary.reading.worksheet.rounds import Rounds

Role = Literal["id", "category", "text", "max", "points", "award", "verdict", "lost", "count", "other", "note"]

# The first pattern found in a column's name gives its role. `points` may be the maximum or the award.
_ROLES: tuple[tuple[Role, re.Pattern[str]], ...] = tuple(
    (role, re.compile(pattern))
    for role, pattern in (
        ("other", r"^[δ∆±]|^(?:delta|change|diff\w*|vs\b.*|trend|was|before|%|percent\w*)$"),
        ("id", r"^(?:#|no\.?|nr\.?|id|ref\.?|code)$"),
        ("note", r"evidence|note|comment|why|reason|remark|justif|rationale|detail|quote|observ|where|finding"),
        ("count", r"^(?:count|times|occurrences?|instances?|hits|cases|qty|n|[x×]|how many|# ?\w+|number)\b|^×"),
        ("max", r"\bmax|possible|avail|^out of|^of$|^/$|worth|weight|\beach\b|^limit"),
        ("lost", r"\blost\b|deducted|docked|^off$"),
        (
            "award",
            r"award|earn|\bgot\b|given|achieved|reached|obtained|actual|final|agreed|effect|impact|taken|\bnet\b|^mine$",
        ),
        ("verdict", r"\?|appl|triggered|\bmet\b|pass|status|verdict|^(?:ok|hit|done|y/n|fired|outcome)\b|^[✓✔✅☑]"),
        ("award", r"score|result|^mark$|grade|credit|rating|total"),
        ("points", r"\b(?:points?|pts?|marks|value|amount|cost)\b|^(?:malus|penalty|deduction)$"),
        ("category", r"^(?:cat\b|category|section|area|dimension|group)"),
    )
)
_VALUE = re.compile(r"[-+(\[ ]*(?:[\d.,½¼¾][-\d.,½¼¾/→> ]*(?:points?|pts?)?)[)\]]?(?: (?://|#|\().*)?")
_OPENS_WITH_VERDICT = re.compile(
    r"(?:[✓✔✅❌✗✘⚠🟢🟡🔴☑☐☒~].*|\[.?\]|[ynx]|(?:yes|no|pass|fail|part\w*|met|not met|n/a|full|half|nil)(?:$|[,.:(]| \W| met| marks).*)"
)


def column_roles(header: Block, rows: Sequence[Block], rounds: Rounds) -> list[Role]:
    names = [simplify(name) for name in header.cells]
    columns = [
        [simplify(row.cells[i]) for row in rows if i < len(row.cells) and row.cells[i]] for i in range(len(names))
    ]
    roles = [_role(name, cells, rounds) for name, cells in zip(names, columns, strict=True)]
    if "text" not in roles:
        # A table of categories, or one whose lines stand under a name such as `Finding`.
        wordy = [i for i, role in enumerate(roles) if role == "category"] or [
            i for i, role in enumerate(roles[:2]) if role != "id" and not _mostly(_VALUE, columns[i])
        ]
        if wordy and (roles[wordy[0]] == "category" or "id" not in roles):
            roles[wordy[0]] = "text"
    texts = [i for i, role in enumerate(roles) if role == "text"]
    for index in texts[1:]:
        roles[index] = "note"
    awards = [i for i, role in enumerate(roles) if role == "award"]
    preferred = [i for i in awards if re.search("final|agreed", names[i])] or [
        i for i in awards if rounds.names_this(names[i])
    ]
    for index in awards if preferred else ():
        roles[index] = "award" if index in preferred else "other"
    if "points" in roles and "max" in roles and "award" not in roles:
        roles[roles.index("points")] = "award"
    elif (
        roles.count("points") == 2
        and "award" not in roles
        and "max" not in roles
        and not re.search("poin|pts|mark", names[_last(roles, "points")])
    ):
        roles[_last(roles, "points")] = "award"
    if "award" in roles and "max" in roles:
        roles = ["note" if role == "points" else role for role in roles]
    return roles


def _role(name: str, cells: list[str], rounds: Rounds) -> Role:
    if rounds.names_this(name) and not re.search(r"evidence|note|comment|^[δ∆]|vs\b", name):
        return "award"
    if rounds.names_another(name):
        return "other"
    role = next((role for role, pattern in _ROLES if pattern.search(name)), None)
    if role == "max" and re.search("hits|times|count|occ|repeat", name):
        return "other"
    if (
        role in (None, "note")
        and _mostly(_OPENS_WITH_VERDICT, cells)
        and not re.search("evidence|note|comment|why", name)
    ):
        return "verdict"
    if (
        role in ("max", "points", "count", "lost")
        and cells
        and not any(re.search(r"[\d½]|^\W*$|^.$", cell) for cell in cells)
    ):
        return "text"
    if role:
        return role
    if _mostly(_VALUE, cells):
        counts_up = len(cells) > 2 and [cell.rstrip(".") for cell in cells[:3]] == ["1", "2", "3"]
        return "id" if counts_up else "points"
    return "text" if cells else "note"


def _last(roles: list[Role], role: Role) -> int:
    return len(roles) - 1 - roles[::-1].index(role)


def _mostly(pattern: re.Pattern[str], cells: list[str]) -> bool:
    return sum(bool(pattern.fullmatch(cell)) for cell in cells) * 2 > len(cells)
