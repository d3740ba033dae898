"""The corpus that is imported into. New files are drafted out of sight, and moved in only once all of them fit."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, count
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import msgspec

from rubricary.importing import documents, names
from rubricary.importing.values import Batch, Case
from rubricary.model.diagnostics import RubricaryError, printable
from rubricary.reading.discovery import TaskFolder, discover
from rubricary.reading.settings import read_settings
from rubricary.reading.text import MAX_DOCUMENT_BYTES, MAX_TRANSCRIPT_BYTES, read_text
from rubricary.results.task import TaskReader

NO_FLOOR = "# Deductions can take an imported score below 0.\npolicy:\n  floor: none\n"


class _Saved(msgspec.Struct):
    model: str


class Outcome(NamedTuple):
    """`rounds` has the name of each batch's round, and whether anything was added to it."""

    new_tasks: int
    known_tasks: int
    rounds: list[tuple[str, bool]]


def import_into(root: Path, batches: Sequence[Batch], round_name: str = "") -> Outcome:
    """`round_name` is a prefix where the batches have several names."""
    if root.exists() and not root.is_dir():
        raise RubricaryError(f"{root} is a file. Name a folder for the corpus.")
    has_several = len({batch.name for batch in batches if batch.runs}) > 1
    with _drafts(root) as drafts:
        corpus = _Corpus(root, drafts)
        corpus.require_policy(batches)
        # A file of rubrics says more of a task than its results do.
        for batch in sorted(batches, key=lambda each: bool(each.runs)):
            for case in batch.cases:
                corpus.add_task(case, batch.tool)
        rounds = []
        for batch in batches:
            own = names.round_name(batch.name)
            wanted = f"{round_name}-{own}" if round_name and has_several else round_name or own
            rounds.append(corpus.add_round(batch, wanted, is_chosen=bool(round_name)) if batch.runs else ("", False))
    return Outcome(corpus.tally["new"], corpus.tally["known"], rounds)


class _Corpus:
    def __init__(self, root: Path, drafts: Path) -> None:
        self._root, self._drafts = root, drafts
        self._layout = discover(root)
        self._file = read_settings(root, self._layout.settings)
        self._settings = self._file.settings
        self._known = {task.id.casefold(): task for task in self._layout.tasks}
        for task in self._layout.tasks:
            self._known |= dict.fromkeys(map(str.casefold, self._settings.former_ids.get(task.id, ())), task)
        self._rounds = {name.casefold(): name for task in self._layout.tasks for name in task.rounds}
        self._models: dict[str, str] = {}
        self._added: dict[str, tuple[Case, str]] = {}
        self.tally: Counter[str] = Counter()

    def require_policy(self, batches: Sequence[Batch]) -> None:
        path, floor = self._root / self._file.path, self._settings.policy.floor
        if not self._file.safe_to_publish:
            raise _refusal(f"{path} has a fault, so its policy is unknown. `rubricary check` names the line.")
        deducts = any(item.points < 0 for batch in batches for case in batch.cases for item in case.items)
        if floor is None or (floor <= 0 and not deducts):
            return
        if self._layout.tasks or self._layout.settings:
            raise _refusal(
                f"This corpus raises any lower score to {floor}, which would change the imported ones. "
                f"Name a new corpus with --into, or set `floor: none` under `policy` in {path}, for all its tasks."
            )
        self._write("corpus.yml", NO_FLOOR)

    def add_task(self, case: Case, tool: str) -> None:
        if earlier := self._added.get(case.id.casefold()):
            if earlier[0].id != case.id or documents.task_key(earlier[0]) != documents.task_key(case):
                raise _refusal(
                    f"Two tasks with the id {case.id} differ in their prompt, ground truth or criteria. "
                    "Import each into a corpus of its own, or for Inspect pick the scorers they share with --scorer."
                )
            return
        known = self._known.get(case.id.casefold())
        folder = known.folder if known else f"{names.slug(case.group)}/{case.id}"
        self._added[case.id.casefold()] = case, folder
        self.tally["known" if known else "new"] += 1
        if known:
            self._require_same(case, tool, known)
            return
        self._write(f"{folder}/rubric.md", documents.rubric_text(case, tool))
        if case.prompt:
            self._write(f"{folder}/prompt.md", documents.prompt_text(case))

    def add_round(self, batch: Batch, wanted: str, *, is_chosen: bool) -> tuple[str, bool]:
        """A name that other results have taken gets a number, unless the user chose it."""
        keys = {task: documents.runs_key(batch, runs) for task, runs in batch.runs.items()}
        for number in count(1):
            name = wanted if number == 1 else f"{wanted}-{number}"
            name = self._rounds.setdefault(name.casefold(), name)
            folders = {task: f"{self._added[task.casefold()][1]}/{name}" for task in keys}
            held = {task: found for task, folder in folders.items() if (found := self._existing(folder))}
            other = next((task for task, found in held.items() if not _has_key(found, keys[task])), None)
            if other is None and (is_chosen or held or self._model_of(name, batch.model) == batch.model):
                break
            if is_chosen and other:
                raise _refusal(f"{self._root / folders[other]} is taken by other results. Choose another --round.")
        for task in keys.keys() - held.keys():
            self._write_runs(batch, self._added[task.casefold()][0], folders[task], keys[task])
        return name, len(held) < len(keys)

    def _model_of(self, name: str, default: str) -> str:
        """Two models can have one name for a folder, and must not share a round even on different tasks."""
        folders = (self._root / task.folder / name for task in self._layout.tasks if name in task.rounds)
        if name not in self._models and (path := next(chain.from_iterable(map(_transcripts, folders)), None)):
            with suppress(msgspec.DecodeError):
                self._models[name] = msgspec.json.decode(path.read_bytes(), type=_Saved).model
        return self._models.setdefault(name, default)

    def _require_same(self, case: Case, tool: str, known: TaskFolder) -> None:
        path = self._root / known.rubric
        written = read_text(path, known.rubric)
        if written == documents.rubric_text(case, tool):
            return
        rubric = TaskReader(self._root, self._settings, known).read_rubric().unmasked
        if not rubric.is_named_by(documents.rubric_of(case.items, self._settings.deductions).fingerprint):
            fault = "has other criteria or points than these results (check any --scorer and --max)"
        elif documents.task_key(case) not in written:
            fault = "was imported with another prompt or ground truth, or with its criteria worded or ordered otherwise"
        else:
            return
        raise _refusal(
            f"{path} {fault}. To keep both, name a new corpus with --into; to replace the task, remove its folder."
        )

    def _existing(self, folder: str) -> Path | None:
        return next((path for path in (self._drafts / folder, self._root / folder) if path.exists()), None)

    def _write_runs(self, batch: Batch, case: Case, folder: str, key: str) -> None:
        runs = batch.runs[case.id]
        rubric = documents.rubric_of(case.items, self._settings.deductions)
        for number, run in enumerate(runs, 1):
            own = f"{folder}/run{number}" if len(runs) > 1 else folder
            self._write(f"{own}/result.json", documents.transcript_text(batch, run, key), MAX_TRANSCRIPT_BYTES)
            self._write(f"{own}/grade.md", documents.grade_text(batch, case, run, rubric))

    def _write(self, path: str, content: str | bytes, limit: int = MAX_DOCUMENT_BYTES) -> None:
        data = content.encode() if isinstance(content, str) else content
        if len(data) > limit:
            raise _refusal(f"{path} would be {len(data) / 1e6:.1f} MB; a corpus's limit is {limit / 1e6:g} MB.")
        file = self._drafts / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(data)


def _has_key(folder: Path, key: str) -> bool:
    """Whether these very runs were imported there. Their files may have been edited since, and some removed."""
    return any(key.encode() in path.read_bytes() for path in _transcripts(folder))


def _transcripts(folder: Path) -> Iterator[Path]:
    return chain(folder.glob("result.json"), folder.glob("*/result.json"))


def _refusal(message: str) -> RubricaryError:
    return RubricaryError(printable(f"{message} Nothing was written."))


@contextmanager
def _drafts(root: Path) -> Iterator[Path]:
    """A hidden folder in the corpus, so that each task or round arrives whole, by one rename."""
    made = [folder for folder in (root, *root.parents) if not folder.exists()]
    root.mkdir(parents=True, exist_ok=True)
    try:
        with TemporaryDirectory(".tmp", ".import-", root) as drafts:
            yield Path(drafts)
            for draft, target in list(_moves(Path(drafts), root)):
                draft.rename(target)
    finally:
        with suppress(OSError):
            for folder in made:
                folder.rmdir()


def _moves(drafts: Path, folder: Path) -> Iterator[tuple[Path, Path]]:
    # Files go first: no task may arrive before the policy that its scores need.
    for draft in sorted(drafts.iterdir(), key=Path.is_dir):
        target = folder / draft.name
        if target.is_symlink() or target.is_file() or (target.exists() and draft.is_file()):
            raise _refusal(f"{target} is in the way. Move it, or name a new corpus with --into.")
        if target.exists():
            yield from _moves(draft, target)
        else:
            yield draft, target
