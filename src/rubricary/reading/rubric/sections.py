"""A rubric's headings, real or only implied, and what each one opens."""

import re
from dataclasses import dataclass, field
from typing import Literal

from rubricary.reading.inline import simplify
from rubricary.reading.outline import Block
from rubricary.reading.rubric.points import points_each, points_in, stated_maximum

Topic = Literal["intro", "truth", "scoring", "deductions", "caps", "fails", "rounds", "prose"]

IMPLIED_LEVEL = 7

_AUTO = r"(?:auto(?:matic(?:ally)?)?|instant|hard|critical|immediate|outright)"
# The first pattern that fits the start of a heading gives its topic.
_TOPICS: tuple[tuple[Topic, re.Pattern[str]], ...] = tuple(
    (topic, re.compile(rf"(?:{pattern})\b"))
    for topic, pattern in (
        (
            "deductions",
            r"(?:[\w-]+ ){0,3}(?:deductions?|deducts?|penalt(?:y|ies)|demerits|dings|malus)|minus|negative \w+",
        ),
        (
            "deductions",
            r"points? (?:off|lost|deducted)|marks? (?:off|lost|deducted)|subtract|(?:take|knock) off|lose points|corrections$",
        ),
        ("caps", r"(?:score |hard |total |grade )?(?:caps?|ceilings?)(?=$|\W*(?:and|&|/|\(|:))"),
        ("fails", rf"{_AUTO}[ -]?(?:fail\w*|zeros?|0)|fail(?:ure)? (?:conditions?|if)|disqualif\w+|deal.?breakers?"),
        (
            "fails",
            r"k\.? ?o\b|knock.?out|.{0,40}\((?:result|score|total|mark|automatic|instant)s? (?:= |of |is )?(?:0|zero)|fails? outright",
        ),
        (
            "fails",
            r"(?:fails?|zero if|kill(?:ers?| (?:switch(?:es)?|conditions?|criteria))?|vetoe?s?|blockers?|gates?|knock.?outs?|show.?stoppers?|red lines?|fatal errors?)$",
        ),
        ("prose", r"(?:grade|grading|score|scoring|rating|performance) (?:bands?|scale|levels?|notes?|guidance)"),
        (
            "prose",
            r"bands?|letter (?:grades?|equiv\w+)|interpret\w+|partial[ -]credit|pass(?:ing)? (?:mark|threshold)|thresholds?",
        ),
        (
            "truth",
            r"ground[ -]?truth|(?:expected|reference|correct|model|ideal|gold) (?:answer|result|output|resp\w+|solution|position)|reference$",
        ),
        (
            "truth",
            r"answer key|truth|solution|the (?:right|correct) answer|(?:key )?facts$|answer$|expected$|what.{1,30}(?:good|correct|right|true)",
        ),
        (
            "scoring",
            r"(?:\w+ )?(?:scoring|criteria|rubric|checklist|scorecard|skeleton)|mark(?:s|ing| scheme)|points|scores?",
        ),
        (
            "scoring",
            r"evaluation$|assessment$|how (?:to|we|it is) (?:score|grade|mark)\w*|grading (?:sheet|grid|table)",
        ),
        ("rounds", r"grading|rounds|grades|worksheets"),
        (
            "prose",
            r"prompt|guidance|(?:grader'?s? )?notes?|background|examples?|change ?log|history|references|scenario|question",
        ),
    )
)
_NUMBERING = re.compile(r"^\W*(?:(?:section|part) \w{1,4}\W+|(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)] +)?")
_BOLD_START = re.compile(r"(\*\*|__)([^*]{1,90}?)\1(.{0,60})$")
_ONLY_POINTS = re.compile(r"[\W\d_½]*(?:(?:max|total|out of|points?|pts?|marks?|each)[\W\d_½]*)*+$")


@dataclass(slots=True, eq=False)
class Part:
    """A heading and the blocks up to the next one. The first part has no heading."""

    heading: Block | None
    topic: Topic
    opens_topic: bool = False
    blocks: list[Block] = field(default_factory=list)


def topic_of(heading: str) -> Topic | None:
    text = _NUMBERING.sub("", simplify(heading)).rstrip(":. ")
    return next((topic for topic, pattern in _TOPICS if pattern.match(text)), None)


def split_parts(blocks: list[Block]) -> list[Part]:
    parts = [Part(None, "intro")]
    above: list[tuple[int, Topic]] = []
    waiting = blocks[::-1]
    while waiting:
        block = waiting.pop()
        following = waiting[-1] if waiting else None
        if block.kind != "heading" and not _implies_heading(block, following, parts[-1].topic):
            parts[-1].blocks.append(block)
            continue
        level = block.level = block.level or IMPLIED_LEVEL
        while above and above[-1][0] >= level:
            above.pop()
        topic, opens = _topic(block, above[-1][1] if above else None, parts[-1].topic)
        above.append((level, topic))
        parts.append(Part(block, topic, opens))
        waiting += reversed(block.children)
        block.kind, block.children = "heading", []
    return parts


def _topic(heading: Block, enclosing: Topic | None, previous: Topic) -> tuple[Topic, bool]:
    named = topic_of(heading.text)
    has_points = bool(points_in(heading.text) or points_each(heading.text))
    in_scoring = "scoring" in (enclosing, previous)
    # `Prompt adherence (3)` and `Marking of sources (2)` are categories, whatever their first word.
    if has_points and in_scoring and named not in ("deductions", "caps", "fails"):
        return "scoring", False
    if named:
        return named, named != enclosing
    inherited = previous if heading.level == IMPLIED_LEVEL else enclosing
    if inherited in ("deductions", "caps", "fails") and has_points and "-" not in simplify(heading.text):
        return "scoring", False
    return (inherited, False) if inherited and inherited != "intro" else ("prose", True)


def _implies_heading(block: Block, following: Block | None, topic: Topic) -> bool:
    """Whether a bold or bare line stands for a heading."""
    if block.kind not in ("text", "item") or len(block.text) > 130 or "\n" in block.text:
        return False
    text = simplify(block.text.replace(".**", "**"))
    name = re.split(r" \(| - |: | \[|  |, (?=\d)| (?:max|out of) ", text, maxsplit=1)[0]
    rest = text[len(name) :]
    named = topic_of(name) if len(name.split()) <= 5 and not re.search(r"[.?\d]$|^\W?\d\S* ", name) else None
    if block.kind == "item":
        # `4. DEDUCTIONS`, or a parent bullet that holds the deductions.
        stands_out = bool(block.children) or (bool(block.ordinal) and (block.text.isupper() or "**" in block.text))
        stands_out = stands_out or (
            bool(block.ordinal) and block.after_gap and len(name.split()) <= 3 and bool(_ONLY_POINTS.match(rest))
        )
        return stands_out and named is not None and (not rest or named == "deductions" or topic != "scoring")
    if topic == "scoring" and stated_maximum(text) is not False:
        return False
    if named:
        leads_list = bool(block.children) or (following is not None and following.kind in ("item", "row"))
        is_aside = rest.startswith(" (") and rest.rstrip(":").endswith(")")
        if named in ("deductions", "caps", "fails"):
            return not rest or is_aside or (leads_list and text.endswith(":"))
        stands_out = block.after_gap or leads_list or text.endswith(":") or block.text.isupper()
        return (
            stands_out and (is_aside or bool(_ONLY_POINTS.match(rest))) and (named == "scoring" or not rest or is_aside)
        )
    if bold := _BOLD_START.match(block.text):
        return (
            topic not in ("intro", "truth") and bool(_ONLY_POINTS.match(simplify(bold[3]))) and not text.endswith(".")
        )
    return block.after_gap and block.text.isupper() and topic != "scoring" and ":" not in text.rstrip(":")
