import itertools
import math
import random
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

from rubricary.standings import figures
from rubricary.standings.interval import gaffke
from rubricary.standings.significance import holm, sign_flip

A = [4, 6, 7, 9, 3, 8, 10, 5, 0, 7, 6, 9]
B = [7, 8, 7, 10, 6, 7, 10, 8, 5, 9, 7, 9]
C = [8, 8, 9, 10, 5, 9, 10, 7, 6, 9, 8, 10]


def differences(before, after):
    return [b - a for a, b in zip(before, after, strict=True)]


def binomial_tail(n, k, chance):
    return math.fsum(math.comb(n, i) * chance**i * (1 - chance) ** (n - i) for i in range(k, n + 1))


@pytest.mark.parametrize(
    ("scores", "ends"), [([7, 9, 9], (2.42, 9.58)), ([10, 10, 10], (2.92, 10)), (A, (3.95, 7.82)), (B, (5.59, 8.72))]
)
def test_reference_intervals(scores, ends):
    assert [10 * end for end in gaffke(score / 10 for score in scores)] == pytest.approx(ends, abs=0.015)


@pytest.mark.parametrize(("passed", "tasks"), [(1, 2), (3, 10), (29, 30), (400, 900), (1, 900)])
def test_pass_or_fail_gives_clopper_pearson(passed, tasks):
    lower, upper = gaffke([1.0] * passed + [0.0] * (tasks - passed))
    assert binomial_tail(tasks, passed, lower - 2e-6) < 0.025 < binomial_tail(tasks, passed, lower + 2e-6)
    assert binomial_tail(tasks, passed + 1, upper - 2e-6) < 0.975 < binomial_tail(tasks, passed + 1, upper + 2e-6)


def test_one_score_or_equal_scores_never_give_a_point():
    assert gaffke([1.0]) == pytest.approx((0.025, 1), abs=2e-6)
    assert gaffke([0.0]) == pytest.approx((0, 0.975), abs=2e-6)
    assert gaffke([0.0] * 3000) == pytest.approx((0, 1 - 0.025 ** (1 / 3000)), abs=2e-6)


@pytest.mark.parametrize("seed", range(6))
def test_interval_agrees_with_dirichlet_draws(seed):
    source = np.random.default_rng(seed)
    shares = source.beta(4, 1, size=source.integers(1, 40)).round(2)
    weights = source.dirichlet(np.ones(len(shares) + 1), 100_000)
    drawn = np.quantile(weights @ [*shares, 0], 0.025), np.quantile(weights @ [*shares, 1], 0.975)
    assert gaffke(shares) == pytest.approx(drawn, abs=0.005)
    assert gaffke(shares) == gaffke(reversed(shares))


def test_interval_holds_the_mean_of_scores_below_zero():
    lower, upper = gaffke([-0.5, -0.5, -0.2])
    assert -0.5 <= lower < -0.4 < upper


@pytest.mark.parametrize(
    ("before", "after", "p"), [([4, 6, 7], [7, 9, 9], 0.25), (A, B, 0.015625), (A, C, 0.0009765625), (B, C, 0.1875)]
)
def test_reference_p_values(before, after, p):
    found = sign_flip(differences(before, after))
    assert (found.p, found.exact) == (p, True)


@pytest.mark.parametrize("largest", [3, 50, 10**30])
def test_p_equals_a_count_of_every_assignment(largest):
    source = random.Random(largest)
    for _ in range(40):
        changes = [source.randint(-largest, largest) for _ in range(source.randint(0, 9))]
        sums = [sum(choice) for choice in itertools.product(*((change, -change) for change in changes))]
        assert sign_flip(changes).p == sum(abs(total) >= abs(sum(changes)) for total in sums) / len(sums)


def test_thousands_of_tasks_are_still_exact():
    found = sign_flip([1] * 1550 + [-1] * 1450)
    assert found.exact
    assert found.p == pytest.approx(2 * sum(math.comb(3000, k) for k in range(1451)) / 2**3000)
    assert 0 < sign_flip([1] * 3000).p < 1e-300


def test_the_approximation_is_flagged_repeatable_and_close():
    source = random.Random(1)
    coarse = [source.randint(-90, 100) for _ in range(203)]
    fine = [change * 10**9 + 1 for change in coarse]
    assert not sign_flip(fine).exact
    assert sign_flip(fine) == sign_flip(reversed(fine))
    assert sign_flip(fine).p == pytest.approx(sign_flip(coarse).p, abs=0.01)


def test_a_p_too_small_to_draw_is_bounded_from_above():
    found = sign_flip([10**9 + n for n in range(90)] + [-(10**9) - n for n in range(10)])
    assert not found.exact
    assert sign_flip([1] * 90 + [-1] * 10).p < found.p < 1e-9


def test_holm():
    assert holm([0.015625, 0.0009765625, 0.1875]) == [0.03125, 0.0029296875, 0.1875]
    assert holm([0.02, 0.021, 0.9]) == pytest.approx([0.06, 0.06, 0.9])


@pytest.mark.parametrize(
    ("share", "digits", "text"),
    [
        (Fraction(31, 40), 1, "77.5%"),
        (Fraction(1), 1, "100.0%"),
        (Fraction(99_999, 100_000), 1, "99.9%"),
        (0.996, 0, "99%"),
        (Fraction(1, 100_000), 1, "<0.1%"),
        (Fraction(0), 1, "0.0%"),
        (0.7745, 1, "77.5%"),
        (Fraction(-3, 2), 0, "−150%"),
        (None, 1, "–"),
    ],
)
def test_percent(share, digits, text):
    assert figures.percent(share, digits) == text


def test_other_figures():
    assert [figures.percentage_points(c) for c in (Fraction(1, 8), -0.004, 0, 1e-7)] == [
        "+12.5",
        "−0.4",
        "0.0",
        "+<0.1",
    ]
    assert [figures.p_value(p) for p in (0.015625, 0.0499, 1.0, 1e-9)] == [
        "p = 0.016",
        "p = 0.0499",
        "p = 1",
        "p < 0.0001",
    ]
    assert figures.score_text("auto_fail", Decimal(0), Decimal(10)) == "0/10 (automatic fail)"
    assert figures.score_text("ungraded", None, Decimal(10)) == "ungraded"
