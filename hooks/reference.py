"""The manual's reference pages that are generated from the code, so that they cannot fall behind it."""

from collections.abc import Iterator

import click
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

from rubricary.cli import COMMANDS, main
from rubricary.model.codes import CODES

FINDINGS = """\
# Findings

`rubricary check` prints each finding as `path:line: severity code message`, and the site lists them under Problems.
An **error** makes `check` exit 1, a **warning** does so with `--strict`, and **info** never does.

A fault that cannot move a score, such as other points on a line that earned 0, is a warning whatever its code.
[`severity`](settings.md#findings) in `corpus.yml` changes how a code is reported. It never makes a worksheet readable.

| Code | Severity | Meaning | Fix |
|---|---|---|---|
"""
COMMANDS_INTRODUCTION = """\
# Commands

`CORPUS` is the corpus's folder, and is `corpus` unless given. Results go to standard output; progress and messages go
to standard error. `rubricary --version` prints the version.

| Exit status | Meaning |
|---|---|
| 0 | Fine. Without `--strict`, `build` and `export` publish what they can read and list the rest as problems |
| 1 | Findings: errors, and with `--strict` warnings too |
| 2 | The command could not run |

A large corpus is read on up to four cores; the variable `RUBRICARY_JOBS` sets another number.
"""


def on_files(files: Files, config: MkDocsConfig) -> Files:
    files.append(File.generated(config, "reference/findings.md", content=FINDINGS + "\n".join(_finding_rows())))
    files.append(
        File.generated(config, "reference/commands.md", content="\n".join((COMMANDS_INTRODUCTION, *_commands())))
    )
    return files


def _finding_rows() -> Iterator[str]:
    for name, code in CODES.items():
        yield f"| `{name}`{{ #{name} }} | {code.severity} | {code.meaning} | {code.fix} |"


def _commands() -> Iterator[str]:
    parent = click.Context(main, info_name="rubricary")
    for name in COMMANDS:
        command = main.get_command(parent, name)
        assert command
        context = click.Context(command, parent, info_name=name, terminal_width=88)
        yield f"## {name}\n\n```text\n{command.get_help(context)}\n```\n"
