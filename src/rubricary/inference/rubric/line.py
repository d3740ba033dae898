"""One line of the scoring section, with the points that it may give."""

import re
from collections.abc import Iterable
from decimal import Decimal
from functools import lru_cache

from msgspec import Struct, field

from rubricary.inference.outline import Block
from rubricary.reading.labels import may_be_decimal, split_label, without_box
from rubricary.reading.points import Points, certain_points_in, points_in

# How a line is written, the most telling trait first: `("item", "A1", "bold", "")`.
Look = tuple[str, ...]
# The look of a line that the reader itself has put above others.
GROUP: Look = ("group",)

_HEADING_NUMBER = re.compile(r"(\d{1,2}|[A-Z])[.)] +")  # `2. Tone`, `B) Tone`
_NUMBERED_NAME = re.compile(r"\W*(?:question|problem|exercise|task|step|turn|part|section|phase|stage) \d+\W*", re.I)
_STARTS_WITH_NUMBER = re.compile(r"[*(\[+ ]*\d")  # `**(2)** text`
_POINTS_THEN_TEXT = re.compile(r"[(\[][\d.,½]+(?: ?pts?)?[)\]] +[A-Za-z]")
_BLANK_IN_CODE = re.compile(r"`(\[?_+ ?/ ?[\d.]+[^`]{0,9})`")  # `[_ / 5]`
_ASIDE = re.compile(r"\([^()]+\)|\*[^*]+\*|_[^_]+_")  # `(1 if vague)`, or in italics
_SHAPES = ((re.compile(r"[A-Z]+"), "A"), (re.compile(r"[a-z]+"), "a"), (re.compile(r"\d+"), "1"))
_MOST_WRAPPED_LINES, _SHORTEST_WRAPPED_LINE = 8, 40
_ENOUGH_CAPITALS = 8


class Line(Struct, frozen=True, eq=False):
    """A category, a criterion or prose: which of them is not known yet."""

    block: Block
    text: str
    readings: tuple[Points, ...]  # the most trusted first
    look: Look  # tells one level from another where the indentation does not
    label: str = ""
    guidance: str = ""
    children: "list[Line]" = field(default_factory=list)
    below: list[Block] = field(default_factory=list)  # the block's children that are no part of `text`

    @property
    def points(self) -> Points | None:
        return self.readings[0] if self.readings else None

    @property
    def name(self) -> str:
        """The text without the points."""
        return self.readings[0].text if self.readings else self.text

    @property
    def is_certain(self) -> bool:
        return bool(self.readings) and self.readings[0].certain

    @property
    def is_pointed(self) -> bool:
        """Whether it has points, or any line below it has."""
        return bool(self.readings) or any(child.is_pointed for child in self.children)

    @property
    def total(self) -> Decimal:
        """Its own points, or else the sum of those below it."""
        return self.readings[0].value if self.readings else total_of(self.children)


def total_of(lines: Iterable[Line]) -> Decimal:
    return sum([line.total for line in lines], Decimal(0))


def read_line(block: Block) -> Line:
    """The line alone: `tree` adds its children."""
    run_on = _own_run_on(block)
    pieces = [_BLANK_IN_CODE.sub(r"\1", without_box(block.text)), *(child.text for child in run_on)]
    label, text = _label_and_text(block, " ".join(pieces).replace("\n", " "))
    if run_on and not label and (first := _label_and_text(block, pieces[0]))[0] and certain_points_in(first[1]):
        label, text = split_label(text)
    guidance = ""
    if run_on and not _STARTS_WITH_NUMBER.match(text):
        text, guidance = _cut_after_points(pieces) or (text, "")
    bold = "bold" if pieces[0].startswith("**") else ""
    capitals = "capitals" if text[:_ENOUGH_CAPITALS].isupper() else ""
    look = (block.kind, _shape(block.ordinal or label), bold, capitals)
    label = label or block.ordinal.lower()
    readings = () if _NUMBERED_NAME.fullmatch(text) else points_in(text)
    return Line(block, text, readings, look, label, guidance, below=block.children[len(run_on) :])


def _own_run_on(block: Block) -> list[Block]:
    """Under a category's name, indented lines with points of their own are its criteria, and not its text."""
    run_on = block.run_on()
    if block.kind == "item":
        are_criteria = len(run_on) > 0 and all(_opens_as_criterion(child.text) for child in run_on)
    else:
        are_criteria = any(_may_be_criterion(child.text) for child in run_on) and not _wraps(block, run_on)
    return [] if are_criteria else run_on


def _may_be_criterion(text: str) -> bool:
    return bool(certain_points_in(text) if _ASIDE.fullmatch(text) else points_in(text))


def _wraps(block: Block, run_on: list[Block]) -> bool:
    """Whether a long line breaks off, and has its points only at the end of the lines under it."""
    texts = [block.text, *(child.text for child in run_on)]
    has_earlier_points = any(map(certain_points_in, texts[:-1])) or any(map(points_in, texts[1:-1]))
    return len(block.text) >= _SHORTEST_WRAPPED_LINE and not has_earlier_points and not _opens_as_criterion(texts[1])


def _opens_as_criterion(text: str) -> bool:
    """`A1 [2] text` and `[2] text`, but not the wrapped `(1 if only the year is right)`."""
    label, rest = split_label(without_box(text))
    has_points = label and (certain_points_in(rest) if may_be_decimal(label) else points_in(rest))
    return bool(has_points or _POINTS_THEN_TEXT.match(rest))


def _label_and_text(block: Block, text: str) -> tuple[str, str]:
    if block.kind == "heading" and (numbered := _HEADING_NUMBER.match(text)):
        return numbered[1].lower(), text[numbered.end() :]
    label, rest = split_label(text)
    # The 1.5 is the points in `1.5 Is polite`, and a label in `1.5 Is polite (2)`.
    if may_be_decimal(label) and (not points_in(rest) or (certain_points_in(text) and not certain_points_in(rest))):
        return "", text
    return label, rest


def _cut_after_points(pieces: list[str]) -> tuple[str, str] | None:
    """Where points end one line of a wrapped item, the text ends too, and the lines after it are guidance."""
    for count in range(1, min(len(pieces), _MOST_WRAPPED_LINES + 1)):
        _, text = split_label(" ".join(pieces[:count]))
        if certain_points_in(text):
            return text, " ".join(pieces[count:])
    return None


@lru_cache(maxsize=256)
def _shape(label: str) -> str:
    """`2.1` and `3.4` have one shape, and `3` another."""
    for run, symbol in _SHAPES:
        label = run.sub(symbol, label)
    return label
