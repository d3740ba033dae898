"""Which files of a task need a reading, and a proposal for each."""

from collections.abc import Iterator
from typing import NamedTuple

from rubricary.adopting import proposing
from rubricary.adopting.draft import Draft
from rubricary.inference.proposals import Doubt
from rubricary.model.corpus import Corpus, Grade, Task
from rubricary.model.records import GradeRecord, TaskRecord
from rubricary.model.rubric import Rubric
from rubricary.model.value import format_points
from rubricary.model.worksheet import Worksheet
from rubricary.reading.discovery import TaskFolder
from rubricary.results.task import TaskReader
from rubricary.vouching.rubrics import as_read, identified, objections, propose_rubric
from rubricary.vouching.worksheets import Attempt, attempt


class Wishes(NamedTuple):
    """Naming a `task` also carries its grades over to today's rubric. The records are those of an export."""

    task: str | None
    round: str | None
    pins: bool
    tasks: dict[str, TaskRecord]
    grades: dict[tuple[str, str], GradeRecord]

    def sheets(self, task: Task) -> list[tuple[Grade, Worksheet]]:
        return [pair for grade in task.grades if self.round in (None, grade.round) for pair in grade.sheets]


class Drafter:
    """A proposal that is already there is kept, with whatever answers it has."""

    def __init__(self, corpus: Corpus, task: Task, folder: TaskFolder, wishes: Wishes) -> None:
        self._corpus, self._task, self._folder, self._wishes = corpus, task, folder, wishes
        self._reader = TaskReader(corpus.root, corpus.settings, folder)
        ids = (task.id, *corpus.settings.former_ids.get(task.id, ()))
        self._exported = next(filter(None, map(wishes.tasks.get, ids)), None)

    def rubric(self) -> Draft | None:
        read, set_wide = self._task.rubric.read, self._corpus.settings.deductions
        source = self._reader.rubric_source()
        if source is None or read in ("plain", "confirmed") or (read and not self._wishes.pins):
            return None
        proposal = propose_rubric(source.text, source.path)
        doubts = objections(proposal, identified(proposal.rubric, set_wide))
        draft = Draft(self._corpus.root, source, None, self._corpus.settings.policy, doubts)
        if draft.is_damaged():
            return None
        lines, record = source.text.split("\n"), self._exported
        if record and record.max is not None and not read:
            if not draft.is_from_export():
                exported = proposing.exported_rubric(record, proposal.rubric, set_wide)
                draft.write(proposing.rubric_lines(exported, (), lines), record.fingerprint, from_export=True)
        elif not draft.stored():
            again = proposing.lines_again(draft.confirmed_before(), proposal.rubric, lines)
            draft.write(again or proposing.rubric_lines(proposal.rubric, doubts, lines), "")
            return draft._replace(is_unseen=not (again or read))
        return draft

    def worksheets(self) -> Iterator[Draft]:
        rubric = self._task.rubric if self._task.rubric.readable else self._proposed_rubric()
        for grade, sheet in self._wishes.sheets(self._task):
            if rubric and (draft := self._worksheet(grade, sheet, rubric)):
                yield draft

    def _proposed_rubric(self) -> Rubric | None:
        draft = self.rubric()
        # Where an earlier reading was confirmed, the grades get their old scores back once this one is.
        if draft is None or (stored := draft.stored()) is None or draft.fault() or draft.confirmed_before():
            return None
        inferred = propose_rubric(draft.source.text, draft.source.path).rubric
        return as_read(inferred, stored, self._corpus.settings.deductions)

    def _worksheet(self, grade: Grade, sheet: Worksheet, rubric: Rubric) -> Draft | None:
        if (source := self._reader.source(sheet.path)) is None:
            return None
        draft = Draft(self._corpus.root, source, rubric, self._corpus.settings.policy)
        if draft.is_damaged():
            return None
        if sheet.readable and grade.rubric_age.state == "older":
            return self._carried_over(draft, grade, rubric)
        record = self._exported and self._wishes.grades.get((self._exported.id, grade.place))
        exported = record and (record.marked_against or self._exported)
        # It is read against the rubric of its day, unless an export or a proposal has already chosen today's.
        if grade.rubric and not (draft.stored() or (exported and rubric.is_named_by(exported.fingerprint))):
            draft = draft._replace(rubric=(rubric := grade.rubric))
        read = attempt(source.text, rubric, self._reader.place(grade.round))
        lacks_score = not sheet.readable and (bool(read.doubts) or self._task.rubric.readable)
        if self._exported and record and record.score is not None and lacks_score and _is_of(record, read):
            draft = draft._replace(doubts=list(_slip(record)))
            if not draft.is_from_export():
                marks = proposing.exported_marks(record, self._exported, rubric, read.proposal)
                _write(draft, rubric, marks, from_export=True)
            return draft
        # Read against today's rubric, it could get another number than its own history gives.
        if grade.rubric_age.is_lost and not (self._wishes.task or draft.stored()):
            return None
        is_marked = any(mark.award is not None for mark in read.proposal.marks)
        if not (lacks_score or (self._wishes.pins and is_marked and not read.is_plain and sheet.read != "confirmed")):
            return None
        draft = draft._replace(doubts=read.doubts)
        if not draft.stored():
            _write(draft, rubric, proposing.inferred_marks(read, rubric, source.text.split("\n")))
            return draft._replace(is_unseen=bool(read.doubts))
        return draft

    def _carried_over(self, draft: Draft, grade: Grade, rubric: Rubric) -> Draft | None:
        """Only once its task has been named, since the old score stands meanwhile."""
        draft = draft._replace(doubts=[Doubt("older-rubric", 0, change) for change in grade.rubric_age.changes])
        if (self._wishes.task or draft.is_begun()) and grade.is_marked and not draft.stored():
            _write(draft, rubric, proposing.carried_marks(grade, self._task.rubric_of(grade), rubric))
        return draft if draft.stored() else None


def _write(draft: Draft, rubric: Rubric, marks: proposing.Marks, *, from_export: bool = False) -> None:
    lines = proposing.worksheet_lines(rubric, marks, draft.source.text.split("\n"))
    draft.write(lines, rubric.fingerprint, from_export=from_export)


def _is_of(record: GradeRecord, read: Attempt) -> bool:
    """An export holds no digest, but another total shows that the worksheet was regraded since."""
    totals = {each.value for each in read.proposal.sums if each.kind == "total"} - {None}
    return record.stated is None or not totals or bool(totals & {record.stated, record.score})


def _slip(record: GradeRecord) -> Iterator[Doubt]:
    if record.score is not None and record.stated is not None and record.stated != record.score:
        sums = f"{format_points(record.stated)}, but the exported marks give {format_points(record.score)}"
        yield Doubt("total-mismatch", 0, f"The stated total is {sums}.")
