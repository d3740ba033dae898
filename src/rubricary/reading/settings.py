"""corpus.yml."""

import re
from collections.abc import Callable
from pathlib import Path

from msgspec.structs import asdict, replace

from rubricary.model.codes import CODES
from rubricary.model.diagnostics import Diagnostic, UnreadableFileError
from rubricary.model.settings import LogPatterns, Settings
from rubricary.model.value import Value
from rubricary.privacy.patterns import Pattern
from rubricary.reading.rules import read_rule
from rubricary.reading.text import read_document

# A fault under one of these could publish a wrong score or a secret.
_CRITICAL = ("policy", "deductions", "redact")
_PERCENTAGE = re.compile(r"(?:100|[0-9]{1,2}(?:\.[0-9]{1,6})?) ?%")


class SettingsFile(Value, frozen=True):
    """`lines` gives the line of each key, by its path from the top."""

    settings: Settings = Settings()
    path: str = "corpus.yml"
    diagnostics: tuple[Diagnostic, ...] = ()
    lines: dict[tuple[str | int, ...], int] = {}  # noqa: RUF012
    safe_to_publish: bool = True


def read_settings(root: Path, path: str) -> SettingsFile:
    """Read the file at `path`, or give the defaults if that is empty. Faulty keys keep their defaults."""
    if not path:
        return SettingsFile()
    try:
        return _checked(read_document(root / path, path), path)
    except UnreadableFileError as error:
        return SettingsFile(path=path, diagnostics=(error.diagnostic,), safe_to_publish=False)


def settings_in(text: str) -> Settings:
    """What can be read of an earlier corpus.yml, whatever is wrong with it."""
    try:
        return _checked(text, "corpus.yml").settings
    except UnreadableFileError:
        return Settings()


def _checked(text: str, path: str) -> SettingsFile:
    from rubricary.reading.yamlfile import YamlFile, suggestion

    file = YamlFile(text, path, "bad-setting")
    settings: Settings = (file.root and file.convert(file.root, Settings)) or Settings()
    for code in settings.severity.keys() - CODES.keys():
        file.report(("severity", code), f"`{code}` is not a finding's code.", suggestion(code, CODES))
    for index, rule in enumerate(settings.deductions):
        if read_rule(rule, 0) is None:
            fix = "Write it as in a rubric: `-1 text`, `text: total capped at 5` or `automatic fail: text`."
            file.report(("deductions", index), "This deduction has no amount, cap or automatic fail.", fix)
    if settings.pass_mark and not _PERCENTAGE.fullmatch(settings.pass_mark):
        file.report(("pass_mark",), "Tasks differ in their maximum, so this is a percentage.", "Write it as `70%`.")
        settings = replace(settings, pass_mark="")
    settings = _without_faulty_patterns(settings, file.report)
    safe = not any(_is_critical(keys, problem) for keys, problem in file.problems)
    problems = sorted((problem for _, problem in file.problems), key=lambda problem: problem.line)
    return SettingsFile(settings, path, tuple(problems), file.lines, safe)


def _is_critical(keys: tuple[str | int, ...], problem: Diagnostic) -> bool:
    misspelt = len(keys) == 1 and any(problem.fix == f"Did you mean `{name}`?" for name in _CRITICAL)
    return not keys or keys[0] in _CRITICAL or misspelt


def _without_faulty_patterns(settings: Settings, report: Callable[[tuple[str | int, ...], str, str], None]) -> Settings:
    def is_usable(pattern: str, *keys: str | int) -> bool:
        try:
            if pattern:
                Pattern(pattern)
        except (re.error, RecursionError, OverflowError) as error:
            report(keys, f"This is not a regular expression: {error}.", "Put `\\` before punctuation.")
            return False
        return True

    redact, transcripts = settings.redact, settings.transcripts
    hiding = tuple(text for index, text in enumerate(redact.patterns) if is_usable(text, "redact", "patterns", index))
    logs = asdict(transcripts.patterns).items()
    usable = LogPatterns(**{name: text for name, text in logs if is_usable(text, "transcripts", "patterns", name)})
    return replace(settings, redact=replace(redact, patterns=hiding), transcripts=replace(transcripts, patterns=usable))
