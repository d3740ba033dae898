"""The recorder, run as a whole process against a chat server on loopback."""

import json
import re
import shlex
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from recording import toolbox
from support import REPOSITORY, RUBRIC, run, write_files

SUBNET = {"name": "subnet_calc", "arguments": '{"cidr": "10.0.0.9/28"}'}
SMOLLM2_CALL = '<tool_call>[{"name": "subnet_calc", "arguments": {"cidr": "10.0.0.9/28"}}]</tool_call>'
RECORDED = sorted((REPOSITORY / "corpus").rglob("result.json"))


def says(text):
    return {"choices": [{"message": {"role": "assistant", "content": text}, "finish_reason": "stop"}]}


def calls(*functions):
    listed = [{"id": f"c{n}", "type": "function", "function": function} for n, function in enumerate(functions)]
    return {"choices": [{"message": {"role": "assistant", "content": None, "tool_calls": listed}}]}


class Chat(BaseHTTPRequestHandler):
    """Sends the server's `replies` in turn, and then errors."""

    def do_POST(self):
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests.append(request | {"path": self.path, "key": self.headers["Authorization"]})
        self.send_response(200 if self.server.replies else 503)
        self.end_headers()
        self.wfile.write(json.dumps(self.server.replies.pop(0) if self.server.replies else "overloaded").encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server():
    with HTTPServer(("127.0.0.1", 0), Chat) as chat:
        chat.replies, chat.requests, chat.url = [], [], f"http://127.0.0.1:{chat.server_port}/v1"
        threading.Thread(target=chat.serve_forever, args=(0.01,), daemon=True).start()
        yield chat
        chat.shutdown()


@pytest.fixture
def corpus(tmp_path):
    return write_files(tmp_path / "corpus", {"e01/rubric.md": RUBRIC, "e01/prompt.md": "\ufeffHosts in a /28?\r\n"})


def recorder(corpus, *arguments, key=""):
    env = {"PYTHONPATH": str(REPOSITORY / "scripts"), "NO_PROXY": "127.0.0.1", "RECORD_API_KEY": key}
    return run(*arguments, module="record_round", cwd=corpus.parent, env=env)


def record(server, corpus, *options, name="v1", key=""):
    return recorder(corpus, name, "--url", server.url, "--model", "tiny", *options, key=key)


def saved(corpus, task="e01"):
    return json.loads((corpus / task / "v1" / "result.json").read_bytes())


def test_a_call_is_run_and_rubricary_reads_the_transcript(server, corpus):
    server.replies += [calls(SUBNET), says("14 hosts.")]
    assert record(server, corpus, key="open-sesame").returncode == 0
    first, second = server.requests
    assert (first["path"], first["key"], first["temperature"]) == ("/v1/chat/completions", "Bearer open-sesame", 0)
    assert first["messages"][1] == {"role": "user", "content": "Hosts in a /28?"}
    assert json.loads(second["messages"][-1]["content"])["usable_hosts"] == 14
    assert "open-sesame" not in json.dumps(saved(corpus))
    trail = json.loads(run("trail", corpus / "e01/v1/result.json", "--format", "json").stdout)
    assert ([call["name"] for call in trail["calls"]], trail["final_text"]) == (["subnet_calc"], "14 hosts.")


def test_an_interrupted_round_resumes_and_records_nothing_twice(server, corpus):
    write_files(corpus, {"e02/rubric.md": RUBRIC, "e02/prompt.md": "Second?"})
    server.replies.append(says("First."))
    stopped = record(server, corpus)
    assert stopped.returncode == 1
    assert "503" in stopped.stderr
    assert not (corpus / "e02/v1").exists()
    server.replies.append(says("Second."))
    assert record(server, corpus).returncode == 0
    assert [saved(corpus, task)["messages"][-1]["content"] for task in ("e01", "e02")] == ["First.", "Second."]


def test_a_round_cannot_mix_settings(server, corpus):
    server.replies.append(says("14."))
    record(server, corpus)
    assert "differs in settings" in record(server, corpus, "--system-prompt", "Guess.").stderr


def test_a_transcript_from_elsewhere_is_left_alone(server, corpus):
    write_files(corpus, {"e01/v1/result.txt": "Pasted."})
    assert record(server, corpus).returncode == 0
    assert server.requests == []


@pytest.mark.parametrize(("turns", "replies"), [("6", 2), ("1", 1)])
def test_a_model_that_repeats_or_runs_out_of_turns_is_asked_without_tools(server, corpus, turns, replies):
    server.replies += [calls(SUBNET)] * replies + [says("14.")]
    record(server, corpus, "--max-turns", turns)
    assert ["tools" in request for request in server.requests] == [True] * replies + [False]
    assert [message["role"] for message in saved(corpus)["messages"]].count("tool") == replies


def test_only_the_listed_tools_are_offered_and_run(server, corpus):
    write_files(corpus, {"e01/tools.txt": "calculate\r\n".encode("utf-16")})
    server.replies += [calls(SUBNET), says("No idea.")]
    record(server, corpus)
    assert [tool["function"]["name"] for tool in server.requests[0]["tools"]] == ["calculate"]
    assert "no tool named" in saved(corpus)["messages"][3]["content"]


def test_smollm2_calls_travel_as_text_and_the_raw_replies_are_kept(server, corpus):
    replies = [SMOLLM2_CALL, SMOLLM2_CALL, "14."]
    server.replies += map(says, replies)
    record(server, corpus, "--tool-format", "smollm2")
    first, second, last = (request["messages"] for request in server.requests)
    assert "<tools>" in first[0]["content"]
    assert second[2] == {"role": "assistant", "content": SMOLLM2_CALL}
    assert last[1]["content"].count('"usable_hosts": 14') == 1
    assert saved(corpus)["messages"][2]["tool_calls"][0]["function"] == SUBNET
    assert [reply["message"]["content"] for reply in saved(corpus)["raw_replies"]] == replies


@pytest.mark.parametrize("reply", ["<tool_call>[]</tool_call>", '<tool_call>[{"name": ', "<tool_call>[1]</tool_call>"])
def test_a_smollm2_block_without_a_call_stays_text(server, corpus, reply):
    server.replies += [says(reply), says("14.")]
    record(server, corpus, "--tool-format", "smollm2")
    assert [message["content"] for message in saved(corpus)["messages"][2:]] == [reply, "14."]


@pytest.mark.parametrize("reply", [{}, [], {"choices": []}, {"choices": [{"message": {"tool_calls": [{}]}}]}])
def test_a_reply_that_is_no_completion_saves_nothing(server, corpus, reply):
    server.replies.append(reply)
    assert "sent no chat completion" in record(server, corpus).stderr
    assert not (corpus / "e01/v1").exists()


@pytest.mark.parametrize(
    ("files", "name", "message"),
    [
        ({}, "../v1", "cannot name a round"),
        ({"e01/tools.txt": "subnet"}, "v1", "names 'subnet'"),
        ({"e01/prompt.md": " \n"}, "v1", "is empty"),
        ({"e01/v1/result.json": "{"}, "v1", "not JSON"),
    ],
)
def test_bad_input_is_refused_before_any_request(server, corpus, files, name, message):
    done = record(server, write_files(corpus, files), name=name)
    assert (done.returncode, server.requests) == (1, [])
    assert message in done.stderr


@pytest.mark.parametrize(
    ("name", "arguments", "expected"),
    [
        ("subnet_calc", {"cidr": "10.20.30.77/27"}, '"usable_hosts": 30'),
        ("subnet_calc", {"cidr": "10.0.0.0/31"}, '"usable_hosts": 2'),
        ("convert_units", {"value": "500", "from_unit": "GB", "to_unit": "GiB"}, "465.6613"),
        ("calculate", {"expression": "2 * 2**40 * 8 / 400e6"}, "43980.4651"),
        ("convert_time", {"time": "2027-03-16 09:00", "from_zone": "America/New_York", "to_zone": "UTC"}, "13:00"),
        ("date_add", {"start": "2027-12-15", "amount": 90, "unit": "days"}, "Tuesday 2028-03-14"),
        ("date_add", {"start": "2027-03-27 22:00", "amount": 733, "unit": "minutes", "zone": "CET"}, "11:13 CEST"),
        ("cron_next", {"expression": "0 6 13 * 5", "after": "2027-01-02 00:00"}, "Wednesday 2027-01-13"),
        ("version_match", {"specifier": "~=1.4.2", "versions": ["1.4.10", "1.5.0"]}, 'true, "1.5.0": false'),
        ("lookup_rfc", {"number": 1035}, "63 octets"),
        ("dns_lookup", {"name": "Cloudflare.com.", "record_type": "AAAA"}, "2606:4700::6810:85e5"),
        ("lookup_ip_or_asn", {"query": "198.51.100.7"}, "TEST-NET-2"),
        ("lookup_ip_or_asn", {"query": "as13335"}, "CLOUDFLARENET"),
        ("inspect_tls", {"host": "cloudflare.com:443"}, "WE1"),
        ("http_headers", {"url": "https://cloudflare.com/"}, "max-age=15780000"),
    ],
)
def test_tools_give_the_ground_truth(name, arguments, expected):
    assert expected in toolbox.run(name, json.dumps(arguments))


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("subnet_calc", "{"),
        ("subnet_calc", "[]"),
        ("subnet_calc", '{"cidr": 5}'),
        ("subnet_calc", '{"network": "10.0.0.0/8"}'),
        ("calculate", '{"expression": "open(1)"}'),
        ("calculate", '{"expression": "9**9**9"}'),
        ("calculate", '{"expression": "(-1)**0.5"}'),
        ("calculate", '{"expression": "1/0"}'),
        ("convert_time", '{"time": "2027-01-01", "from_zone": "Europe", "to_zone": "UTC"}'),
        ("cron_next", '{"expression": "often", "after": "2027-01-01"}'),
        ("lookup_rfc", '{"number": 1}'),
    ],
)
def test_a_bad_call_gets_an_error_as_its_result(name, arguments):
    assert list(json.loads(toolbox.run(name, arguments))) == ["error"]


@pytest.mark.parametrize("path", RECORDED, ids=lambda path: "/".join(path.parts[-3:-1]))
def test_our_transcripts_match_their_prompts_and_the_tools(path):
    transcript = json.loads(path.read_bytes())
    messages = transcript["messages"]
    offered = (path.parents[1] / "tools.txt").read_text(encoding="utf-8").split()
    assert messages[1]["content"] == (path.parents[1] / "prompt.md").read_text(encoding="utf-8").strip()
    assert transcript["tools"] == toolbox.definitions(offered)
    assert messages[-1] == transcript["raw_replies"][-1]["message"]
    made = [call["function"] for message in messages for call in message.get("tool_calls", ())]
    results = [json.loads(message["content"]) for message in messages if message["role"] == "tool"]
    for function, result in zip(made, results, strict=True):
        again = json.loads(toolbox.run(function["name"], function["arguments"], offered))
        # An error's wording depends on the version of Python.
        assert "error" in again if "error" in result else again == result


def test_the_manuals_commands_record_a_round(server, corpus):
    page = (REPOSITORY / "docs/recording.md").read_text(encoding="utf-8").replace("\\\n", "")
    commands = re.findall(r"^python scripts/record_round\.py (.+)$", page, re.MULTILINE)
    assert commands
    for command in commands:
        server.replies.append(says("14."))
        done = recorder(corpus, *shlex.split(command), "--url", server.url)
        assert done.returncode == 0, done.stderr
    assert len(list(corpus.rglob("result.json"))) == len(commands)
