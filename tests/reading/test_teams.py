"""Whole corpora that were written with no knowledge of the reader, against their keys."""

import pytest
from measure_reading import TEAMS, measure

# What is read less than exactly today. A line may leave this file, but a new one is a step back.
SHORTFALLS = set((TEAMS / "shortfalls").read_text(encoding="utf-8").splitlines())


@pytest.mark.parametrize("team", sorted(TEAMS.glob("*.txt")), ids=lambda team: team.stem)
def test_a_team_is_read_as_its_key_says(team):
    outcomes = dict(measure(team))
    missed = {f"{team.stem} {name}: {each}" for name, each in outcomes.items() if each not in ("exact", "rubric right")}
    assert missed <= SHORTFALLS
    assert {"wrong", "rubric wrong"}.isdisjoint(outcomes.values())
