"""The JSON of Google Benchmark and of hyperfine. Neither tool checks an answer."""

from __future__ import annotations

import statistics
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath

from matplotlib.figure import Figure

from ..charts import COLOURS, INK, MOST_BARS, bars_height, batches, name_rows, tick_logarithmically
from ..document import Block, Plot
from ..inputs import Inputs
from ..labels import group_by, joined
from ..node import Node
from ..tables import digits, table, verdict_cell

SECONDS = {"s": 1, "ms": 1e-3, "us": 1e-6, "ns": 1e-9}


@dataclass
class Timing:
    name: str
    samples: list[float]  # seconds
    fault: str = ""
    items_per_second: float | None = None

    def seconds(self, statistic: str, unit: float) -> float | None:
        """A run that failed has no time."""
        if self.fault or not self.samples:
            return None
        ordered = sorted(self.samples)
        return {"median": statistics.median(ordered), "least": ordered[0], "most": ordered[-1]}[
            statistic
        ] / unit


def _draw(timings: Sequence[Timing], unit: str, figure: Figure) -> None:
    axes = figure.subplots()
    ends = []
    for row, timing in enumerate(timings):
        low, median, high = (timing.seconds(name, SECONDS[unit]) or 1 for name in ("least", "median", "most"))
        axes.plot([low, high], [row, row], color=INK, marker="|", linewidth=0.9)
        axes.plot(median, row, "o", color=COLOURS[0], markersize=6)
        axes.annotate(
            digits(median), (high, row), (7, 0), textcoords="offset points", va="center", fontsize=8
        )
        ends += [low, high]
    margin = (4 * max(ends) / min(ends)) ** 0.1
    axes.set(xscale="log", xlim=(min(ends) / margin, max(ends) * margin**2), xlabel=f"wall time, {unit}")
    tick_logarithmically(axes.xaxis)
    name_rows(axes, [timing.name for timing in timings])


def _timing_blocks(root: Node, origin: str, timings: list[Timing]) -> Iterator[Block]:
    drawn = [timing for timing in timings if timing.seconds("median", 1)]
    shortest = min((min(timing.samples) for timing in drawn), default=1)
    unit = next((name for name, size in SECONDS.items() if shortest >= size), "ns")
    name, title = f"times {PurePath(root.file).stem}", joined([PurePath(root.file).name, origin])
    caption = "The median, with the fastest and the slowest run. eulermark did not verify these."
    for batch in batches(drawn, MOST_BARS):
        yield Plot(name, title, caption, partial(_draw, batch, unit), height=bars_height(len(batch)))
    yield table(
        name,
        title,
        timings,
        [
            ("Name", lambda timing: timing.name),
            *(
                (f"{heading}, {unit}", partial(Timing.seconds, statistic=statistic, unit=SECONDS[unit]))
                for heading, statistic in (("Median", "median"), ("Fastest", "least"), ("Slowest", "most"))
            ),
            ("Runs", lambda timing: len(timing.samples)),
            ("M items/s", lambda timing: timing.items_per_second and timing.items_per_second / 1e6),
            ("Fault", lambda timing: verdict_cell("failed", timing.fault) if timing.fault else None),
        ],
    )


def _benchmark_timing(name: str, runs: list[Node]) -> Timing:
    """From the repetitions, or from their median if only aggregates were kept."""
    by_kind = group_by(runs, lambda run: run["aggregate_name"].text)
    chosen = by_kind.get("") or by_kind.get("median") or by_kind.get("mean", [])
    for run in chosen:
        if run["error_occurred"].flag or run["skipped"].flag:
            return Timing(name, [], run["error_message"].text or run["skip_message"].text or "failed")
        if run["time_unit"].text not in SECONDS:
            run["time_unit"].refuse("is not s, ms, us or ns")
    samples = [time * SECONDS[run["time_unit"].text] for run in chosen if (time := run["real_time"].positive)]
    rates = [rate for run in chosen if (rate := run["items_per_second"].positive)]
    return Timing(name, samples, "", statistics.median(rates) if rates else None)


def google_benchmark(inputs: Inputs) -> Iterator[Block]:
    for root in inputs.google_benchmarks:
        runs = (run for run in root["benchmarks"] if run["aggregate_name"].text not in ("BigO", "RMS"))
        families = group_by(runs, lambda run: run["run_name"].text or run["name"].text)
        timings = [_benchmark_timing(name, family) for name, family in families.items()]
        yield from _timing_blocks(root, root["context"]["host_name"].text, timings)


def _command_timing(entry: Node) -> Timing:
    samples = entry["times"].numbers or [entry["median"].number or entry["mean"].number or 0]
    failed = any(status != 0 for status in entry["exit_codes"].numbers)
    return Timing(
        entry["command"].text, [time for time in samples if time > 0], "it failed" if failed else ""
    )


def hyperfine(inputs: Inputs) -> Iterator[Block]:
    for root in inputs.hyperfines:
        yield from _timing_blocks(root, "", [_command_timing(entry) for entry in root["results"]])
