"""What the argument of `rubricary link` names: a task, a grade, a line of either, or a file."""

import os
import posixpath
import re
from collections.abc import Callable, Sequence
from pathlib import Path

from msgspec.structs import replace

from rubricary import urls
from rubricary.citing.snippets import KINDS
from rubricary.model.corpus import Corpus, Grade, Task
from rubricary.model.diagnostics import RubricaryError
from rubricary.model.rubric import Criterion, Deduction
from rubricary.model.value import Value
from rubricary.reading.identity import wording
from rubricary.reading.inline import plain
from rubricary.review.names import choose

# The address of a path in the corpus, if it is published.
AddressOf = Callable[[str], str | None]

_WITH_LINE = re.compile(r"(.+?)(?::(\d{1,9})(?::\d*)?)?")


class Target(Value, frozen=True):
    """`rest` is the address from the grade's or task's page; with no task, from the site's root. `part` names that."""

    task: Task | None
    grade: Grade | None = None
    key: str = ""
    rest: str = ""
    part: str = ""


def find(corpus: Corpus, argument: str, address_of: AddressOf, criterion: str = "", deduction: str = "") -> Target:
    """`argument` is `TASK[/ROUND[/RUN][/grade-NAME]]` or `PATH[:LINE]`, with or without `#LINE_OF_THE_RUBRIC`."""
    names = {task.id for task in corpus.tasks} | {f"{t.id}/{place}" for t in corpus.tasks for place in t.places}
    # A name may hold a `#` of its own.
    if "#" in argument and argument not in names and _in_corpus(corpus, argument) is None:
        argument, anchor = argument.rsplit("#", 1)
        criterion = criterion or anchor
    at_path = None if argument in names else _at_path(corpus, argument, address_of)
    target = at_path or _by_name(corpus, argument)
    if not (criterion or deduction):
        return target
    if target.task is None:
        raise RubricaryError(f"{argument} is neither a task nor a grade, so it has no criteria or deductions.")
    return Target(target.task, target.grade, _key(target.task, target.grade, criterion, deduction))


def _by_name(corpus: Corpus, name: str) -> Target:
    tasks = {task.id: task for task in corpus.tasks}
    former = {old: tasks[new] for new, olds in corpus.settings.former_ids.items() if new in tasks for old in olds}
    task_name, _, round_name = name.strip("/").partition("/")
    if re.search(r"\.[a-z]+(?::|$)", name) and task_name not in {*tasks, *former}:
        raise RubricaryError(f"There is no file {name} in the corpus at {corpus.root}.")
    task = tasks.get(task_name) or former.get(task_name) or tasks[choose(task_name, tasks, "task", "The corpus")]
    grades = task.places
    return Target(task, grades[choose(round_name, grades, "round", task.id)] if round_name else None)


def _in_corpus(corpus: Corpus, typed: str) -> str | None:
    """A path from here or from the corpus's folder, as the path in the corpus of something that exists."""
    root = corpus.root.resolve()
    for start in (Path.cwd(), root):
        path = Path(os.path.realpath(start / typed))
        if typed and path.is_relative_to(root) and os.path.exists(path):  # noqa: PTH110  (a long name is no error)
            return path.relative_to(root).as_posix()
    return None


def _at_path(corpus: Corpus, typed: str, address_of: AddressOf) -> Target | None:
    path, line = _in_corpus(corpus, typed), 0
    if path is None and (found := _WITH_LINE.fullmatch(typed)):
        path, line = _in_corpus(corpus, found[1]), int(found[2] or 0)
    if path is None:
        return None
    folder, name = posixpath.split(path)
    # A reading is shown on the page of its folder.
    url = address_of(path) or (address_of(folder) if name.lower().startswith(("grade", "rubric")) else None)
    if url is None:
        raise RubricaryError(f"{typed} is not on the site: it is withheld, or nothing in the corpus links to it.")
    task = next((task for task in corpus.tasks if url.startswith(urls.task(task.id))), None)
    if task is None:
        return Target(None, rest=url, part="The corpus" if path == "." else path)
    deepest_first = reversed(task.places.values())
    grade = next((grade for grade in deepest_first if url.startswith(urls.grade(task.id, grade.place))), None)
    target = Target(
        task, grade, rest=url.removeprefix(urls.grade(task.id, grade.place) if grade else urls.task(task.id))
    )
    if grade and target.rest.endswith("transcript/"):
        anchor, place = (f"#{urls.line_anchor(line)}", f", line {line}") if line else ("", "")
        return replace(target, rest=target.rest + anchor, part=f"transcript{place}")
    return replace(target, key=_keys_by_line(task, grade, path).get(line, "") if line else "")


def _keys_by_line(task: Task, grade: Grade | None, path: str) -> dict[int, str]:
    rubric, sheet = task.rubric_of(grade), grade.worksheet if grade else None
    if sheet and sheet.path == path:
        lines = [*(mark.line for mark in sheet.marks), *(ruling.line for ruling in sheet.rulings)]
    elif rubric.path == path:
        lines = [*(c.line for c in rubric.criteria), *(0 if rule.set_wide else rule.line for rule in rubric.deductions)]
    else:
        return {}
    return {number: each.key for number, each in zip(lines, rubric.lines, strict=False)}


def _key(task: Task, grade: Grade | None, criterion: str, deduction: str) -> str:
    """What fits no criterion may name a deduction."""
    rubric, wanted = task.rubric_of(grade), deduction or criterion
    criteria = () if deduction else rubric.criteria
    keys = [*(each.key for each in criteria), *(rule.key for rule in rubric.deductions)]
    # A line answers to every key that it has had, as its anchor does.
    today = dict(task.former_keys)
    if same := [key for key in keys if today.get(key, key) == today.get(wanted, wanted)]:
        return wanted if wanted in same else same[0]
    numbered = criteria or rubric.deductions
    if wanted.isdecimal() and len(wanted) < 10 and 1 <= int(wanted) <= len(numbered):
        return numbered[int(wanted) - 1].key
    slug = "-".join(wording(wanted).split())
    reworded = {now for was, now in task.former_keys if slug and (slug in was or slug in now)}
    matches = _fitting(wanted, criteria) or _fitting(wanted, rubric.deductions)
    matches = matches or [key for key in keys if today.get(key, key) in reworded]
    rulings = zip(rubric.deductions, grade.worksheet.rulings if grade and grade.worksheet else (), strict=False)
    # Of several deductions that fit, the one in dispute is the one that was applied.
    matches = [rule.key for rule, ruling in rulings if ruling.times and rule.key in matches] or matches
    if len(matches) > 1:
        raise RubricaryError(f"{wanted!r} fits several lines of {task.id}'s rubric. Choose: {', '.join(matches)}.")
    owner = f"The older rubric of {task.id}/{grade.place}" if grade and grade.rubric else task.id
    return matches[0] if matches else choose(wanted, keys, "deduction" if deduction else "criterion", owner)


def _fitting(wanted: str, lines: Sequence[Criterion | Deduction]) -> list[str]:
    def names(line: Criterion | Deduction) -> str:
        kind = KINDS[line.kind] if isinstance(line, Deduction) else ""
        return f"{line.key} {plain(line.text)} {kind} {'auto-fail' if kind == KINDS['fail'] else ''}".casefold()

    return [line.key for line in lines if wanted.casefold() in names(line)]
