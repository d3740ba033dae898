"""A block as the phrases that rules are read from: a row is put into words, and a line is cut between its rules."""

import re

from rubricary.inference.outline import Block
from rubricary.reading.inline import simplify
from rubricary.reading.labels import without_box
from rubricary.reading.numbers import NUMBER
from rubricary.reading.rules import has_own_amount

_END_OF_CLAUSE = re.compile(
    r";\s+|\s[·•|]\s"
    r"|(?<=[a-z)\d*])(?<!max)(?<!Max)\.\s+(?=[A-Z*−–-])"  # a full stop, but not in `max. −6`
    r"|,\s(?:and\s)?(?=[-−–]\d|[\d.]+ (?:points?|marks?) off\b)"  # −1 if late, −2 if wrong
)
# Each try reads the whole rule so far, so their number is bounded.
_MOST_FAILED_CUTS = 20

_EMPTY_CELL = re.compile(r"[-\s]*|n/a|none|\[ ?\]")
_TIMES_CELL = re.compile(r"once|twice|\d+ ?(?:times|[x×])|[x×] ?\d+")
_NUMBER_CELL = re.compile(rf"-?{NUMBER}(?: ?(?:points?|pts?))?")
_LABEL_COLUMN = re.compile(r"#|no\.?|id")
_CAP_COLUMN = re.compile(r"(?:score |total )?(?:cap|ceiling)|max\w* (?:score|total)")
_LIMIT_COLUMN = re.compile(r"limit|max|cap|up to")
_COUNT_COLUMN = re.compile(r"times|count|occ|rep|hits|instances|cases")  # max hits
_REPEATS_COLUMN = re.compile(r"repeat|stack|per |each|multiple")  # stacks?
_EACH_COLUMN = re.compile(r"each|per ")  # points each
# `[FAIL] Deletes the log. Task scores 0.`: with no condition of its own, the clause explains the one before.
_ONLY_AN_EFFECT = re.compile(r"(?:the |whole |entire )*\w+ (?:scores|gets|is) (?:0|zero)\W*", re.IGNORECASE)
_YES = ("y", "✓", "✔", "✅")


def phrase_of(block: Block) -> str:
    if block.kind != "row":
        return without_box(" ".join([each.text for each in (block, *block.run_on())]))
    header = block.header
    phrases = (_cell_phrase(cell, simplify(header.cell(at)) if header else "") for at, cell in enumerate(block.cells))
    return " — ".join(filter(None, phrases))


def split_rules(markdown: str) -> list[str]:
    """A line has several rules where each of its clauses states an amount of its own."""
    first, *clauses = _END_OF_CLAUSE.split(markdown)
    rules = [[first]]
    failed_cuts = 0
    for clause in clauses:
        if failed_cuts < _MOST_FAILED_CUTS and has_own_amount(clause) and not _ONLY_AN_EFFECT.fullmatch(clause):
            if has_own_amount("; ".join(rules[-1])):
                rules.append([])
            else:
                failed_cuts += 1
        rules[-1].append(clause)
    return ["; ".join(rule) for rule in rules] if len(rules) > 1 else [markdown]


def _cell_phrase(cell: str, column: str) -> str:
    """A cell in words that stand without their column's name."""
    text = simplify(cell)
    if _EMPTY_CELL.fullmatch(text):
        return ""
    if _LIMIT_COLUMN.match(column) and _TIMES_CELL.fullmatch(text):
        return "only once" if text == "once" else f"at most {text}"
    if _REPEATS_COLUMN.search(column) and len(text) <= len("yes"):
        return "each" if text.startswith(_YES) else ""
    if _NUMBER_CELL.fullmatch(text) and not _LABEL_COLUMN.fullmatch(column):
        return _number_phrase(text, column)
    return cell


def _number_phrase(number: str, column: str) -> str:
    if _CAP_COLUMN.match(column) and not number.startswith("-"):
        return f"total capped at {number}"
    amount = f"−{number.lstrip('-')}"
    if _LIMIT_COLUMN.match(column):
        return f"at most {number} times" if _COUNT_COLUMN.search(column) else f"up to {amount}"
    return f"{amount} each" if _EACH_COLUMN.search(column) else amount
