"""What a report is made of."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Union

from matplotlib.artist import Artist
from matplotlib.figure import Figure

from .tables import Table

HALF_WIDTH, FULL_WIDTH = 5.4, 11.0  # inches

# Turns a figure to a frame, and returns what changes between frames.
FrameShower = Callable[[int], list[Artist]]


@dataclass
class Plot:
    name: str
    title: str
    caption: str
    draw: Callable[[Figure], None]
    width: float = HALF_WIDTH
    height: float = 3.5


@dataclass
class Animation:
    name: str
    title: str
    caption: str
    draw: Callable[[Figure], FrameShower]
    frames: int
    width: float = HALF_WIDTH
    height: float = 3.5


@dataclass
class Note:
    text: str


Block = Union[Plot, Animation, Table, Note]


@dataclass
class Section:
    name: str
    title: str
    source: str  # the command whose record fills it
    blocks: list[Block] = field(default_factory=list)
