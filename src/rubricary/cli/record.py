"""`rubricary record`."""

from pathlib import Path

import click

from rubricary.cli.asking import Asking, asking_options, run_until_interrupted, say_progress, say_tally
from rubricary.cli.choosing import chosen_tasks, require_own_spelling, task_option
from rubricary.cli.shared import corpus_argument, load_publishable, say
from rubricary.writing.names import require_folder_name

KEY_VARIABLE = "RECORD_API_KEY"


@click.command("record", context_settings={"show_default": True})
@click.argument("name", metavar="ROUND")
@corpus_argument
@asking_options
@click.option("--tool-server", "servers", multiple=True, metavar="URL", help="An OpenAPI tool server. Repeatable.")
@click.option("--runs", type=click.IntRange(1, 1000), default=1, metavar="N", help="How often each task is asked.")
@task_option
@click.option("--system-prompt", metavar="TEXT", help="By default the round's in corpus.yml, if it has one.")
@click.option("--max-turns", type=click.IntRange(1), default=10, metavar="N", help="How many replies may call tools.")
def command(
    *,
    name: str,
    root: Path,
    servers: tuple[str, ...],
    runs: int,
    ids: tuple[str, ...],
    system_prompt: str | None,
    max_turns: int,
    asking: Asking,
) -> None:
    """Ask a model each task's prompt, and save the transcripts.

    Run it again to resume, and to try failed runs again. The model's key, if it needs one, is read from RECORD_API_KEY.
    """
    from rubricary.recording.conversation import Options
    from rubricary.recording.recorder import Recorder
    from rubricary.recording.tools import discover_tools

    require_folder_name(name, "round", "v2")
    network, endpoint = asking.connect(KEY_VARIABLE)
    corpus = load_publishable(root)
    require_own_spelling(corpus, name)
    tasks = chosen_tasks(corpus, ids)
    if system_prompt is None:
        system_prompt = next((each.system_prompt for each in corpus.settings.rounds if each.name == name), "")
    options = Options(system_prompt.strip(), asking.temperature, asking.max_tokens, max_turns, len(set(servers)))
    recorder = Recorder(corpus, endpoint, options, say_progress)

    async def record() -> None:
        tools = await discover_tools(network.web, servers, corpus.settings.redact)
        await recorder.record(recorder.plan(name, tasks, runs, tools), asking.concurrency)

    run_until_interrupted(record(), endpoint, "finished run")
    tally = recorder.tally
    others = {"Already there": tally["kept"], "Failed": tally["failed"], "Skipped": tally["skipped"]}
    say_tally(f"Runs recorded: {tally['recorded']}.", others)
    if tally["failed"]:
        say("A failed run has no score. Run the same command to try it again.")
    if tally["failed"] or tally["skipped"]:
        raise SystemExit(1)
