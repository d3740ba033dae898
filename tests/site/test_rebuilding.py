"""The cache: whatever it holds, a build gives the bytes of a cold one."""

import json
import os
import random
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from git_support import commit, git
from mkdocs.commands.build import build
from mkdocs.config import load_config
from site_support import CHAT, EPOCH, tree
from support import RUBRIC, TRANSCRIPT, task_files, worksheet, write_files

from rubricary import cache
from rubricary.cache import Cache
from rubricary.cli import main
from rubricary.mkdocs.standalone import build_site
from rubricary.model.changes import Release
from rubricary.results import read_corpus, task, transcripts
from rubricary.site import kept, search_index

CONFIG = "site_name: Tests\ntheme: {name: material}\nplugins: [search, {rubricary: {prefix: evals}}]\n"
PASSWORD = "hunter2x9Qz7"
SETTINGS = (
    "notice: Made up.",
    "redact: {patterns: [broadcast 10]}",
    "redact: {transcripts: ['e01/*'], tasks: ['e03*']}",
    "policy: {floor: 3}\npass_mark: 60%",
    "former_ids: {e01: [old1], e02: [e09]}",
    "rounds: [v2, v1]\nseverity: {missing-transcript: error}",
    "deductions: ['−1 is rude']",
)


@pytest.fixture
def corpus(tmp_path, monkeypatch):
    for name, value in {**EPOCH, "RUBRICARY_CACHE": str(tmp_path / "cache")}.items():
        monkeypatch.setenv(name, value)
    files = {}
    for number in (1, 2, 3):
        files |= task_files(f"easy/e0{number}-x", v1=worksheet((number, 2, 3, 1)), v2=worksheet())
    files["easy/e02-x/v2/result.json"] = json.dumps({"messages": CHAT, "usage": {"total_tokens": 70}}, indent=1)
    project = write_files(tmp_path / "project", {"mkdocs.yml": CONFIG, "docs/guide.md": "# Guide\n"})
    write_files(project / "corpus", files)
    git(project, "init")
    commit(project)
    return project / "corpus"


@pytest.fixture
def work(monkeypatch):
    """Each task that is read, transcript that is parsed and task that is rendered."""
    done = []

    def watch(owner, name, describe):
        real = getattr(owner, name)
        monkeypatch.setattr(owner, name, lambda *given: (done.append(describe(*given)), real(*given))[1])

    watch(task.TaskReader, "read", lambda reader: f"read {reader.folder.id}")
    watch(transcripts, "load_transcript", lambda _, path, __: f"parse {path}")
    watch(kept, "write_task", lambda _, __, job: f"render {job.task.id}")
    return done


def by_command(corpus, out):
    build_site(corpus, out)


def by_mkdocs(corpus, out):
    config = load_config(str(corpus.parent / "mkdocs.yml"), site_dir=str(out))
    config.plugins.on_startup(command="build", dirty=False)
    build(config)


def cold(corpus, builder=by_command):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("RUBRICARY_CACHE", "off")
        builder(corpus, out := corpus.parents[1] / "cold")
    built = tree(out)
    shutil.rmtree(out)
    return built


def differing(one, other):
    return sorted(name for name in one.keys() | other.keys() if one.get(name) != other.get(name))


def entries(corpus):
    return sorted(Path(Cache.of(corpus).folder).glob("*/*"))


def edit(rng, corpus, site):
    """One thing that a user, or an accident, might do."""
    folder = rng.choice(sorted(corpus.glob("*/*/rubric.md"))).parent
    answer = folder / rng.choice(["v1", "v2", "v3", "v4/run1", "v4/run2"])
    sheet = worksheet((rng.randint(0, 4), rng.choice([0, 2, "?"]), 3, 1), invented=rng.randint(0, 2))
    said = rng.choice([f"password: {PASSWORD}", f"Try {PASSWORD}.", "broadcast 10.1.2.15", "[see](../../e03-x/v3/)"])

    def add_to(file, text):
        file.write_text(file.read_text("utf-8") + text, "utf-8")

    def same_size_and_time(file):
        before = file.stat()
        file.write_bytes(file.read_bytes().replace(b"14", b"41"))
        os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))

    choices = [
        lambda: write_files(answer, {"grade.md": f"{sheet}\n## Notes\n\n{said}\n"}),
        lambda: write_files(answer, {"grade.md": sheet, "result.txt": TRANSCRIPT + said}),
        lambda: write_files(answer, {"grade-sam.md": sheet}),
        lambda: write_files(folder, {"prompt.md": said, "rubric.md": RUBRIC + f"\n## More\n\n[a](a.txt) {said}\n"}),
        lambda: write_files(folder, {"rubric.md": RUBRIC.replace("−1 intent", f"−{rng.randint(1, 3)} intent")}),
        lambda: write_files(folder, {"a.txt": said}),
        lambda: write_files(corpus, {"corpus.yml": rng.choice(SETTINGS)}),
        lambda: write_files(corpus, task_files(f"hard/h{rng.randint(1, 3)}-y", v1=sheet)),
        lambda: same_size_and_time(rng.choice(sorted(corpus.rglob("result.*")))),
        lambda: rng.choice(sorted(corpus.rglob("grade*.md"))).unlink(),
        lambda: folder.rename(folder.with_name(f"{folder.name}z")),
        lambda: shutil.rmtree(folder) if folder.parent.name == "hard" else None,
        lambda: commit(corpus.parent),
        lambda: add_to(rng.choice(sorted(site.glob("**/tasks/*/*/index.html"))), "stale"),
        lambda: rng.choice(sorted(site.glob("**/badges/*/*.svg"))).unlink(),
        lambda: [each.unlink() for each in entries(corpus) if rng.random() < 0.3],
    ]
    rng.choice(choices)()


@pytest.mark.parametrize(("seed", "builder"), [(1, by_command), (2, by_command), (3, by_mkdocs)])
def test_after_random_edits_a_rebuild_equals_a_cold_build(corpus, tmp_path, monkeypatch, seed, builder):
    monkeypatch.setattr(search_index, "GROUP", 7)
    rng, site = random.Random(seed + int(os.environ.get("RUBRICARY_TEST_SEED", "0"))), tmp_path / "site"
    builder(corpus, site)
    for _ in range(6):
        for _ in range(rng.randint(1, 4)):
            edit(rng, corpus, site)
        builder(corpus, site)
        assert differing(tree(site), cold(corpus, builder)) == []


@pytest.mark.parametrize("builder", [by_command, by_mkdocs])
def test_a_regrade_costs_one_task_and_each_transcript_is_parsed_once(corpus, tmp_path, work, builder):
    builder(corpus, site := tmp_path / "site")
    assert len(work) == len(set(work)) == 3 + 6 + 3
    other = next(site.glob("**/tasks/e02/v1/index.html"))
    written = cache.stamp(other)
    work.clear()
    write_files(corpus, {"easy/e01-x/v1/grade.md": worksheet((0, 0, 3, 1))})
    builder(corpus, site)
    assert (work, cache.stamp(other)) == (["read e01", "render e01"], written)
    builder(corpus, tmp_path / "elsewhere")
    assert (work[2:], differing(tree(site), tree(tmp_path / "elsewhere"))) == ([], [])


def test_a_commit_alone_changes_the_pages_that_quote_history(corpus, tmp_path):
    write_files(corpus, {"easy/e01-x/v3/grade.md": worksheet()})
    write_files(corpus, {"easy/e01-x/rubric.md": RUBRIC + "\nA word.\n"})
    build_site(corpus, site := tmp_path / "site")
    commit(corpus.parent)
    write_files(corpus, {"easy/e01-x/rubric.md": RUBRIC.replace("−1 intent", "−3 intent")})
    build_site(corpus, site)
    assert b"an older rubric" in (site / "tasks/e01/v3/index.html").read_bytes()
    assert differing(tree(site), cold(corpus)) == []


@pytest.mark.parametrize("damage", ["cut", "flipped", "swapped", "folder"])
def test_a_damaged_cache_costs_only_time(corpus, tmp_path, damage):
    build_site(corpus, site := tmp_path / "site")
    before, files = tree(site), [each for each in entries(corpus) if each.parent.name != "rules"]
    contents = [each.read_bytes() for each in files]
    for file, own, other in zip(files, contents, contents[1:] + contents[:1], strict=True):
        file.unlink()
        if damage == "folder":
            file.mkdir()
        else:
            file.write_bytes({"cut": own[:5], "flipped": own[:-1] + bytes([own[-1] ^ 1]), "swapped": other}[damage])
    build_site(corpus, site)
    assert differing(tree(site), before) == []


def test_a_cache_that_cannot_be_written_costs_only_time(corpus, tmp_path):
    (tmp_path / "cache").write_text("a file")
    build_site(corpus, tmp_path / "site")
    assert differing(tree(tmp_path / "site"), cold(corpus)) == []


def test_another_version_or_a_new_redaction_empties_the_cache(corpus, monkeypatch):
    read_corpus(corpus)
    first = set(entries(corpus))
    write_files(corpus, {"corpus.yml": "redact: {patterns: [broadcast 10]}"})
    read_corpus(corpus)
    second = set(entries(corpus))
    monkeypatch.setattr(cache, "_program", lambda: b"another")
    read_corpus(corpus)
    assert (len(first), first & second, second & set(entries(corpus))) == (1 + 3 + 6, set(), set())


def test_no_entry_holds_private_text_even_unsealed(corpus, tmp_path, monkeypatch):
    stored, put = {}, Cache.put

    def record(self, kind, key, shape, value):
        stored[kind, key] = repr(value)
        put(self, kind, key, shape, value)

    monkeypatch.setattr(Cache, "put", record)
    files = {
        "corpus.yml": "redact: {patterns: ['vault\\.internal'], transcripts: [e03/v1]}",
        "easy/e01-x/v1/result.txt": f"{TRANSCRIPT}password: {PASSWORD}\n",
        "easy/e02-x/v1/grade.md": f"{worksheet()}\n## Notes\n\nIt used {PASSWORD}. <!-- aside -->\n",
        "easy/e03-x/v1/result.txt": "USER: withheld words",
        "easy/e03-x/v2/result.txt": f"{TRANSCRIPT}It is {PASSWORD}.\n",
    }
    build_site(write_files(corpus, files), tmp_path / "site")
    text = "".join(value for place, value in stored.items() if Path(Cache.of(corpus)._file(*place)).exists())
    assert "█████" in text
    assert [word for word in (PASSWORD, "vault.internal", "withheld words", "<!-- aside") if word in text] == []
    assert not any(b"usable hosts" in each.read_bytes() for each in entries(corpus))


def test_the_cache_does_not_grow_without_end(corpus):
    for number in range(20):
        write_files(corpus, {"easy/e01-x/prompt.md": str(number)})
        read_corpus(corpus)
    assert len([each for each in entries(corpus) if each.parent.name == "tasks"]) == 3 * cache.EDITIONS_KEPT


def test_what_changed_while_it_was_read_is_not_kept(tmp_path):
    own, file = Cache(str(tmp_path / "cache")), write_files(tmp_path, {"a": "old"}) / "a"

    def recall(make):
        return own.recall("tasks", lambda: cache.key_of(cache.contents(tmp_path, ["a"])), str, make)

    assert recall(lambda: (file.write_text("new"), file.read_text())[1]) == "new"
    file.write_text("old")
    assert recall(file.read_text) == "old"


@pytest.mark.parametrize("settings", ["", "site_url: https://example.org/evals/"])
def test_a_new_version_renders_only_what_changed_and_equals_a_cold_one(corpus, tmp_path, work, settings):
    write_files(corpus, {"corpus.yml": settings})

    def as_version(name):
        def builder(corpus, out):
            copy = shutil.copytree(corpus.parent, out.with_name(f"checkout-{out.name}")) / "corpus"
            build_site(copy, out, release=Release(name, "", "", None, True), cache=Cache.of(corpus))

        return builder

    as_version("1.0")(corpus, tmp_path / "first")
    work.clear()
    write_files(corpus, {"easy/e01-x/v1/grade.md": worksheet((0, 0, 3, 1))})
    as_version("2.0+b")(corpus, site := tmp_path / "second")
    assert work == ["read e01", "render e01"]
    page = (site / "tasks/e02/v1/index.html").read_text("utf-8")
    assert ("Pinned to version 2.0+b:" in page, "2.0%2Bb/tasks/e02/v1/" in page) == (True, True)
    assert differing(tree(site), cold(corpus, as_version("2.0+b"))) == []


@pytest.mark.parametrize("out", ["site", "elsewhere"])
def test_a_new_task_costs_only_its_neighbour_and_those_that_link_to_it(corpus, tmp_path, work, out):
    write_files(corpus, {"easy/e01-x/prompt.md": "See [the next](../e04-x/rubric.md)."})
    build_site(corpus, tmp_path / "site")
    work.clear()
    write_files(corpus, task_files("easy/e04-x", v1=worksheet(), v3=worksheet()))
    build_site(corpus, site := tmp_path / out)
    assert [each for each in work if "render" in each] == ["render e01", "render e03", "render e04"]
    assert differing(tree(site), cold(corpus)) == []


@pytest.mark.parametrize("settings", ["", "redact: {transcripts: [e03/v1], tasks: [e02]}"])
def test_a_diff_after_a_check_reads_only_what_changed(corpus, work, settings):
    write_files(corpus, {"corpus.yml": settings})
    commit(corpus.parent)
    read_corpus(corpus)
    work.clear()
    write_files(corpus, {"easy/e01-x/v1/grade.md": worksheet((0, 0, 3, 1))})
    result = CliRunner().invoke(main, ["diff", "HEAD", str(corpus)])
    assert ("7/10 → 4/10" in result.output, work) == (True, ["read e01"])


def test_a_server_shows_an_edit_and_its_undoing_as_cold_builds_would(corpus, tmp_path, work):
    def by_server(corpus, out):
        config = load_config(str(corpus.parent / "mkdocs.yml"), site_dir=str(out))
        config.plugins.on_startup(command="serve", dirty=False)
        build(config)

    by_server(corpus, site := tmp_path / "site")
    first = tree(site)
    work.clear()
    write_files(corpus, {"easy/e01-x/v1/grade.md": worksheet((0, 0, 3, 1))})
    by_server(corpus, site)
    assert work == ["read e01", "render e01"]
    assert differing(tree(site), cold(corpus, by_server)) == []
    write_files(corpus, {"easy/e01-x/v1/grade.md": worksheet((1, 2, 3, 1))})
    by_server(corpus, site)
    assert differing(tree(site), first) == []
