"""Where the marks and the transcript seem to disagree. A hint asks for a second look and changes nothing."""

import re
from collections.abc import Iterator, Sequence

from rubricary.model.diagnostics import Diagnostic, finding
from rubricary.model.evidence import Intent, TracedValue
from rubricary.model.rubric import Criterion, Rubric
from rubricary.model.worksheet import Mark, Worksheet

_TOOL_CATEGORY = re.compile(r"(?i)\btool")
_RESTRAINT = re.compile(
    r"(?i)^\W*(?:no|never|avoid\w*|without|zero|at most|only|if)\b|\b(?:not|n't|never|without|no) (?:\w+ ){0,2}?`?(?:call|use|using|run|tool|look)"
    r"|\b(?:unnecessary|needless|redundant|wasted|not needed|no more than)\b"
)
_INTENT = re.compile(r"(?i)intent.{1,3}without.{1,5}call|(?:announc|says it will)\w* .{0,30}\b(?:call|tool)")
_GROUNDING = re.compile(
    r"(?i)\b(?:not|absent from|nothing|no)\b.{0,40}\b(?:in|from|by)\b.{0,20}\b(?:tool (?:result|output)|trail)"
    r"|\b(?:invent|fabricat|hallucinat|made.up|untraced)\w* .{0,20}\bvalues?\b|\bvalues?\b.{0,30}\bno tool returned"
)
_MOST_NAMED = 3


def call_hints(rubric: Rubric, worksheet: Worksheet, called: dict[str, bool], call_count: int) -> Iterator[Diagnostic]:
    """`called` says of each tool that the rubric names whether it was called."""
    marked = list(zip(rubric.criteria, worksheet.marks, strict=True))
    for_tools = [(criterion, mark) for criterion, mark in marked if _rewards_calls(criterion)]
    for criterion, mark in for_tools:
        if mark.award != criterion.points:
            continue
        named = [name for name in called if re.search(rf"(?<!\w){re.escape(name)}(?!\w)", _words(criterion))]
        if not call_count:
            yield _hint(worksheet, mark.line, "Full marks for tool use, but the transcript has no call.")
        elif named and not any(called[name] for name in named):
            yield _hint(worksheet, mark.line, f"Full marks, but the transcript has no call to {' or '.join(named)}.")
    if for_tools and called and all(called.values()) and all(mark.award == 0 for _, mark in for_tools):
        yield _hint(worksheet, for_tools[0][1].line, "No marks for tool use, but every expected tool was called.")


def intent_hints(rubric: Rubric, worksheet: Worksheet, intents: Sequence[Intent]) -> Iterator[Diagnostic]:
    if not intents or not _is_finished(worksheet):
        return
    for deduction, ruling in zip(rubric.deductions, worksheet.rulings, strict=True):
        if _INTENT.search(deduction.text) and not ruling.times:
            message = f"No call follows “{intents[0].text}”, but intent-without-call is not applied."
            yield _hint(worksheet, ruling.line, message)


def value_hints(
    rubric: Rubric, worksheet: Worksheet, traced: Sequence[TracedValue], untraced: Sequence[TracedValue]
) -> Iterator[Diagnostic]:
    if not _is_finished(worksheet):
        return
    examples = ", ".join(value.value for value in untraced[:_MOST_NAMED]) + (", …" if untraced[_MOST_NAMED:] else "")
    for criterion, mark in zip(rubric.criteria, worksheet.marks, strict=True):
        if untraced and _is_full(criterion, mark) and _GROUNDING.search(criterion.text):
            yield _hint(worksheet, mark.line, f"Full marks for keeping to tool results, but none holds {examples}.")
    for deduction, ruling in zip(rubric.deductions, worksheet.rulings, strict=True):
        if untraced and not ruling.times and _GROUNDING.search(deduction.text):
            yield _hint(worksheet, ruling.line, f"No deduction for unsupported values, but no result holds {examples}.")
        elif traced and not untraced and ruling.times and _GROUNDING.search(deduction.text):
            yield _hint(worksheet, ruling.line, "A deduction for unsupported values, but every value was traced.")


def _rewards_calls(criterion: Criterion) -> bool:
    return bool(criterion.points > 0 and _TOOL_CATEGORY.search(criterion.category)) and not _RESTRAINT.search(
        criterion.text.partition(". ")[0]
    )


def _words(criterion: Criterion) -> str:
    return criterion.text.replace("\\", "")


def _is_full(criterion: Criterion, mark: Mark) -> bool:
    return mark.award == criterion.points


def _is_finished(worksheet: Worksheet) -> bool:
    return all(mark.award is not None for mark in worksheet.marks)


def _hint(worksheet: Worksheet, line: int, message: str) -> Diagnostic:
    return finding("evidence-hint", worksheet.path, line or 1, message)
