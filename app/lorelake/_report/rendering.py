"""Jinja, set up so that whatever a book holds stays text."""

from typing import Any
from urllib.parse import quote

import jinja2
from jinja2.runtime import Context
from markupsafe import Markup

from lorelake._values import printable
from lorelake._wording import page_range, party_levels, plural


def environment() -> jinja2.Environment:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("lorelake._report"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        finalize=_without_control_codes,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    templates.filters.update(link=_link, plural=plural, page_range=page_range, party_levels=party_levels)
    return templates


@jinja2.pass_context
def _link(context: Context, name: str) -> str:
    """Return the relative address of a report file, from the page being rendered."""
    return f"{context['root']}{quote(name)}"


def _without_control_codes(value: Any) -> Any:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
