"""A table of text, written for a terminal, Markdown or LaTeX."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from metricaudit.output.escaping import for_latex, for_markdown, for_terminal


@dataclass(frozen=True)
class Grid:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]

    def lines(self, format: str) -> Iterator[str]:
        escape = {"markdown": for_markdown, "latex": for_latex}.get(format, for_terminal)
        rows = [[escape(cell) for cell in row] for row in (self.header, *self.rows)]
        widths = [max(3, *map(len, column)) for column in zip(*rows, strict=True)]
        header, *body = (
            [row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])] for row in rows
        )
        if format == "markdown":
            rule = ["-" * widths[0], *("-" * (width - 1) + ":" for width in widths[1:])]
            yield from (
                f"{escape(self.caption)}:",
                "",
                *(f"| {' | '.join(row)} |" for row in (header, rule, *body)),
            )
        elif format == "latex":
            yield from (r"\begin{table}[ht]", r"\centering", rf"\caption{{{escape(self.caption)}}}")
            yield from (
                rf"\begin{{tabular}}{{l{'r' * (len(widths) - 1)}}}",
                r"\hline",
                " & ".join(header) + r" \\",
                r"\hline",
            )
            yield from (" & ".join(row) + r" \\" for row in body)
            yield from (r"\hline", r"\end{tabular}", r"\end{table}")
        else:
            yield from (
                escape(self.caption),
                *("  " + "  ".join(row).rstrip() for row in (header, *body)),
            )
