"""A table of text, written for a terminal, Markdown or LaTeX."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from metricaudit.output.escaping import for_latex, for_markdown, for_terminal

_GAP = 3
_TERMINAL_WIDTH = 120
# How many characters fit across the page of a standard article in each size, and how many rows.
_LATEX_SIZES = {68: "", 74: r"\small", 80: r"\footnotesize", 86: r"\scriptsize"}
_LATEX_ROWS = 40
_LATEX_BOLD = r"\textbf{{{}}}"


@dataclass(frozen=True)
class Grid:
    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    bold: frozenset[tuple[int, int]] = frozenset()  # the row and column of each bold value

    def lines(self, format: str) -> Iterator[str]:
        """A table that is too large for the screen or the page is continued in another."""
        if format == "markdown":
            yield from self._markdown()
            return
        is_latex = format == "latex"
        room = (max(_LATEX_SIZES), _LATEX_ROWS) if is_latex else (_TERMINAL_WIDTH, len(self.rows))
        for index, piece in enumerate(self._pieces(*room)):
            if index:
                yield ""
            yield from piece._latex() if is_latex else piece._text()

    def booktabs(self, label: str) -> Iterator[str]:
        """In one piece, which is shrunk if no size of type fits it on the page."""
        header, *body = (" & ".join(row) + r" \\" for row in self._aligned(for_latex, _LATEX_BOLD))
        span = _span(_widths([self.header, *self.rows]))
        size = next((size for width, size in _LATEX_SIZES.items() if span <= width), None)
        yield r"% Needs \usepackage{booktabs" + (",graphicx}" if size is None else "}")
        yield from (r"\begin{table}[t]", r"\centering" + (size or ""))
        yield from (rf"\caption{{{for_latex(self.caption)}.}}", rf"\label{{{label}}}\smallskip")
        shrink, end = (r"\resizebox{\linewidth}{!}{", "}") if size is None else ("", "")
        yield rf"{shrink}\begin{{tabular}}{{l{'c' * (len(self.header) - 1)}}}"
        yield from (r"\toprule", header, r"\midrule", *body, r"\bottomrule")
        yield from (r"\end{tabular}" + end, r"\end{table}")

    def _pieces(self, width: int, height: int) -> Iterator[Grid]:
        widths = _widths([self.header, *self.rows])
        groups = [[0]]  # every piece repeats the first column
        for column in range(1, len(widths)):
            is_too_wide = _span([widths[index] for index in (*groups[-1], column)]) > width
            if is_too_wide and len(groups[-1]) > 1:
                groups.append([0])
            groups[-1].append(column)
        caption = self.caption
        for columns in groups:
            header, *rows = ([row[index] for index in columns] for row in (self.header, *self.rows))
            for start in range(0, len(rows), height) if rows else [0]:
                yield Grid(caption, header, rows[start : start + height])
                caption = f"{self.caption} (continued)"

    def _aligned(self, escape: Callable[[str], str], bold: str = "{}") -> list[list[str]]:
        rows = [[escape(cell) for cell in row] for row in (self.header, *self.rows)]
        for row, column in self.bold:
            value, space, spread = rows[row + 1][column].partition(" ")
            rows[row + 1][column] = bold.format(value) + space + spread
        widths = _widths(rows)

        def padded(column: int, cell: str) -> str:
            space = " " * (widths[column] - screen_width(cell))
            return space + cell if column else cell + space

        return [[padded(column, cell) for column, cell in enumerate(row)] for row in rows]

    def _text(self) -> Iterator[str]:
        yield for_terminal(self.caption)
        yield from (("  " + "  ".join(row)).rstrip() for row in self._aligned(for_terminal))

    def _markdown(self) -> Iterator[str]:
        header, *body = self._aligned(for_markdown, "**{}**")
        first, *others = map(screen_width, header)
        rule = ["-" * first, *("-" * (width - 1) + ":" for width in others)]
        yield from (f"{for_markdown(self.caption)}:", "")
        yield from (f"| {' | '.join(row)} |" for row in (header, rule, *body))

    def _latex(self) -> Iterator[str]:
        """With no package needed."""
        header, *body = (" & ".join(row) + r" \\" for row in self._aligned(for_latex))
        span = min(_span(_widths([self.header, *self.rows])), max(_LATEX_SIZES))
        size = next(size for width, size in _LATEX_SIZES.items() if span <= width)
        yield from (r"\begin{table}[htbp]", r"\centering" + size)
        yield rf"\caption{{{for_latex(self.caption)}}}"
        yield rf"\begin{{tabular}}{{l{'r' * (len(self.header) - 1)}}}"
        yield from (r"\hline", header, r"\hline", *body, r"\hline")
        yield from (r"\end{tabular}", r"\end{table}")


def screen_width(text: str) -> int:
    """Columns on a screen, where a Chinese character takes two."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)


def _widths(rows: Sequence[Sequence[str]]) -> list[int]:
    return [max(3, *map(screen_width, column)) for column in zip(*rows, strict=True)]


def _span(widths: Sequence[int]) -> int:
    return sum(widths) + _GAP * len(widths)
