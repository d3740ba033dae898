"""What every page of one build shares."""

from pathlib import Path

from rubricary import urls
from rubricary.cache import NO_CACHE, Cache
from rubricary.files import LARGEST_PUBLISHED
from rubricary.model.diagnostics import RubricaryError
from rubricary.model.settings import Round, Settings
from rubricary.model.value import Value
from rubricary.results import public
from rubricary.site.addresses import Addresses
from rubricary.site.frame import Frame, Page


class Site(Value, frozen=True):
    """It holds no grade, so it is small enough to hand to each worker, and a regrade leaves it as it was.

    `url` is where the site will be served, without its version; it may be empty. The corpus's addresses start at
    `prefix` within that site. `elsewhere` has the addresses of linked files outside the corpus.
    """

    root: Path
    title: str
    settings: Settings
    rounds: tuple[Round, ...]
    addresses: Addresses
    about_url: str
    changes_url: str
    url: str
    version: str
    prefix: str = ""
    agreement_url: str = ""
    cache: Cache = NO_CACHE
    elsewhere: dict[str, str] = {}  # noqa: RUF012

    def public(self, url: str) -> str:
        """The address to give to others, pinned to the version. It is relative if the site's own is unknown."""
        return urls.published(self.url, self.version, self.prefix + url)

    def masked(self, path: str) -> str:
        """A file's path as it may be shown."""
        return public.name(path, self.settings.redact)

    def round(self, name: str) -> Round:
        return next(round_ for round_ in self.rounds if round_.name == name)


class Output:
    """Where pages go, and the frame of each section, by that section's usual address."""

    def __init__(self, folder: Path, frames: dict[str, Frame], is_searched: bool) -> None:
        self.folder, self.frames, self.is_searched = folder, frames, is_searched

    def write_page(self, section: str, page: Page) -> None:
        self._save(urls.file_of(page.url), _encoded(self.frames[section].around(page)))

    def write(self, url: str, content: bytes) -> None:
        self._save(urls.file_of(url), content)

    def write_text(self, url: str, text: str) -> None:
        self.write(url, _encoded(text))

    def write_source(self, url: str, text: str) -> None:
        """Servers seldom name a text file's encoding, so one that needs it says so itself."""
        self.write_text(url, text if text.isascii() else "\ufeff" + text)

    def _save(self, path: str, data: bytes) -> None:
        if len(data) > LARGEST_PUBLISHED:
            raise RubricaryError(
                f"{path} would be over 100 MiB, which git hosts refuse. "
                "Shorten the file that it is made from, or withhold that with `redact` in corpus.yml."
            )
        # Plain strings, since making a Path costs as much as making the file.
        file = f"{self.folder}/{path}"
        try:
            _write(file, data)
        except FileNotFoundError:
            Path(file.rpartition("/")[0]).mkdir(parents=True, exist_ok=True)
            _write(file, data)


def _encoded(text: str) -> bytes:
    return text.encode("utf-8", "replace")


def _write(file: str, data: bytes) -> None:
    with open(file, "wb") as stream:  # noqa: PTH123
        stream.write(data)
