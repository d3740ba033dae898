"""A corpus with a little of everything, and ways to look at a built site."""

import contextlib
import functools
import json
import threading
from html.parser import HTMLParser
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urljoin, urlsplit

from support import RUBRIC, run, task_files, worksheet, write_files

EPOCH = {"SOURCE_DATE_EPOCH": "1790000000"}
MARK = "gives-fourteen-usable-hosts"
SECRET = "vault.internal"
HOSTILE = (
    "<script>window.pwned=1</script> <img src=x onerror=window.pwned=1> [click](javascript:window.pwned=1) "
    "![far](https://far.example/a.png) {{ 7 * 191 }} {% raw %} RUBRICARY_BODY_SLOT \"'></textarea>"
)
PIXEL = bytes.fromhex(
    "89504e470d0a1a0a0000000d49484452000000010000000108060000001f15c489"
    "0000000d49444154789c6360f8cf00000301010018dd8db00000000049454e44ae426082"
)
SETTINGS = f"""\
title: Subnets <b>& more</b>
notice: These rounds are made up.
rounds:
  - {{name: v1, label: baseline, model: small, system_prompt: Be brief.}}
  - {{name: v2, model: large}}
former_ids: {{h10: [m10]}}
redact:
  patterns: ['{SECRET}']
  transcripts: [e02/v1]
"""
GROUND_TRUTH = """\
A /28 has 16 usable hosts. See [the rules](../../README.md#set-wide-rules), [a note](../../notes/why.md),
[the first grade](v1/grade.md), [its log](v1/result.txt), [a page](demo.html), [a dump](dump.txt) and
![a dot](dot.png) ![a drawing](drawing.svg).

Correction (2026-09-11): two of them are reserved, which leaves 14.
"""
CHAT = [
    {"role": "user", "content": "How many hosts fit 10.1.2.0/28?"},
    {
        "role": "assistant",
        "reasoning_content": "The tool will know.",
        "tool_calls": [{"id": "a", "function": {"name": "subnet_calc", "arguments": '{"cidr": "10.1.2.0/28"}'}}],
    },
    {"role": "tool", "tool_call_id": "a", "content": f'{{"broadcast": "10.1.2.15", "server": "{SECRET}"}}'},
    {"role": "assistant", "content": f"**14** hosts; broadcast 10.1.2.15, gateway 10.9.9.9. {HOSTILE}"},
]


def with_evidence(sheet, evidence):
    return sheet.replace("usable hosts\n", f"usable hosts\n  {evidence}\n", 1)


def showcase(root):
    """Every status, odd names, hostile text, attachments, a redaction, and a live value that drifted."""
    hard = RUBRIC.replace("easy", "hard").replace("A /28 has 14 usable hosts.\n", GROUND_TRUTH)
    dated = "Date: 2026-09-02\n\n" + with_evidence(worksheet((3, 2, 3, 1), invented=1), "Seen in call 1.")
    hostile = RUBRIC.replace("Hosts in a /28", HOSTILE).replace("networking", f"{HOSTILE} {SECRET}")
    files = (
        task_files(v1=worksheet((2, 0, 3, 1)), v2=worksheet())
        | task_files("easy/e02-fails", v1=worksheet(fail=True), v2=worksheet((4, 2, 0, 0), cap=True))
        | task_files("easy/e03-gaps", v1=worksheet((9, 2, 3, 1)), v2=worksheet(("?", 2, 3, 1)))
        | task_files("easy/e04-hostile", hostile, v1=with_evidence(worksheet(), HOSTILE), v2=worksheet((0, 2, 3, 1)))
        | task_files("hard/h10-chain", hard, v1=with_evidence(worksheet((1, 2, 3, 1)), "Off by two."), v2=dated)
        | task_files("hard/h100-longer", hard.replace(GROUND_TRUTH, "As h10.\n"), v1=worksheet(), v2=worksheet())
        | {f"odd/Café #1 100%/{name}/grade.md": worksheet() for name in ("transcript", "Été 2?")}
        | {
            "odd/Café #1 100%/rubric.md": RUBRIC.replace("# e01 — ", "# "),
            "odd/Café #1 100%/transcript/result.txt": "Just words.\nTwo lines of them.\n",
            "corpus.yml": SETTINGS,
            "README.md": "# Subnets\n\n## Set-wide rules\n\nStart with [h10](hard/h10-chain/).\n",
            "notes/why.md": f"---\ntags: [a]\n---\nWhy\n===\n\nBecause of vault\\.internal. {HOSTILE}\n",
            "hard/h10-chain/prompt.md": "How many hosts fit 10.1.2.0/28?\n",
            "hard/h10-chain/v2/result.json": json.dumps(CHAT, indent=1),
            "hard/h10-chain/dot.png": PIXEL,
            "hard/h10-chain/dump.txt": f"host {SECRET}\n",
            "hard/h10-chain/demo.html": "<script>window.pwned=1</script>",
            "hard/h10-chain/drawing.svg": '<svg xmlns="http://www.w3.org/2000/svg" width="40" height="20">'
            '<script>window.pwned=1</script><rect width="40" height="20" fill="teal"/></svg>',
        }
    )
    del files["hard/h10-chain/v2/result.txt"]
    write_files(root, files)
    _observe_a_change(root)
    return root


def _observe_a_change(root):
    service = root.with_name("service")
    service.mkdir()
    with serving(service) as address:
        probe = (
            f"- {{id: hosts, title: Usable hosts, kind: json, url: '{address}a.json', path: n, expect: {{value: 14}}}}"
        )
        write_files(root, {"hard/h10-chain/probes.yml": probe})
        for answer in (14, 15):
            write_files(service, {"a.json": json.dumps({"n": answer})})
            assert run("refresh", root, "--allow-private").returncode == 0
    file = root / "hard/h10-chain/observations/probe-hosts.json"
    record = json.loads(file.read_bytes())
    for entry, day in zip(record["observations"], ("01", "20"), strict=True):
        entry["first_seen"] = entry["last_seen"] = f"2026-09-{day}T12:00:00Z"
    file.write_text(json.dumps(record))


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@contextlib.contextmanager
def serving(folder):
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(_Quiet, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, kwargs={"poll_interval": 0.02}, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


class Markup(HTMLParser):
    """A page's tags as (name, attributes), and the words of its article."""

    def __init__(self, html):
        super().__init__()
        self.tags, self._words, self._in_article = [], [], "<article" not in html
        self.feed(html)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        self._in_article |= tag == "article"

    def handle_endtag(self, tag):
        self._in_article &= tag != "article"

    def handle_data(self, data):
        if self._in_article:
            self._words.append(data)

    @property
    def text(self):
        return " ".join("".join(self._words).split())

    def values(self, *names):
        return [attributes[name] for _, attributes in self.tags for name in names if attributes.get(name)]


def read(site, url):
    return Markup((site / url / "index.html").read_text("utf-8"))


def tree(folder):
    return {file.relative_to(folder).as_posix(): file.read_bytes() for file in folder.rglob("*") if file.is_file()}


def broken_links(site):
    """Every link, asset or anchor that leads nowhere when the site is served under a sub-path."""
    pages = {
        name: Markup(content.decode())
        for name, content in tree(site).items()
        if name.endswith(".html") and name != "404.html"
    }
    ids = {name: page.values("id") for name, page in pages.items()}
    broken = [(name, "repeated id") for name, found in ids.items() if len(found) != len(set(found))]
    for name, page in pages.items():
        depth = "x/" * name.count("/")
        for link in set(page.values("href", "src")):
            if urlsplit(link).scheme:
                continue
            # The page's own folders may hold `#` or `%`, so the link is resolved against stand-ins for them.
            _, _, path, _, fragment = urlsplit(urljoin(f"/sub/path/{depth}", link))
            parts = unquote(path).split("/")[3:]
            parts = [name.split("/")[n] if part == "x" else part for n, part in enumerate(parts)]
            target = name if link.startswith("#") else "/".join(parts) + ("" if parts and parts[-1] else "index.html")
            found = path.startswith("/sub/path/") and (site / target).is_file()
            if not found or (fragment and unquote(fragment) not in ids.get(target, ())):
                broken.append((name, link))
    return broken
