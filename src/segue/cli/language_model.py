"""The options that name a chat server, which `split`, `chapters`, `chunk` and `eval` share."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from segue.cli.messages import usage
from segue.errors import UsageError

if TYPE_CHECKING:
    from segue.segmenter import Segmenter

MODEL = "llm"

Address = Annotated[
    str | None,
    Option(
        metavar="URL",
        help="Send the text to this OpenAI-compatible server, whose model places the cuts with --model llm, and writes "
        "any titles, notes and minutes. Its key is read from SEGUE_LLM_API_KEY.",
    ),
]
Name = Annotated[str | None, Option(metavar="NAME", help="The model that the --llm server should use.")]
Instructions = Annotated[
    str | None,
    Option(metavar="TEXT", help="Add this to each request to --llm, such as a house style or a list of names."),
]
Timeout = Annotated[
    float | None,
    Option(
        metavar="SECONDS",
        help="The longest wait for one answer, retries included. Default: 600 for --llm, 30 for --title-command.",
    ),
]

OPTION_NAMES = ("llm", "llm_model", "llm_instructions", "title_timeout")


def load_model(model: str, given: Mapping[str, Any]) -> "Segmenter":
    """Load a model with a command's options, which `given` holds by name."""
    from segue.segmenter import load

    if model != MODEL:
        return load(model, device=given["device"])
    with usage():
        return load(model, device=given["device"], **{name: given[name] for name in OPTION_NAMES})


def refuse_unused_server(given: Mapping[str, Any]) -> None:
    """Refuse the options above, where the command would make no use of them."""
    if any(given[name] for name in OPTION_NAMES[:3]):
        raise UsageError("--llm has nothing to do with these options; add --model llm to have it place the cuts")
