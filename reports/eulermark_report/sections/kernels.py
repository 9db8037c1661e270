"""Each kernel's place on the roofline, its share of the time, and its resources."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from .. import charts
from ..charts import GREY, INK, MARKERS, Bar, add_legend, batches, colour, legend_height
from ..document import FULL_WIDTH, Block, Plot
from ..inputs import Inputs
from ..labels import group_by, joined, labels, shared
from ..node import Node
from ..records import Result
from ..tables import digits, in_units, percent, table
from .columns import RUN, number, of_pairs, text

MOST_KERNELS = 18
Point = tuple[str, float, float]  # a name, flops a byte, GFLOP/s


def _step_kernels(result: Result) -> list[Node]:
    return [kernel for kernel in result.node["kernels"] if kernel["phase"].text == "steps"]


def _timed_kernels(result: Result) -> list[Node]:
    """A result that was not verified has no speed, in any kernel."""
    return [kernel for kernel in _step_kernels(result) if result.is_verified and kernel["seconds"].positive]


def _roofs(result: Result) -> tuple[float, float]:
    """GB/s and GFLOP/s; zero where not measured."""
    ceilings = result.node["ceilings"]
    bandwidth = max(
        ceilings[f"{kind}_bytes_per_second"].positive or 0 for kind in ("copy", "triad", "in_place")
    )
    return bandwidth / 1e9, (ceilings[f"{result.precision}_flops_per_second"].positive or 0) / 1e9


def _points(result: Result, prefix: str) -> list[Point]:
    return [
        (joined([kernel["name"].text, prefix]), intensity, rate / 1e9)
        for kernel in _timed_kernels(result)
        if (intensity := kernel["flops_per_byte"].positive) and (rate := kernel["flops_per_second"].positive)
    ]


def _draw_roofline(points: Sequence[Point], bandwidth: float, peak: float, figure: Figure) -> None:
    axes = figure.subplots()
    ridge = peak / bandwidth
    left, right = min(ridge / 4, *(p[1] for p in points)) / 2, max(ridge, *(p[1] for p in points)) * 8
    bottom, top = min(left * bandwidth, *(p[2] / 2 for p in points)), 2.2 * max(peak, *(p[2] for p in points))
    axes.set(xscale="log", yscale="log", xlim=(left, right), ylim=(bottom, top))
    axes.plot([left, ridge, right], [left * bandwidth, peak, peak], color=INK)
    middle = (left * ridge) ** 0.5
    for label, at, offset in (
        (f"{digits(peak)} GFLOP/s", (right, peak), (-2, 4)),
        (f"{digits(bandwidth)} GB/s", (middle, middle * bandwidth), (-4, 4)),
    ):
        axes.annotate(label, at, offset, textcoords="offset points", ha="right", fontsize=8)
    entries: list[tuple[Artist, str]] = []
    for index, (name, intensity, rate) in enumerate(points):
        marker = MARKERS[(index + index // len(MARKERS)) % len(MARKERS)]
        drawn = axes.plot(intensity, rate, marker, color=colour(index), markersize=7, mec="white", mew=0.5)
        entries.append((drawn[0], name))
    charts.finish_axes(axes, "flops a byte", "GFLOP/s")
    add_legend(figure, entries)


def rooflines(inputs: Inputs) -> Iterator[Block]:
    measured = inputs.newest(lambda result: all(_roofs(result)) and _points(result, ""))

    def device(result: Result) -> tuple[str, ...]:
        return tuple(result.facets[key] for key in ("machine", "backend", "device", "precision"))

    for group in group_by(measured, device).values():
        first = group[0]
        names = labels(group, "backend") if len(group) > 1 else [""]
        points = [point for name, result in zip(names, group) for point in _points(result, name)]
        bandwidth, peak = (max(roofs) for roofs in zip(*map(_roofs, group)))
        title = joined([first.facets["backend"], first.precision, first.machine.name])
        caption = (
            f"{shared(group)}. The roofs are measured through this backend; flops and bytes are modelled."
        )
        for batch in batches(points, MOST_KERNELS):
            height = 3.5 + legend_height([name for name, _, _ in batch])
            draw = partial(_draw_roofline, batch, bandwidth, peak)
            yield Plot(f"roofline {title}", title, caption, draw, height=height)

    def ceiling(result: Result, key: str) -> float | None:
        return in_units(result.node["ceilings"][key].number, 1e9)

    yield table(
        "ceilings",
        "Measured ceilings",
        {device(r)[:3]: r for r in inputs.results if r.node["ceilings"]}.values(),
        [
            ("Machine", lambda result: result.machine.name),
            ("Backend", lambda result: result.facets["backend"]),
            ("Device", lambda result: result.node["device"].text),
            *(
                (heading, partial(ceiling, key=f"{key}_per_second"))
                for heading, key in (
                    ("Copy, GB/s", "copy_bytes"),
                    ("Triad, GB/s", "triad_bytes"),
                    ("In place, GB/s", "in_place_bytes"),
                    ("fp64, GFLOP/s", "fp64_flops"),
                    ("fp32, GFLOP/s", "fp32_flops"),
                    ("To device, GB/s", "to_device_bytes"),
                    ("To host, GB/s", "to_host_bytes"),
                )
            ),
            ("Launch, µs", lambda result: in_units(result.node["ceilings"]["launch_seconds"].number, 1e-6)),
        ],
    )


def _shares(result: Result) -> dict[str, float]:
    seconds: dict[str, float] = {}
    for kernel in _timed_kernels(result):
        name = kernel["name"].text
        seconds[name] = seconds.get(name, 0) + (kernel["seconds"].positive or 0)
    return {name: 100 * part / sum(seconds.values()) for name, part in seconds.items()}


def _draw_shares(rows: Sequence[tuple[str, dict[str, float]]], named: list[str], figure: Figure) -> None:
    axes = figure.subplots()
    lefts = [0.0] * len(rows)
    entries: list[tuple[Artist, str]] = []
    layers = [(name, colour(i), [shares.get(name, 0) for _, shares in rows]) for i, name in enumerate(named)]
    rest = [sum(share for name, share in shares.items() if name not in named) for _, shares in rows]
    for name, shade, widths in [*layers, ("the rest", GREY, rest)]:
        if any(widths):
            drawn = axes.barh(range(len(rows)), widths, 0.72, left=lefts, color=shade, edgecolor="white")
            texts = [f"{width:.0f}" if width >= 3 else "" for width in widths]
            axes.bar_label(drawn, texts, label_type="center", color="white", fontsize=8, fontweight="bold")
            entries.append((drawn[0], name))
            lefts = [left + width for left, width in zip(lefts, widths)]
    axes.set(xlim=(0, 100), xlabel="share of the steps' time, %")
    charts.name_rows(axes, [label for label, _ in rows], 50)
    add_legend(figure, entries)


def times(inputs: Inputs) -> Iterator[Block]:
    profiled = inputs.newest(_timed_kernels)
    for case, group in group_by(profiled, lambda result: result.case).items():
        for rows in batches(list(zip(labels(group), map(_shares, group))), charts.MOST_BARS):
            totals = sum((Counter(shares) for _, shares in rows), Counter[str]())
            named = [name for name, _ in totals.most_common(len(charts.COLOURS))]
            height = charts.bars_height(len(rows)) + legend_height([*named, "the rest"], FULL_WIDTH)
            draw = partial(_draw_shares, rows, named)
            yield Plot(f"kernels {case}", case, f"{shared(group)}.", draw, FULL_WIDTH, height)
    yield table(
        "kernels",
        "Kernels and copies in the steps",
        [(result, kernel) for result in profiled for kernel in _timed_kernels(result)],
        of_pairs(
            RUN[:-1],
            [
                ("Kernel", text("name")),
                ("Calls", number("calls")),
                ("ms", number("seconds", 1e-3)),
                ("Share, %", lambda kernel: percent(kernel["share"].number)),
                ("GB/s", number("bytes_per_second", 1e9)),
                ("GFLOP/s", number("flops_per_second", 1e9)),
                ("Flops a byte", number("flops_per_byte")),
                ("Of roofline, %", lambda kernel: percent(kernel["roofline_share"].number)),
                ("Limit", text("limit")),
                ("Counted DRAM, GB", lambda kernel: in_units(kernel["counted"]["dram_bytes"].number, 1e9)),
            ],
        ),
        "GB/s and GFLOP/s are of modelled bytes and flops. Counted figures come from hardware counters.",
    )


def _compiled_kernels(result: Result) -> list[Node]:
    return [kernel for kernel in _step_kernels(result) if kernel["registers"].positive]


def _draw_resources(rows: Sequence[tuple[str, Node]], figure: Figure) -> None:
    left, right = figure.subplots(1, 2, sharey=True, squeeze=False)[0]
    registers, occupancies = [], []
    for name, kernel in rows:
        spilled, limit = kernel["spill_bytes"].positive, kernel["occupancy_limit"].text
        remark = f", {digits(spilled)} B spilled" if spilled else ""
        registers.append(
            Bar(name, kernel["registers"].positive or 0, None, colour(3 if spilled else 0), remark)
        )
        share = round(100 * (kernel["occupancy"].positive or 0))
        occupancies.append(
            Bar(name, share, None, colour(2), f", by {limit}" if limit and share < 100 else "")
        )
    charts.draw_bars(left, registers, "registers a thread")
    charts.draw_bars(right, occupancies, "theoretical occupancy, %")
    right.set(xlim=(0, 112), xticks=range(0, 101, 25))
    right.tick_params(axis="y", length=0)
    charts.name_rows(left, [name for name, _ in rows], 50)


def resources(inputs: Inputs) -> Iterator[Block]:
    compiled = inputs.newest(_compiled_kernels)
    kinds = group_by(compiled, lambda result: (result.facets["device"], result.case, result.precision))
    for kind, group in kinds.items():
        names = (
            labels(group, "backend" if len({r.backend for r in group}) == 1 else "")
            if len(group) > 1
            else [""]
        )
        rows = [
            (joined([kernel["name"].text, name]), kernel)
            for name, result in zip(names, group)
            for kernel in _compiled_kernels(result)
        ]
        for batch in batches(rows, charts.MOST_BARS):
            draw, height = partial(_draw_resources, batch), 0.7 + 0.25 * len(batch)
            yield Plot(
                f"occupancy {joined(kind)}", joined(kind), f"{shared(group)}.", draw, FULL_WIDTH, height
            )
    yield table(
        "occupancy",
        "Resources of each kernel",
        [(result, kernel) for result in compiled for kernel in _compiled_kernels(result)],
        of_pairs(
            [column for column in RUN if column[0] != "Grid"],
            [
                ("Kernel", text("name")),
                ("Group size", number("group_size")),
                ("Registers", number("registers")),
                ("Scalar registers", number("scalar_registers")),
                ("Spills, B", number("spill_bytes")),
                ("Shared, B", number("shared_bytes")),
                ("Occupancy, %", lambda kernel: percent(kernel["occupancy"].number)),
                ("Achieved, %", lambda kernel: percent(kernel["counted"]["occupancy"].number)),
                ("Limited by", text("occupancy_limit")),
            ],
        ),
    )
