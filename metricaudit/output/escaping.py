"""Users' text stays text, wherever we write it."""

from __future__ import annotations

import re

_CONTROL = re.compile(
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}"}
_LATEX |= {
    "±": r"$\pm$",
    "²": "$^2$",
    "−": "$-$",
    "≥": r"$\geq$",
    **{sign: "\\" + sign for sign in "&%$#_{}"},
}


def for_terminal(text: str) -> str:
    """One line with no control characters, and as long as it was, so that columns still hold."""
    return _CONTROL.sub(lambda found: " " if found[0].isspace() else "?", text).replace("\t", " ")


def for_markdown(text: str) -> str:
    return re.sub(r"[\\`*\[\]<>|$~&]|(?<![^\W_])_|_(?![^\W_])", r"\\\g<0>", for_terminal(text))


def for_latex(text: str) -> str:
    return "".join(_LATEX.get(character, character) for character in for_terminal(text))


def for_spreadsheet(text: str) -> str:
    is_number = re.fullmatch(r"[+-]?[\d.]+(?:e[+-]?\d+)?", text)
    text = for_terminal(text)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) and not is_number else text
