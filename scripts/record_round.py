"""Record a round of transcripts from an OpenAI-compatible endpoint. See docs/recording.md."""

import os
from pathlib import Path
from typing import Any

import click
import httpx
from recording.conversation import Options
from recording.endpoint import Endpoint, RecordingError
from recording.rounds import record_round


@click.command(context_settings={"show_default": True})
@click.argument("name")
@click.argument("corpus", default="corpus", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--url", required=True, help="The API's base, without /chat/completions.")
@click.option("--model", required=True, help="The model's name at that endpoint.")
@click.option("--system-prompt", default="You are a helpful assistant.")
@click.option("--tool-format", default="native", type=click.Choice(["native", "smollm2"]), help="How calls travel.")
@click.option("--max-tokens", default=1024, type=click.IntRange(1), help="The limit for each reply.")
@click.option("--max-turns", default=6, type=click.IntRange(1), help="How many replies may call tools.")
@click.option("--timeout", default=1800, type=click.IntRange(1), help="Seconds to wait for each reply.")
def main(name: str, corpus: Path, url: str, model: str, timeout: int, **options: Any) -> None:
    """Send each task's prompt.md to a model, run its tool calls, and save TASK/NAME/result.json.

    Run it again to resume. An API key is read from RECORD_API_KEY.
    """
    key = os.environ.get("RECORD_API_KEY", "").strip()
    if not (key.isascii() and key.isprintable()):
        raise click.ClickException("RECORD_API_KEY holds a character that no header can carry")
    with httpx.Client(headers={"Authorization": f"Bearer {key}"} if key else {}, timeout=timeout) as client:
        try:
            for path in record_round(corpus, name, Endpoint(client, url, model), Options(**options)):
                click.echo(path)
        except (RecordingError, OSError) as error:
            raise click.ClickException(str(error)) from error
    click.echo(f"Round {name} has a transcript for every prompt.", err=True)


if __name__ == "__main__":
    main()
