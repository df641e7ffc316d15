"""Filling the files in `templates/`. Every value is escaped for its kind of file, so text stays text."""

import re

import jinja2
from markupsafe import Markup

MARKDOWN_SIGNS = re.compile(r"[\\`*\[\]<>|&~$]|(?<![^\W_])_|_(?![^\W_])|^[#+=-](?!\d)")
# Braces keep a bracket or a star from being read as part of the \\ before it.
LATEX_SIGNS = str.maketrans(
    {sign: f"\\{sign}" for sign in "#$%&_{}"}
    | {sign: f"{{{sign}}}" for sign in "[]*"}
    | {"\\": r"\textbackslash{}", "^": r"\textasciicircum{}", "~": r"\textasciitilde{}", "|": r"\textbar{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "`": r"\textasciigrave{}", '"': "''"}
)


def render(template: str, **values: object) -> str:
    is_html, escape = template.endswith(".html"), _latex if template.endswith(".tex") else _markdown
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=is_html,
        finalize=None if is_html else lambda value: value if isinstance(value, Markup) else escape(value),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["code"] = _code
    return environment.get_template(template).render(values)


def _markdown(value: object) -> str:
    return MARKDOWN_SIGNS.sub(r"\\\g<0>", " ".join(str(value).split()))


def _latex(value: object) -> str:
    return re.sub("-(?=-)", "-{}", " ".join(str(value).split()).translate(LATEX_SIGNS))


def _code(value: object) -> Markup:
    """Give a Markdown code span, in more backticks than the text has."""
    text = " ".join(str(value).split())
    fence, gap = "`" * (text.count("`") + 1), " " * ("`" in text)
    return Markup(f"{fence}{gap}{text}{gap}{fence}")
