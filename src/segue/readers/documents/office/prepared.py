"""The copy of a file that anydoc parses, and the marks in it that carry what anydoc's blocks cannot say."""

from dataclasses import dataclass, field

import anydoc

from segue.readers.inputs import Input

# Unicode keeps these code points for a program's internal use, so they are not part of any document's text.
RAISE, LOWER, LEVEL = "\ufdd0", "\ufdd1", "\ufdd2"  # a superscript or a subscript starts; it ends
SCRIPT_MARKS = {"superscript": RAISE, "subscript": LOWER}  # by the names that Word and Excel use
SLIDE = "\ufdd3"  # a paragraph of this alone starts a slide
INSERT = "\ufdd4"  # a paragraph of this and a number stands for one of `Prepared.inserts`


@dataclass
class Prepared:
    """A file that is ready for anydoc.

    Attributes:
        data: The copy's bytes.
        format: anydoc's name for its format.
        italic_is_raised: Whether italics stand for superscripts, in a format into which no marks can be put.
        font_sizes: The font size of short paragraphs, by their text. It ranks the bold lines that serve as headings.
        inserts: Other files that are part of this one.
        text_boxes: Text that anydoc does not find. It goes below the body.
    """

    data: bytes
    format: anydoc.Format
    italic_is_raised: bool = False
    font_sizes: dict[str, float] = field(default_factory=dict)
    inserts: list[Input] = field(default_factory=list)
    text_boxes: str = ""
