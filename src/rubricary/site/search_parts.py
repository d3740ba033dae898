"""The text that search shows of a page, in small files, and the keys of each such part."""

import base64
import hashlib
import zlib
from collections.abc import Iterator
from functools import lru_cache

import msgspec
import zstandard

from rubricary import urls
from rubricary.model.transcript import Transcript
from rubricary.model.value import Value
from rubricary.site.context import Output
from rubricary.site.frame import Page
from rubricary.site.search_text import Passage, grade_passages, page_passages, transcript_passages
from rubricary.site.search_words import keys

# So that a hit in a huge transcript costs no more than any other.
PART_CHARACTERS = 64_000
SHARED_FILE_BYTES = 40_000

# After a key, for a word of the page's name. It sorts next to the key, so one shard answers for both.
_IN_NAME = b"!"
# A grade and its transcript have the same name.
_name_keys = lru_cache(maxsize=1)(keys)


class Part(Value, frozen=True):
    """Its text is at `position` in `file`, and `digest` is of all that its keys were made from.

    `keys` are parted by spaces and compressed, since a rebuild holds those of every part.
    """

    url: str
    file: str
    position: int
    keys: bytes
    digest: bytes


class Texts:
    """Writes the texts of pages beside the one at `url`. Short ones share a file."""

    def __init__(self, output: Output, url: str) -> None:
        self._output, self._url = output, url
        self._parts: list[Part] = []
        self._pending: list[bytes] = []
        self._files = 0

    def add(self, url: str, title: str, name: str, passages: list[Passage]) -> None:
        for number, some in enumerate(_in_parts(passages)):
            text = msgspec.json.encode((title, some))
            if self._pending and sum(map(len, self._pending)) + len(text) > SHARED_FILE_BYTES:
                self._write()
            found = keys("\n".join([passage.text for passage in some]))
            found.update(_name_keys(name), [key + _IN_NAME for key in _name_keys(name) if number == 0])
            packed, digest = zstandard.compress(b" ".join(found), 1), hashlib.sha256(b"%d %b" % (number, text)).digest()
            self._parts.append(Part(url, self._file(), len(self._pending), packed, digest))
            self._pending.append(text)

    def finish(self) -> list[Part]:
        if self._pending:
            self._write()
        return self._parts

    def _file(self) -> str:
        return f"{self._url}index.html.{self._files}.js"

    def _write(self) -> None:
        self._output.write(self._file(), as_script(b"[%b]" % b",".join(self._pending)))
        self._pending, self._files = [], self._files + 1


class TaskParts:
    """Takes a task's pages as they are written, its rubric first."""

    def __init__(self, output: Output, task_id: str) -> None:
        self._output, self._url = output, urls.task(task_id)
        self._texts = Texts(output, self._url)
        self._rubric: list[Passage] = []

    def add(self, page: Page, transcript: Transcript | None = None) -> None:
        """`transcript` is the one that the page is of."""
        if not self._output.is_searched:
            return
        # After the colon comes the score, which is no part of a grade's name.
        name = page.title.rsplit(": ", 1)[0]
        if page.url == self._url:
            self._rubric = page_passages(page.body)
            self._texts.add(page.url, page.title, page.title, self._rubric)
        elif transcript:
            self._texts.add(page.url, page.title, name, transcript_passages(page.body, transcript))
        else:
            self._texts.add(page.url, page.title, name, grade_passages(page.body, self._rubric))

    def finish(self) -> list[Part]:
        return self._texts.finish()


def as_script(content: bytes) -> bytes:
    """A page that is opened from disk can load nothing but scripts."""
    return b'document.currentScript.packed="%b"\n' % base64.b64encode(zlib.compress(content, 1))


def _in_parts(passages: list[Passage]) -> Iterator[list[Passage]]:
    part: list[Passage] = []
    size = 0
    for passage in passages:
        for piece in _in_pieces(passage):
            if part and size + len(piece.text) > PART_CHARACTERS:
                yield part
                part, size = [], 0
            part.append(piece)
            size += len(piece.text) + len(piece.anchor)
    yield part


def _in_pieces(passage: Passage) -> Iterator[Passage]:
    text, line, start = passage.text, passage.line, 0
    while len(text) - start > PART_CHARACTERS:
        limit = start + PART_CHARACTERS
        end = max(text.rfind(gap, start, limit) for gap in ' \n",。') + 1 or limit
        yield Passage(passage.anchor, passage.section, text[start:end], line)
        line, start = line and line + text.count("\n", start, end), end
    yield Passage(passage.anchor, passage.section, text[start:], line)
