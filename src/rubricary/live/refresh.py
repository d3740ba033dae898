"""Looking up a corpus's live ground truth, and recording it. No rubric or score is touched."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import closing, suppress
from datetime import UTC, datetime
from pathlib import Path

from rubricary.live.access import Access
from rubricary.live.definitions import Probe, read_definitions
from rubricary.live.failure import LookupFailedError, RefusedError
from rubricary.live.judging import judge_all
from rubricary.live.network import Network
from rubricary.live.record import Entry, Record, read_record, write_record
from rubricary.live.runner import Outcome, observe_all
from rubricary.live.services import service_faults
from rubricary.live.state import probe_files
from rubricary.live.values import timestamp
from rubricary.model.diagnostics import Diagnostic, RubricaryError, UnreadableFileError
from rubricary.model.probes import ProbeState
from rubricary.model.settings import Redact, Settings
from rubricary.model.value import Value
from rubricary.privacy import mask, mask_within, secret_codes
from rubricary.progress import with_progress
from rubricary.reading.discovery import LAYOUT, TaskFolder, discover
from rubricary.reading.settings import read_settings
from rubricary.reading.yamlfile import suggestion

_STATUS_WORDS = {
    "match": "matching",
    "drift": "drifted",
    "unreachable": "unreachable",
    "refused": "refused",
    "never_run": "not run",
}


class Lookup(Value, frozen=True):
    """A probe as it now stands, named `TASK/PROBE`. `refusal` is why this run was not allowed to ask."""

    name: str
    probe: ProbeState
    refusal: str = ""

    @property
    def status(self) -> str:
        return "refused" if self.refusal and self.probe.status != "drift" else self.probe.status

    @property
    def trouble(self) -> str:
        """Why there is no new answer, if there is none."""
        return self.refusal or (self.probe.failure.reason if self.probe.failure else "")


class Report(Value, frozen=True):
    lookups: tuple[Lookup, ...]
    diagnostics: tuple[Diagnostic, ...]

    @property
    def summary(self) -> str:
        counts = Counter(lookup.status for lookup in self.lookups)
        parts = [f"{counts[status]} {word}" for status, word in _STATUS_WORDS.items() if status in counts]
        return f"Probes: {', '.join(parts)}." if parts else "No probe to run. A task lists its probes in probes.yml."

    @property
    def failures(self) -> list[str]:
        return [f"{lookup.name} gave no answer: {lookup.trouble}" for lookup in self.lookups if lookup.trouble]


def refresh(root: Path, access: Access | None = None, tasks: Sequence[str] = ()) -> Report:
    """Run the probes of every task, or of those whose ids are given."""
    everything, settings = _open(root)
    chosen = list({task.folder: task for name in tasks for task in _named(everything, name)}.values()) or everything
    network = Network(settings.live.services, access or Access())
    probes = [probe for task in chosen for probe in _probes_of(root, task)]
    refusals = {}
    with closing(observe_all(probes, network)) as outcomes:
        for probe, outcome in with_progress(outcomes, len(probes), "Looking up"):
            if isinstance(outcome, RefusedError):
                refusals[probe.record_path] = mask(str(outcome), settings.redact)
            else:
                _save(root, probe, outcome, settings)
    return _report(root, chosen, settings, refusals)


def accept(root: Path, names: Sequence[str]) -> Report:
    """Make the last observation of each `TASK/PROBE` its baseline. Nothing is looked up: it is the one on show."""
    everything, settings = _open(root)
    chosen = [_to_accept(root, everything, name) for name in names]
    for _, probe, record in chosen:
        write_record(root, probe.record_path, record.with_last_accepted(_now()))
    return _report(root, {task.folder: task for task, _, _ in chosen}.values(), settings, {})


def _now() -> str:
    return timestamp(datetime.now(UTC))


def _open(root: Path) -> tuple[list[TaskFolder], Settings]:
    layout = discover(root)
    if not layout.tasks:
        raise RubricaryError(f"{root} holds no rubric.md. {LAYOUT}")
    file = read_settings(root, layout.settings)
    faults = [(problem.line, problem.advice) for problem in file.diagnostics if problem.severity == "error"]
    for name, message, fix in service_faults(file.settings.live.services):
        faults.append((file.lines.get(("live", "services", name), 1), f"{message} Fix: {fix}"))
    if faults:
        # A mistyped key could be the one that names a mirror, and the lookups would go to the public service.
        raise RubricaryError("\n".join(f"{root / file.path}:{line}: {advice}" for line, advice in sorted(set(faults))))
    return list(layout.tasks), file.settings


def _named(tasks: list[TaskFolder], name: str) -> list[TaskFolder]:
    if found := [task for task in tasks if task.id.casefold() == name.casefold()]:
        return found
    raise RubricaryError(f"No task has the id `{name}`. {suggestion(name, (task.id for task in tasks))}")


def _probes_of(root: Path, task: TaskFolder) -> list[Probe]:
    paths = probe_files(root, task.folder)
    return read_definitions(root, paths[0])[0] if paths else []


def _to_accept(root: Path, tasks: list[TaskFolder], name: str) -> tuple[TaskFolder, Probe, Record]:
    task_id, slash, probe_id = name.rpartition("/")
    if not slash:
        raise RubricaryError(f"--accept takes TASK/PROBE, such as h10/certificate, not `{name}`.")
    task, *others = _named(tasks, task_id)
    if others:
        raise RubricaryError(f"{task.folder} and {others[0].folder} share the id `{task_id}`. Rename one of them.")
    probes = {probe.id.casefold(): probe for probe in _probes_of(root, task)}
    if (probe := probes.get(probe_id.casefold())) is None:
        hint = suggestion(probe_id, probes) if probes else "Run `rubricary check` if it has a probes.yml."
        raise RubricaryError(f"{task.id} has no probe `{probe_id}`. {hint}")
    if probe.expect:
        raise RubricaryError(
            f"{name} is judged by its `expect`, not a baseline. Edit {root / probe.path}:{probe.line}."
        )
    record = read_record(root, probe.record_path)
    if not record.observations or record.observations[-1].asked != probe.asked:
        raise RubricaryError(f"{name} has no observation to accept. Run `rubricary refresh` first.")
    return task, probe, record


def _save(root: Path, probe: Probe, outcome: Outcome, settings: Settings) -> None:
    path, now = probe.record_path, _now()
    # Nobody reads a reply before the weekly workflow pushes it. Patterns stay out of this: verdicts need those values.
    secrets = Redact(allow=settings.redact.allow)
    # A record that cannot be read is left as it is, for its history may yet be mended. The report names it.
    with suppress(UnreadableFileError):
        record = read_record(root, path)
        if isinstance(outcome, LookupFailedError):
            record = record.with_failure(probe.asked, now, mask(str(outcome), secrets))
        else:
            codes = secret_codes(json.dumps(outcome, indent=2, ensure_ascii=False), secrets)
            target, values = mask(probe.target, secrets), mask_within(outcome, secrets)
            record = record.with_answer(Entry(now, now, probe.kind, target, probe.asked, values, masked=codes))
        write_record(root, path, record)


def _report(root: Path, tasks: Iterable[TaskFolder], settings: Settings, refusals: Mapping[str, str]) -> Report:
    lookups, diagnostics = [], []
    for task in tasks:
        if files := probe_files(root, task.folder):
            states, problems = judge_all(root, files, settings.redact)
            lookups += [Lookup(f"{task.id}/{each.id}", each, refusals.get(path, "")) for path, each in states.items()]
            diagnostics += problems
    return Report(tuple(lookups), tuple(diagnostics))
