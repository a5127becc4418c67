"""One look for every plot, and its bytes as SVG or PDF."""

from __future__ import annotations

import io
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from metricaudit.core.phrasing import shortened
from metricaudit.output.escaping import for_terminal

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# Okabe and Ito's colours, which colour-blind readers can tell apart. Lines differ in dashes too.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 2)))
CHANCE: dict[str, Any] = {"color": "#888888", "linewidth": 0.8, "linestyle": ":"}
POINT: dict[str, Any] = {"color": "#222222", "marker": "o", "linestyle": "", "zorder": 5}

_STYLE: dict[Any, Any] = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "figure.constrained_layout.use": True,
    "font.size": 9,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "text.parse_math": False,  # a class may be named `$5 to $10`
}
_WIDTH = 4.2


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    draw: Callable[[Axes], None]
    height: float = 3.2

    def saved(self, format: str) -> bytes:
        from matplotlib.figure import Figure

        data = io.BytesIO()
        undated = {"svg": ("Date", "Creator", "Format", "Type"), "pdf": ("CreationDate",)}[format]
        with _styled(self.name):
            figure = Figure(figsize=(_WIDTH, self.height))
            self.draw(figure.add_subplot())
            figure.savefig(data, format=format, metadata=dict.fromkeys(undated))
        return data.getvalue()

    def inline_svg(self) -> str:
        """Without the prolog, and without the ids that would repeat from plot to plot."""
        svg = self.saved("svg").decode()
        return re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])


def label(name: str) -> str:
    """A user's name for a class or model. A legend would hide one that starts with `_`."""
    return re.sub("^_", "\u200b_", shortened(for_terminal(name), 24))


def line(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "linestyle": DASHES[index % len(DASHES)]}


def unit_square(axes: Axes, across: str, up: str, legend_at: Any = "best") -> None:
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel=across, ylabel=up)
    axes.legend(loc=legend_at)


@contextmanager
def _styled(salt: str) -> Iterator[None]:
    from matplotlib import style

    with style.context(["default", _STYLE | {"svg.hashsalt": salt}]), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # glyphs that only the reader's fonts have
        yield
