"""`rubricary compare`."""

from pathlib import Path

import click

from rubricary.cli.shared import corpus_argument, format_option, load_publishable, say
from rubricary.model.corpus import Corpus
from rubricary.model.english import count
from rubricary.standings.values import Comparison


@click.command("compare")
@click.argument("before", metavar="A")
@click.argument("after", metavar="B")
@corpus_argument
@format_option("text", "markdown", "json")
@click.option(
    "--fail-on-regression", is_flag=True, help="Exit 1 if B scores lower on any task, or that cannot be told."
)
def command(before: str, after: str, root: Path, output_format: str, fail_on_regression: bool) -> None:
    """Compare round B with round A, task by task."""
    from rubricary.review.names import choose

    corpus = load_publishable(root)
    rounds = [round_.name for round_ in corpus.rounds]
    before, after = (choose(name.rstrip("/"), rounds, "round", "The corpus") for name in (before, after))

    from rubricary.export import to_json
    from rubricary.review.compare_report import compare_data, compare_report
    from rubricary.review.report import as_markdown, as_text
    from rubricary.standings.comparison import compare
    from rubricary.standings.leaderboard import leaderboard

    found = compare(corpus, before, after)
    on_site = leaderboard(corpus).verdict(before, after) if before != after else None
    if output_format == "json":
        click.echo(to_json(compare_data(found, on_site)), nl=False)
        if found.warning:
            say(f"Warning: {found.warning}")
    else:
        report = compare_report(corpus, found, on_site)
        click.echo((as_text if output_format == "text" else as_markdown)(report), nl=False)
    if fail_on_regression and (reason := _reason_to_fail(corpus, found)):
        say(reason)
        raise SystemExit(1)


def _reason_to_fail(corpus: Corpus, found: Comparison) -> str:
    """A gate that cannot see must not pass."""
    if found.losses:
        return f"{found.after} scores lower than {found.before} on {count(found.losses, 'task')}."
    if not found.tasks:
        return f"No task is scored in both {found.before} and {found.after}, so a regression could not be seen."
    grades = (grade for task in corpus.tasks for grade in task.grades if grade.round in (found.before, found.after))
    if unreadable := sum(each.score.status == "unreadable" for grade in grades for each in (grade, *grade.left_out)):
        return f"{count(unreadable, 'unreadable worksheet')} could hide a regression; `rubricary check` says why."
    return ""
