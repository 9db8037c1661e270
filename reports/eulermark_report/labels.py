"""Short names for results: what they share goes in a title, and a label holds the rest."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import TypeVar

from .records import Result

Item = TypeVar("Item")
Key = TypeVar("Key", bound=Hashable)

LONGEST_DEVICE = 28


def group_by(items: Iterable[Item], key: Callable[[Item], Key]) -> dict[Key, list[Item]]:
    groups: dict[Key, list[Item]] = {}
    for item in items:
        groups.setdefault(key(item), []).append(item)
    return groups


def joined(words: Iterable[str]) -> str:
    return ", ".join(word for word in words if word)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 3] + "..."


def _varying(results: Sequence[Result]) -> set[str]:
    """That the reference has no variant or layout is no reason to name the others'."""
    values = {name: {result.facets[name] for result in results} for name in results[0].facets}
    return {
        name
        for name, seen in values.items()
        if len(seen - {""} if name in ("variant", "layout") else seen) > 1
    }


def shared(results: Sequence[Result], *left_out: str) -> str:
    """What all have in common, but for the backend, which every label names."""
    hidden = _varying(results) | {"backend", *left_out}
    names = [name for name in results[0].facets if name not in hidden]
    return joined(max(result.facets[name] for result in results) for name in names)


def labels(results: Sequence[Result], *left_out: str) -> list[str]:
    shown = (_varying(results) | {"backend"}) - set(left_out)
    texts = [
        joined(
            shortened(word, LONGEST_DEVICE) if name == "device" else word
            for name, word in result.facets.items()
            if name in shown
        )
        for result in results
    ]
    counts = Counter(result.facets_but() for result in results)
    return [
        joined([text, f"case {result.node['case_hash'].text[:6]}" if counts[result.facets_but()] > 1 else ""])
        for text, result in zip(texts, results)
    ]


def how_run(result: Result) -> str:
    """The backend and the scheme, for a table that has columns for the rest."""
    return joined(result.facets_but("machine", "case", "grid", "precision", "device"))
