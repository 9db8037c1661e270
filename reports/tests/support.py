"""Real records from the executable, edited copies of them, and reports made as a user makes them."""

import atexit
import csv
import functools
import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path

scratch = tempfile.TemporaryDirectory(prefix="eulermark-reports-")
atexit.register(scratch.cleanup)
SCRATCH = Path(scratch.name)
ODD_NAME = '=1+<script>a&b</script> 5% $x^{$ _*[#|`~"\\'


def eulermark(*words, **variables):
    environment = {**os.environ, "OMP_WAIT_POLICY": "passive", **variables}
    command = [os.environ["EULERMARK"], *map(str, words)]
    return subprocess.run(command, cwd=SCRATCH, env=environment, capture_output=True, text=True, check=False)


@functools.cache
def _record_text(command):
    ran = eulermark(*command.split(), "--json", "-")
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def record(command):
    return json.loads(_record_text(command))


def bench(*runs, host="alpha", date="2030-01-01T00:00:00Z"):
    """A record with a result for each of `runs`: a backend, its M cell-steps/s, and members to change."""
    made = record("bench bench2d --cells 16 --steps 2 --repeats 3 --backend serial")
    model, made["results"] = json.dumps(made["results"][0]), []
    made["date"] = date
    made["machine"].update(host=host, cores=8, topology={})
    for backend, speed, *changes in runs:
        result = json.loads(model)
        result.update(backend=backend, cell_steps_per_second=speed * 1e6)
        result["timing"]["interval"] = [0.9e6 * speed, 1.1e6 * speed]
        result["placement"]["parts"][0]["units"] = made["machine"]["cores"]
        result.update(*changes)
        made["results"].append(result)
    return made


def save(content):
    """Bytes as they are, and anything else as JSON."""
    with tempfile.NamedTemporaryFile(suffix=".json", dir=SCRATCH, delete=False) as file:
        file.write(content if isinstance(content, bytes) else json.dumps(content).encode())
    return Path(file.name)


def run_report(*words):
    ran = eulermark("report", *words)
    if "a report needs Python" in ran.stderr:
        raise unittest.SkipTest("Python with matplotlib and Jinja2 is not installed")
    return ran


class Report:
    def __init__(self, *contents):
        self.folder = Path(tempfile.mkdtemp(dir=SCRATCH)) / "new folder"
        ran = run_report(*map(save, contents), "--output", self.folder)
        assert (ran.returncode, ran.stderr) == (0, ""), ran.stderr

    def text(self, name):
        return (self.folder / name).read_text(encoding="utf-8")

    def rows(self, table):
        with (self.folder / f"tables/{table}.csv").open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def columns(self, table, *headings):
        return [tuple(row[heading] for heading in headings) for row in self.rows(table)]

    def names(self, pattern):
        return sorted(path.stem for path in self.folder.glob(pattern))
