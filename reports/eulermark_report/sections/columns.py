"""The columns that say which result a row is about."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TypeVar

from ..labels import how_run
from ..node import Node
from ..records import Result
from ..tables import Value

Part = TypeVar("Part")
Column = tuple[str, Callable[[Result], Value]]

PROBLEM: list[Column] = [
    ("Machine", lambda result: result.machine.name),
    ("Case", lambda result: result.case),
    ("Grid", lambda result: result.grid),
    ("Precision", lambda result: result.precision),
]
RUN: list[Column] = [*PROBLEM, ("Run", how_run), ("Device", lambda result: result.facets["device"])]


def of_pairs(
    result_columns: Sequence[Column], part_columns: Sequence[tuple[str, Callable[[Part], Value]]]
) -> list[tuple[str, Callable[[tuple[Result, Part]], Value]]]:
    """Columns for rows that are a result and a part of it, such as a kernel."""

    def first(value_of: Callable[[Result], Value]) -> Callable[[tuple[Result, Part]], Value]:
        return lambda pair: value_of(pair[0])

    def second(value_of: Callable[[Part], Value]) -> Callable[[tuple[Result, Part]], Value]:
        return lambda pair: value_of(pair[1])

    return [(name, first(f)) for name, f in result_columns] + [(name, second(f)) for name, f in part_columns]


def text(key: str) -> Callable[[Node], Value]:
    return lambda node: node[key].text


def number(key: str, unit: float = 1) -> Callable[[Node], Value]:
    return lambda node: value if (value := node[key].number) is None or unit == 1 else value / unit
