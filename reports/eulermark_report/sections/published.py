"""Published tables beside what `reproduce` measured."""

from __future__ import annotations

from collections.abc import Iterator

from ..document import Block
from ..inputs import Inputs
from ..labels import joined
from ..node import Node
from ..records import Machine
from ..tables import Cell, Table, table
from .columns import number, text

TONES = {
    "same experiment": "passed",
    "analogue": "tolerance",
    "not available here": "skipped",
    "failed": "failed",
}


def _table(machine: Machine, source: Node) -> Table:
    def reasons(row: Node) -> list[str]:
        return [reason.text for reason in row["reasons"]]

    notes = dict.fromkeys(reason for row in source["rows"] for reason in reasons(row))
    marks = {reason: f"[{place}]" for place, reason in enumerate(notes, 1)}
    made = table(
        f"published {source['name'].text} {machine.name}",
        joined([source["title"].text, f"on {machine.name}", "QUICK size" if source["quick"].flag else ""]),
        source["rows"],
        [
            ("Row", text("name")),
            ("Published", lambda row: Cell(row["published_text"].text, row["published"].number)),
            ("Measured", number("measured")),
            ("Unit", text("unit")),
            ("Speed-up over the published", number("speed_up")),
            ("Expected from bandwidth", number("expected_speed_up")),
            ("Label", lambda row: Cell(row["label"].text, tone=TONES.get(row["label"].text, ""))),
            ("Notes", lambda row: " ".join(marks[reason] for reason in reasons(row))),
        ],
        is_open=True,
    )
    about = (
        f"{key.capitalize()}: {source[key].text}"
        for key in ("source", "hardware", "baseline", "note")
        if source[key].text
    )
    made.footnotes = [*about, *(f"{mark} {reason}" for reason, mark in marks.items())]
    return made


def blocks(inputs: Inputs) -> Iterator[Block]:
    newest = {
        (source["name"].text, record.machine, source["quick"].flag): source
        for record in inputs.records
        for source in record.node["tables"]
    }
    for (_, machine, _), source in sorted(newest.items(), key=lambda item: item[0][0]):
        yield _table(machine, source)
