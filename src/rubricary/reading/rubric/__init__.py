"""rubric.md, whether it is Markdown or text flattened from a rendered page."""

from collections.abc import Iterator, Sequence
from itertools import takewhile

from msgspec.structs import replace

from rubricary.model.diagnostics import Diagnostic, finding
from rubricary.model.rubric import Deduction, Rubric, Section
from rubricary.model.settings import Settings
from rubricary.reading.discovery import task_id
from rubricary.reading.inline import plain, simplify, stems
from rubricary.reading.outline import Block, outline, unfenced
from rubricary.reading.prose import to_markdown
from rubricary.reading.rubric import identity
from rubricary.reading.rubric.deductions import read_rule
from rubricary.reading.rubric.description import read_facts, read_notes, read_rounds, take_title
from rubricary.reading.rubric.scheme import RULE_TOPICS, Scheme
from rubricary.reading.rubric.sections import Part, split_parts


def read_rubric(text: str, path: str, settings: Settings) -> tuple[Rubric, list[Diagnostic]]:
    """The rubric, with corpus.yml's set-wide deductions. After any error it is not `readable`."""
    rubric, diagnostics = _read(text, path, settings)
    if not rubric.criteria and (bare := unfenced(text)) != text:
        second = _read(bare, path, settings)
        return second if second[0].criteria else (rubric, diagnostics)
    return rubric, diagnostics


def _read(text: str, path: str, settings: Settings) -> tuple[Rubric, list[Diagnostic]]:
    source = text.split("\n")
    blocks = outline(text, path)
    title = take_title(blocks, task_id(path.split("/")[-2]) if "/" in path else "")
    parts = split_parts(blocks)
    used: set[Block] = set()
    facts = list(read_facts(parts[0].blocks, used))
    parts[0].blocks = [block for block in parts[0].blocks if block not in used]
    scheme = Scheme(parts, path, source)
    used |= scheme.used
    # Facts can also stand under a heading of their own, above the ground truth and the scoring.
    for part in takewhile(lambda part: part.topic == "prose", parts[1:]):
        facts += read_facts(part.blocks, used) if _may_hold_facts(part) else ()

    truth = _blocks_of(parts, "truth")
    prose = [block for part in parts if part.topic in ("truth", "prose") for block in _with_heading(part)]
    notes = tuple(read_notes(prose, source, used))
    deductions = _with_set_wide(scheme.deductions, settings)
    diagnostics = [*scheme.diagnostics, *_without_amount(deductions, path)]
    criteria = [
        replace(c, key=key) for c, key in zip(scheme.criteria, identity.criterion_keys(scheme.criteria), strict=True)
    ]
    deductions = [replace(d, key=key) for d, key in zip(deductions, identity.deduction_keys(deductions), strict=True)]
    rubric = Rubric(
        path,
        title,
        readable=not any(found.severity == "error" for found in diagnostics),
        fingerprint=identity.fingerprint(criteria, deductions),
        facts=tuple(fact for fact in facts if fact.name != "Ground truth"),
        introduction=to_markdown(_blocks_of(parts, "intro"), source, used),
        ground_truth=to_markdown(truth, source, used) or next((f.value for f in facts if f.name == "Ground truth"), ""),
        notes=notes,
        scoring_note=to_markdown(_scoring_prose(parts), source, used),
        categories=tuple(scheme.categories),
        criteria=tuple(criteria),
        deductions=tuple(deductions),
        sections=tuple(_sections(parts, source, used)),
        rounds=tuple(read_rounds(_blocks_of(parts, "rounds"))),
    )
    return rubric, diagnostics


def _may_hold_facts(part: Part) -> bool:
    return part.heading is None or not simplify(part.heading.text).startswith(("prompt", "question", "scenario"))


def _with_heading(part: Part) -> list[Block]:
    return [part.heading, *part.blocks] if part.heading else part.blocks


def _blocks_of(parts: list[Part], topic: str) -> list[Block]:
    chosen = [part for part in parts if part.topic == topic]
    return [block for part in chosen for block in (part.blocks if part is chosen[0] else _with_heading(part))]


def _scoring_prose(parts: list[Part]) -> list[Block]:
    return [block for part in parts if part.topic in ("scoring", *RULE_TOPICS) for block in part.blocks]


def _sections(parts: list[Part], source: Sequence[str], used: set[Block]) -> Iterator[Section]:
    for part in parts:
        if part.topic in ("prose", "rounds") and part.heading and (text := to_markdown(part.blocks, source, used)):
            yield Section(plain(part.heading.text).rstrip(":"), text, part.heading.line)


def _with_set_wide(own: list[Deduction], settings: Settings) -> list[Deduction]:
    """Add each set-wide rule, unless the rubric lists it: then the rubric's amount stands, if it gives one."""
    rules = list(own)
    for shared in filter(None, (read_rule(text, 0) for text in settings.deductions)):
        for index, rule in enumerate(own):
            if _is_same_rule(rule, shared):
                known = rule if rule.kind == "fail" or rule.points is not None else replace(shared, line=rule.line)
                rules[index] = replace(known, set_wide=True)
                break
        else:
            rules.append(replace(shared, set_wide=True))
    return rules


def _is_same_rule(rule: Deduction, shared: Deduction) -> bool:
    own, theirs = (
        [stem for stem in stems(simplify(each.text)) if stem not in ("set", "wid")] for each in (rule, shared)
    )
    # The rubric may give only the rule's name, and corpus.yml its definition too.
    is_short_for = bool(own) and (rule.set_wide or len(own) > 1) and theirs[: len(own)] == own
    return (rule.kind == shared.kind or rule.points is None and rule.kind == "points") and (
        own == theirs or is_short_for
    )


def _without_amount(rules: list[Deduction], path: str) -> Iterator[Diagnostic]:
    for rule in rules:
        if rule.kind == "points" and rule.points is None:
            fix = "Write it as `- −2 text`, `- text: total capped at 5` or `- automatic fail: text`."
            yield finding("unclear-rubric", path, rule.line, "This deduction has no amount.", fix)
