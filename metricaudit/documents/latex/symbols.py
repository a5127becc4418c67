"""What a LaTeX macro without arguments prints."""

from __future__ import annotations

import re
from functools import cache
from typing import Any

_PRINTED = {
    ",": "\u2009",
    "\\": "\n",
    "newline": "\n",
    "linebreak": "\n",
    "to": "→",
    "sim": "~",
    "textasciitilde": "~",
    "texttildelow": "~",
    "textminus": "−",
    "textpm": "±",
    "texttimes": "×",
    "textendash": "–",
    "textbar": "|",
    "textunderscore": "_",
    **dict.fromkeys(("%", "percent", "textpercent"), "%"),
    **dict.fromkeys(("le", "leq", "leqslant", "leqq", "lesssim"), "≤"),
    **dict.fromkeys(("ge", "geq", "geqslant", "geqq", "gtrsim"), "≥"),
    **dict.fromkeys(("lt", "ll", "textless"), "<"),
    **dict.fromkeys(("gt", "gg", "textgreater"), ">"),
    **dict.fromkeys(("-", "/", "(", ")", "[", "]", "!", "left", "right", "xspace"), ""),
    **dict.fromkeys((" ", "\n", "\r", ";", ":", "quad", "qquad", "hfill", "enspace"), " "),
}
# A relation changes what the number after it claims, so even a package's own must not vanish.
_RELATIONS = {"approx|sim$|^sim|^cong$": "≈", "less|leq": "<", "greater|gtr|geq": ">"}


@cache
def symbol(name: str) -> str:
    if name in _PRINTED:
        return _PRINTED[name]
    for pattern, relation in _RELATIONS.items():
        if re.search(pattern, name):
            return relation
    printed = getattr(_converter().latex_context.get_macro_spec(name), "simplify_repl", None)
    return printed if isinstance(printed, str) and len(printed) <= 2 and "%" not in printed else ""


@cache
def accented(accent: str, letter: str) -> str:
    printed: str = _converter().latex_to_text(f"\\{accent}{{{letter}}}")
    return printed


@cache
def _converter() -> Any:
    from pylatexenc.latex2text import LatexNodes2Text

    return LatexNodes2Text()
