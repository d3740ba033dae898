"""The MkDocs site, if any, that a corpus belongs to."""

from pathlib import Path
from typing import Any

import yaml

from rubricary.model.corpus import Corpus
from rubricary.reading.text import decode

_CONFIG_NAMES = ("mkdocs.yml", "mkdocs.yaml")


def find_config(root: Path) -> Path | None:
    """The mkdocs.yml, here or above the corpus, whose `rubricary` plugin reads this corpus."""
    root = root.resolve()
    for folder in (Path.cwd(), root, *root.parents):
        for file in (folder / name for name in _CONFIG_NAMES):
            corpus = _corpus_option(_read(file))
            if corpus is not None and (folder / corpus).resolve() == root:
                return file
    return None


def site_address(corpus: Corpus) -> str:
    """`site_url` from corpus.yml, or else from mkdocs.yml; empty if neither gives one."""
    if corpus.settings.site_url:
        return corpus.settings.site_url
    config = find_config(corpus.root)
    address = _read(config).get("site_url") if config else ""
    return address if isinstance(address, str) and "://" in address else ""


def _read(file: Path) -> dict[str, Any]:
    """Tags such as `!!python/name` are skipped, not run. MkDocs itself reports a broken file."""
    try:
        config = yaml.load(decode(file.read_bytes()), Loader=yaml.BaseLoader)
    except (OSError, yaml.YAMLError):
        return {}
    return config if isinstance(config, dict) else {}


def _corpus_option(config: dict[str, Any]) -> str | None:
    plugins = config.get("plugins")
    for entry in plugins if isinstance(plugins, list) else [plugins]:
        if entry == "rubricary" or (isinstance(entry, dict) and "rubricary" in entry):
            options = entry["rubricary"] if isinstance(entry, dict) else None
            return str(options.get("corpus", "corpus")) if isinstance(options, dict) else "corpus"
    return None
