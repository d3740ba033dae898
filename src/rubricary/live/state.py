"""A task's probes as they stand on disk. Nothing here uses the network."""

import os
from pathlib import Path

from msgspec.structs import replace

from rubricary.model.diagnostics import Diagnostic, UnreadableFileError
from rubricary.model.probes import ProbeState
from rubricary.model.settings import Settings
from rubricary.reading.redaction import redact


def probe_file(root: Path, folder: str) -> str:
    """The path of the task's probes.yml, or an empty string."""
    for name in ("probes.yml", "probes.yaml"):
        if os.path.lexists(root / folder / name):
            return Path(folder, name).as_posix()
    return ""


def read_probes(root: Path, folder: str, settings: Settings) -> tuple[tuple[ProbeState, ...], list[Diagnostic]]:
    path = probe_file(root, folder)
    if not path:
        return (), []
    # Most corpora have no probes, and need not pay for loading the kinds.
    from rubricary.live.definitions import read_definitions
    from rubricary.live.judging import drift_finding, judge
    from rubricary.live.record import FORMAT, Record, read_record, record_path

    probes, problems = read_definitions(root, folder, path)
    states = []
    for probe in probes:
        try:
            record = read_record(root, record_path(folder, probe.id))
        except UnreadableFileError as error:
            record = Record(FORMAT, ())
            problems.append(error.diagnostic)
        states.append(judge(probe, record, settings.redact))
    problems += [drift_finding(state) for state in states if state.status == "drift"]
    rules = settings.redact
    return tuple(states), [replace(p, message=redact(p.message, rules), fix=redact(p.fix, rules)) for p in problems]
