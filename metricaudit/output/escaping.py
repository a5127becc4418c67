"""Users' text stays text, wherever we write it."""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import count

_CONTROL = re.compile(
    "[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]"
)
# The brackets of an interval are no link, and stay readable.
_MARKDOWN = re.compile(
    r"(\[[-\d.,e]{1,40}, [-\d.,e]{1,40}\](?![(\[{:]))"
    r"|[\\`*\[\]>|$~&]|<(?! )|(?<![^\W_])_|_(?![^\W_])"
)
_LATEX = {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
_LATEX |= {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}"}
_LATEX |= {"±": r"$\pm$", "²": "$^2$", "−": "$-$", "“": "``", "”": "''"}
_LATEX |= {sign: "\\" + sign for sign in "&%$#_{}"} | {sign: f"{{{sign}}}" for sign in "[]*`"}


def for_terminal(text: str) -> str:
    """One line with no control characters, and as long as it was, so that columns still hold."""
    return _CONTROL.sub(lambda found: " " if found[0].isspace() else "?", text).replace("\t", " ")


def for_markdown(text: str) -> str:
    return _MARKDOWN.sub(lambda found: found[1] or "\\" + found[0], for_terminal(text))


def for_latex(text: str) -> str:
    """A script that pdflatex has no command for stays as it is, for XeLaTeX or LuaLaTeX."""
    from pylatexenc.latexencode import unicode_to_latex

    def encoded(character: str) -> str:
        if character in _LATEX or character < "\u0100":
            return _LATEX.get(character, character)
        return f"{{{unicode_to_latex(character, unknown_char_warning=False)}}}"

    return re.sub("-(?=-)", "-{}", "".join(map(encoded, for_terminal(text))))


def for_spreadsheet(rows: Iterable[Iterable[object]], line_end: str) -> str:
    """CSV in which no text can act as a formula."""
    text = io.StringIO()
    csv.writer(text, lineterminator=line_end).writerows(map(_inert, row) for row in rows)
    return text.getvalue()


def _inert(cell: object) -> object:
    if not isinstance(cell, str) or re.fullmatch(r"[+-]?[\d.]+(?:e[+-]?\d+)?", cell):
        return cell
    text = for_terminal(cell)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def for_file_name(text: str) -> str:
    return re.sub(r"[^\w-]+", "-", text).strip("-")[:60] or "unnamed"


def for_file_names(texts: Iterable[str], taken: Iterable[str] = ()) -> Iterator[str]:
    """No two alike, even on a disk that ignores case: `C++` and `C#` give `C` and `C-2`."""
    used = {name.casefold() for name in taken}
    for text in texts:
        stem = name = for_file_name(unicodedata.normalize("NFC", text))
        numbers = count(2)
        while name.casefold() in used:
            name = f"{stem}-{next(numbers)}"
        used.add(name.casefold())
        yield name
