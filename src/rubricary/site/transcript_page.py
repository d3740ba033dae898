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

# A browser lays out only the blocks of lines, and the pieces of a very long line, that are on the screen.
BLOCK_LINES = 200
PIECE_LENGTH = 20_000
# Past these lengths, the conversation leaves the rest to the raw text.
LONGEST_ANSWER = 200_000
LONGEST_RESULT = 20_000
ALL_RESULTS = 1_000_000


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
        longest_result=max(min(ALL_RESULTS // (len(transcript.entries) + 1), LONGEST_RESULT), 1000),
    )


def _numbered_lines(transcript: Transcript) -> Markup:
    lines = escape(transcript.text, quote=False).removesuffix("\n").split("\n")
    if len(transcript.text) > PIECE_LENGTH and max(map(len, lines)) > PIECE_LENGTH:
        lines = [_in_pieces(line) for line in transcript.lines]
    spans = [f'<span id="L{number}">{line}\n</span>' for number, line in enumerate(lines, 1)]
    return Markup(
        "".join(
            f'<pre style="counter-reset:line {start}">{"".join(spans[start : start + BLOCK_LINES])}</pre>'
            for start in range(0, len(spans), BLOCK_LINES)
        )
    )


def _in_pieces(line: str) -> str:
    if len(line) <= PIECE_LENGTH:
        return escape(line, quote=False)
    pieces = (line[start : start + PIECE_LENGTH] for start in range(0, len(line), PIECE_LENGTH))
    return "".join(f"<samp>{escape(piece, quote=False)}</samp>" for piece in pieces)


def _readable(text: str) -> str:
    """A long line of JSON, indented. Only white space changes: every value keeps its spelling."""
    if len(text) < 80 or len(text) > LONGEST_RESULT or text[0] not in "{[" or "\n" in text:
        return text
    try:
        indented = msgspec.json.format(text)
    except (msgspec.DecodeError, RecursionError, UnicodeError):
        return text
    return indented if len(indented) <= LONGEST_RESULT else text
