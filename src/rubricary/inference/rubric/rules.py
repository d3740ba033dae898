"""All the deductions, caps and automatic fails of a rubric, wherever they stand."""

import re
from collections.abc import Sequence
from decimal import Decimal
from itertools import zip_longest

from msgspec import Struct
from msgspec.structs import replace

from rubricary.inference.outline import Block, walk
from rubricary.inference.prose import to_markdown
from rubricary.inference.rubric.parts import Part, from_scoring
from rubricary.inference.rubric.phrases import phrase_of, split_rules
from rubricary.inference.rubric.sections import RULE_TOPICS, Topic, topic_of
from rubricary.inference.rubric.strays import is_in_table_of_rules, is_rule_among_criteria, rule_in_notes
from rubricary.inference.rubric.totals import stated_maximum
from rubricary.model.rubric import Deduction
from rubricary.reading.inline import simplify
from rubricary.reading.labels import is_code, may_be_decimal, split_label
from rubricary.reading.rules import default_amount, is_set_wide, read_rule, unmistakable_rule

_LEAD_IN = re.compile(r"(\W{0,3}[A-Za-z][\w -]{2,30}(?:\([^()]{0,40}\))?)(?::\*{0,2}|\*\*:)\s+")  # **Penalties:** text
_NOTHING = re.compile(
    r"\W*(?:none|n/a|nil|(?:there (?:is|are) )?no (?:\w+ ){0,3}(?:deduction|penalt|cap|fail|auto))"
)  # no other caps
_ABOUT_RULES = re.compile(
    r"\b(?:below|lower than|under|less than) (?:0|zero)\b|\bfloored|\bfloors? (?:at|of|is)\b|^\W*floor"  # never below 0
    r"|^\W*(?:appl(?:y|ied)|caps? (?:are|appl|come)|deductions (?:are|appl|come|stack)|see |order\b"  # caps come last
    r"|an? auto\w*[ -]fail\w* (?:scores|means|is|sets|overrides))"  # an automatic fail scores 0
)
_ABOUT_GRADES = re.compile(
    r"\W*(?:(?:pass\w*|bands?|grades?|distinction|threshold|good|excellent)\b[^.]{0,14}\d"  # pass mark: 7
    r"|\d+(?:\+| ?- ?\d+| (?:or|and) )"  # 8-10: good
    r"|partial|half (?!a (?:mark|point) (?:off|for|each|per)\b))"
)
_ENDS_NEGATIVE = re.compile(r"[:(] ?-[\d.½]+\D*$")
_FOOTNOTE = re.compile(r"[↑^†]|\[\^|(?:note|nb|n\.b\.)\W")
_MOST_CAPTION_WORDS = 3


def read_deductions(parts: list[Part], source: Sequence[str]) -> tuple[list[Deduction], set[Block]]:
    """The rules, and the blocks that they came from."""
    reader = _RuleReader(source)
    for part in parts:
        if part.topic in RULE_TOPICS:
            reader.read_rules(part)
        elif part.topic == "scoring":
            reader.read_among_criteria(part)
    for part in from_scoring(parts):
        if part.topic in ("prose", "rounds"):
            reader.read_notes(part)
    return reader.rules, reader.taken


class _Context(Struct):
    """What the lines above say about the next ones."""

    topic: Topic
    default: Decimal | None = None  # the amount of a line that states none
    has_list: bool = False  # the rules are items or rows, so a paragraph is likelier to be about them
    has_fail_paragraph: bool = False  # a paragraph has stated the condition, so the next are likelier to explain it


class _RuleReader:
    def __init__(self, source: Sequence[str]) -> None:
        self._source = source
        self.taken: set[Block] = set()
        self.rules: list[Deduction] = []
        self._effects: set[tuple[str, Decimal | None]] = set()

    def read_rules(self, part: Part) -> None:
        start = len(self.rules)
        has_list = any(block.is_listed for block in part.blocks)
        self._read_list(part.blocks, _Context(part.topic, default_amount(part.title), has_list))
        if is_set_wide(part.title):
            self.rules[start:] = [replace(rule, set_wide=True) for rule in self.rules[start:]]

    def read_among_criteria(self, part: Part) -> None:
        for block in part.blocks:
            phrase = phrase_of(block)
            named, _ = _split_lead_in(phrase)
            if is_in_table_of_rules(block):
                self._read_list([block], _Context("deductions", has_list=True))
            elif named or is_rule_among_criteria(block, phrase):
                self._take(block, phrase, "scoring")

    def read_notes(self, part: Part) -> None:
        """A rule can be stated under `Notes`. One that the rubric already has is only being discussed."""
        for block in part.blocks:
            phrase = phrase_of(block)
            rule = rule_in_notes(block, phrase)
            if rule and (rule.kind, rule.points) not in self._effects:
                self._take(block, phrase, "scoring")

    def _read_list(self, blocks: list[Block], context: _Context) -> None:
        for block, following in zip_longest(blocks, blocks[1:]):
            phrase = phrase_of(block)
            introduced = _topic_introduced_by(phrase)
            if block.is_header:
                self.taken.add(block)
            elif introduced and block.below():
                self.taken.add(block)
                default = default_amount(phrase) or context.default
                self._read_list(block.children, _Context(introduced, default, has_list=True))
            elif introduced and block.kind == "text" and context.has_list:
                context.topic = "fails" if context.topic == "fails" else introduced
                context.default = default_amount(phrase) or context.default
            elif block.kind != "code" and not _is_about_grades(phrase):
                self._read_rule(block, phrase, context, ends_paragraph=following is not None and following.after_gap)

    def _read_rule(self, block: Block, phrase: str, context: _Context, *, ends_paragraph: bool) -> None:
        is_among_fails, is_text = context.topic == "fails", block.kind == "text"
        if is_among_fails and context.has_list and not block.is_listed:
            return
        must_be_unmistakable = is_text and (context.has_list or context.has_fail_paragraph)
        if self._take(block, phrase, "scoring" if must_be_unmistakable else context.topic, context.default):
            context.has_fail_paragraph |= is_among_fails and is_text and ends_paragraph
        elif block.is_listed or (not is_among_fails and _split_lead_in(phrase)[0] == "caps"):
            self._take_without_amount(block, phrase)

    def _take(self, block: Block, phrase: str, topic: Topic, default: Decimal | None = None) -> bool:
        """Add the block's rules. Returns whether it was understood, if only as saying that there are none."""
        named, body = _split_lead_in(phrase)
        if _states_no_rule(block, body):
            return True
        # The lead-in of a cap or a fail is a part of its meaning.
        label, text = _split_rule_label(body if named == "deductions" else phrase, phrase)
        topic = named or topic
        clauses = [text] if topic == "fails" else split_rules(text)
        rules = [rule for clause in clauses if (rule := read_rule(clause, block.line, topic, default))]
        if rules and not _only_explains(block, phrase, rules[0]):
            guidance = to_markdown(block.below(), self._source)
            after_amount, _ = split_label(rules[0].text)  # the X1 of `[−2] X1 text`
            label = label or (after_amount if is_code(after_amount) else block.ordinal.lower())
            self._add(block, [replace(rule, guidance=guidance, label=label) for rule in rules])
        return bool(rules)

    def _take_without_amount(self, block: Block, phrase: str) -> None:
        """corpus.yml may yet give the amount."""
        text = simplify(phrase)
        if not (_NOTHING.match(text) or _ABOUT_RULES.search(text) or _FOOTNOTE.match(text)):
            source = " ".join(phrase.split())
            self._add(block, [Deduction("", source, "points", None, block.line, source=source)])

    def _add(self, block: Block, rules: list[Deduction]) -> None:
        self.rules += rules
        self._effects.update((rule.kind, rule.points) for rule in rules)
        self.taken.update(walk([block]))


def _split_lead_in(phrase: str) -> tuple[Topic | None, str]:
    """The topic that `Automatic fail: text` names, and the text. Any other line is left whole."""
    lead_in = _LEAD_IN.match(phrase)
    if lead_in and (topic := topic_of(lead_in[1])) in RULE_TOPICS:
        return topic, phrase[lead_in.end() :]
    return None, phrase


def _split_rule_label(text: str, phrase: str) -> tuple[str, str]:
    """The 1.5 is a label in `1.5 −2 if rude`; in `1.5 if rude` it is the amount, and the phrase stays whole."""
    label, rest = split_label(text)
    if may_be_decimal(label) and unmistakable_rule(rest) is None:
        return "", phrase
    return label, rest


def _topic_introduced_by(phrase: str) -> Topic | None:
    """The topic of a line such as `Automatic fail if any of these holds:` or `1 point each:`."""
    text = simplify(phrase)
    has_colon = text.endswith(":")
    if (has_colon or len(text.split()) <= _MOST_CAPTION_WORDS) and (topic := topic_of(text)) in RULE_TOPICS:
        return topic
    return "deductions" if has_colon and default_amount(phrase) else None


def _is_about_grades(phrase: str) -> bool:
    """`8 or more: good`, but not `3 or more typos: −1`."""
    text = simplify(phrase)
    return bool((_ABOUT_GRADES.match(text) and not _ENDS_NEGATIVE.search(text)) or stated_maximum(phrase))


def _states_no_rule(block: Block, body: str) -> bool:
    """`None.`, or a paragraph such as `Deductions are applied before caps.`"""
    text = simplify(body)
    return bool(_NOTHING.match(text) or (not block.is_listed and _ABOUT_RULES.match(text)))


def _only_explains(block: Block, phrase: str, rule: Deduction) -> bool:
    """`The total is 0 at worst: it never goes below zero` reads as a fail, but is none."""
    return block.kind == "text" and not rule.points and bool(_ABOUT_RULES.search(simplify(phrase)))
