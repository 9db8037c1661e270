"""Lines over their exact solutions, pictures of the flows, and animations."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Literal

from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from matplotlib.text import Text

from ..charts import INK, add_legend, colour, legend_height
from ..document import FULL_WIDTH, HALF_WIDTH, Animation, Block, FrameShower, Plot
from ..inputs import Inputs
from ..labels import group_by, joined
from ..node import Node
from ..previews import Preview, map_of
from ..records import SCHEME

# The colours of harness/output/raster.c.
SHADES = LinearSegmentedColormap.from_list(
    "eulermark", ["#101448", "#225496", "#26969e", "#8cc86e", "#fdf0a0"]
).with_extremes(bad="#484848")
MOST_OVERLAID = 4


def _previews(inputs: Inputs, with_lines: bool) -> list[list[Preview]]:
    """For each case, its distinct states: the latest time and the finest grid first."""
    found: dict[tuple[str, str], Preview] = {}
    for result in sorted(inputs.results, key=lambda result: not result.is_verified):
        digest = result.node["digest"].text
        preview = Preview(result, result.record.node["previews"][digest])
        if preview.frames and bool(preview.lines) == with_lines and result.verdict != "failed":
            known = found.setdefault((result.case, digest), preview)
            known.node = max(known, preview, key=lambda one: len(one.frames)).node

    def rank(preview: Preview) -> tuple[object, ...]:
        result = preview.result
        return preview.time, result.cells, result.node["steps"].number or 0, result.precision

    cases = group_by(found.values(), lambda preview: preview.result.case).values()
    return [sorted(previews, key=rank, reverse=True) for previews in cases]


def _scheme(preview: Preview) -> str:
    return joined([f"{preview.result.grid} cells", *(preview.result.facets[key] for key in SCHEME)])


def _origin(preview: Preview) -> str:
    return f"{preview.result.backend} ({preview.result.verdict})"


def _caption(preview: Preview) -> str:
    height = preview.node["slice"].number
    cut = "" if height is None else f"the slice at z = {height:.4g}"
    return f"{joined([_scheme(preview), preview.result.precision, cut])}. Solved by {_origin(preview)}."


def _moment(preview: Preview, frame: Node) -> str:
    """A run that iterates to a steady state has no time worth naming."""
    step, time = frame["step"].number or 0, frame["time"].number
    return joined(
        [
            f"t = {time:.4g}" if time and time != step and not preview.result.node["residuals"] else "",
            f"step {step:,.0f}",
        ]
    )


def _ends(frames: list[Node]) -> tuple[float, float]:
    ends = [frame[key].number or 0 for frame in frames for key in ("least", "most")]
    return min(ends), max(ends)


def _clock(axes: Axes, side: Literal["left", "right"]) -> Text:
    """An empty title keeps room for it."""
    axes.set_title(" ")
    return axes.annotate("", (float(side == "right"), 1), (0, 6), "axes fraction", "offset points", ha=side)


def _animations(
    previews: list[Preview],
    draw: Callable[[Preview, Figure], FrameShower],
    size: tuple[float, float],
) -> Iterator[Animation]:
    longest = max(previews, key=lambda preview: len(preview.frames))
    case, frames = longest.result.case, len(longest.frames)
    if frames > 1:
        yield Animation(
            f"animation {case}", f"{case} over time", _caption(longest), partial(draw, longest), frames, *size
        )


def _draw_tube(runs: Sequence[tuple[str, Preview]], figure: Figure) -> None:
    first = runs[0][1]
    entries: dict[str, Artist] = {}
    for axes, quantity in zip(figure.subplots(1, len(first.lines), squeeze=False)[0], first.lines):
        name, style = quantity["name"].text, "." if quantity["exact"] else "-"
        if quantity["exact"]:
            entries["exact"] = axes.plot(*first.curve(quantity["exact"]), color=INK, linewidth=0.9, zorder=3)[
                0
            ]
        for index, (label, preview) in enumerate(runs):
            for curve in (
                preview.curve(line["values"]) for line in preview.lines if line["name"].text == name
            ):
                entries[label] = axes.plot(*curve, style, color=colour(index), markersize=4)[0]
        axes.set_xlabel("x")
        axes.set_ylabel(name)
        axes.locator_params(nbins=5)
        axes.grid(True)
    add_legend(figure, [(handle, label) for label, handle in entries.items()])


def _animate_line(preview: Preview, figure: Figure) -> FrameShower:
    axes = figure.subplots()
    frames = preview.frames
    line = axes.plot(*preview.curve(frames[-1]), color=colour(0))[0]
    axes.update_datalim([(preview.ends(0)[0], end) for end in _ends(frames)])
    axes.autoscale_view()
    axes.set(xlabel="x", ylabel=preview.node["quantity"].text)
    axes.grid(True)
    title = _clock(axes, "right")

    def show(index: int) -> list[Artist]:
        title.set_text(_moment(preview, frames[index]))
        line.set_data(*preview.curve(frames[index]))
        return [line, title]

    return show


def tubes(inputs: Inputs) -> Iterator[Block]:
    for previews in _previews(inputs, with_lines=True):
        first = previews[0]
        alike = (preview for preview in previews if math.isclose(preview.time, first.time, rel_tol=1e-5))
        # The two precisions draw the same line.
        shown = [
            max(same, key=lambda one: one.result.precision) for same in group_by(alike, _scheme).values()
        ]
        runs = [(joined([_scheme(one), one.result.precision]), one) for one in shown[:MOST_OVERLAID]]
        yield Plot(
            f"tube {first.result.case}",
            f"{first.result.case} at t = {first.time:.4g}",
            f"Solved by {joined(dict.fromkeys(_origin(one) for _, one in runs))}.",
            partial(_draw_tube, runs),
            FULL_WIDTH,
            2.5 + legend_height([*dict(runs), "exact"], FULL_WIDTH),
        )
        yield from _animations(previews, _animate_line, (HALF_WIDTH, 3))


def _proportion(preview: Preview) -> float:
    (left, right), (bottom, top) = preview.ends(0), preview.ends(1)
    return (top - bottom) / (right - left)


def _map_size(preview: Preview) -> tuple[float, float]:
    width = FULL_WIDTH if _proportion(preview) < 0.45 else HALF_WIDTH
    return width, 0.8 + min(max((width - 1.5) * _proportion(preview), 0.8), 3.6)


def _draw_map(preview: Preview, frames: list[Node], figure: Figure) -> tuple[Axes, AxesImage]:
    """Shows the last of `frames`, in colours that span them all."""
    axes = figure.subplots()
    least, most = _ends(frames)
    extent = (*preview.ends(0), *preview.ends(1))
    image = axes.imshow(
        map_of(frames[-1]), SHADES, vmin=least, vmax=most, extent=extent, interpolation="none"
    )
    axes.set(
        xlabel="x",
        ylabel="y",
        aspect=1 if 1 / 12 < _proportion(preview) < 8 else "auto",
    )
    axes.locator_params(nbins=6)
    figure.set_layout_engine("compressed")
    figure.colorbar(image, label=preview.node["quantity"].text, pad=0.02)
    return axes, image


def _draw_picture(preview: Preview, figure: Figure) -> None:
    axes, _ = _draw_map(preview, preview.frames[-1:], figure)
    _clock(axes, "left").set_text(_moment(preview, preview.frames[-1]))


def _animate_map(preview: Preview, figure: Figure) -> FrameShower:
    frames = preview.frames
    axes, image = _draw_map(preview, frames, figure)

    title = _clock(axes, "left")

    def show(index: int) -> list[Artist]:
        title.set_text(_moment(preview, frames[index]))
        image.set_data(map_of(frames[index]))
        return [image, title]

    return show


def pictures(inputs: Inputs) -> Iterator[Block]:
    for previews in sorted(
        _previews(inputs, with_lines=False), key=lambda previews: -_map_size(previews[0])[0]
    ):
        first, size = previews[0], _map_size(previews[0])
        case = first.result.case
        yield Plot(f"flow {case}", case, _caption(first), partial(_draw_picture, first), *size)
        yield from _animations(previews, _animate_map, size)
