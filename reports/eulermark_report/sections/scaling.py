"""Strong and weak scaling. What the model projects is never drawn as if it were measured."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from ..charts import GREY, MOST_LINES, add_legend, batches, colour, finish_axes, legend_height, start_at_zero
from ..document import FULL_WIDTH, Block, Plot
from ..inputs import Inputs
from ..labels import group_by, joined, labels, shared
from ..node import Node
from ..records import Result
from ..tables import percent, table
from .columns import RUN, number, of_pairs

SERIES = ("strong", "weak")


def _points(first: Result, series: str) -> list[Node]:
    points = first.record.node["scaling"][series]
    return [point for point in points if point["parts"].positive and point["speed_up"].positive]


def _draw_series(axes: Axes, points: list[Node], key: str, unit: float, shade: str) -> Artist:
    def places(chosen: list[Node]) -> list[list[float]]:
        return [
            [(point[name].number or 0) * scale for point in chosen]
            for name, scale in (("parts", 1), (key, unit))
        ]

    measured = [point for point in points if not point["projection"].flag]
    projected = [point for point in points if point["projection"].flag]
    if projected:
        axes.plot(*places(measured[-1:] + projected), ":o", color=shade, markerfacecolor="white")
    return axes.plot(*places(measured), "-o", color=shade)[0]


def _draw(studies: Sequence[tuple[str, Result]], figure: Figure) -> None:
    strong, weak = figure.subplots(1, 2, squeeze=False)[0]
    entries = []
    for index, (label, first) in enumerate(studies):
        entries.append((_draw_series(strong, _points(first, "strong"), "speed_up", 1, colour(index)), label))
        _draw_series(weak, _points(first, "weak"), "efficiency", 100, colour(index))
    points = [point for _, first in studies for series in SERIES for point in _points(first, series)]
    counts = sorted({1, 2, *(point["parts"].positive or 1 for point in points)})
    entries.append((strong.plot(counts, counts, "--", color=GREY, linewidth=1, zorder=1)[0], "ideal"))
    weak.plot(counts, [100] * len(counts), "--", color=GREY, linewidth=1, zorder=1)
    if any(point["projection"].flag for point in points):
        hollow = Line2D([], [], linestyle=":", marker="o", color=GREY, markerfacecolor="white")
        entries.append((hollow, "projected, not measured"))
    strong.set(xscale="log", yscale="log", title="Strong: one grid")
    start_at_zero(weak)
    weak.set(xscale="log", title="Weak: the same cells in each part")
    finish_axes(strong, "parts", "speed-up over one part")
    finish_axes(weak, "parts", "efficiency, %")
    for axes in (strong, weak):
        axes.set_xticks(counts[:: 1 + len(counts) // 12])
    add_legend(figure, entries)


def _basis(point: Node) -> str:
    if point["projection"].flag:
        return "projected, not measured"
    return "measured; parts share a device" if point["shares_device"].flag else "measured"


def blocks(inputs: Inputs) -> Iterator[Block]:
    firsts = (record.results[0] for record in inputs.records if record.results and record.node["scaling"])
    studies = list({first.key: first for first in firsts if _points(first, "strong")}.values())
    for case, group in group_by(studies, lambda first: first.case).items():
        caption = f"{shared(group)}. The baseline is one part of the same backend, in the same precision."
        names = [joined([label, first.precision]) for label, first in zip(labels(group, "precision"), group)]
        for batch in batches(list(zip(names, group)), MOST_LINES):
            height = 3.2 + legend_height([label for label, _ in batch], FULL_WIDTH)
            yield Plot(f"scaling {case}", case, caption, partial(_draw, batch), FULL_WIDTH, height)
    for series in SERIES:
        yield table(
            f"{series}-scaling",
            f"{series.capitalize()} scaling",
            [(first, point) for first in studies for point in _points(first, series)],
            of_pairs(
                [
                    *(column for column in RUN if column[0] in ("Machine", "Case")),
                    ("Baseline", lambda first: f"one part of {first.backend}, {first.precision}"),
                ],
                [
                    ("Parts", number("parts")),
                    ("Cells", number("cells")),
                    ("ms a step", number("seconds_per_step", 1e-3)),
                    ("Speed-up", number("speed_up")),
                    ("Efficiency, %", lambda point: percent(point["efficiency"].number)),
                    ("Exchange, ms", number("exchange_seconds_per_step", 1e-3)),
                    ("Basis", _basis),
                ],
            ),
        )
