"""Scales, weights and the scoring sections that we write are read by their grammar. Inference gives the prose."""

import re
from collections.abc import Iterator
from itertools import islice

from msgspec.structs import replace

from rubricary.inference.proposals import Doubt, RubricProposal
from rubricary.model.rubric import Deduction, Rubric
from rubricary.notation.lines import MisfitError
from rubricary.notation.parts import scoring_section
from rubricary.notation.rubrics import read_scheme
from rubricary.notation.terms import TermsError
from rubricary.notation.writer import IMPORTED, scoring_lines
from rubricary.vouching.unread import unread_terms

_SCALE_OR_WEIGHT = re.compile(r"\b(?:scale|weights?)\b")


def as_stated(text: str, inferred: RubricProposal) -> RubricProposal:
    section, span = scoring_section(text)
    try:
        proposal = _by_grammar(text, section, span, inferred)
    except MisfitError as misfit:
        # Inference can only say that it saw a scale or a weight. The grammar can say what is wrong with it.
        has_seen_one = any(_SCALE_OR_WEIGHT.search(doubt.message) for doubt in inferred.doubts)
        is_precise = isinstance(misfit, TermsError) or (has_seen_one and misfit.code.endswith("-sum"))
        doubt = Doubt(misfit.code, misfit.line, misfit.message)
        others = (*inferred.doubts, doubt) if has_seen_one and misfit.code != "no-criteria" else inferred.doubts
        proposal = replace(inferred, doubts=(doubt,) if is_precise else others)
    if proposal.doubts or proposal.rubric.fact(IMPORTED):
        return proposal
    return replace(proposal, doubts=tuple(islice(unread_terms(text, span, proposal), 1)))


def _by_grammar(text: str, section: str, span: range, inferred: RubricProposal) -> RubricProposal:
    """Raises `MisfitError`."""
    scheme, rubric = read_scheme(section), inferred.rubric
    is_as_we_write = "\n".join(scoring_lines(scheme.criteria, scheme.deductions)).split() == section.split()
    # An imported rubric's words are from outside, so none of them counts. Below the section, they are its owner's.
    is_imported = is_as_we_write and f"| **{IMPORTED}** |" in text and span.stop > text.count("\n")
    has_terms = scheme.is_weighted or any(each.least is not None for each in scheme.criteria)
    is_needed = has_terms or (is_as_we_write and _has_misled(scheme, span, inferred))
    if not (is_imported or (is_needed and all(each.line in span for each in rubric.criteria))):
        return inferred
    stated = replace(rubric, categories=scheme.categories, criteria=scheme.criteria, scoring_note=scheme.scoring_note)
    sections = tuple(each for each in rubric.sections if each.line not in span)
    if is_imported:
        notes = tuple(each for each in rubric.notes if each.line not in span)
        return RubricProposal(replace(stated, deductions=scheme.deductions, sections=sections, notes=notes))
    doubts = tuple(each for each in inferred.doubts if each.line not in span and each.kind != "no-criteria")
    # A total may be that of the points before they are weighted.
    points = sum(each.points for each in scheme.criteria)
    totals = tuple(each for each in inferred.sums if each.kind == "total" and each.value != points)
    return RubricProposal(replace(stated, deductions=tuple(_rules(scheme, rubric)), sections=sections), totals, doubts)


def _has_misled(scheme: Rubric, span: range, inferred: RubricProposal) -> bool:
    """Whether a text such as `Total is right` made inference read other lines than the grammar."""
    stated = [(each.line, each.points, each.text) for each in scheme.lines]
    found = [(each.line, each.points, each.text) for each in inferred.rubric.lines if each.line in span]
    return bool(inferred.doubts) or stated != found


def _rules(scheme: Rubric, inferred: Rubric) -> Iterator[Deduction]:
    """Inference reads more of a rule's own words, such as a limit at its end, and finds those outside the section."""
    by_line: dict[int, list[Deduction]] = {}
    for found in inferred.deductions:
        by_line.setdefault(found.line, []).append(found)
    criteria = {each.line for each in scheme.criteria}
    own = {rule.line: rule for rule in scheme.deductions}
    for line in sorted(by_line.keys() | own.keys()):
        theirs, rule = by_line.get(line, []), own.get(line)
        is_read_alike = rule and [(each.kind, each.points) for each in theirs] == [(rule.kind, rule.points)]
        if rule and not is_read_alike and (not theirs or rule.source.startswith("(")):
            yield rule
        elif line not in criteria:
            yield from theirs
