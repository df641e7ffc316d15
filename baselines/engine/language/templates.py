"""The Jinja template of a turn. Texts go into it as values, so none can alter it."""

from collections.abc import Mapping
from typing import Any

from jinja2 import StrictUndefined, TemplateSyntaxError, meta
from jinja2.sandbox import ImmutableSandboxedEnvironment

from baselines.core.errors import UserError, first_line

# A sandbox, since a template may come with a run from the Hub.
JINJA = ImmutableSandboxedEnvironment(undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
JINJA.policies["json.dumps_kwargs"] = {"ensure_ascii": False}


class Template:
    def __init__(self, source: str, name: str) -> None:
        self.source, self._name = source, name
        try:
            self._compiled = JINJA.from_string(source)
        except TemplateSyntaxError as error:
            raise UserError(f"{name}, line {error.lineno}: {error.message} Write it in Jinja.") from None
        self.variables = meta.find_undeclared_variables(JINJA.parse(source))
        if "text" not in self.variables:
            raise UserError(f"{name} lacks {{{{ text }}}}. Put that where the input goes.")

    def render(self, text: str, fields: Mapping[str, Any], first: bool) -> str:
        values = {**fields, "text": text, "first": first}
        try:
            return self._compiled.render(values)
        except Exception as error:  # a template is a small program
            raise UserError(f"{self._name}: {first_line(error)}. It can use {', '.join(values)}.") from None
