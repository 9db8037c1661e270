"""Throughput by backend and by size, speed-ups, and energy."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..charts import Bar, Line, backend_colour, bar_plots, line_plots
from ..document import Block, Note
from ..inputs import Inputs
from ..labels import group_by, joined, labels, shared
from ..records import SCHEME, Machine, Result
from ..tables import Table, Value, in_units, table, verdict_cell
from .columns import RUN, of_pairs

SPEED = "M cell-steps/s"
# Each result is compared with the baselines that come before its own backend here.
BASELINES = {
    "reference": "plain reference",
    "serial": "one tuned core (serial)",
    "openmp": "all cores (openmp)",
}


def _interval(result: Result) -> tuple[float, float]:
    low, high = result.interval
    return low / 1e6, high / 1e6


def speed_line(label: str, x: list[float], results: list[Result]) -> Line:
    return Line(label, x, [result.speed / 1e6 for result in results], [*map(_interval, results)])


def _timed(inputs: Inputs) -> list[Result]:
    """The runs of `scale` have their own section."""
    return inputs.newest(lambda result: result.speed and not result.node["series"])


def _by_size(results: list[Result]) -> list[list[Result]]:
    series = group_by(results, lambda result: result.facets_but("grid")).values()
    return [sorted(runs, key=lambda result: result.cells) for runs in series]


def _largest(results: list[Result]) -> list[Result]:
    """Each port on its largest grid, where the cache flatters it least."""
    return [result for runs in _by_size(results) for result in runs if result.cells == runs[-1].cells]


def _by_problem(results: list[Result]) -> list[list[Result]]:
    return list(group_by(results, lambda result: (result.case, result.precision)).values())


@dataclass
class SpeedUp:
    name: str
    baseline: Result
    ratio: float
    low: float
    high: float


def _is_baseline(result: Result, backend: str) -> bool:
    is_cut = any(result.facets[key] for key in ("threads", "parts", "ranks"))
    return result.node["backend"].text == backend and not is_cut


def speed_ups(result: Result, alike: list[Result]) -> Iterator[SpeedUp]:
    """Against the fastest run of each baseline, on the same grid or else the nearest."""
    for backend, name in BASELINES.items():
        if _is_baseline(result, backend):
            return
        candidates = [other for other in alike if _is_baseline(other, backend)]
        if candidates:
            base = min(
                candidates, key=lambda c: (abs(math.log((c.cells + 1) / (result.cells + 1))), -c.speed)
            )
            (low, high), (base_low, base_high) = result.interval, base.interval
            yield SpeedUp(name, base, result.speed / base.speed, low / base_high, high / base_low)


def fastest(inputs: Inputs) -> list[Result]:
    """For each case and precision."""
    return [max(group, key=lambda result: result.speed) for group in _by_problem(_largest(_timed(inputs)))]


def _speed_up_table(timed: list[Result]) -> Table:
    def likeness(result: Result) -> tuple[str, ...]:
        return tuple(result.facets[key] for key in ("machine", "case", "precision", "math", *SCHEME))

    alike = group_by(timed, likeness)
    return table(
        "speed-ups",
        "Speed-ups",
        [(result, gain) for result in _largest(timed) for gain in speed_ups(result, alike[likeness(result)])],
        of_pairs(
            RUN[:-1],
            [
                ("Speed-up", lambda gain: gain.ratio),
                ("Low", lambda gain: gain.low),
                ("High", lambda gain: gain.high),
                ("Baseline", lambda gain: f"{gain.name}, {gain.baseline.precision}"),
                ("Baseline's grid", lambda gain: gain.baseline.grid),
            ],
        ),
        "A baseline ran on the same machine, with the same case, precision, math mode and scheme. "
        "It is the fastest such run on the same grid, or on the nearest.",
        is_open=True,
    )


def _machines_table(inputs: Inputs, largest: list[Result]) -> Table:
    def best_on(machine: Machine, value_of: Callable[[Result], Value]) -> Callable[[list[Result]], Value]:
        def cell(row: list[Result]) -> Value:
            there = [result for result in row if result.machine is machine]
            return value_of(max(there, key=lambda result: result.speed)) if there else None

        return cell

    scheme = ("math", *SCHEME)
    rows = group_by(
        largest, lambda result: tuple(result.facets[key] for key in ("case", "precision", *scheme))
    )
    columns: list[tuple[str, Callable[[list[Result]], Value]]] = [
        ("Case", lambda row: row[0].case),
        ("Precision", lambda row: row[0].precision),
        ("Scheme", lambda row: joined(row[0].facets[key] for key in scheme)),
    ]
    for machine in inputs.machines:
        columns.append((f"{machine.name}, {SPEED}", best_on(machine, lambda result: result.speed / 1e6)))
        columns.append(
            (f"{machine.name}, by", best_on(machine, lambda result: f"{result.backend}, {result.grid}"))
        )
    return table("machines-side-by-side", "The fastest verified port of each machine", rows.values(), columns)


def throughput(inputs: Inputs) -> Iterator[Block]:
    timed = _timed(inputs)
    largest = _largest(timed)
    if len({result.machine for result in timed}) > 1:
        yield _machines_table(inputs, largest)
    for group in _by_problem(largest):
        group.sort(key=lambda result: -result.speed)
        bars = [
            Bar(
                label,
                result.speed / 1e6,
                _interval(result),
                backend_colour(result.backend),
            )
            for label, result in zip(labels(group), group)
        ]
        title = joined([group[0].case, group[0].precision])
        caption = (
            f"{shared(group)}. The median of the repeats with its interval, on each port's largest grid."
        )
        yield from bar_plots(f"throughput {title}", title, caption, bars, SPEED)
    yield _speed_up_table(timed)
    yield table(
        "throughput",
        "Every timed result",
        timed,
        [
            *RUN,
            ("Verdict", lambda result: verdict_cell(result.verdict)),
            (SPEED, lambda result: result.speed / 1e6),
            ("Low", lambda result: result.interval[0] / 1e6),
            ("High", lambda result: result.interval[1] / 1e6),
            ("Confidence, %", lambda result: in_units(result.node["timing"]["confidence"].number, 0.01)),
            ("Repeats", lambda result: len(result.node["timing"]["samples"].numbers)),
            ("Noise", lambda result: "noisy" if result.node["timing"]["noisy"].flag else ""),
        ],
    )


def against_size(inputs: Inputs) -> Iterator[Block]:
    benched = [result for result in _timed(inputs) if not result.record.node["score"]]
    swept = [runs for runs in _by_size(benched) if 0 < runs[0].cells < runs[-1].cells]
    for group in group_by(swept, lambda runs: (runs[0].case, runs[0].precision)).values():
        firsts = [runs[0] for runs in group]
        lines = [
            speed_line(label, [result.cells for result in runs], runs)
            for label, runs in zip(labels(firsts, "grid"), group)
        ]
        speeds = [speed for line in lines for speed in line.y]
        title = joined([firsts[0].case, firsts[0].precision])
        caption = f"{shared(firsts, 'grid')}. The band is the interval of the median."
        logarithmic = "xy" if max(speeds) > 30 * min(speeds) else "x"
        yield from line_plots(f"size {title}", title, caption, lines, "cells", SPEED, logarithmic)


def energy(inputs: Inputs) -> Iterator[Block]:
    def joules(result: Result) -> float:
        return result.node["power"]["joules_per_cell_step"].positive or 0

    timed = _timed(inputs)
    metered = _largest([result for result in timed if joules(result)])
    for group in _by_problem(metered):
        group.sort(key=joules)
        bars = [
            Bar(label, 1e-6 / joules(result), colour=backend_colour(result.backend))
            for label, result in zip(labels(group), group)
        ]
        title = joined([group[0].case, group[0].precision])
        caption = f"{shared(group)}. More is better. It counts the device that ran, and not the whole node."
        yield from bar_plots(f"energy {title}", title, caption, bars, "M cell-steps a joule")
    yield table(
        "energy",
        "Energy and clocks",
        metered,
        [
            *RUN,
            ("nJ a cell-step", lambda result: 1e9 * joules(result)),
            ("Watts", lambda result: result.node["power"]["watts"].number),
            ("Core, MHz", lambda result: result.node["power"]["core_megahertz"].number),
            ("Memory, MHz", lambda result: result.node["power"]["memory_megahertz"].number),
            ("Throttling", lambda result: result.node["power"]["throttling"].text),
            ("Meter", lambda result: result.node["power"]["source"].text),
        ],
    )
    unmetered = (result for result in timed if not joules(result) and result.node["power"]["reason"].text)
    causes = group_by(unmetered, lambda result: (result.machine.name, result.node["power"]["reason"].text))
    for (machine, cause), results in causes.items():
        backends = joined(dict.fromkeys(result.backend for result in results))
        yield Note(f"Not measured for {backends} on {machine}: {cause}.")
