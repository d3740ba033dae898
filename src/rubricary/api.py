"""The Python API. `rubricary.load` and what it returns are public; every other module may change."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from msgspec.structs import asdict

from rubricary import export
from rubricary.model.diagnostics import RubricaryError
from rubricary.model.records import Export, GradeRecord, TaskRecord
from rubricary.results import read_corpus, require_publishable
from rubricary.standings.frames import frame

if TYPE_CHECKING:
    import pandas as pd


class Results(Export, frozen=True):
    """The document that `rubricary export` prints, as immutable values with exact `Decimal` points."""

    def task(self, task_id: str) -> TaskRecord:
        """Raises `KeyError` if there is no such task."""
        for task in self.tasks:
            if task.id == task_id:
                return task
        raise KeyError(task_id)

    def grade(self, task_id: str, round_name: str) -> GradeRecord:
        """Raises `KeyError` if the task has no folder for that round."""
        for grade in self.grades:
            if (grade.task, grade.round) == (task_id, round_name):
                return grade
        raise KeyError(f"{task_id}/{round_name}")

    def grades_frame(self) -> "pd.DataFrame":
        """One row a grade, with the columns of the CSV export. A missing score is NaN."""
        return frame(self, "grades")

    def marks_frame(self) -> "pd.DataFrame":
        """One row for each criterion of each grade. A missing award is NaN."""
        return frame(self, "marks")

    def runs_frame(self) -> "pd.DataFrame":
        """One row for each run. A round with no sub-folders is one run, with an empty name."""
        return frame(self, "runs")

    def graders_frame(self) -> "pd.DataFrame":
        """One row for each grader of each run. A verdict's grader is `grade.md`."""
        return frame(self, "graders")

    def __repr__(self) -> str:
        return f"<Results: {len(self.tasks)} tasks, {len(self.leaderboard)} rounds, {len(self.diagnostics)} findings>"


def load(path: str | os.PathLike[str] = "corpus") -> Results:
    """Read and score a corpus, in this process. A bad file becomes one of `diagnostics`.

    Raises `RubricaryError` if there is no corpus there, or if corpus.yml leaves its scoring or redaction in doubt.
    """
    corpus = read_corpus(Path(path).expanduser())
    require_publishable(corpus)
    return Results(**asdict(export.document(corpus)))


__all__ = ["Results", "RubricaryError", "load"]
