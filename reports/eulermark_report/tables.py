"""Tables, and their CSV, Markdown and LaTeX. Text stays text in each."""

from __future__ import annotations

import csv
import io
import math
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import TypeVar, Union

Item = TypeVar("Item")

NAMING_COLUMNS = ("Machine", "Case", "Grid", "Precision", "Run", "Device")
MOST_OPEN_ROWS = 20


@dataclass(frozen=True)
class Cell:
    text: str = ""
    number: float | None = None  # CSV holds it with every digit
    tone: str = ""  # a verdict, which colours the cell on the page


Value = Union[Cell, str, float, None]


def digits(number: float) -> str:
    """Three significant digits, or all of a whole number."""
    if number == round(number) and abs(number) < 1e15:
        return f"{number:,.0f}"
    if not 1e-4 <= abs(number) < 1e7:
        return f"{number:.2e}"
    return f"{number:,.{max(2 - math.floor(math.log10(abs(number))), 0)}f}"


def in_units(number: float | None, unit: float) -> float | None:
    return None if number is None else number / unit


def percent(share: float | None) -> Cell:
    return Cell() if share is None else Cell(f"{100 * share:.1f}", 100 * share)


def verdict_cell(verdict: str, text: str = "") -> Cell:
    return Cell(text or verdict, tone=verdict)


def _cell(value: Value) -> Cell:
    if isinstance(value, Cell):
        return value
    if isinstance(value, str):
        return Cell(value)
    return Cell(digits(value), value) if value is not None and math.isfinite(value) else Cell()


@dataclass
class Table:
    name: str
    title: str
    header: list[str]
    rows: list[list[Cell]]
    note: str = ""
    is_open: bool = True  # on the page, at first
    footnotes: list[str] = field(default_factory=list)

    def without_repeats(self) -> tuple[list[str], Table]:
        """For the page: the cells that name the same thing in every row, and the rest of the table."""
        same = [
            i
            for i, heading in enumerate(self.header)
            if heading in NAMING_COLUMNS and len(self.rows) > 1 and len({row[i] for row in self.rows}) == 1
        ]
        return [self.rows[0][i].text for i in same], self.without(same)

    def without(self, columns: list[int]) -> Table:
        kept = [i for i in range(len(self.header)) if i not in columns]
        return replace(
            self, header=[self.header[i] for i in kept], rows=[[row[i] for i in kept] for row in self.rows]
        )

    @property
    def is_numeric(self) -> list[bool]:
        return [any(row[i].number is not None for row in self.rows) for i in range(len(self.header))]


def table(
    name: str,
    title: str,
    items: Iterable[Item],
    columns: Sequence[tuple[str, Callable[[Item], Value]]],
    note: str = "",
    is_open: bool = False,
) -> Table:
    """A row for each item. A column with nothing in it is left out."""
    rows = [[_cell(value_of(item)) for _, value_of in columns] for item in items]
    whole = Table(
        name, title, [heading for heading, _ in columns], rows, note, is_open or len(rows) <= MOST_OPEN_ROWS
    )
    return whole.without([i for i in range(len(columns)) if not any(row[i].text for row in rows)])


def _csv_text(text: str) -> str:
    """A spreadsheet would run these as formulas."""
    return "'" + text if text.lstrip().startswith(("=", "+", "-", "@")) else text


def as_csv(source: Table) -> str:
    output = io.StringIO()
    writer = csv.writer(output)
    writer.writerow(map(_csv_text, source.header))
    for row in source.rows:
        writer.writerow(_csv_text(cell.text) if cell.number is None else repr(cell.number) for cell in row)
    writer.writerows([_csv_text(note)] + [""] * (len(source.header) - 1) for note in source.footnotes)
    return output.getvalue()


def _markdown_text(text: str) -> str:
    entities = text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    return re.sub(r"[\\`*_\[\]|~$]", r"\\\g<0>", entities)


def as_markdown(source: Table) -> str:
    lines = [
        map(_markdown_text, source.header),
        ["---:" if numeric else "---" for numeric in source.is_numeric],
        *([_markdown_text(cell.text) for cell in row] for row in source.rows),
    ]
    rows = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    return rows + "".join(f"\n{_markdown_text(note)}\n" for note in source.footnotes)


LATEX_ESCAPES = {
    **{ord(mark): "\\" + mark for mark in "#$%&_{}"},
    # After \\, a bracket or a star would be its argument.
    **{ord(mark): "{" + mark + "}" for mark in "[]*`"},
    ord("\\"): r"\textbackslash{}",
    ord("~"): r"\textasciitilde{}",
    ord("^"): r"\textasciicircum{}",
    ord("<"): r"\textless{}",
    ord(">"): r"\textgreater{}",
    ord("|"): r"\textbar{}",
}


def _latex_text(text: str) -> str:
    return re.sub("-(?=-)", "-{}", text.translate(LATEX_ESCAPES))


def _latex_row(texts: Iterable[str]) -> str:
    return " & ".join(map(_latex_text, texts)) + r" \\"


def as_latex(source: Table) -> str:
    """A tabular for \\input, which needs no package."""
    lines = [
        r"\begin{tabular}{" + "".join("r" if numeric else "l" for numeric in source.is_numeric) + "}",
        r"\hline",
        _latex_row(source.header),
        r"\hline",
        *(_latex_row(cell.text for cell in row) for row in source.rows),
        r"\hline",
        r"\end{tabular}",
        *(rf"\par{{\footnotesize {_latex_text(note)}}}" for note in source.footnotes),
    ]
    return "\n".join(lines) + "\n"


FORMATS = {"csv": as_csv, "md": as_markdown, "tex": as_latex}
