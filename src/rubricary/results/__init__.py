"""The one pipeline behind `check`, `export`, `build` and `diff`: files to a scored corpus."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from msgspec.structs import replace

from rubricary.cache import Cache
from rubricary.checks.names import unknown_names
from rubricary.checks.rules import CHECKS, Check
from rubricary.live.state import read_probes
from rubricary.model.corpus import Corpus, Document, Task
from rubricary.model.diagnostics import Diagnostic, RubricaryError, finding
from rubricary.model.settings import Redact, Round, Settings
from rubricary.privacy import withholds_task
from rubricary.reading.discovery import LAYOUT, Layout, TaskFolder, discover, natural_order
from rubricary.reading.settings import read_settings
from rubricary.results.elsewhere import addresses_elsewhere
from rubricary.results.hiding import Hiding, published_finding
from rubricary.results.linked import LinkedFiles
from rubricary.results.outliving import with_own_rubrics
from rubricary.results.task import TaskResult
from rubricary.results.tasks import Tasks
from rubricary.results.texts import publishable_text
from rubricary.workers import Workers


def read_corpus(
    root: Path,
    *,
    checks: Iterable[Check] = (),
    workers: Workers | None = None,
    cache: Cache | None = None,
    redact: Redact | None = None,
    repo_url: str = "",
    for_owner: bool = False,
    for_diff: bool = False,
) -> Corpus:
    """`checks` and `redact` add to the corpus's own. A temporary copy of a corpus is given the original's `cache`.

    `repo_url` is the site's own. Findings `for_owner` say how to allow a false alarm, and are not to be published.
    A corpus read `for_diff` may go on withholding a task that has been deleted.
    """
    layout = discover(root)
    if not layout.tasks:
        raise RubricaryError(f"No rubric.md was found in {root}. {LAYOUT}")
    file = read_settings(root, layout.settings)
    hiding = Hiding(root, layout, file, redact)
    folders, clashes = _with_own_ids(hiding.shown)
    settings = hiding.settings(folders)
    workers = workers or Workers()
    if cache is None:
        cache = Cache.of(root)
        cache.only_under(file.settings.redact)
    tasks = Tasks(root, settings, cache, workers)
    results = tasks.read(folders)
    corpus = _assemble(root, layout, settings, results, repo_url)
    secrets = tuple(hiding.unread_secrets(corpus.tasks))
    if hiding.learn((*secrets, *corpus.diagnostics), cache):
        settings = hiding.settings(folders)
        quoting = [folder for folder in folders if hiding.quotes_a_secret(folder, cache)]
        for folder in quoting:
            tasks.forget(folder)
        again = dict(zip(quoting, Tasks(root, settings, cache, workers).read(quoting), strict=True))
        results = [again.get(folder, result) for folder, result in zip(folders, results, strict=True)]
        corpus = _assemble(root, layout, settings, results, repo_url)
    faults = tuple(hiding.faults(folders, for_diff=for_diff))
    found = (*file.diagnostics, *unknown_names(file, layout.tasks), *faults, *secrets, *clashes, *corpus.diagnostics)
    is_safe = file.safe_to_publish and not any(each.severity == "error" for each in (*faults, *layout.unread_settings))
    corpus = replace(corpus, diagnostics=found, safe_to_publish=is_safe)
    corpus = with_own_rubrics(corpus, folders, workers, cache)
    answers = sum(len(folder.answers) for folder in folders)
    cache.trim(tasks=len(folders), quotes=len(layout.tasks), history=len(folders), transcripts=answers)
    found = (*corpus.diagnostics, *(each for check in (*CHECKS, *checks) for each in check(corpus)))
    return replace(corpus, diagnostics=_as_reported(found, settings, for_owner=for_owner))


def require_publishable(corpus: Corpus) -> None:
    """Refuse where corpus.yml is too faulty to say how to score, or what to hide."""
    if not corpus.safe_to_publish:
        unread = discover(corpus.root).unread_settings
        own = (each for each in corpus.diagnostics if each.path.lower() in ("corpus.yml", "corpus.yaml"))
        faults = dict.fromkeys((*unread, *own))
        lines = "".join(f"\n{corpus.root / each.path}:{each.line}: {each.code} {each.advice}" for each in faults)
        raise RubricaryError(f"The scoring policy or the redactions are in doubt, so nothing is published.{lines}")


def _assemble(root: Path, layout: Layout, settings: Settings, results: list[TaskResult], repo_url: str) -> Corpus:
    linked = LinkedFiles(root, layout, settings)
    hidden = tuple(f"{each.folder}/" for each in layout.tasks if withholds_task(settings.redact, each.id, each.folder))
    diagnostics = [each for each in layout.diagnostics if not each.path.startswith(hidden)]
    about = None
    if layout.readme:
        text, problems, links = publishable_text(root, layout.readme, settings)
        about = Document(layout.readme, text)
        diagnostics += problems
        linked.follow(links)
    rounds = _rounds([result.task for result in results], settings)
    places = {each.name: place for place, each in enumerate(rounds)}
    tasks = []
    for result in results:
        probes, problems = read_probes(root, result.task.folder, settings)
        grades = tuple(sorted(result.task.grades, key=lambda grade: places[grade.round]))
        tasks.append(replace(result.task, grades=grades, probes=probes, attachments=linked.follow(result.links)))
        diagnostics += (*result.diagnostics, *problems)
    documents = tuple(linked.documents[path] for path in sorted(linked.documents))
    elsewhere, astray = addresses_elsewhere(root, linked.leaving, settings.repo_url or repo_url, settings.redact)
    found = (*diagnostics, *astray, *linked.diagnostics)
    return Corpus(
        root, settings, tuple(tasks), rounds, found, about, documents, linked.attachments, elsewhere=elsewhere
    )


def _with_own_ids(folders: list[TaskFolder]) -> tuple[list[TaskFolder], list[Diagnostic]]:
    """A task whose id is taken goes by its folder's path until it is renamed, so that its grades stay in view."""
    owners: dict[str, TaskFolder] = {}
    clashes = []
    for folder in folders:
        own = folder
        if first := owners.get(folder.id.casefold()):
            own = replace(folder, id=folder.folder.replace("/", "-"))
            while own.id.casefold() in owners:
                own = replace(own, id=f"{own.id}-2")
            message = f"The id {folder.id} is also that of {first.folder}, so this task is published as {own.id}."
            clashes.append(finding("duplicate-id", folder.rubric, 1, message))
        owners[own.id.casefold()] = own
    return list(owners.values()), clashes


def _rounds(tasks: list[Task], settings: Settings) -> tuple[Round, ...]:
    """Those that corpus.yml lists, in its order; then the others, in natural order."""
    names = {grade.round for task in tasks for grade in task.grades}
    labels = {each.name: each.label for task in reversed(tasks) for each in task.rubric.rounds if each.label}
    listed = {each.name: each for each in settings.rounds if each.name in names}
    rounds = [*listed.values(), *map(Round, sorted(names - listed.keys(), key=natural_order))]
    return tuple(replace(each, label=each.label or labels.get(each.name, "")) for each in rounds)


def _as_reported(diagnostics: Sequence[Diagnostic], settings: Settings, *, for_owner: bool) -> tuple[Diagnostic, ...]:
    """At the severities that corpus.yml asks for, redacted, and in the order of the files."""
    absent = {(each.path, each.line) for each in diagnostics if each.code == "absent-round"}
    reported: dict[Diagnostic, None] = {}
    for each in diagnostics:
        severity = settings.severity.get(each.code, each.severity)
        if severity != "ignore" and not (each.code == "broken-link" and (each.path, each.line) in absent):
            reported[published_finding(replace(each, severity=severity), settings.redact, for_owner=for_owner)] = None
    orders = {path: natural_order(path) for path in {each.path for each in reported}}
    return tuple(sorted(reported, key=lambda each: (orders[each.path], each.line)))
