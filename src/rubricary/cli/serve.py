"""`rubricary serve`."""

from pathlib import Path

import click

from rubricary.cli.shared import corpus_argument


@click.command("serve")
@corpus_argument
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(1, 65535), default=8000, show_default=True, help="The port to listen on.")
@click.option("--open", "open_browser", is_flag=True, help="Open the site in a browser.")
def command(root: Path, host: str, port: int, open_browser: bool) -> None:
    """Serve the site, and rebuild it whenever a file is saved."""
    from rubricary.mkdocs.standalone import serve_site

    serve_site(root, f"{host}:{port}", open_browser=open_browser)
