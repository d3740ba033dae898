"""A transcript while it is being read. Every format adds to one, so pairing and cleaning happen here alone."""

import re
from collections import OrderedDict

from msgspec.structs import replace

from rubricary.model.transcript import Call, Message, Role, Usage
from rubricary.reading.transcripts.cleaning import without_controls

_FAILURE = re.compile(
    r"""\s*(?:
        \W?(?:ERROR\b|FAILED\b|TIMEOUT\b|Traceback\ \(most|[A-Z]\w{0,40}(?:Error|Exception):)
      | \W?(?i:(?:tool\ |http\ )?(?:error|exception|failed|failure|timed\ out)
               (?:\s?[:(\])]|\s*$|\ (?:[-–—\d]|executing|calling|while|after|to\b)))
      | \{\s*["']error["']\s*:\s*(?!null|None|false|False|0|""|''|\[\]|\{\})\S
      | \{\s*"(?:(?:ok|success)"\s*:\s*false|status"\s*:\s*"(?:error|failed)")
    )""",
    re.VERBOSE,
)
_MOST_SEARCHES = 50


class Draft:
    def __init__(self) -> None:
        self.entries: list[Message | Call] = []
        self.model = ""
        self.usage = Usage()
        self.call_count = 0
        # What to save instead, where this file might not show every call.
        self.calls_advice = ""
        self.damage: list[tuple[int, str]] = []
        # Calls made together, with nothing but the model's words between them, are a batch. These await a result.
        self._batch: OrderedDict[int, str] = OrderedDict()
        self._batch_over = False
        self._by_id: dict[str, int] = {}
        self._withheld: list[int] = []

    def say(self, role: Role, text: str, line: int, label: str = "", *, withheld: bool = False) -> None:
        self._batch_over |= role == "user"
        if text := text and without_controls(text).rstrip():
            # The first line keeps its indentation, which may make it code.
            blank = text[: len(text) - len(text.lstrip())].rfind("\n") + 1
            number = len(self.entries) - self.call_count + 1
            self.entries.append(Message(role, text[blank:], line, label, number, withheld))

    def call(self, name: str, arguments: str, line: int, call_id: str = "", label: str = "") -> int:
        """Add a call and return its place, for `finish`."""
        if self._batch_over:
            self._batch.clear()
            self._batch_over = False
        self.call_count += 1
        place = len(self.entries)
        name = " ".join(without_controls(name).split()) or "(unnamed)"
        self.entries.append(Call(self.call_count, name, without_controls(arguments), line, label))
        self._batch[place] = call_id
        self._by_id[call_id] = place
        return place

    def finish(
        self, place: int, result: str, line: int, *, failed: bool = False, label: str = "", withheld: bool = False
    ) -> None:
        self._batch_over = True
        self._batch.pop(place, None)
        result = without_controls(result)
        failed = failed or bool(_FAILURE.match(result, 0, 200))
        call = self.entries[place]
        self.entries[place] = replace(
            call, result=result, failed=failed, result_line=line, result_label=label, withheld=withheld
        )
        if withheld:
            self._withheld.append(place)

    @property
    def has_withheld_result(self) -> bool:
        return bool(self._withheld)

    def cite(self, url: str, passage: str) -> None:
        """Add what a citation reveals to the withheld result that lists its address, or else to the latest."""
        recent = [(place, self.entries[place]) for place in self._withheld[: -_MOST_SEARCHES - 1 : -1]]
        results = {place: call.result or "" for place, call in recent if isinstance(call, Call)}
        place = next((place for place, result in results.items() if url in result), self._withheld[-1])
        if (cited := without_controls(f"Cited from {url}: {passage}")) not in results[place]:
            self.entries[place] = replace(self.entries[place], result=f"{results[place]}\n{cited}".lstrip())

    def result(self, text: str, line: int, call_id: str = "", *, failed: bool = False, withheld: bool = False) -> None:
        """Give a result to the call with its id or, where either has no id, to the oldest that waits."""
        place = self._waiting(call_id)
        if place is None:
            self.stray_result(text, line)
        else:
            self.finish(place, text, line, failed=failed, withheld=withheld)

    def stray_result(self, text: str, line: int, label: str = "") -> None:
        self.damage.append((line, "A tool result belongs to no call."))
        self.say("source", text, line, label)

    def _waiting(self, call_id: str) -> int | None:
        oldest = next(iter(self._batch), None)
        if oldest is not None and (not call_id or self._batch[oldest] in ("", call_id)):
            return oldest
        place = self._by_id.get(call_id)
        call = None if place is None else self.entries[place]
        return place if isinstance(call, Call) and call.result is None else None
