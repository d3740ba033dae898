import random
import subprocess
import sys

import pytest
import yaml

from rubricary.live import expectations, fields

SOUND = "- id: first\n  kind: dns\n  name: a.test\n"
HSTS = "id: p\n  kind: hsts\n  url: https://a.test\n  "


@pytest.mark.parametrize(
    ("probe", "line", "words"),
    [
        ("kind: dns", 4, "`id`"),
        ("just text", 4, "key: value"),
        ("id: p\n  kind: hts", 5, "Did you mean `hsts`?"),
        ("id: ../p\n  kind: dns\n  name: a.test", 4, "must be plain"),
        ("id: FIRST\n  kind: dns\n  name: a.test", 4, "Two probes"),
        ("id: p\n  kind: hsts", 4, "`url` must be"),
        ("id: p\n  kind: hsts\n  url: a.test", 6, "https://"),
        ("id: p\n  kind: hsts\n  url: https://u:pw@a.test", 6, "no user name"),
        ("id: p\n  kind: tls\n  host: https://a.test", 6, "bare host name"),
        ("id: p\n  kind: tls\n  host: a.test\n  port: 70000", 7, "65535"),
        ("id: p\n  kind: asn\n  address: 192.0.2", 6, "IP address"),
        ("id: p\n  kind: asn\n  from: p", 6, "above this one"),
        ("id: p\n  kind: asn\n  from: first\n  from_field: record", 7, "Did you mean `records`?"),
        ("id: p\n  kind: asn\n  from: first\n  address: 192.0.2.1", 7, "left out"),
        ("id: p\n  kind: rfc\n  number: 1\n  quote: …", 7, "some words"),
        ("id: p\n  kind: json\n  url: https://a.test\n  path: a[b", 7, "a path such as"),
        ("id: p\n  kind: tool\n  server: https://a.test\n  operation: x\n  from: first", 4, "`into`"),
        (HSTS + "expects: {}", 7, "Did you mean `expect`?"),
        (HSTS + "key: TOKEN", 7, "not a known key"),
        (HSTS + "url: https://b.test", 7, "twice"),
        (HSTS + "expect:\n    maxage: 1", 8, "Did you mean `max_age`?"),
        (HSTS + "expect: {max_age: 1, max-age: 2}", 7, "twice"),
        (HSTS + "expect: {max_age: a year}", 7, "not a number"),
        (HSTS + "expect: {max_age: 31,536,000}", 7, "observes no"),
        (HSTS + "expect: {preload: maybe}", 7, "true or false"),
        (HSTS + "expect: {max_age: {atleast: 1}}", 7, "Did you mean `at_least`?"),
        (HSTS + "expect: {header: {within: 10.0.0.1/8}}", 7, "address range"),
        (HSTS + "rotates: [age]", 7, "observes no `age`"),
    ],
)
def test_a_faulty_probe_is_named_by_line_and_spares_the_rest(bench, probe, line, words):
    bench.write(f"{SOUND}- {probe}\n")
    states, (problem, *_) = bench.read()
    assert [state.id for state in states] == ["first"]
    assert (problem.code, problem.path, problem.line) == ("bad-probe", "hard/h10-live/probes.yml", line)
    assert words in problem.advice


@pytest.mark.parametrize(
    "text", ["- [", "id: p", "- &a {id: p, kind: json, expect: {value: *a}}", b"\0\1\2binary\0\0x"]
)
def test_a_faulty_file_is_an_error(bench, text):
    bench.write(text)
    assert (bench.refresh().exit_code, bench.states()) == (1, {})


def test_a_probe_that_never_ran_shows_what_is_expected(bench):
    bench.write(f"# Windows\n{SOUND}  Expect: {{records: {{within: [192.0.2.0/24, '::/0']}}}}\n".encode("utf-16"))
    probe = bench.state()
    assert (probe.status, probe.observed, probe.at) == ("never_run", None, None)
    assert (probe.rows[0].live, probe.rows[0].expected) == ("", "within 192.0.2.0/24 or ::/0")


def test_no_mangled_file_raises(bench):
    text = f"{SOUND}- {HSTS}expect: {{max_age: [1]}}\n- {{id: t, kind: tool, server: 'http://a', operation: x, "
    text += "from: first, into: a, arguments: {b: [1, {c: d}]}, expect: {value: {equals: {a: b}}}}"
    pieces = ["[", "]", "{", "}", ":", ": ", "\n", "- ", "? ", "''", "&a ", "*a", "~", ",", "[]", "{}", "é", ""]
    choose = random.Random(6)
    for _ in range(400):
        at = choose.randrange(len(text))
        bench.write(text[:at] + choose.choice(pieces) + text[at + choose.randrange(8) :])
        states, problems = bench.read()
        assert states or problems


def test_reading_probes_loads_no_network_library(bench):
    bench.write(SOUND)
    code = (
        "import sys, pathlib; from rubricary.live.state import *;"
        "assert read_probes(pathlib.Path(sys.argv[1]), 'hard/h10-live', Settings())[0];"
        "assert not {'httpx', 'dns', 'cryptography', 'asyncio', 'ssl'} & sys.modules.keys()"
    )
    assert subprocess.run([sys.executable, "-c", code, bench.root], check=False).returncode == 0


@pytest.mark.parametrize(
    ("field", "expected", "good", "bad"),
    [
        (fields.NUMBER, "010", 10, 8),
        (fields.NUMBER, "0", 0, None),
        (fields.NUMBER, "null", None, 0),
        (fields.NUMBER, "{at_least: 5, at_most: 6}", 6, 7),
        (fields.FLAG, "no", False, None),
        (fields.AS_NUMBER, "AS64500", [64500], [64500, 64501]),
        (fields.AS_NUMBER, "{one_of: [1, 2]}", [2], []),
        (fields.HOST, "[B.test., '2001:DB8:0::1']", ["2001:db8::1", "b.test"], ["b.test"]),
        (fields.HOST, "[a.test]", ["a.test"], ["a.test", "b.test"]),
        (fields.HOST, "{includes: a.test}", ["a.test", "b.test"], ["aa.test"]),
        (fields.HOST, "{within: 192.0.2.0/24}", ["192.0.2.1"], ["192.0.2.1", "::1"]),
        (fields.HOST, "{within: 192.0.2.0/24}", ["192.0.2.1"], []),
        (fields.NETWORK, "{within: 192.0.2.0/24}", ["192.0.2.0/25"], ["192.0.2.0/23"]),
        (fields.TEXT, "{like: '[A]?c*'}", "[a]bcd", "abcd"),
        (fields.TEXT, "{like: '*'}", "x", None),
        (fields.TEXT, "Case", "Case", "case"),
        (fields.TIME, "Dec 4 23:29:33 2026 GMT", "2026-12-04T23:29:33Z", "2026-12-04T23:29:34Z"),
        (fields.TIME, "2026-12-04", "2026-12-04T23:29:33Z", "2026-12-05T00:00:00Z"),
        (fields.X509_NAME, r"OU=T1,O=Example\, Inc.", "O = Example, Inc., OU = T1", "O = Example, OU = T1"),
        (fields.X509_NAME, 'O = "Example, Inc.", OU = T1', "O = Example, Inc., OU = T1", "O = Example, Inc."),
        (fields.DATA, "1.10", 1.1, "1.1"),
        (fields.DATA, "true", True, 1),
        (fields.DATA, "{equals: {a: [1]}}", {"a": [1]}, {"a": [1], "b": 2}),
    ],
)
def test_expectations(field, expected, good, bad):
    def frozen(value):
        if isinstance(value, dict):
            return {key: frozen(item) for key, item in value.items()}
        return tuple(map(frozen, value)) if isinstance(value, list) else value

    wanted = frozen(yaml.load(expected, yaml.BaseLoader))
    assert list(expectations.faults(wanted, field)) == []
    assert expectations.holds(wanted, good, field)
    assert not expectations.holds(wanted, bad, field)


def test_a_second_spelling_of_the_file_is_reported(bench):
    bench.write(SOUND)
    (bench.folder / "Probes.yaml").write_text(SOUND.replace("first", "other"))
    (state,), (problem,) = bench.read()
    assert (state.id, problem.code) == ("first", "duplicate-file")
