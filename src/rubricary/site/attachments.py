"""Publishing the files that corpus text links to, so that none can run a script or show a redacted string."""

import base64
import html
import re
from pathlib import Path, PurePosixPath

from rubricary import urls
from rubricary.model.settings import Redact
from rubricary.reading.redaction import redact
from rubricary.reading.text import decode

# A browser shows or saves these, and runs none. Any other kind of file is served as plain text.
_BINARY = (
    ".png .jpg .jpeg .gif .webp .avif .bmp .ico .pdf .mp3 .wav .mp4 .webm .zip .gz .pcap .pcapng .docx .xlsx .pptx"
)
_TEXT = ".txt .csv .tsv .json .svg"
_SVG_ROOT = re.compile(r"<svg\b[^<>]*>")
_SVG_SIZE = re.compile(r"""\s(width|height|viewBox)\s*=\s*["']([\w\s.,%+-]*)["']""")


def address(path: str) -> str:
    keeps_name = _suffix(path) in (*_BINARY.split(), *_TEXT.split())
    return urls.linked_file(path if keeps_name else f"{path}.txt")


def content(root: Path, path: str, rules: Redact) -> bytes | None:
    """What to publish; `None` if the file cannot be read, or holds a redacted string that cannot be masked."""
    try:
        data = (root / path).read_bytes()
    except OSError:
        return None
    if _suffix(path) == ".svg":
        return _as_picture(redact(decode(data), rules))
    if not rules.patterns:
        return data
    if _suffix(path) in _BINARY.split():
        text = data.decode("utf-8", "replace")
        return data if redact(text, rules) == text else None
    return redact(decode(data), rules).encode("utf-8", "replace")


def _suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def _as_picture(svg: str) -> bytes:
    """An SVG that only shows the given one. Browsers run no script in an image, and let it fetch nothing."""
    root = _SVG_ROOT.search(svg)
    size = dict(_SVG_SIZE.findall(root[0])) if root else {}
    if len(box := size.get("viewBox", "").replace(",", " ").split()) == 4:
        size["viewBox"] = f"0 0 {box[2]} {box[3]}"
    attributes = "".join(f' {name}="{html.escape(value)}"' for name, value in size.items())
    data = base64.b64encode(re.sub(r"\A<\?xml[^>]*>", "", svg).encode("utf-8", "replace")).decode()
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg"{attributes}>'
        f'<image width="100%" height="100%" href="data:image/svg+xml;base64,{data}"/></svg>\n'
    ).encode()
