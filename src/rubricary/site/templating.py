"""The templates, and the vocabulary that they share. They escape all that they are given."""

import re
from decimal import Decimal
from functools import cache
from pathlib import Path

import jinja2
from jinja2.ext import Extension
from markupsafe import Markup, escape

from rubricary import __version__, urls
from rubricary.model.value import format_points
from rubricary.reading.inline import plain
from rubricary.site import charts
from rubricary.site.shades import score_cell, shade
from rubricary.standings import figures

ASSETS = Path(__file__).parent / "assets"


class _Unindented(Extension):
    """Templates are indented for their readers; thousands of pages need not be."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        source = re.sub(r"(?m)^ +", "", source)
        # A tag alone on its line leaves no blank line. After any other, the line's end still parts two words.
        return re.sub(r"(?m)^(\{%(?:(?!%\}).)* )%\}$", r"\1-%}", source)


def template(name: str) -> jinja2.Template:
    return _environment().get_template(name)


@cache
def compiled_templates() -> jinja2.BytecodeCache | None:
    """Jinja's own per-user cache, which spares each process from compiling. A build can do without it."""
    try:
        return jinja2.FileSystemBytecodeCache(pattern=f"rubricary-{__version__}-{jinja2.__version__}-%s.cache")
    except (OSError, RuntimeError):
        return None


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        extensions=[_Unindented],
        auto_reload=False,
        bytecode_cache=compiled_templates(),
    )
    environment.globals.update(urls=urls, charts=charts, score_cell=score_cell, score_text=figures.score_text, zip=zip)
    environment.filters.update(
        points=_points,
        signed=_signed,
        plain=plain,
        shade=shade,
        with_code=_with_code,
        moment=_moment,
        percent=figures.percent,
        percentage_points=figures.percentage_points,
        p_value=figures.p_value,
        counted=figures.count,
        thousands="{:,}".format,
    )
    return environment


def _points(points: Decimal | None) -> str:
    return figures.MISSING if points is None else format_points(points).replace("-", "−")


def _signed(points: Decimal) -> str:
    return ("+" if points > 0 else "") + _points(points)


def _moment(time: str) -> str:
    """`2026-09-11T11:58:00Z` as `2026-09-11 11:58 UTC`."""
    return f"{time[:10]} {time[11:16]} UTC"


def _with_code(text: str) -> Markup:
    """Plain text in which backticks mark code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(text))))
