"""rubric.md, whether it is Markdown or text flattened from a rendered page.

1. `parts` cuts the outline at its headings, real or `implied`. Each part's topic comes from its heading (`sections`),
   or from its lines where they tell otherwise (`misnamed`).
2. `scheme` reads the score, but for a `skeleton` that repeats it.
   - `rules` takes the deductions, from their lists and from elsewhere (`strays`), in `phrases`.
   - `tree` nests what is left (`line`, `tables`, `columns`), with each line's possible points and `totals`.
   - `sieve` and `grouping` narrow the lines down, and `criteria` makes the values.
   - `unexplained` doubts what may be another way of scoring.
3. `title`, `facts`, `notes` and `rounds` take what they know. All the other blocks are kept as prose.
"""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from rubricary.inference.outline import Block, outline
from rubricary.inference.proposals import RubricProposal, Sum, TooDeepError
from rubricary.inference.prose import to_markdown
from rubricary.inference.rubric.facts import GROUND_TRUTH, facts_in, headed_facts
from rubricary.inference.rubric.misnamed import with_true_topics
from rubricary.inference.rubric.notes import read_notes
from rubricary.inference.rubric.parts import Part, split_parts
from rubricary.inference.rubric.rounds import read_rounds
from rubricary.inference.rubric.scheme import read_scheme
from rubricary.inference.rubric.sections import RULE_TOPICS, Topic
from rubricary.inference.rubric.skeleton import without_skeleton
from rubricary.inference.rubric.title import split_title
from rubricary.inference.rubric.totals import stated_maximum
from rubricary.model.rubric import Fact, Rubric, Section
from rubricary.reading.discovery import task_id
from rubricary.reading.inline import plain
from rubricary.reading.points import points_in


def infer_rubric(text: str, path: str) -> RubricProposal:
    source = text.split("\n")
    try:
        blocks = outline(text)
    except TooDeepError as error:
        return RubricProposal(Rubric(path, ""), doubts=(error.doubt,))
    title, blocks = split_title(blocks, task_id(path.split("/")[-2]) if "/" in path else "")
    first, *later = with_true_topics(split_parts(blocks))
    facts, opening = facts_in(first.blocks)
    # They leave the part, so that `Time limit: 5` is not taken for points.
    first = replace(first, blocks=[block for block in first.blocks if block not in opening])
    parts, repeats = without_skeleton([first, *later], source)
    scheme, taken = read_scheme(parts, source)
    headed, fact_blocks = headed_facts(parts[1:])
    facts += headed
    prose = [block for part in parts if part.topic in ("truth", "prose") for block in part.with_heading()]
    notes, note_blocks = read_notes(prose, source, taken | fact_blocks)
    taken |= fact_blocks | note_blocks
    scoring = [block for part in parts if part.topic in ("scoring", *RULE_TOPICS) for block in part.blocks]
    truth = next((fact.value for fact in facts if fact.name == GROUND_TRUTH), "")
    rubric = replace(
        scheme.rubric,
        path=path,
        title=title,
        facts=tuple(fact for fact in facts if fact.name != GROUND_TRUTH),
        introduction=to_markdown(_blocks_about("intro", parts), source, taken),
        ground_truth=to_markdown(_blocks_about("truth", parts), source, taken) or truth,
        notes=tuple(notes),
        scoring_note=to_markdown(scoring, source, taken),
        sections=tuple(_sections(parts, source, taken)),
        rounds=tuple(read_rounds(_blocks_about("rounds", parts))),
    )
    sums = (*scheme.sums, *_totals_among(title, facts))
    return RubricProposal(rubric, sums, (*repeats, *scheme.doubts), scheme.unplain)


def _totals_among(title: str, facts: list[Fact]) -> Iterator[Sum]:
    stated = [(stated_maximum(f"{fact.name}: {fact.value}"), fact.line) for fact in facts]
    stated += [(each.value, 1) for each in points_in(title) if each.plain and title.endswith(")")]
    return (Sum("total", most, line) for most, line in stated if most)


def _blocks_about(topic: Topic, parts: list[Part]) -> list[Block]:
    """The first heading is left out: it only names the topic."""
    chosen = (part for part in parts if part.topic == topic)
    return [block for place, part in enumerate(chosen) for block in (part.with_heading() if place else part.blocks)]


def _sections(parts: list[Part], source: Sequence[str], taken: set[Block]) -> Iterator[Section]:
    for part in (each for each in parts if each.topic in ("prose", "rounds", "skeleton")):
        if part.heading and (text := to_markdown(part.blocks, source, taken)):
            yield Section(plain(part.title).rstrip(":"), text, part.heading.line)
