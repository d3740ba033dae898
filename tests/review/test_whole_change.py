"""What a review shows beside the marks: prose, transcripts, probes, and the grades that an edit leaves behind."""

import json
import random
import re
from decimal import Decimal

import pytest
from git_support import commit, git, new_repository
from msgspec.structs import replace
from site_support import serving
from support import RUBRIC, TRANSCRIPT, run, task_files, worksheet, write_files

from rubricary.citing.snippets import snippet
from rubricary.export import document
from rubricary.model.corpus import Task
from rubricary.model.records import OlderRubricRecord
from rubricary.model.rubric import Rubric
from rubricary.results import read_corpus
from rubricary.review.difference import grade_change
from rubricary.review.earlier import changes_since_version
from rubricary.review.prose import prose_edits

TASK = "easy/e01-hosts"
FILES = task_files(v1="Date: 2026-03-01\n\n" + worksheet(), v2="Date: 2026-09-01\n\n" + worksheet((3, 2, 3, 1)))
TRUTH = "A /28 has 14 usable hosts.\n"


@pytest.fixture
def repository(tmp_path):
    return new_repository(tmp_path / "repo", FILES)


def diff(repository, files, *options):
    write_files(repository / "corpus", files)
    done = run("diff", "HEAD", *(options or ("--format", "json")), cwd=repository)
    assert done.returncode == 0, done.stderr
    return done.stdout if options else json.loads(done.stdout)


def said(changes):
    return {(each["round"], each["kind"]): (each["summary"], *each["details"]) for each in changes}


def rubric(old, new):
    return {f"{TASK}/rubric.md": RUBRIC.replace(old, new)}


def test_an_edit_to_the_ground_truth_is_quoted_and_leaves_untouched_grades_behind(repository):
    found = diff(repository, rubric("has 14", "has 16") | {f"{TASK}/v2/grade.md": worksheet((0, 2, 3, 1))})
    assert "“A /28 has 14 usable hosts.” → “A /28 has 16 usable hosts.”" in found["changes"][0]["details"][0]
    assert said(found["left_behind"]) == {("v1", "left-behind"): ("10/10", "Marked before the ground truth was edited")}


def test_a_correction_flags_grades_once(repository):
    corrected = rubric(TRUTH, TRUTH + "\n> **Correction (2086-10-05):** 13 are usable here.\n")
    found = diff(repository, corrected)
    assert re.fullmatch(
        "Added the grader's correction of 2086-10-05: “.*13 are usable here.”", *found["changes"][0]["details"]
    )
    assert [each["round"] for each in found["left_behind"]] == ["v1", "v2"]
    assert found["left_behind"][0]["details"] == ["Marked before the ground truth was corrected on 2086-10-05"]
    commit(repository)
    assert diff(repository, {f"{TASK}/prompt.md": "How many?"})["left_behind"] == []


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Puts the answer first", "Puts the final answer first"),
        ("- (1) Puts the answer first", "- (1) Is polite"),
        ("- (4) Gives fourteen usable hosts\n- (2)", "- (3) Gives fourteen usable hosts\n- (3)"),
        ("- (1) Puts the answer first", "- (1) Puts the answer first\n- (2) Shows its working"),
        ("−1 intent", "−3 intent"),
    ],
)
def test_an_untouched_worksheet_is_never_regraded(repository, old, new):
    found = diff(repository, rubric(old, new))
    assert "regraded" not in {each["kind"] for each in found["changes"]}
    assert [each["details"] for each in found["left_behind"]] == [["Marked against an older rubric"]] * 2
    commit(repository)
    assert "No changes" in diff(repository, {}, "--format", "text")


def test_changed_transcripts_are_listed_and_never_quoted(repository):
    commit(repository, {f"{TASK}/v3/grade.md": worksheet(), f"{TASK}/v1/result.txt": TRANSCRIPT + "Ask Mallory.\n"})
    (repository / "corpus" / TASK / "v2/result.txt").unlink()
    found = diff(repository, {f"{TASK}/v1/result.txt": TRANSCRIPT, f"{TASK}/v3/result.txt": TRANSCRIPT})
    assert said(found["changes"]) == {
        ("v1", "transcript"): ("Changed", "The final answer differs"),
        ("v2", "transcript"): ("Removed",),
        ("v3", "transcript"): ("Added",),
    }
    assert said(found["left_behind"]) == {("v1", "left-behind"): ("10/10", "Marked before the transcript changed")}
    assert "Mallory" not in json.dumps(found)


def test_a_transcript_that_is_withheld_moved_or_saved_again_is_no_change(repository):
    git(repository / "corpus", "mv", TASK, "easy/e01-renamed")
    files = {
        "easy/e01-renamed/v1/result.txt": TRANSCRIPT.replace("\n", "\r\n").encode("utf-16"),
        "easy/e01-renamed/v2/result.txt": "Something else",
        "corpus.yml": "redact: {transcripts: [e01/v2]}",
    }
    found = diff(repository, files)
    assert (found["changes"], found["left_behind"]) == ([], [])


def test_edited_notes_are_no_regrade(repository):
    found = diff(repository, {f"{TASK}/v1/grade.md": FILES[f"{TASK}/v1/grade.md"] + "\n## Notes\n\nA tidy answer.\n"})
    assert said(found["changes"]) == {("v1", "annotated"): ("10/10",)}


def test_probes_and_their_drift(repository, tmp_path):
    def refreshed(answer, expected):
        write_files(tmp_path / "api", {"hosts.json": str(answer)})
        probe = f"- {{id: hosts, kind: json, url: '{address}hosts.json', expect: {{value: {expected}}}}}"
        write_files(repository / "corpus", {f"{TASK}/probes.yml": probe})
        run("refresh", "--allow-private", cwd=repository)
        found = diff(repository, {})
        commit(repository)
        return said(found["changes"]).get((None, "probe")), len(found["left_behind"])

    with serving(write_files(tmp_path / "api", {"hosts.json": ""})) as address:
        assert refreshed(14, 14)[0][0] == "The probe hosts was added, and matches"
        assert refreshed(14, 14) == (None, 0)
        drift = ("The probe hosts has drifted", "Observed value: 14 → 16", "value is 16, where the rubric expects 14")
        assert refreshed(16, 14) == (drift, 2)
        assert refreshed(16, 16) == (("The probe hosts no longer drifts", "Expected value: 14 → 16"), 0)
    (repository / "corpus" / TASK / "probes.yml").unlink()
    assert said(diff(repository, {})["changes"]) == {(None, "probe"): ("The probe hosts was removed",)}


def test_quotations_hide_what_is_private_today(repository):
    key = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    commit(repository, rubric(TRUTH, f"Ask **vault**.internal with {key}. <!-- for graders -->\n"))
    comment = diff(
        repository, rubric("", "") | {"corpus.yml": "redact: {patterns: [vault.internal]}"}, "--format=markdown"
    )
    assert "Ask █" in comment
    assert not re.search("vault|a1B2|for graders", comment)


def test_the_comment_links_only_to_pages_that_exist(repository):
    files = rubric("has 14", "has 16") | task_files("e02-new", v1=worksheet())
    assert "](" not in diff(repository, files, "--format=markdown")
    comment = diff(repository, {"corpus.yml": "site_url: https://example.org/a(b)/"}, "--format=markdown")
    assert "[e01/v1](https://example.org/a%28b%29/tasks/e01/v1/)" in comment
    assert "| e02/v1 |" in comment


def test_any_edited_word_is_quoted():
    source = random.Random(0)
    for _ in range(200):
        text = [f"w{number}" for number in range(source.randint(1, 300))]
        place = source.randrange(len(text))
        old, new = (
            Task("e01", "", "", Rubric("", "", ground_truth=" ".join(words)))
            for words in (text, [*text[:place], "**other**", *text[place + 1 :]])
        )
        (line,) = prose_edits(old, new)["ground_truth"]
        before, after = line.split("→")
        assert re.search(rf"\b{text[place]}\b", before) and "other" in after and len(line) < 200


def test_a_grade_is_compared_and_cited_by_the_rubric_that_it_was_marked_against(repository):
    old = document(read_corpus(repository / "corpus"))
    (was,), grade = old.tasks, old.grades[1]
    task = replace(was, max=Decimal(6), fingerprint="edited", criteria=was.criteria[:2], deductions=())
    own = OlderRubricRecord(was.fingerprint, was.criteria, was.deductions, grade.awards, grade.applied)
    older = replace(grade, awards=None, rubric="older", marked_against=own)
    assert grade_change(was, grade, task, older) is None
    assert snippet(task, older, "url", "puts-the-answer-first") == "[e01/v2: 9/10 — Puts the answer first (1/1)](url)"


@pytest.mark.parametrize("is_committed", [False, True])
def test_a_task_that_is_moved_into_hiding_is_not_listed_as_removed(repository, is_committed):
    other = {"e07-x/rubric.md": "# e07 — Retired\n\n## Scoring\n\n- (1) Is polite\n"}
    first = commit(repository, task_files("e05-a", RUBRIC.replace("Hosts in", "Acme's"), v1=worksheet()) | other)
    published = document(read_corpus(repository / "corpus"))
    git(repository, "rm", "-rq", "corpus/e07-x")
    (repository / "corpus/e05-a").rename(repository / "corpus/x01-private")
    files = {"x01-private/rubric.md": RUBRIC.replace("e01 — Hosts in", "x01 — Acme's")}
    write_files(repository / "corpus", files | {"corpus.yml": "redact: {tasks: [x01]}"})
    if is_committed:
        commit(repository)
    printed, today = run("diff", first, cwd=repository).stdout, read_corpus(repository / "corpus")
    assert "e07" in printed and "e05" not in printed and "Acme" not in printed
    assert {each.task for each in changes_since_version(published, first, today).changes} == {"e07"}
    found = changes_since_version(published, "0" * 40, today)
    assert found.changes == () and "Removed tasks are not listed" in found.doubt


def test_a_version_whose_commit_is_gone_is_compared_by_its_results_and_says_so(repository):
    published = document(read_corpus(repository / "corpus"))
    write_files(repository / "corpus", rubric("has 14", "has 16") | {f"{TASK}/v1/grade.md": worksheet(cap=True)})
    found = changes_since_version(published, "0" * 40, read_corpus(repository / "corpus"))
    assert [(each.kind, each.summary) for each in found.changes] == [
        ("rubric", "Text edited"),
        ("regraded", "10/10 → 5/10"),
    ]
    assert "not compared" in found.doubt


def test_a_version_is_compared_without_reading_again_what_has_not_changed(repository, monkeypatch):
    first = commit(repository, task_files("e02-other", v1=worksheet()))
    published = document(read_corpus(repository / "corpus"))
    commit(repository, {f"{TASK}/v1/grade.md": worksheet(cap=True)})
    today = read_corpus(repository / "corpus")
    monkeypatch.setattr("rubricary.results.task.TaskReader.read", None)
    assert [each.kind for each in changes_since_version(published, first, today).changes] == ["regraded"]
