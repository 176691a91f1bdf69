"""`segue chapters`."""

import os
from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from segue.batch.formats import choose_format
from segue.cli import language_model, options, titling
from segue.cli.messages import BAD_INPUT, usage
from segue.errors import UsageError
from segue.support.files import expand_home
from segue.writers.formats import format_names

if TYPE_CHECKING:
    from segue.cutting.limits import Limits
    from segue.writers.chapter_list import Chapter

    Format = str
else:
    Format = StrEnum("Format", format_names())

Files = Annotated[
    list[str],
    Argument(
        metavar="FILE...",
        help="Timed transcripts, recordings, chapter lists, saved segmentations, or folders; - is standard input.",
    ),
]
Output = Annotated[
    str | None,
    Option("--output", "-o", metavar="PATH", help="Write to this file, or a file for each input into this folder/."),
]
Embed = Annotated[
    bool,
    Option(
        "--embed",
        help="Write a copy of the recording, with the chapters in it, to -o. After a transcript or a chapter list, "
        "name the recording: --embed FILE.",
    ),
]
Model = Annotated[
    str | None,
    Option(
        "--model",
        "-m",
        metavar="NAME",
        help=f"{options.MODEL_HELP} The default is llm if --llm is given, or else accurate for English and fast "
        "for other languages.",
    ),
]
ChapterList = Annotated[
    str | None,
    Option(
        metavar="LIST",
        help="Use the chapters in this file as they are, for the transcript's notes, minutes or article.",
    ),
]
Offset = Annotated[str, Option(metavar="TIME", help="Shift every chapter later by this time, or earlier by -TIME.")]


def chapters(
    files: Files,
    format: Annotated[Format | None, Option("--format", "-f", help=options.format_help("youtube"))] = None,
    output: Output = None,
    embed: Embed = False,
    chapters: ChapterList = None,
    model: Model = None,
    device: options.Device = "cpu",
    granularity: options.Granularity = None,
    count: options.Count = None,
    min_duration: options.MinDuration = None,
    max_duration: options.MaxDuration = None,
    at: options.At = None,
    offset: Offset = "0",
    min_sentences: options.MinSentences = None,
    max_sentences: options.MaxSentences = None,
    min_words: options.MinWords = None,
    max_words: options.MaxWords = None,
    titles: titling.Titles = None,
    llm: language_model.Address = None,
    llm_model: language_model.Name = None,
    llm_instructions: language_model.Instructions = None,
    summaries: titling.Summaries = False,
    title_command: titling.TitleCommand = None,
    title_timeout: language_model.Timeout = None,
    workers: options.Workers = 1,
    lang: options.Lang = None,
    encoding: options.Encoding = None,
    input_format: options.ReadAs = options.InputFormat.auto,
    whisper_model: options.WhisperModel = None,
    whisper_names: options.WhisperNames = None,
) -> None:
    """Turn a recording or a transcript into titled chapters, ready to publish."""
    arguments = dict(locals())
    from segue.batch.jobs import model_files
    from segue.batch.sources import ReadOptions
    from segue.chapters import files as chapter_files
    from segue.chapters.job import ChapterJob
    from segue.chapters.making import check_offset
    from segue.cli.running import CommandRun, prepare_for_workers
    from segue.cutting.limits import LimitKeywords, Limits
    from segue.segmenter import load_for_chapters

    prepare_for_workers(workers)
    if embed and output is None:
        raise UsageError("--embed writes a copy and never changes the recording; name the copy with -o")
    chosen = choose_format(format, output, format_names(), "youtube")
    text_format = None if embed and format is None else chosen
    if model is None and llm is not None:
        model = language_model.MODEL
    with usage():
        limits = Limits({name: arguments[name] for name in LimitKeywords.__annotations__})
        shift = check_offset(offset)
        titler = titling.make_titler(arguments, model, text_format)
        read_options = ReadOptions(
            encoding, input_format, lang=lang, whisper_model=whisper_model, whisper_names=whisper_names
        )
    listed = None if chapters is None else _settled_chapters(chapters, files, limits)
    segmenter = load_for_chapters(None, device) if model is None else language_model.load_model(model, arguments)
    job = ChapterJob(segmenter, read_options, limits, shift, text_format, titler, listed)

    succeeded = True
    if output is not None and chapter_files.writes_into_folder(output):
        succeeded = chapter_files.write_into_folder(job, files, output, embed, workers)
    elif output is not None and embed:
        succeeded = chapter_files.embed_one(job, files, output)
    else:
        CommandRun(job, output, chosen, workers, other_inputs=model_files(model, chapters)).over(files, read_options)
    if not succeeded:
        raise Exit(BAD_INPUT)
    if job.titled:
        titling.mention_written_titles(titler)


def _settled_chapters(path: str, files: list[str], limits: "Limits") -> "list[Chapter]":
    """Read the list that --chapters names."""
    from segue.chapters.making import read_chapters
    from segue.chapters.pairing import refuse_limits

    if len(files) > 1 or os.path.isdir(expand_home(files[0])):
        raise UsageError("--chapters is the list of one transcript; give only that transcript")
    with usage():
        refuse_limits(limits)
    return read_chapters(path)
