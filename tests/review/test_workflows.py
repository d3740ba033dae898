import shutil
import subprocess

import pytest
import yaml
from support import REPOSITORY

TEMPLATES = sorted((REPOSITORY / "src/rubricary/writing/workflows").glob("*.yml"))
OURS = REPOSITORY / ".github/workflows"


@pytest.mark.parametrize("template", TEMPLATES, ids=lambda path: path.name)
def test_this_repository_uses_the_workflows_that_init_writes(template):
    assert (OURS / template.name).read_text("utf-8") == template.read_text("utf-8").replace("__CORPUS__", "corpus")


@pytest.mark.parametrize("path", sorted(OURS.glob("*.yml")), ids=lambda path: path.name)
def test_permissions_are_per_job_and_no_expression_reaches_a_shell(path):
    workflow = yaml.load(path.read_text("utf-8"), Loader=yaml.BaseLoader)
    assert workflow["permissions"] == {}
    for job in workflow["jobs"].values():
        assert not any("${{" in step.get("run", "") for step in job["steps"])
        runs_the_checkout = any("checkout" in step.get("uses", "") for step in job["steps"])
        if runs_the_checkout and "pull_request" in workflow["on"]:
            assert job["permissions"] == {"contents": "read"}


@pytest.mark.skipif(not shutil.which("actionlint"), reason="actionlint is not installed")
def test_actionlint_finds_nothing():
    done = subprocess.run(["actionlint", *OURS.glob("*.yml")], capture_output=True, text=True, check=False)
    assert (done.returncode, done.stdout) == (0, "")
