"""A task's files, by the cheapest way: left as the last build wrote them, unpacked from the cache, or made anew."""

import hashlib
import os
from collections.abc import Iterable
from html import escape
from pathlib import Path

from msgspec.structs import replace

from rubricary import urls
from rubricary.cache import NO_CACHE, Stamp, contents, key_of, stamp, stamps
from rubricary.model.value import Value
from rubricary.site.addresses import Addresses
from rubricary.site.context import Output, Site
from rubricary.site.frame import Page
from rubricary.site.search_parts import Part
from rubricary.site.task_pages import TaskJob, write_task

# A task's files are held in memory to be packed.
_LARGEST_PACKED = 64 * 2**20


class _Summary(Value, frozen=True):
    """`links` is where each path that the task's text names led, so that other tasks can come and go."""

    parts: list[Part]
    links: dict[str, str | None]


class _Packed(Value, frozen=True):
    """Its pages have no frame and no version yet, so they serve every version."""

    pages: list[Page]
    files: dict[str, bytes]
    summary: _Summary


class Placed(Value, frozen=True):
    """Each of the `folders` has its files."""

    parts: list[Part]
    folders: dict[str, list[str]]


class TaskFiles(Value, frozen=True):
    """`surroundings` is a digest of what all tasks' pages share, and `framing` of what is added as each is written.

    Nothing else writes to a site that `is_private`, so there one page tells which edition of a task's files it has.
    """

    site: Site
    output: Output
    surroundings: bytes
    framing: bytes
    is_private: bool

    @classmethod
    def of(cls, site: Site, output: Output, *, is_private: bool) -> "TaskFiles":
        site = replace(site, rounds=())
        shared = replace(site, root=Path(), cache=NO_CACHE, addresses=Addresses({}, {}), version="")
        surroundings = key_of(shared, bool(site.version), output.is_searched)
        return cls(site, output, surroundings, key_of(output.frames), is_private)

    def found_in(self, previous: Path, job: TaskJob) -> Placed | None:
        """If the `previous` site has this job's folders just as they were written."""
        # A file of the site's own may lie among ours.
        if self.site.version or any(os.path.lexists(f"{self.output.folder}/{folder}") for folder in job.folders):
            return None
        if self.is_private:
            found: dict[str, dict[str, Stamp]] = {folder: {} for folder in job.folders}
            files = [(job.page, stamp(f"{previous}/{job.page}"))]
        else:
            found = {folder: dict(stamps(f"{previous}/{folder}", hidden=True)) for folder in job.folders}
            files = [(f"{folder}/{path}", stamped) for folder, own in found.items() for path, stamped in own.items()]
        summary = self.site.cache.get("placed", self._placed(self._key(job), files), _Summary) if files else None
        if summary and self._holds(summary):
            return Placed(summary.parts, {folder: list(own) for folder, own in found.items()})
        return None

    def write(self, job: TaskJob) -> list[Part]:
        """Returns the task's parts for the search index."""
        site, cache, key = self.site, self.site.cache, self._key(job)
        # No text can hold its own digest.
        stand_in = site.version and hashlib.sha256(b"version" + key).hexdigest()
        output = _TaskOutput(self.output, stand_in, site.version)
        if (packed := cache.get("pages", key, _Packed)) and self._holds(summary := packed.summary):
            output.unpack(packed)
        else:
            addresses = _Consulted(site.addresses.folders, site.addresses.files, {})
            parts = write_task(replace(site, addresses=addresses, version=stand_in), output, job)
            summary = _Summary(parts, addresses.answers)
            if not cache.folder or self._key(job) != key:
                return parts
            if output.size <= _LARGEST_PACKED:
                cache.put("pages", key, _Packed, _Packed(output.pages, output.files, summary))
        # A version is built once, in a folder of its own.
        if not site.version:
            files = [job.page] if self.is_private else dict.fromkeys(output.written)
            written = [(file, stamp(f"{output.folder}/{file}")) for file in files]
            cache.put("placed", self._placed(key, written), _Summary, summary)
        return summary.parts

    def _holds(self, summary: _Summary) -> bool:
        return all(self.site.addresses.of(path) == url for path, url in summary.links.items())

    def _key(self, job: TaskJob) -> bytes:
        """The job holds what history says of the task's grades."""
        return key_of(self.surroundings, job, contents(self.site.root, job.files))

    def _placed(self, key: bytes, files: Iterable[tuple[str, Stamp]]) -> bytes:
        return key_of(key, self.framing, sorted(files))


class _Consulted(Addresses, frozen=True):
    answers: dict[str, str | None]

    def of(self, path: str) -> str | None:
        return self.answers.setdefault(path, super().of(path))


class _TaskOutput(Output):
    """Puts the version in the place of its stand-in, and holds on to what it is given while that is not too much."""

    def __init__(self, output: Output, stand_in: str, version: str) -> None:
        super().__init__(output.folder, output.frames, output.is_searched)
        self._stand_in, self._version = stand_in, version
        self.pages: list[Page] = []
        self.files: dict[str, bytes] = {}
        self.written: list[str] = []
        self.size = 0

    def unpack(self, packed: _Packed) -> None:
        for page in packed.pages:
            self.write_page(urls.TASKS, page)
        for url, content in packed.files.items():
            self.write(url, content)

    def write_page(self, section: str, page: Page) -> None:
        if self.size <= _LARGEST_PACKED:
            self.pages.append(page)
        if self._version:
            page = replace(page, head=self._versioned(page.head), body=self._versioned(page.body))
        super().write_page(section, page)

    def write(self, url: str, content: bytes) -> None:
        if self.size <= _LARGEST_PACKED:
            self.files[url] = content
        super().write(url, content)

    def _save(self, path: str, data: bytes) -> None:
        self.written.append(path)
        self.size += len(data)
        super()._save(path, data)

    def _versioned(self, markup: str) -> str:
        in_addresses = markup.replace(f"{self._stand_in}/", urls.published("", self._version, ""))
        return in_addresses.replace(self._stand_in, escape(self._version))
