import json
import socket

import pytest
import trustme
from click.testing import CliRunner
from live.servers import NameServer, WebServer
from support import task_files, write_files

from rubricary.cli import main
from rubricary.live import pacing
from rubricary.live.state import read_probes
from rubricary.reading.settings import read_settings

FOLDER = "hard/h10-live"


@pytest.fixture(autouse=True)
def own_ports(monkeypatch):
    """The ports of this test's servers. Any other connection, or use of the system's resolver, is stopped and fails."""
    ports, strays = set(), []

    def fenced(real, position):
        def method(self, *arguments):
            target = arguments[position]
            if self.family in (socket.AF_INET, socket.AF_INET6):
                # A server answers from its own port, and asyncio on Windows connects to itself to wake up.
                is_ours = target[1] in ports or self.getsockname()[1] in ports or not hasattr(socket, "AF_UNIX")
                if target[0] != "127.0.0.1" or not is_ours:
                    strays.append(target)
                    raise PermissionError(target)
            return real(self, *arguments)

        return method

    def resolve(host, *arguments, real=socket.getaddrinfo, **options):
        if host not in ("127.0.0.1", b"127.0.0.1"):
            strays.append(host)
            raise socket.gaierror(host)
        return real(host, *arguments, **options)

    monkeypatch.setattr(socket.socket, "connect", fenced(socket.socket.connect, 0))
    monkeypatch.setattr(socket.socket, "sendto", fenced(socket.socket.sendto, -1))
    monkeypatch.setattr(socket, "getaddrinfo", resolve)
    monkeypatch.setattr(pacing, "FIRST_PAUSE", 0.001)
    yield ports
    assert not strays


@pytest.fixture
def start(own_ports, request):
    def started(server):
        own_ports.add(server.port)
        request.addfinalizer(server.stop)
        return server

    return started


@pytest.fixture
def web(start):
    return lambda routes, certificate=None: start(WebServer(routes, certificate))


@pytest.fixture
def name_server(start):
    return lambda zone: start(NameServer(zone))


@pytest.fixture
def authority(tmp_path):
    issuer = trustme.CA(organization_name="Test Trust, Inc.", organization_unit_name="T1")
    issuer.file = tmp_path / "ca.pem"
    issuer.cert_pem.write_to_path(issuer.file)
    return issuer


class Bench:
    """A corpus of one task, and the real command to refresh it."""

    def __init__(self, root):
        self.root = write_files(root, task_files(FOLDER))
        self.folder = root / FOLDER

    def write(self, probes, settings=None, **services):
        write_files(self.root, {f"{FOLDER}/probes.yml": probes})
        if settings or services:
            write_files(self.root, {"corpus.yml": settings or json.dumps({"live": {"services": services}})})

    def refresh(self, *options, private=True, env=None):
        arguments = ["refresh", str(self.root), *["--allow-private"] * private, *map(str, options)]
        return CliRunner().invoke(main, arguments, env=env, catch_exceptions=False)

    def read(self):
        settings = read_settings(self.root, "corpus.yml" * (self.root / "corpus.yml").exists()).settings
        return read_probes(self.root, FOLDER, settings)

    def states(self):
        return {probe.id: probe for probe in self.read()[0]}

    def state(self):
        (probe,) = self.read()[0]
        return probe

    def observe(self, keys, *options, **services):
        """Refresh one probe, given as the inside of a YAML flow mapping."""
        self.write(f"- {{id: p, {keys}}}", **services)
        done = self.refresh(*options)
        assert done.exit_code == 0, done.output
        return self.state()

    def record(self, probe_id="p"):
        return self.folder / "observations" / f"probe-{probe_id}.json"


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path / "corpus")


@pytest.fixture
def clock(monkeypatch):
    """Sets the time at which observations are recorded."""
    return lambda time: monkeypatch.setattr("rubricary.live.refresh._now", lambda: time)
