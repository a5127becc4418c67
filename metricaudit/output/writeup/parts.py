"""The parts of a write-up, and their text in Markdown or LaTeX."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass
from urllib.parse import quote

from metricaudit.output.escaping import for_latex, for_markdown
from metricaudit.output.tables.grid import Grid

_LATEX_HEADINGS = ("section", "subsection", "subsubsection")


@dataclass(frozen=True)
class Heading:
    text: str
    depth: int


@dataclass(frozen=True)
class Gap:
    """What only the author can know."""

    question: str


@dataclass(frozen=True)
class Figure:
    path: str
    caption: str
    is_wide: bool = False


Paragraph = list[str | Gap]
Part = Heading | Paragraph | Grid | Figure


def written(parts: Iterable[Part], format: str) -> str:
    write = _latex if format == "latex" else _markdown
    return "\n\n".join(map(write, filter(None, parts))) + "\n"


def _markdown(part: Part) -> str:
    if isinstance(part, Heading):
        return f"{'#' * (part.depth + 1)} {for_markdown(part.text)}"
    if isinstance(part, Grid):
        return "\n".join(part.lines("markdown"))
    if isinstance(part, Figure):
        return f"![{for_markdown(part.caption)}]({quote(part.path)})"
    sentences = (
        f"**[TODO: {text.question}]**" if isinstance(text, Gap) else for_markdown(text)
        for text in part
    )
    # A model's name at the start of a line must not make it a heading or a list item.
    return re.sub(r"(?m)^(\d*)([#+=.)-])", r"\1\\\2", "\n".join(sentences))


def _latex(part: Part) -> str:
    if isinstance(part, Heading):
        return f"\\{_LATEX_HEADINGS[part.depth]}{{{for_latex(part.text)}}}"
    if isinstance(part, Grid):
        return "\n".join(part.lines("latex"))
    if isinstance(part, Figure):
        return (
            "\\begin{figure}[htbp]\n\\centering\n"
            f"\\includegraphics[width={'' if part.is_wide else 0.6}\\linewidth]{{{part.path}}}\n"
            f"\\caption{{{for_latex(part.caption)}}}\n\\end{{figure}}"
        )
    return "\n".join(
        f"\\textbf{{[TODO: {for_latex(text.question)}]}}"
        if isinstance(text, Gap)
        else for_latex(text)
        for text in part
    )
