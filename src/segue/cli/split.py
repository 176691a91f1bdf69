"""`segue split`."""

from enum import StrEnum
from typing import TYPE_CHECKING, Annotated

from typer import Option

from segue.batch.formats import SPLIT_FORMATS, choose_format
from segue.cli import language_model, options, titling
from segue.cli.messages import usage

if TYPE_CHECKING:
    Format = str
else:
    Format = StrEnum("Format", SPLIT_FORMATS)


def split(
    files: options.Files,
    format: Annotated[Format | None, Option("--format", "-f", help=options.format_help("text"))] = None,
    output: options.Output = None,
    model: options.Model = "fast",
    device: options.Device = "cpu",
    granularity: options.Granularity = None,
    count: options.Count = None,
    min_sentences: options.MinSentences = None,
    max_sentences: options.MaxSentences = None,
    min_words: options.MinWords = None,
    max_words: options.MaxWords = None,
    min_duration: options.MinDuration = None,
    max_duration: options.MaxDuration = None,
    at: options.At = None,
    stream: Annotated[
        bool, Option("--stream", help="Print each segment of live text or captions as soon as it is final.")
    ] = False,
    lookahead: options.Lookahead = None,
    max_delay: options.MaxDelay = None,
    like: Annotated[
        str | None, Option(metavar="WORDS|FILE", help="With --stream, print only the segments that match this.")
    ] = None,
    titles: titling.Titles = None,
    llm: language_model.Address = None,
    llm_model: language_model.Name = None,
    llm_instructions: language_model.Instructions = None,
    summaries: titling.Summaries = False,
    title_command: titling.TitleCommand = None,
    title_timeout: language_model.Timeout = None,
    text_field: options.TextField = None,
    workers: options.Workers = 1,
    resume: options.Resume = False,
    lang: options.Lang = None,
    encoding: options.Encoding = None,
    input_format: options.ReadAs = options.InputFormat.auto,
    whisper_model: options.WhisperModel = None,
    whisper_names: options.WhisperNames = None,
) -> None:
    """Split documents, transcripts or recordings where the topic changes."""
    arguments = dict(locals())
    from segue.batch import jobs
    from segue.batch.resume import model_for
    from segue.batch.sources import ReadOptions
    from segue.cli.running import CommandRun, prepare_for_workers
    from segue.cutting.limits import LimitKeywords, Limits

    prepare_for_workers(workers)
    chosen = choose_format(format, output, SPLIT_FORMATS, "text")
    with usage():
        limits = Limits({name: arguments[name] for name in LimitKeywords.__annotations__})
        titler = titling.make_titler(arguments, model, chosen)
        read_options = ReadOptions(encoding, input_format, text_field, lang, whisper_model, whisper_names)
    if stream or lookahead is not None or max_delay is not None or like is not None:
        from segue.cli.live import Live

        Live.of(arguments, limits, chosen).run(language_model.load_model(model, arguments), read_options)
        return
    segmenter = language_model.load_model(model_for(model, output, resume), arguments)
    job = jobs.Split(segmenter, read_options, limits, chosen, titler)
    settings = job.settings(device)._replace(arguments=arguments)
    CommandRun(job, output, chosen, workers, resume, settings, jobs.model_files(model)).over(files, read_options)
