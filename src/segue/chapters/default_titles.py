"""The titles of `segue chapters` when the user has chosen none: written ones where they can be had, or else phrases."""

import os
from dataclasses import dataclass

from segue.errors import InputError, ModelError, warn
from segue.segmentation import Segmentation
from segue.support.files import shorten
from segue.text.languages import ENGLISH
from segue.titles import heading_titles
from segue.titles.written.language_model import has_extra
from segue.titles.written.writer import write_titles

VARIABLE = "SEGUE_TITLES"


def prefers_written() -> bool:
    """Read the user's standing choice from the environment."""
    choice = os.environ.get(VARIABLE) or "written"
    if choice not in ("phrases", "written"):
        raise InputError(f"{VARIABLE} is {shorten(choice)}, which is not valid; set it to phrases or written")
    return choice == "written"


@dataclass
class DefaultTitles:
    """Writes the titles of English chapters, if the `titles` extra is installed and its model can be loaded."""

    has_failed: bool = False  # so a folder of episodes waits for the network, and warns, only once

    def apply(self, result: Segmentation) -> Segmentation:
        """Title the chapters that have neither a heading nor a title from a saved result."""
        document, edges = result.document, result._edges
        if self.has_failed or not prefers_written() or not has_extra() or document.lang != ENGLISH:
            return result
        titled = {*heading_titles(document), *result._labels.given_titles}
        kept = {index for index, first in enumerate(edges[:-1]) if first in titled}
        try:
            return result._with_titles(write_titles(document, edges, result.titles, kept))
        except ModelError as error:
            self.has_failed = True
            warn(f"the titles are phrases, since none could be written: {error}")
            return result
