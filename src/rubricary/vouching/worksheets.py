"""A worksheet's marks, if something vouches for them. Its text is published either way."""

from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Decimal
from typing import NamedTuple, TypeVar

from msgspec.structs import replace

from rubricary.inference.proposals import Doubt, Sum, WorksheetProposal
from rubricary.model.diagnostics import Diagnostic, finding, quoted
from rubricary.model.rubric import Rubric
from rubricary.model.settings import Policy
from rubricary.model.worksheet import Mark, Ruling, Worksheet
from rubricary.notation.lines import MisfitError, split_notes
from rubricary.notation.readings import Stored
from rubricary.notation.worksheets import Total, read_plain
from rubricary.reading.details import Details, other_task, read_details
from rubricary.scoring import score_marks
from rubricary.vouching.standing import Standing, faulty_reading, refusals
from rubricary.vouching.totals import objections, stated_total, total_mismatch

Line = TypeVar("Line", Mark, Ruling)


class Place(NamedTuple):
    """Where a worksheet stands. `task_ids` is its task's id, and then any former ones."""

    task_ids: tuple[str, ...]
    round: str
    rounds: tuple[str, ...]
    policy: Policy


class Attempt(NamedTuple):
    """The likeliest reading of a worksheet by itself. It stands unless there are `doubts`."""

    proposal: WorksheetProposal
    is_plain: bool
    doubts: Sequence[Doubt]
    details: Details


def vouch_worksheet(
    text: str, path: str, rubric: Rubric, place: Place, standing: Standing
) -> tuple[Worksheet, list[Diagnostic]]:
    if not rubric.readable:
        return _described(path, _details(text), None, text), []
    proposal, is_plain, doubts, details = attempt(text, rubric, place)
    total = stated_total(proposal.sums)
    unscored = _described(path, details, total, text)
    if reading := standing.confirmed:
        unscored = replace(unscored, fingerprint=reading.fingerprint)
        try:
            return _confirmed(unscored, reading, proposal, rubric), []
        except MisfitError as misfit:
            return unscored, [faulty_reading(reading, misfit)]
    if doubts:
        return unscored, refusals(doubts, path, standing)
    sheet = replace(unscored, marks=proposal.marks, rulings=proposal.rulings, notes=proposal.notes, written="")
    has_maximum = any(each.kind == "total" and each.out_of for each in proposal.sums)
    states_max = is_plain or proposal.states_points or has_maximum
    sheet = replace(sheet, read="plain" if is_plain else "totalled", states_max=states_max)
    void = finding("void-reading", path, 1, "This file has changed since its reading was made.")
    return sheet, [void] if standing.state == "void" else []


def attempt(text: str, rubric: Rubric, place: Place) -> Attempt:
    details = _details(text)
    strays = [
        Doubt("wrong-task", line, f"This worksheet is titled {code}, but stands in the folder of {place.task_ids[0]}.")
        for line, title in details.titles
        if (code := other_task(title, place.task_ids, place.rounds))
    ]
    try:
        proposal, doubts = _as_plain(details.rest, rubric, place.policy)
    except MisfitError as misfit:
        proposal, doubts = _as_inferred(details.rest, rubric, place, misfit)
        return Attempt(proposal, False, strays[:1] or doubts, details)
    return Attempt(proposal, True, strays[:1] or doubts, details)


def _details(text: str) -> Details:
    return read_details(text, len(split_notes(text)[0]))


def _described(path: str, details: Details, total: Sum | None, text: str) -> Worksheet:
    stated, line = (total.value, total.line) if total and total.value is not None else (None, 0)
    sheet = Worksheet(path, stated=stated, stated_line=line, fingerprint=details.fingerprint, written=text)
    return replace(sheet, model=details.model, grader=details.grader, date=details.date)


def _as_plain(text: str, rubric: Rubric, policy: Policy) -> tuple[WorksheetProposal, list[Doubt]]:
    sheet = read_plain(text, rubric)
    score = score_marks(rubric, sheet.marks, sheet.rulings, policy)
    has_words = sheet.notes or any(each.evidence for own in (sheet.marks, sheet.rulings) for each in own)
    # A deduction with no line could have been taken in words, which are never searched.
    if sheet.unlisted and has_words and score.value is not None:
        raise MisfitError(1, f"The deduction {quoted(sheet.unlisted)} has no line with a box.", "unclear-deduction")
    sums = tuple(_in_points(each, score.value, rubric.max) for each in sheet.totals)
    doubts = [doubt for each in sums if score.value is not None and (doubt := total_mismatch(each, rubric, score))]
    if doubts and sheet.unlisted:
        raise MisfitError(doubts[0].line, doubts[0].message, doubts[0].kind)
    return WorksheetProposal(sheet.marks, sheet.rulings, sums, notes=sheet.notes), doubts


def _in_points(total: Total, score: Decimal | None, most: Decimal) -> Sum:
    """A percentage stands for the score that rounds to it."""
    if not total.is_percent:
        return Sum("total", total.value, total.line, out_of=total.out_of)
    if score is not None and (100 * score / most).quantize(total.value, ROUND_HALF_UP) == total.value:
        return Sum("total", score, total.line)
    return Sum("total", total.value, total.line, out_of=Decimal(100))


def _as_inferred(text: str, rubric: Rubric, place: Place, misfit: MisfitError) -> tuple[WorksheetProposal, list[Doubt]]:
    # Its patterns take a while to compile, and a corpus in the plain notation never needs them.
    from rubricary.inference.worksheet import infer_worksheet

    proposal = infer_worksheet(text, rubric, place.round, place.rounds)
    score = score_marks(rubric, proposal.marks, proposal.rulings, place.policy)
    if proposal.doubts or score.value is None:
        return proposal, list(proposal.doubts)
    if (total := stated_total(proposal.sums)) is None:
        message = "No total was found to check this worksheet by, and it is not in the plain notation"
        return proposal, [Doubt("no-total", misfit.line, f"{message}: {misfit.message}")]
    return proposal, list(objections(proposal, total, rubric, score))


def _confirmed(sheet: Worksheet, reading: Stored, proposal: WorksheetProposal, rubric: Rubric) -> Worksheet:
    read = read_plain(reading.text, rubric)
    if read.unlisted:
        raise MisfitError(1, f"The deduction {quoted(read.unlisted)} has no line.", "unclear-deduction")
    marks = tuple(map(_traced, read.marks, proposal.marks))
    rulings = tuple(map(_traced, read.rulings, proposal.rulings))
    return replace(
        sheet, read="confirmed", marks=marks, rulings=rulings, confirmed_by=reading.confirmed_by, states_max=True
    )


def _traced(line: Line, inferred: Line) -> Line:
    """A mark that inference read the same way keeps its line in the source, and the grader's evidence."""
    agrees = replace(line, line=0, evidence="") == replace(inferred, line=0, evidence="")
    evidence = "\n\n".join(filter(None, (inferred.evidence if agrees else "", line.evidence)))
    return replace(line, line=inferred.line, evidence=evidence)
