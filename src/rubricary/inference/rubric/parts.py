"""A rubric cut at its headings, real or only implied."""

from itertools import dropwhile

from msgspec import Struct, field
from msgspec.structs import replace

from rubricary.inference.outline import Block
from rubricary.inference.rubric.implied import implies_heading
from rubricary.inference.rubric.sections import RULE_TOPICS, Topic, topic_of
from rubricary.inference.rubric.totals import points_each
from rubricary.reading.inline import simplify
from rubricary.reading.points import points_in

# Below every level that Markdown has.
IMPLIED_LEVEL = 7


class Part(Struct, frozen=True, eq=False):
    """A heading and the blocks up to the next one. The first part has no heading.

    `## Scoring` opens its topic; the `### Tone (5)` below it only continues that topic.
    """

    heading: Block | None
    topic: Topic
    opens_topic: bool = False
    blocks: list[Block] = field(default_factory=list)

    @property
    def title(self) -> str:
        return self.heading.text if self.heading else ""

    @property
    def level(self) -> int:
        return self.heading.level if self.heading else 0

    def with_heading(self) -> list[Block]:
        return [self.heading, *self.blocks] if self.heading else self.blocks


def split_parts(blocks: list[Block]) -> list[Part]:
    parts = [Part(None, "intro")]
    enclosing: list[Part] = []
    waiting = blocks[::-1]
    while waiting:
        block = waiting.pop()
        following = waiting[-1] if waiting else None
        if block.kind == "heading" or implies_heading(block, following, parts[-1].topic):
            waiting += reversed(block.children)
            heading = replace(block, kind="heading", level=block.level or IMPLIED_LEVEL, children=[])
            enclosing = [part for part in enclosing if part.level < heading.level]
            parts.append(_part_under(heading, enclosing[-1].topic if enclosing else None, parts[-1].topic))
            enclosing.append(parts[-1])
        else:
            parts[-1].blocks.append(block)
    return parts


def from_scoring(parts: list[Part]) -> list[Part]:
    """The first part that scores, and all below it."""
    return list(dropwhile(lambda part: part.topic != "scoring", parts))


def _part_under(heading: Block, enclosing: Topic | None, previous: Topic) -> Part:
    named, has_points = topic_of(heading.text), points_in(heading.text) or points_each(heading.text)
    # `Prompt adherence (3)` and `Marking of sources (2)` are categories, whatever their first word.
    if "scoring" in (enclosing, previous) and named not in RULE_TOPICS and has_points:
        return Part(heading, "scoring")
    if named:
        return Part(heading, named, opens_topic=named != enclosing)
    inherited = previous if heading.level == IMPLIED_LEVEL else enclosing
    # After the deductions, `Tone (2)` is a category again; `Minor slips (-1 each)` is not.
    if inherited in RULE_TOPICS and has_points and "-" not in simplify(heading.text):
        return Part(heading, "scoring")
    if inherited is None or inherited == "intro":
        return Part(heading, "prose", opens_topic=True)
    return Part(heading, inherited)
