"""The positioned text of a PDF. Lengths are in points, from the corner of the page at which reading starts."""

import math
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple, TypeVar

from segue.document import Omission
from segue.text.sentences import ends_sentence

BULLET = re.compile(r"[•◦▪▫‣⁃●○■□►▶➢✓✔✗✘☐☑☒·]\s*(?=\S)|[-–*∙]\s+(?=\S)|\[[x ]\] (?=\S)")
NUMBER = re.compile(r"\d{1,3}[.)]\s+(?=\S)")
_LABEL = re.compile(
    r"(?:§ ?)?[A-Z]?\d{1,3}(?:\.\d{1,3})+\.?|\(?(?:[a-zA-Z]|[ivx]{1,5}|[IVX]{1,5}|\d{1,3})[.)]"
    r"|(?:§|Art\.?|Article|Section|Clause) ?\d+\.?|\[\d{1,3}\]|o"
)
_NOTE_MARK = re.compile(r"\^[\w,]+$")


class Style(NamedTuple):
    """How some text is set."""

    size: float
    bold: bool
    monospaced: bool


class Box(NamedTuple):
    """A rectangle, in the PDF's own coordinates or in a `Frame`'s. Its first corner has the smaller values."""

    x0: float
    y0: float
    x1: float
    y1: float

    @staticmethod
    def around(first: tuple[float, float], second: tuple[float, float]) -> "Box":
        """Make the rectangle that has two opposite corners."""
        (x0, x1), (y0, y1) = sorted((first[0], second[0])), sorted((first[1], second[1]))
        return Box(x0, y0, x1, y1)

    @property
    def area(self) -> float:
        """The area, in square points."""
        return (self.x1 - self.x0) * (self.y1 - self.y0)

    @property
    def centre(self) -> tuple[float, float]:
        """The point in the middle."""
        return (self.x0 + self.x1) / 2, (self.y0 + self.y1) / 2

    def holds(self, x: float, y: float) -> bool:
        """Say whether a point lies inside."""
        return self.x0 <= x <= self.x1 and self.y0 <= y <= self.y1


class Frame:
    """The page as a reader holds it to read text that runs at some angle, or as a mirror shows right-to-left text."""

    def __init__(self, page: Box, degrees: int, mirrored: bool = False) -> None:
        self.degrees, self._mirrored = degrees, mirrored
        self._cos, self._sin = round(math.cos(math.radians(degrees)), 9), round(math.sin(math.radians(degrees)), 9)
        corners = [(x, y) for x in (page.x0, page.x1) for y in (page.y0, page.y1)]
        along = [x * self._cos + y * self._sin for x, y in corners]
        down = [x * self._sin - y * self._cos for x, y in corners]
        self._left, self._top = min(along), min(down)
        self.width, self.height = max(along) - self._left, max(down) - self._top

    def point(self, x: float, y: float) -> tuple[float, float]:
        """Give how far a point of the page lies along the lines, and how far down."""
        along = x * self._cos + y * self._sin - self._left
        return self.width - along if self._mirrored else along, x * self._sin - y * self._cos - self._top

    def box(self, box: Box) -> Box:
        """Give a rectangle of the page in this frame."""
        return Box.around(self.point(box.x0, box.y0), self.point(box.x1, box.y1))


@dataclass(slots=True)
class Word:
    """Letters with no space between them that were drawn in one go. Its place is in the frame of its `degrees`."""

    text: str
    left: float
    right: float
    baseline: float
    style: Style
    degrees: int
    box: Box  # in the PDF's own coordinates
    order: int  # its place in the order of drawing
    space: str  # the white space that PDFium reports before it
    drawn_by: int  # the address of its text object, or 0 for the value of a form's field


Cells = list[list[list[str]]]  # a table's rows, each row's cells, and each cell's lines


@dataclass(slots=True)
class TextRun:
    """Words on one baseline with no wide gap between them, or a whole ruled table, which stands at its first line."""

    text: str
    left: float
    right: float
    baseline: float
    style: Style
    order: int = 0  # its place in the order of drawing
    cells: Cells | None = None


@dataclass
class Page:
    """The text of one page."""

    index: int
    height: float
    runs: list[TextRun] = field(default_factory=list)
    sideways: list[list[TextRun]] = field(default_factory=list)  # the runs in each other direction
    omissions: list[Omission] = field(default_factory=list)
    is_scan: bool = False
    bookmarks: list[tuple[str, int]] = field(default_factory=list)  # the title and depth of each that points to it

    def omit(self, reason: str, parts: Iterable[Word | TextRun]) -> None:
        """Record that some words or runs are left out."""
        if text := " ".join(part.text for part in parts):
            self.omissions.append(Omission(reason, text, self.index + 1))


@dataclass
class Line:
    """The runs on one baseline of one column, in the order of reading."""

    runs: list[TextRun]
    page: int
    column_left: float
    column_right: float
    opens_column: bool
    is_sideways: bool = False

    def __post_init__(self) -> None:
        self.text = " ".join(run.text for run in self.runs)
        self.left, self.right = self.runs[0].left, max(run.right for run in self.runs)
        self.baseline = max(self.runs, key=lambda run: len(run.text)).baseline
        self.style = common_style([(run.style, len(run.text)) for run in self.runs])
        self.cells = self.runs[0].cells

    @cached_property
    def ends_sentence(self) -> bool:
        """Whether it ends a sentence, which the mark of a footnote may follow."""
        return ends_sentence(_NOTE_MARK.sub("", self.text))

    @cached_property
    def has_label(self) -> bool:
        """Whether a label such as "4.1" or "(b)" stands apart before its words."""
        if len(self.runs) < 2 or _LABEL.fullmatch(self.runs[0].text) is None:
            return False
        return not self.runs[0].text[-1].isdigit() or any(map(str.isalpha, self.runs[1].text[:2]))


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
            lengths = (
                [len(line) for row in run.cells for cell in row for line in cell] if run.cells else [len(run.text)]
            )
            styles[run.style] += sum(min(length, 60) ** 2 for length in lengths) // (4 if run.cells else 1)
    return styles.most_common(1)[0][0] if styles else Style(10.0, False, False)


Placed = TypeVar("Placed", Word, TextRun)


def rows_of(parts: Iterable[Placed]) -> list[list[Placed]]:
    """Group words or runs that stand side by side, from top to bottom, and order each group from left to right."""
    rows: list[list[Placed]] = []
    for part in sorted(parts, key=lambda part: part.baseline):
        if rows and part.baseline - rows[-1][0].baseline < 0.45 * min(part.style.size, 2 * rows[-1][0].style.size):
            rows[-1].append(part)
        else:
            rows.append([part])
    return [sorted(row, key=lambda part: part.left) for row in rows]
