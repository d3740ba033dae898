import pytest
from chats import read
from support import SAMPLES, needs_samples

from rubricary.model.settings import LogPatterns, Transcripts


def calls_of(transcript):
    return [(call.name, call.arguments, call.result) for call in transcript.calls]


@pytest.mark.parametrize(
    "text",
    [
        "[1] USER\nq\n\n[2] CALL dns_lookup(a)\n[3] RESULT 14\n[4] ASSISTANT\nok",
        "USER: q\n\n[1] dns_lookup(a) -> 14\n\nASSISTANT: ok",
        "User: q\nAssistant: Let me see.\nTool call: dns_lookup(a)\nTool result: 14\nAssistant: ok",
        "Question: q\nThought: hm\nAction: dns_lookup\nAction Input: a\nObservation: 14\nFinal Answer: ok",
        "## User\nq\n\n## Tool call: dns_lookup\n```\na\n```\n\n## Tool result\n```\n14\n```\n\n## Assistant\nok",
        "### USER\nq\n\n### TOOL CALL\ndns_lookup(a)\n\n### TOOL RESULT\n14\n\n### ASSISTANT\nok",
        "**User:** q\n\n**Tool call:** `dns_lookup(a)`\n\n**Result:** 14\n\n**Assistant:** ok",
        "[user] q\n[tool_call] dns_lookup a\n[tool_result] 14\n[assistant] ok",
        "=== USER ===\nq\n=== CALL 1 ===\ndns_lookup(a)\n=== RESULT 1 ===\n14\n=== ANSWER ===\nok",
        "prompt: q\ncall: dns_lookup a\nresult: 14\nanswer: ok",
        "-> dns_lookup(a)\n<- 14\nANSWER: ok",
        "USER: q\nTOOL: dns_lookup(a)\nTOOL: 14\nASSISTANT: ok",
        "USER: q\nCALL #1: dns_lookup(a)\n  -> 14\nASSISTANT: ok",
        "USER: q\n1. CALL dns_lookup(a)\n2. RESULT 14\nASSISTANT: ok",
        'USER: q\nCALL {"name": "dns_lookup", "arguments": "a"}\nRESULT: 14\nAI: ok',
        "User: q\nTool: dns_lookup\nArguments: a\nOutput: 14\nAssistant: ok",
        "user> q\ncall> dns_lookup(a)\nresult> 14\nassistant> ok",
        "[10:00:01] user: q\n[10:00:02] call: dns_lookup(a)\n[10:00:03] result (dns_lookup): 14\n[10:00:04] ai (m): ok",
    ],
)
def test_the_usual_ways_to_write_a_log(text):
    transcript, problems = read(text)
    assert (calls_of(transcript), transcript.final_text, problems) == ([("dns_lookup", "a", "14")], "ok", [])


@pytest.mark.parametrize("user, assistant", [("USER", "ASSISTANT"), ("User", "Assistant")])
def test_words_in_a_result_or_an_answer_open_nothing(user, assistant):
    result = "2606:4700::1\nANSWER SECTION:\nAnswer: 192.0.2.1\nA: 192.0.2.2\nModel: X\nUser: root\nError: none"
    answer = (
        "Call your provider.\nResult: fine\nAnswer: yes\nAction: reboot\n[1] crontab(5)\n[2] User guide\n"
        f"```\n{user}: quoted\nCALL not_real(1)\n```\nf(x) -> int\nCALL refresh_stats();"
    )
    transcript, _ = read(f"{user}: q\nCALL dig_it(a)\nRESULT {result}\n{assistant}: {answer}")
    assert (calls_of(transcript), transcript.final_text) == ([("dig_it", "a", result)], answer)


def test_results_find_their_calls():
    transcript, _ = read(
        "CALL a_1()\nCALL b_1()\nRESULT one\nRESULT two\n"
        "CALL a_2()\nCALL b_2()\nRESULT b_2: four\nRESULT a_2: three\n"
        "CALL lost_call()\nCALL b_3()\nERROR: five\n"
    )
    assert [call.result for call in transcript.calls] == ["one", "two", "three", "four", None, "five"]
    assert [call.failed for call in transcript.calls] == [False] * 5 + [True]


def test_brackets_and_arrows_inside_arguments():
    transcript, _ = read("[1] run_sql(\"select f(x) -> ')'\") -> 301 -> 200")
    assert calls_of(transcript) == [("run_sql", "\"select f(x) -> ')'\"", "301 -> 200")]


@pytest.mark.parametrize(
    "text",
    [
        "model: wren-3b\nsystem prompt: baseline\n\n[1] USER\nq\n\n[2] ASSISTANT\nok",
        "model: wren-3b\nUSER: q\nASSISTANT: ok\n\n(turn ends, no tool calls)\n",
    ],
)
def test_a_log_can_show_that_there_was_no_call(text):
    transcript, _ = read(text)
    assert (transcript.calls_known, transcript.final_text, transcript.model) == (True, "ok", "wren-3b")


def test_patterns_for_another_shape():
    patterns = LogPatterns(user="ich:", call=r"@(?P<label>\d+) (?P<name>\w+)\|", result="= ", answer="es:")
    transcript, _ = read("ich: q\n@7 dns|a\n= 14\nRESULT 15\nes: ok", transcripts=Transcripts(patterns))
    assert (calls_of(transcript), transcript.final_text) == ([("dns", "a", "14\nRESULT 15")], "ok")
    assert transcript.calls[0].label == "7"
    assert read("ich: q\nes: ok", transcripts=Transcripts(patterns))[0].calls_known
    assert not read("### USER\nq\n\n### ASSISTANT\nok", transcripts=Transcripts(patterns))[0].calls_known


@needs_samples
def test_the_sample_logs():
    for file in SAMPLES.glob("set-*/**/result.txt"):
        text = file.read_text("utf-8")
        transcript, problems = read(text)
        written = [line for line in transcript.lines if line.startswith("[") and ("] CALL " in line or ") -> " in line)]
        assert (transcript.calls_known, len(transcript.calls), problems) == (True, len(written), []), file
        assert all(call.result and call.result in text for call in transcript.calls), file
        assert transcript.final_text in text, file


@pytest.mark.parametrize(
    "result", ["14", "(exit 0)", ">=3.8", "2606:4700::1", "record_type: A", "[1, 2]", "301: moved"]
)
def test_the_start_of_a_result_is_not_taken_for_decoration(result):
    assert read(f"CALL a_b()\nRESULT {result}\nASSISTANT: ok")[0].calls[0].result == result


@pytest.mark.parametrize("lines", ["CALL search a b\nRESULT 14", "Call: search a b\nOutput: 14"])
def test_a_tool_with_a_plain_name_and_no_brackets(lines):
    transcript, _ = read(f"User: q\n{lines}\nAssistant: ok")
    assert (calls_of(transcript), transcript.final_text) == ([("search", "a b", "14")], "ok")
