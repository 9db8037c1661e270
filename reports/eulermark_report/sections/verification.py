"""The verification matrix, what did not pass, and the other checks."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ..document import Block
from ..inputs import Inputs
from ..labels import group_by, joined
from ..node import Node
from ..records import VERDICTS, Machine, Result
from ..tables import Cell, Table, Value, table, verdict_cell
from .columns import RUN


def newest_verdicts(inputs: Inputs) -> list[Result]:
    """A later run that checked nothing does not undo a verdict."""
    found: dict[object, Result] = {}
    for result in inputs.results:
        is_judged = result.is_verified or result.verdict == "failed"
        if is_judged or (result.key not in found and not result.node["architecture"]):
            found[result.key] = result
    return list(found.values())


def newest_checks(inputs: Inputs) -> list[tuple[Machine, Node]]:
    found: dict[object, list[tuple[Machine, Node]]] = {}
    for record in inputs.records:
        for name, checks in group_by(record.node["checks"], lambda check: check["name"].text).items():
            found[record.machine, name] = [(record.machine, check) for check in checks]
    return [pair for pairs in found.values() for pair in pairs]


def _matrix_cell(results: list[Result]) -> Cell:
    verdicts = [result.verdict for result in results]
    if not verdicts:
        return Cell()
    counts = {verdict: verdicts.count(verdict) for verdict in VERDICTS if verdict in verdicts}
    text = joined(f"{count} {verdict}" for verdict, count in counts.items()) if len(verdicts) > 1 else ""
    return verdict_cell(next(iter(counts)), text)


def _matrix(inputs: Inputs, results: list[Result]) -> Table:
    def place(result: Result) -> tuple[Machine, str]:
        return result.machine, result.facets["backend"]

    def cell_at(wanted: tuple[Machine, str]) -> Callable[[list[Result]], Value]:
        return lambda row: _matrix_cell([result for result in row if place(result) == wanted])

    machines = inputs.machines
    places = sorted(dict.fromkeys(map(place, results)), key=lambda at: machines.index(at[0]))
    rows = group_by(results, lambda result: (result.case, result.precision, result.facets["math"]))
    return table(
        "verification",
        "Each port against the reference",
        [rows[key] for key in sorted(rows)],
        [
            ("Case", lambda row: row[0].case),
            ("Precision", lambda row: joined([row[0].precision, row[0].facets["math"]])),
            *((f"{at[1]} on {at[0].name}" if len(machines) > 1 else at[1], cell_at(at)) for at in places),
        ],
        "Bitwise: the reference's exact bits. Tolerance: within the bound for the precision and the steps. "
        "A count is of grids, schemes and variants.",
        is_open=True,
    )


def _disagreements(results: list[Result]) -> list[Result]:
    """Bitwise results of one problem have one digest, on any machine."""
    bitwise = (result for result in results if result.verdict == "bitwise" and result.node["case_hash"])
    groups = group_by(bitwise, lambda result: (result.problem, result.node["steps"].number)).values()
    return [result for same in groups if len({r.node["digest"].text for r in same}) > 1 for result in same]


def blocks(inputs: Inputs) -> Iterator[Block]:
    results = newest_verdicts(inputs)
    checks = newest_checks(inputs)
    yield table(
        "failures",
        "Failures",
        [result for result in results if result.verdict == "failed"],
        [
            ("Verdict", lambda result: verdict_cell(result.verdict)),
            *RUN,
            ("Cause", lambda result: result.node["reason"].text),
            ("To replay it", lambda result: result.node["mismatch"]["replay"].text),
        ],
        is_open=True,
    )
    yield table(
        "digests-that-differ",
        "Digests that should be equal, and are not",
        _disagreements(results),
        [*RUN, ("Digest", lambda result: verdict_cell("failed", result.node["digest"].text))],
        "Each passed against its own reference, so the references differ, or a record was edited.",
    )
    yield _matrix(inputs, results)
    yield table(
        "skipped",
        "Skipped",
        [result for result in results if result.verdict == "skipped"],
        [*RUN, ("Cause", lambda result: result.node["reason"].text)],
    )
    for name, title, failed in (
        ("failed-checks", "Other checks that failed", True),
        ("checks", "Other checks", False),
    ):
        yield table(
            name,
            title,
            [pair for pair in checks if (pair[1]["verdict"].text == "failed") == failed],
            [
                ("Machine", lambda pair: pair[0].name),
                ("Check", lambda pair: pair[1]["name"].text),
                ("Verdict", lambda pair: verdict_cell(pair[1]["verdict"].text)),
                ("Detail", lambda pair: pair[1]["detail"].text),
            ],
            is_open=failed,
        )
