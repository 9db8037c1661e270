"""Starts the report in an interpreter that has its libraries. Any Python 3 can read this file."""

import importlib.util
import os
import sys

# Only this one sees the distribution's packages, when pyenv, conda or a module comes first on PATH.
SYSTEM_PYTHON = "/usr/bin/python3"
OLDEST_PYTHON, OLDEST_MATPLOTLIB = (3, 9), (3, 6)


def what_is_lacking() -> str:
    if sys.version_info < OLDEST_PYTHON:
        return "is too old"
    absent = [name for name in ("matplotlib", "jinja2") if not importlib.util.find_spec(name)]
    if absent:
        return "lacks " + " and ".join(absent)
    import matplotlib

    version = tuple(int(number) for number in matplotlib.__version__.split(".")[:2])
    return "has matplotlib " + matplotlib.__version__ if version < OLDEST_MATPLOTLIB else ""


def start() -> int:
    # Figures are drawn in forked processes, which must not inherit a pool of threads.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    lacking = what_is_lacking()
    if not lacking:
        from eulermark_report.command import main

        return main(sys.argv[1:])
    if not os.environ.get("EULERMARK_PYTHON") and os.access(SYSTEM_PYTHON, os.X_OK):
        os.execve(SYSTEM_PYTHON, [SYSTEM_PYTHON, *sys.argv], dict(os.environ, EULERMARK_PYTHON=SYSTEM_PYTHON))
    print(
        f"eulermark: a report needs Python 3.9, matplotlib 3.6 and Jinja2, and {sys.executable} {lacking}.\n"
        "Run `apt install python3-matplotlib python3-jinja2` or `pip install matplotlib jinja2`, "
        "or set EULERMARK_PYTHON to an interpreter that has them.",
        file=sys.stderr,
    )
    return 2


sys.exit(start())
