"""What one corpus hides: the rules in corpus.yml as they fall on its folders, and the secrets found in its files."""

import glob
import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path, PurePosixPath

from msgspec.structs import replace

from rubricary.cache import Cache, contents, key_of
from rubricary.model.codes import CODES
from rubricary.model.corpus import Task
from rubricary.model.diagnostics import Diagnostic, UnreadableFileError, finding
from rubricary.model.settings import Redact, Round, Settings
from rubricary.privacy import mask, mask_markdown, mask_within, secret_findings, withholds_task, withholds_transcript
from rubricary.privacy.search import MOST_LEARNED, Learned, Search
from rubricary.privacy.withholding import is_literal, parts_of
from rubricary.reading.discovery import TRANSCRIPT_NAMES, AnswerFolder, Layout, TaskFolder, task_id
from rubricary.reading.settings import SettingsFile
from rubricary.reading.text import MAX_TRANSCRIPT_BYTES, read_text
from rubricary.revisions.git import GitError, find_repository

_CODE = re.compile("[0-9a-f]{12}|[*]")


class Hiding:
    """`extra` adds to the corpus's own rules."""

    def __init__(self, root: Path, layout: Layout, file: SettingsFile, extra: Redact | None) -> None:
        self._root, self._layout, self._file = root, layout, file
        self._above = parts_of(root.resolve().as_posix())
        own, more = file.settings.redact, extra or Redact()
        # An earlier revision is read under today's rules, and what it allowed may since have proved real.
        self._secrets, allow = (more.secrets, more.allow) if isinstance(more, Learned) else ((), own.allow)
        patterns = tuple(dict.fromkeys(own.patterns + more.patterns))
        transcripts = tuple(dict.fromkeys(self._forms(*own.transcripts) + more.transcripts))
        tasks = self._forms(*own.tasks) + more.tasks
        self._rules = rules = Redact(patterns, transcripts, tasks, allow)
        self.withheld = [each for each in layout.tasks if withholds_task(rules, each.id, each.folder)]
        self.shown = [each for each in layout.tasks if each not in self.withheld]

    def settings(self, folders: Sequence[TaskFolder]) -> Settings:
        """With their own text masked, and with the id of each task and round that a folder's name or path withholds."""
        settings, rules = self._file.settings, self._rules
        gone = {each.id for each in self.withheld}
        for new, olds in settings.former_ids.items():
            gone.update(olds if new in gone or withholds_task(rules, new) else ())
        tasks = sorted(each for each in gone - {each.id for each in folders} if not withholds_task(rules, each))
        ids = {each.folder: each.id for each in folders}
        rounds = [
            f"{ids[task.folder]}/{each.place}"
            for task in (self.shown if rules.transcripts else ())
            for each in task.answers
            if _names_transcript(rules, task, each) and not withholds_transcript(rules, ids[task.folder], each.place)
        ]
        transcripts = ("*",) if "*" in rules.transcripts else (*rules.transcripts, *map(glob.escape, rounds))
        rules = Learned(
            rules.patterns, transcripts, (*rules.tasks, *map(glob.escape, tasks)), rules.allow, self._secrets
        )
        return replace(
            settings,
            redact=rules,
            title=mask(settings.title, rules),
            notice=mask_markdown(settings.notice, rules),
            deductions=tuple(mask_markdown(each, rules) for each in settings.deductions),
            rounds=tuple(_published_round(each, rules) for each in settings.rounds),
        )

    def faults(self, folders: Sequence[TaskFolder], *, for_diff: bool) -> Iterator[Diagnostic]:
        """Rules that would not hide what they mean to. An error among them stops the build."""
        own, tasks = self._file.settings.redact, self._layout.tasks
        # A diff shows no transcript, and does show the tasks that are gone.
        for index, entry in enumerate(own.tasks):
            rules = Redact(tasks=self._forms(entry))
            is_present = any(withholds_task(rules, task.id, task.folder) for task in tasks)
            if not is_present and not (for_diff and self._was_deleted(rules)):
                yield self._unmatched("tasks", index, entry, "task", "its id, or its folder's name or path")
        for index, entry in enumerate(() if for_diff else own.transcripts):
            rules = Redact(transcripts=self._forms(entry))
            if not any(_names_transcript(rules, task, each) for task in tasks for each in _answers_of(task)):
                yield self._unmatched("transcripts", index, entry, "round", "TASK/ROUND, or the transcript's path")
        for index, entry in enumerate(own.allow):
            if not _CODE.fullmatch(entry):
                fix = "Give the code that `rubricary check` prints, and not the text itself."
                yield self._at("allow", index, "bad-setting", "This is not the code of a false alarm.", fix)
        names = {name for task in folders for name in (task.id, *_names_in(task))}
        names.update(old for task in folders for old in self._file.settings.former_ids.get(task.id, ()))
        for index, source in enumerate(own.patterns):
            rules = Redact((source,), allow=("*",))
            if masked := next((masked for name in sorted(names) if (masked := mask(name, rules)) != name), ""):
                message = (
                    f"This matches the name of a task, round, run or grader, {masked}, which addresses would show."
                )
                fix = "Rename it, withhold the task, or narrow the pattern."
                yield self._at("patterns", index, "bad-setting", message, fix)

    def unread_secrets(self, tasks: Iterable[Task]) -> Iterator[Diagnostic]:
        """Those in the files that are read as data and not as text: settings, probes and observations."""
        paths = [self._layout.settings]
        for task in tasks:
            observations = sorted(Path(self._root, task.folder).glob("observations/*.json")) if task.probes else ()
            paths += [probe.path for probe in task.probes[:1]]
            paths += [file.relative_to(self._root).as_posix() for file in observations]
        for path in filter(None, paths):
            yield from secret_findings(self._read(path), path, self._rules)

    def learn(self, found: Iterable[Diagnostic], cache: Cache) -> bool:
        """Note the secrets that were known by a label, since another file may quote one bare. True if there are any."""
        reported = (each.path for each in found if each.code == "likely-secret")
        paths = dict.fromkeys((*reported, *self._withheld_with_secrets(cache)))
        values = [value for path in paths for value in Search(self._read(path), self._rules).labelled()]
        self._secrets = tuple(dict.fromkeys((*self._secrets, *values)))[:MOST_LEARNED]
        return bool(values)

    def quotes_a_secret(self, folder: TaskFolder, cache: Cache) -> bool:
        def search() -> bool:
            return any(Search(self._read(path), Learned(secrets=self._secrets)).spans for path in folder.files)

        return cache.recall("quotes", lambda: key_of(self._secrets, contents(self._root, folder.files)), bool, search)

    def _withheld_with_secrets(self, cache: Cache) -> Iterator[str]:
        """These files get no finding, but a published one may quote them."""
        groups = [task.files for task in self.withheld]
        for task in self.shown if self._rules.transcripts else ():
            groups.append([each.transcript for each in task.answers if _names_transcript(self._rules, task, each)])
        for paths in filter(None, groups):
            if self._holds_a_secret([*filter(None, paths)], cache):
                yield from filter(None, paths)

    def _holds_a_secret(self, paths: Sequence[str], cache: Cache) -> bool:
        def search() -> bool:
            return any(Search(self._read(path), self._rules).labelled() for path in paths)

        return cache.recall("quotes", lambda: key_of(self._rules, contents(self._root, paths)), bool, search)

    def _forms(self, *entries: str) -> tuple[str, ...]:
        """Each entry; also without the folders down to the corpus, and without a transcript's own name."""
        forms = list(entries)
        for entry in entries:
            parts = parts_of(entry)
            if is_literal(entry) and len(parts) > 1 and parts[-1] in TRANSCRIPT_NAMES:
                forms.append("/".join(parts := parts[:-1]))
            forms += ["/".join(parts[n:]) for n in range(1, len(parts)) if parts[:n] == self._above[-n:]]
        return tuple(forms)

    def _was_deleted(self, rules: Redact) -> bool:
        """One that was only renamed is still there to be hidden."""
        try:
            repository = find_repository(self._root)
            log = ("log", "--diff-filter=D", "--find-renames", "--name-only", "--format=", "-z")
            paths = repository.fields(*log, "--", repository.pathspec)
        except GitError:
            return False
        rubrics = (PurePosixPath(path.removeprefix(repository.prefix)) for path in paths)
        folders = (rubric.parent for rubric in rubrics if rubric.name.lower() == "rubric.md")
        return any(withholds_task(rules, task_id(folder.name), str(folder)) for folder in folders)

    def _unmatched(self, key: str, index: int, entry: str, thing: str, forms: str) -> Diagnostic:
        message = f"This withholds nothing: it matches no {thing}."
        fix = f"Give {forms}. To keep an entry that matches nothing yet, end it with `*`."
        if is_literal(entry):
            return self._at(key, index, "bad-setting", message, fix)
        return self._at(key, index, "unknown-name", message, "")

    def _at(self, key: str, index: int, code: str, message: str, fix: str) -> Diagnostic:
        return finding(code, self._file.path, self._file.lines.get(("redact", key, index), 1), message, fix)

    def _read(self, path: str) -> str:
        try:
            return read_text(self._root / path, path, MAX_TRANSCRIPT_BYTES)
        except UnreadableFileError:
            return ""


def published_finding(found: Diagnostic, rules: Redact, *, for_owner: bool) -> Diagnostic:
    """A secret's code would let a reader test guesses at a password, so only the owner is told it."""
    fix = CODES[found.code].fix if found.code == "likely-secret" and not for_owner else found.fix
    # The path ties the finding to its task's pages, which apply the patterns when they show it.
    path = mask(found.path, replace(rules, patterns=()))
    return replace(found, path=path, message=mask(found.message, rules), fix=mask(fix, rules))


def _published_round(written: Round, rules: Redact) -> Round:
    label, note = mask_markdown(written.label, rules), mask_markdown(written.note, rules)
    return replace(mask_within(written, rules), name=written.name, label=label, note=note)


def _names_transcript(rules: Redact, task: TaskFolder, each: AnswerFolder) -> bool:
    """A rule for a round's transcript holds for those of its runs."""
    name = each.transcript.rpartition("/")[2]
    paths = {f"{folder}/{name}".rstrip("/") for folder in (each.place, each.round)}
    return any(withholds_transcript(rules, task.id, within, task.folder) for within in paths)


def _answers_of(task: TaskFolder) -> Sequence[AnswerFolder]:
    """A task with no round yet can still be named."""
    return task.answers or (AnswerFolder("", "", task.folder),)


def _names_in(task: TaskFolder) -> Iterator[str]:
    for each in task.answers:
        yield from filter(None, (each.round, each.run, *(file.grader for file in each.worksheets)))
