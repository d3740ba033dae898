"""The results as one document, and that document as JSON."""

import hashlib
import json
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import TypeVar

import msgspec

from rubricary import urls
from rubricary.model.corpus import Corpus, Grade, Task
from rubricary.model.diagnostics import Diagnostic
from rubricary.model.records import (
    AgreementRecord,
    CategoryRecord,
    CriterionRecord,
    DeductionRecord,
    Export,
    GradeRecord,
    OlderRubricRecord,
    PartRecord,
    ProbeRecord,
    StandingRecord,
    TaskRecord,
)
from rubricary.model.rubric import Read, Rubric
from rubricary.model.transcript import Usage
from rubricary.model.value import in_full
from rubricary.privacy import mask
from rubricary.standings.agreement import agreement, shared_answers
from rubricary.standings.facts import domain, marks_by_key
from rubricary.standings.leaderboard import leaderboard
from rubricary.standings.runs import spread
from rubricary.standings.spending import spending, usage_of
from rubricary.standings.values import Leaderboard, Standing

Located = TypeVar("Located", TaskRecord, Diagnostic)
_LEAST_SURE_FIRST: tuple[Read, ...] = ("totalled", "confirmed", "plain")


def document(corpus: Corpus, board: Leaderboard | None = None) -> Export:
    board, agreed = board or leaderboard(corpus), agreement(shared_answers(corpus))
    return Export(
        format=1,
        tasks=tuple(_with_masked_path(task_record(task), corpus) for task in corpus.tasks),
        grades=tuple(grade_record(task, grade) for task in corpus.tasks for grade in task.grades),
        leaderboard=tuple(_standing_record(corpus, board, standing) for standing in board.standings),
        diagnostics=tuple(_with_masked_path(each, corpus) for each in corpus.diagnostics),
        agreement=None if agreed.alpha is None else AgreementRecord(agreed.alpha, agreed.answers, agreed.interval),
    )


def to_json(value: object) -> str:
    return json_file(value).decode()


def json_file(value: object) -> bytes:
    """Any of our values as indented JSON, with each `Decimal` as a number."""
    return msgspec.json.format(msgspec.json.Encoder(decimal_format="number").encode(value), indent=2) + b"\n"


def schema() -> str:
    """The JSON Schema of `to_json(document(...))`."""
    # msgspec describes a `Decimal` as a string, but we write it as a number.
    text = json.dumps(msgspec.json.schema(Export))
    described = json.loads(
        text, object_hook=lambda node: {"type": "number"} if node.get("format") == "decimal" else node
    )
    return json.dumps({"$schema": "https://json-schema.org/draft/2020-12/schema", **described}, indent=2) + "\n"


def task_record(task: Task) -> TaskRecord:
    rubric = task.rubric
    return TaskRecord(
        id=task.id,
        title=rubric.title,
        tier=task.tier,
        domain=domain(task),
        max=_tidy(rubric.max) if rubric.readable else None,
        url=urls.task(task.id),
        path=rubric.path,
        fingerprint=rubric.fingerprint,
        read=rubric.read,
        pass_mark=percentage(rubric.pass_mark),
        digests=_digests(task),
        categories=tuple(CategoryRecord(category.name, _tidy(category.max)) for category in rubric.categories),
        criteria=_criteria(rubric),
        deductions=_deductions(rubric),
        probes=tuple(ProbeRecord(p.id, p.kind, p.status, p.observed, p.at) for p in task.probes),
    )


def grade_record(task: Task, grade: Grade) -> GradeRecord:
    sheet = grade.worksheet if grade.worksheet and grade.worksheet.readable else None
    own = task.rubric_of(grade)
    awards = tuple(_number(mark.award) for mark in sheet.marks) if sheet else None
    if not sheet and grade.score.value is not None:
        awards = tuple(_number(line.mark.award) for line in marks_by_key(task, grade).values())
    rulings = zip(own.deductions, sheet.rulings, strict=True) if sheet else ()
    applied = {rule.key: ruling.times for rule, ruling in rulings if ruling.times}
    older = None
    if grade.rubric:
        older = OlderRubricRecord(own.fingerprint, _criteria(own), _deductions(own), awards, applied)
        # The record's own fields go with the task's rubric, so they keep only the lines that it still has.
        kept = {(line.key, line.points): award for line, award in zip(own.criteria, awards or (), strict=False)}
        awards = awards and tuple(kept.get((line.key, line.points)) for line in task.rubric.criteria)
        applied = {rule.key: applied[rule.key] for rule in task.rubric.deductions if rule.key in applied}
    return GradeRecord(
        task=task.id,
        round=grade.round,
        status=grade.score.status,
        url=urls.grade(task.id, grade.place),
        awards=awards,
        applied=applied,
        earned=_number(grade.score.earned),
        deducted=_number(grade.score.deducted),
        score=_number(grade.score.value),
        stated=_number(grade.worksheet.stated) if grade.worksheet else None,
        rubric=grade.rubric_age.state,
        read=_read(grade),
        marked_against=older,
        max=_tidy(own.max) if own.readable else None,
        basis="runs" if grade.runs else "graders" if grade.parts else "verdict",
        graders=tuple(_part_record(task, each) for each in grade.named),
        runs=tuple(_part_record(task, each) for each in grade.runs),
        passed=None if (passed := task.passed(grade)) is None else float(passed),
        failed=grade.failed,
        usage=usage if (usage := usage_of(grade)) != Usage() else None,
    )


def any_record(task: Task, grade: Grade) -> GradeRecord:
    """Of a round, a run or a grader."""
    return _part_record(task, grade) if grade.run or grade.grader else grade_record(task, grade)


def _part_record(task: Task, grade: Grade) -> PartRecord:
    return PartRecord(
        name=grade.grader or grade.run, path=grade.place, **msgspec.structs.asdict(grade_record(task, grade))
    )


def _read(grade: Grade) -> Read | None:
    """Of a mean, the kind that rests on the least."""
    kinds = {each.worksheet.read for each, _ in grade.counted if each.worksheet}
    return next((kind for kind in _LEAST_SURE_FIRST if kind in kinds), None)


def _criteria(rubric: Rubric) -> tuple[CriterionRecord, ...]:
    return tuple(
        CriterionRecord(c.key, c.category, c.text, _tidy(c.points), _number(c.least), _number(c.weight))
        for c in rubric.criteria
    )


def _deductions(rubric: Rubric) -> tuple[DeductionRecord, ...]:
    return tuple(
        DeductionRecord(d.key, d.text, d.kind, _number(d.points), d.set_wide, d.repeats, _number(d.limit))
        for d in rubric.deductions
    )


def _with_masked_path(record: Located, corpus: Corpus) -> Located:
    return msgspec.structs.replace(record, path=mask(record.path, corpus.settings.redact))


def _standing_record(corpus: Corpus, board: Leaderboard, standing: Standing) -> StandingRecord:
    ends, runs = standing.interval, spread(corpus, standing.round)
    return StandingRecord(
        round=standing.round,
        rank=standing.rank,
        mean=percentage(standing.mean),
        tasks=standing.tasks,
        interval=(round(100 * ends[0], 4), round(100 * ends[1], 4)) if ends else None,
        rank_range=standing.rank_range,
        points=_number(standing.points),
        possible=_number(standing.possible),
        auto_fails=standing.auto_fails,
        model=standing.model,
        pass_rate=percentage(standing.pass_rate),
        pass_tasks=standing.pass_tasks,
        flaky=tuple(each.task.id for each in runs.flaky) if runs else (),
        usage=spending(corpus, board, standing),
        unscored=tuple(
            task.id for task in corpus.tasks if not (grade := task.grade(standing.round)) or grade.score.value is None
        ),
    )


def percentage(share: Fraction | None) -> float | None:
    return None if share is None else float(100 * share)


def guidance(rubric: Rubric) -> list[str]:
    """All that it says of how to mark."""
    return [
        rubric.scoring_note,
        *(category.note for category in rubric.categories),
        *(criterion.guidance for criterion in rubric.criteria),
        *(rule.guidance for rule in rubric.deductions),
    ]


def _digests(task: Task) -> dict[str, str]:
    """Enough to tell which prose was edited between two exports. Spacing, bullets and emphasis do not count."""
    rubric = task.rubric
    parts = {
        "prompt": [task.prompt],
        "facts": [f"{fact.name} {fact.value}" for fact in rubric.facts],
        "ground_truth": [rubric.ground_truth],
        "grader_notes": [note.text for note in rubric.notes],
        "guidance": sorted(guidance(rubric)),
        "other_text": [rubric.introduction, *(section.text for section in rubric.sections)],
    }
    return {name: _digest(" ".join(texts)) for name, texts in parts.items()}


def _digest(markdown: str) -> str:
    tokens = markdown.replace("*", "").replace("`", "").replace("|", " ").split()
    words = " ".join(token for token in tokens if token.strip("-:#•"))
    return hashlib.sha256(words.encode("utf-8", "replace")).hexdigest()[:8]


@lru_cache(maxsize=4096)
def _tidy(points: Decimal) -> Decimal:
    return Decimal(in_full(points)) if points else Decimal(0)


def _number(points: Decimal | None) -> Decimal | None:
    return None if points is None else _tidy(points)
