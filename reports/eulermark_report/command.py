"""The command line of `eulermark report`."""

from __future__ import annotations

import argparse
import signal
import sys
from pathlib import Path

from .folder import staged_folder
from .inputs import read_inputs
from .node import ReportError
from .page import page_files
from .sections import build_sections

STOPPING_SIGNALS = (signal.SIGINT, signal.SIGTERM)


def _stop(received: int, _: object) -> None:
    """A second signal would break off the tidying, and leave processes waiting."""
    for number in STOPPING_SIGNALS:
        signal.signal(number, signal.SIG_IGN)
    sys.exit(128 + received)


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="eulermark report")
    parser.add_argument("records", nargs="+", type=Path, metavar="RECORD")
    parser.add_argument("--output", required=True, type=Path, metavar="DIR")
    given = parser.parse_args(arguments)
    for number in STOPPING_SIGNALS:
        signal.signal(number, _stop)
    try:
        inputs = read_inputs(given.records)
        sections = build_sections(inputs)
        with staged_folder(given.output) as write:
            for name, content in page_files(inputs, sections):
                write(name, content)
    except ReportError as error:
        print(f"eulermark: {error}", file=sys.stderr)
        return 2
    sys.stdout.buffer.write(b"wrote " + bytes(given.output / "index.html") + b"\n")
    return 0
