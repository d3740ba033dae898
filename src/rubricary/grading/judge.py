"""Having a model mark a round's answers, a few at a time, and saving each worksheet as it ends."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from decimal import Decimal
from functools import partial
from typing import NamedTuple

from msgspec.structs import replace

from rubricary.grading import asking
from rubricary.grading.answers import Answer, NotMarkableError, transcript_of
from rubricary.grading.blinding import Blindfold
from rubricary.grading.fitting import TokenCounts, TooLongError, is_refusal_of_length
from rubricary.grading.packet import packet
from rubricary.grading.reasons import Reasons, inert
from rubricary.grading.sheet import JudgedSheet, is_open
from rubricary.model.corpus import Corpus
from rubricary.model.diagnostics import RubricaryError
from rubricary.model.rubric import Criterion, Deduction
from rubricary.model.transcript import Transcript
from rubricary.model.value import format_points
from rubricary.recording.endpoint import Endpoint, NoReplyError, Reply
from rubricary.scoring import score_marks

_MOST_FAILURES_RUNNING = 3
_TOO_LONG = "The transcript is too long for the judge, so nothing is marked."


class Options(NamedTuple):
    file_name: str
    temperature: float | None
    max_tokens: int | None
    max_characters: int


class Judge:
    """`tally` counts answers as `graded`, `unfinished`, `kept`, `skipped` and `withheld`."""

    def __init__(self, corpus: Corpus, endpoint: Endpoint, options: Options, say: Callable[[str], None]) -> None:
        self._corpus, self._endpoint, self._options, self._say = corpus, endpoint, options, say
        self._masked = partial(endpoint.masked, rules=corpus.settings.redact)
        self._hopeless = ""
        self.tally: Counter[str] = Counter()

    async def grade(self, answers: Sequence[Answer], concurrency: int) -> None:
        waiting = iter(answers)
        await asyncio.gather(*(self._work(waiting, len(answers)) for _ in range(concurrency)))
        if self._hopeless:
            raise RubricaryError(f"{self._hopeless} Every request would fail so. Mend that, and run this again.")

    async def _work(self, waiting: Iterator[Answer], planned: int) -> None:
        while not self._hopeless and (answer := next(waiting, None)):
            try:
                state, outcome = await self._grade(answer)
            except NotMarkableError as error:
                state, outcome = "withheld" if answer.grade.transcript_withheld else "skipped", f"skipped. {error}"
            self.tally[state] += 1
            if outcome:
                self._say(f"[{self.tally.total()}/{planned}] {answer.name}: {outcome}")

    async def _grade(self, answer: Answer) -> tuple[str, str]:
        """The state to tally, and what to say of it."""
        transcript, damage = transcript_of(self._corpus, answer)
        path = self._corpus.root / answer.grade.folder / self._options.file_name
        sheet = JudgedSheet(path, answer.task, transcript, self._masked(self._endpoint.model))
        if not sheet.is_ours:
            return "kept", f"{sheet.path.name} is kept. It was edited, or is of another judge, rubric or transcript."
        if not sheet.open_places:
            return "kept", ""
        if damage or not transcript.entries:
            fault = damage[0] if damage else "Its format is unknown."
            raise NotMarkableError(f"Its transcript cannot be read in full. {fault} `rubricary brief` shows it.")
        before = len(sheet.open_places)
        notes: list[str] = []
        try:
            await self._fill(sheet, answer, transcript, notes)
        except TooLongError as error:
            # Its earlier marks may rest on a part of the packet too.
            sheet.clear()
            notes = [f"{_TOO_LONG} {self._masked(str(error))}"]
        except asyncio.CancelledError:
            if len(sheet.open_places) < before:
                sheet.save(["The judge was interrupted."])
            raise
        if self._hopeless and len(sheet.open_places) == before:
            return "unfinished", ""
        if not sheet.save([*map(inert, dict.fromkeys(notes))]):
            return "kept", f"{sheet.path.name} was written meanwhile by something else, which is kept."
        rubric = answer.task.rubric
        if left := len(sheet.open_places):
            return "unfinished", " ".join([f"`?` on {left} of {len(rubric.lines)} lines.", *dict.fromkeys(notes)])
        score = score_marks(rubric, sheet.marks, sheet.rulings, self._corpus.settings.policy)
        return "graded", f"{format_points(score.value or Decimal(0))}/{format_points(rubric.max)}"

    async def _fill(self, sheet: JudgedSheet, answer: Answer, transcript: Transcript, notes: list[str]) -> None:
        """Raises `TooLongError` if the server refuses or cuts the packet."""
        text = packet(self._corpus, answer.task, transcript)
        if len(text) > self._options.max_characters:
            size = f"With its rubric it has {len(text):,} characters."
            notes.append(f"{_TOO_LONG} {size} Raise --max-characters to send it.")
            return
        blind = Blindfold(self._corpus, answer.task, transcript)
        reasons = Reasons(transcript, text, blind)
        text += blind(asking.reminder(transcript.final_text))
        counts, failures = TokenCounts(), 0
        for place in sheet.open_places:
            if self._hopeless or failures == _MOST_FAILURES_RUNNING:
                return
            line = answer.task.rubric.lines[place]
            # The question comes last, so that a server can keep the packet in its cache.
            prompt = f"{text}\n\n{blind(asking.question(line))}"
            try:
                outcome, reason, quote = asking.read_judgement(line, await self._ask(prompt, line, counts))
            except (NoReplyError, asking.UnusableError) as error:
                notes.append(cause := self._masked(str(error)))
                failures = failures + 1 if isinstance(error, NoReplyError) else 0
                outcome, evidence = sheet.outcomes[place], f"Not judged: {inert(cause)}"
                if isinstance(error, NoReplyError) and error.lasting:
                    self._hopeless = notes.pop()
            else:
                failures, evidence = 0, reasons.evidence(self._masked(reason), self._masked(quote))
                if is_open(outcome):
                    notes.append("The judge said that it could not tell.")
            sheet.enter(place, replace(outcome, evidence=evidence))

    async def _ask(self, prompt: str, line: Criterion | Deduction, counts: TokenCounts) -> Reply:
        try:
            reply = await self._endpoint.ask(
                [{"role": "system", "content": asking.INSTRUCTIONS}, {"role": "user", "content": prompt}],
                response_format=asking.response_format(line),
                temperature=self._options.temperature,
                max_tokens=self._options.max_tokens,
            )
        except NoReplyError as error:
            if is_refusal_of_length(str(error)):
                raise TooLongError(str(error)) from error
            raise
        counts.require_whole(prompt, reply)
        return reply
