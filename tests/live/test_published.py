"""What a refresh records, as the export and the site show it."""

import json

from live.servers import hsts
from support import run


def exported(bench):
    return json.loads(run("export", bench.root).stdout)["tasks"][0]["probes"]


def test_only_a_refresh_asks_and_the_export_shows_its_answer(bench, web, authority, tmp_path):
    server = web({"/": hsts("max-age=15780000; includeSubDomains", 301)}, authority.issue_cert("127.0.0.1"))
    bench.write(f"- {{id: apex, kind: hsts, url: '{server.url}', expect: {{max_age: 31536000}}}}")
    assert exported(bench) == [{"id": "apex", "kind": "hsts", "status": "never_run", "observed": None, "at": None}]
    build = ("build", bench.root, "--out", tmp_path / "site")
    assert (run(*build).returncode, server.seen) == (0, [])

    assert run(*build, "--refresh", "--allow-private", "--ca-file", authority.file).returncode == 0

    (probe,) = exported(bench)
    assert (probe["status"], probe["observed"]["max_age"], probe["at"]) == ("drift", 15780000, bench.state().at)
    assert "15780000" in (tmp_path / "site/tasks/h10/index.html").read_text(encoding="utf-8")
    assert "probes.yml:1: warning truth-drift" in run("check", bench.root).stdout
    assert len(server.seen) == 1
