"""Typed access to JSON. An absent or null member reads as empty; one of the wrong type is an error."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NoReturn, TypeVar

T = TypeVar("T")

# Controls, lone surrogates and marks that reverse text: XML, LaTeX or a table's rows cannot hold them.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# The product of three such numbers is still finite.
LARGEST, SMALLEST = 1e100, 1e-100


class ReportError(Exception):
    """Bad input, or an output that cannot be written. The message is for the user."""


def printable(text: str) -> str:
    return UNPRINTABLE.sub(lambda found: " " if found[0].isspace() else "?", text)


class Node:
    __slots__ = ("file", "path", "value")

    def __init__(self, value: object, file: str, path: str = "") -> None:
        self.value, self.file, self.path = value, file, path

    def __bool__(self) -> bool:
        return self.value is not None

    def __getitem__(self, key: str) -> Node:
        members: dict[str, object] = self._as(dict, "an object") or {}
        return Node(members.get(key), self.file, f"{self.path}.{key}")

    def __iter__(self) -> Iterator[Node]:
        values: list[object] = self._as(list, "a list") or []
        return (Node(value, self.file, f"{self.path}[{index}]") for index, value in enumerate(values))

    def members(self) -> list[tuple[str, Node]]:
        members: dict[str, object] = self._as(dict, "an object") or {}
        return [(printable(key), self[key]) for key in members]

    @property
    def text(self) -> str:
        return printable(self._as(str, "text") or "")

    @property
    def flag(self) -> bool:
        return bool(self._as(bool, "true or false"))

    @property
    def number(self) -> float | None:
        """None too for what is not finite."""
        if self.value is None:
            return None
        if isinstance(self.value, bool) or not isinstance(self.value, (int, float)):
            self.refuse("is not a number")
        if not abs(self.value) < LARGEST:
            return None
        return self.value if abs(self.value) > SMALLEST else 0

    @property
    def positive(self) -> float | None:
        number = self.number
        return number if number is not None and number > 0 else None

    @property
    def numbers(self) -> list[float]:
        """NaN stands for a null."""
        return [float("nan") if (number := item.number) is None else number for item in self]

    def refuse(self, fault: str) -> NoReturn:
        raise ReportError(f"{self.file}: {printable(self.path.lstrip('.'))} {fault}")

    def _as(self, kind: type[T], name: str) -> T | None:
        if self.value is not None and not isinstance(self.value, kind):
            self.refuse(f"is not {name}")
        return self.value
