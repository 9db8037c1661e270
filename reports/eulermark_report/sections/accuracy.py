"""Errors against exact solutions, by grid and by time spent, and residuals as a run converges."""

from __future__ import annotations

import math
from collections.abc import Iterator
from functools import partial

from ..charts import Line, line_plots
from ..document import Block
from ..inputs import Inputs
from ..labels import group_by, joined, labels, shared
from ..node import Node
from ..records import SCHEME, Result
from ..tables import Cell, Table, Value, table
from .columns import PROBLEM, of_pairs
from .verification import newest_checks


def _with_order(name: str, errors: dict[float, float]) -> Iterator[Line]:
    """`errors` is by cells along an axis. The order is that between the two finest grids."""
    cells = sorted(count for count, error in errors.items() if count > 0 and error > 0)
    if len(cells) > 1:
        order = math.log(errors[cells[-2]] / errors[cells[-1]]) / math.log(cells[-1] / cells[-2])
        yield Line(f"{name}: order {order:.2f}", cells, [errors[count] for count in cells])


def _error(result: Result, quantity: str = "density", norm: str = "l1") -> float | None:
    return result.node["errors"][quantity][norm].number


def _cells_across(result: Result) -> float:
    """A mesh has no axes, so its count is that of a grid with as many cells."""
    dimensions = result.node["mesh"]["dimensions"].positive
    return (
        float(result.cells ** (1 / dimensions)) if dimensions else next(iter(result.node["grid"].numbers), 0)
    )


def _refinements(inputs: Inputs, solved: list[Result]) -> Iterator[Block]:
    def experiment(result: Result) -> tuple[object, ...]:
        words = (result.facets[key] for key in ("case", "precision", *SCHEME))
        return joined(words), result.node["simulated_time"].number

    of_runs = [
        line
        for (name, _), runs in group_by(solved, experiment).items()
        for line in _with_order(str(name), {_cells_across(run): _error(run) or 0 for run in runs})
    ]
    studies = {
        check["name"].text: check["refinement"] for _, check in newest_checks(inputs) if check["refinement"]
    }
    of_checks = [
        line
        for name, study in studies.items()
        for line in _with_order(
            name.removeprefix("order on "), dict(zip(study["cells"].numbers, study["errors"].numbers))
        )
    ]
    caption = "The order is the slope between the two finest grids."
    for name, title, lines in (
        ("convergence-reference", "The reference against exact solutions", of_checks),
        ("convergence", "Runs against exact solutions", of_runs),
    ):
        yield from line_plots(
            name, title, caption, lines, "cells along an axis", "L1 error of the density", "xy"
        )


def _costs(inputs: Inputs, solved: list[Result]) -> Iterator[Block]:
    """A time comes from a benchmark, and its error from any run of the same problem."""
    errors = {result.problem: _error(result) or 0 for result in solved}
    timed = inputs.newest(
        lambda result: result.speed and result.node["steps"].positive and errors.get(result.problem, 0) > 0
    )

    def line(label: str, runs: list[Result]) -> Line:
        runs = sorted(runs, key=lambda run: run.cells)
        seconds = [run.cells * (run.node["steps"].positive or 0) / run.speed for run in runs]
        return Line(label, seconds, [errors[run.problem] for run in runs])

    flows = group_by(timed, lambda result: (result.case, result.node["simulated_time"].number))
    for (case, _), results in flows.items():
        series = [
            runs for runs in group_by(results, lambda run: run.facets_but("grid")).values() if len(runs) > 1
        ]
        if series:
            firsts = [runs[0] for runs in series]
            yield from line_plots(
                f"cost {case}",
                f"Error against time on {case}",
                f"{shared(firsts, 'grid')}. Each point is a grid; lower left is better.",
                [line(label, runs) for label, runs in zip(labels(firsts, "grid"), series)],
                "seconds to solve",
                "L1 error of the density",
                "xy",
            )


def _residuals(inputs: Inputs) -> Iterator[Block]:
    def history(result: Result) -> list[list[float]]:
        pairs = (pair.numbers for pair in result.node["residuals"])
        return [pair for pair in pairs if len(pair) == 2 and pair[0] >= 0 and pair[1] > 0]

    found = inputs.newest(lambda result: result.verdict != "failed" and len(history(result)) > 1)
    distinct = {result.node["digest"].text or result.key: result for result in found}
    for case, group in group_by(distinct.values(), lambda result: result.case).items():
        lines = [
            Line(label, [pair[0] for pair in history(result)], [pair[1] for pair in history(result)])
            for label, result in zip(labels(group), group)
        ]
        yield from line_plots(
            f"residual {case}", f"Residual of {case}", f"{shared(group)}.", lines, "step", "residual", "y"
        )


def _forces(inputs: Inputs) -> Table:
    def figure(wall: tuple[str, Node], key: str) -> Value:
        value = wall[1][key].number
        return None if value is None else Cell(f"{value:.5g}", value)

    found = inputs.newest(lambda result: result.verdict != "failed" and result.node["forces"])
    distinct = {result.problem: result for result in found}.values()
    headings = {"x": "Force, x", "y": "Force, y", "z": "Force, z", "lift": "CL", "drag": "CD"}
    return table(
        "forces",
        "Forces on walls",
        [(result, wall) for result in distinct for wall in result.node["forces"].members()],
        of_pairs(
            [*PROBLEM[1:], ("Scheme", _scheme), ("Steady", _steadiness)],
            [
                ("Wall", lambda wall: wall[0]),
                *((text, partial(figure, key=key)) for key, text in headings.items()),
            ],
        ),
    )


def _steadiness(result: Result) -> str:
    return {True: "yes", False: "no"}[result.node["converged"].flag] if result.node["converged"] else ""


def _scheme(result: Result) -> str:
    return joined(result.facets[key] for key in ("math", *SCHEME))


def blocks(inputs: Inputs) -> Iterator[Block]:
    found = inputs.newest(lambda result: result.verdict != "failed" and _error(result) is not None)
    solved = list({result.problem: result for result in found}.values())
    yield from _refinements(inputs, solved)
    yield from _costs(inputs, solved)
    yield from _residuals(inputs)
    yield _forces(inputs)
    yield table(
        "errors",
        "Errors against exact solutions",
        solved,
        [
            *PROBLEM[1:],
            ("Scheme", _scheme),
            ("Time", lambda result: result.node["simulated_time"].number),
            ("Density, L1", _error),
            ("Density, L2", partial(_error, norm="l2")),
            ("Density, largest", partial(_error, norm="maximum")),
            ("Velocity, L1", partial(_error, quantity="velocity")),
            ("Pressure, L1", partial(_error, quantity="pressure")),
        ],
    )
