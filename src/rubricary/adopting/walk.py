"""Going through a proposed reading on a terminal. Each answer is saved at once, so it can stop anywhere."""

import re

import click
from rich.console import Console
from rich.table import Table
from rich.text import Text

from rubricary.adopting.draft import Draft
from rubricary.adopting.rows import Row, answer, rows_of
from rubricary.model.diagnostics import printable

_MOST_SOURCE_LINES = 80
_APPLIED = re.compile(r"(\d+)(?:[x×](\d+))?")


class _SkippedError(Exception):
    """The person leaves this file for later."""


class _EditedError(Exception):
    """The person has changed the reading in an editor."""


class Walk:
    def __init__(self) -> None:
        self._name = ""
        self._is_stopped = False

    def confirmer(self, draft: Draft, title: str) -> str | None:
        """The person's name, if they accept the draft. It is asked for once."""
        try:
            if self._is_stopped or not _Review(draft).is_accepted(title):
                return None
            while self._name in ("", "?"):
                self._name = click.prompt("Confirm in the name of", err=True).strip()
        except _SkippedError:
            return None
        except click.Abort:
            self._is_stopped = True
            return None
        return self._name


class _Review:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._source = draft, draft.source.text.split("\n")
        self._console = Console(stderr=True, highlight=False, markup=False)

    def is_accepted(self, title: str) -> bool:
        draft = self._draft
        self._console.rule(Text(printable(title)))
        self._show_other_lines()
        for doubt in draft.doubts:
            self._say(f"Line {doubt.line}: " * (doubt.line > 1) + doubt.message, "yellow")
        while draft.stored():
            try:
                self._go_through("Awards" if draft.rubric else "Criteria", deductions=False)
                self._go_through("Deductions", deductions=True)
                if (fault := draft.fault()) is None:
                    return True
                self._say(f"{draft.path}:{fault.line}: {fault.message}", "red")
                self._ask("Enter goes through it again")
            except _EditedError:
                continue
        return False

    def _go_through(self, name: str, *, deductions: bool) -> None:
        while rows := dict(enumerate((row for row in rows_of(self._draft) if row.is_deduction == deductions), 1)):
            self._console.print(self._table(name, rows))
            waiting = {number: row for number, row in rows.items() if row.is_open}
            if waiting and deductions and self._draft.rubric:
                if not self._take_applied(waiting):
                    return
            elif waiting:
                for number, row in waiting.items():
                    self._correct(number, row)
            elif not (typed := self._ask(f"Enter accepts these {name.lower()}; a number corrects that row")):
                return
            elif typed.isdecimal() and int(typed) in rows:
                self._correct(int(typed), rows[int(typed)])

    def _take_applied(self, waiting: dict[int, Row]) -> bool:
        """One question settles every open deduction. Returns whether any applies."""
        while True:
            typed = self._ask("Which of the open rows apply? Enter for none, or as in `1 3x2`")
            found = [_APPLIED.fullmatch(word) for word in typed.replace(",", " ").split()]
            times = {int(each[1]): each[2] or "1" for each in found if each and int(each[1]) in waiting}
            if len(times) == len(found):
                break
            self._say(f"The open rows are {', '.join(map(str, waiting))}.", "red")
        faults = [answer(self._draft, row, times.get(number, "0")) for number, row in waiting.items()]
        return bool(times) or any(faults)

    def _correct(self, number: int, row: Row) -> None:
        if self._draft.rubric:
            wanted = "how many times it applies" if row.is_deduction else "the award"
        else:
            wanted = "what it costs" if row.is_deduction else "its points, as `2` or `1-5, 30%`"
        while fault := answer(self._draft, row, self._ask(f"Row {number}: {wanted}")):
            self._say(fault, "red")

    def _ask(self, question: str) -> str:
        prompt = f"{question} (e edits, s skips, q stops)"
        typed: str = click.prompt(prompt, default="", show_default=False, err=True).strip().lower()
        if typed == "e":
            click.edit(filename=str(self._draft.root / self._draft.path))
        if leave := {"e": _EditedError, "s": _SkippedError, "q": click.Abort}.get(typed):
            raise leave
        return typed

    def _table(self, name: str, rows: dict[int, Row]) -> Table:
        table = Table("", name, "Source", box=None, expand=True, padding=(0, 1))
        table.columns[1].ratio = table.columns[2].ratio = 1
        for number, row in rows.items():
            is_there = 0 < row.source <= len(self._source)
            quoted = f"{row.source}: {self._source[row.source - 1].strip()}" if is_there else "no line"
            cells = Text(printable(row.text[2:])), Text(printable(quoted), style="dim")
            table.add_row(str(number), *cells, style="yellow" if row.is_open else "")
        return table

    def _show_other_lines(self) -> None:
        """What no row quotes may hold a deduction or a regrade. A line in doubt is shown, however long the file."""
        quoted, doubted = {row.source for row in rows_of(self._draft)}, {each.line for each in self._draft.doubts}
        others = [number for number, line in enumerate(self._source, 1) if line.strip() and number not in quoted]
        shown = [number for place, number in enumerate(others) if place < _MOST_SOURCE_LINES or number in doubted]
        for number in shown:
            self._say(f"{number:>4} │ {self._source[number - 1]}", "yellow" if number in doubted - {1} else "dim")
        if len(shown) < len(others):
            self._say(f"     … and {len(others) - len(shown)} more lines.", "dim")

    def _say(self, text: str, style: str) -> None:
        self._console.print(printable(text), style=style)
