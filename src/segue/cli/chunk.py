"""`segue chunk`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated, cast

from typer import Option

from segue.batch.formats import CHUNK_FORMATS, choose_format
from segue.cli import language_model, options
from segue.cli.messages import usage
from segue.errors import LimitError

if TYPE_CHECKING:
    Format = str
else:
    Format = StrEnum("Format", CHUNK_FORMATS)


def chunk(
    files: options.Files,
    max_tokens: options.MaxTokens = None,
    tokenizer: options.TokenizerName = None,
    max_chars: options.MaxChars = None,
    min_tokens: options.MinTokens = None,
    overlap: options.Overlap = None,
    prefix_headings: options.PrefixHeadings = False,
    text_field: options.TextField = None,
    workers: options.Workers = 1,
    resume: options.Resume = False,
    format: Annotated[Format | None, Option("--format", "-f", help=options.format_help("jsonl"))] = None,
    output: options.Output = None,
    model: options.Model = "fast",
    device: options.Device = "cpu",
    llm: language_model.Address = None,
    llm_model: language_model.Name = None,
    llm_instructions: language_model.Instructions = None,
    title_timeout: language_model.Timeout = None,
    lang: options.Lang = None,
    encoding: options.Encoding = None,
    input_format: options.ReadAs = options.InputFormat.auto,
    whisper_model: options.WhisperModel = None,
    whisper_names: options.WhisperNames = None,
) -> None:
    """Make chunks for retrieval that follow the topics and never exceed a size."""
    arguments = dict(locals())
    from segue.batch import jobs
    from segue.batch.resume import check_tokenizer, model_for
    from segue.batch.sources import ReadOptions
    from segue.chunks.options import ChunkKeywords, ChunkLimits
    from segue.cli.running import CommandRun, prepare_for_workers

    prepare_for_workers(workers)
    with usage(LimitError):
        limits = ChunkLimits.of(cast(ChunkKeywords, {name: arguments[name] for name in ChunkKeywords.__annotations__}))
    with usage():
        read_options = ReadOptions(encoding, input_format, text_field, lang, whisper_model, whisper_names)
    chosen = choose_format(format, output, CHUNK_FORMATS, "jsonl")
    if model != language_model.MODEL:
        language_model.refuse_unused_server(arguments)
    segmenter = language_model.load_model(model_for(model, output, resume), arguments)
    job = jobs.Chunks(segmenter, read_options, limits, chosen)
    settings = job.settings(device)._replace(arguments=arguments)
    if resume and output and tokenizer:
        check_tokenizer(output, limits.count)
    other_inputs = jobs.model_files(model, tokenizer)
    CommandRun(job, output, chosen, workers, resume, settings, other_inputs).over(files, read_options)
