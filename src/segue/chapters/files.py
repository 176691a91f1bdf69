"""Runs `segue chapters` where each input gets a file of its own: in a folder of outputs, or as a recording's copy."""

import hashlib
import logging
import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from segue.batch.folders import DOCUMENT_SUFFIXES
from segue.batch.pool import outcomes
from segue.batch.sources import Source, Sources
from segue.chapters.job import ChapterJob
from segue.errors import InputError, OptionName, SegueError, UsageError, log_failure
from segue.support import media
from segue.support.cache import cache_folder, keep
from segue.support.file_kinds import RECORDING_SUFFIXES
from segue.support.files import as_path, display_name, encode, expand_home, opened, read_bytes, unwritable
from segue.support.outputs import check_output, names_folder, write_output
from segue.writers.formats import format_named

_MARK = ".chapters"  # goes before the extension of each output, so that none has the name of its transcript
_USUAL_SUFFIXES = {
    "youtube": ".txt",
    "text": ".txt",
    "outline": ".txt",
    "podcast": ".json",
    "notes": ".md",
    "minutes": ".md",
}
_LIST_SUFFIXES = (".txt", ".json", ".psc", ".xml", ".ffmeta", ".ffmetadata", ".vtt")
_SUBTITLES = ("srt", "vtt-transcript")

logger = logging.getLogger(__name__)


class _Task(NamedTuple):
    source: Source
    text_output: Path | None  # None is standard output
    recording: str | None = None
    copy: str | None = None


@dataclass(frozen=True)
class _Worker:
    """Does the task of each source, and gives the text that is left for standard output."""

    job: ChapterJob
    tasks: dict[str, _Task]
    inputs: list[str]

    def __call__(self, source: Source) -> str:
        _, text_output, recording, copy = self.tasks[source.name]
        if source.fault:
            raise source.fault
        if text_output is not None:
            _make_folder(text_output.parent)
            check_output(text_output, self.inputs)
        text = self.job(source) if recording is None or copy is None else self.job.embed(source, recording, copy)
        if text_output is None:
            return "".join(text)
        _write_unless_edited(text_output, "".join(text), self.inputs)
        return ""


def _write_unless_edited(path: Path, text: str, inputs: list[str]) -> None:
    """Write a file whose name Segue chose. One that is there already is replaced only if it is as Segue wrote it."""
    if path.is_file() and not _is_as_written(path) and read_bytes(path) not in (b"", encode(text)):
        raise InputError(
            f"{display_name(path)}: has been edited, or Segue has no record of writing it, so it is left as it is; "
            "delete or rename it to have it made again"
        )
    write_output(path, text, inputs)
    if path.is_file():
        keep(_record_of(path), b"")


def _is_as_written(path: Path) -> bool:
    try:
        return os.path.exists(_record_of(path))
    except InputError:  # the file cannot be read
        return False


def _record_of(path: Path) -> Path:
    """Name the empty file in the cache which says that Segue wrote a file with this name and content."""
    with opened(path) as file:
        key = hashlib.sha256(encode(path.name + media.content_hash(file))).hexdigest()
    return cache_folder("written") / key[:32]


def embed_one(job: ChapterJob, files: Sequence[str], output: str) -> bool:
    """Write one copy, from a recording alone or from a source and a recording. Return whether that succeeded."""
    names = [expand_home(name) for name in files]
    if len(names) == 2 and _is_recording(names[0]) and not _is_recording(names[1]):
        names.reverse()
    if len(names) > 2 or any(map(os.path.isdir, names)):
        raise UsageError("each of several recordings gets its own copy; give a folder as the output, like  -o tagged/")
    if len(names) == 1 and (names[0] == "-" or os.path.exists(names[0])) and not _is_recording(names[0]):
        raise UsageError(f"{display_name(names[0])}: is not a recording; name the one to copy, like  --embed talk.mp3")
    sources = list(Sources(names[:1], job.read_options))
    if len(sources) != 1:
        raise UsageError(f"{display_name(names[0])}: holds {len(sources):,} documents; give one transcript")
    if names_folder(output):
        _make_folder(as_path(output))
        output = os.path.join(output, os.path.basename(names[-1]))
    return _run(job, [_Task(sources[0], None, names[-1], output)], workers=1)


def write_into_folder(job: ChapterJob, files: Sequence[str], output: str, embed: bool, workers: int) -> bool:
    """Write a file for each input, in subfolders that mirror an input folder's. Return whether all succeeded."""
    if embed and _names_source_and_recording(files):
        return embed_one(job, files, output)
    folder, tasks = as_path(output), []
    listed = [entry for argument in files for entry in _listed(expand_home(argument), job, folder)]
    if embed:
        listed = _one_for_each_recording(listed)
    elif job.format in _SUBTITLES:
        listed = _without_subtitled(listed, folder, _ending(job.format))
    stems = Counter(_stem(relative) for _, relative in listed)
    for source, relative in listed:
        # Where talk.srt and talk.vtt would share an output, each keeps its extension in the name.
        stem = _stem(relative) if stems[_stem(relative)] == 1 else relative
        text_output = folder / f"{stem}{_ending(job.format)}" if job.format else None
        recording = _recording_for(source.name) if embed else None
        if embed and recording is None and not source.fault:
            fault = InputError(f"{source.name}: has no recording of the same name beside it; put one there")
            source = Source(source.name, fault=fault)
        copy = None if recording is None else str(folder / relative.with_name(Path(recording).name))
        tasks.append(_Task(source, text_output, recording, copy))
    targets = Counter(str(target) for task in tasks for target in (task.text_output, task.copy) if target)
    if shared := [target for target, uses in targets.items() if uses > 1]:
        raise UsageError(f"{shared[0]}: would be written for two inputs; rename one, or run the command once for each")
    for task in tasks:
        if task.copy:
            _make_folder(Path(task.copy).parent)
    return _run(job, tasks, workers)


def writes_into_folder(output: str | None) -> bool:
    """Tell whether the output is a folder that exists, or is written with a final slash."""
    return bool(output) and names_folder(output or "")


def _names_source_and_recording(files: Sequence[str]) -> bool:
    """Tell whether the arguments are those of `segue chapters talk.srt --embed episode.mp3`."""
    names = [expand_home(name) for name in files]
    return len(names) == 2 and not any(map(os.path.isdir, names)) and sum(map(_is_recording, names)) == 1


def _run(job: ChapterJob, tasks: list[_Task], workers: int) -> bool:
    """Do the tasks, and report each failure as it comes. Return whether all succeeded."""
    worker = _Worker(job, {task.source.name: task for task in tasks}, [task.source.name for task in tasks])
    succeeded = True
    for outcome in outcomes(worker, [task.source for task in tasks], workers, among_many=len(tasks) > 1):
        if isinstance(outcome.value, SegueError):
            if outcome.skipped_in is None:
                log_failure(outcome.value, outcome.name)
                succeeded = False
        elif outcome.value:
            write_output(None, outcome.value)
    return succeeded


def _listed(argument: str, job: ChapterJob, folder: Path) -> list[tuple[Source, Path]]:
    """List an argument's sources, each with its path below the output folder. Earlier outputs are left out."""
    if argument == "-":
        raise UsageError("standard input has no name to give its output; give a file as ", OptionName("output"))
    sources = Sources([argument], job.read_options, suffixes=DOCUMENT_SUFFIXES.union(_LIST_SUFFIXES))
    if not os.path.isdir(argument):
        return [(source, Path(os.path.basename(source.name))) for source in sources]
    inputs, outputs = Path(argument).resolve(), folder.resolve()
    listed = []
    for source in sources:
        relative = Path(os.path.relpath(source.name, argument) if source.name != argument else inputs.name)
        if inputs == outputs:
            is_output = relative.stem.endswith(_MARK)
        else:
            is_output = outputs.is_relative_to(inputs) and (inputs / relative).is_relative_to(outputs)
        if not is_output:
            listed.append((source, relative))
    return listed


def _without_subtitled(listed: list[tuple[Source, Path]], folder: Path, suffix: str) -> list[tuple[Source, Path]]:
    """Leave out each input whose subtitles are among the inputs already, where they would be written."""
    done = set()
    for source, relative in listed:
        if relative.suffix == suffix and os.path.realpath(folder / relative) == os.path.realpath(source.name):
            logger.info("%s: is there already, and is left as it is.", source.name)
            done.add(_stem(relative))
    return [(source, relative) for source, relative in listed if _stem(relative) not in done]


def _one_for_each_recording(listed: list[tuple[Source, Path]]) -> list[tuple[Source, Path]]:
    """Of the files that share a name, take a list of chapters first, then a transcript, and last the recording.

    Among lists, one that was edited comes before one that is as Segue wrote it, and then the newest.
    """

    def rank(entry: tuple[Source, Path]) -> tuple[int, float]:
        path, suffix = Path(entry[0].name), entry[1].suffix.lower()
        if not path.stem.endswith(_MARK) or not os.path.isfile(path):
            return (2 if suffix in (".srt", ".vtt") else 4 if suffix in RECORDING_SUFFIXES else 3), 0
        if suffix not in _LIST_SUFFIXES:  # show notes, or the review page
            return 5, 0
        return int(_is_as_written(path)), -os.path.getmtime(path)

    groups: dict[Path, list[tuple[Source, Path]]] = {}
    for entry in listed:
        groups.setdefault(_stem(Path(entry[0].name)), []).append(entry)
    chosen = []
    for group in groups.values():
        best, *others = sorted(group, key=rank)
        for source, _ in others:
            logger.info("%s: skipped, because the chapters come from %s.", source.name, best[0].name)
        chosen.append(best)
    return chosen


def _recording_for(name: str) -> str | None:
    """Find the recording that a file belongs to: the file itself, or the one of the same name beside it."""
    if _is_recording(name):
        return name
    stem = _stem(Path(name))
    candidates = (f"{stem}{spelling}" for suffix in RECORDING_SUFFIXES for spelling in (suffix, suffix.upper()))
    return next(filter(os.path.isfile, candidates), None)


def _is_recording(name: str) -> bool:
    try:
        return name != "-" and media.is_recording_file(name)
    except InputError:  # the file cannot be opened, which is reported when its turn comes
        return Path(name).suffix.lower() in RECORDING_SUFFIXES


def _stem(path: Path) -> Path:
    """Take away the extension, and the mark of an earlier output."""
    return path.parent / path.stem.removesuffix(_MARK)


def _ending(format: str) -> str:
    """Give what follows an input's name in its output's. Subtitles have no mark, so that players find them."""
    suffix = _USUAL_SUFFIXES.get(format) or format_named(format).suffixes[0]
    return suffix if format in _SUBTITLES else _MARK + suffix


def _make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise unwritable(folder, error) from None
