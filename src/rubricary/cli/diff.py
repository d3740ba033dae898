"""`rubricary diff`."""

from pathlib import Path

import click

from rubricary.cli.shared import corpus_argument, format_option, say


@click.command("diff")
@click.argument("revision", metavar="REF")
@corpus_argument
@format_option("text", "markdown", "json")
def command(revision: str, root: Path, output_format: str) -> None:
    """Show how grades, rubrics and ranks differ from a git revision.

    The revision is read without being checked out. The Markdown fits one pull-request comment.
    """
    from rubricary.export import to_json
    from rubricary.results import read_corpus, require_publishable
    from rubricary.review.diff_report import diff_report
    from rubricary.review.earlier import NO_TRANSCRIPTS, changes_since, find_commit, results_at
    from rubricary.review.report import as_markdown, as_text
    from rubricary.revisions.git import find_repository
    from rubricary.workers import Workers, default_jobs

    with Workers(default_jobs()) as workers:
        corpus = read_corpus(root, workers=workers, history=False, redact=NO_TRANSCRIPTS)
        require_publishable(corpus)
        repository = find_repository(root)
        commit = find_commit(repository, revision)
        earlier, warning = results_at(repository, commit, corpus, workers)
    found = changes_since(earlier, corpus)
    if output_format == "json":
        click.echo(
            to_json({"ref": revision, "commit": commit, "changes": found.changes, "ranks": found.ranks}), nl=False
        )
        if warning:
            say(warning)
    else:
        name = commit[:7] if commit.startswith(revision) else f"{revision} ({commit[:7]})"
        report = diff_report(name, found, [warning] if warning else [])
        click.echo((as_text if output_format == "text" else as_markdown)(report), nl=False)
