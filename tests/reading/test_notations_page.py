"""Every example in the manual's pages on rubrics, grading and notations."""

import re

import pytest
from reading_support import reading_of, result_of, rubric_of
from support import REPOSITORY

from rubricary.model.value import format_points


def page(name):
    return (REPOSITORY / "docs" / name).read_text(encoding="utf-8")


def fenced(text):
    return [found[1:] for found in re.findall(r'(````?)markdown title="(.*?)"\n(.*?)\1', text, re.DOTALL)]


def rows(title):
    found = re.findall(r"^\| `(.*)` \| (.*) \|$", SECTIONS[title], re.MULTILINE)
    assert found
    return found


PAGE = page("notations.md")
TITLES = ["Criteria", "Categories", "Deductions", "Marks", "Applying a deduction", "Whole worksheets", "Details"]
STARTS = [PAGE.index(f"\n### {title}\n\n") for title in TITLES]
SECTIONS = {title: PAGE[start:end] for title, start, end in zip(TITLES, STARTS, STARTS[1:], strict=False)}
RUBRIC = dict(fenced(PAGE))["rubric.md"]
OTHER_MARKS = "\n- [x] (3) Explains why the other address works\n- [x] (1) Is brief\n"


@pytest.mark.parametrize(("line", "points"), rows("Criteria"))
def test_a_criterion(line, points):
    rubric, findings = rubric_of(f"## Scoring ({points} points)\n\n{line}\n")
    assert [format_points(criterion.points) for criterion in rubric.criteria] == [points]
    assert "the range" in rubric.criteria[0].text
    assert not re.search(r"\d|½", rubric.criteria[0].text)
    assert not findings


@pytest.mark.parametrize(("expected", "text"), fenced(SECTIONS["Categories"]))
def test_categories(expected, text):
    rubric, findings = rubric_of(f"## Scoring\n\n{text}")
    points = {
        c.name: [format_points(each.points) for each in rubric.criteria if each.category == c.name]
        for c in rubric.categories
    }
    assert "; ".join(f"{name}: {', '.join(own)}" for name, own in points.items()) == expected
    assert not findings


@pytest.mark.parametrize(("line", "expected"), rows("Deductions"))
def test_a_deduction(line, expected):
    (rule,) = rubric_of(f"## Scoring\n- (9) Is right\n\n## Deductions\n- {line}\n")[0].deductions
    limit = f", up to −{rule.limit}" if rule.limit else ""
    assert {"points": f"−{rule.points}{limit}", "cap": f"cap {rule.points}", "fail": "fail"}[rule.kind] == expected


@pytest.mark.parametrize(("line", "expected"), rows("Marks"))
def test_a_mark(line, expected):
    others = OTHER_MARKS.replace("[x]", "✅") if "✅" in line else OTHER_MARKS
    result = result_of(line + others, RUBRIC)
    assert (result if result.isalpha() else f"{float(result) - 4:g}") == expected


@pytest.mark.parametrize(("line", "expected"), rows("Applying a deduction"))
def test_applying_a_deduction(line, expected):
    assert result_of(f"- [x] (2) Names the reserved range{OTHER_MARKS}\n### Deductions\n\n{line}\n", RUBRIC) == expected


@pytest.mark.parametrize(("title", "text"), fenced(SECTIONS["Whole worksheets"]))
def test_a_whole_worksheet(title, text):
    assert result_of(text, RUBRIC) == title.split()[-1]
    assert title == "Is unreadable" or not reading_of(text, RUBRIC).diagnostics


def test_the_rubric_and_worksheet_of_the_guides():
    text = dict(fenced(page("rubrics.md")))["rubric.md"]
    rubric, findings = rubric_of(text)
    assert (rubric.max, rubric.criteria[0].key, findings) == (10, "gives-14-usable-hosts", [])
    assert [(note.kind, note.date) for note in rubric.notes] == [("correction", "2026-03-02")]
    reading = reading_of(dict(fenced(page("grading.md")))["grade.md"], text)
    assert (reading.outcome.score.value, reading.worksheet.model, reading.diagnostics) == (5, "small-chat-2", [])
