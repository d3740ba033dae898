"""A transcript as a conversation, and below it line for line."""

from collections.abc import Sequence
from html import escape

import msgspec
from markupsafe import Markup

from rubricary.model.corpus import Grade, Task
from rubricary.model.diagnostics import Diagnostic
from rubricary.model.transcript import Transcript
from rubricary.site.frame import Page
from rubricary.site.view import View

# A browser lays out only the blocks of lines that are on the screen.
BLOCK_LINES = 200
# Past these lengths, the conversation leaves the rest to the raw text.
LONGEST_ANSWER = 200_000
LONGEST_RESULT = 20_000


def transcript_page(
    view: View, task: Task, grade: Grade, transcript: Transcript, problems: Sequence[Diagnostic], source: str
) -> Page:
    return view.render(
        "transcript.html",
        f"{task.id} · {grade.round}: transcript",
        description=f"What the model was asked and did in round {grade.round} of {task.id}.",
        task=task,
        grade=grade,
        transcript=transcript,
        problems=problems,
        source=source,
        lines=_numbered_lines(transcript),
        readable=_readable,
        longest_answer=LONGEST_ANSWER,
        longest_result=LONGEST_RESULT,
    )


def _numbered_lines(transcript: Transcript) -> Markup:
    lines = escape(transcript.text, quote=False).removesuffix("\n").split("\n")
    spans = [f'<span id="L{number}">{line}\n</span>' for number, line in enumerate(lines, 1)]
    return Markup(
        "".join(
            f'<pre style="counter-reset:line {start}">{"".join(spans[start : start + BLOCK_LINES])}</pre>'
            for start in range(0, len(spans), BLOCK_LINES)
        )
    )


def _readable(text: str) -> str:
    """A long line of JSON, indented. Only white space changes: every value keeps its spelling."""
    if len(text) < 80 or len(text) > LONGEST_RESULT or text[0] not in "{[" or "\n" in text:
        return text
    try:
        indented = msgspec.json.format(text)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return text
    return indented if len(indented) <= LONGEST_RESULT else text
