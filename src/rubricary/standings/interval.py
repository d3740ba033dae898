"""Gaffke's 95% interval for the mean of bounded scores, by numerical integration: no draw, so no seed."""

from collections import Counter
from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

TAIL = 0.025
PLACES = 6
_POINTS = 200


def gaffke(shares: Iterable[float]) -> tuple[float, float]:
    """The range is 0 to 1, widened to hold any score beyond it (a policy can switch the floor off)."""
    counts = Counter(shares)
    lower = _lower_end(counts + Counter([min(0.0, *counts)]))
    upper = -_lower_end(Counter({-share: count for share, count in (counts + Counter([max(1.0, *counts)])).items()}))
    return round(lower, PLACES) + 0.0, round(upper, PLACES) + 0.0  # Adding zero turns -0.0 into 0.0.


def _lower_end(counts: Counter[float]) -> float:
    """The low quantile of the values' mean under flat Dirichlet weights."""
    values, weights = np.array(sorted(counts.items()), dtype=np.float64).T
    mean = float(np.average(values, weights=weights))
    spread = float(np.sqrt(np.average((values - mean) ** 2, weights=weights) / (weights.sum() + 1)))
    # By Cantelli's inequality the quantile is within 6.25 standard deviations.
    low, high = max(float(values[0]), mean - 6.25 * spread), mean
    while high - low > 10 ** -(PLACES + 1):
        middle = (low + high) / 2
        if _chance_of_negative(values - middle, weights) < TAIL:
            low = middle
        else:
            high = middle
    return low


def _chance_of_negative(factors: Floats, shapes: Floats) -> float:
    """P(Σ factor × Gamma(shape) < 0), by Imhof's inversion of the characteristic function."""
    factors = factors / np.sqrt((shapes * factors**2).sum())
    # The integrand is even and smooth, so the midpoint rule converges exponentially; sinh reaches its slow tail.
    reach = 1 + int((_modulus(np.outer(np.sinh(np.arange(1, 16)), factors), shapes) > 1e-9).sum())
    grid = (np.arange(_POINTS) + 0.5) * reach / _POINTS
    scaled = np.outer(np.sinh(grid), factors)
    phase = (np.arctan(scaled) * shapes).sum(axis=1)
    return 0.5 - float((np.sin(phase) * _modulus(scaled, shapes) / np.tanh(grid)).mean()) * reach / np.pi


def _modulus(scaled: Floats, shapes: Floats) -> Floats:
    exponents: Floats = (np.log1p(scaled**2) * shapes).sum(axis=1)
    return np.exp(-exponents / 2)
