"""An entry: a line or row that could mark, rule or total something, with what is under it."""

import re
from collections.abc import Sequence
from typing import Literal, cast

from msgspec import Struct
from msgspec.structs import replace

from rubricary.inference.outline import Block
from rubricary.inference.prose import to_markdown
from rubricary.inference.worksheet.rounds import Rounds
from rubricary.reading.inline import balanced, fold
from rubricary.reading.labels import may_be_decimal, split_label
from rubricary.reading.numbers import NUMBER, UNIT

Sign = Literal["", "ticked", "empty", "yes", "no", "partly"]
Zone = Literal["marks", "deductions", "fails", "notes"]

# Stands for each character that is not the grader's own word on this round.
HIDDEN = "…"
YES, NO, PARTLY = "✓✔✅☑🟢👍", "✗✘❌✖❎🔴🚫⛔👎", "⚠🟡🟠◐🔶➖"
EARNS: dict[Sign, bool] = {"ticked": True, "yes": True, "empty": False, "no": False}
SENTENCE = re.compile(r"(?:[^.!?;\n]|[.!?](?!\s|$)|(?<=\.)\.|\.(?=\.)|(?<=\bmax)\.|\n(?! *[a-z ]{3,20}:))+")

_NAME_ENDS = re.compile(r"[→(\[]|: |\. | - |  |\s[\d.½]+(?:\s*/|\s+of\b|[\s,]|$)")
_ROW_NAME_ENDS = re.compile(r"[→(]")
_LEADING_FRACTION = re.compile(r"[\d.½]+/[\d.½]+\s+")
_EMPHASIS = re.compile(r"\*+|==|(?<!\w)_+(?=\w)|(?<=[^\s_])_+(?!\w)|</?\w{1,8}>|\ufe0f")
_SIGN_OF_MARKUP = re.compile("[*=_<>⇒➜➔➡⟶←\ufe0f]")
_ARROW = re.compile(r"[-=]{1,2}>|<-|[⇒➜➔➡⟶←]")
_OTHERS_WORDS = re.compile(r'"[^"]{1,600}"|`(?![-+\d./ ]+`)[^`]{1,600}`|~~.{1,600}?~~|\]\([^()\s]{4,500}\)', re.DOTALL)
_SIGN = re.compile(
    rf"\s*(?:(?P<ticked>\[x\]|\(x\)|☒)|(?P<empty>\[ ?\]|\( \)|☐|□)|(?P<yes>\[?[{YES}]+\]?)|(?P<no>\[[-{NO}]\]|[{NO}]+)"
    rf"|(?P<partly>\[[~/½]\]|[{PARTLY}]|½(?= +\D))|[^\w\s!-~½¼¾{HIDDEN}→·])"
)
_LEADING_POINTS = re.compile(rf"\s*[(\[]\s*(?:{NUMBER}|\?|(?<=\[)-{NUMBER}(?=\] -))(?:\s*/\s*{NUMBER})?{UNIT}?\s*[)\]]")
_NUMBERING = re.compile(r"\s*(?:\(([a-z])\)|(\d{1,2}|[a-z])[.)](?!\d))(?=\s|$)")
_BARE_NUMBERING = re.compile(r"(\d{1,2})[:,]?(?= )")


class Entry(Struct, frozen=True, eq=False):
    """`source` is Markdown. `text` is as long, in lower case, with quotations, code and other rounds hidden.

    `start` is where its words begin, after any sign, label and leading points. A row's other cells are its `remark`.
    """

    block: Block
    source: str
    text: str
    start: int
    sign: Sign = ""
    label: str = ""
    remark: str = ""
    body: Sequence[Block] = ()
    # These are known once it is laid out.
    zone: Zone = "marks"
    category: int | None = None  # the one whose heading is above
    heads: bool = False  # it is a category's heading, or a zone's
    copies: Sequence[int] = ()  # the criteria whose whole text opens it

    @property
    def line(self) -> int:
        return self.block.line

    @property
    def words(self) -> str:
        return self.source[self.start :]

    @property
    def name(self) -> str:
        """The words before any mark or remark."""
        ends = _ROW_NAME_ENDS if self.block.kind == "row" and "→" in self.text else _NAME_ENDS
        start = found.end() if (found := _LEADING_FRACTION.match(self.text, self.start)) else self.start
        end = ends.search(self.text, start + 1)
        return self.source[start : end.start() if end else None]

    @property
    def has_box(self) -> bool:
        return self.sign in ("ticked", "empty")

    @property
    def is_title(self) -> bool:
        return self.block.kind == "heading" and self.block.level == 1

    @property
    def is_struck(self) -> bool:
        return self.words.lstrip("* ").startswith("~~")


def own_words(markdown: str, rounds: Rounds) -> str:
    """The form that notations are matched against. Bold text comes out set apart by spaces."""
    text = _OTHERS_WORDS.sub(lambda found: HIDDEN * len(found[0]), fold(markdown)).replace("`", " ").replace("--", " -")
    if _SIGN_OF_MARKUP.search(text):
        text = _ARROW.sub(lambda found: "→".rjust(len(found[0])), text.replace(" ->", "  →"))
        text = _EMPHASIS.sub(lambda found: " " * len(found[0]), text)
    return rounds.without_asides(text)


def evidence(entry: Entry, remark: str, source: Sequence[str]) -> str:
    """The grader's words on this entry, as Markdown. `remark` is those on its own line."""
    remark = balanced(remark.lstrip(" \n.,:;)]→—–=-").removeprefix("**.").removeprefix("** ").strip())
    parts = (entry.remark if entry.block.kind == "row" else remark, to_markdown(entry.body, source))
    return "\n\n".join(part for part in parts if any(map(str.isalnum, part)))


def read_entry(block: Block, source: str, rounds: Rounds, *, remark: str = "") -> Entry:
    text = own_words(source, rounds)
    start, label = 0, block.ordinal.lower()
    sign: Sign = ""
    has_label = False
    while True:
        if found := _SIGN.match(text, start):
            sign, start = cast("Sign", found.lastgroup or sign), found.end()
        elif found := _LEADING_POINTS.match(text, start):
            start = found.end()
        elif not has_label and (labelled := _label_at(source, text, start)) and not _is_award(labelled, label, text):
            has_label, (label, start) = True, labelled
        else:
            return Entry(block, source, text, len(text) - len(text[start:].lstrip()), sign, label, remark)


def with_bare_numbering(entries: list[Entry]) -> list[Entry]:
    """The 3 of `3 polite 1/2` numbers its line, where other lines count up to it from 1."""
    numbered = {entry: found for entry in entries if not entry.label and (found := _BARE_NUMBERING.match(entry.text))}
    run: dict[Entry, Entry] = {}
    for entry, found in numbered.items():
        if int(found[1]) == len(run) + 1:
            run[entry] = replace(entry, start=found.end(), label=found[1])
    return [run.get(entry, entry) for entry in entries] if len(run) > 2 else entries


def _is_award(labelled: tuple[str, int], ordinal: str, text: str) -> bool:
    """The 1.5 of `3. 1.5` is no label."""
    return may_be_decimal(labelled[0]) and (bool(ordinal) or not text[labelled[1] :].strip())


def _label_at(source: str, text: str, start: int) -> tuple[str, int] | None:
    if found := _NUMBERING.match(text, start):
        return found[1] or found[2], found.end()
    start = len(text) - len(text[start:].lstrip())
    rest = f"{source[start:].replace(',', ':')} "
    label, after = split_label(rest)
    return (label, min(start + len(rest) - len(after.removeprefix("**")), len(text))) if label else None
