"""Templates to self-contained HTML, in which users' text is escaped."""

from __future__ import annotations

import base64
import hashlib
import re
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape

from metricaudit.core.phrasing import figure, plural
from metricaudit.core.version import __version__

GENERATOR = '<meta name="generator" content="metricaudit'

_TEMPLATES = Path(__file__).parent / "templates"


def render(template: str, **values: object) -> bytes:
    html = _environment().get_template(template).render(values)
    return html.encode(errors="replace")


def compile_templates() -> None:
    for template in _environment().list_templates(filter_func=lambda name: ".html" in name):
        _environment().get_template(template)


def _with_code(text: str) -> Markup:
    """Messages mark code with backticks."""
    parts = str(text).split("`")
    if len(parts) % 2 == 0:
        return escape(text)
    return Markup().join(
        Markup("<code>{}</code>").format(part) if index % 2 else part
        for index, part in enumerate(parts)
    )


def _capitalised(text: str) -> str:
    """Names such as `mAP` and `macro-F1` stay as they are."""
    return re.sub(r"^[a-z](?=[a-z]*(?: |$))", lambda first: first[0].upper(), text)


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script, styles = ((_TEMPLATES / name).read_text("utf-8") for name in ("sort.js", "review.css"))
    environment.globals |= {
        "figure": figure,
        "plural": plural,
        "version": __version__,
        "styles": Markup(styles),
        "script": Markup(script),
        # The page's policy lets this one script run, and nothing load.
        "script_hash": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    environment.filters |= {"code": _with_code, "sentence": _capitalised}
    return environment
