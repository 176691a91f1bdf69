"""The context of a chunk: the headings above it, and the prefix that goes before its text when it is embedded."""

from bisect import bisect_right
from collections.abc import Mapping

from segue.chunks.options import ChunkLimits
from segue.chunks.tables import table_headers, without_rules
from segue.cutting import layout
from segue.document import GUESSED, Document

HeadingPath = tuple[str, ...]


class ChunkContext:
    """Gives the heading path and the prefix of a chunk. Both depend only on the offset at which it starts.

    Attributes:
        prefix_starts: The offsets at which the prefix changes, in order. The first is 0.
        prefixes: The prefix of a chunk that starts at each of those offsets, or later.
        hidden_end: The text before this offset is front matter, and is left out of what is embedded.
        changes_text: Whether what is embedded can differ from a chunk's text.
    """

    def __init__(self, document: Document, caps: ChunkLimits, segment_titles: Mapping[int, str]) -> None:
        """`segment_titles` maps each segment's start offset to its title. They stand in for missing headings."""
        self._text, self._caps = document.text, caps
        root = _root(document)
        sections = _sections(document, root)
        self._section_starts, self._paths = list(sections), list(sections.values())
        self.hidden_end = front_matter_end(document) if caps.prefix else 0
        headers = table_headers(document)
        self.prefix_starts = sorted({0, *(sections if caps.prefix else ()), *segment_titles, *headers})
        self.prefixes = []
        title = header = ""
        for start in self.prefix_starts:
            title, header = segment_titles.get(start, title), headers.get(start, header)
            path = self.path(start) if caps.prefix else ()
            if path == root and title and title not in root:
                path = (*root, title)
            self.prefixes.append(self._fitted_prefix(path, header))
        self.changes_text = bool(self.hidden_end) or any(self.prefixes)

    def _fitted_prefix(self, path: HeadingPath, header: str) -> str:
        """Make a prefix that takes at most half of each cap.

        Outer headings are dropped first. A table's header is cut down only if it is too long by itself.
        """
        if header:
            header = next(filter(self._fits, (header, without_rules(header))), "")
        for depth in range(len(path)):
            prefix = " > ".join(path[depth:]) + "\n\n" + header
            if self._fits(prefix):
                return prefix
        return header

    def _fits(self, prefix: str) -> bool:
        caps = self._caps
        return len(prefix) <= caps.characters / 2 and caps.count([prefix])[0] <= caps.tokens / 2

    def path(self, offset: int) -> HeadingPath:
        """List the headings above an offset, from the outermost."""
        return self._paths[bisect_right(self._section_starts, offset) - 1]

    def prefix(self, offset: int) -> str:
        """Give the prefix of a chunk that starts at an offset: its headings if asked for, and its table's header."""
        return self.prefixes[bisect_right(self.prefix_starts, offset) - 1]

    def embed_text(self, start: int, end: int) -> str:
        """Give the text to embed for a chunk: its prefix, then its text without front matter."""
        embedded = self.prefix(start) + self._text[max(start, self.hidden_end) : end]
        # Embedding services refuse an empty text, so a chunk of nothing but untitled front matter keeps it.
        return embedded or self._text[start:end]


def needs_segment_titles(document: Document) -> bool:
    """Say whether any part of the document lies under no heading."""
    return not document.headings or bool(layout.heading_tops(document)[0] > 0)


def front_matter_end(document: Document) -> int:
    """Give the offset at which a document's front matter ends, or 0 if it has none."""
    if document.blocks and document.blocks[0].kind == "front":
        return document.edges[document.blocks[0].end]
    return 0


def _root(document: Document) -> HeadingPath:
    """Give the start of every path: the title from front matter, or that of a file with no top-level heading."""
    has_top_heading = any(heading.level == 1 for heading in document.headings)
    if document.title and (front_matter_end(document) or not has_top_heading):
        return (document.title,)
    return ()


def _sections(document: Document, root: HeadingPath) -> dict[int, HeadingPath]:
    """Map the start offset of each section to its path. A section runs from one run of headings to the next."""
    sections = {0: root}
    open_headings: list[tuple[int, str]] = []
    previous_top = None
    for top, (_, level, title) in zip(layout.heading_tops(document).tolist(), document.headings, strict=True):
        is_byline = level == GUESSED and top == previous_top
        if not is_byline:
            open_headings = [heading for heading in open_headings if heading[0] < level]
            open_headings.append((level, title))
        path = tuple(title for _, title in open_headings if title)
        if root and path and path[0].casefold() == root[0].casefold():
            path = path[1:]
        sections[document.edges[top]] = root + path
        previous_top = top
    return sections
