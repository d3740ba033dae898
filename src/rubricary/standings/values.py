"""What the standings come to. A share is a part of the maximum: 1 is full marks, and `None` is never zero."""

from decimal import Decimal
from fractions import Fraction
from typing import Literal

from msgspec.structs import replace

from rubricary.model.corpus import Grade, Task
from rubricary.model.rubric import Criterion, Deduction
from rubricary.model.value import Value
from rubricary.standings.facts import Marked, Ruled, marks_by_key, rulings_by_key

Outcome = Literal["better", "worse", "unclear", "unsettled", "too-few", "same", "no-common-tasks"]
# The most that the tasks left out could do to a lead.
Risk = Literal["none", "erase", "reverse"]
_OPPOSITES: dict[Outcome, Outcome] = {"better": "worse", "worse": "better"}


class Standing(Value, frozen=True):
    """One round. A provisional one has a `reason` instead of a rank.

    `mean`, `interval`, `points` and `possible` are over `tasks` tasks: the common ones, or a provisional round's own.
    The other counts are over the whole corpus, and `auto_fails` counts runs. `missing` is the tasks with no folder.
    `tools_called` counts the transcripts that call an expected tool, out of the `tools_known` where that can be told.
    `pass_rate` is over the `pass_tasks` of the `tasks` that have a pass mark.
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
    missing: int
    ungraded: int
    failed: int
    unreadable: int
    tools_called: int
    tools_known: int
    pass_rate: Fraction | None
    pass_tasks: int
    rank: int | None = None
    rank_range: tuple[int, int] | None = None
    reason: str = ""


class LeftOut(Value, frozen=True):
    """A task that does not count, and the rounds that have no score for it."""

    task: str
    rounds: tuple[str, ...]


class PairedTest(Value, frozen=True):
    p: float
    exact: bool


class Tally(Value, frozen=True):
    """Round `after` against round `before`, on `tasks` tasks that both scored."""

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

    @property
    def changed(self) -> int:
        return self.wins + self.losses

    @property
    def leader_first(self) -> tuple[str, str]:
        return (self.after, self.before) if (self.mean_change or 0) > 0 else (self.before, self.after)

    def flipped(self) -> "Tally":
        return replace(
            self,
            before=self.after,
            after=self.before,
            wins=self.losses,
            losses=self.wins,
            mean_before=self.mean_after,
            mean_after=self.mean_before,
            mean_change=self.mean_change and -self.mean_change,
        )


class Verdict(Value, frozen=True):
    """It rests on `judged`, which leaves out `left_out` of the corpus's tasks. `shared` has all that both scored.

    `p` is corrected for the number of `pairs` tested together. A lead is `unsettled` if it is beyond chance on the
    judged tasks, but the others could take it away. So could the runs with no score, if either round `lacks_runs`.
    """

    judged: Tally
    shared: Tally
    p: float
    pairs: int
    left_out: int
    risk: Risk
    outcome: Outcome
    lacks_runs: bool = False

    @property
    def is_loose_tie(self) -> bool:
        """Level on the judged tasks, but perhaps not on the whole corpus."""
        has_gaps = self.shared.tasks < self.judged.tasks + self.left_out
        return not self.judged.mean_change and (has_gaps or bool(self.shared.mean_change))

    def flipped(self) -> "Verdict":
        outcome = _OPPOSITES.get(self.outcome, self.outcome)
        return replace(self, judged=self.judged.flipped(), shared=self.shared.flipped(), outcome=outcome)


class Leaderboard(Value, frozen=True):
    """Ranked rounds come first, best first. `digits` is how many decimals of a percentage tell their means apart."""

    standings: tuple[Standing, ...]
    common: tuple[str, ...]
    left_out: tuple[LeftOut, ...]
    digits: int
    verdicts: dict[tuple[str, str], Verdict]

    @property
    def ranked(self) -> tuple[Standing, ...]:
        return tuple(standing for standing in self.standings if standing.rank is not None)

    @property
    def provisional(self) -> tuple[Standing, ...]:
        return tuple(standing for standing in self.standings if standing.rank is None)

    def standing(self, round_name: str) -> Standing:
        return next(standing for standing in self.standings if standing.round == round_name)

    def verdict(self, before: str, after: str) -> Verdict:
        return self.verdicts.get((before, after)) or self.verdicts[after, before].flipped()


class Cell(Value, frozen=True):
    """`fails` of the `tasks` tasks are automatic fails."""

    mean: Fraction
    tasks: int
    fails: int = 0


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
    """`lost` of `possible` points, lost in `rounds`. It `is_current` unless only an older rubric has it."""

    task: str
    criterion: Criterion
    lost: Decimal
    possible: Decimal
    rounds: tuple[str, ...]
    is_current: bool


class FrequentDeduction(Value, frozen=True):
    """One wording across all rubrics. `grades` is each (task, round) that has it; a cap or fail has no `cost`."""

    deduction: Deduction
    times: Decimal
    cost: Decimal | None
    grades: tuple[tuple[str, str], ...]


class WeakSpots(Value, frozen=True):
    """What to fix next, worst first. `aced` and `failed` are ids of tasks on which every round does so.

    In `aced_so_far` and `failed_so_far`, every score is so, but some rounds have none. `has_means` is whether any
    score is of several runs or graders.
    """

    criteria: tuple[CostlyCriterion, ...]
    deductions: tuple[FrequentDeduction, ...]
    aced: tuple[str, ...]
    failed: tuple[str, ...]
    aced_so_far: tuple[LeftOut, ...]
    failed_so_far: tuple[LeftOut, ...]
    has_means: bool


class MarkChange(Value, frozen=True):
    """`criterion` is the later side's. A side is `None` where its grade's rubric has no such line."""

    criterion: Criterion
    before: Marked | None
    after: Marked | None


class RulingChange(Value, frozen=True):
    """As `MarkChange`, for a deduction."""

    deduction: Deduction
    before: Ruled | None
    after: Ruled | None

    @property
    def repriced(self) -> bool:
        rules = (side.deduction for side in (self.before, self.after) if side)
        return len({(rule.kind, rule.points, rule.limit) for rule in rules}) > 1


class TaskChange(Value, frozen=True):
    """`change` is a share, and 0 where marks moved but the score did not."""

    task: Task
    before: Grade
    after: Grade
    change: Fraction

    @property
    def marks(self) -> list[MarkChange]:
        old, new = marks_by_key(self.task, self.before), marks_by_key(self.task, self.after)
        sides = ((line.criterion, old.get(key), new.get(key)) for key, line in (old | new).items())
        return [MarkChange(criterion, a, b) for criterion, a, b in sides if _award(a) != _award(b)]

    @property
    def rulings(self) -> list[RulingChange]:
        old, new = rulings_by_key(self.task, self.before), rulings_by_key(self.task, self.after)
        sides = ((line.deduction, old.get(key), new.get(key)) for key, line in (old | new).items())
        return [RulingChange(rule, a, b) for rule, a, b in sides if _effect(a) != _effect(b)]

    @property
    def points(self) -> Decimal | None:
        """The change in points, unless the two grades have different maxima."""
        old, new = self.before.score.value, self.after.score.value
        alike = self.task.rubric_of(self.before).max == self.task.rubric_of(self.after).max
        return new - old if alike and old is not None and new is not None else None


class Comparison(Tally, frozen=True):
    """On all the tasks that both rounds scored.

    `changes` has the regressions, worst first; then the gains, best first; then the ties whose marks differ.
    `rubric_differs` is the tasks that the two rounds marked against different rubrics, and `warning` says so.
    """

    changes: tuple[TaskChange, ...]
    left_out: tuple[LeftOut, ...]
    rubric_differs: tuple[str, ...]
    warning: str


def _award(line: Marked | None) -> object:
    return line and (line.mark.award, line.criterion.points)


def _effect(line: Ruled | None) -> object:
    """A deduction that does not apply has none, whether or not the rubric has it."""
    return (line.times, line.deduction.kind, line.deduction.points, line.cost) if line and line.times else None
