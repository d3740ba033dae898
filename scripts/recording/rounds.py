"""A round on disk: which tasks it still lacks, and saving each as it is finished."""

import json
from collections.abc import Iterator
from pathlib import Path

from recording.conversation import Options, Question, heading, record
from recording.endpoint import Endpoint, RecordingError
from recording.toolbox import TOOLS, Json
from rubricary.files import create
from rubricary.reading.text import decode


def record_round(corpus: Path, name: str, endpoint: Endpoint, options: Options) -> Iterator[Path]:
    """Record each task that has no transcript in this round, and yield the new files."""
    if not name or name.startswith(".") or set(name) & set("/\\:"):
        raise RecordingError(f"{name!r} cannot name a round: use a plain folder name, such as v4")
    tasks = sorted(path.parent for path in corpus.rglob("prompt.md") if path.with_name("rubric.md").is_file())
    if not tasks:
        raise RecordingError(f"no folder under {corpus} holds both rubric.md and prompt.md")
    for task in tasks:
        _require_same_round(task / name / "result.json", heading(endpoint, options))
    questions = {task: _question(task) for task in tasks if not any((task / name).glob("result.*"))}
    for task, question in questions.items():
        path = task / name / "result.json"
        if create(path, json.dumps(record(endpoint, options, question), indent=2) + "\n"):
            yield path


def _question(task: Path) -> Question:
    listing = task / "tools.txt"
    names = tuple(dict.fromkeys(_text(listing).split() if listing.exists() else TOOLS))
    for name in names:
        if name not in TOOLS:
            raise RecordingError(f"{listing} names {name!r}, but the tools are {', '.join(TOOLS)}")
    return Question(_text(task / "prompt.md"), names)


def _text(path: Path) -> str:
    text = decode(path.read_bytes()).strip()
    if not text:
        raise RecordingError(f"{path} is empty")
    return text


def _require_same_round(path: Path, expected: Json) -> None:
    """A round that mixed two models or settings would have a score that belongs to neither."""
    if not path.is_file():
        return
    try:
        saved = json.loads(path.read_bytes())
    except ValueError as error:
        raise RecordingError(f"{path} is not JSON: restore it, or choose a new round name") from error
    differing = [key for key in expected if not isinstance(saved, dict) or saved.get(key) != expected[key]]
    if differing:
        raise RecordingError(f"{path} differs in {' and '.join(differing)}: use the same, or choose a new round name")
