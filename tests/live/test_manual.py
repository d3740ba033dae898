import re
import shlex

import pytest
import yaml
from support import REPOSITORY

from rubricary.cli.refresh import command
from rubricary.live.expectations import TESTS
from rubricary.live.kinds.table import KINDS
from rubricary.live.services import SERVICES, service_faults

PAGE = (REPOSITORY / "docs/live-ground-truth.md").read_text(encoding="utf-8")
*PROBE_FILES, SETTINGS = re.findall(r"```yaml\n(.*?)```", PAGE, re.DOTALL)


@pytest.mark.parametrize("text", PROBE_FILES, ids=range(len(PROBE_FILES)))
def test_the_example_probes_are_sound(bench, text):
    bench.write(text)
    states, problems = bench.read()
    assert (len(states), problems) == (text.count("- id:"), [])


@pytest.mark.parametrize("name", KINDS)
def test_each_kind_is_listed_with_its_keys_and_fields(name):
    (row,) = re.findall(rf"^\| `{name}` \|.*", PAGE, re.MULTILINE)
    words = (*KINDS[name].__struct_fields__, *getattr(KINDS[name], "FIELDS", ()))
    assert [word for word in words if f"`{word}`" not in row] == []


def test_each_test_and_service_is_listed():
    services = yaml.safe_load(SETTINGS)["live"]["services"]
    assert services == {name: service.default or "192.0.2.53:53" for name, service in SERVICES.items()}
    assert list(service_faults(services)) == []
    assert [name for name in TESTS if f"{name}:" not in PAGE] == []


def test_the_commands_parse(tmp_path, monkeypatch):
    """They are not run, since their probes name public hosts."""
    monkeypatch.chdir(tmp_path)
    (tmp_path / "company.pem").touch()
    lines = re.findall(r"^rubricary refresh (.*)", PAGE, re.MULTILINE)
    assert [command.make_context("refresh", shlex.split(line)).params["root"].name for line in lines] == ["corpus"] * 3
