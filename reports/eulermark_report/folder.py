"""The output folder, which changes only once every file of the report is whole."""

from __future__ import annotations

import contextlib
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from .node import ReportError


@contextlib.contextmanager
def staged_folder(folder: Path) -> Iterator[Callable[[str, bytes], None]]:
    """Gives a function that writes a file. At the end the files are renamed into place, in the same order."""
    names: list[str] = []
    is_new = False
    try:
        is_new = not folder.exists()
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".writing-", dir=folder) as staging:

            def write(name: str, content: bytes) -> None:
                Path(staging, str(len(names))).write_bytes(content)
                names.append(name)

            yield write
            for parent in {(folder / name).parent for name in names}:
                parent.mkdir(exist_ok=True)
            for number, name in enumerate(names):
                Path(staging, str(number)).replace(folder / name)
        is_new = False
    except FileExistsError as error:
        raise ReportError(f"cannot write the report: {error.filename} is not a folder") from error
    except OSError as error:
        raise ReportError(f"cannot write the report in {folder}: {error.strerror}") from error
    finally:
        if is_new:
            with contextlib.suppress(OSError):
                folder.rmdir()
