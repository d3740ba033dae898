"""Charts as inline SVG. Widths are percentages, so they fit any screen while their text keeps its size."""

import math
from collections.abc import Iterable, Sequence
from decimal import Decimal
from fractions import Fraction
from html import escape
from itertools import pairwise

from markupsafe import Markup

from rubricary import urls
from rubricary.model.value import Value
from rubricary.site.shades import shade
from rubricary.standings.figures import percent
from rubricary.standings.values import Standing

_TICK_STEPS = (0.001, 0.002, 0.005, 0.01, 0.02, 0.05, 0.1, 0.25)
_PLOT_TOP, _PLOT_HEIGHT = 26, 170
_MOST_LEVEL_LABELS = 6


class Axis(Value, frozen=True):
    ticks: tuple[float, ...]

    def place(self, share: Fraction | float) -> float:
        """From 0 at the first tick to 100 at the last."""
        return 100 * (float(share) - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])

    @property
    def labels(self) -> list[str]:
        return [f"{round(100 * tick, 3):g}%".replace("-", "−") for tick in self.ticks]


def axis(standings: Iterable[Standing]) -> Axis:
    """All of 0 to 100%, unless the intervals are so close together that they would be specks on it."""
    ends = [end for standing in standings for end in standing.interval or ()] or [0.0, 1.0]
    low, high = min(ends), max(ends)
    if high - low > 0.2:
        low, high = min(low, 0), 1
    step = next((step for step in _TICK_STEPS if (high - low) / step <= 4), math.ceil(high - low) / 4)
    first = math.floor(low / step + 1e-9)
    last = max(math.ceil(high / step - 1e-9), first + 1)
    return Axis(tuple(step * tick for tick in range(first, last + 1)))


def interval(standing: Standing, scale: Axis, digits: int) -> Markup:
    """A round's mean as a dot on the bar of its interval."""
    if standing.interval is None or standing.mean is None:
        return Markup()
    low, high = standing.interval
    grid = "".join(f'<line x1="{x:.1f}%" x2="{x:.1f}%" y2="20"/>' for x in map(scale.place, scale.ticks))
    return Markup(
        f'<svg class="rb-interval" height="20" role="img" aria-label="Mean {escape(percent(standing.mean, digits))}">'
        f'<g class="rb-grid">{grid}</g>'
        f'<line class="rb-range" x1="{scale.place(low):.1f}%" x2="{scale.place(high):.1f}%" y1="10" y2="10"/>'
        f'<circle class="rb-dot" cx="{scale.place(standing.mean):.1f}%" cy="10" r="5"/></svg>'
    )


def bar(share: Fraction | Decimal | float | None) -> Markup:
    """It only repeats the figure beside it."""
    filled = 0 if share is None else 100 * min(max(float(share), 0), 1)
    return Markup(
        f'<svg class="rb-bar rb-{shade(share)}" height="8" aria-hidden="true"><rect width="100%" height="8" rx="4"/>'
        f'<rect width="{filled:.1f}%" height="8" rx="4"/></svg>'
    )


def trend(standings: Sequence[Standing], digits: int, root: str) -> Markup:
    """Each round's mean and interval, in order. The line joins only the ranked rounds: they share their tasks."""
    scale = axis(standings)
    crowded = len(standings) > _MOST_LEVEL_LABELS or any(len(standing.round) > 12 for standing in standings)

    def y(share: Fraction | float) -> float:
        return round(_PLOT_TOP + _PLOT_HEIGHT * (1 - scale.place(share) / 100), 1)

    places = [(f"{12 + 86 * (n + 0.5) / len(standings):.2f}%", standing) for n, standing in enumerate(standings)]
    joined = [(x, y(standing.mean)) for x, standing in places if standing.rank and standing.mean is not None]
    parts = [
        f'<g class="rb-grid"><line x1="46" x2="100%" y1="{y(tick)}" y2="{y(tick)}"/></g>'
        f'<text class="rb-tick" x="40" y="{y(tick) + 4:g}">{label}</text>'
        for tick, label in zip(scale.ticks, scale.labels, strict=True)
    ]
    parts += [
        f'<line class="rb-path" x1="{x1}" y1="{y1}" x2="{x2}" y2="{y2}"/>' for (x1, y1), (x2, y2) in pairwise(joined)
    ]
    for x, standing in places:
        if standing.mean is None or standing.interval is None:
            marks = f'<text y="{_PLOT_TOP + _PLOT_HEIGHT // 2}">no score</text>'
        else:
            low, high = map(y, standing.interval)
            # Beside its dot, where there is room.
            place = f'y="{high - 10:g}"' if crowded else f'x="32" y="{y(standing.mean) - 9:g}"'
            marks = (
                f'<line class="rb-range" y1="{low}" y2="{high}"/><circle class="rb-dot" r="5" cy="{y(standing.mean)}"/>'
                f'<text class="rb-value" {place}>{escape(percent(standing.mean, digits))}</text>'
            )
        parts.append(_column(x, standing, marks, root, crowded=crowded))
    return Markup(
        f'<svg class="rb-trend" height="{_PLOT_TOP + _PLOT_HEIGHT + (96 if crowded else 32)}" role="group" '
        f'aria-label="Mean score by round" style="min-width:{56 * len(standings) + 80}px">{"".join(parts)}</svg>'
    )


def _column(x: str, standing: Standing, marks: str, root: str, *, crowded: bool) -> str:
    name = standing.round if len(standing.round) <= 18 else standing.round[:17] + "…"
    turn = ' rotate(-35)" class="rb-turned' if crowded else ""
    return (
        f'<svg x="{x}" overflow="visible" class="{"rb-ranked" if standing.rank else "rb-provisional"}">{marks}'
        f'<a href="{root}{urls.round_page(standing.round)}">'
        f'<text transform="translate(0 {_PLOT_TOP + _PLOT_HEIGHT + 22}){turn}">{escape(name)}</text></a></svg>'
    )
