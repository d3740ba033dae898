"""What the standings come to. A share is a part of the maximum: 1 is full marks, and `None` is never zero."""

from decimal import Decimal
from fractions import Fraction
from typing import Literal

from rubricary.model.corpus import Grade, Task
from rubricary.model.rubric import Criterion, Deduction
from rubricary.model.value import Value
from rubricary.model.worksheet import Mark, Ruling

Outcome = Literal["better", "worse", "unclear", "too-few", "same", "no-common-tasks"]


class Standing(Value, frozen=True):
    """One round. A provisional one has a `reason` instead of a rank.

    `mean`, `interval`, `points` and `possible` are over `tasks` tasks: the common ones, or a provisional round's own.
    The other counts are over the whole corpus. `ungraded` includes the tasks that have no folder for this round.
    `tools_called` counts the transcripts that call an expected tool, out of the `tools_known` where that can be told.
    """

    round: str
    model: str
    tasks: int
    mean: Fraction | None
    interval: tuple[float, float] | None
    points: Decimal | None
    possible: Decimal | None
    scored: int
    auto_fails: int
    ungraded: int
    unreadable: int
    tools_called: int
    tools_known: int
    rank: int | None = None
    rank_range: tuple[int, int] | None = None
    reason: str = ""


class LeftOut(Value, frozen=True):
    """A task that does not count, and the rounds that have no score for it."""

    task: str
    rounds: tuple[str, ...]


class Leaderboard(Value, frozen=True):
    """Ranked rounds come first, best first. `digits` is how many decimals of a percentage tell their means apart."""

    standings: tuple[Standing, ...]
    common: tuple[str, ...]
    left_out: tuple[LeftOut, ...]
    digits: int

    @property
    def ranked(self) -> tuple[Standing, ...]:
        return tuple(standing for standing in self.standings if standing.rank is not None)

    @property
    def provisional(self) -> tuple[Standing, ...]:
        return tuple(standing for standing in self.standings if standing.rank is None)

    def standing(self, round_name: str) -> Standing:
        return next(standing for standing in self.standings if standing.round == round_name)


class Cell(Value, frozen=True):
    mean: Fraction
    tasks: int


class Group(Value, frozen=True):
    """A tier, domain or category, by round. A round with no score has no cell; `name` is empty if none is given."""

    name: str
    cells: dict[str, Cell]


class ModelGroup(Value, frozen=True):
    """`mean` is over the model's ranked `rounds`; `provisional` ones rest on other tasks, so do not count."""

    name: str
    mean: Fraction | None
    rounds: tuple[str, ...]
    provisional: tuple[str, ...]


class Breakdowns(Value, frozen=True):
    """Each round is measured on the same tasks as on the leaderboard. Categories are before deductions."""

    tiers: tuple[Group, ...]
    domains: tuple[Group, ...]
    categories: tuple[Group, ...]
    models: tuple[ModelGroup, ...]


class CostlyCriterion(Value, frozen=True):
    """`lost` of `possible` points, lost in `rounds`."""

    task: str
    criterion: Criterion
    lost: Decimal
    possible: Decimal
    rounds: tuple[str, ...]


class FrequentDeduction(Value, frozen=True):
    """One wording across all rubrics. `grades` is each (task, round) where it applies; a cap or fail has no `cost`."""

    deduction: Deduction
    times: int
    cost: Decimal | None
    grades: tuple[tuple[str, str], ...]


class WeakSpots(Value, frozen=True):
    """What to fix next, worst first. `aced` and `failed` are ids of tasks that tell no rounds apart."""

    criteria: tuple[CostlyCriterion, ...]
    deductions: tuple[FrequentDeduction, ...]
    aced: tuple[str, ...]
    failed: tuple[str, ...]


class PairedTest(Value, frozen=True):
    p: float
    exact: bool


class MarkChange(Value, frozen=True):
    criterion: Criterion
    before: Mark
    after: Mark


class RulingChange(Value, frozen=True):
    deduction: Deduction
    before: Ruling
    after: Ruling


class TaskChange(Value, frozen=True):
    """`change` is a share, and 0 where marks moved but the score did not."""

    task: Task
    before: Grade
    after: Grade
    change: Fraction
    marks: tuple[MarkChange, ...]
    rulings: tuple[RulingChange, ...]


class Comparison(Value, frozen=True):
    """Round `after` against round `before`, on the `tasks` tasks that both scored.

    `changes` has the regressions, worst first; then the gains, best first; then the ties whose marks differ.
    `rubric_differs` is the tasks that the two rounds marked against different rubrics, and `warning` says so.
    """

    before: str
    after: str
    tasks: int
    wins: int
    ties: int
    losses: int
    mean_before: Fraction | None
    mean_after: Fraction | None
    mean_change: Fraction | None
    test: PairedTest | None
    outcome: Outcome
    verdict: str
    changes: tuple[TaskChange, ...]
    left_out: tuple[LeftOut, ...]
    rubric_differs: tuple[str, ...]
    warning: str
