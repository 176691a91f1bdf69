"""Labels timed transcripts with their published chapter lists."""

from pathlib import Path

import numpy as np

from segue.chapters.lists import read_chapter_list
from segue.errors import InputError, warn
from segue.evaluation.labelled import LabelledDocument
from segue.evaluation.records import from_document
from segue.readers import read
from segue.readers.formats import SUFFIXES
from segue.readers.inputs import Input
from segue.support.durations import format_time
from segue.support.files import AnyPath, as_path, files_under

_INFIX = ".chapters"  # as in talk.chapters.txt, which lets a list lie beside talk.srt


def read_chaptered(transcripts: AnyPath, chapters: AnyPath) -> list[LabelledDocument]:
    """Label one transcript with one chapter list, or each transcript of a folder with the list of the same name."""
    source, lists = as_path(transcripts), as_path(chapters)
    if not source.is_dir():
        return [_labelled(source, lists, source.name)]
    if not lists.is_dir():
        raise InputError(f"{lists}: is not a folder, and {source} is; give a folder with a list for each transcript")
    by_name = _lists_by_name(lists, shares_folder=lists.samefile(source))
    not_transcripts = {path.resolve() for path in by_name.values()}
    documents = []
    for path in files_under(source):
        if path.resolve() in not_transcripts or path.suffix.lower() not in SUFFIXES:
            continue
        name = path.relative_to(source)
        if (chapter_list := by_name.get(name.with_suffix(""))) is None:
            warn(f"{path}: has no chapter list of the same name in {lists}, and was left out")
        else:
            documents.append(_labelled(path, chapter_list, name.as_posix()))
    if not documents:
        raise InputError(
            f"{source}: has no transcript with a chapter list; name each list after its transcript, as in "
            "talk.chapters.txt for talk.srt"
        )
    return documents


def _lists_by_name(folder: Path, shares_folder: bool) -> dict[Path, Path]:
    """Find the chapter lists of a folder, each under its transcript's name without the extension."""
    found: dict[Path, Path] = {}
    for path in files_under(folder):
        name = path.relative_to(folder).with_suffix("")
        if name.suffix.lower() == _INFIX:
            name = name.with_suffix("")
        elif shares_folder:
            continue
        if name in found:
            raise InputError(f"{found[name]} and {path} are chapter lists for one transcript; keep one of them")
        found[name] = path
    return found


def _labelled(transcript: Path, chapter_list: Path, name: str) -> LabelledDocument:
    """Put a boundary at the sentence that starts nearest to each chapter."""
    chapters = read_chapter_list(Input(str(chapter_list), path=chapter_list))
    document = read(transcript)
    if document.time_edges is None:
        raise InputError(f"{transcript}: has no times, so chapters cannot be placed in it; give a timed transcript")
    starts, end = document.time_edges[:-1], float(document.time_edges[-1])
    inside = [chapter for chapter in chapters if chapter.start < end]
    if 2 * len(inside) <= len(chapters):
        raise InputError(
            f"{chapter_list}: only {len(inside)} of its {len(chapters)} chapters start before the speech ends, at "
            f"{format_time(end)}; give the list that belongs to {transcript}"
        )
    titles = {int(np.abs(starts - chapter.start).argmin()): chapter.title for chapter in inside}
    if len(titles) < len(chapters):
        warn(
            f"{chapter_list}: left out {len(chapters) - len(titles)} of its {len(chapters)} chapters, which hold no "
            "sentence of the transcript"
        )
    return from_document(document, dict(sorted(titles.items())), name)
