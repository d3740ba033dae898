"""Recording the runs that a round lacks, a few at a time, and saving each as it ends."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from rubricary.model.corpus import Corpus, Task
from rubricary.model.diagnostics import RubricaryError
from rubricary.model.english import count
from rubricary.privacy import MASK, mask_within
from rubricary.recording import folders
from rubricary.recording.conversation import Conversation, Options, Question
from rubricary.recording.endpoint import Endpoint, NoReplyError
from rubricary.recording.questions import question_for, tools_file, why_no_prompt
from rubricary.recording.tools import Tool


class Run(NamedTuple):
    folder: Path
    question: Question


class Recorder:
    """`tally` counts runs as `recorded`, `failed`, `kept` and `skipped`. `say` takes each line of progress."""

    def __init__(self, corpus: Corpus, endpoint: Endpoint, options: Options, say: Callable[[str], None]) -> None:
        self._corpus, self._endpoint, self._say = corpus, endpoint, say
        self._masked = partial(endpoint.masked, rules=corpus.settings.redact)
        self._options = options._replace(system_prompt=self._masked(options.system_prompt))
        self._planned = 0
        self._hopeless = False
        self.tally: Counter[str] = Counter()

    def plan(self, name: str, tasks: Sequence[Task], runs: int, tools: Mapping[str, Tool]) -> list[Run]:
        """Every refusal comes here, before the model is asked. All first runs go before any second."""
        lacking = {task.id: self._lacking(task, name, runs) for task in tasks}
        planned = []
        for task in self._corpus.tasks:
            question = None
            if wanted := lacking.get(task.id):
                question = question_for(self._corpus, task, self._options.system_prompt, tools)
                planned += [(place, Run(folder, question)) for place, folder in enumerate(wanted)]
            round_folder = self._corpus.root / task.folder / name
            folders.require_same_round(round_folder, self._endpoint.model, self._options._asdict(), question)
        self._warn([task for task in tasks if lacking[task.id]])
        return [run for _, run in sorted(planned, key=lambda each: each[0])]

    async def record(self, runs: Sequence[Run], concurrency: int) -> None:
        self._planned = len(runs)
        if runs:
            self._say(f"Runs to record: {len(runs)}.")
        waiting = iter(runs)
        await asyncio.gather(*(self._work(waiting) for _ in range(concurrency)))
        if self._hopeless:
            raise RubricaryError("Stopped, since every run would fail the same way. Mend that, and run this again.")

    def _lacking(self, task: Task, name: str, runs: int) -> list[Path]:
        round_folder = self._corpus.root / task.folder / name
        lacking = []
        for folder in folders.run_folders(round_folder, runs):
            if not folder.resolve().is_relative_to(self._corpus.root.resolve()):
                raise RubricaryError(f"{folder} leads out of the corpus through a link. Remove the link.")
            if folders.has_answer(folder):
                self.tally["kept"] += 1
            elif not task.prompt.strip():
                self._skip(folder, why_no_prompt(self._corpus, task))
            elif folders.has_marks(folder):
                self._skip(folder, "its worksheet has marks, which a new answer did not earn. Move it away first.")
            else:
                lacking.append(folder)
        return lacking

    def _skip(self, folder: Path, reason: str) -> None:
        self.tally["skipped"] += 1
        self._say(f"{folder.as_posix()} is skipped: {reason}")

    def _warn(self, tasks: Sequence[Task]) -> None:
        if masked := [task.id for task in tasks if MASK in task.prompt]:
            self._say(f"Sent with masks, as the site shows them: the prompts of {', '.join(masked)}.")
        if not self._options.tool_servers and any(tools_file(self._corpus, task) for task in tasks):
            self._say("Some tasks have a tools.txt, but without --tool-server the model is offered no tools.")

    async def _work(self, waiting: Iterator[Run]) -> None:
        while not self._hopeless and (run := next(waiting, None)):
            conversation = Conversation(self._endpoint, self._options, run.question, self._masked)
            try:
                await conversation.hold()
            except NoReplyError as failure:
                self._hopeless |= failure.lasting
                self._save(run, conversation, failure)
            except asyncio.CancelledError:
                if conversation.replies:
                    self._save(run, conversation, NoReplyError("The recording was interrupted."))
                raise
            else:
                self._save(run, conversation, None)

    def _save(self, run: Run, conversation: Conversation, failure: NoReplyError | None) -> None:
        transcript, keys = conversation.transcript(failure), self._endpoint.real_keys
        if not folders.save(run.folder, mask_within(transcript, keys) if keys.patterns else transcript):
            state, outcome = "kept", "was recorded meanwhile by something else, which is kept."
        elif failure:
            state, outcome = "failed", f"failed. {self._masked(str(failure))}"
        else:
            timings = transcript["timings"]
            calls = count(len(timings["calls"]), "call")
            state, outcome = "recorded", " ".join([f"{calls}, {timings['seconds']:.1f} s.", *conversation.notes])
        self.tally[state] += 1
        done = self.tally["recorded"] + self.tally["failed"]
        self._say(f"[{done}/{self._planned}] {run.folder.as_posix()}: {outcome}")
