"""The paired sign-flip test, and Holm's correction."""

import math
import random
import sys
from bisect import bisect_right
from collections.abc import Iterable, Sequence

import numpy as np

from rubricary.standings.values import PairedTest

ALPHA = 0.05
# With fewer changed tasks, even a clean sweep has p above ALPHA.
FEWEST_CHANGES = 6
DRAWS = 100_000
SEED = 0

_MOST_TABLE_STEPS = 100_000_000
_MOST_LISTED_CHANGES = 32


def sign_flip(differences: Iterable[int]) -> PairedTest:
    """The part of all sign assignments whose absolute sum is at least the observed one."""
    changed = [difference for difference in differences if difference]
    if not sum(changed):
        return PairedTest(1.0, exact=True)
    unit = math.gcd(*changed)
    sizes = sorted(abs(difference) // unit for difference in changed)
    # An assignment is as extreme as ours if the sizes on its lighter side add up to no more than ours do.
    lighter = (sum(sizes) - abs(sum(changed)) // unit) // 2
    if len(sizes) * lighter <= _MOST_TABLE_STEPS and lighter <= _MOST_TABLE_STEPS // 50:
        return PairedTest(max(2 * _by_table(sizes, lighter), sys.float_info.min), exact=True)
    if len(sizes) <= _MOST_LISTED_CHANGES:
        return PairedTest(2 * _by_halves(sizes, lighter), exact=True)
    return PairedTest(_by_sampling(sizes, lighter), exact=False)


def holm(p_values: Sequence[float]) -> list[float]:
    """The adjusted p-values, in the order given."""
    adjusted = [1.0] * len(p_values)
    highest = 0.0
    for place, index in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        highest = max(highest, (len(p_values) - place) * p_values[index])
        adjusted[index] = min(highest, 1.0)
    return adjusted


def _by_table(sizes: Sequence[int], limit: int) -> float:
    """The chance that a random subset sums to `limit` or less, by dynamic programming over the sums."""
    chances = np.zeros(limit + 1)
    chances[0] = 1
    reach = 1
    for size in sizes:
        reach = min(reach + size, limit + 1)
        if size < reach:
            chances[size:reach] += chances[: reach - size]
        chances[:reach] *= 0.5
    return min(float(chances.sum()), 0.5)


def _by_halves(sizes: Sequence[int], limit: int) -> float:
    """The same chance where the sums are too fine for a table: list each half's subsets and match them up."""
    left, right = _subset_sums(sizes[::2]), sorted(_subset_sums(sizes[1::2]))
    return sum(bisect_right(right, limit - total) for total in left) / (1 << len(sizes))


def _by_sampling(sizes: Sequence[int], limit: int) -> float:
    """An estimate of p from seeded draws, or Hoeffding's upper bound where p is too small for draws to measure."""
    whole = sum(sizes)
    parts = [size / whole for size in sizes]
    observed = (whole - 2 * limit) / whole
    bound = 2 * math.exp(-(observed**2) / (2 * math.fsum(part**2 for part in parts)))
    if bound < 1 / DRAWS:
        return max(bound, sys.float_info.min)
    source = random.Random(SEED)
    totals = np.zeros(DRAWS)
    for start in range(0, len(sizes), 8):
        # One random byte picks the signs of eight tasks.
        sums = np.resize([total / whole for total in _subset_sums(sizes[start : start + 8])], 256)
        totals += sums.take(np.frombuffer(source.randbytes(DRAWS), np.uint8))
    as_extreme = int((np.abs(1 - 2 * totals) >= observed - 1e-12).sum())
    return (as_extreme + 1) / (DRAWS + 1)


def _subset_sums(sizes: Sequence[int]) -> list[int]:
    sums = [0]
    for size in sizes:
        sums += [total + size for total in sums]
    return sums
