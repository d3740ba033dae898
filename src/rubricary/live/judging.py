"""A probe's state: its record held against what the rubric expects, or against its baseline."""

from collections.abc import Iterator
from functools import partial
from itertools import pairwise
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from rubricary.live import expectations
from rubricary.live.definitions import Probe, read_definitions
from rubricary.live.record import EMPTY, Entry, Record, read_record
from rubricary.live.timeline import changes_between
from rubricary.live.values import same, shorten, show
from rubricary.model.diagnostics import Diagnostic, UnreadableFileError, finding
from rubricary.model.probes import Failure, Observation, ProbeState, ProbeStatus, Row, Verdict
from rubricary.model.settings import Redact
from rubricary.privacy import MASK, mask, mask_within
from rubricary.reading.discovery import task_id


def judge_all(root: Path, files: list[str], rules: Redact) -> tuple[dict[str, ProbeState], list[Diagnostic]]:
    """The probes in the first of a task's `files`, each by the path of its record: its id may be redacted."""
    probes, problems = read_definitions(root, files[0])
    problems += [finding("duplicate-file", path, 1, f"{files[0]} is read instead.") for path in files[1:]]
    states = {}
    for probe in probes:
        try:
            record = read_record(root, probe.record_path)
        except UnreadableFileError as error:
            record = EMPTY
            problems.append(error.diagnostic)
        states[probe.record_path] = _judge(probe, record, rules)
        problems += _masked_findings(probe, record, rules)
    task = task_id(Path(files[0]).parent.name or root.resolve().name)
    problems += [_drift_finding(task, state) for state in states.values() if state.status == "drift"]
    return states, [replace(p, message=mask(p.message, rules), fix=mask(p.fix, rules)) for p in problems]


def _judge(probe: Probe, record: Record, rules: Redact) -> ProbeState:
    """Verdicts come from the true values; all that is shown is redacted."""
    entries = [entry for entry in record.observations if entry.kind == probe.kind]
    history = tuple(
        Observation(entry.first_seen, entry.last_seen, mask(entry.target, rules), mask_within(entry.values, rules))
        for entry in entries
    )
    latest = _current(probe, record)
    since_baseline = _since_baseline(entries) if latest and not probe.expect else []
    rows = tuple(_rows(probe, latest, since_baseline, rules))
    rotating = [row.field for row in rows if row.rotates]
    outage = _outage(probe, record)
    drifted_at = _drifted_at(probe, entries, since_baseline) if latest else ""
    status: ProbeStatus = "drift" if drifted_at else "unreachable" if outage else "match" if latest else "never_run"
    return ProbeState(
        id=mask(probe.id, rules),
        kind=probe.kind,
        title=mask(probe.title, rules),
        target=mask(probe.target, rules),
        note=mask(probe.note, rules),
        path=probe.path,
        line=probe.line,
        status=status,
        observed=history[-1].values if latest else None,
        at=latest.last_seen if latest else None,
        baseline_at=since_baseline[0].first_seen if since_baseline else "",
        drifted_at=drifted_at,
        rows=rows,
        history=history,
        changes=tuple(change for pair in pairwise(history) for change in changes_between(*pair, rotating)),
        failure=Failure(outage.since, outage.at, mask(outage.reason, rules)) if outage else None,
    )


def _drift_finding(task: str, state: ProbeState) -> Diagnostic:
    standard = "the baseline has" if state.baseline_at else "the rubric expects"
    differences = "; ".join(
        f"{row.field} is {shorten(row.live)}, where {standard} {shorten(row.expected)}"
        for row in state.rows
        if row.verdict == "drift"
    )
    accept = f"Check the rubric against it, then run `rubricary refresh --accept {task}/{state.id}`."
    message = f"Probe `{state.id}`: {differences}. It has differed since {state.drifted_at[:10]}."
    if state.failure:
        message += " The last lookup failed, so this is the answer before it."
    return finding("truth-drift", state.path, state.line, message, accept if state.baseline_at else "")


def _masked_findings(probe: Probe, record: Record, rules: Redact) -> Iterator[Diagnostic]:
    latest = _current(probe, record)
    for code in latest.masked if latest else ():
        message = f"The answer to `{probe.id}` holds what looks like a secret, which is recorded and judged as {MASK}."
        fix = f"Revoke it, or leave it out with `path`. If it is no secret, add `{code}` to `redact.allow` and refresh."
        if code not in rules.allow:
            yield finding("likely-secret", probe.path, probe.line, message, fix)


def _current(probe: Probe, record: Record) -> Entry | None:
    """The last answer, if it is to the question as it stands now."""
    return next((last for last in record.observations[-1:] if _answers(probe, last)), None)


def _outage(probe: Probe, record: Record) -> Failure | None:
    """Stored records may hold a refusal as a failure. It says nothing about the server."""
    failure = record.failure
    return failure if failure and failure.asked == probe.asked and not failure.reason.startswith("Refused: ") else None


def _answers(probe: Probe, entry: Entry) -> bool:
    return (entry.kind, entry.asked) == (probe.kind, probe.asked) and entry.values.keys() >= probe.expect.keys()


def _drifted_at(probe: Probe, entries: list[Entry], since_baseline: list[Entry]) -> str:
    """When the unbroken run of differing answers began, if the last answer is one of them."""
    began = ""
    for entry in reversed(since_baseline or entries):
        rows = _rows(probe, entry, since_baseline, Redact()) if _answers(probe, entry) else ()
        if all(row.verdict != "drift" for row in rows):
            break
        began = entry.first_seen
    return began


def _since_baseline(entries: list[Entry]) -> list[Entry]:
    return entries[max((index for index, entry in enumerate(entries) if entry.accepted), default=0) :]


def _rows(probe: Probe, latest: Entry | None, since_baseline: list[Entry], rules: Redact) -> Iterator[Row]:
    # A field that was added later has its own first value as its baseline.
    baseline = {name: value for entry in reversed(since_baseline) for name, value in entry.values.items()}
    values = latest.values if latest else {}
    for name, field in probe.query.fields().items():
        expected, agrees = "", None
        if name in probe.expect:
            expected = expectations.describe(probe.expect[name], partial(_masked, rules, name))
            agrees = expectations.holds(probe.expect[name], values[name], field) if latest else None
        elif name in baseline and name in values and name not in probe.rotates:
            expected, agrees = show(_masked(rules, name, baseline[name])), same(baseline[name], values[name])
        live = show(_masked(rules, name, values[name])) if name in values else ""
        verdict: Verdict = "unjudged" if agrees is None else "match" if agrees else "drift"
        yield Row(mask(name, rules), live, expected, verdict, name in probe.rotates)


def _masked(rules: Redact, name: str, value: Any) -> Any:
    """With its field's name, which may be all that shows it to be a secret."""
    return next(iter(mask_within({name: value}, rules).values()))
