"""`rubricary build` and `serve`: what they refuse, and that every way of building gives the same bytes."""

import contextlib
import shutil
import socket
import subprocess
import sys
import time
import urllib.request

import pytest
from click.testing import CliRunner
from mkdocs.commands.build import build
from mkdocs.config import load_config
from site_support import EPOCH, tree
from support import TRANSCRIPT, run, task_files, worksheet, write_files

from rubricary.cli import main
from rubricary.mkdocs.standalone import build_site
from rubricary.workers import WORTHWHILE_ITEMS

CONFIG = "site_name: Tests\ntheme: {name: material}\nplugins: [search, rubricary]\n"
SHEET = "corpus/easy/e01-hosts/v1/grade.md"


@pytest.fixture
def project(tmp_path):
    write_files(
        tmp_path / "corpus",
        task_files(v1=worksheet(), v2=worksheet((0, 0, 3, 1))) | task_files("easy/e02-b", v1=worksheet()),
    )
    return write_files(tmp_path, {"mkdocs.yml": CONFIG, "docs/guide.md": "# Guide\n"})


@pytest.mark.parametrize("module", ["rubricary", "mkdocs"])
def test_a_failed_build_names_the_line_and_leaves_the_previous_site(project, module):
    assert run("build", "--strict", cwd=project, module=module).returncode == 0
    before = tree(project / "site")
    write_files(project, {SHEET: worksheet((4, 7, 3, 1))})
    done = run("build", "--strict", cwd=project, module=module)
    assert done.returncode == 1
    assert f"{SHEET}:4: error award-too-high" in done.stderr
    assert tree(project / "site") == before

    (project / "corpus").rename(project / "moved")
    done = run("build", cwd=project, module=module)
    assert done.returncode == (2 if module == "rubricary" else 1)
    assert done.stderr.count("rubric.md") == 1
    assert tree(project / "site") == before


def test_without_strict_the_rest_is_published_and_stale_pages_go(project):
    assert run("build", cwd=project).returncode == 0
    write_files(project, {SHEET: worksheet((4, 7, 3, 1)), "site/.nojekyll": "", "site/.rubricary-draft-killed/a": ""})
    (project / "corpus/easy/e02-b/rubric.md").unlink()
    assert run("build", cwd=project).returncode == 0
    assert sorted(path.name for path in project.glob("site/tasks/*/")) == ["e01"]
    assert sorted(path.name for path in project.glob("site/.*")) == [".nojekyll", ".rubricary"]


@pytest.mark.parametrize(
    ("out", "files", "reason"),
    [
        (".", {}, "holds the corpus"),
        ("corpus/easy", {}, "e01-hosts"),
        ("out", {"out/thesis.txt": "x", "out/index.html": "x"}, "thesis.txt"),
        ("out", {"out/.git/HEAD": "x"}, "git repository"),
        ("out", {"out": "x"}, "is a file"),
        ("out", {"out/.rubricary": "index.html\n", "out/index.html": "x", "out/notes.txt": "x"}, "holds notes.txt,"),
    ],
)
def test_a_folder_that_holds_anything_else_is_refused(project, out, files, reason):
    before = tree(write_files(project, files))
    done = CliRunner().invoke(main, ["build", str(project / "corpus"), "--out", str(project / out)])
    assert (done.exit_code, reason in done.stderr) == (2, True), done.stderr
    assert tree(project) == before


def test_mkdocs_will_not_empty_such_a_folder_either(project):
    write_files(project, {"site/thesis.txt": "x"})
    assert "thesis.txt" in run("build", cwd=project, module="mkdocs").stderr
    assert tree(project / "site") == {"thesis.txt": b"x"}


def test_nothing_is_published_while_the_redactions_are_in_doubt(project):
    write_files(project, {"corpus/corpus.yml": "redact: {paterns: [secret]}"})
    assert run("build", "--out", "a/b", cwd=project).returncode == 2
    assert not (project / "a").exists()


def test_the_same_input_gives_the_same_bytes(corpus, site, tmp_path):
    run(
        "build",
        corpus.name,
        "--out",
        tmp_path,
        cwd=corpus.parent,
        env=EPOCH | {"PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo"},
    )
    assert tree(tmp_path) == tree(site)


def test_a_parallel_build_gives_the_same_bytes(tmp_path):
    for number in range(WORTHWHILE_ITEMS):
        write_files(tmp_path / "corpus", task_files(f"easy/e{number}-x", v1=worksheet((number % 5, 2, 3, 1))))
    for jobs in "13":
        assert run("build", "--out", jobs, cwd=tmp_path, env=EPOCH | {"RUBRICARY_JOBS": jobs}).returncode == 0
    assert tree(tmp_path / "1") == tree(tmp_path / "3")


def test_a_rebuild_writes_only_what_changed_and_gives_the_same_bytes(project, monkeypatch):
    monkeypatch.setenv(*next(iter(EPOCH.items())))

    def config():
        return load_config(str(project / "mkdocs.yml"), site_dir=str(project / "warm"))

    config().plugins.on_startup(command="serve", dirty=False)
    build(config())
    rebuilds = {}
    edits = [
        {SHEET: worksheet((1, 2, 3, 1))},
        {"corpus/easy/e01-hosts/v1/result.txt": TRANSCRIPT.replace("How", "Now")},
        {"corpus/corpus.yml": "notice: Made up."},
        {f"corpus/{name}": text for name, text in task_files("easy/e03-c", v1=worksheet()).items()},
    ]
    for edit, leaves_e02 in zip(edits, (True, True, False, False), strict=True):
        other = project / "warm/tasks/e02/v1/index.html"
        written = other.stat().st_mtime_ns
        write_files(project, edit)
        build(config())
        assert (other.stat().st_mtime_ns == written) is leaves_e02
        rebuilds[shutil.copytree(project / "corpus", project / f"state-{len(rebuilds)}")] = tree(project / "warm")
    for corpus, warm in rebuilds.items():
        build_site(corpus, project / "cold", config_file=project / "mkdocs.yml")
        assert warm == tree(project / "cold")


def test_serve_shows_a_saved_worksheet(project):
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]

    def wait_for(text):
        for _ in range(600):
            time.sleep(0.1)
            with contextlib.suppress(OSError), urllib.request.urlopen(f"http://127.0.0.1:{port}/tasks/e01/v1/") as page:
                if text in page.read().decode():
                    return
        pytest.fail(f"The page never showed {text}.")

    command = [sys.executable, "-m", "rubricary", "serve", "--port", str(port)]
    with subprocess.Popen(command, cwd=project, stderr=subprocess.DEVNULL) as server:
        try:
            wait_for("v1: 10/10")
            write_files(project, {SHEET: worksheet((1, 2, 3, 1))})
            wait_for("v1: 7/10")
        finally:
            server.terminate()
