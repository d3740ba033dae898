"""Every score as a whole number of one small unit, so that sums, ties and differences are exact and quick."""

import math
from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction

from rubricary.model.corpus import Corpus
from rubricary.model.value import Value


class ScoreTable(Value, frozen=True):
    """`units[round][task]` out of `full`. A task with no score has no entry."""

    units: dict[str, dict[str, int]]
    full: int

    def mean(self, round_name: str, tasks: Collection[str]) -> Fraction | None:
        units = self.units[round_name]
        return Fraction(sum(units[task] for task in tasks), self.full * len(tasks)) if tasks else None

    def differences(self, before: str, after: str, tasks: Collection[str]) -> list[int]:
        old, new = self.units[before], self.units[after]
        return [new[task] - old[task] for task in tasks]


def score_table(corpus: Corpus) -> ScoreTable:
    shares: dict[tuple[Decimal, Decimal], Fraction] = {}
    cells = []
    for task in corpus.tasks:
        maximum = task.rubric.max
        for grade in task.grades:
            if grade.score.value is not None:
                points = (grade.score.value, maximum)
                if points not in shares:
                    shares[points] = task.share(grade) or Fraction(0)
                cells.append((grade.round, task.id, points))
    full = math.lcm(*(share.denominator for share in shares.values()))
    whole = {points: int(share * full) for points, share in shares.items()}
    units: dict[str, dict[str, int]] = {round_.name: {} for round_ in corpus.rounds}
    for round_name, task_id, points in cells:
        units[round_name][task_id] = whole[points]
    return ScoreTable(units, full)
