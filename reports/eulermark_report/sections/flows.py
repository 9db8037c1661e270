"""The previews that records carry: lines over their exact solutions, pictures, and animations."""

from __future__ import annotations

import base64
import io
import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.figure import Figure
from matplotlib.image import AxesImage
from numpy.typing import NDArray
from PIL import Image

from ..charts import INK, add_legend, colour, legend_height
from ..document import FULL_WIDTH, HALF_WIDTH, Animation, Block, Plot
from ..inputs import Inputs
from ..labels import group_by, joined
from ..node import Node
from ..records import Result

Field = NDArray[np.float64]

# The colours of harness/output/raster.c.
SHADES = LinearSegmentedColormap.from_list(
    "eulermark", ["#101448", "#225496", "#26969e", "#8cc86e", "#fdf0a0"]
).with_extremes(bad="#484848")
LONGEST_SIDE = 4096
MOST_OVERLAID = 4


@dataclass
class Preview:
    result: Result
    node: Node

    @property
    def frames(self) -> list[Node]:
        return list(self.node["frames"])

    @property
    def time(self) -> float:
        return self.result.node["simulated_time"].number or 0

    @property
    def caption(self) -> str:
        result, height = self.result, self.node["slice"].number
        words = [result.facets[key] for key in ("precision", "limiter", "integrator")]
        cut = "" if height is None else f"the slice at z = {height:.4g}"
        return (
            f"{joined([f'{result.grid} cells', *words, cut])}. Solved by {result.backend}: {result.verdict}."
        )

    @property
    def extent(self) -> tuple[float, float, float, float]:
        lower, upper = self.node["lower"].numbers, self.node["upper"].numbers
        if min(len(lower), len(upper)) < 2 or not (lower[0] < upper[0] and lower[1] < upper[1]):
            self.node.refuse("needs a 'lower' corner below its 'upper' one")
        return lower[0], upper[0], lower[1], upper[1]


def _previews(inputs: Inputs, with_lines: bool) -> list[list[Preview]]:
    """For each case, its distinct states: the latest time and the finest grid first."""
    found: dict[str, Preview] = {}
    for result in sorted(inputs.results, key=lambda result: not result.is_verified):
        digest = result.node["digest"].text
        preview = Preview(result, result.record.node["previews"][digest])
        if preview.node and bool(preview.node["lines"]) == with_lines and result.verdict != "failed":
            known = found.setdefault(f"{result.case} {digest}", preview)
            known.node = max(known.node, preview.node, key=lambda node: len(list(node["frames"])))

    def rank(preview: Preview) -> tuple[object, ...]:
        return (
            preview.time,
            preview.result.node["steps"].number or 0,
            preview.result.cells,
            preview.result.precision,
        )

    cases = group_by(found.values(), lambda preview: preview.result.case).values()
    return [sorted(previews, key=rank, reverse=True) for previews in cases]


def _moment(frame: Node) -> str:
    step, time = frame["step"].number or 0, frame["time"].number
    return joined([f"t = {time:.4g}" if time or not step else "", f"step {step:,.0f}"])


def _line_values(preview: Preview, values: Node) -> tuple[list[float], list[float]]:
    x, y = preview.node["x"].numbers, values.numbers
    if len(x) != len(y):
        values.refuse("needs a value for each of 'x'")
    return x, y


def _draw_tube(runs: Sequence[tuple[str, Preview]], figure: Figure) -> None:
    first = runs[0][1]
    quantities = list(first.node["lines"])
    entries: dict[str, Artist] = {}
    for axes, quantity in zip(figure.subplots(1, len(quantities), squeeze=False)[0], quantities):
        name = quantity["name"].text
        if quantity["exact"]:
            exact = _line_values(first, quantity["exact"])
            entries["exact"] = axes.plot(*exact, color=INK, linewidth=0.9, zorder=3)[0]
        for index, (label, preview) in enumerate(runs):
            for line in preview.node["lines"]:
                if line["name"].text == name:
                    style = "." if quantity["exact"] else "-"
                    drawn = axes.plot(
                        *_line_values(preview, line["values"]), style, color=colour(index), markersize=4
                    )
                    entries[label] = drawn[0]
        axes.set(xlabel="x", title=name)
        axes.locator_params(nbins=5)
        axes.grid(True)
    add_legend(figure, [(handle, label) for label, handle in entries.items()])


def _animate_line(preview: Preview, figure: Figure) -> Callable[[int], None]:
    axes = figure.subplots()
    frames = preview.frames
    lines = [axes.plot(*_line_values(preview, frame["values"]), color=colour(0))[0] for frame in frames]
    axes.set(xlabel="x", ylabel=preview.node["quantity"].text)
    axes.grid(True)

    def show(shown: int) -> None:
        axes.set_title(_moment(frames[shown]))
        for index, line in enumerate(lines):
            line.set_visible(index == shown)

    return show


def _animations(
    previews: list[Preview],
    draw: Callable[[Preview, Figure], Callable[[int], None]],
    size: tuple[float, float],
) -> Iterator[Animation]:
    longest = max(previews, key=lambda preview: len(preview.frames))
    if len(longest.frames) > 1:
        case = longest.result.case
        yield Animation(
            f"animation {case}",
            f"{case} over time",
            longest.caption,
            partial(draw, longest),
            len(longest.frames),
            *size,
        )


def tubes(inputs: Inputs) -> Iterator[Block]:
    for previews in _previews(inputs, with_lines=True):
        first = previews[0]
        if not list(first.node["lines"]):
            first.node["lines"].refuse("is empty")
        # Another precision or backend draws the same line.
        alike = (preview for preview in previews if math.isclose(preview.time, first.time, rel_tol=1e-5))
        schemes = group_by(
            alike, lambda p: (p.result.grid, p.result.facets["limiter"], p.result.facets["integrator"])
        )
        shown = [max(same, key=lambda preview: preview.result.precision) for same in schemes.values()][
            :MOST_OVERLAID
        ]
        names = [
            joined(
                [
                    f"{p.result.grid} cells",
                    *(p.result.facets[key] for key in ("limiter", "integrator", "precision")),
                ]
            )
            for p in shown
        ]
        case, height = first.result.case, 2.7 + legend_height([*names, "exact"], FULL_WIDTH)
        caption = (
            f"Solved by {joined(dict.fromkeys(f'{p.result.backend}: {p.result.verdict}' for p in shown))}."
        )
        yield Plot(
            f"tube {case}",
            f"{case} at t = {first.time:.4g}",
            caption,
            partial(_draw_tube, list(zip(names, shown))),
            FULL_WIDTH,
            height,
        )
        yield from _animations(previews, _animate_line, (HALF_WIDTH, 3))


def _decode(frame: Node) -> Field:
    """Grey level 0 is no value, and 1 to 255 run from the least to the most."""
    least, most = frame["least"].number or 0, frame["most"].number or 0
    try:
        picture = Image.open(io.BytesIO(base64.b64decode(frame["png"].text, validate=True)), formats=["PNG"])
        if picture.mode != "L" or max(picture.size) > LONGEST_SIDE:
            frame["png"].refuse(f"is not grey, or has a side of more than {LONGEST_SIDE}")
        levels = np.asarray(picture, dtype=np.float64)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        frame["png"].refuse("is not a whole PNG in base64")
    return np.where(levels > 0, least + (levels - 1) / 254 * (most - least), np.nan)


def _draw_map(preview: Preview, frames: list[Node], figure: Figure) -> tuple[Axes, AxesImage]:
    """Shows the last of `frames`, in colours that span them all."""
    axes = figure.subplots()
    ends = [frame[key].number or 0 for frame in frames for key in ("least", "most")]
    image = axes.imshow(
        _decode(frames[-1]),
        SHADES,
        vmin=min(ends),
        vmax=max(ends),
        extent=preview.extent,
        interpolation="none",
    )
    left, right, bottom, top = preview.extent
    axes.set(xlabel="x", ylabel="y", title=_moment(frames[-1]))
    if not 1 / 8 < (right - left) / (top - bottom) < 12:
        axes.set_aspect("auto")
    thickness = 0.035 if figure.get_figwidth() <= HALF_WIDTH else 0.014
    bar = axes.inset_axes((1 + thickness, 0, thickness, 1))
    figure.colorbar(image, cax=bar, label=preview.node["quantity"].text)
    return axes, image


def _draw_picture(preview: Preview, figure: Figure) -> None:
    _draw_map(preview, preview.frames[-1:], figure)


def _animate_map(preview: Preview, figure: Figure) -> Callable[[int], None]:
    frames = preview.frames
    axes, image = _draw_map(preview, frames, figure)
    image.set_interpolation("bilinear")

    def show(index: int) -> None:
        axes.set_title(_moment(frames[index]))
        image.set_data(_decode(frames[index]))

    return show


def _map_size(preview: Preview) -> tuple[float, float]:
    left, right, bottom, top = preview.extent
    shape = (top - bottom) / (right - left)
    width = FULL_WIDTH if shape < 0.45 else HALF_WIDTH
    return width, 0.8 + min(max((width - 1.7) * shape, 0.8), 3.6)


def pictures(inputs: Inputs) -> Iterator[Block]:
    drawable = (
        [preview for preview in previews if preview.frames]
        for previews in _previews(inputs, with_lines=False)
    )
    for previews in sorted(filter(None, drawable), key=lambda previews: -_map_size(previews[0])[0]):
        first, size = previews[0], _map_size(previews[0])
        yield Plot(
            f"flow {first.result.case}",
            first.result.case,
            first.caption,
            partial(_draw_picture, first),
            *size,
        )
        yield from _animations(previews, _animate_map, size)
