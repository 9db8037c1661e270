"""Bundles of `score`, and the rankings that `compare` made of them."""

from __future__ import annotations

from collections.abc import Iterator

from ..charts import Bar, backend_colour, bar_plots
from ..document import Block, Note
from ..inputs import Inputs
from ..labels import group_by, joined
from ..node import Node
from ..records import Record
from ..tables import Cell, Value, in_units, table, verdict_cell
from .columns import number, text
from .speed import SPEED

SIZE_WARNINGS = {
    "quick": "QUICK size: a rehearsal, not a procurement figure.",
    "custom": "CUSTOM size: it compares only with runs that were given the same memory.",
}


def bundles(inputs: Inputs) -> list[Record]:
    found = [record for record in inputs.records if record.node["score"]]
    return sorted(found, key=lambda bundle: -figure_of(bundle))


def figure_of(bundle: Record, key: str = "figure") -> float:
    """Zero unless every result is bitwise, whatever the bundle says."""
    holds = bundle.results and all(result.verdict == "bitwise" for result in bundle.results)
    return (bundle.node["score"][key].positive or 0) if holds else 0


def kind_of(bundle: Record) -> str:
    """Only bundles of one kind compare."""
    score = bundle.node["score"]
    size = score["size"].text
    memory = f" of {(score['device_bytes'].number or 0) / 2**30:.3g} GiB" if size == "custom" else ""
    return f"Score {score['version'].number}, {size if size == 'full' else size.upper()} size{memory}"


def _system(bundle: Record) -> str:
    first = bundle.results[:1]
    device = "".join(f" x {result.node['device'].text} ({result.backend})" for result in first)
    return f"{bundle.node['score']['devices'].number}{device}"


def _size(holder: Node) -> Cell:
    size = holder["size"].text
    return verdict_cell("unchecked", size.upper()) if size in SIZE_WARNINGS else Cell(size)


def _figure_cell(bundle: Record) -> Value:
    return figure_of(bundle) or verdict_cell("failed", "none")


def blocks(inputs: Inputs) -> Iterator[Block]:
    found = bundles(inputs)
    if found:
        yield Note(
            "A score is a weighted geometric mean of speeds, given only if every result has the reference's "
            "bits. These are the figures that the bundles state: eulermark score --check recomputes them."
        )
    for kind, group in group_by(filter(figure_of, found), kind_of).items():
        bars = [
            Bar(
                joined([bundle.machine.name, bundle.results[0].backend, bundle.node["score"]["tier"].text]),
                figure_of(bundle),
                colour=backend_colour(bundle.results[0].backend),
            )
            for bundle in group
        ]
        warning = SIZE_WARNINGS.get(group[0].node["score"]["size"].text, "")
        yield from bar_plots(kind, kind, warning, bars, f"{SPEED}\n{kind}")
    yield table(
        "scores",
        "Bundles",
        found,
        [
            ("Bundle", lambda bundle: bundle.node.file),
            ("Machine", lambda bundle: bundle.machine.name),
            ("System", _system),
            ("Version", lambda bundle: bundle.node["score"]["version"].number),
            ("Size", lambda bundle: _size(bundle.node["score"])),
            ("Tier", lambda bundle: bundle.node["score"]["tier"].text),
            ("GiB a device", lambda bundle: in_units(bundle.node["score"]["device_bytes"].number, 2**30)),
            (f"Score, {SPEED}", _figure_cell),
            ("M cell-steps a joule", lambda bundle: figure_of(bundle, "per_joule") or None),
        ],
    )
    for record in inputs.records:
        yield table(
            "ranking",
            f"The ranking in {record.node.file}",
            record.node["ranking"],
            [
                ("Bundle", text("bundle")),
                ("System", text("system")),
                ("Size", _size),
                ("Tier", text("tier")),
                (f"Score, {SPEED}", lambda row: row["figure"].number or verdict_cell("failed", "none")),
                ("Rank by speed", number("speed_rank")),
                ("M cell-steps a joule", number("per_joule")),
                ("Rank by energy", number("joule_rank")),
                ("Price", number("price")),
                ("Score for 1000 spent", number("per_thousand")),
                ("Rank by cost", number("cost_rank")),
            ],
        )
