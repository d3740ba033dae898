"""Rules across files. A new rule is a small generator, and a line in `CHECKS`."""

from collections.abc import Callable, Iterable, Iterator

from rubricary.model.corpus import Corpus, Grade
from rubricary.model.diagnostics import Diagnostic, finding

Check = Callable[[Corpus], Iterable[Diagnostic]]


def absent_rounds(corpus: Corpus) -> Iterator[Diagnostic]:
    for task in corpus.tasks:
        present = {grade.round.casefold() for grade in task.grades}
        for listed in task.rubric.rounds:
            if listed.name.casefold() not in present:
                message = f"The rubric lists the round {listed.name}, but it has no worksheet or transcript here."
                yield finding("absent-round", task.rubric.path, listed.line, message)


def missing_transcripts(corpus: Corpus) -> Iterator[Diagnostic]:
    for task in corpus.tasks:
        for answer in task.answers:
            marked = [sheet for grade, sheet in answer.sheets if grade.is_marked]
            if marked and not answer.transcript and not answer.transcript_withheld:
                yield finding("missing-transcript", marked[0].path, 1, "No transcript stands beside this worksheet.")


def unmarked_grades(corpus: Corpus) -> Iterator[Diagnostic]:
    for task in corpus.tasks:
        for grade in (single for each in task.grades for single in each.singles):
            sheet = grade.worksheet
            if grade.score.status == "ungraded" and sheet:
                open_lines = [mark.line for mark in sheet.marks if mark.award is None]
                open_lines += [ruling.line for ruling in sheet.rulings if ruling.undecided]
                message = f"Not yet marked: {len(open_lines)} of {len(sheet.marks) + len(sheet.rulings)} lines."
                first = next(filter(None, open_lines), 0)
                fix = "" if first else "Add a line for each criterion, as `- (1/2) its text`."
                yield finding("unmarked", sheet.path, first or 1, message, fix)
            elif grade.score.status == "ungraded" and grade.transcript and not grade.failed:
                fix = f"Run `rubricary new-round` to write a blank one for {grade.round}."
                yield finding("unmarked", grade.transcript, 1, "This transcript has no worksheet yet.", fix)


def names_alike(corpus: Corpus) -> Iterator[Diagnostic]:
    grades = [grade for task in corpus.tasks for grade in task.grades]
    yield from _alike("rounds", grades)
    for grade in grades:
        yield from _alike("runs", grade.runs)


def _alike(noun: str, grades: Iterable[Grade]) -> Iterator[Diagnostic]:
    """Each further spelling of a name, where it is first met."""
    spellings: dict[str, list[str]] = {}
    for grade in grades:
        name = grade.run or grade.round
        met = spellings.setdefault(name.casefold(), [name])
        if name not in met:
            met.append(name)
            first = grade.singles[0]
            path = first.worksheet.path if first.worksheet else first.transcript or first.folder
            yield finding("duplicate-id", path, 1, f"The {noun} {met[0]} and {name} differ only in letter case.")


CHECKS: tuple[Check, ...] = (absent_rounds, missing_transcripts, unmarked_grades, names_alike)
