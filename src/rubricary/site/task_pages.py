"""Everything under one task's address: its rubric, grades, transcripts, sources and badges."""

import posixpath
from typing import Any

from rubricary import export, urls
from rubricary.citing.snippets import snippet
from rubricary.live.timeline import as_graded
from rubricary.model.corpus import Grade, Task
from rubricary.model.diagnostics import Diagnostic
from rubricary.model.rubric import Rubric
from rubricary.model.transcript import Transcript
from rubricary.model.value import Value
from rubricary.notation.writer import blank_worksheet
from rubricary.reading.inline import plain
from rubricary.results import public
from rubricary.site import marksheet
from rubricary.site.badges import badge
from rubricary.site.context import Output, Site
from rubricary.site.mentions import citation_links, round_file_links
from rubricary.site.page_state import with_state
from rubricary.site.redirects import write_redirects
from rubricary.site.search_parts import Part, TaskParts
from rubricary.site.side_by_side import side_by_side
from rubricary.site.templating import macros
from rubricary.site.transcript_page import transcript_page
from rubricary.site.view import View
from rubricary.standings.comparison import task_change
from rubricary.standings.figures import grade_text
from rubricary.trail.citations import Citations
from rubricary.trail.panel import panel

# With more rounds than twice this, a grade page offers only those around its own.
NEARBY_ROUNDS = 10


class TaskJob(Value, frozen=True):
    """All that a task's pages depend on, but the site and the task's own files.

    `neighbours` is the ids of the previous and next task that have each round; under no name, of any task.
    `findings` go by round likewise.
    """

    task: Task
    neighbours: dict[str, tuple[str, str]]
    findings: dict[str, list[Diagnostic]]
    former_ids: list[str]

    @property
    def page(self) -> str:
        """The site's file for the task itself."""
        return urls.file_of(urls.task(self.task.id))

    @property
    def folders(self) -> list[str]:
        """Those of the site that hold all its files, and no others."""
        ids = (self.task.id, *self.former_ids)
        addresses = (*map(urls.task, ids), *(urls.grade_badge(each, "any") for each in ids if self.task.grades))
        return [posixpath.dirname(urls.file_of(url)) for url in addresses]

    @property
    def files(self) -> list[str]:
        task = self.task
        sheets = [sheet.path for grade in task.grades for _, sheet in grade.sheets]
        return [*_task_files(task), *sheets, *(answer.transcript for answer in task.answers if answer.transcript)]


def write_task(site: Site, output: Output, job: TaskJob) -> list[Part]:
    """Returns its parts for the search index."""
    pages = _TaskPages(site, output, job)
    pages.write_rubric()
    for index in range(len(job.task.grades)):
        pages.write_round(index)
    write_redirects(job.task, job.former_ids, output)
    return pages.search.finish()


def _task_files(task: Task) -> list[str]:
    return [path for path in (task.rubric.path, task.prompt_path, *(probe.path for probe in task.probes[:1])) if path]


class _TaskPages:
    def __init__(self, site: Site, output: Output, job: TaskJob) -> None:
        self._site, self._output, self._job, self._task = site, output, job, job.task
        self.search = TaskParts(output, job.task.id)
        self._title = plain(job.task.rubric.title)
        self._record = export.task_record(job.task)
        self._rendered: dict[tuple[str, str], dict[str, Any]] = {}

    def _in_common(self, view: View, rubric: Rubric) -> dict[str, Any]:
        """What equally deep grade pages with this rubric have in common is rendered once."""
        if (key := (view.root, rubric.fingerprint)) not in self._rendered:
            task, parts = self._task, macros("parts.html")
            view, terms = View(self._site, view.url), parts.terms
            self._rendered[key] = {
                "heading": view.inline(task.rubric.title, rubric.path),
                "notice": parts.notice(view),
                "tabs": [parts.round_tab(task, grade, view.root) for grade in task.grades],
                **self._lines(rubric),
                "criteria": [view.inline(criterion.text, rubric.path) for criterion in rubric.criteria],
                "deductions": [view.inline(rule.text, rubric.path) + terms(rule) for rule in rubric.deductions],
            }
        return self._rendered[key]

    def _lines(self, rubric: Rubric) -> dict[str, Any]:
        aliases = marksheet.other_anchors(self._task, rubric)
        return {"rubric": rubric, "blocks": marksheet.blocks(rubric), "aliases": aliases}

    def _view(self, url: str, rubric: Rubric) -> View:
        return View(self._site, url, (*(line.key for line in rubric.lines), *dict(self._task.former_keys)))

    def write_rubric(self) -> None:
        task = self._task
        view = self._view(urls.task(task.id), task.rubric)
        scores = ", ".join(f"{grade.round} {grade_text(task, grade)}" for grade in task.grades[-NEARBY_ROUNDS:])
        before, after = self._job.neighbours[""]
        texts = {path: public.source(self._site.root, path, self._site.settings.redact) for path in _task_files(task)}
        page = view.render(
            "task.html",
            f"{task.id} — {self._title}" if self._title else task.id,
            description=f"The rubric of {task.id}." + (f" Scores: {scores}." if scores else ""),
            before=before and urls.task(before),
            after=after and urls.task(after),
            neighbours=(before, after),
            task=task,
            marked=[marksheet.column(task, grade, task.rubric) for grade in task.grades],
            findings=self._job.findings.get("", ()),
            annotate=round_file_links(view, task.folder),
            blank=blank_worksheet(task) if task.rubric.readable else "",
            sources={path: self._write_source(view.url, path, text) for path, text in texts.items()},
            **self._lines(task.rubric),
        )
        self.search.add(page)
        self._output.write_page(urls.TASKS, with_state(page, task, self._record) if self._site.version else page)

    def write_round(self, index: int) -> None:
        whole = self._task.grades[index]
        if whole.runs:
            self._write_grade(index, whole, None, None)
        for answer in whole.answers:
            transcript = self._write_transcript(answer)
            for grade in (answer, *answer.named):
                self._write_grade(index, grade, answer, transcript)

    def _write_grade(self, index: int, grade: Grade, run: Grade | None, transcript: Transcript | None) -> None:
        """`run` is the answer that the grade is of; a round with several has none."""
        site, task = self._site, self._task
        rubric = task.rubric_of(grade)
        view = self._view(urls.grade(task.id, grade.place), rubric)
        sheet, score = grade.worksheet, grade_text(task, grade)
        others = reversed(task.grades[:index]) if grade is task.grades[index] else ()
        earlier = next((other for other in others if other.score.value is not None), None)
        before, after = self._job.neighbours[grade.round]
        written = public.source(site.root, sheet.path, site.settings.redact) if sheet else None
        transcript_url = "../transcript/" if grade.grader else "transcript/"
        page = view.render(
            "grade.html",
            f"{task.id} · {grade.place}: {score}",
            description=f"{self._title or task.id}: round {grade.place} of {site.title}. Score: {score}.",
            before=before and urls.grade(before, grade.round),
            after=after and urls.grade(after, grade.round),
            neighbours=(before, after),
            task=task,
            grade=grade,
            index=index,
            run=run,
            sides=side_by_side(task, grade),
            transcript_url=transcript_url,
            nearby=range(len(task.grades))[max(index - NEARBY_ROUNDS, 0) : index + NEARBY_ROUNDS + 1],
            own=marksheet.column(task, grade, rubric),
            was=marksheet.column(task, earlier, rubric) if earlier and grade.score.value is not None else None,
            change=task_change(task, earlier, grade) if earlier else None,
            panel=panel(rubric, sheet, transcript, task.prompt) if transcript else None,
            answer=transcript.final_text if transcript and transcript.format != "plain" else None,
            annotate=citation_links(Citations(transcript, site.settings), transcript_url) if transcript else None,
            as_graded=as_graded(task, sheet.date) if sheet and task.probes else (),
            findings=self._findings(grade, run),
            snippet=snippet(self._record, export.any_record(task, grade), site.public(view.url)),
            digest=marksheet.digest(rubric, grade) if site.version else "",
            source=self._write_source(view.url, sheet.path, written) if sheet else None,
            **self._in_common(view, rubric),
        )
        self.search.add(page)
        if site.version:
            page = with_state(page, task, self._record, grade, transcript, written or "")
        self._output.write_page(urls.TASKS, page)
        label, score = f"{task.id} · {grade.place}", f"{score} (incomplete)" if grade.left_out else score
        # A badge cannot redirect, so a former id has a copy.
        for task_id in (task.id, *self._job.former_ids):
            self._output.write_text(urls.grade_badge(task_id, grade.place), badge(label, score, task.share(grade)))

    def _findings(self, grade: Grade, run: Grade | None) -> list[Diagnostic]:
        """Those of its round, less the other runs' and the other graders'."""
        found = self._job.findings.get(grade.round, [])
        if run is None or not (run.run or grade.grader):
            return found
        others = {sheet.path for each, sheet in run.sheets if grade.grader not in ("", each.grader)}
        return [each for each in found if each.path.startswith(f"{run.folder}/") and each.path not in others]

    def _write_transcript(self, grade: Grade) -> Transcript | None:
        if not grade.transcript:
            return None
        site = self._site
        transcript, problems = public.transcript(site.root, grade.transcript, site.settings, site.cache)
        url = urls.transcript(self._task.id, grade.place)
        source = urls.source(url, posixpath.basename(grade.transcript))
        page = transcript_page(
            View(site, url, [call.anchor for call in transcript.calls]), self._task, grade, transcript, problems, source
        )
        self._output.write_page(urls.TASKS, page)
        self.search.add(page, transcript)
        self._output.write_source(source, transcript.text)
        return transcript

    def _write_source(self, page_url: str, path: str, text: str | None) -> str | None:
        """Publish a file as text and return its address, if it could be read."""
        if text is None:
            return None
        url = urls.source(page_url, posixpath.basename(path))
        self._output.write_source(url, text)
        return url
