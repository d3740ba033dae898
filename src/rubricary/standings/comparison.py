"""One round against another, task by task."""

from fractions import Fraction
from itertools import combinations, pairwise

from rubricary.model.corpus import Corpus, Grade, Task
from rubricary.standings.figures import count, p_value, percentage_points
from rubricary.standings.significance import ALPHA, FEWEST_CHANGES, sign_flip
from rubricary.standings.table import ScoreTable, score_table
from rubricary.standings.values import Comparison, LeftOut, MarkChange, Outcome, PairedTest, RulingChange, TaskChange


def compare(corpus: Corpus, before: str, after: str, table: ScoreTable | None = None) -> Comparison:
    table = table or score_table(corpus)
    old, new = table.units[before], table.units[after]
    common = [task_id for task_id in old if task_id in new]
    differences = table.differences(before, after, common)
    wins, losses = sum(d > 0 for d in differences), sum(d < 0 for d in differences)
    mean_change = Fraction(sum(differences), table.full * len(common)) if common else None
    test = sign_flip(differences) if common else None
    outcome, verdict = _verdict(before, after, wins + losses, mean_change, test)

    changes, left_out, rubric_differs = [], [], []
    for task in corpus.tasks:
        first, second = task.grade(before), task.grade(after)
        if first and second and task.id in old and task.id in new:
            step = new[task.id] - old[task.id]
            marks, rulings = _changed_marks(task, first, second)
            if step or marks or rulings:
                changes.append((step, TaskChange(task, first, second, Fraction(step, table.full), marks, rulings)))
            if _rubrics_differ(first, second):
                rubric_differs.append(task.id)
        else:
            unscored = (name for name in dict.fromkeys((before, after)) if task.id not in table.units[name])
            left_out.append(LeftOut(task.id, tuple(unscored)))
    changes.sort(key=lambda item: (item[0] >= 0, -abs(item[0])))
    return Comparison(
        before=before,
        after=after,
        tasks=len(common),
        wins=wins,
        ties=len(common) - wins - losses,
        losses=losses,
        mean_before=table.mean(before, common),
        mean_after=table.mean(after, common),
        mean_change=mean_change,
        test=test,
        outcome=outcome,
        verdict=verdict,
        changes=tuple(change for _, change in changes),
        left_out=tuple(left_out),
        rubric_differs=tuple(rubric_differs),
        warning=_rubric_warning(before, after, len(rubric_differs)),
    )


def task_change(task: Task, before: Grade, after: Grade) -> TaskChange | None:
    """How one task's grade moved between two rounds, or `None` unless both are scored."""
    old, new = task.share(before), task.share(after)
    if old is None or new is None:
        return None
    return TaskChange(task, before, after, new - old, *_changed_marks(task, before, after))


def published_pairs(corpus: Corpus) -> list[tuple[str, str]]:
    """The comparisons that get a page: all while rounds are few, and after that a number linear in the rounds."""
    names = [round_.name for round_ in corpus.rounds]
    wanted = corpus.settings.compare
    baseline = wanted.baseline if wanted.baseline in names else next(iter(names), "")
    pairs = [
        *(combinations(names, 2) if len(names) <= wanted.all_pairs_up_to else pairwise(names)),
        *((baseline, name) for name in names),
        *((pair[0], pair[1]) for pair in wanted.pairs if len(pair) == 2),
    ]
    place = {name: index for index, name in enumerate(names)}
    known = {(a, b) for a, b in pairs if a != b and a in place and b in place}
    return sorted(known, key=lambda pair: (place[pair[0]], place[pair[1]]))


def _changed_marks(task: Task, before: Grade, after: Grade) -> tuple[tuple[MarkChange, ...], tuple[RulingChange, ...]]:
    old, new = before.worksheet, after.worksheet
    if not old or not new:
        return (), ()
    marks = zip(task.rubric.criteria, old.marks, new.marks, strict=True)
    rulings = zip(task.rubric.deductions, old.rulings, new.rulings, strict=True)
    return (
        tuple(MarkChange(criterion, a, b) for criterion, a, b in marks if a.award != b.award),
        tuple(RulingChange(rule, a, b) for rule, a, b in rulings if a.times != b.times),
    )


def _rubrics_differ(before: Grade, after: Grade) -> bool:
    first, second = before.rubric_age.fingerprint, after.rubric_age.fingerprint
    return bool(first and second) and first != second


def _rubric_warning(before: str, after: str, tasks: int) -> str:
    if not tasks:
        return ""
    return (
        f"{before} and {after} were marked against different rubrics on {count(tasks, 'task')}, "
        "so a change there may come from the rubric and not from the answers."
    )


def _verdict(
    before: str, after: str, changed: int, mean_change: Fraction | None, test: PairedTest | None
) -> tuple[Outcome, str]:
    if mean_change is None or test is None:
        return "no-common-tasks", f"No task is scored in both {before} and {after}, so there is nothing to compare."
    if not changed:
        return "same", f"{before} and {after} score the same on every task: too few changed tasks to tell them apart."
    moved = f"{percentage_points(mean_change)} percentage points"
    if changed < FEWEST_CHANGES:
        return "too-few", (
            f"The mean moved by {moved}, but there are too few changed tasks to tell whether {after} differs from "
            f"{before}: {changed} changed, and the test needs {FEWEST_CHANGES}."
        )
    p = p_value(test.p) + ("" if test.exact else ", approximate")
    if test.p >= ALPHA:
        return "unclear", f"{after} cannot be told apart from {before}: a change of {moved} could be chance ({p})."
    outcome: Outcome = "better" if mean_change > 0 else "worse"
    return outcome, f"{after} is {outcome} than {before}: a change of {moved} is unlikely to be chance ({p})."
