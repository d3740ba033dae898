"""One round against another, task by task."""

from fractions import Fraction
from itertools import combinations, pairwise

from msgspec.structs import asdict

from rubricary.model.corpus import Corpus, Grade, Task
from rubricary.model.english import count
from rubricary.standings.table import ScoreTable, score_table
from rubricary.standings.values import Comparison, Leaderboard, LeftOut, TaskChange
from rubricary.standings.verdicts import Pair, tally


def compare(corpus: Corpus, before: str, after: str, table: ScoreTable | None = None) -> Comparison:
    table = table or score_table(corpus)
    old, new = table.units[before], table.units[after]
    changes, left_out, rubric_differs = [], [], []
    for task in corpus.tasks:
        first, second = task.grade(before), task.grade(after)
        if first and second and task.id in old and task.id in new:
            step = new[task.id] - old[task.id]
            change = TaskChange(task, first, second, Fraction(step, table.full))
            if step or change.marks or change.rulings:
                changes.append((step, change))
            if _rubrics_differ(task, first, second):
                rubric_differs.append(task.id)
        else:
            unscored = (name for name in dict.fromkeys((before, after)) if task.id not in table.units[name])
            left_out.append(LeftOut(task.id, tuple(unscored)))
    changes.sort(key=lambda item: (item[0] >= 0, -abs(item[0])))
    return Comparison(
        **asdict(tally(table, before, after, table.scored_in_both(before, after))),
        changes=tuple(change for _, change in changes),
        left_out=tuple(left_out),
        rubric_differs=tuple(rubric_differs),
        warning=_rubric_warning(before, after, len(rubric_differs)),
    )


def task_change(task: Task, before: Grade, after: Grade) -> TaskChange | None:
    """How one task's grade moved between two rounds, or `None` unless both are scored."""
    old, new = task.share(before), task.share(after)
    return None if old is None or new is None else TaskChange(task, before, after, new - old)


def published_pairs(corpus: Corpus, board: Leaderboard) -> list[Pair]:
    """The comparisons that get a page: all while rounds are few, and after that a number linear in the rounds."""
    names = [round_.name for round_ in corpus.rounds]
    wanted = corpus.settings.compare
    baseline = wanted.baseline if wanted.baseline in names else next(iter(names), "")
    top = {standing.round for standing in board.ranked[:2]}
    pairs = [
        *combinations((name for name in names if name in top), 2),
        *(combinations(names, 2) if len(names) <= wanted.all_pairs_up_to else pairwise(names)),
        *((baseline, name) for name in names),
        *((pair[0], pair[1]) for pair in wanted.pairs if len(pair) == 2),
    ]
    place = {name: index for index, name in enumerate(names)}
    known = {(a, b) for a, b in pairs if a != b and a in place and b in place}
    return sorted(known, key=lambda pair: (place[pair[0]], place[pair[1]]))


def _rubrics_differ(task: Task, before: Grade, after: Grade) -> bool:
    first, second = before.rubric_age.fingerprint, after.rubric_age.fingerprint
    recorded = bool(first and second) and first != second
    return recorded or task.rubric_of(before).fingerprint != task.rubric_of(after).fingerprint


def _rubric_warning(before: str, after: str, tasks: int) -> str:
    if not tasks:
        return ""
    return (
        f"{before} and {after} were marked against different rubrics on {count(tasks, 'task')}, "
        "so a change there may come from the rubric and not from the answers."
    )
