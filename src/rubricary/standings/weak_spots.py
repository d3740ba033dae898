"""What to fix next: where the points go."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from rubricary.model.corpus import Corpus, Grade, Task
from rubricary.model.rubric import Deduction
from rubricary.standings.facts import marks_by_key, rulings_by_key
from rubricary.standings.values import CostlyCriterion, FrequentDeduction, LeftOut, WeakSpots

_MOST_LISTED = 10

Scored = Sequence[tuple[Task, Sequence[Grade]]]


def weak_spots(corpus: Corpus, round_name: str | None = None) -> WeakSpots:
    """Over every scored grade, or over one round's."""
    scored = [
        (task, [g for g in task.grades if g.score.value is not None and round_name in (None, g.round)])
        for task in corpus.tasks
    ]
    # One score alone does not show that a task fails to tell rounds apart.
    enough = 2 if len({grade.round for _, grades in scored for grade in grades}) > 1 else 1
    tried = [(task, grades) for task, grades in scored if len(grades) >= enough]
    names = [round_name] if round_name else [round_.name for round_ in corpus.rounds]
    aced = [_gap(task, grades, names) for task, grades in tried if all(_aced(task, grade) for grade in grades)]
    failed = [_gap(task, grades, names) for task, grades in tried if all(map(_failed, grades))]
    return WeakSpots(
        criteria=tuple(heapq.nlargest(_MOST_LISTED, _criteria(scored), key=lambda c: (c.lost, -c.possible))),
        deductions=tuple(heapq.nlargest(_MOST_LISTED, _deductions(scored), key=lambda d: (d.times, len(d.grades)))),
        aced=tuple(gap.task for gap in aced if not gap.rounds),
        failed=tuple(gap.task for gap in failed if not gap.rounds),
        aced_so_far=tuple(gap for gap in aced if gap.rounds),
        failed_so_far=tuple(gap for gap in failed if gap.rounds),
        has_means=any(len(grade.parts) > 1 for _, grades in scored for grade in grades),
    )


def _gap(task: Task, grades: Sequence[Grade], names: Sequence[str]) -> LeftOut:
    scored = {grade.round for grade in grades}
    return LeftOut(task.id, tuple(name for name in names if name not in scored))


def _aced(task: Task, grade: Grade) -> bool:
    return grade.score.status == "graded" and grade.score.value == task.rubric_of(grade).max


def _failed(grade: Grade) -> bool:
    return grade.score.status == "auto_fail" or (grade.score.value is not None and grade.score.value <= 0)


def _criteria(scored: Scored) -> Iterator[CostlyCriterion]:
    for task, grades in scored:
        # By key: the points lost in each round, and the points on offer in all.
        losses: dict[str, dict[str, Decimal]] = defaultdict(dict)
        possible: dict[str, Decimal] = defaultdict(Decimal)
        criteria = {}
        for grade in grades:
            for key, line in marks_by_key(task, grade).items():
                if (award := line.mark.award) is not None:
                    criteria[key] = line.criterion
                    possible[key] += line.criterion.worth
                    if award < line.criterion.points:
                        losses[key][grade.round] = line.criterion.worth - line.criterion.earned(award)
        current = {criterion.key for criterion in task.rubric.criteria}
        for key, criterion in criteria.items():
            if lost := losses[key]:
                total = sum(lost.values(), Decimal(0))
                yield CostlyCriterion(task.id, criterion, total, possible[key], tuple(lost), key in current)


def _deductions(scored: Scored) -> Iterator[FrequentDeduction]:
    first: dict[str, Deduction] = {}
    times: dict[str, Decimal] = defaultdict(Decimal)
    costs: dict[str, Decimal] = defaultdict(Decimal)
    places: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for task, grades in scored:
        for grade in grades:
            for ruled in rulings_by_key(task, grade).values():
                if ruled.times:
                    rule = ruled.deduction
                    wording = f"{rule.kind} {float(rule.points or 0)} {rule.text.casefold().rstrip('.')}"
                    first.setdefault(wording, rule)
                    times[wording] += ruled.times
                    costs[wording] += ruled.cost
                    places[wording].append((task.id, grade.round))
    for wording, rule in first.items():
        cost = costs[wording] if rule.kind == "points" else None
        yield FrequentDeduction(rule, times[wording], cost, tuple(places[wording]))
