"""The page, and the files of its figures and tables."""

from __future__ import annotations

import base64
import re
from collections.abc import Iterator
from pathlib import Path

import jinja2

from .document import HALF_WIDTH, Animation, Note, Plot, Section
from .inputs import Inputs
from .rendering import render_all
from .sections.overview import headlines
from .tables import FORMATS, Table

LONGEST_STEM = 80
MEDIA_TYPES = {"svg": "image/svg+xml", "gif": "image/gif"}


def _give_file_names(blocks: list[Plot | Animation | Table]) -> None:
    """Names come from records, so only letters and digits of them reach the file system."""
    taken: set[str] = set()
    for block in blocks:
        stem = re.sub("[^a-z0-9]+", "-", block.name.lower())[:LONGEST_STEM].strip("-")
        block.name, number = stem, 1
        while block.name in taken:
            number += 1
            block.name = f"{stem}-{number}"
        taken.add(block.name)


def page_files(inputs: Inputs, sections: list[Section]) -> Iterator[tuple[str, bytes]]:
    """Each file's name and content. The page comes last."""
    blocks = [block for section in sections for block in section.blocks]
    figures = [block for block in blocks if isinstance(block, (Plot, Animation))]
    tables = [block for block in blocks if isinstance(block, Table)]
    _give_file_names([*figures])
    _give_file_names([*tables])

    images, links = {}, {}
    for figure, files in zip(figures, render_all(figures)):
        links[figure.name] = list(files)
        for extension, content in files.items():
            yield f"figures/{figure.name}.{extension}", content
            if extension in MEDIA_TYPES:
                encoded = base64.b64encode(content).decode()
                images[figure.name] = f"data:{MEDIA_TYPES[extension]};base64,{encoded}"
    for table in tables:
        for extension, write in FORMATS.items():
            yield f"tables/{table.name}.{extension}", write(table).encode()

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.tests["table"] = lambda block: isinstance(block, Table)
    environment.tests["note"] = lambda block: isinstance(block, Note)
    page = environment.get_template("page.html").render(
        machines=inputs.machines,
        headlines=headlines(inputs),
        sections=[section for section in sections if section.blocks],
        absent=[section for section in sections if not section.blocks and section.source],
        images=images,
        links=links,
        half_width=HALF_WIDTH,
    )
    yield "index.html", page.encode()
