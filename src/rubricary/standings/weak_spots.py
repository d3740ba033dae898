"""What to fix next: where the points go."""

import heapq
from collections import defaultdict
from collections.abc import Iterator, Sequence
from decimal import Decimal

from rubricary.model.corpus import Corpus, Grade, Task
from rubricary.model.rubric import Deduction
from rubricary.standings.values import CostlyCriterion, FrequentDeduction, WeakSpots

Scored = Sequence[tuple[Task, Sequence[Grade]]]


def weak_spots(corpus: Corpus, round_name: str | None = None, most: int = 10) -> WeakSpots:
    """Over every scored grade, or over one round's. `most` bounds the criteria and the deductions."""
    scored = [
        (task, [g for g in task.grades if g.score.value is not None and round_name in (None, g.round)])
        for task in corpus.tasks
    ]
    # One score alone does not show that a task fails to tell rounds apart.
    enough = 2 if len({grade.round for _, grades in scored for grade in grades}) > 1 else 1
    tried = [(task, grades) for task, grades in scored if len(grades) >= enough]
    return WeakSpots(
        criteria=tuple(heapq.nlargest(most, _criteria(scored), key=lambda c: (c.lost, -c.possible))),
        deductions=tuple(heapq.nlargest(most, _deductions(scored), key=lambda d: (len(d.grades), d.times))),
        aced=tuple(task.id for task, grades in tried if all(g.score.value == task.rubric.max for g in grades)),
        failed=tuple(task.id for task, grades in tried if all(map(_failed, grades))),
    )


def _failed(grade: Grade) -> bool:
    return grade.score.status == "auto_fail" or (grade.score.value is not None and grade.score.value <= 0)


def _criteria(scored: Scored) -> Iterator[CostlyCriterion]:
    for task, grades in scored:
        sheets = [(grade.round, grade.worksheet.marks) for grade in grades if grade.worksheet]
        for index, criterion in enumerate(task.rubric.criteria):
            awards = {name: award for name, marks in sheets if (award := marks[index].award) is not None}
            if rounds := tuple(name for name, award in awards.items() if award < criterion.points):
                possible = criterion.points * len(awards)
                yield CostlyCriterion(task.id, criterion, possible - sum(awards.values()), possible, rounds)


def _deductions(scored: Scored) -> Iterator[FrequentDeduction]:
    first: dict[str, Deduction] = {}
    times: dict[str, int] = defaultdict(int)
    costs: dict[str, Decimal] = defaultdict(Decimal)
    places: dict[str, list[tuple[str, str]]] = defaultdict(list)
    for task, grades in scored:
        for grade in grades:
            for index, ruling in enumerate(grade.worksheet.rulings if grade.worksheet else ()):
                if ruling.times:
                    rule = task.rubric.deductions[index]
                    wording = f"{rule.kind} {float(rule.points or 0)} {rule.text.casefold().rstrip('.')}"
                    first.setdefault(wording, rule)
                    times[wording] += ruling.times
                    costs[wording] += grade.score.costs[index]
                    places[wording].append((task.id, grade.round))
    for wording, rule in first.items():
        cost = costs[wording] if rule.kind == "points" else None
        yield FrequentDeduction(rule, times[wording], cost, tuple(places[wording]))
