"""rubric.md, whether it is Markdown or text flattened from a rendered page.

1. `parts` cuts the outline at its headings, real or `implied`. Each part's topic comes from its heading (`sections`),
   or from its lines where they tell otherwise (`misnamed`). `fences` opens the code fences that hold the score.
2. `scheme` reads the score, but for a `skeleton` that repeats it.
   - `rules` takes the deductions, from their lists and from elsewhere (`strays`). What one line says is read by
     `phrases`, `deductions`, `amounts` and `shown`.
   - `tree` nests what is left (`line`, `tables`, `columns`), with each line's possible `points` and `totals`.
   - `sieve`, `arranging`, `grouping` and `doubts` narrow the lines down, and `criteria` makes the values.
3. `title`, `facts`, `notes` and `rounds` take what they know. All the other blocks are kept as prose.
4. `set_wide` adds corpus.yml's deductions, and `identity` gives the keys and the fingerprint.

Throughout, `used` is the blocks that some stage has taken.
"""

from collections.abc import Iterator, Sequence

from rubricary.model.diagnostics import Diagnostic, finding
from rubricary.model.rubric import Deduction, Fact, Rubric, Section
from rubricary.model.settings import Settings
from rubricary.reading.discovery import task_id
from rubricary.reading.inline import plain
from rubricary.reading.outline import Block, outline, unfenced
from rubricary.reading.prose import to_markdown
from rubricary.reading.rubric import identity
from rubricary.reading.rubric.facts import GROUND_TRUTH, read_headed_facts, take_opening_facts
from rubricary.reading.rubric.fences import with_fences_opened
from rubricary.reading.rubric.misnamed import correct_topics
from rubricary.reading.rubric.notes import read_notes
from rubricary.reading.rubric.parts import Part, split_parts
from rubricary.reading.rubric.rounds import read_rounds
from rubricary.reading.rubric.scheme import read_scheme
from rubricary.reading.rubric.sections import RULE_TOPICS, Topic
from rubricary.reading.rubric.set_wide import with_set_wide
from rubricary.reading.rubric.title import take_title


def read_rubric(text: str, path: str, settings: Settings) -> tuple[Rubric, list[Diagnostic]]:
    """The rubric, with corpus.yml's set-wide deductions. After any error it is not `readable`."""
    rubric, diagnostics = _read(text, path, settings)
    if not rubric.criteria and (bare := unfenced(text)) != text:
        bare_rubric, bare_diagnostics = _read(bare, path, settings)
        if bare_rubric.criteria:
            return bare_rubric, bare_diagnostics
    return rubric, diagnostics


def _read(text: str, path: str, settings: Settings, *, may_open_fences: bool = True) -> tuple[Rubric, list[Diagnostic]]:
    source = text.split("\n")
    used: set[Block] = set()
    blocks = outline(text, path)
    title = take_title(blocks, _task_of(path))
    parts = split_parts(blocks)
    correct_topics(parts)
    if may_open_fences and (opened := with_fences_opened(source, parts)) != source:
        return _read("\n".join(opened), path, settings, may_open_fences=False)
    facts = take_opening_facts(parts[0], used)
    scheme = read_scheme(parts, path, source, used)
    facts += read_headed_facts(parts[1:], used)
    notes = tuple(read_notes(_places_for_notes(parts), source, used))
    deductions = with_set_wide(scheme.deductions, settings.deductions)
    diagnostics = [*scheme.diagnostics, *_missing_amounts(deductions, path)]
    rubric = Rubric(
        path,
        title,
        readable=not any(found.severity == "error" for found in diagnostics),
        fingerprint=identity.fingerprint(scheme.criteria, deductions),
        facts=tuple(fact for fact in facts if fact.name != GROUND_TRUTH),
        introduction=to_markdown(_blocks_about("intro", parts), source, used),
        ground_truth=to_markdown(_blocks_about("truth", parts), source, used) or _truth_among(facts),
        notes=notes,
        scoring_note=to_markdown(_scoring_blocks(parts), source, used),
        categories=tuple(scheme.categories),
        criteria=identity.keyed_criteria(scheme.criteria),
        deductions=identity.keyed_deductions(deductions),
        sections=tuple(_sections(parts, source, used)),
        rounds=tuple(read_rounds(_blocks_about("rounds", parts))),
    )
    return rubric, diagnostics


def _task_of(path: str) -> str:
    return task_id(path.split("/")[-2]) if "/" in path else ""


def _truth_among(facts: list[Fact]) -> str:
    return next((fact.value for fact in facts if fact.name == GROUND_TRUTH), "")


def _places_for_notes(parts: list[Part]) -> list[Block]:
    return [block for part in parts if part.topic in ("truth", "prose") for block in part.with_heading()]


def _blocks_about(topic: Topic, parts: list[Part]) -> list[Block]:
    """The first heading is left out: it only names the topic."""
    chosen = [part for part in parts if part.topic == topic]
    if not chosen:
        return []
    return chosen[0].blocks + [block for part in chosen[1:] for block in part.with_heading()]


def _scoring_blocks(parts: list[Part]) -> list[Block]:
    return [block for part in parts if part.topic in ("scoring", *RULE_TOPICS) for block in part.blocks]


def _sections(parts: list[Part], source: Sequence[str], used: set[Block]) -> Iterator[Section]:
    for part in parts:
        if (
            part.topic in ("prose", "rounds", "skeleton")
            and part.heading
            and (text := to_markdown(part.blocks, source, used))
        ):
            yield Section(plain(part.title).rstrip(":"), text, part.heading.line)


def _missing_amounts(rules: list[Deduction], path: str) -> Iterator[Diagnostic]:
    for rule in rules:
        if rule.kind == "points" and rule.points is None:
            fix = "Write it as `- −2 text`, `- text: total capped at 5` or `- automatic fail: text`."
            yield finding("unclear-rubric", path, rule.line, "This deduction has no amount.", fix)
