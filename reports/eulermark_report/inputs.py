"""Reads the files named on the command line, and tells their kinds apart."""

from __future__ import annotations

import json
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from .labels import LONGEST_DEVICE, group_by, shortened
from .node import Node, ReportError, printable
from .records import Machine, Record, Result, read_record

RECORD_FORMAT = 1
LARGEST_FILE = 256 << 20


@dataclass
class Inputs:
    records: list[Record] = field(default_factory=list)  # the oldest first
    google_benchmarks: list[Node] = field(default_factory=list)
    hyperfines: list[Node] = field(default_factory=list)

    @property
    def machines(self) -> list[Machine]:
        return list(dict.fromkeys(record.machine for record in self.records))

    @property
    def results(self) -> list[Result]:
        return [result for record in self.records for result in record.results]

    def newest(self, wanted: Callable[[Result], object]) -> list[Result]:
        """The last wanted result of each run on each machine. A later failure withdraws it."""
        found: dict[object, Result] = {}
        for result in self.results:
            if wanted(result):
                found[result.key] = result
            elif result.verdict == "failed":
                found.pop(result.key, None)
        return list(found.values())


def _without_repeats(pairs: list[tuple[str, object]]) -> dict[str, object]:
    members = dict(pairs)
    if len(members) < len(pairs):
        repeated = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise ValueError(f"'{printable(repeated)}' is given twice")
    return members


def _parse(path: Path) -> Node:
    name = printable(str(path))
    try:
        with path.open("rb") as file:
            content = file.read(LARGEST_FILE + 1)
        if len(content) > LARGEST_FILE:
            raise ReportError(f"{name}: a record may hold at most 256 MiB")
        value = json.loads(content, object_pairs_hook=_without_repeats)
    except OSError as error:
        raise ReportError(f"{name}: {error.strerror}") from error
    except json.JSONDecodeError as error:
        cause = "it is cut short" if _is_cut_short(error) else error.msg.lower()
        raise ReportError(f"{name}:{error.lineno}: not a whole JSON record: {cause}") from error
    except (ValueError, RecursionError) as error:
        raise ReportError(f"{name}: not a JSON record: {error}") from error
    return Node(value if isinstance(value, dict) else {}, name)


def _is_cut_short(error: json.JSONDecodeError) -> bool:
    return error.pos >= len(error.doc.rstrip()) or error.msg.startswith("Unterminated")


def _add(inputs: Inputs, root: Node) -> None:
    version, results = root["format"].value, root["results"].value
    if version is not None and isinstance(results, list):
        version = root["format"].number
    if isinstance(version, (int, float)) and version > RECORD_FORMAT:
        raise ReportError(
            f"{root.file}: it is of format {version}, and this eulermark reads up to {RECORD_FORMAT}"
        )
    if version == RECORD_FORMAT and isinstance(results, list):
        inputs.records.append(read_record(root))
    elif isinstance(root["context"].value, dict) and isinstance(root["benchmarks"].value, list):
        inputs.google_benchmarks.append(root)
    elif isinstance(results, list) and results and all(_is_hyperfine_result(entry) for entry in results):
        inputs.hyperfines.append(root)
    else:
        raise ReportError(
            f"{root.file}: it is not an eulermark record, which has 'format' and 'results', "
            "nor the JSON of Google Benchmark or hyperfine"
        )


def _is_hyperfine_result(entry: object) -> bool:
    return isinstance(entry, dict) and "command" in entry and "mean" in entry


def _name_machines(inputs: Inputs) -> None:
    """Gives the records of one machine one object, and tells apart machines that share a host name."""
    known: dict[tuple[object, ...], Machine] = {}
    for record in inputs.records:
        record.machine = known.setdefault(record.machine.identity, record.machine)
    for namesakes in group_by(known.values(), lambda machine: machine.host).values():
        processors = [shortened(machine.processor, LONGEST_DEVICE) for machine in namesakes]
        for machine, processor in zip(namesakes, processors):
            if len(namesakes) > 1:
                is_telling = processors.count(processor) == 1
                machine.name += (
                    f" ({processor if is_telling else f'{machine.processor}, {machine.cores} cores'})"
                )


def read_inputs(paths: list[Path]) -> Inputs:
    inputs = Inputs()
    for path in dict.fromkeys(paths):
        _add(inputs, _parse(path))
    inputs.records.sort(key=lambda record: record.date.timestamp() if record.date else 0)
    _name_machines(inputs)
    return inputs
