"""The index that assets/search_index.js reads: the shards, and a catalogue of their ranges and of the parts."""

import hashlib
import os
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import msgspec
import zstandard

from rubricary import urls
from rubricary.cache import Cache, key_of
from rubricary.site.context import Output
from rubricary.site.frame import Page
from rubricary.site.search_parts import Part, Texts, as_script
from rubricary.site.search_shards import shards
from rubricary.site.search_text import page_passages

FOLDER = "assets/rubricary/search"
# So many parts are sharded together. A changed part costs a build its own group, and a query loads from every group.
GROUP = 1100
# Or fewer, so that memory does not grow with their vocabulary.
_GROUP_BYTES = 4_000_000

# Its first key, its last, and its file's content.
Written = tuple[str, str, bytes]


class _Group(msgspec.Struct):
    parts: list[Part] = []
    size: int = 0


class SearchIndex:
    def __init__(self, site_dir: Path, output: Output, cache: Cache) -> None:
        self._folder, self._output, self._cache = site_dir / FOLDER, output, cache
        self._parts: list[tuple[str, str, int]] = []
        self._ranges: list[tuple[str, str]] = []
        self._grades, self._transcripts = _Group(), _Group()
        self._digest = hashlib.sha256()
        self._groups = 0

    def add(self, parts: Iterable[Part]) -> None:
        for part in parts:
            # Transcripts hold most of the keys and seldom change, so a regrade leaves their groups alone.
            group = self._transcripts if part.url.endswith("/transcript/") else self._grades
            group.parts.append(part)
            group.size += len(part.keys)
            if len(group.parts) == GROUP or group.size > _GROUP_BYTES:
                self._write(group)

    def finish(self) -> None:
        self._write(self._grades)
        self._write(self._transcripts)
        root = Path(os.path.relpath(self._output.folder, self._folder)).as_posix() + "/"
        # With `edition` in their addresses, no file of another build comes from a browser's cache.
        edition = self._digest.hexdigest()[:12]
        catalogue = {"edition": edition, "root": root, "parts": self._parts, "shards": self._ranges}
        (self._folder / "catalogue.js").write_bytes(as_script(msgspec.json.encode(catalogue)))
        self._cache.trim(search=self._groups)

    def _write(self, waiting: _Group) -> None:
        key = key_of(len(self._parts), [part.digest for part in waiting.parts])
        shard = partial(_sharded, len(self._parts), [part.keys for part in waiting.parts])
        for part in waiting.parts:
            self._parts.append((part.url, part.file, part.position))
            self._digest.update(part.digest + part.url.encode())
        waiting.parts, waiting.size = [], 0
        self._groups += 1
        self._folder.mkdir(parents=True, exist_ok=True)
        for first, last, content in self._cache.recall("search", lambda: key, list[Written], shard):
            (self._folder / f"{len(self._ranges)}.js").write_bytes(content)
            self._ranges.append((first, last))


def page_parts(output: Output, page: Page) -> list[Part]:
    """Of a page that is no task's."""
    # Below its head, a round's page is the titles of tasks.
    body = page.body.partition('<h2 id="')[0] if page.url.startswith(urls.ROUNDS) else page.body
    texts = Texts(output, page.url)
    texts.add(page.url, page.title, page.title, page_passages(body))
    return texts.finish()


def _sharded(first_number: int, keys: list[bytes]) -> list[Written]:
    made = shards((zstandard.decompress(each).split() for each in keys), first_number)
    return [(shard.keys[0], shard.keys[-1], as_script(msgspec.json.encode(shard))) for shard in made]
