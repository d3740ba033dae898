"""One run of `adopt`: the rubrics first, since a worksheet is read against its rubric, and then the worksheets."""

from collections.abc import Callable, Iterable, Iterator

from msgspec.structs import replace

from rubricary.adopting.draft import Draft
from rubricary.adopting.drafting import Drafter, Wishes
from rubricary.model.corpus import Corpus, Task
from rubricary.model.value import format_points
from rubricary.reading.discovery import discover

# Given a draft and a title for it, the name in which to confirm it, if any.
Confirmer = Callable[[Draft, str], str | None]


class Sitting:
    """`load` reads the corpus, and `tell` takes a line for each draft."""

    def __init__(
        self, load: Callable[[], Corpus], wishes: Wishes, confirmer: Confirmer, tell: Callable[[str], None]
    ) -> None:
        self._load, self._wishes, self._confirmer, self._tell = load, wishes, confirmer, tell
        self._corpus = load()
        self._confirmed = 0
        self._waiting: list[Draft] = []

    def run(self) -> bool:
        """Whether every file that was asked for has its answer."""
        self._settle(draft for each in self._drafters() if (draft := each.rubric()))
        self._settle(draft for each in self._drafters() for draft in each.worksheets())
        return not self._waiting and not any(self._unscored())

    def report(self) -> Iterator[str]:
        yield from self._moved_scores()
        drafted = {draft.source.path for draft in self._waiting}
        for path in self._unscored():
            if path not in drafted:
                yield f"{path} has no score, and no reading is proposed for it. `rubricary check` says why."
        older = [task.id for task in self._tasks() if any(own.rubric for each in task.grades for own in each.singles)]
        if older and self._wishes.task is None:
            command = f"rubricary adopt --task {older[0]}"
            yield f"Tasks with grades of an older rubric: {len(older)}. `{command}` carries them over."
        yield f"Confirmed: {self._confirmed}. Waiting: {len(self._waiting)}."
        if self._waiting:
            yield "Check each against its source, replace each `?`, and run `rubricary adopt --confirm NAME`."

    def _tasks(self) -> list[Task]:
        return [task for task in self._corpus.tasks if self._wishes.task in (None, task.id)]

    def _drafters(self) -> Iterator[Drafter]:
        folders = {each.folder: each for each in discover(self._corpus.root).tasks}
        for task in self._tasks():
            yield Drafter(self._corpus, task, replace(folders[task.folder], id=task.id), self._wishes)

    def _settle(self, found: Iterable[Draft]) -> None:
        drafts, before = list(found), self._confirmed
        for number, draft in enumerate(drafts, 1):
            title = f"{draft.source.path} ({number} of {len(drafts)})"
            name = None if draft.awaits_rubric else self._confirmer(draft, title)
            self._tell(_state(draft, is_confirmed=bool(name)))
            if name:
                draft.confirm(name)
                self._confirmed += 1
            else:
                self._waiting.append(draft)
        if self._confirmed > before:
            self._corpus = self._load()

    def _unscored(self) -> Iterator[str]:
        for task in self._tasks():
            unscored = [sheet.path for grade, sheet in self._wishes.sheets(task) if grade.score.status == "unreadable"]
            yield from unscored if task.rubric.readable else [task.rubric.path]

    def _moved_scores(self) -> Iterator[str]:
        """A score that stands by itself is not pinned to the export's, which may be a misreading or out of date."""
        for task in self._tasks():
            for grade in task.grades:
                record, now = self._wishes.grades.get((task.id, grade.round)), grade.score.value
                if record and record.score is not None and now is not None and now != record.score:
                    scores = f"{format_points(now)}, and had {format_points(record.score)}"
                    yield f"{task.id}/{grade.round} scores {scores} in the export."


def _state(draft: Draft, *, is_confirmed: bool) -> str:
    """An export's sum that disagrees is named even once it is confirmed, since that can be done in one run."""
    fault = draft.fault()
    doubts = draft.doubts
    if is_confirmed:
        doubts = [each for each in doubts if each.kind.endswith(("-mismatch", "-sum")) and draft.is_from_export()]
    state = "confirmed." if is_confirmed else fault.message if fault else "complete, and not yet confirmed."
    place = (draft.root / draft.path).as_posix() + (f":{fault.line}" if fault else "")
    source = draft.source.path.rpartition("/")[2]
    return " ".join((f"{place}: {state}", *(f"About {source}: {each.message}" for each in doubts[:1])))
