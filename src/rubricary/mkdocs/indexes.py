"""Adding the corpus's pages to the search index and the sitemap that MkDocs wrote."""

import gzip
import json
from collections.abc import Iterable
from html import escape
from pathlib import Path

from rubricary.site.search import FULL_TEXT, Search


def add_to_search(site_dir: Path, search: Search) -> None:
    file = site_dir / "search" / "search_index.json"
    if file.is_file():
        index = json.loads(file.read_bytes())
        index["docs"] += search.entries()
        file.write_bytes(json.dumps(index, separators=(",", ":")).encode())
        if search.is_split:
            (site_dir / FULL_TEXT).write_bytes(search.full_text().encode())


def add_to_sitemap(site_dir: Path, site_url: str, addresses: Iterable[str]) -> None:
    """Material's instant navigation follows only the links that are in it."""
    file = site_dir / "sitemap.xml"
    if site_url and file.is_file():
        base = escape(site_url.rstrip("/"))
        added = "".join(f"<url><loc>{base}/{address}</loc></url>\n" for address in dict.fromkeys(addresses))
        sitemap = file.read_bytes().replace(b"</urlset>", f"{added}</urlset>".encode())
        file.write_bytes(sitemap)
        file.with_suffix(".xml.gz").write_bytes(gzip.compress(sitemap, compresslevel=6, mtime=0))
