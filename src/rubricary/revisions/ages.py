"""Which rubric each grade was made against: by the fingerprint in its worksheet, or else by git's history."""

from collections.abc import Sequence

from msgspec.structs import replace

from rubricary.model.corpus import Corpus, Grade, Task
from rubricary.model.diagnostics import Diagnostic, UnreadableFileError, finding
from rubricary.model.history import RubricAge
from rubricary.model.rubric import Rubric
from rubricary.model.settings import Settings
from rubricary.model.worksheet import Worksheet
from rubricary.reading.redaction import redact, redact_within
from rubricary.reading.rubric import read_rubric
from rubricary.reading.text import clean_document, decode
from rubricary.revisions.edits import scoring_edits
from rubricary.revisions.git import GitError, Repository, find_repository
from rubricary.revisions.log import History

Sheets = Sequence[tuple[Task, Worksheet]]

_NO_HISTORY = "there is no git history to consult"
_SHALLOW = "this shallow clone's history does not reach back far enough"


def annotate(corpus: Corpus) -> Corpus:
    """Fill in each marked grade's `rubric_age`, and add a finding for each one that is older than its rubric."""
    sheets = [
        (task, grade.worksheet)
        for task in corpus.tasks
        for grade in task.grades
        if task.rubric.readable and grade.worksheet and _is_marked(grade)
    ]
    ages = {
        sheet.path: RubricAge("current", sheet.fingerprint, "The worksheet records this rubric's fingerprint.")
        for task, sheet in sheets
        if sheet.fingerprint and sheet.fingerprint == task.rubric.fingerprint
    }
    if unsettled := [(task, sheet) for task, sheet in sheets if sheet.path not in ages]:
        ages |= _from_history(corpus, unsettled)

    def aged(grade: Grade) -> Grade:
        age = ages.get(grade.worksheet.path) if grade.worksheet else None
        return replace(grade, rubric_age=age) if age else grade

    tasks = tuple(replace(task, grades=tuple(map(aged, task.grades))) for task in corpus.tasks)
    older = (_finding(task, sheet, ages[sheet.path]) for task, sheet in sheets if ages[sheet.path].state == "older")
    return replace(corpus, tasks=tasks, diagnostics=(*corpus.diagnostics, *older))


def _is_marked(grade: Grade) -> bool:
    marks = grade.worksheet.marks if grade.worksheet else ()
    return grade.score.status != "ungraded" or any(mark.award is not None for mark in marks)


def _from_history(corpus: Corpus, sheets: Sheets) -> dict[str, RubricAge]:
    try:
        past = _Past(find_repository(corpus.root), corpus.settings, sheets)
    except GitError:
        return {sheet.path: _without_history(sheet, _NO_HISTORY) for _, sheet in sheets}
    return {sheet.path: past.age(task, sheet) for task, sheet in sheets}


class _Past:
    """Asks git everything up front, in a fixed number of calls. Only rubrics that were ever edited are read again."""

    def __init__(self, repository: Repository, settings: Settings, sheets: Sheets) -> None:
        self._shallow = repository.shallow
        self._settings = settings
        self._history = history = History(repository)
        self._uncommitted = set(repository.uncommitted(untracked=False))
        self._parsed: dict[str, Rubric | None] = {}

        doubtful = [(task, sheet) for task, sheet in sheets if sheet.fingerprint or self._was_edited(task.rubric.path)]
        questions = {
            sheet.path: f"{origin.commit}:{repository.prefix}{origin.rubric}"
            for _, sheet in doubtful
            if not sheet.fingerprint and (origin := history.origin(sheet.path))
        }
        distinct = list(dict.fromkeys(questions.values()))
        answers = dict(zip(distinct, repository.identify(distinct), strict=True))
        self._blob_when_marked = {path: answers[question] for path, question in questions.items()}

        searched = (
            blob for task, sheet in doubtful if sheet.fingerprint for blob in history.versions(task.rubric.path)
        )
        blobs = list({*filter(None, answers.values()), *searched})
        self._contents = dict(zip(blobs, repository.read(blobs), strict=True))

    def age(self, task: Task, sheet: Worksheet) -> RubricAge:
        return self._by_fingerprint(task.rubric, sheet) if sheet.fingerprint else self._by_commit(task.rubric, sheet)

    def _by_fingerprint(self, rubric: Rubric, sheet: Worksheet) -> RubricAge:
        for blob in reversed(self._history.versions(rubric.path)):
            if (old := self._read(blob, rubric.path)) and old.fingerprint == sheet.fingerprint:
                detail = "The rubric has changed since this worksheet was started."
                return RubricAge("older", sheet.fingerprint, detail, self._edits(old, rubric))
        return _without_history(sheet, _SHALLOW if self._shallow else "no commit has that rubric")

    def _by_commit(self, rubric: Rubric, sheet: Worksheet) -> RubricAge:
        if sheet.path in self._uncommitted or not self._history.head_blob(sheet.path):
            detail = "The worksheet is not committed yet, so it is taken to be marked against this rubric."
            return RubricAge("current", rubric.fingerprint, detail)
        origin = self._history.origin(sheet.path)
        if origin is None:
            return _without_history(sheet, "it was last changed in a merge")
        old: Rubric | None = rubric
        if sheet.path in self._blob_when_marked:
            old = self._read(self._blob_when_marked[sheet.path], rubric.path)
        if old is None:
            return _without_history(sheet, "the commit that added it has no readable rubric")
        cut_off = self._shallow and origin.root
        when = f"{'by' if cut_off else 'on'} {origin.date}, in {origin.commit[:7]}"
        if old.fingerprint != rubric.fingerprint:
            detail = f"The rubric has changed since this worksheet was committed ({when})."
            return RubricAge("older", old.fingerprint, detail, self._edits(old, rubric))
        if cut_off:
            return _without_history(sheet, _SHALLOW)
        detail = f"The rubric scores as it did when this worksheet was committed ({when})."
        return RubricAge("current", rubric.fingerprint, detail)

    def _edits(self, old: Rubric, new: Rubric) -> tuple[str, ...]:
        return redact_within(scoring_edits(old, new), self._settings.redact)

    def _was_edited(self, path: str) -> bool:
        return path in self._uncommitted or len(self._history.versions(path)) != 1

    def _read(self, blob: str | None, path: str) -> Rubric | None:
        if blob is None or (content := self._contents[blob]) is None:
            return None
        if blob not in self._parsed:
            self._parsed[blob] = _old_rubric(content, path, self._settings)
        return self._parsed[blob]


def _old_rubric(content: bytes, path: str, settings: Settings) -> Rubric | None:
    try:
        rubric, _ = read_rubric(redact(clean_document(decode(content), path), settings.redact), path, settings)
    except UnreadableFileError:
        return None
    return rubric if rubric.readable else None


def _without_history(sheet: Worksheet, reason: str) -> RubricAge:
    if sheet.fingerprint:
        detail = f"The rubric has changed since this worksheet was started. What changed is not known: {reason}."
        return RubricAge("older", sheet.fingerprint, detail)
    detail = f"Which rubric this was marked against is not known: the worksheet has no fingerprint, and {reason}."
    return RubricAge("unknown", "", detail)


def _finding(task: Task, sheet: Worksheet, age: RubricAge) -> Diagnostic:
    more = f", and {len(age.changes) - 1} more" if len(age.changes) > 1 else ""
    message = f"{age.detail} {age.changes[0]}{more}." if age.changes else age.detail
    record = "set its fingerprint to" if sheet.fingerprint else "add the line"
    line = task.rubric.fingerprint if sheet.fingerprint else f"Rubric fingerprint: {task.rubric.fingerprint}"
    return finding("older-rubric", sheet.path, 1, message, f"Check the marks, then {record} `{line}`.")
