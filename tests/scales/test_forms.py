"""Level scales, weights and criteria worth 0: each form's maximum, or the words that refuse it."""

import random
from decimal import Decimal
from fractions import Fraction

import pytest
from support import RUBRIC, run, task_files, write_files

from rubricary.cli.shared import load

TIMING = "### Timing (1-5)\n\n- 5: exact\n- 3: usable\n- 1: unsafe\n\n"
TONE = "### Tone (1-5)\n\n- 5: warm\n- 1: rude\n\n"
BOTH = TIMING + TONE
ONCE = "Score each criterion from 0 to 3.\n\n"
WEIGHTS = "| Criterion | Points | Weight |\n|---|---|---|\n| Timing | 5 | {} |\n| Tone | 5 | {} |\n"


def read(root, scoring, *sheets):
    files = {f"t01/v{number}/grade.md": text for number, text in enumerate(sheets, 1)}
    corpus = load(write_files(root, {"t01/rubric.md": f"# t01 — Tea\n\n## Scoring\n\n{scoring}", **files}))
    return corpus.tasks[0], " ".join(each.message for each in corpus.diagnostics if each.severity == "error")


@pytest.mark.parametrize(
    ("scoring", "worth", "levels"),
    [
        (BOTH, [5, 5], 3),
        ("**Timing (1-5)**\n\n- **5 (Best)**: exact\n- **1** — unsafe\n", [5], 2),
        ("### Timing (0-10)\n\n- 8-10: exact\n- 0-7: off\n", [10], 2),
        ("### Timing (1-3)\n\n1. unsafe\n2. usable\n3. exact\n", [3], 3),
        ("### Timing (1-3)\n\n| Score | Meaning |\n|---|---|\n| 3 | exact |\n| 1 | unsafe |\n", [3], 2),
        ("### Timing\n\n- 2 points: exact\n- 1 point: usable\n- 0 points: unsafe\n", [2], 3),
        ("| Criterion | Poor (1) | Good (4) |\n|---|---|---|\n| Timing | a | b |\n| Tone | c | d |\n", [4, 4], 2),
        ("- Timing (1-4)\n  - 4: exact\n  - 1: unsafe\n- **Tone** (0-2): is it kind?\n", [4, 2], 2),
        ("Rate each from 1 (poor) to 3 (good).\n\n- 1 = poor\n- 3 = good\n\n- Timing\n- Tone\n", [3, 3], 2),
        (f"{BOTH}### Total score (2-10)\n\nAdd them.\n\n### Interpretation\n\n- 8-10: ship\n- 2-7: hold\n", [5, 5], 3),
        ("### Facts (6 points)\n\n- 3 points: the time\n- 2 points: the heat\n- 1 point: the pot\n", [3, 2, 1], 0),
        ("### Reign (1990-1995)\n\n- (2) Gives the weight: 3.\n- (1) Gives the weight 75 kg\n", [2, 1], 0),
        (f"{ONCE}### Facts\n\n- Timing\n- Heat\n\n### Style\n\n- Tone\n", [3, 3, 3], 0),
        ("| Row | Criterion | Scale |\n|---|---|---|\n| 1 | Timing | 1-5 |\n| 2 | Tone | 1-3 |\n", [5, 3], 0),
        (WEIGHTS.format("80%", "20%"), [80, 20], 0),
        (WEIGHTS.format("0.8", "0.2"), [80, 20], 0),
        (WEIGHTS.format("×3", "×1"), [15, 5], 0),
        ("### Facts (75%)\n\n- (2) Time\n- (1) Heat\n\n### Style — 25%\n\n- (5) Tone\n", [50, 25, 25], 0),
        ("- (4) Timing (weight 75%)\n- (4, 25%) Tone\n", [75, 25], 0),
        ("### Timing (1-5)\n\n**Weight:** 70%\n\n- 5: exact\n- 1: unsafe\n\n### Tone (1-3, 30%)\n", [70, 30], 2),
        ("- (3) Timing\n- (0) Names the kettle\n", [3, 0], 0),
    ],
)
def test_a_stated_form_is_read(tmp_path, scoring, worth, levels):
    task, errors = read(tmp_path, scoring)
    assert (errors, task.rubric.read) == ("", "plain")
    assert [each.worth for each in task.rubric.criteria] == worth
    assert len(task.rubric.criteria[0].levels) == levels


@pytest.mark.parametrize(
    ("scoring", "words"),
    [
        (f"Timing is weighted 80% and tone 20%.\n\n{BOTH}", "“weighted 80%”"),
        (f"{BOTH}## Weights\n\n| Timing | 80% |\n|---|---|\n| Tone | 20% |\n", "“Weights”"),
        (f"{BOTH}## Final score\n\nScore = 0.8 × Timing + 0.2 × Tone\n", "“Score = 0.8 ×”"),
        (f"{BOTH}The final score is the lowest of the two.\n", "lowest"),
        ("- (4) Timing, weight 3, as it matters\n- (4) Tone, weight 1\n", "“weight 3”"),
        ("- (4) Timing (75%)\n- (4) Tone (25%)\n", "“75%”"),
        ("- (4) Timing ×3\n- (4) Tone\n", "“×3”"),
        (f"{ONCE}- Timing x2\n- Tone\n", "“x2”"),
        ("### 80% Timing (1-5)\n\n### 20% Tone (1-5)\n", "“80%”"),
        (WEIGHTS.format("High", "Low"), "“Weight: High”"),
        (f"{TIMING}This is worth twice as much as the other.\n\n{TONE}", "“worth twice”"),
        (f"{BOTH}Lower is better.\n", "“Lower is better”"),
        ("### Errors (1-5)\n\n- 1: none\n- 5: unusable\n", "from best to worst"),
        (f"{ONCE}- Timing\n- Tone\n\nBear in mind:\n\n- Be strict\n", "“Be strict” may be no criterion"),
        (f"{ONCE}### Facts\n\n- Timing\n\n### Tips\n\n- Be strict\n", "“Be strict” may be no criterion"),
        ("### Steps (1-3)\n\n- (3) Timing\n- (2) Tone\n", "may be the levels of its scale, or criteria"),
        (f"{BOTH}**Total: 20 points**\n", "add up to 10, but the stated sum is 20"),
        (f"{BOTH}### Total (0-20)\n", "add up to 10, but this heading says 20"),
        (f"{BOTH}### Overall (1-10)\n", "or the sum of the others"),
        (f"{TIMING}### Safety (pass/fail)\n\nNo scalding.\n", "has no scale"),
        (f"{TIMING}## Safety\n\nNo scalding.\n\n## Tone (1-5)\n", "stands outside the scoring section"),
        ("### Harm (0-3, lower is better)\n\n- 0: none\n- 3: severe\n", "lower is better"),
        ("### Timing (5-1)\n", "from its lowest level to its highest"),
        ("### Timing (1-3)\n\n- 5: exact\n- 1: unsafe\n", "a level outside 1 to 3"),
        ("- (3) exact\n- (2) close\n- (1) vague\n- (0) unsafe\n", "like the levels of one scale"),
        (WEIGHTS.format("70%", "20%"), "add up to 90"),
        ("- (4, 80%) Timing\n- (4) Tone\n", "has no weight"),
        (f"{ONCE}### Facts\n\n- Timing\n- Heat\n\n3: exact\n", "“3: exact” may be a level of the scale"),
        ("| Factor | Criterion | Scale |\n|---|---|---|\n| 1 | Timing | 1-5 |\n| 3 | Tone | 1-5 |\n", "No criterion"),
        ("### Facts\n\n- (0) Names the kettle\n", "No criterion with points"),
    ],
)
def test_other_arithmetic_is_refused_in_its_own_words(tmp_path, scoring, words):
    task, errors = read(tmp_path, scoring)
    assert task.rubric.read is None
    assert words in errors


def test_weights_in_front_matter_are_refused(tmp_path):
    write_files(tmp_path, task_files(rubric=f"---\nweights:\n  timing: 3\n---\n# e01\n\n## Scoring\n\n{BOTH}"))
    assert "rubric.md:2" in (said := run("check", tmp_path).stdout)
    assert "“weights” may change how the criteria add up" in said


def test_an_award_outside_the_scale_is_an_error(tmp_path):
    task, errors = read(tmp_path, BOTH, *(f"- ({award}/5) Timing\n- (5/5) Tone\n" for award in (0, 1, 6)))
    assert [grade.score.value for grade in task.grades] == [None, 6, None]
    assert "gives 0, but “Timing” takes 1 to 5" in errors


def test_a_criterion_worth_0_moves_no_total_and_holds_none_up(tmp_path):
    sheets = (f"- (2/3) Timing\n- ({said}/0) Names the kettle\n" for said in ("yes", "no", "?"))
    task, _ = read(tmp_path, "- (3) Timing\n- (0) Names the kettle\n", *sheets)
    assert [(each.score.value, each.worksheet.marks[1].met) for each in task.grades] == [
        (2, True),
        (2, False),
        (2, None),
    ]


@pytest.mark.parametrize("seed", range(10))
def test_a_weighted_score_is_the_weighted_mean_of_the_shares(tmp_path, seed):
    chance = random.Random(seed)
    cuts = [0, *sorted(chance.sample(range(1, 100), chance.randint(1, 5))), 100]
    lines = [
        (f"Part {name}", chance.randint(1, 9), high - low)
        for name, low, high in zip("ABCDEF", cuts, cuts[1:], strict=False)
    ]
    awards = [chance.randint(0, points) for _, points, _ in lines]
    task, _ = read(
        tmp_path,
        "".join(f"- ({points}, {weight}%) {name}\n" for name, points, weight in lines),
        "".join(f"- ({award}/{points}) {name}\n" for award, (name, points, _) in zip(awards, lines, strict=True)),
    )
    exact = sum(Fraction(award * weight, points) for award, (_, points, weight) in zip(awards, lines, strict=True))
    assert task.rubric.max == 100
    assert abs(Fraction(task.grades[0].score.value) - exact) <= Fraction(Decimal("0.005"))


@pytest.mark.parametrize(
    ("scoring", "mark", "share"),
    [
        (BOTH, "7", Fraction(7, 10)),
        (BOTH, "3", None),
        (BOTH, "3/5", Fraction(3, 5)),
        ("- (10) Timing\n", "0.7", None),
        (WEIGHTS.format("80%", "20%"), "7", None),
        (WEIGHTS.format("80%", "20%"), "70", Fraction(7, 10)),
    ],
)
def test_a_bare_pass_mark_counts_only_if_it_has_one_meaning(tmp_path, scoring, mark, share):
    task, _ = read(tmp_path, f"{scoring}\nPass mark: {mark}\n")
    assert task.rubric.pass_mark == share
    assert task.rubric.read == "plain"


@pytest.mark.parametrize(
    ("words", "floor"),
    [
        ("The score never goes below 2.", "2"),
        ("The lowest possible score is 1.", "1"),
        ("Totals can go negative.", "none"),
        ("The total is floored at −5.", "-5"),
    ],
)
def test_a_floor_in_words_must_be_the_corpus_own(tmp_path, words, floor):
    write_files(tmp_path, task_files(rubric=f"{RUBRIC}\n{words}\n"))
    assert f"needs `floor: {floor}`" in run("check", tmp_path).stdout
    write_files(tmp_path, {"corpus.yml": f"policy:\n  floor: {floor}\n"})
    assert load(tmp_path).tasks[0].rubric.readable


@pytest.mark.parametrize("words", ["The score cannot go below zero.", "A score not below 7 to pass."])
def test_the_usual_floor_and_a_pass_mark_are_no_other_floor(tmp_path, words):
    write_files(tmp_path, task_files(rubric=f"{RUBRIC}\n{words}\n"))
    assert "floor" not in run("check", tmp_path).stdout


TWO_RULES = "- −2 late\n- −3 rude\n"


@pytest.mark.parametrize(
    ("scoring", "words"),
    [
        (f"### Deductions (max −3)\n\n{TWO_RULES}", "“max -3” may limit all"),
        (f"### Deductions\n\n{TWO_RULES}\nTogether they never exceed 3 points in total.\n", "“exceed 3”"),
        (f"### Deductions\n\nApply only the largest.\n\n{TWO_RULES}", "“only the largest”"),
        ("### Deductions\n\n- −2 each typo\n  - up to −4\n", "“up to -4” is read as a limit only on"),
        ("- (2) Optional extra credit: a recipe\n", "“optional extra credit”"),
        ("- (2) OR names the leaf\n", "“or” may mean"),
    ],
)
def test_a_limit_or_a_condition_that_is_not_applied_is_named(tmp_path, scoring, words):
    assert words in read(tmp_path, f"- (6) Timing\n- (4) Tone\n{scoring}")[1]


def test_a_pass_mark_with_a_further_condition_is_not_used(tmp_path):
    write_files(tmp_path, task_files(rubric=f"{RUBRIC}\n## Passing\n\nPass mark: 60%, and no fact may be wrong\n"))
    assert "may be a further condition" in run("check", tmp_path).stdout
    assert load(tmp_path).tasks[0].rubric.pass_mark is None
