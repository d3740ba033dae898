#!/usr/bin/env python3
"""Compare how labelled corpora are read with their keys. With no arguments, measure all of tests/teams."""

import argparse
import json
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any, Literal, NamedTuple, get_args

import rubricary
from rubricary.model.records import GradeRecord, TaskRecord

TEAMS = Path(__file__).resolve().parent.parent / "tests" / "teams"

Label = dict[str, Any]
Outcome = Literal["exact", "total not found", "refused", "wrong", "rubric right", "rubric wrong"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)

_FILE_START = re.compile(r"^==> (\S+) <==\n", re.MULTILINE)


class Finding(NamedTuple):
    """`name` is a task, or a task and a round: `e01/v2`."""

    name: str
    outcome: Outcome


def unpack(team: Path, folder: Path) -> None:
    """A team is one text file, in which `==> path <==` starts each file of its corpus, and its key.json."""
    _, *parts = _FILE_START.split(team.read_text(encoding="utf-8"))
    for name, text in zip(parts[::2], parts[1::2], strict=True):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")


def measure(team: Path) -> list[Finding]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        unpack(team, folder)
        key = json.loads((folder / "key.json").read_text(encoding="utf-8"), parse_float=Decimal)
        return list(compare(rubricary.load(folder / "corpus"), key))


def compare(results: rubricary.Results, key: Label) -> Iterator[Finding]:
    for task, label in key["rubrics"].items():
        yield Finding(task, "rubric right" if _is_right(results.task(task), label) else "rubric wrong")
    for name, label in key["grades"].items():
        yield Finding(name, _outcome(results.grade(*name.split("/")), label))


def _is_right(task: TaskRecord, label: Label) -> bool:
    return (
        [criterion.points for criterion in task.criteria] == label["criteria"]
        and [rule.points for rule in task.deductions if rule.kind == "points"] == label["deductions"]
        and [_letters(category.name) for category in task.categories] == list(map(_letters, label["categories"]))
    )


def _letters(name: str) -> str:
    return "".join(filter(str.isalpha, name.lower().replace("&", "and")))


def _outcome(grade: GradeRecord, label: Label) -> Outcome:
    """A right score is still wrong if its parts are, or if the grader's slip goes unreported."""
    if grade.score is None:
        return "refused" if grade.status == "unreadable" else "wrong"
    if label["auto_fail"] or grade.status == "auto_fail":
        return "exact" if label["auto_fail"] and grade.status == "auto_fail" else "wrong"
    if (grade.score, list(grade.awards), grade.deducted) != (label["score"], label["awards"], label["deducted"]):
        return "wrong"
    if grade.stated == label["stated"]:
        return "exact"
    hides_a_slip = label["stated"] not in (None, label["score"]) and grade.stated in (None, grade.score)
    return "wrong" if hides_a_slip else "total not found"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("teams", nargs="*", type=Path, default=sorted(TEAMS.glob("*.txt")))
    counts: Counter[Outcome] = Counter()
    for team in parser.parse_args().teams:
        for name, outcome in measure(team):
            counts[outcome] += 1
            if outcome not in ("exact", "rubric right"):
                print(f"{team.stem} {name}: {outcome}")
    print(", ".join(f"{outcome}: {counts[outcome]}" for outcome in OUTCOMES))
    return 1 if counts["wrong"] or counts["rubric wrong"] else 0


if __name__ == "__main__":
    sys.exit(main())
