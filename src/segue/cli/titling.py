"""The options for titles and summaries, which `split` and `chapters` share."""

import sys
from collections.abc import Mapping
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from segue.cli import language_model
from segue.errors import UsageError
from segue.support.progress import print_message

if TYPE_CHECKING:
    from segue.titler import Titler

TitleSource = StrEnum("TitleSource", ["phrases", "written"])

Titles = Annotated[
    TitleSource | None,
    Option(
        help="Use each segment's own phrases, or have a small model on this machine write titles. The default is "
        "written for English chapters if the 'titles' extra is installed, and otherwise phrases."
    ),
]
Summaries = Annotated[
    bool, Option("--summaries", help="Summarise each segment in a sentence or two, in json, jsonl, html and notes.")
]
TitleCommand = Annotated[
    str | None,
    Option(metavar="COMMAND", help="Run this program on each segment, and use the title that it prints."),
]

OPTION_NAMES = ("titles", "summaries", "title_command", *language_model.OPTION_NAMES)


def make_titler(given: Mapping[str, Any], model: str | None, format: str | None) -> "Titler":
    """Check the options for titles, which `given` holds under their names, and return the object that applies them."""
    from segue.titler import Titler

    options = {name: given[name] for name in OPTION_NAMES}
    if options["titles"] is not None:
        options["titles"] = str(options["titles"])
    titler = Titler(**options)
    # Only a saved result can hold minutes already. For anything else, this spares the user the slow work.
    if format == "minutes" and not titler.llm and not any(name.endswith((".json", "-")) for name in given["files"]):
        raise UsageError("minutes are taken by a language model; name one with --llm and --llm-model")
    writes_notes = titler.summaries or format in ("notes", "minutes")
    if (titler.titles or titler.title_command) and model != language_model.MODEL and not writes_notes:
        language_model.refuse_unused_server(given)
    return titler


def mention_written_titles(titler: "Titler") -> None:
    """Tell a user at a terminal, who has made no choice of titles and lacks the extra, that better ones can be had."""
    from segue.chapters.default_titles import prefers_written
    from segue.titles.written.language_model import has_extra

    has_chosen = titler.titles or titler.llm or titler.title_command or not prefers_written()
    if not has_chosen and not has_extra() and sys.stderr is not None and sys.stderr.isatty():
        print_message("For better English titles, install the 'titles' extra: a small model then writes them here.")
