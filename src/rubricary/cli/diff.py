"""`rubricary diff`."""

from pathlib import Path

import click

from rubricary.cli.shared import corpus_argument, format_option, say


@click.command("diff")
@click.argument("revision", metavar="REF")
@corpus_argument
@format_option("text", "markdown", "json")
def command(revision: str, root: Path, output_format: str) -> None:
    """Show how grades, rubrics, transcripts, probes and ranks differ from a git revision.

    The revision is read without being checked out. The Markdown fits one pull-request comment.
    """
    from rubricary.citing.published import pages_for_review
    from rubricary.export import to_json
    from rubricary.results import read_corpus, require_publishable
    from rubricary.review.diff_report import diff_report
    from rubricary.review.earlier import changes_since_commit, find_commit
    from rubricary.review.report import as_markdown, as_text
    from rubricary.revisions.git import find_repository
    from rubricary.workers import Workers, default_jobs

    with Workers(default_jobs()) as workers:
        corpus = read_corpus(root, workers=workers, for_diff=True)
        require_publishable(corpus)
        repository = find_repository(root)
        commit = find_commit(repository, revision)
        found, earlier = changes_since_commit(repository, commit, corpus, workers)
    name = commit[:7] if commit.startswith(revision) else f"{revision} ({commit[:7]})"
    if output_format == "json":
        fields = {"changes": found.changes, "ranks": found.ranks, "left_behind": found.left_behind}
        click.echo(to_json({"ref": revision, "commit": commit, **fields}), nl=False)
        if found.doubt:
            say(found.doubt)
    elif output_format == "text":
        click.echo(as_text(diff_report(name, found, {}, "")), nl=False)
    else:
        click.echo(as_markdown(diff_report(name, found, *pages_for_review(repository, corpus, earlier))), nl=False)
