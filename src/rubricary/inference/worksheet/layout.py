"""The outline as entries, each with the part of the worksheet that it stands in."""

import re
from collections.abc import Iterator
from itertools import takewhile

from msgspec.structs import replace

from rubricary.inference.outline import Block
from rubricary.inference.proposals import Doubt
from rubricary.inference.worksheet.entries import Entry, Zone, read_entry, with_bare_numbering
from rubricary.inference.worksheet.index import RubricIndex
from rubricary.inference.worksheet.rounds import Rounds
from rubricary.inference.worksheet.tables import table_entries
from rubricary.reading.inline import simplify
from rubricary.reading.numbers import NUMBER

DEDUCTIONS = r"(?:(?:automatic|auto|point|other) )?(?:deductions?|penalt(?:y|ies)|deds?|dings|demerits|faults)\b"

_ZONES: tuple[tuple[Zone, re.Pattern[str]], ...] = (
    ("deductions", re.compile(rf"\W*(?:\w{{1,3}}[.)] )?(?:{DEDUCTIONS}|caps?\W*$)")),
    ("fails", re.compile(r"\W*(?:\w{1,3}[.)] )?auto(?:matic)?[ -]?fail\w*(?: conditions?)?\W*(?:$|\()")),
    ("notes", re.compile(r"\W*(?:\w+'?s? )?(?:notes?|comments?|remarks?|summary|observations?)\W*$")),
)
# Between the marks of `A1 2, A2 0`
_NEXT_MARK = re.compile(rf"(?<=[,;:.]) +(?=[A-Z]{{1,2}}\d{{1,2}}:? {NUMBER})")
# Between those of `Facts 5, Tone 1/2`
_NEXT_SUM = re.compile(r"(?<=[\d½])(?:[,;.]| [·|+]) +(?=\D)")
_HAS_A_FIGURE = re.compile(r"\d|[^\x00-\x7f]")
# A row such as `Tone: is polite → 2`, whose category only opens it
_GOES_ON = re.compile(r"[^:\n]*: +(?!earned|worth|max|out|sub|score|total|full)[a-z].*→")
_WRAPPED = re.compile(r"(?:and|or|but|so|the|that|which) ")
_CAPTION = re.compile(r"\W*(?:[a-z]++(?!:\W*\w)\W{0,3}){1,3}(?<!none)(?<!nil)(?<!no)(?:\([^()]{0,40}\))?\W*")
_NAMES_MARKS = re.compile(rf"criteri|categor|total|score|final|award|mark|points|{DEDUCTIONS}")
_TOTAL = re.compile(r"\W*(?:total|final|overall)\b")
_ALIKE = 0.7
_HEADS_RULES = re.compile(rf"{DEDUCTIONS}|trigger|(?:applie[sd]|seen|happened)\b")


def lay_out(blocks: list[Block], index: RubricIndex, rounds: Rounds) -> tuple[list[Entry], list[Doubt]]:
    found = list(_entries(blocks, index, rounds))
    entries = with_bare_numbering([each for each in found if isinstance(each, Entry)])
    return list(_placed(entries, index)), [each for each in found if isinstance(each, Doubt)]


def _entries(blocks: list[Block], index: RubricIndex, rounds: Rounds) -> Iterator[Entry | Doubt]:
    place = 0
    while place < len(blocks):
        block, later = blocks[place], map(blocks.__getitem__, range(place + 1, len(blocks)))
        following: list[Block] = []
        if block.kind == "row":
            following = list(takewhile(lambda row: row.continues_table, later))
            for found in table_entries([block, *following], rounds):
                if isinstance(found, Entry) or _is_about_the_rubric([block, *following], index):
                    yield found
        elif place + 1 < len(blocks) and _goes_on(block, blocks[place + 1]):
            following = [blocks[place + 1]]
            yield read_entry(block, f"{block.text} {following[0].text}", rounds)
        elif block.kind != "code":
            entry = read_entry(block, block.text, rounds)
            following = _following(entry, later, index, rounds)
            yield from _block_entries(entry, following, index, rounds)
        place += 1 + len(following)


def _is_about_the_rubric(table: list[Block], index: RubricIndex) -> bool:
    """Any other table is evidence, whose numbers are the answer's."""
    cells = [simplify(cell) for row in table for cell in row.cells]
    fits = (fit for cell in cells for own in (index.criteria, index.rules) for fit in own.resemblance(cell).values())
    return any(_NAMES_MARKS.match(cell) or cell in index.codes for cell in cells) or max(fits, default=0) >= _ALIKE


def _following(entry: Entry, later: Iterator[Block], index: RubricIndex, rounds: Rounds) -> list[Block]:
    """What belongs to a block without being indented: all under a criterion's heading, or a quotation."""
    block = entry.block
    if block.kind == "heading":
        is_criterion = index.criteria.copied_by(entry.words) or (block.level > 1 and entry.label in index.codes)
        if is_criterion and index.category_named(entry.text) is None and not _zone_of(entry):
            return list(takewhile(lambda each: each.kind != "heading" and not _ends_marks(each, rounds), later))
    is_listed = block.kind == "item" or (block.kind == "text" and block.text.startswith("−"))
    return list(takewhile(lambda each: each.kind in ("quote", "code"), later)) if is_listed else []


def _goes_on(block: Block, below: Block) -> bool:
    """Whether the line below goes on with a long paragraph's sentence."""
    is_prose = block.kind == below.kind == "text" and ". " in block.text and not block.children
    return is_prose and not below.after_gap and bool(_WRAPPED.match(below.text))


def _ends_marks(block: Block, rounds: Rounds) -> bool:
    entry = read_entry(block, block.text, rounds)
    return _zone_of(entry) in ("deductions", "fails") or (block.kind == "text" and bool(_TOTAL.match(entry.text)))


def _block_entries(entry: Entry, following: list[Block], index: RubricIndex, rounds: Rounds) -> Iterator[Entry | Doubt]:
    block = entry.block
    if block.children and _only_groups(entry, index):
        yield entry
        yield from _entries(block.children, index, rounds)
    elif not block.children and block.kind == "text" and len(pieces := _pieces(block.text, index)) > 1:
        yield from (read_entry(block, piece, rounds) for piece in pieces)
    else:
        if run_on := block.run_on():
            entry = read_entry(block, "\n".join(each.text for each in (block, *run_on)), rounds)
        yield replace(entry, body=[*block.below(), *following])


def _pieces(text: str, index: RubricIndex) -> list[str]:
    """One line may hold several marks, or several categories' sums."""
    sums = _NEXT_SUM.split(text)
    named = {index.category_named(simplify(piece)) for piece in sums[:2]} if len(sums) > 1 else set()
    return sums if len(named - {None}) > 1 else _NEXT_MARK.split(text)


def _only_groups(entry: Entry, index: RubricIndex) -> bool:
    """Whether the lines under it stand for themselves, and are not its evidence."""
    if index.category_named(entry.text) is not None:
        return True
    is_bare = entry.block.kind == "text" and not (entry.label or entry.sign or _HAS_A_FIGURE.search(entry.text))
    return (is_bare or bool(_zone_of(entry))) and not index.criteria.copied_by(entry.words)


def _zone_of(entry: Entry) -> Zone | None:
    if entry.has_box or entry.block.kind == "row":
        return None
    return next((zone for zone, pattern in _ZONES if pattern.match(entry.text)), None)


def _placed(entries: list[Entry], index: RubricIndex) -> Iterator[Entry]:
    zone: Zone = "marks"
    category: int | None = None
    for entry in entries:
        entry = replace(entry, category=category, copies=index.criteria.copied_by(entry.words))
        named = None if entry.has_box else index.category_named(entry.text)
        header = entry.block.header
        if named is not None and _heads(entry, named):
            zone, category = "marks", named
            yield replace(entry, category=category, heads=True)
        elif header and any(_HEADS_RULES.match(simplify(cell)) for cell in header.cells):
            yield replace(entry, zone="deductions")
        elif (opened := _zone_of(entry)) and (entry.block.kind != "item" or entry.block.children):
            # `Deductions: none` is whole in itself, and may stand above the marks.
            is_caption = entry.block.kind == "heading" or bool(_CAPTION.fullmatch(entry.text))
            zone = opened if is_caption else zone
            yield replace(entry, zone=opened, heads=is_caption)
        else:
            zone = "marks" if entry.block.kind == "heading" else zone
            yield replace(entry, zone=zone)


def _heads(entry: Entry, named: int) -> bool:
    """A criterion may open with its category's word, as `Fix works` does under `Fix`."""
    is_within = named == entry.category and entry.block.kind != "row"
    return entry.block.kind == "heading" or not (is_within or entry.sign or entry.copies or _GOES_ON.match(entry.text))
