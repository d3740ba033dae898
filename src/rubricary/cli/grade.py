"""`rubricary grade`."""

import re
from pathlib import Path

import click

from rubricary.cli.asking import Asking, asking_options, run_until_interrupted, say_progress, say_tally
from rubricary.cli.choosing import chosen_tasks, task_option
from rubricary.cli.shared import corpus_argument, load_publishable, say

KEY_VARIABLE = "GRADE_API_KEY"


@click.command("grade", context_settings={"show_default": True})
@click.argument("name", metavar="ROUND")
@corpus_argument
@asking_options
@click.option("--as", "grader", metavar="GRADER", help="Write grade-GRADER.md. By default, after the model's name.")
@task_option
@click.option(
    "--max-characters", type=click.IntRange(1), default=400_000, metavar="N", help="A longer packet is not sent."
)
def command(
    name: str, root: Path, grader: str | None, ids: tuple[str, ...], max_characters: int, asking: Asking
) -> None:
    """Have a model mark each answer of a round, and save its worksheets.

    Run it again to resume, and to ask again about each `?`. The judge's key, if any, is read from GRADE_API_KEY.
    """
    from rubricary.grading.answers import answers_in, worksheet_name
    from rubricary.grading.judge import Judge, Options
    from rubricary.privacy import mask

    _, endpoint = asking.connect(KEY_VARIABLE)
    corpus = load_publishable(root)
    answers = answers_in(chosen_tasks(corpus, ids), name)
    file_name = worksheet_name(_named_after(mask(asking.model, corpus.settings.redact)) if grader is None else grader)
    options = Options(file_name, asking.temperature, asking.max_tokens, max_characters)
    judge = Judge(corpus, endpoint, options, say_progress)
    run_until_interrupted(judge.grade(answers, asking.concurrency), endpoint, "mark so far")
    tally = judge.tally
    others = {state.capitalize(): tally[state] for state in ("kept", "unfinished", "skipped", "withheld")}
    say_tally(f"Answers graded in {file_name}: {tally['graded']}.", others)
    if tally["unfinished"]:
        say("A `?` is never counted as 0. Fill it in, or run the same command to ask again.")
    if tally["unfinished"] or tally["skipped"]:
        raise SystemExit(1)


def _named_after(model: str) -> str:
    """`Qwen/Qwen3-8B:q4` as `qwen3-8b-q4`."""
    return re.sub(r"[^\w.]+", "-", re.split(r"[/\\]", model)[-1].lower())[:60].strip("-.") or "judge"
