"""What a rubric gives besides its points, and what is refused."""

import json

import pytest
from reading_support import rubric_of
from support import RUBRIC, SAMPLES, needs_samples, run

from rubricary.model.settings import Settings

FLATTENED = """\
docs/corpus/easy/e01-hosts/rubric.md

e01 — Hosts in a /28

Difficulty\teasy
Audience\toperators

Ground truth

• A /28 has 16 hosts.

Grader re-run (2026-03-02, by the calculator). One value is off:

Item\tLive\tRubric said
Hosts\t14\t16

Correction: it has 14.

Scoring (3 points)

Correctness (3)

• (2) Gives 14
• (1) Says why. 0 if it guesses.

Automatic deductions

• −1 intent-without-call (set-wide)
• automatic fail

Grading

• v1/grade.md · v1/result.txt — first round (baseline)
"""


def test_flattened_text_becomes_markdown():
    rubric, findings = rubric_of(FLATTENED)
    assert (rubric.title, findings, rubric.introduction) == ("Hosts in a /28", [], "")
    assert [(fact.name, fact.value, fact.line) for fact in rubric.facts] == [
        ("Difficulty", "easy", 5),
        ("Audience", "operators", 6),
    ]
    assert rubric.ground_truth == "- A /28 has 16 hosts."
    assert [(note.kind, note.date, note.line) for note in rubric.notes] == [
        ("re-run", "2026-03-02", 12),
        ("correction", "2026-03-02", 17),
    ]
    assert rubric.notes[0].text.endswith("| Item | Live | Rubric said |\n|---|---|---|\n| Hosts | 14 | 16 |")
    assert [(c.text, c.line) for c in rubric.criteria] == [("Gives 14", 23), ("Says why. 0 if it guesses.", 24)]
    assert [(rule.kind, rule.set_wide) for rule in rubric.deductions] == [("points", True), ("fail", False)]
    assert [(each.name, each.label) for each in rubric.rounds] == [("v1", "first round (baseline)")]


@pytest.mark.parametrize(
    "facts",
    [
        "---\ndifficulty: hard\ntools_expected: [dig, whois]\n---\n# e01 — T\n",
        "# e01 — T\n\n**Difficulty:** hard\n**Tools expected:** dig, whois\n",
        "# e01 — T\n\n- **Difficulty**: hard\n- Tool expected: dig, whois\n",
        "# e01 — T\n\n| Difficulty | Tools expected |\n|---|---|\n| hard | dig, whois |\n",
        "# e01 — T\n\n**Difficulty:** hard · **Tools expected:** dig, whois\n",
    ],
)
def test_facts(facts):
    rubric = rubric_of(f"{facts}\n## Scoring\n- (1) Is right\n")[0]
    assert (rubric.title, rubric.fact("Difficulty"), rubric.fact("Tools expected")) == ("T", "hard", "dig, whois")


def test_keys_and_the_fingerprint_outlast_reordering_and_reformatting():
    first, second = "- (4) Gives fourteen usable hosts\n", "- (2) Names the broadcast address\n"
    moved = RUBRIC.replace(first + second, second + "* Gives **fourteen** usable\n  hosts (4 pts)\n").replace("−", "-")
    before, after = rubric_of(RUBRIC)[0], rubric_of(moved)[0]
    assert {c.key for c in before.criteria} == {c.key for c in after.criteria}
    assert before.fingerprint == after.fingerprint
    assert before.fingerprint != rubric_of(RUBRIC.replace("up to −4", "up to −6"))[0].fingerprint


def test_a_new_criterion_with_the_same_opening_moves_no_key():
    opening = "Gives the number of usable hosts in the block as"
    one = rubric_of(f"## Scoring\n- (1) {opening} digits\n")[0]
    two = rubric_of(f"## Scoring\n- (1) {opening} words\n- (1) {opening} digits\n")[0]
    assert two.criteria[0].key != two.criteria[1].key == one.criteria[0].key


@pytest.mark.parametrize(
    ("old", "new", "line", "code", "readable"),
    [
        ("Correctness (6)", "Correctness (7)", 15, "category-sum", True),
        ("(10 points)", "(12 points)", 13, "rubric-sum", True),
        ("−1 intent", "intent", 31, "unclear-rubric", False),
        ("(1) Puts", "(1) Bonus: puts", 26, "unclear-rubric", False),
    ],
)
def test_findings(old, new, line, code, readable):
    rubric, findings = rubric_of(RUBRIC.replace(old, new))
    assert ([(found.line, found.code) for found in findings], rubric.readable) == ([(line, code)], readable)


def test_a_criterion_with_no_points_is_refused():
    rubric, findings = rubric_of(RUBRIC.replace("(2) Names", "Names"))
    assert not rubric.readable
    assert (18, "unclear-rubric") in [(found.line, found.code) for found in findings]


def test_set_wide_deductions_are_added_once_and_lend_their_amount():
    settings = Settings(deductions=("-3 intent-without-call", "-2 rude remark"))
    own = rubric_of(RUBRIC, settings)[0].deductions
    assert [(rule.points, rule.set_wide) for rule in own if rule.kind == "points"] == [(2, False), (1, True), (2, True)]
    lent, findings = rubric_of(RUBRIC.replace("−1 intent-without-call", "intent-without-call (set-wide)"), settings)
    assert (lent.deductions[1].points, findings) == (3, [])


@needs_samples
@pytest.mark.parametrize("name", ["reference", "set-a", "set-b"])
def test_the_sample_sets_match_their_keys(name):
    key = json.loads((SAMPLES / name / "key.json").read_text(encoding="utf-8"))
    export = json.loads(run("export", SAMPLES / name / "corpus").stdout)
    points = {task["id"]: [criterion["points"] for criterion in task["criteria"]] for task in export["tasks"]}
    assert points == {task: wanted["criteria"] for task, wanted in key["rubrics"].items()}
    scores = {f"{grade['task']}/{grade['round']}": (grade["score"], grade["stated"]) for grade in export["grades"]}
    assert scores == {grade: (wanted["score"], wanted["stated"]) for grade, wanted in key["grades"].items()}
