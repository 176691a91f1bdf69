"""Finds the documents in a folder, and says which files it leaves out and why."""

import json
import logging
import os
import re
import stat
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from pathlib import Path

from segue.errors import InputError, UsageError
from segue.readers.formats import FORMATS, SUFFIXES
from segue.support.files import MAX_BYTES, AnyPath, display_name, opened, unreadable_folder
from segue.support.outputs import is_stream, output_status

RECORD_SUFFIXES = (".jsonl", ".ndjson")
DOCUMENT_SUFFIXES = SUFFIXES.union(RECORD_SUFFIXES)
_RECORDING_SUFFIXES = frozenset(suffix for row in FORMATS if row.kind == "recording" for suffix in row.suffixes)
_SUBTITLE_SUFFIXES = (".srt", ".vtt")
_HIDDEN = (".", "~$")  # Word keeps a lock file named ~$... beside a document that is open
_OWN_WORKING_FILE = re.compile(r"\..+\.(?:draft|journal|lock)")
_MOST_EXAMPLES = 4

_logger = logging.getLogger(__name__)


class Skipped:
    """Counts the files and subfolders that a run leaves out, by the reason for each."""

    def __init__(self) -> None:
        self._files: dict[str, Counter[str]] = {}
        self._folders: dict[str, Counter[str]] = {}

    def add(self, reason: str, example: str, *, folder: bool = False) -> None:
        """Count one more. `example` is its name or its extension, of which a few are shown."""
        reasons = self._folders if folder else self._files
        reasons.setdefault(reason, Counter())[example] += 1

    def report(self, folder: str) -> None:
        """Log a line for the files and a line for the subfolders, if any were skipped."""
        for noun, reasons in (("file", self._files), ("folder", self._folders)):
            total = sum(examples.total() for examples in reasons.values())
            if total:
                parts = [_describe(reason, examples) for reason, examples in reasons.items()]
                plural = "" if total == 1 else "s"
                _logger.warning("%s: skipped %s %s%s: %s", folder, f"{total:,}", noun, plural, "; ".join(parts))


def report_unread(files: Mapping[tuple[str, str], str]) -> None:
    """Log the files that turned out to be no documents once opened. `files` maps a folder and a file to the reason."""
    by_folder: defaultdict[str, Skipped] = defaultdict(Skipped)
    for (folder, name), reason in files.items():
        by_folder[folder].add(reason, os.path.basename(name))
    for folder, skipped in by_folder.items():
        skipped.report(folder)


def _describe(reason: str, examples: Counter[str]) -> str:
    shown = [example for example, _ in examples.most_common(_MOST_EXAMPLES)]
    if len(examples) > _MOST_EXAMPLES:
        shown.append("…")
    return f"{examples.total():,} {reason} ({', '.join(shown)})"


def list_folder(
    folder: str, output: AnyPath | None = None, suffixes: Collection[str] = DOCUMENT_SUFFIXES
) -> list[tuple[str, InputError | None]]:
    """List the documents below a folder in order of name, and log what was skipped.

    Args:
        folder: The folder.
        output: The run's output, which is never read. None means that there is none, and "-" standard output.
        suffixes: The extensions of the files to take.

    Returns:
        Each document's path with None, and each unreadable subfolder's path with its error.

    Raises:
        UsageError: The output would replace one of the documents.
    """
    skipped = Skipped()
    faults: list[OSError] = []
    written = None if output is None else output_status(output)
    files, outputs = [], []
    for path in _walk(folder, suffixes, skipped, faults):
        try:
            status = path.stat()
        except OSError:  # such as a broken link, which is reported when it is read
            files.append(path)
            continue
        if not stat.S_ISREG(status.st_mode):
            skipped.add("not a regular file", path.name)
        elif written is not None and os.path.samestat(status, written):
            outputs.append(path)
        else:
            files.append(path)
    files.sort()
    for path in outputs:
        if not is_stream(output) and not _is_earlier_output(path, [str(file) for file in files]):
            raise UsageError(
                f"{display_name(path)}: is one of the documents in {display_name(folder)}, and the output would "
                "replace it; choose a new name for the output, or one outside that folder"
            )
    skipped.report(folder)
    entries: list[tuple[Path, InputError | None]] = [(path, None) for path in files]
    entries += [(Path(fault.filename), unreadable_folder(fault)) for fault in faults]
    return [(str(path), fault) for path, fault in sorted(entries, key=lambda entry: entry[0])]


def _walk(folder: str, suffixes: Collection[str], skipped: Skipped, faults: list[OSError]) -> Iterator[Path]:
    """Give the files whose names mark them as documents. Count the rest, and collect the unreadable folders."""
    for parent, subfolders, names in os.walk(folder, onerror=faults.append):
        entered = []
        for name in sorted(subfolders):
            if name.startswith("."):
                skipped.add("hidden", name, folder=True)
            elif os.path.islink(os.path.join(parent, name)):
                skipped.add("behind a link", name, folder=True)
            else:
                entered.append(name)
        subfolders[:] = entered
        subtitled = {Path(name).stem for name in names if name.lower().endswith(_SUBTITLE_SUFFIXES)}
        for name in sorted(names):
            path = Path(parent, name)
            suffix = path.suffix.lower()
            if name.startswith(_HIDDEN):
                if not _OWN_WORKING_FILE.fullmatch(name):
                    skipped.add("hidden", name)
            elif suffix in DOCUMENT_SUFFIXES and suffix not in suffixes:
                skipped.add("of a type that the run being resumed did not read", suffix)
            elif suffix not in suffixes:
                skipped.add("of an unknown type", suffix or "no extension")
            elif suffix in _RECORDING_SUFFIXES and path.stem in subtitled:
                skipped.add("with subtitles of the same name, which are read instead", name)
            else:
                yield path


def _is_earlier_output(path: Path, documents: list[str]) -> bool:
    """Tell whether a file starts as an output about these documents does, so that a run can be repeated."""
    with opened(path) as file:
        line = file.readline(MAX_BYTES).decode("utf-8", "replace")
    if not line or line.startswith("── 1. ") or re.fullmatch("══ .+ ══\n", line):
        return True
    if line.startswith("# "):  # any document might start with a heading, so only the first one's name will do
        named, candidates = re.sub(r"\\(.)", r"\1", line[2:-1]), documents[:1]
    else:
        try:
            record = json.loads(line)
        except (ValueError, RecursionError):
            return False
        if not isinstance(record, dict) or not record.keys() & {"segment", "segments", "error"}:
            return False
        named, candidates = str(record.get("source")), documents
    named = os.path.abspath(named)
    files = map(os.path.abspath, candidates)
    return any(named == file or named.startswith((f"{file}:", f"{file}#")) for file in files)
