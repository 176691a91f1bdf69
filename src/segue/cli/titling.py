"""The options for titles and summaries, which `split` and `chapters` share."""

import sys
from collections.abc import Mapping
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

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
Llm = Annotated[
    str | None,
    Option(
        metavar="URL",
        help="Send text to this OpenAI-compatible server, to write titles and summaries. Its key is read from "
        "SEGUE_LLM_API_KEY.",
    ),
]
LlmModel = Annotated[str | None, Option(metavar="NAME", help="The model that the --llm server should use.")]
Summaries = Annotated[
    bool, Option("--summaries", help="Summarise each segment in a sentence or two, in json, jsonl, html and notes.")
]
TitleCommand = Annotated[
    str | None,
    Option(metavar="COMMAND", help="Run this program on each segment, and use the title that it prints."),
]
TitleTimeout = Annotated[
    float | None,
    Option(metavar="SECONDS", help="The longest wait for one answer. Default: 30 for a program, 120 for --llm."),
]

OPTION_NAMES = ("titles", "llm", "llm_model", "summaries", "title_command", "title_timeout")


def make_titler(given: Mapping[str, Any]) -> "Titler":
    """Check the options above, which `given` holds under their names, and return the object that applies them."""
    from segue.titler import Titler

    options = {name: given[name] for name in OPTION_NAMES}
    if options["titles"] is not None:
        options["titles"] = str(options["titles"])
    return Titler(**options)


def mention_written_titles(titler: "Titler") -> None:
    """Tell a user at a terminal, who has made no choice of titles and lacks the extra, that better ones can be had."""
    from segue.chapters.default_titles import prefers_written
    from segue.titles.written.language_model import has_extra

    has_chosen = titler.titles or titler.llm or titler.title_command or not prefers_written()
    if not has_chosen and not has_extra() and sys.stderr is not None and sys.stderr.isatty():
        print_message("For better English titles, install the 'titles' extra: a small model then writes them here.")
