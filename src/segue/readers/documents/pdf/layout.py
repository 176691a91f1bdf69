"""The positioned text of a PDF. Lengths are in points, from the top left corner of the page as it is read."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

BULLET = re.compile(r"[•◦▪▫‣⁃●○■□►▶➢✓·]\s*(?=\S)|[-–*∙]\s+(?=\S)")
NUMBER = re.compile(r"\d{1,3}[.)]\s+(?=\S)")


class Style(NamedTuple):
    """How some text is set."""

    size: float
    bold: bool
    monospaced: bool


@dataclass(slots=True)
class Run:
    """Words on one baseline with no wide gap between them: a line of a column, or of a table's cell."""

    text: str
    left: float
    right: float
    baseline: float
    style: Style


@dataclass
class Page:
    """The text of one page."""

    index: int
    height: float
    runs: list[Run]
    is_picture: bool  # whether a picture covers much of it; this is looked at only if it has little text
    bookmarks: list[tuple[str, int]] = field(default_factory=list)  # the title and depth of each that points to it


@dataclass
class Line:
    """The runs on one baseline of one column, from left to right."""

    runs: list[Run]
    page: int
    column_left: float
    column_right: float
    opens_column: bool

    def __post_init__(self) -> None:
        self.text = " ".join(run.text for run in self.runs)
        self.left, self.right = self.runs[0].left, max(run.right for run in self.runs)
        self.baseline = max(self.runs, key=lambda run: len(run.text)).baseline
        self.style = common_style([(run.style, len(run.text)) for run in self.runs])


def common_style(parts: Sequence[tuple[Style, int]]) -> Style:
    """Give the style of a whole from its parts' styles and lengths. It is bold or monospaced if nearly all are."""
    if all(style == parts[0][0] for style, _ in parts):
        return parts[0][0]
    sizes: Counter[float] = Counter()
    for style, length in parts:
        sizes[style.size] += length
    nearly_all = 0.9 * sizes.total()
    return Style(
        sizes.most_common(1)[0][0],
        sum(length for style, length in parts if style.bold) >= nearly_all,
        sum(length for style, length in parts if style.monospaced) >= nearly_all,
    )


def body_style(pages: Iterable[Page]) -> Style:
    """Find the style that most of the running text has. Short runs, as in tables and figures, count for less."""
    styles: Counter[Style] = Counter()
    for page in pages:
        for run in page.runs:
            styles[run.style] += min(len(run.text), 60) ** 2
    return styles.most_common(1)[0][0] if styles else Style(10.0, False, False)


def rows_of(runs: Iterable[Run]) -> list[list[Run]]:
    """Group runs that stand side by side, from top to bottom, and order each group from left to right."""
    rows: list[list[Run]] = []
    for run in sorted(runs, key=lambda run: run.baseline):
        if rows and run.baseline - rows[-1][0].baseline < 0.45 * min(run.style.size, 2 * rows[-1][0].style.size):
            rows[-1].append(run)
        else:
            rows.append([run])
    return [sorted(row, key=lambda run: run.left) for row in rows]
