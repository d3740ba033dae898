"""The shipped probes, run against local servers that say what the graders recorded."""

import ipaddress
from datetime import UTC, datetime

import pytest
from live.servers import hsts, reply
from support import REPOSITORY

from rubricary.live.state import read_probes
from rubricary.model.settings import Settings

CORPUS = REPOSITORY / "corpus"
V4 = ["104.16.132.229", "104.16.133.229"]
V6 = ["2606:4700::6810:84e5", "2606:4700::6810:85e5"]
REGISTRY = """\
Address Block,Name,RFC,Allocation Date,Termination Date,Source,Destination,Forwardable,Globally Reachable
198.51.100.0/24,Documentation (TEST-NET-2),[RFC5737],2010-01,N/A,False,False,False,False
203.0.113.0/24,Documentation (TEST-NET-3),[RFC5737],2010-01,N/A,False,False,False,False
"""
RFC_1035 = """\
Request for Comments: 1035

1. STATUS OF THIS MEMO

2.3.4. Size limits

labels          63 octets or less

names           255 octets or less

3.1. Name space definitions

high order two bits of every length octet must be zero, and the
remaining six bits of the length field limit the label to 63 octets or
less.

To simplify implementations, the total length of a domain name (i.e.,
label octets and label length octets) is restricted to 255 octets or
less.
"""


def shipped(task):
    (file,) = CORPUS.glob(f"*/{task}-*/probes.yml")
    return file.read_text(encoding="utf-8")


def cymru(address, zone, prefix):
    digits = ipaddress.ip_address(address).reverse_pointer.rsplit(".", 2)[0]
    return f'{digits}.{zone}.asn.cymru.com. TXT "13335 | {prefix} | US | arin | 2014-03-28"'


@pytest.fixture
def h10(bench, web, name_server, authority):
    """h10's probes with the test servers' ports, and the services that send every name to those servers."""
    zone = [
        *(f"cloudflare.com. A {address}" for address in V4),
        *(f"cloudflare.com. AAAA {address}" for address in V6),
        *(cymru(address, "origin", "104.16.128.0/20") for address in V4),
        *(cymru(address, "origin6", "2606:4700::/44") for address in V6),
        'AS13335.asn.cymru.com. TXT "13335 | US | arin | 2010-07-14 | CLOUDFLARENET - Cloudflare, Inc., US"',
    ]
    expiry = datetime(2036, 12, 4, 23, 29, 33, tzinfo=UTC)
    certificate = authority.issue_cert("apex.test", "www.apex.test", common_name="cloudflare.com", not_after=expiry)
    www = web({"/": hsts("max-age=31536000; includeSubDomains")}, certificate)
    www_url = f"https://www.apex.test:{www.port}"
    apex = web({"/": hsts("max-age=15780000; includeSubDomains", 301, Location=www_url)}, certificate)
    api = web({"/status?domain=cloudflare.com": reply({"status": "preloaded", "preloadedDomain": "cloudflare.com"})})
    for version, block, handle, members in (
        (4, "104.0.0.0/8", "NET-104-16-0-0-1", V4),
        (6, "2600::/12", "NET6-2606-4700-1", V6),
    ):
        api.routes[f"/ipv{version}.json"] = reply({"services": [[[block], [f"{api.url}/registry/"]]]})
        network = reply({"objectClassName": "ip network", "handle": handle, "name": "CLOUDFLARENET"})
        api.routes |= {f"/registry/ip/{address}": network for address in members}
    probes = (
        shipped("h10")
        .replace("https://www.cloudflare.com", www_url)
        .replace("https://cloudflare.com", f"https://apex.test:{apex.port}")
        .replace("host: cloudflare.com\n  port: 443", f"host: apex.test\n  port: {apex.port}")
    )
    return probes, {
        "dns": name_server("\n".join(zone)).address,
        "resolver": name_server("apex.test. A 127.0.0.1\nwww.apex.test. A 127.0.0.1").address,
        "rdap": api.url,
        "hsts_preload": f"{api.url}/status",
    }


def test_h10s_table_is_replayed_and_the_rubrics_guess_is_drift(bench, h10, authority):
    probes, services = h10
    guess = "{max_age: 31536000, include_subdomains: true, preload: true}"
    for max_age in (15780000, 31536000):
        probes = probes.replace(f"{{max_age: {max_age}, include_subdomains: true, preload: false}}", guess)
    bench.write(probes, **services)
    rubric = (bench.folder / "rubric.md").read_bytes()

    done = bench.refresh("--ca-file", authority.file, "--strict")

    states = bench.states()
    assert done.exit_code == 1
    assert "max_age: 15780000  (expected 31536000)" in done.stdout
    assert "8 matching, 2 drifted" in done.stderr
    assert [name for name, probe in states.items() if probe.status != "match"] == ["hsts-apex", "hsts-www"]
    assert (states["a"].observed["records"], states["aaaa"].observed["records"]) == (V4, V6)
    owner = ["CLOUDFLARENET - Cloudflare, Inc., US"]
    assert states["asn-v4"].observed == {"number": [13335], "prefix": ["104.16.128.0/20"], "owner": owner}
    assert states["asn-v6"].observed == {"number": [13335], "prefix": ["2606:4700::/44"], "owner": owner}
    assert states["rdap-v4"].observed["handle"] == ["NET-104-16-0-0-1"]
    assert states["rdap-v6"].observed["handle"] == ["NET6-2606-4700-1"]
    assert states["certificate"].observed["expiry"] == "2036-12-04T23:29:33Z"
    assert states["certificate"].observed["subject"].endswith("CN = cloudflare.com")
    assert [(row.field, row.live, row.expected, row.verdict) for row in states["hsts-apex"].rows] == [
        ("max_age", "15780000", "31536000", "drift"),
        ("include_subdomains", "true", "true", "match"),
        ("preload", "false", "true", "drift"),
        ("header", "max-age=15780000; includeSubDomains", "", "unjudged"),
        ("status", "301", "", "unjudged"),
    ]
    assert [row.field for row in states["hsts-www"].rows if row.verdict == "drift"] == ["preload"]
    assert states["preload-list"].observed == {"status": "preloaded", "listed": True, "listed_as": "cloudflare.com"}
    assert [problem.code for problem in bench.read()[1]] == ["truth-drift"] * 2
    assert (bench.folder / "rubric.md").read_bytes() == rubric


def test_h10_as_shipped_matches_the_graders_correction(bench, h10, authority):
    bench.write(h10[0], **h10[1])
    assert bench.refresh("--ca-file", authority.file, "--strict").exit_code == 0
    assert {probe.status for probe in bench.states().values()} == {"match"}


@pytest.mark.parametrize("task", ["m02", "m09"])
def test_shipped_probes_match_and_fetch_their_document_once(bench, web, task):
    server = web({"/v4.csv": reply(REGISTRY), "/rfc1035.txt": reply(RFC_1035)})
    bench.write(shipped(task), special_purpose_v4=f"{server.url}/v4.csv", rfc=server.url)
    bench.refresh()
    assert {probe.status for probe in bench.states().values()} == {"match"}
    assert len(server.seen) == 1


@pytest.mark.parametrize("file", sorted(CORPUS.glob("*/*/probes.yml")), ids=lambda file: file.parent.name)
def test_every_shipped_probe_file_is_sound(file):
    probes, problems = read_probes(CORPUS, file.parent.relative_to(CORPUS).as_posix(), Settings())
    assert probes
    assert [problem for problem in problems if problem.code != "truth-drift"] == []
