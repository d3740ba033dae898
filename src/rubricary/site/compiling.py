"""How templates become Python. A large site evaluates tens of millions of expressions, so each is kept plain.

In these templates `a.b` is only ever an attribute, and nothing that is called asks for the template's context.
"""

import html
import re
from collections.abc import Callable, MutableMapping
from typing import Any

import jinja2
from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame
from markupsafe import Markup


class _DirectCode(CodeGenerator):
    """Leaves out the helpers through which Jinja sends every attribute, call and printed value."""

    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline(f"from {__name__} import printed as escape")

    def visit_Getattr(self, node: nodes.Getattr, frame: Frame) -> None:
        self.visit(node.node, frame)
        self.write(f".{node.attr}")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        self.visit(node.node, frame)
        # The signature starts with a comma.
        self.write("(*()")
        self.signature(node, frame, {"caller": "caller"} if forward_caller else None)
        self.write(")")


class Environment(jinja2.Environment):
    code_generator_class = _DirectCode

    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """A plain copy: Jinja's chain of mappings is slow to go through on every render."""
        return {**self.globals, **(d or {})}


class Unindented(jinja2.FileSystemLoader):
    """Templates are indented for their readers; thousands of pages need not be."""

    def get_source(self, environment: jinja2.Environment, template: str) -> tuple[str, str, Callable[[], bool]]:
        source, file, is_current = super().get_source(environment, template)
        source = re.sub(r"(?m)^ +", "", source)
        # A tag alone on its line leaves no blank line. After any other, the line's end still parts two words.
        return re.sub(r"(?m)^(\{%(?:(?!%\}).)* )%\}$", r"\1-%}", source), file, is_current


def printed(value: object) -> str:
    """Escapes as Jinja does, without wrapping each result in `Markup`."""
    return value if isinstance(value, Markup) else html.escape(str(value))
