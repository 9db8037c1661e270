"""One machine over time, and the ratios that `compare` found."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import timezone
from functools import partial
from typing import Any

from matplotlib import dates
from matplotlib.figure import Figure

from ..charts import (
    COLOURS,
    MOST_LINES,
    add_legend,
    batches,
    draw_lines,
    finish_axes,
    legend_height,
    start_at_zero,
)
from ..document import Block, Plot
from ..inputs import Inputs
from ..labels import group_by, joined, labels, shared
from ..records import Result
from ..tables import percent, table, verdict_cell
from .columns import RUN, of_pairs
from .speed import SPEED, speed_line

calendar: Any = dates  # it has no type hints


def _day(result: Result) -> float:
    return float(calendar.date2num(result.record.date))


def _draw(series: Sequence[tuple[str, list[Result]]], figure: Figure) -> None:
    axes = figure.subplots()
    timed = [(label, [run for run in runs if run.speed]) for label, runs in series]
    entries = draw_lines(axes, [speed_line(label, [*map(_day, runs)], runs) for label, runs in timed])
    failures = [_day(run) for _, runs in series for run in runs if not run.speed]
    if failures:
        crosses = axes.plot(failures, [0] * len(failures), "x", color=COLOURS[3], markersize=8, clip_on=False)
        entries.append((crosses[0], "failed"))
    locator = calendar.AutoDateLocator(tz=timezone.utc, minticks=3, maxticks=7)
    axes.xaxis.set_major_locator(locator)
    axes.xaxis.set_major_formatter(calendar.ConciseDateFormatter(locator, tz=timezone.utc))
    start_at_zero(axes)
    finish_axes(axes, "date, UTC", SPEED)
    add_legend(figure, entries)


def _changes(runs: list[Result]) -> Iterator[tuple[Result, float | None]]:
    before = 0.0
    for run in runs:
        yield run, run.speed / before - 1 if run.speed and before else None
        before = run.speed or before


def blocks(inputs: Inputs) -> Iterator[Block]:
    dated = (r for r in inputs.results if r.record.date and (r.speed or r.verdict == "failed"))
    series = [
        runs
        for runs in group_by(dated, lambda result: (result.key, result.node["series"].text)).values()
        if runs[0].record.date != runs[-1].record.date and any(run.speed for run in runs)
    ]
    for group in group_by(series, lambda runs: (runs[0].machine, runs[0].case)).values():
        firsts = [runs[0] for runs in group]
        title = joined([firsts[0].case, firsts[0].machine.name])
        caption = f"{shared(firsts)}. The band is the interval of the median."
        for batch in batches(list(zip(labels(firsts), group)), MOST_LINES):
            height = 3.2 + legend_height([label for label, _ in batch])
            yield Plot(f"history {title}", title, caption, partial(_draw, batch), height=height)
    yield table(
        "history",
        "Runs that were repeated",
        [pair for runs in series for pair in _changes(runs)],
        of_pairs(
            [
                *RUN[:-1],
                ("Date, UTC", lambda result: result.record.when),
                ("Commit", lambda result: result.record.node["build"]["commit"].text),
                ("Verdict", lambda result: verdict_cell(result.verdict)),
                (SPEED, lambda result: result.speed / 1e6 or None),
            ],
            [("Change, %", percent)],
        ),
    )
    yield table(
        "ratios",
        "Ratios between two records",
        [ratio for record in inputs.records for ratio in record.node["ratios"]],
        [
            ("File", lambda ratio: ratio.file),
            ("Result", lambda ratio: ratio["name"].text),
            ("New speed over old", lambda ratio: ratio["ratio"].number),
            ("Low", lambda ratio: min(ratio["interval"].numbers, default=None)),
            ("High", lambda ratio: max(ratio["interval"].numbers, default=None)),
        ],
    )
