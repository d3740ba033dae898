"""The tool's own figures beside ours, and why they differ where they do."""

from collections.abc import Iterator
from statistics import fmean

from rubricary.importing.values import Batch, Case, Run

# Marks are written with six decimals.
_SAME_WITHIN = 1e-5


def round_report(batch: Batch) -> Iterator[str]:
    cases = {case.id: case for case in batch.cases}
    graded = [(cases[task], [run for run in runs if run.is_graded]) for task, runs in batch.runs.items()]
    graded = [(case, runs) for case, runs in graded if runs]
    rows = [(each, _ours(graded, each.item)) for each in batch.figures]
    differs = any(ours is None or abs(ours - figure.value) > _SAME_WITHIN for figure, ours in rows)
    table = [("", batch.tool, "Rubricary"), *((each.name, _shown(each.value), _shown(ours)) for each, ours in rows)]
    # Where a tool reports each criterion by itself, only we have a whole score.
    if all(each.item for each in batch.figures) and (not rows or any(len(case.items) > 1 for case in batch.cases)):
        table.append(("share of all points", "none", _shown(_ours(graded))))
    width = max(len(row[0]) for row in table)
    yield from (f"{name:{width}}  {theirs:>11}  {ours:>11}" for name, theirs, ours in table)
    if differs:
        yield from batch.differences or (f"{batch.tool}'s figure is not the mean of the file's marks, as ours is.",)
    if batch.left_out:
        listed = ", ".join(batch.left_out[:10]) + ", …" * bool(batch.left_out[10:])
        yield f"Not imported, as criteria vary by sample and these have no marks to tell theirs: {listed}."
    if lacking := len(batch.runs) - len(graded):
        yield f"Tasks with no graded run: {lacking}. The leaderboard ranks rounds on the tasks that all of them scored."


def _shown(mean: float | None) -> str:
    return "none" if mean is None else f"{mean:.4f}"


def _ours(graded: list[tuple[Case, list[Run]]], item: str = "") -> float | None:
    """The mean for one item, or else of whole scores. Runs are averaged within a task first, as on the site."""
    means = []
    for case, runs in graded:
        texts = [item.text for item in case.items]
        if not item:
            means.append(fmean(case.share(run) for run in runs))
        elif item in texts:
            means.append(fmean(run.verdicts[texts.index(item)].points or 0 for run in runs))
    return fmean(means) if means else None
