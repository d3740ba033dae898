"""The output folder. A build empties it, so it must hold nothing but an earlier build."""

import shutil
from pathlib import Path

from rubricary.model.diagnostics import RubricaryError

# Lists what a finished build left at the top of the folder. It is empty while a build is under way.
RECORD = ".rubricary"


def require_replaceable(folder: Path, corpus_root: Path) -> None:
    if corpus_root.resolve().is_relative_to(folder.resolve()):
        reason = "it holds the corpus"
    elif not folder.exists():
        return
    elif not folder.is_dir():
        reason = "it is a file"
    elif (folder / ".git").exists():
        reason = "it is a git repository"
    elif strays := _strays(folder):
        reason = f"it holds {', '.join(strays[:3])}{' and more' if len(strays) > 3 else ''}, which no build wrote"
    else:
        return
    raise RubricaryError(
        f"Will not build into {folder}: {reason}. A build replaces all that is there, so choose a new or empty folder."
    )


def mark_started(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / RECORD).write_bytes(b"")


def mark_finished(folder: Path) -> None:
    names = "".join(f"{name}\n" for name in _visible(folder))
    (folder / RECORD).write_bytes(names.encode("utf-8", "surrogateescape"))


def move_in(draft: Path, folder: Path) -> None:
    """Replace the site in `folder` with `draft`, a hidden folder inside it. The folder itself may be in use."""
    mark_started(folder)
    old = draft / ".old"
    arriving = _visible(draft)
    old.mkdir()
    for name in _visible(folder):
        (folder / name).rename(old / name)
    for name in arriving:
        (draft / name).rename(folder / name)
    mark_finished(folder)
    shutil.rmtree(old)


def _visible(folder: Path) -> list[str]:
    """Hidden files are neither judged nor removed, as in MkDocs."""
    return sorted(entry.name for entry in folder.iterdir() if not entry.name.startswith("."))


def _strays(folder: Path) -> list[str]:
    names = _visible(folder)
    if (folder / RECORD).is_file():
        written = (folder / RECORD).read_bytes().decode("utf-8", "surrogateescape").splitlines()
        return [name for name in names if name not in written] if written else []
    made_by_mkdocs = {"404.html", "sitemap.xml", "sitemap.xml.gz"} <= set(names)
    return [] if made_by_mkdocs else names
