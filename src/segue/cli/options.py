"""Options that several commands share. Choices come from the tables of formats, which load no numpy."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from segue.readers.formats import FORMAT_NAMES
from segue.scoring.methods import model_names

if TYPE_CHECKING:  # a type checker cannot follow an enum that is built from a table
    InputFormat = StrEnum("InputFormat", ["auto"])
else:
    InputFormat = StrEnum("InputFormat", FORMAT_NAMES)
Split = StrEnum("Split", ["train", "dev", "test"])

Files = Annotated[list[str], Argument(metavar="FILE...", help="Files or folders to read, or - for standard input.")]
MODEL_HELP = f"A model folder, or one of: {', '.join(model_names())}."
Model = Annotated[str, Option("--model", "-m", metavar="NAME", help=MODEL_HELP)]
Device = Annotated[
    str, Option(metavar="NAME", help="Run the model's encoder on this device: cpu, cuda, directml or coreml.")
]
TrainingDevice = Annotated[str, Option(metavar="NAME", help="Train on this device: cpu, cuda, cuda:1 or mps.")]
Lang = Annotated[str | None, Option(metavar="CODE", help="The text's language, such as de. By default it is guessed.")]
# A str and not a Path, which would drop the slash of `folder/` and turn `./-` into `-`.
Output = Annotated[
    str | None, Option("--output", "-o", metavar="FILE", help="Write to this file, and not to standard output (-).")
]
Encoding = Annotated[
    str | None, Option(metavar="NAME", help="The input's encoding, such as cp1251. By default it is detected.")
]
ReadAs = Annotated[
    InputFormat,
    Option(
        metavar="FORMAT",
        show_default=False,
        help=f"Read the input as this format, rather than detecting it: {', '.join(FORMAT_NAMES)}.",
    ),
]
TextField = Annotated[
    str | None, Option(metavar="NAME", help="Read the input as JSON lines, each with its text in this field.")
]
WhisperModel = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Transcribe audio and video with this Whisper model: a size such as small, a Hugging Face repository or "
        "a folder. The default is base.",
    ),
]
WhisperNames = Annotated[
    str | None,
    Option(metavar="NAMES", help='Names and terms that Whisper should know how to spell, like "Nadia, Oyelaran".'),
]
CorpusSplit = Annotated[Split, Option(help="The part to use, if the corpus is a folder of train, dev and test files.")]

Workers = Annotated[
    int, Option("--jobs", "-j", metavar="N", min=1, max=1024, help="Share many documents among this many processes.")
]
Resume = Annotated[bool, Option("--resume", help="Go on with an interrupted run that had the same -o file.")]

Granularity = Annotated[
    str | None,
    Option(
        "--granularity",
        "-g",
        metavar="LEVEL",
        help="How finely to cut: coarse (1), normal (2), fine (3), or any number from 0 to 4.",
    ),
]
Count = Annotated[int | None, Option(metavar="N", help="Make exactly this many segments.")]
MinSentences = Annotated[int | None, Option(metavar="N", help="Give each segment at least this many sentences.")]
MaxSentences = Annotated[int | None, Option(metavar="N", help="Give each segment at most this many sentences.")]
MinWords = Annotated[int | None, Option(metavar="N", help="Give each segment at least this many words.")]
MaxWords = Annotated[int | None, Option(metavar="N", help="Give each segment at most this many words.")]
MinDuration = Annotated[
    str | None, Option(metavar="TIME", help="Make each segment at least this long, such as 90, 90s, 5m or 1:30.")
]
MaxDuration = Annotated[str | None, Option(metavar="TIME", help="Make each segment at most this long.")]
At = Annotated[list[str] | None, Option(metavar="TIME", help="Start a segment at this time. This may be repeated.")]

Lookahead = Annotated[
    int | None, Option(metavar="N", help="With --stream, wait for at most this many sentences. The default is 32.")
]
MaxDelay = Annotated[
    str | None, Option(metavar="TIME", help="With --stream, wait for at most this much of captions. The default is 2m.")
]

MaxTokens = Annotated[
    int | None,
    Option(
        metavar="N",
        help="Never put more tokens than this in a chunk, special tokens included. The default is 256, or no limit "
        "with --max-chars.",
    ),
]
TokenizerName = Annotated[
    str | None,
    Option(
        metavar="NAME",
        help="Count tokens with this Hugging Face model, tokenizer.json file or tiktoken encoding. The default is "
        "MiniLM's tokenizer.",
    ),
]
MaxChars = Annotated[int | None, Option(metavar="N", help="Never put more characters than this in a chunk.")]
MinTokens = Annotated[
    int | None, Option(metavar="N", help="Join a chunk with fewer tokens than this to its neighbour, if both fit.")
]
Overlap = Annotated[
    int | None, Option(metavar="N", help="Repeat up to this many tokens of the chunk before, within a topic.")
]
PrefixHeadings = Annotated[
    bool,
    Option(
        "--prefix-headings",
        help="Start the field embed_text with the headings above each chunk, or else with its segment's title.",
    ),
]


def format_help(default: str) -> str:
    """Write the help of a command's --format."""
    return f"The output's format. The default is the one that -o's extension names, or else {default}."
