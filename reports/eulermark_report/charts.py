"""The pieces that plots share: colours, axes, legends, and the two common kinds of chart."""

from __future__ import annotations

import math
import re
import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FixedLocator, FuncFormatter, MaxNLocator, NullLocator

from .document import HALF_WIDTH, Plot
from .labels import shortened
from .tables import digits

Item = TypeVar("Item")

# Okabe and Ito's colours, which stay apart for colour-blind readers, and three more.
COLOURS = ("#0072b2", "#e69f00", "#009e73", "#d55e00", "#cc79a7", "#56b4e9", "#5b4a9c", "#8c6d31", "#a3b518")
MARKERS = "osD^vP<>X"
GREY, INK = "#8b95a5", "#1d2939"
BACKENDS = ("serial", "openmp", "cuda", "hip", "opencl")
MOST_BARS, MOST_LINES = 30, 9


def colour(index: int) -> str:
    return COLOURS[index % len(COLOURS)]


def backend_colour(backend: str) -> str:
    return GREY if backend == "reference" else colour((*BACKENDS, backend).index(backend))


def batches(items: Sequence[Item], most: int) -> Iterator[Sequence[Item]]:
    """As few as will do, of even size."""
    size = math.ceil(len(items) / math.ceil(len(items) / most)) if items else 1
    return (items[first : first + size] for first in range(0, len(items), size))


def wrapped(text: str, width: int = 36) -> str:
    return "\n".join(textwrap.wrap(text, width, max_lines=2, placeholder="...")) or " "


def tick_text(value: float, _: object = None) -> str:
    for size, suffix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if size <= abs(value) < 1e15 and value % 100 == 0:
            return f"{value / size:g}{suffix}"
    return re.sub(r"\.?0*e-0?", "e-", f"{value:.4e}") if 0 < abs(value) < 1e-3 else f"{value:,g}"


def tick_logarithmically(axis: Axis) -> None:
    """Call it once the limits are known. Matplotlib's own ticks need mathtext, and are slow."""
    low, high = (math.log10(end) for end in axis.get_view_interval())
    steps = (1, 2, 3, 5, 7) if high - low < 1 else (1, 2, 5) if high - low < 2.6 else (1,)
    powers = range(math.floor(low), math.ceil(high) + 1, math.ceil((high - low) / 8))
    ticks = [step * 10.0**power for power in powers for step in steps]
    is_narrow = high - low < 0.4
    axis.set_major_locator(MaxNLocator(5) if is_narrow else FixedLocator(ticks))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(tick_text))


def start_at_zero(axes: Axes) -> None:
    axes.set_ylim(0, 1.06 * axes.dataLim.ymax)


def finish_axes(axes: Axes, x_label: str, y_label: str) -> None:
    axes.set(xlabel=x_label, ylabel=y_label)
    axes.grid(True)
    for axis, scale in ((axes.xaxis, axes.get_xscale()), (axes.yaxis, axes.get_yscale())):
        if scale == "log":
            tick_logarithmically(axis)


def _legend_columns(texts: Sequence[str], width: float) -> int:
    characters_an_inch, handle = 15, 8
    return max(1, int(width * characters_an_inch / (max(map(len, texts)) + handle)))


def legend_height(texts: Sequence[str], width: float = HALF_WIDTH) -> float:
    return 0.1 + 0.18 * math.ceil(len(texts) / _legend_columns(texts, width)) if texts else 0


def add_legend(figure: Figure, entries: Sequence[tuple[Artist, str]]) -> None:
    """Below the plot, where it hides nothing."""
    if not entries:
        return
    width, height = figure.get_size_inches()
    texts = [shortened(text, int(13 * width)) for _, text in entries]
    # The texts are set afterwards, since matplotlib drops an entry that starts with an underscore.
    legend = figure.legend(
        [handle for handle, _ in entries],
        ["entry"] * len(entries),
        loc="lower center",
        ncols=_legend_columns(texts, width),
        borderaxespad=0,
    )
    for shown, text in zip(legend.get_texts(), texts):
        shown.set_text(text)
    share = legend_height(texts, width) / height
    figure.set_layout_engine("constrained", rect=(0, share, 1, 1 - share))


@dataclass
class Bar:
    label: str
    value: float
    interval: tuple[float, float] | None = None
    colour: str = COLOURS[0]
    remark: str = ""


def bars_height(count: int) -> float:
    return 0.7 + 0.33 * count


def name_rows(axes: Axes, names: Sequence[str], width: int = 36) -> None:
    axes.set_yticks(range(len(names)), [wrapped(name, width) for name in names], fontsize=8.5, linespacing=1)
    axes.set_ylim(len(names) - 0.4, -0.6)
    axes.tick_params(axis="y", length=0)
    axes.grid(True, axis="x")


def draw_bars(axes: Axes, bars: Sequence[Bar], unit: str) -> None:
    axes.barh(range(len(bars)), [bar.value for bar in bars], 0.68, color=[bar.colour for bar in bars])
    ends = []
    for row, bar in enumerate(bars):
        low, high = bar.interval or (bar.value, bar.value)
        if low < high:
            axes.plot([low, high], [row, row], color=INK, marker="|", linewidth=0.9)
        text = f"{digits(bar.value)}{bar.remark}"
        axes.annotate(text, (high, row), (4, 0), textcoords="offset points", va="center", fontsize=8)
        ends.append(high)
    axes.set(xlabel=unit, xlim=(0, 1.16 * max(ends) or 1))
    axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
    axes.xaxis.set_major_formatter(FuncFormatter(tick_text))
    axes.grid(True, axis="x")


def bar_plots(name: str, title: str, caption: str, bars: Sequence[Bar], unit: str) -> Iterator[Plot]:
    for batch in batches(bars, MOST_BARS):

        def draw(figure: Figure, batch: Sequence[Bar] = batch) -> None:
            axes = figure.subplots()
            draw_bars(axes, batch, unit)
            name_rows(axes, [bar.label for bar in batch])

        yield Plot(name, title, caption, draw, height=bars_height(len(batch)))


@dataclass
class Line:
    label: str
    x: Sequence[float]
    y: Sequence[float]
    intervals: Sequence[tuple[float, float]] = ()


def draw_lines(axes: Axes, lines: Sequence[Line]) -> list[tuple[Artist, str]]:
    entries: list[tuple[Artist, str]] = []
    for index, line in enumerate(lines):
        marker = MARKERS[index % len(MARKERS)] if len(line.x) <= 40 else ""
        entries.append((axes.plot(line.x, line.y, color=colour(index), marker=marker)[0], line.label))
        if line.intervals:
            lows, highs = zip(*line.intervals)
            axes.fill_between(line.x, lows, highs, color=colour(index), alpha=0.16, linewidth=0)
    return entries


def line_plots(
    name: str, title: str, caption: str, lines: Sequence[Line], x_label: str, y_label: str, logarithmic: str
) -> Iterator[Plot]:
    """`logarithmic` holds the letters of such axes. A linear y axis starts at zero."""
    for batch in batches(lines, MOST_LINES):

        def draw(figure: Figure, batch: Sequence[Line] = batch) -> None:
            axes = figure.subplots()
            axes.set(**{f"{letter}scale": "log" for letter in logarithmic})
            add_legend(figure, draw_lines(axes, batch))
            if "y" not in logarithmic:
                start_at_zero(axes)
            finish_axes(axes, x_label, y_label)

        yield Plot(name, title, caption, draw, height=3 + legend_height([line.label for line in batch]))
