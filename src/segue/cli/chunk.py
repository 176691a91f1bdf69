"""`segue chunk`."""

from enum import StrEnum
from typing import Annotated

from typer import Argument, Option

from segue.cli import options
from segue.cli.messages import usage
from segue.errors import LimitError

Format = StrEnum("Format", ["jsonl", "html"])


def chunk(
    files: Annotated[list[str], Argument(metavar="FILE...", help="Files or folders; - is standard input.")],
    max_tokens: Annotated[
        int | None, Option(metavar="N", help="Hard cap, with special tokens. Default: 256, unless --max-chars.")
    ] = None,
    tokenizer: Annotated[
        str | None,
        Option(metavar="NAME", help="Hugging Face name, tokenizer.json or tiktoken encoding. Default: MiniLM's."),
    ] = None,
    max_chars: Annotated[int | None, Option(metavar="N", help="Hard cap on characters.")] = None,
    min_tokens: Annotated[int | None, Option(metavar="N", help="Join shorter chunks where the caps allow.")] = None,
    overlap: Annotated[
        int | None, Option(metavar="N", help="Tokens repeated from the chunk before, within a topic.")
    ] = None,
    prefix_headings: Annotated[
        bool, Option("--prefix-headings", help="Add embed_text: the heading path, then the text.")
    ] = False,
    text_field: options.TextField = None,
    format: Annotated[Format | None, Option("--format", "-f", help="Default: by -o's extension, or jsonl.")] = None,
    output: options.Output = None,
    model: options.Model = "fast",
    encoding: options.Encoding = None,
    input_format: options.ReadAs = options.InputFormat.auto,
) -> None:
    """Make retrieval chunks that follow topics and never pass a cap."""
    from segue import jobs
    from segue.chunks.ruler import Caps
    from segue.cli.running import run
    from segue.segmenter import load
    from segue.sources import Reading

    with usage(LimitError):
        caps = Caps.of(
            {
                "max_tokens": max_tokens,
                "max_chars": max_chars,
                "min_tokens": min_tokens,
                "overlap": overlap,
                "tokenizer": tokenizer,
                "prefix_headings": prefix_headings,
            }
        )
    reading = Reading(encoding, input_format, text_field)
    chosen = options.output_format(format, output, Format.jsonl)
    run(jobs.Chunks(load(model), reading, caps, chosen), files, reading, output, chosen)
