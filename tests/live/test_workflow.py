"""The scheduled workflow's own scripts, run in a real repository. Only `gh` is a stand-in."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml
from live.servers import in_turn, reply
from support import REPOSITORY, write_files

TEMPLATE = REPOSITORY / "src/rubricary/writing/workflows/refresh.yml"
GH = """\
#!/bin/sh
echo "$1 $2" >> "$RUNNER_TEMP/../gh.log"
case "$2" in
  list) if grep -q create "$RUNNER_TEMP/../gh.log"; then echo 7; fi ;;
esac
"""


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_the_workflow_passes_actionlint():
    done = subprocess.run(["actionlint", TEMPLATE], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="the workflow runs on Linux")
def test_a_second_week_adds_to_the_open_pull_request(bench, web, tmp_path):
    workflow = yaml.safe_load(TEMPLATE.read_text().replace("__CORPUS__", "corpus"))
    write_files(tmp_path, {"bin/gh": GH, "temp/output": ""})
    (tmp_path / "bin/gh").chmod(0o755)
    env = os.environ | workflow["env"]
    env |= {"RUNNER_TEMP": f"{tmp_path}/temp", "GITHUB_OUTPUT": f"{tmp_path}/temp/output"}
    env["PATH"] = f"{tmp_path}/bin:{Path(sys.executable).parent}:{env['PATH']}"

    def shell(script, folder=tmp_path):
        command = ["bash", "-eo", "pipefail", "-c", script]
        done = subprocess.run(command, cwd=folder, env=env, capture_output=True, text=True, check=False)
        assert done.returncode == 0, done.stderr
        return done.stdout

    bench.write(f"- {{id: p, kind: json, url: '{web({'/': in_turn(reply([1]), reply(['@all']))}).url}'}}")
    shell("git init -qb main && git add corpus && git -c user.name=T -c user.email=t@a.test commit -qm Start")
    for week in ("one", "two"):
        shell(f"git clone -q . {week}")
        for step in workflow["jobs"]["refresh"]["steps"]:
            if "name" in step:
                env["OPEN"] = (tmp_path / "temp/output").read_text().rpartition("=")[2].strip()
                shell(step["run"].replace("rubricary refresh", "rubricary refresh --allow-private"), tmp_path / week)

    calls = (tmp_path / "gh.log").read_text().splitlines()
    assert (calls.count("pr create"), calls.count("pr edit")) == (1, 1)
    assert "      value: @all  (baseline 1)\n" in (tmp_path / "temp/body.md").read_text()
    changed = shell("git diff --name-only main refresh-ground-truth")
    assert changed == "corpus/hard/h10-live/observations/probe-p.json\n"
