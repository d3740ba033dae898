"""A rubric's criteria and deductions, if something vouches for them. Its prose is published either way."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import TypeVar

from msgspec.structs import replace

from rubricary.inference.proposals import Doubt, RubricProposal, unclear
from rubricary.model.diagnostics import Diagnostic, finding, quoted
from rubricary.model.rubric import Criterion, Deduction, Rubric
from rubricary.model.settings import Settings
from rubricary.model.value import format_points
from rubricary.notation.lines import MisfitError
from rubricary.notation.pass_mark import pass_mark_in
from rubricary.notation.readings import Stored
from rubricary.notation.rubrics import read_scheme
from rubricary.reading import identity
from rubricary.reading.set_wide import with_set_wide
from rubricary.vouching.floor import other_floor
from rubricary.vouching.standing import Standing, faulty_reading, refusals
from rubricary.vouching.stated import as_stated

Line = TypeVar("Line", Criterion, Deduction)


def vouch_rubric(text: str, path: str, settings: Settings, standing: Standing) -> tuple[Rubric, list[Diagnostic]]:
    proposal = propose_rubric(text, path)
    unscored = replace(proposal.rubric, categories=(), criteria=(), deductions=(), scoring_note="", written=text)
    if reading := standing.confirmed:
        try:
            rubric = replace(as_read(proposal.rubric, reading, settings.deductions), scoring_note="", written=text)
        except MisfitError as misfit:
            return unscored, [faulty_reading(reading, misfit)]
    else:
        rubric = identified(proposal.rubric, settings.deductions)
        if doubts := objections(proposal, rubric) or list(other_floor(text, rubric, settings.policy.floor)):
            return unscored, refusals(doubts, path, standing)
        rubric = replace(rubric, read="totalled" if proposal.unplain else "plain")
    try:
        own = pass_mark_in(text, rubric)
    except MisfitError as misfit:
        return rubric, [finding(misfit.code, path, misfit.line, misfit.message)]
    shared = Fraction(settings.pass_mark.rstrip("% ")) / 100 if settings.pass_mark else None
    return replace(rubric, pass_mark=shared if own is None else own), []


def propose_rubric(text: str, path: str) -> RubricProposal:
    """The likeliest reading of a rubric by itself."""
    # Its patterns take a while to compile, and a command that finds its readings in the cache never needs them.
    from rubricary.inference.rubric import infer_rubric

    return as_stated(text, infer_rubric(text, path))


def as_read(inferred: Rubric, reading: Stored, set_wide: Sequence[str]) -> Rubric:
    """The rubric with the reading's criteria and deductions. Raises `MisfitError`."""
    scheme = read_scheme(reading.text)
    criteria, rules = _traced(scheme.criteria, inferred.criteria), _traced(scheme.deductions, inferred.deductions)
    notes = {category.name: category.note for category in inferred.categories}
    categories = tuple(replace(each, note=notes.get(each.name, "")) for each in scheme.categories)
    rubric = identified(replace(inferred, categories=categories, criteria=criteria, deductions=rules), set_wide)
    aliases = (reading.fingerprint,) if reading.fingerprint else ()
    return replace(rubric, read="confirmed", confirmed_by=reading.confirmed_by, aliases=aliases)


def identified(rubric: Rubric, set_wide: Sequence[str]) -> Rubric:
    """With corpus.yml's deductions, its keys and its fingerprint."""
    rules = with_set_wide(list(rubric.deductions), set_wide)
    fingerprint = identity.fingerprint(rubric.criteria, rules)
    criteria = identity.keyed_criteria(rubric.criteria)
    return replace(rubric, fingerprint=fingerprint, criteria=criteria, deductions=identity.keyed_deductions(rules))


def objections(proposal: RubricProposal, rubric: Rubric) -> list[Doubt]:
    """`rubric` is the proposal, once it is `identified`."""
    priceless = (
        unclear(rule.line, f"The deduction {quoted(rule.text)} has no amount.")
        for rule in rubric.deductions
        if rule.kind == "points" and rule.points is None
    )
    if doubts := [*proposal.doubts, *priceless] or list(_wrong_sums(proposal)):
        return doubts
    if (doubt := proposal.unplain) and not any(each.kind == "total" for each in proposal.sums):
        more = f"As read, the criteria make {format_points(rubric.max)}, and no stated total confirms that."
        return [replace(doubt, message=f"{doubt.message} {more}")]
    return []


def _wrong_sums(proposal: RubricProposal) -> Iterator[Doubt]:
    rubric = proposal.rubric
    for figure in proposal.sums:
        category = None if figure.category is None else rubric.categories[figure.category]
        computed = (category or rubric).max
        if figure.value is not None and figure.value != computed:
            of = f" of {quoted(category.name)}" if category else ""
            sums = f"add up to {format_points(computed)}, but the stated sum is {format_points(figure.value)}"
            kind = "category-sum" if category else "rubric-sum"
            yield Doubt(kind, figure.line, f"The criteria{of}, as read, {sums}.")


def _traced(lines: tuple[Line, ...], inferred: tuple[Line, ...]) -> tuple[Line, ...]:
    """A line that inference read the same way keeps its place, its code and its own words, which graders copy."""
    known = {(each.text, each.points): each for each in inferred}

    def traced(line: Line) -> Line:
        twin = known.get((line.text, line.points))
        return replace(line, line=twin.line, label=twin.label, source=twin.source) if twin else replace(line, line=1)

    return tuple(map(traced, lines))
