"""Each grade is scored against the rubric that it was marked against, and says how that differs from today's."""

from collections.abc import Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from rubricary.cache import Cache, contents, key_of
from rubricary.model.corpus import Corpus, Grade, Score, Task
from rubricary.model.diagnostics import Diagnostic, finding
from rubricary.model.history import RubricAge
from rubricary.model.rubric import Rubric
from rubricary.model.settings import Settings
from rubricary.model.worksheet import Worksheet
from rubricary.reading.dates import is_iso
from rubricary.reading.discovery import TaskFolder
from rubricary.reading.identity import fingerprint
from rubricary.results.combining import by_round
from rubricary.results.editions import Editions, reads_alike
from rubricary.results.marking import Fit, Marking
from rubricary.results.past import SHALLOW, Gap, Step, TaskPast, pasts
from rubricary.results.sources import Rubrics, standing
from rubricary.results.task import TaskReader
from rubricary.revisions.edits import carried, former_keys, scoring_edits
from rubricary.scoring import score_sheet
from rubricary.workers import Workers

_NO_HISTORY = "there is no git history to consult"


class _Job(NamedTuple):
    task: Task
    folder: TaskFolder
    past: TaskPast


class _Settled(NamedTuple):
    """`void` is the findings of reading a worksheet against today's rubric, where that was not its own."""

    task: Task
    found: list[Diagnostic]
    void: list[Diagnostic]


def with_own_rubrics(corpus: Corpus, folders: Sequence[TaskFolder], workers: Workers, cache: Cache) -> Corpus:
    jobs = list(map(_Job, corpus.tasks, folders, pasts(corpus.root, corpus.settings, folders)))
    settle = partial(_settle, corpus.root, corpus.settings, cache)
    # Only an edited rubric takes enough work to be worth keeping or sending away.
    edited, key = [job for job in jobs if job.past.editions], partial(_key, corpus.root, corpus.settings)
    of_edited = iter(cache.each("history", key, _Settled, settle, edited, workers.map))
    results = [next(of_edited) if job.past.editions else settle(job) for job in jobs]
    void = {each for result in results for each in result.void}
    kept = (each for each in corpus.diagnostics if each not in void)
    found = (*kept, *(each for result in results for each in result.found))
    return replace(corpus, tasks=tuple(result.task for result in results), diagnostics=found)


def _key(root: Path, settings: Settings, job: _Job) -> bytes:
    return key_of(settings, job, contents(root, job.folder.files))


def _settle(root: Path, settings: Settings, cache: Cache, job: _Job) -> _Settled:
    return _Settler(root, settings, cache, job).settled()


class _Settler:
    def __init__(self, root: Path, settings: Settings, cache: Cache, job: _Job) -> None:
        self._task, self._folder, self._past = job
        self._settings, self._rubric = settings, job.task.rubric
        self._reader = TaskReader(root, settings, job.folder, cache)
        self._files = {file.path: (each, file) for each in job.folder.answers for file in each.worksheets}
        self._found: list[Diagnostic] = []
        self._void: list[Diagnostic] = []

    def settled(self) -> _Settled:
        older = [each.shown for each in self._editions.newest_first()] if self._past.editions else []
        if not (self._rubric.readable or older):
            return _Settled(self._task, [], [])
        singles = [self._grade(single) for grade in self._task.grades for single in grade.singles]
        older += [grade.rubric for grade in singles if grade.rubric]
        keys = former_keys(self._rubric, older) if older else ()
        task = replace(self._task, grades=by_round(singles, self._rubric), former_keys=keys)
        return _Settled(task, self._found, self._void)

    def _grade(self, grade: Grade) -> Grade:
        if (sheet := grade.worksheet) is None:
            return grade
        steps = self._past.steps.get(sheet.path) or (Step(),)
        gap = self._past.gap if self._past.gap != SHALLOW or steps[0].is_first_at_hand else None
        is_named = self._rubric.is_named_by(sheet.fingerprint)
        step, age = steps[-1], RubricAge("current", self._rubric.fingerprint)
        if self._is_plainly_current(sheet, steps, gap) or (marking := self._marking(sheet)) is None:
            age = age if is_named or self._past.has_history else _unknown(_NO_HISTORY)
            grade = replace(grade, rubric_age=age)
        else:
            grade, step = self._traced(sheet, marking, steps, gap)
        if self._past.editions and (read := grade.worksheet) and read.confirmed_by and (own := self._marking(sheet)):
            grade = replace(grade, worksheet=own.with_own_evidence(read, self._task.rubric_of(grade), steps))
        age = grade.rubric_age if grade.is_marked or grade.rubric_age.state == "older" else RubricAge()
        day, committed = sheet.date if is_iso(sheet.date) else "", "" if gap and step.is_first_at_hand else step.date
        age = replace(age, unseen_corrections=self._unseen_corrections(step, day))
        return replace(grade, rubric_age=age, made_on=day or committed)

    def _is_plainly_current(self, sheet: Worksheet, steps: Sequence[Step], gap: Gap | None) -> bool:
        """Most are, and those are not read again."""
        if len(steps) > 1 and self._past.editions and self._rubric.notes:
            return False
        if sheet.fingerprint:
            is_sure = sheet.read in ("plain", "confirmed") or (sheet.readable and not self._past.editions)
            return is_sure and self._rubric.is_named_by(sheet.fingerprint)
        if gap or not self._past.editions:
            return not gap
        return all(reads_alike(each.shown, self._rubric) for each in self._editions.newest_first())

    def _traced(self, sheet: Worksheet, marking: Marking, steps: Sequence[Step], gap: Gap | None) -> tuple[Grade, Step]:
        """With the step that gave the worksheet its marks."""
        recorded, (_, file) = sheet.fingerprint, self._files[sheet.path]
        fit = as_written = marking.by_history(steps)
        if marking.reading:
            fit = marking.by_history(self._past.steps.get(file.reading) or (Step(),), recorded, of_reading=True)
        elif recorded:
            fit = marking.by_history(steps, recorded)
        named = marking.by_fingerprint(recorded, fit.rubrics) if recorded else None
        if named and named.rank >= fit.rank:
            grade = self._against(sheet, named.rubrics, "this worksheet was started")
        elif recorded and not named:
            grade = self._of_lost_rubric(sheet, marking, fit)
        elif gap:
            grade = self._beyond_history(sheet, marking, fit, gap)
        else:
            grade = self._against(sheet, fit.rubrics, _when(fit.step, gap))
            if not fit.sheet.readable and (earlier := marking.earlier_fit()):
                message = (
                    "This worksheet fits another version of the rubric, but nothing shows that it was made for it."
                )
                fix = f"If it was, add the line `Rubric fingerprint: {earlier.fingerprint}`."
                self._found.append(finding("older-rubric", sheet.path, 1, message, fix))
        return grade, as_written.step if as_written.sheet.readable else steps[-1]

    def _of_lost_rubric(self, sheet: Worksheet, marking: Marking, fit: Fit) -> Grade:
        gap = self._past.gap
        reason = gap.reason if gap else "no commit has it" if self._past.has_history else _NO_HISTORY
        detail = f"This worksheet was started from another rubric ({sheet.fingerprint}), which was not found: {reason}."
        age = RubricAge("older", sheet.fingerprint, detail)
        if fit.is_exact and marking.states_its_score(fit):
            self._read(sheet, self._today, self._void)
            grade = self._read(sheet, self._scoring_of(fit.rubrics), self._found)
            own = None if reads_alike(fit.rubrics.shown, self._rubric) else self._scoring_of(fit.rubrics).shown
            self._flag(grade := replace(grade, rubric=own, rubric_age=age), sheet)
            return grade
        adopt = f"confirm a reading with `rubricary adopt --task {self._task.id}`."
        fix = f"Commit that rubric, or {adopt}" if self._past.has_history else f"Work in a full git clone, or {adopt}"
        return self._without_score(sheet, marking, age, detail, gap.fix if gap else fix)

    def _beyond_history(self, sheet: Worksheet, marking: Marking, fit: Fit, gap: Gap) -> Grade:
        """Only a score that the missing history could not change is given."""
        is_unfinished = score_sheet(fit.rubrics.shown, fit.sheet, self._settings.policy).status == "ungraded"
        if is_unfinished or (fit.sheet.readable and marking.states_its_score(fit)):
            grade = self._against(sheet, fit.rubrics, _when(fit.step, gap))
            return grade if grade.rubric else replace(grade, rubric_age=_unknown(gap.reason))
        message = f"Which rubric this worksheet was marked against cannot be told: {gap.reason}."
        return self._without_score(sheet, marking, _unknown(gap.reason), message, gap.fix)

    def _against(self, sheet: Worksheet, then: Rubrics, since: str) -> Grade:
        today, old = self._rubric, then.shown
        current = RubricAge("current", today.fingerprint)
        if reads_alike(old, today):
            return replace(self._as_read[sheet.path], rubric_age=current)
        own, found = self._scoring_of(then), list[Diagnostic]()
        self._read(sheet, self._today, self._void)
        grade = self._read(sheet, own, found)
        if rearranged := self._rearranged(grade, old):
            self._found += found
            return replace(rearranged, rubric_age=current)
        self._found += [_of_older_rubric(each) if grade.score.status == "unreadable" else each for each in found]
        detail = f"The rubric has changed since {since}{'' if today.readable else ', and cannot be read as it is now'}."
        age = RubricAge("older", old.fingerprint, detail, scoring_edits(old, today) if today.readable else ())
        self._flag(grade := replace(grade, rubric=own.shown, rubric_age=age), sheet)
        return grade

    def _rearranged(self, grade: Grade, old: Rubric) -> Grade | None:
        """In today's order, if the rubric asks the same things for the same points."""
        today, sheet = self._rubric, grade.worksheet
        if sheet is None or fingerprint(old.criteria, old.deductions) != fingerprint(today.criteria, today.deductions):
            return None
        if not sheet.readable:
            return grade
        marks, rulings = carried(sheet, old, today)
        sheet = replace(sheet, marks=marks, rulings=rulings)
        score = score_sheet(today, sheet, self._settings.policy)
        return replace(grade, worksheet=sheet, score=score) if score.value == grade.score.value else None

    def _scoring_of(self, then: Rubrics) -> Rubrics:
        """Only its scoring comes back from history, and none of its prose."""
        old = then.shown
        own = replace(self._rubric, fingerprint=old.fingerprint, aliases=old.aliases, read=old.read)
        own = replace(own, categories=old.categories, criteria=old.criteria, deductions=old.deductions)
        return then._replace(shown=own)

    def _without_score(self, sheet: Worksheet, marking: Marking, age: RubricAge, message: str, fix: str) -> Grade:
        """Its misfits with today's rubric go unsaid: they would have its owner regrade what may be right."""
        found: list[Diagnostic] = []
        grade, own = self._read(sheet, self._today, found), (sheet.path, self._files[sheet.path][1].reading)
        self._void += [each for each in found if each.path in own and each.code != "likely-secret"]
        if self._rubric.readable or self._past.gap:
            self._found.append(finding("lost-rubric", sheet.path, 1, message, fix))
        unread = replace(sheet, read=None, marks=(), rulings=(), notes="", written=marking.source.text)
        return replace(grade, score=Score("unreadable"), worksheet=unread, rubric_age=replace(age, is_lost=True))

    def _flag(self, grade: Grade, sheet: Worksheet) -> None:
        age = grade.rubric_age
        more = f", and {len(age.changes) - 1} more" if len(age.changes) > 1 else ""
        message = f"{age.detail} {age.changes[0]}{more}." if age.changes else age.detail
        fix = (
            f"The score stands. To carry it over, run `rubricary adopt --task {self._task.id}`."
            if grade.score.value is not None
            else f"If you mark it for today's rubric, record `Rubric fingerprint: {self._rubric.fingerprint}`."
            if grade.is_marked
            else f"For today's rubric, delete it and run `rubricary new-round {grade.round}`."
        )
        if self._rubric.readable:
            self._found.append(finding("older-rubric", sheet.path, 1, message, fix))

    def _unseen_corrections(self, step: Step, day: str) -> tuple[str, ...]:
        """Where the worksheet's own `day` does not tell which came first, git does."""
        dates = {date for date in _corrections(self._rubric) if day in ("", date)}
        then = self._editions.read(step.rubric) if dates else None
        return tuple(sorted(dates - _corrections(then.shown))) if then else ()

    def _marking(self, sheet: Worksheet) -> Marking | None:
        answer, file = self._files[sheet.path]
        if (source := self._reader.source(file.path)) is None:
            return None
        # A reading that is void or only proposed says nothing of the worksheet's own marks, now or earlier.
        reading, place = self._reader.reading(file.reading), self._reader.place(answer.round)
        reading = reading if standing(source, reading).confirmed else None
        return Marking(source, reading, place, self._settings.redact, self._today, self._editions)

    def _read(self, sheet: Worksheet, rubrics: Rubrics, found: list[Diagnostic]) -> Grade:
        self._reader.diagnostics = found
        grade = self._reader.read_grade(*self._files[sheet.path], rubrics)
        self._reader.diagnostics = []
        return grade

    @cached_property
    def _as_read(self) -> dict[str, Grade]:
        return {sheet.path: each for grade in self._task.grades for each, sheet in grade.sheets}

    @cached_property
    def _today(self) -> Rubrics:
        return self._reader.read_rubric()

    @cached_property
    def _editions(self) -> Editions:
        return Editions(self._past, self._settings, cache(self._shown))

    def _shown(self) -> list[str]:
        paths = (self._folder.rubric, *self._folder.shared, *self._files)
        return [*(self._reader.texts(path)[1] or "" for path in paths), *self._settings.deductions]


def _corrections(rubric: Rubric) -> set[str]:
    return {note.date for note in rubric.notes if note.kind == "correction" and note.date}


def _unknown(reason: str) -> RubricAge:
    return RubricAge("unknown", "", f"Which rubric this was marked against is not known: {reason}.")


def _when(step: Step, gap: Gap | None) -> str:
    day = f"{'by' if gap and step.is_first_at_hand else 'on'} {step.date}"
    return f"these marks were committed ({day}, in {step.commit[:7]})" if step.commit else "this worksheet was marked"


def _of_older_rubric(found: Diagnostic) -> Diagnostic:
    is_fault = found.severity == "error"
    return replace(found, message=f"Against its own, earlier rubric: {found.message}") if is_fault else found
