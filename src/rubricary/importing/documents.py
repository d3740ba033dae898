"""The files of an imported task and run, in the forms that `new-task`, `new-round` and `record` write."""

import re
from functools import cache, lru_cache
from textwrap import indent

import msgspec

from rubricary.importing import names, text
from rubricary.importing.values import Batch, Case, Item, Run, Verdict
from rubricary.model.rubric import UNCATEGORISED, Criterion, Deduction, Rubric
from rubricary.model.worksheet import Mark, Ruling
from rubricary.notation.rubrics import read_scheme
from rubricary.notation.writer import IMPORTED, scoring_lines, worksheet
from rubricary.reading.identity import fingerprint
from rubricary.reading.rules import is_set_wide
from rubricary.reading.set_wide import with_set_wide

_TITLE_LENGTH, _FACT_LENGTH, _NAME_LENGTH = 80, 200, 60
_MOST_FACTS = 30
_TRUTH_LENGTH, _REASONS_LENGTH = 100_000, 400_000
_NO_PART_OF_A_NAME = re.compile(r"[^\w./-]|(?<![^\W_])[_./-]|[_./-](?![^\W_])")
_PASS_MARK = re.compile(r"^(pass(?:ing)?) (?=mark|score|threshold)", re.IGNORECASE)
_NO_PART_OF_A_MODEL = re.compile(r"[^\w./:@+()-]|(?<![^\W_])_|[_.:](?![\w/])")


def task_key(case: Case) -> str:
    """Tells whether a later file asks the same of this task, however its files have been edited since."""
    return names.digest(case.prompt, case.truth, case.items)


def runs_key(batch: Batch, runs: list[Run]) -> str:
    """Tells these runs from others. It is published with them, so it owes nothing to words that may be redacted."""
    shapes = [([each.points for each in run.verdicts], run.usage, run.seconds, len(str(run.messages))) for run in runs]
    return names.digest(batch.origin, batch.model, shapes)


def rubric_text(case: Case, tool: str) -> str:
    facts = [(_name(name), text.line(value, _FACT_LENGTH)) for name, value in case.facts[:_MOST_FACTS]]
    rows = [f"| **{name}** | {value} |" for name, value in facts if name and value and name != IMPORTED]
    title = text.line(case.title, _TITLE_LENGTH)
    lines = [f"# {case.id} — {title}" if title else f"# {case.id}", ""]
    # A comment is never published, so the key cannot confirm a guess at redacted text.
    lines += [f"<!-- import-key: {task_key(case)} -->", ""]
    lines += ["| | |", "|---|---|", *rows, f"| **{IMPORTED}** | {tool} |", ""]
    if case.truth:
        # Only lines at the margin can be a part of the notation.
        lines += ["## Ground truth", "", indent(text.fenced("\n".join(case.truth), _TRUTH_LENGTH), "  "), ""]
    return "\n".join((*lines, _scoring(case.items), ""))


def prompt_text(case: Case) -> str:
    if len(case.prompt) == 1:
        return text.prompt(case.prompt[0][1]) + "\n"
    turns = (f"**{_name(speaker).capitalize()}:**\n\n{words}" for speaker, words in case.prompt)
    return text.prompt("\n\n".join(turns)) + "\n"


@lru_cache(maxsize=16)
def rubric_of(items: tuple[Item, ...], set_wide: tuple[str, ...]) -> Rubric:
    """As it will be read. Deductions from corpus.yml follow its own."""
    scheme = read_scheme(_scoring(items))
    criteria, rules = scheme.criteria, tuple(with_set_wide(list(scheme.deductions), set_wide))
    rubric = Rubric("", "", fingerprint=fingerprint(criteria, rules))
    return msgspec.structs.replace(rubric, categories=scheme.categories, criteria=criteria, deductions=rules)


def grade_text(batch: Batch, case: Case, run: Run, rubric: Rubric) -> str:
    longest = min(text.LONGEST_TEXT, _REASONS_LENGTH // len(case.items))
    marks, rulings = [], []
    for place in _order(case.items):
        verdict = Verdict(None) if run.error else run.verdicts[place]
        evidence = text.paragraphs(verdict.reason, longest)
        if case.items[place].points >= 0:
            marks.append(Mark(verdict.points, evidence=evidence, met=verdict.met))
        else:
            rulings.append(Ruling(int(bool(verdict.points)), evidence=evidence, undecided=verdict.points is None))
    rulings += [Ruling(evidence=f"{batch.tool} did not judge this.")] * (len(rubric.deductions) - len(rulings))
    day = re.match(r"\d{4}-\d\d-\d\d", batch.date)
    model = " ".join(_NO_PART_OF_A_MODEL.sub(" ", batch.model).split())[:_NAME_LENGTH]
    details = {"Model": model, "Grader": batch.tool, "Date": day[0] if day else ""}
    notes = text.paragraphs(f"The run failed: {run.error}") if run.error else ""
    return worksheet(f"Task {case.id}", rubric, marks, rulings, details, notes=notes)


def transcript_text(batch: Batch, run: Run, key: str) -> bytes:
    transcript = {
        "model": batch.model,
        "status": "failed" if run.error else "completed",
        "error": f"{text.shortened(run.error, text.LONGEST_LINE).rstrip('.')}." if run.error else None,
        "notes": run.notes,
        "imported": {"from": batch.tool, "key": key},
        "calls_recorded": run.shows_calls,
        "usage": run.usage,
        "timings": {"seconds": run.seconds},
        "messages": run.messages,
        "raw_replies": [],
    }
    return msgspec.json.format(msgspec.json.encode(transcript), indent=2) + b"\n"


def _name(words: str) -> str:
    """For a heading or a table's first column, where not even an escaped sign is safe."""
    name = " ".join(_NO_PART_OF_A_NAME.sub(" ", text.visible(words)[:_NAME_LENGTH]).split())
    return _PASS_MARK.sub(r"\1-", name)


def _category(item: Item) -> str:
    return _name(item.category) or UNCATEGORISED


@lru_cache(maxsize=16)
def _order(items: tuple[Item, ...]) -> list[int]:
    """The items' places, with each category's criteria together, and the deductions last."""
    categories = ["" if item.points < 0 else _category(item) for item in items]
    return sorted(range(len(items)), key=lambda place: (not categories[place], categories.index(categories[place])))


@cache
def _scoring(items: tuple[Item, ...]) -> str:
    criteria, rules = [], []
    for item in (items[place] for place in _order(items)):
        words, guidance = text.line(item.text) or "(no text)", text.line(item.guidance, _FACT_LENGTH)
        if item.points >= 0:
            criteria.append(Criterion("", _category(item), words, item.points, 0, guidance))
        else:
            is_shared = is_set_wide(words)
            rules.append(Deduction("", words, "points", -item.points, 0, set_wide=is_shared, guidance=guidance))
    return "\n".join(scoring_lines(criteria, rules))
