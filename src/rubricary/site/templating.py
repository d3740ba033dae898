"""The templates, and the vocabulary that they share. They escape all that they are given."""

import re
from collections.abc import Callable
from decimal import Decimal
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape

from rubricary import urls
from rubricary.model.english import count
from rubricary.model.rubric import Deduction
from rubricary.reading.inline import plain
from rubricary.site import charts
from rubricary.site.scatter import scatter
from rubricary.site.shades import award_chip, points_text, score_cell, score_row, shade
from rubricary.standings import figures, wording
from rubricary.standings.facts import Ruled, gap_text, left_out_text
from rubricary.standings.runs import FLAKY

ASSETS = Path(__file__).parent / "assets"


def template(name: str) -> jinja2.Template:
    return _environment().get_template(name)


def macros(name: str) -> Any:
    """A template's macros, as functions."""
    return template(name).module


@cache
def compiled_templates() -> jinja2.BytecodeCache | None:
    """Jinja's own per-user cache, which spares each process from compiling. A build can do without it."""
    try:
        return jinja2.FileSystemBytecodeCache(pattern=f"rubricary-{jinja2.__version__}-%s.cache")
    except (OSError, RuntimeError):
        return None


class _Unindented(jinja2.FileSystemLoader):
    """Templates are indented for their readers; thousands of pages need not be."""

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        source, file, is_current = super().get_source(environment, template)
        source = re.sub(r"(?m)^ +", "", source)
        # A tag alone on its line leaves no blank line. After any other, the line's end still parts two words.
        return re.sub(r"(?m)^(\{%(?:(?!%\}).)* )%\}$", r"\1-%}", source), file, is_current


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=_Unindented(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        auto_reload=False,
        bytecode_cache=compiled_templates(),
    )
    environment.globals.update(
        award=award_chip,
        urls=urls,
        charts=charts,
        score_cell=score_cell,
        score_row=score_row,
        grade_text=figures.grade_text,
        ruling_text=figures.ruling_text,
        price_text=figures.price_text,
        gap_text=gap_text,
        gaps_text=wording.gaps,
        left_out_text=left_out_text,
        flaky_gap=FLAKY,
        scatter=scatter,
        sentence=wording.sentence,
        zip=zip,
    )
    environment.filters.update(
        points=points_text,
        signed=_signed,
        plain=plain,
        shade=shade,
        with_code=_with_code,
        moment=_moment,
        percent=figures.percent,
        percentage_points=figures.percentage_points,
        p_value=figures.p_value,
        alpha=figures.alpha_text,
        amount=figures.amount_text,
        counted=count,
        thousands="{:,}".format,
    )
    environment.tests["deduction"] = lambda line: isinstance(line, Deduction | Ruled)
    return environment


def _signed(points: Decimal) -> str:
    return ("+" if points > 0 else "") + points_text(points)


def _moment(time: str) -> str:
    """`2026-09-11T11:58:00Z` as `2026-09-11 11:58 UTC`."""
    return f"{time[:10]} {time[11:16]} UTC"


def _with_code(text: str) -> Markup:
    """Plain text in which backticks mark code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
