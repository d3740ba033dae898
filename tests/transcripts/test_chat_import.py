import json

import pytest
from chats import ANSWER, CALLS, PROMPT, export, legacy_sources, output, read
from support import run, task_files, write_files

from rubricary.model.corpus import Task
from rubricary.model.diagnostics import RubricaryError
from rubricary.model.rubric import Rubric
from rubricary.writing.chat_import import match_chats

PROMPTS = {"h1": "", "h10": "# Prompt\n\n> Who serves\n> `example.org`?\n", "m02": "Why?", "s3": "", "dns": ""}


def matched(tmp_path, *chats):
    tasks = [Task(name, name, "easy", Rubric("rubric.md", name), prompt) for name, prompt in PROMPTS.items()]
    (tmp_path / "all.json").write_text(json.dumps([chat for (chat,) in chats]))
    return match_chats(tmp_path / "all.json", tasks)


@pytest.mark.parametrize(
    ("title", "prompt", "task"),
    [
        ("Anything", PROMPT, "h10"),
        ("Second try at H10", "Reworded", "h10"),
        ("h10-live-lookup", "Reworded", "h10"),
        ("h10 against m02", "why?", "m02"),
        ("h1 first try", "Reworded", "h1"),
        ("s3: buckets", "Reworded", "s3"),
        ("[dns] limits", "Reworded", "dns"),
        ("h100 prices", "Private", None),
        ("My S3 bill", "Private", None),
        ("S3 bill", "Private", None),
        ("DNS at home", "Private", None),
        ("Anything", f"{PROMPT} And my own site?", None),
    ],
)
def test_a_chat_matches_by_prompt_or_by_id(tmp_path, title, prompt, task):
    transcripts, report = matched(tmp_path, export(title, prompt))
    assert list(transcripts) == ([task] if task else [])
    unmatched = [] if task else [f"No task matches the chat “{title}”."]
    assert report == unmatched + [f"No chat matches the task {other}." for other in PROMPTS if other != task]


@pytest.mark.parametrize(
    "chats", [[export("One"), export("Two")], [export("m02")], [export("h10 and m02", "Reworded")]]
)
def test_doubt_is_listed_and_nothing_is_guessed(tmp_path, chats):
    transcripts, (doubt, *others) = matched(tmp_path, *chats)
    assert transcripts == {}
    assert "h10" in doubt and "written" in doubt
    assert all(line.startswith("No chat matches") for line in others)


@pytest.mark.parametrize("reply", [{"output": output()}, {"content": ANSWER, "sources": legacy_sources()}])
def test_the_conversation_is_written_and_nothing_else(tmp_path, reply):
    owner = {"user_id": "account-77", "user": {"email": "someone@example.org"}}
    attached = {"source": {"name": "a.txt", **owner}, "document": ["text"], "metadata": [{"created_by": "account-77"}]}
    chat = export(**{**reply, "sources": [*reply.get("sources", ()), attached]}, files=[owner], **owner)
    text = matched(tmp_path, chat, export("Diary", "Private"))[0]["h10"]
    assert not any(word in text for word in ("account-77", "someone@", "Discarded", "Diary", "Private"))
    transcript, problems = read(text)
    assert [(call.name, json.loads(call.arguments), call.result) for call in transcript.calls] == list(CALLS)
    assert (transcript.final_text, transcript.model, problems) == (ANSWER, "wren-3b", [])


@pytest.mark.parametrize(("text", "cause"), [('[{"chat', "not valid JSON"), ("[]", "holds no Open WebUI chat")])
def test_a_file_that_is_no_export_is_refused(tmp_path, text, cause):
    (tmp_path / "all.json").write_text(text)
    with pytest.raises(RubricaryError, match=cause):
        match_chats(tmp_path / "all.json", [])


def test_new_round_from_an_export(tmp_path):
    chats = export("e01 again", output=output()) + export("Diary", "Private")
    write_files(tmp_path / "corpus", task_files() | task_files("easy/e02-other"))
    write_files(tmp_path, {"all.json": json.dumps(chats)})
    done = run("new-round", "v2", "--from", "all.json", cwd=tmp_path)
    written = sorted(file.relative_to(tmp_path / "corpus/easy").as_posix() for file in tmp_path.glob("**/v2/*"))
    assert written == ["e01-hosts/v2/grade.md", "e01-hosts/v2/result.json", "e02-other/v2/grade.md"]
    assert "Diary" in done.stderr
    assert "e02" in done.stderr


def test_an_export_may_have_one_chat_a_line(tmp_path):
    chats = [export("One", content=ANSWER), export("Two", "Why?", content=ANSWER)]
    from_array = matched(tmp_path, *chats)
    (tmp_path / "all.json").write_text("".join(f"{json.dumps(chat)}\n" for (chat,) in chats))
    tasks = [Task(name, name, "easy", Rubric("rubric.md", name), prompt) for name, prompt in PROMPTS.items()]
    assert match_chats(tmp_path / "all.json", tasks) == from_array
    assert set(from_array[0]) == {"h10", "m02"}
