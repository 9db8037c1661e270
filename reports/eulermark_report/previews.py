"""Unpacks the previews that harness/output/preview.c puts in a record."""

from __future__ import annotations

import base64
import io
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from PIL import Image

from .node import Node
from .records import Result

Field = NDArray[np.float64]

LONGEST_SIDE = 4096


def _values(packed: Node, levels: Field, top: int) -> Field:
    """Level 0 is no value, and 1 to `top` run from the least to the most."""
    least, most = packed["least"].number or 0, packed["most"].number or 0
    return np.where(levels > 0, least + (levels - 1) / (top - 1) * (most - least), np.nan)


def map_of(frame: Node) -> Field:
    """In rows from the top."""
    try:
        content = base64.b64decode(frame["png"].text, validate=True)
        picture = Image.open(io.BytesIO(content), formats=["PNG"])
        if picture.mode != "L" or max(picture.size) > LONGEST_SIDE:
            frame["png"].refuse(f"is not grey, or has a side of more than {LONGEST_SIDE}")
        return _values(frame, np.asarray(picture, dtype=np.float64), 255)
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        frame["png"].refuse("is not a whole PNG in base64")


@dataclass
class Preview:
    result: Result
    node: Node

    @property
    def frames(self) -> list[Node]:
        return list(self.node["frames"])

    @property
    def lines(self) -> list[Node]:
        return list(self.node["lines"])

    @property
    def time(self) -> float:
        return self.result.node["simulated_time"].number or 0

    def ends(self, axis: int) -> tuple[float, float]:
        lower, upper = self.node["lower"].numbers, self.node["upper"].numbers
        if min(len(lower), len(upper)) <= axis or not lower[axis] < upper[axis]:
            self.node.refuse("needs a 'lower' corner below its 'upper' one")
        return lower[axis], upper[axis]

    def curve(self, packed: Node) -> tuple[Field, Field]:
        """Its x and y."""
        try:
            levels = np.frombuffer(base64.b64decode(packed["levels"].text, validate=True), "<u2")
        except ValueError:
            packed["levels"].refuse("is not 16-bit numbers in base64")
        x = np.linspace(*self.ends(0), 2 * len(levels) + 1, dtype=np.float64)[1::2]
        return x, _values(packed, levels.astype(np.float64), 65535)
