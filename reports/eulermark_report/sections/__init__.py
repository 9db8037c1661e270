"""The sections of a report, in order. Each is a function from the inputs to blocks."""

from __future__ import annotations

from ..document import Section
from ..inputs import Inputs
from ..tables import Table
from . import (
    accuracy,
    flows,
    history,
    kernels,
    other_tools,
    overview,
    procurement,
    published,
    scaling,
    speed,
    verification,
)

# The last column says how to get what a section shows.
SECTIONS = (
    ("score", "Procurement score", procurement.blocks, "eulermark score --json FILE"),
    ("verification", "Verification", verification.blocks, "eulermark verify --json FILE"),
    ("throughput", "Throughput", speed.throughput, "eulermark bench --json FILE"),
    ("size", "Throughput against size", speed.against_size, "eulermark bench --sweep --json FILE"),
    ("roofline", "Roofline", kernels.rooflines, "eulermark profile CASE --json FILE"),
    ("kernels", "Time by kernel", kernels.times, "eulermark profile CASE --json FILE"),
    (
        "occupancy",
        "Registers and occupancy",
        kernels.resources,
        "eulermark profile CASE --arch sm_90 --json FILE",
    ),
    ("scaling", "Scaling", scaling.blocks, "eulermark scale CASE --json FILE"),
    ("energy", "Energy", speed.energy, "eulermark bench --json FILE"),
    ("history", "History", history.blocks, "eulermark bench --json FILE, on one machine at two times"),
    ("published", "Published tables", published.blocks, "eulermark reproduce --json FILE"),
    ("tubes", "Shock tubes", flows.tubes, "eulermark run sod --json FILE"),
    ("convergence", "Convergence", accuracy.blocks, "eulermark verify --json FILE"),
    ("flows", "Flows", flows.pictures, "eulermark run forward-step --every 100 --json FILE"),
    ("microbenchmarks", "Microbenchmarks", other_tools.google_benchmark, "make microbench"),
    ("commands", "Whole commands", other_tools.hyperfine, "make walltime"),
    ("machines", "Machines and records", overview.blocks, ""),
)


def build_sections(inputs: Inputs) -> list[Section]:
    return [
        Section(name, title, source, [b for b in blocks(inputs) if not isinstance(b, Table) or b.header])
        for name, title, blocks, source in SECTIONS
    ]
