"""Turns plots into SVG and PDF, and animations into GIF, on all cores."""

from __future__ import annotations

import io
import multiprocessing
import os
import signal
import warnings
from collections.abc import Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any

import matplotlib
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from .document import Animation, Plot

STYLE: dict[Any, Any] = {
    "font.size": 9,
    "text.parse_math": False,  # a name may hold a dollar sign
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#667085",
    "axes.axisbelow": True,
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "grid.color": "#e4e7ec",
    "legend.frameon": False,
    "legend.fontsize": 8,
    "lines.linewidth": 1.4,
    "lines.markersize": 4.5,
    "svg.fonttype": "none",
    "svg.hashsalt": "eulermark",
    "pdf.fonttype": 42,  # publishers refuse Type 3
}
FRAME_MILLISECONDS, LAST_FRAME_MILLISECONDS = 100, 1500
MOST_PROCESSES = 16

# Forked processes inherit these, since a closure cannot be sent.
_pending: list[Plot | Animation] = []


def _render_plot(plot: Plot, figure: Figure) -> dict[str, bytes]:
    plot.draw(figure)
    # Laid out once, or each format would draw it twice.
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    figure.set_layout_engine(None)
    svg, pdf = io.BytesIO(), io.BytesIO()
    figure.savefig(svg, format="svg", metadata={"Date": None, "Creator": None})
    figure.savefig(pdf, format="pdf", metadata={"CreationDate": None, "Title": plot.title})
    return {"svg": svg.getvalue(), "pdf": pdf.getvalue()}


def _with_one_palette(pictures: list[Image.Image]) -> list[Image.Image]:
    """Every colour of the last picture counts alike, so the colour bar's are all there."""
    pixels = np.asarray(pictures[-1], dtype=np.uint32) @ np.array([1, 1 << 8, 1 << 16], dtype=np.uint32)
    distinct = np.unique(pixels).astype("<u4")
    palette = Image.frombytes("RGB", (len(distinct), 1), distinct.tobytes(), "raw", "RGBX").quantize()
    indexed = [picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures]
    # Pillow matches colours to six bits, which would turn the paper grey.
    colours, paper = palette.getpalette() or [], indexed[0].tobytes()[0]
    colours[3 * paper : 3 * paper + 3] = [255] * 3
    for picture in indexed:
        picture.putpalette(colours)
    return indexed


def _render_animation(animation: Animation, figure: Figure) -> dict[str, bytes]:
    canvas: Any = FigureCanvasAgg(figure)
    show = animation.draw(figure)
    for artist in show(animation.frames - 1):
        artist.set_visible(False)
    canvas.draw()
    background = canvas.copy_from_bbox(figure.bbox)
    pictures = []
    for frame in range(animation.frames):
        canvas.restore_region(background)
        for artist in show(frame):
            artist.set_visible(True)
            figure.draw_artist(artist)
        pictures.append(Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB"))
    first, *rest = _with_one_palette(pictures)
    gif = io.BytesIO()
    durations = [FRAME_MILLISECONDS] * len(rest) + [LAST_FRAME_MILLISECONDS]
    first.save(gif, "GIF", save_all=True, append_images=rest, duration=durations, loop=0, optimize=False)
    return {"gif": gif.getvalue()}


def _render(index: int) -> dict[str, bytes]:
    item = _pending[index]
    figure = Figure(figsize=(item.width, item.height), dpi=100, layout="constrained")
    return _render_plot(item, figure) if isinstance(item, Plot) else _render_animation(item, figure)


def _start_process() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the first process ends the others
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    # A user's matplotlibrc could send names through TeX.
    matplotlib.rcdefaults()
    matplotlib.rcParams.update(STYLE)
    warnings.filterwarnings("ignore", "Glyph .* missing")


def render_all(items: Sequence[Plot | Animation]) -> Iterator[dict[str, bytes]]:
    """For each item in turn, its files by extension."""
    if not items:
        return
    _pending[:] = items
    processes = min(len(items), len(os.sched_getaffinity(0)), MOST_PROCESSES)
    with ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _start_process) as pool:
        yield from pool.map(_render, range(len(items)))
