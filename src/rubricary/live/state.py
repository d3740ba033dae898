"""A task's probes as they stand on disk. Nothing here uses the network."""

import os
from pathlib import Path

from rubricary.model.diagnostics import Diagnostic
from rubricary.model.probes import ProbeState
from rubricary.model.settings import Settings


def probe_files(root: Path, folder: str) -> list[str]:
    """The path of the task's probes.yml, and then of any other spelling of that name, which is not read."""
    try:
        names = os.listdir(root / folder)  # noqa: PTH208  (every task pays for this, and paths cost more than names)
    except OSError:
        return []
    found = sorted((name for name in names if name.lower() in ("probes.yml", "probes.yaml")), reverse=True)
    return [Path(folder, name).as_posix() for name in found]


def read_probes(root: Path, folder: str, settings: Settings) -> tuple[tuple[ProbeState, ...], list[Diagnostic]]:
    paths = probe_files(root, folder)
    if not paths:
        return (), []
    # Most corpora have no probes, and need not pay for loading the kinds.
    from rubricary.live.judging import judge_all

    states, problems = judge_all(root, paths, settings.redact)
    return tuple(states.values()), problems
