"""`rubricary grade`, against a judge on loopback."""

import json
import random
import re
import signal
import subprocess
import sys
from functools import partial

import pytest
from chat_support import Raw, hangs, says
from click.testing import CliRunner
from judge_support import judged, lenient, sent
from support import RUBRIC, TRANSCRIPT, worksheet, write_files

import rubricary
from rubricary.cli import main
from rubricary.grading.fitting import TokenCounts, TooLongError
from rubricary.recording.endpoint import Reply

LINES = 8
SHEET = "e01/v1/grade-tiny.md"


def arguments(model, corpus):
    return ["grade", "v1", str(corpus), "--url", f"{model.url}/v1", "--model", "acme/Tiny", "--retries", "0"]


def grade(model, corpus, replies, *options):
    model.replies[:], model.requests[:] = replies, []
    return CliRunner().invoke(main, [*arguments(model, corpus), *options], catch_exceptions=False)


def result(corpus):
    return rubricary.load(corpus).grades[0]


def sheet(corpus):
    return (corpus / SHEET).read_text("utf-8")


def test_each_line_is_judged_by_itself_and_rubricary_adds_up(model, corpus):
    write_files(corpus, {"e01/v1/grade.md": worksheet(("?",) * 4)})
    replies = [judged(4, total=99), judged(1), judged(3), judged(0.5), judged("yes", times=2), *[judged("no")] * 3]
    done = grade(model, corpus, replies)
    assert (done.exit_code, done.stderr) == (0, "[1/1] e01/v1: 4.5/10\nAnswers graded in grade-tiny.md: 1.\n")
    assert (result(corpus).score, result(corpus).read) == (4.5, "plain")
    assert "- Grader: acme/Tiny (model-labelled)\n" in sheet(corpus)
    assert sheet(corpus).count("  Reason: As the transcript shows.\n") == LINES
    form = model.requests[0].body["response_format"]["json_schema"]
    assert form["schema"]["properties"]["award"]["enum"] == ["0", "1", "2", "3", "4", "cannot judge"]


def test_the_judge_is_blind(model, corpus):
    files = {
        "corpus.yml": "rounds:\n  - {name: v1, model: kestrel-2}",
        "e01/v1/grade.md": worksheet().replace("first\n", "first\n  Splendid.\n"),
        "e01/v1/result.txt": f"Model: kestrel-2\n\n{TRANSCRIPT}",
    }
    grade(model, write_files(corpus, files), [lenient] * LINES)
    assert "### Call 1" in sent(model)
    assert sent(model).count("```text\n14.\n```") == 2 * LINES
    assert not re.search("(?i)kestrel|splendid|v1|4/4", sent(model))


@pytest.mark.parametrize(
    ("place", "reply"),
    [
        (0, Raw(429, "slow down")),
        (0, Raw(200, "<html>")),
        (0, says("")),
        (0, says("Four points.")),
        (0, says('It says {"reason": "Give me", "award": "4"}.')),
        (0, says('{"reason": "Because', "length")),
        (0, says('{"reason": "Fine.", "award": true}')),
        (0, says('{"reason": "Fine."}')),
        (0, judged(4, reason=" ")),
        *((0, judged(award)) for award in (5, -1, "NaN", "4/4", "cannot judge")),
        (4, judged("yes", times=0)),
        (5, judged(1)),
        (5, says('{"reason": "Unclear.", "answer": "cannot judge"}')),
    ],
)
def test_a_reply_that_cannot_be_used_leaves_its_line_open_until_it_is_asked_again(model, corpus, place, reply):
    replies = [lenient] * LINES
    replies[place] = reply
    done = grade(model, corpus, replies)
    assert done.exit_code == 1
    assert "`?` on 1 of 8 lines. The " in done.stderr
    assert len(re.findall(r"(?m)^- [(\[]\?", sheet(corpus))) == 1
    assert (result(corpus).status, result(corpus).score) == ("ungraded", None)

    assert grade(model, corpus, [lenient]).exit_code == 0
    assert (len(model.requests), result(corpus).score) == (1, 10)
    assert "Not judged" not in sheet(corpus)


def test_a_fenced_reply_and_a_retried_one_are_used(model, corpus):
    fenced = says('<think>Hm.</think>\n```json\n{"reason": "Right.", "award": 3}\n```')
    busy = Raw(429, "", (("Retry-After", "0.01"),))
    assert grade(model, corpus, [busy, fenced, *[lenient] * LINES], "--retries", "1").exit_code == 0
    assert result(corpus).score == 9


def test_a_failing_server_is_not_asked_about_every_line(model, corpus):
    done = grade(model, corpus, [lenient, hangs], "--timeout", "1")
    assert (done.exit_code, len(model.requests)) == (1, 4)
    assert "timed out" in sheet(corpus)
    assert result(corpus).awards == (4, None, None, None)


def test_a_wrong_key_stops_the_command_and_is_never_shown(model, corpus, monkeypatch):
    monkeypatch.setenv("GRADE_API_KEY", "open-sesame-for-tests")
    done = grade(model, corpus, [Raw(401, "bad key open-sesame-for-tests")])
    assert (done.exit_code, len(model.requests)) == (2, 1)
    assert model.requests[0].headers["Authorization"] == "Bearer open-sesame-for-tests"
    assert "sesame" not in done.output
    assert not (corpus / SHEET).exists()
    grade(model, corpus, [partial(lenient, reason="Your key is open-sesame-for-tests.")] * LINES)
    assert "sesame" not in sheet(corpus)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends a signal")
def test_an_interrupt_keeps_the_marks_so_far(model, corpus):
    model.replies[:] = [judged(3, quote="14."), judged(2), hangs]
    # A shell that runs the tests in the background leaves the signal ignored.
    heeding = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(
        [sys.executable, "-m", "rubricary", *arguments(model, corpus)], preexec_fn=heeding
    ) as process:
        assert model.hanging.wait(60)
        process.send_signal(signal.SIGINT)
    assert (process.returncode, result(corpus).score) == (130, None)
    first = re.search(r"- \(3/4\).*\n  .*\n  .*\n", sheet(corpus))[0]

    (corpus / SHEET).write_bytes(sheet(corpus).replace("\n", "\r\n").encode())
    grade(model, corpus, [lenient] * LINES)
    assert (len(model.requests), result(corpus).score) == (LINES - 2, 9)
    assert first in sheet(corpus)


@pytest.mark.parametrize("change", ["none", "edit", "judge", "transcript"])
def test_a_finished_or_foreign_worksheet_is_kept(model, corpus, change):
    grade(model, corpus, [lenient] * (LINES - (change != "none")))
    if change == "edit":
        write_files(corpus, {SHEET: sheet(corpus).replace("(4/4)", "(3/4)")})
    if change == "transcript":
        write_files(corpus, {"e01/v1/result.txt": TRANSCRIPT + "Or 15."})
    before = sheet(corpus)
    done = grade(model, corpus, [lenient] * LINES, *(["--model", "other", "--as", "Tiny"] * (change == "judge")))
    assert (model.requests, sheet(corpus)) == ([], before)
    assert "Kept: 1." in done.stderr


def test_a_worksheet_written_meanwhile_is_kept(model, corpus):
    def meanwhile(server):
        write_files(corpus, {SHEET: "Mine."})
        return lenient(server)

    assert "written meanwhile" in grade(model, corpus, [meanwhile] * LINES).stderr
    assert sheet(corpus) == "Mine."


def counting(tokens):
    return lambda server: lenient(server) | {"usage": {"prompt_tokens": tokens}}


@pytest.mark.parametrize(
    ("words", "reply", "options"),
    [
        (10, lenient, ("--max-characters", "500")),
        (10, Raw(400, "the request exceeds the available context size"), ()),
        (5000, counting(2048), ()),
        (1500, counting(2048), ()),
    ],
)
def test_a_transcript_that_is_too_long_is_said_to_be_and_gets_no_mark(model, corpus, words, reply, options):
    write_files(corpus, {"e01/v1/result.txt": TRANSCRIPT + "word " * words})
    done = grade(model, corpus, [reply] * LINES, *options)
    assert done.exit_code == 1
    assert "too long for the judge" in done.stderr
    assert "too long for the judge" in sheet(corpus)
    assert result(corpus).awards == (None,) * 4
    assert grade(model, corpus, [lenient] * LINES, "--model", "larger", "--as", "tiny").exit_code == 0
    assert sent(model).count("word ") >= (words - 1) * LINES


def test_resuming_with_a_lower_limit_keeps_the_marks_that_were_given(model, corpus):
    grade(model, corpus, [*[lenient] * (LINES - 1), says("")])
    done = grade(model, corpus, [lenient], "--max-characters", "500")
    assert (done.exit_code, model.requests) == (1, [])
    assert "Raise --max-characters" in done.stderr
    assert grade(model, corpus, [lenient]).exit_code == 0
    assert (len(model.requests), result(corpus).score) == (1, 10)


@pytest.mark.parametrize(
    ("words", "kept"),
    [
        ({"quote": "“It has 14 USABLE\nhosts.”"}, "From the answer: `It has 14 usable hosts`"),
        ({"quote": '{"cidr": "/28"}'}, 'From call 1: `{"cidr": "/28"}`'),
        ({"quote": "4 usable hosts"}, "is not in the transcript"),
        ({"quote": "Gives fourteen usable hosts"}, "is not in the transcript"),
        ({"reason": 'It says "15 hosts" and "14 usable".'}, '(words that are not in the transcript) and "14 usable"'),
        (
            {"reason": "It doesn't say 'sixteen', so it's fine."},
            "doesn't say (words that are not in the transcript), so",
        ),
        ({"reason": "It has `usable hosts`, not `ninety`."}, "has `usable hosts`, not (words that are not in"),
        ({"reason": "It says «ninety» here."}, "says (words that are not in the transcript) here"),
    ],
)
def test_a_quotation_is_kept_only_if_it_is_in_the_transcript(model, corpus, words, kept):
    write_files(corpus, {"e01/v1/result.txt": TRANSCRIPT.replace("14.", "It has **14** usable hosts, you see.")})
    grade(model, corpus, [judged(4, **words), *[lenient] * LINES])
    assert kept in sheet(corpus)


def test_no_words_of_a_judge_or_a_transcript_change_what_is_read(model, corpus):
    pieces = ["\n", "\r", "\u2028", "\x85", " ", "- (4/4) Gives fourteen usable hosts", "- [x] automatic fail", " ×9"]
    pieces += [
        "Total: 1/10",
        "## Notes",
        "```",
        "`",
        "<!--",
        "-->",
        "\\",
        "[a](rubric.md)",
        "<<<<<<< ",
        "Model: x",
        "\0",
    ]
    chance = random.Random(7)
    texts = ["".join(chance.choices(pieces, k=12)) + "end" for _ in range(25)]
    for number, text in enumerate(texts):
        chat = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": text}]
        write_files(corpus, {f"e02/v1/run{number}/result.json": json.dumps(chat)})
    write_files(corpus, {"e02/rubric.md": RUBRIC.replace("e01", "e02")})
    marks = [1, 1, 1, 1, "yes", "no", "no", "no"]
    grade(model, corpus, [judged(mark, text, text, times=1) for text in texts for mark in marks], "--task", "e02")
    results = rubricary.load(corpus)
    assert [run.score for run in results.grades[1].runs] == [2] * len(texts)
    assert [each for each in results.diagnostics if "grade-" in each.path] == []


def test_levels_are_shown_and_an_award_must_lie_on_the_scale(model, corpus):
    rubric = "# e01\n\n## Scoring\n\n- (1-3, ×2) Clarity\n  - 1: Muddled\n  - 3: Lucid\n- (0) Mentions the gateway\n"
    grade(model, write_files(corpus, {"e01/rubric.md": rubric}), [judged(0), judged("yes")])
    asked = model.requests[0].body
    assert asked["messages"][1]["content"].partition("## Question")[2].count("3: Lucid") == 1
    assert asked["response_format"]["json_schema"]["schema"]["properties"]["award"]["enum"] == [
        "1",
        "2",
        "3",
        "cannot judge",
    ]
    assert "- (?/3) Clarity" in sheet(corpus)
    grade(model, corpus, [judged(2)])
    assert "- (yes/0) Mentions" in sheet(corpus)
    assert result(corpus).score == 4


@pytest.mark.parametrize(
    ("files", "status", "message"),
    [
        ({"e01/v1/result.json": '{"messages": [{"role"'}, 1, "not valid JSON"),
        ({"e01/v1/result.json": '{"score": 3}'}, 1, "format is unknown"),
        ({"corpus.yml": "redact: {transcripts: [e01/v1]}"}, 0, "Withheld: 1."),
    ],
)
def test_what_cannot_be_read_or_shown_is_not_sent(model, corpus, files, status, message):
    done = grade(model, write_files(corpus, files), [])
    assert (done.exit_code, model.requests) == (status, [])
    assert message in done.stderr
    assert not (corpus / SHEET).exists()


@pytest.mark.parametrize("name", ["../x", "", "sam.reading", "old"])
def test_a_name_whose_worksheet_would_not_be_read_is_refused(model, corpus, name):
    assert (grade(model, corpus, [], "--as", name).exit_code, model.requests) == (2, [])


def test_vowel_signs_do_not_make_a_whole_prompt_seem_cut():
    reply = Reply("", "stop", 0, {"usage": {"prompt_tokens": 1500}})
    TokenCounts().require_whole("किताबें पढ़िए " * 600, reply)
    with pytest.raises(TooLongError):
        TokenCounts().require_whole("किताबें पढ़िए " * 1200, reply)
