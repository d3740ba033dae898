import html
import json

import msgspec
import pytest
from chats import ANSWER, FORMATS, openai, read

from rubricary.model.settings import Redact


def everything(transcript):
    """All that a reader could get from the published values, by decoding them as often as need be."""
    text = msgspec.json.encode(transcript).decode()
    for _ in range(3):
        text = html.unescape(text)
    return text.lower()


@pytest.mark.parametrize("name", FORMATS)
def test_a_secret_is_masked_under_every_escape(name):
    secret = "zoë&<k9>'x"
    calls = [("log_in", {"password": secret}, json.dumps({"echo": secret, "kept": "192.0.2.7"}))]
    saved = FORMATS[name](calls, f"It is {secret}.")
    transcript, problems = read(saved, redact=Redact(patterns=(secret,)))
    assert "k9" not in everything(transcript)
    assert "192.0.2.7" in transcript.calls[0].result
    assert (transcript.final_text, problems) == ("It is █████.", [])
    assert transcript.text.count("\n") == saved.count("\n")


@pytest.mark.parametrize("spelling", ["sk-ab\\u0063k9", "sk-&#97;bck9", "sk%2Dabck9", "sk-\\u001b[1mabck9"])
def test_a_partly_escaped_secret_is_masked_whole(spelling):
    transcript, _ = read(openai([("a", {}, f"key {spelling} end")]), redact=Redact(patterns=(r"sk-\w+",)))
    assert "k9" not in everything(transcript)
    assert transcript.calls[0].result == "key █████ end"


@pytest.mark.parametrize("name", FORMATS)
def test_a_greedy_pattern_loses_no_call(name):
    saved = FORMATS[name]([("a_b", {}, "token: k9"), ("c_d", {}, "fine")], ANSWER)
    transcript, problems = read(saved, redact=Redact(patterns=("token: .*",)))
    assert "k9" not in everything(transcript)
    assert (len(transcript.calls), transcript.calls_known, problems) == (2, True, [])


@pytest.mark.parametrize("pattern", ["(?<=^USER: )k9", "^USER: k9"])
def test_a_pattern_that_leans_on_the_files_own_syntax(pattern):
    transcript, _ = read("USER: k9\nASSISTANT: Hm.\nUSER: Well?\nASSISTANT: No.", redact=Redact(patterns=(pattern,)))
    assert "k9" not in everything(transcript)


def test_a_pattern_that_matches_a_role_keeps_the_conversation():
    transcript, _ = read(openai(), redact=Redact(patterns=("user",)))
    assert (transcript.entries[0].role, transcript.final_text) == ("user", ANSWER)
