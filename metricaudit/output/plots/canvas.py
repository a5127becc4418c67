"""One look for every plot, and its bytes as SVG or PDF."""

from __future__ import annotations

import io
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, cast

from metricaudit.output.escaping import for_terminal

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Okabe and Ito's colours, which colour-blind readers can tell apart. Lines differ in dashes too.
COLOURS = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9")
DASHES = ("-", "--", "-.", ":", (0, (5, 1, 1, 1, 1, 1)), (0, (8, 2)))
CHANCE: dict[str, Any] = {"color": "#888888", "linewidth": 0.8, "linestyle": ":"}
POINT: dict[str, Any] = {"color": "#222222", "marker": "o", "linestyle": "", "zorder": 5}

_STYLE: dict[Any, Any] = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "svg.fonttype": "none",
    "text.parse_math": False,  # a class may be named `$5 to $10`
}
_WIDTH, _LONGEST_LABEL = 4.2, 28


@dataclass(frozen=True)
class Plot:
    name: str
    caption: str
    draw: Callable[[Axes], None]
    height: float = 3.2
    width: float = _WIDTH

    @property
    def is_wide(self) -> bool:
        return self.width > _WIDTH

    def figure(self) -> Figure:
        from matplotlib.figure import Figure

        with _styled(self.name):
            figure = Figure(figsize=(self.width, self.height))
            self.draw(figure.add_subplot())
            # One pass, for speed. The margin on the right is for a tick that only then appears.
            below = max((legend.get_window_extent().y1 for legend in figure.legends), default=0)
            figure.tight_layout(pad=0.4, rect=(0, below / figure.bbox.height, 0.97, 1))
            figure.set_layout_engine(None)
        return figure

    def saved(self, format: str, keyword: str | None = None) -> bytes:
        data = io.BytesIO()
        undated = {"svg": ("Date", "Creator", "Format", "Type"), "pdf": ("CreationDate",)}[format]
        metadata = dict.fromkeys(undated) | ({"Keywords": keyword} if keyword else {})
        with _styled(self.name):
            self.figure().savefig(data, format=format, metadata=metadata)
        return data.getvalue()

    def inline_svg(self) -> str:
        """Without the prolog, and without the ids that would repeat from plot to plot."""
        svg = self.saved("svg").decode()
        return re.sub(r'<g id="[^"]*"', "<g", svg[svg.index("<svg") :])


def labels(names: Iterable[str]) -> list[str]:
    """Users' names for classes or models, shortened so that they still differ."""
    whole = [for_terminal(name) for name in names]
    short = [_shortened(name, whole) for name in whole]
    times = Counter(short)
    distinct = (text if times[text] == 1 else name for text, name in zip(short, whole, strict=True))
    return [re.sub("^_", "\u200b_", text) for text in distinct]  # a legend would hide `_a`


def _shortened(name: str, names: Iterable[str]) -> str:
    """Keeps the start, and the part where the name parts from the one most like it."""
    if len(name) <= _LONGEST_LABEL:
        return name
    shared = max((_shared_start(name, other) for other in names if other != name), default=0)
    if shared < _LONGEST_LABEL - 6:
        return name[: _LONGEST_LABEL - 1] + "…"
    room = _LONGEST_LABEL - 10
    start = min(shared - 4, len(name) - room)
    return f"{name[:8]}…{name[start : start + room]}{'…' if name[start + room :] else ''}"


def _shared_start(one: str, other: str) -> int:
    differences = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def line(index: int) -> dict[str, Any]:
    return {"color": COLOURS[index % len(COLOURS)], "linestyle": DASHES[index % len(DASHES)]}


def unit_square(axes: Axes, across: str, up: str) -> None:
    axes.set(xlim=(-0.02, 1.02), ylim=(-0.02, 1.02), xlabel=across, ylabel=up)
    legend_below(axes)


def legend_below(axes: Axes) -> None:
    """Outside the axes, where it covers no line. The figure grows to make room."""
    names = axes.get_legend_handles_labels()[1]
    columns = max(1, min(len(names), 66 // (max(map(len, names)) + 8)))
    figure = cast("Figure", axes.figure)
    figure.legend(loc="lower center", borderaxespad=0.2, ncols=columns, columnspacing=1)
    figure.set_figheight(figure.get_figheight() + 0.17 * -(-len(names) // columns))


@contextmanager
def _styled(salt: str) -> Iterator[None]:
    from matplotlib import style

    with style.context(["default", _STYLE | {"svg.hashsalt": salt}]), warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # glyphs that only the reader's fonts have
        yield
