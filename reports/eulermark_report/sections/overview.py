"""The headline figures, and what the report was made from."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from ..document import Block
from ..inputs import Inputs
from ..labels import group_by, joined
from ..node import Node
from ..records import SCHEME, Machine
from ..tables import digits, in_units, table
from .procurement import bundles, figure_of, kind_of
from .speed import SPEED, fastest
from .verification import newest_checks, newest_verdicts

MOST_HEADLINES = 8


@dataclass
class Headline:
    figure: str
    unit: str
    detail: str
    tone: str = ""


def _verdict_headline(inputs: Inputs) -> Iterator[Headline]:
    results = newest_verdicts(inputs)
    checks = [check["verdict"].text for _, check in newest_checks(inputs)]
    verified = sum(result.is_verified for result in results)
    failed = sum(result.verdict == "failed" for result in results) + checks.count("failed")
    counts = {
        "unchecked": sum(result.verdict == "unchecked" for result in results),
        "skipped": sum(result.verdict == "skipped" for result in results) + checks.count("skipped"),
        "other checks passed": checks.count("passed"),
    }
    rest = [f"{count:,} {name}" for name, count in counts.items() if count]
    if failed:
        yield Headline(f"{failed:,}", "failed", joined([f"{verified:,} verified", *rest]), "failed")
    elif results:
        tone = "passed" if verified else "unchecked"
        yield Headline(f"{verified:,}", "verified", joined(["none failed", *rest]), tone)


def _score_headlines(inputs: Inputs) -> Iterator[Headline]:
    for kind, (best, *_) in group_by(filter(figure_of, bundles(inputs)), kind_of).items():
        detail = joined([kind, best.node["score"]["tier"].text, f"on {best.machine.name}"])
        yield Headline(digits(figure_of(best)), SPEED, detail, "tolerance")


def _speed_headlines(inputs: Inputs) -> Iterator[Headline]:
    for best in fastest(inputs):
        detail = joined(
            [
                *best.facets_but("machine", "variant", "layout", *SCHEME),
                f"on {best.machine.name}",
            ]
        )
        yield Headline(digits(best.speed / 1e6), SPEED, detail)


def headlines(inputs: Inputs) -> list[Headline]:
    return [*_verdict_headline(inputs), *_score_headlines(inputs), *_speed_headlines(inputs)][:MOST_HEADLINES]


def _gpus(inputs: Inputs) -> list[tuple[Machine, str, Node]]:
    found = {
        (record.machine, backend, index): (record.machine, f"{backend}:{index}", device)
        for record in inputs.records
        for backend, about in record.node["machine"]["backends"].members()
        for index, device in enumerate(about["devices"])
        if device["gpu"].flag
    }
    return list(found.values())


def blocks(inputs: Inputs) -> Iterator[Block]:
    yield table(
        "machines",
        "Machines",
        {record.machine: record for record in inputs.records}.values(),
        [
            ("Machine", lambda record: record.machine.name),
            ("Processor", lambda record: record.machine.processor),
            ("Cores", lambda record: record.machine.cores),
            ("Architecture", lambda record: record.node["machine"]["architecture"].text),
            ("System", lambda record: record.node["machine"]["system"].text),
            ("MPI", lambda record: record.node["machine"]["mpi"].text),
        ],
    )
    yield table(
        "gpus",
        "GPUs",
        _gpus(inputs),
        [
            ("Machine", lambda gpu: gpu[0].name),
            ("Backend", lambda gpu: gpu[1]),
            ("Device", lambda gpu: gpu[2]["name"].text),
            ("Architecture", lambda gpu: gpu[2]["architecture"].text),
            ("Compute units", lambda gpu: gpu[2]["units"].number),
            ("Memory, GiB", lambda gpu: in_units(gpu[2]["memory_bytes"].number, 2**30)),
            ("Driver", lambda gpu: gpu[2]["driver"].text),
        ],
    )
    yield table(
        "records",
        "Records",
        inputs.records,
        [
            ("File", lambda record: record.node.file),
            ("Command", lambda record: record.node["command"].text),
            ("Date, UTC", lambda record: record.when),
            ("Machine", lambda record: record.machine.name),
            ("Results", lambda record: len(record.results)),
            ("Version", lambda record: record.node["build"]["version"].text),
            ("Commit", lambda record: record.node["build"]["commit"].text),
        ],
        "Where a run is in several records of one machine, the newest stands for it, except in the history.",
    )
    builds = {
        (record.machine.name, *(record.node["build"][key].text for key in ("compiler", "flags")))
        for record in inputs.records
    }
    yield table(
        "builds",
        "Compilers and flags",
        sorted(builds),
        [("Machine", lambda row: row[0]), ("Compiler", lambda row: row[1]), ("Flags", lambda row: row[2])],
    )
