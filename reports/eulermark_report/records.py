"""A record, its machine and its results, as docs/record.schema.json describes them."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from datetime import datetime, timezone
from functools import cached_property

from .node import Node

SCHEME = ("reconstruction", "limiter", "integrator")
VERDICTS = ("failed", "tolerance", "bitwise", "unchecked", "skipped")  # in a mix, the first decides


@dataclass(eq=False)
class Machine:
    name: str
    host: str
    processor: str
    cores: float | None

    @property
    def identity(self) -> tuple[object, ...]:
        return self.host, self.processor, self.cores


@dataclass(eq=False)
class Record:
    node: Node
    machine: Machine
    date: datetime | None
    results: list[Result] = field(default_factory=list)

    @property
    def when(self) -> str:
        return f"{self.date:%Y-%m-%d %H:%M}" if self.date else ""


class Result:
    def __init__(self, node: Node, record: Record) -> None:
        self.node, self.record = node, record
        self.case, self.verdict, self.precision = (node[key].text for key in ("case", "verdict", "precision"))
        self.backend = node["port"].text or node["backend"].text
        if not self.case or not self.backend or self.verdict not in VERDICTS:
            node.refuse("lacks a case, a backend or a known verdict")
        speed = node["cell_steps_per_second"]
        if speed and not speed.positive:
            speed.refuse("is not a positive number")
        self.is_verified = self.verdict in ("bitwise", "tolerance")
        # No pass, no speed, whatever the record says. Zero is none.
        self.speed = (speed.positive or 0.0) if self.is_verified else 0.0
        self.cells = node["cells"].positive or 0
        self.grid = "x".join(f"{extent:.0f}" for extent in node["grid"].numbers)

    @property
    def machine(self) -> Machine:
        return self.record.machine

    @property
    def interval(self) -> tuple[float, float]:
        """Of the speed. One that does not hold the speed says nothing of it."""
        ends = self.node["timing"]["interval"].numbers
        holds = len(ends) == 2 and 0 < ends[0] <= self.speed <= ends[1]
        return (ends[0], ends[1]) if holds else (self.speed, self.speed)

    @cached_property
    def facets(self) -> dict[str, str]:
        """All that tells results apart, as words for a label. Defaults are empty."""
        node = self.node
        indices = sorted({part["device"].number or 0 for part in node["placement"]["parts"]})
        on_gpu = node["placement"]["gpu"].flag
        return {
            "machine": self.machine.name,
            "case": self.case,
            "backend": self.backend + (f":{indices[0]:.0f}" if len(indices) == 1 and indices[0] else ""),
            "device": node["architecture"].text or (node["device"].text if on_gpu else ""),
            "precision": self.precision,
            "math": "fast math" if node["math"].text == "fast" else "",
            **{key: node[key].text for key in ("variant", "layout", *SCHEME)},
            "threads": self._few_threads(),
            "parts": _several(node["parts"]),
            "ranks": _several(node["ranks"]),
            "memory": "" if node["memory"].text in ("host", "device") else node["memory"].text,
            "grid": f"{self.grid} cells" if self.grid.isdigit() else self.grid,
        }

    def _few_threads(self) -> str:
        """Empty unless OpenMP ran on less than the whole machine."""
        parts = list(self.node["placement"]["parts"])
        if self.backend != "openmp" or len(parts) != 1 or _several(self.node["ranks"]):
            return ""
        threads, cores = parts[0]["units"].positive or math.inf, self.machine.cores or 0
        return f"{threads:.0f} of {cores:.0f} cores" if threads < cores else ""

    @cached_property
    def problem(self) -> tuple[object, ...]:
        """All that decides the answer."""
        texts = ("workload", "case", "case_hash", "precision", "math", *SCHEME)
        numbers = ("seed", "scheme_version")
        return self.grid, *(self.node[key].text for key in texts), *(self.node[key].number for key in numbers)

    @cached_property
    def key(self) -> tuple[object, ...]:
        """Equal for repeats of one run on one machine."""
        return *self.problem, *self.facets.values()

    def facets_but(self, *left_out: str) -> tuple[str, ...]:
        return tuple(word for name, word in self.facets.items() if name not in left_out)


def _several(count: Node) -> str:
    number = count.number or 1
    return f"{number:.0f} {count.path.rpartition('.')[2]}" if number > 1 else ""


def _read_date(node: Node) -> datetime | None:
    if not node.text:
        return None
    try:
        date = datetime.fromisoformat(node.text.replace("Z", "+00:00"))
        return (date if date.tzinfo else date.replace(tzinfo=timezone.utc)).astimezone(timezone.utc)
    except (ValueError, OverflowError):
        node.refuse("is not a date like 2030-01-31T12:00:00Z")


def read_record(root: Node) -> Record:
    about = root["machine"]
    host = about["host"].text or "unnamed"
    # Under mpirun or taskset, "cores" counts only those that the process was bound to.
    machine = Machine(
        host, host, about["processor"].text, about["topology"]["cores"].number or about["cores"].number
    )
    record = Record(root, machine, _read_date(root["date"]))
    for check in root["checks"]:
        if check["verdict"].text not in ("passed", "failed", "skipped"):
            check["verdict"].refuse("is not passed, failed or skipped")
    record.results = [Result(node, record) for node in root["results"]]
    return record
