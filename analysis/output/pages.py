"""Pages from templates. Each extends page.html, and whatever it is given stays text."""

import re
from pathlib import Path

import jinja2

from sim.errors import printable

_TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parents[1]),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
# How page.html begins.
is_our_page = re.compile(
    rb'(?s)<!doctype html>.{0,300}data:">\s+<link rel="icon" href="data:,">'
).match


def render_page(template: str, /, **values: object) -> str:
    """`template` is a path in this package, such as "studies/report.html"."""
    return printable(_TEMPLATES.get_template(template).render(values))
