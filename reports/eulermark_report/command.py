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


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(prog="eulermark report")
    parser.add_argument("records", nargs="+", type=Path, metavar="RECORD")
    parser.add_argument("--output", required=True, type=Path, metavar="DIR")
    given = parser.parse_args(arguments)
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        inputs = read_inputs(given.records)
        sections = build_sections(inputs)
        with staged_folder(given.output) as write:
            for name, content in page_files(inputs, sections):
                write(name, content)
    except ReportError as error:
        print(f"eulermark: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    sys.stdout.buffer.write(b"wrote " + bytes(given.output / "index.html") + b"\n")
    return 0
