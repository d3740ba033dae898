"""The `rubricary` command. Each subcommand's module is imported only when it runs."""

import atexit
import gc
import importlib
import io
import sys
from typing import Any

import click

from rubricary import __version__
from rubricary.model.diagnostics import RubricaryError

# In the order of a corpus's life. Each is the `command` of the module of that name.
COMMANDS = (
    "init",
    "import",
    "new-task",
    "record",
    "new-round",
    "brief",
    "grade",
    "check",
    "adopt",
    "trail",
    "serve",
    "build",
    "export",
    "compare",
    "refresh",
    "diff",
    "publish",
    "link",
)


class _CannotRun(click.ClickException):
    exit_code = 2


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = importlib.import_module(f"{__name__}.{cmd_name.replace('-', '_')}").command
        # The list of commands would cut each summary at the terminal's edge.
        command.short_help = command.get_short_help_str(limit=200)
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RubricaryError as error:
            raise _CannotRun(str(error)) from error
        except BrokenPipeError:
            raise
        except OSError as error:
            raise _CannotRun(f"{error.filename}: {error.strerror}" if error.filename else str(error)) from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="rubricary")
def main() -> None:
    """Score a corpus of LLM test rubrics and publish it.

    Exit status: 0 fine, 1 findings, 2 could not run.
    """
    # A corpus is very many small values that form no cycles, and looking for some takes a tenth of a rebuild.
    gc.set_threshold(10_000)
    atexit.register(gc.freeze)
    # A pipe on Windows, or a C locale, would otherwise choke on the first minus sign.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
