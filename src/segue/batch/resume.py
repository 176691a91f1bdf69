"""The output file of a long run, written so that a run that is killed can go on where it stopped.

Until the end, the output grows in a hidden draft beside it. A journal records how much of the draft is whole, and
a hash of the settings and of the sources that went into that much.
"""

import hashlib
import json
import logging
import os
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from types import TracebackType
from typing import Any, NamedTuple

from segue.batch.sources import Source
from segue.errors import InputError, OptionName
from segue.support.files import AnyPath, as_path, hidden_beside, move_into_place, unwritable, write_text

VERSION = 2  # version 1 differs only in its settings; see released.py
_SAVE_SECONDS = 1.0

_logger = logging.getLogger(__name__)


class Settings(NamedTuple):
    """All that a run's output depends on apart from its sources, as a version of the journal describes it."""

    text: str
    version: int = VERSION


class Progress(NamedTuple):
    """How far a run has got. It is replaced in one step, so that an interruption never sees half of a change."""

    done: int
    failed: int
    size: int  # of the whole part of the draft, in bytes
    digest: Any  # the running hash


def working_files(output: AnyPath) -> tuple[Path, Path]:
    """Give the paths of an output's draft and journal."""
    path = as_path(output)
    named = Path(os.path.realpath(path)).with_name(path.name)
    return hidden_beside(named, ".draft"), hidden_beside(named, ".journal")


def saved_version(output: AnyPath) -> object:
    """Give the version of the journal that an unfinished run has left, or None if there is no readable one."""
    try:
        return json.loads(working_files(output)[1].read_bytes())["version"]
    except (OSError, ValueError, KeyError, TypeError):
        return None


class Journal:
    """A context in which an output grows. It gets its name if the block succeeds, and can be resumed if not."""

    def __init__(self, output: AnyPath, settings: Settings) -> None:
        self._output = output
        self._target = Path(os.path.realpath(as_path(output)))
        self._draft, self._journal = working_files(output)
        self._version = settings.version
        self._saved_at = 0.0
        self._begun = False
        self.progress = Progress(0, 0, 0, hashlib.sha256(settings.text.encode("utf-8", "replace")))

    def __enter__(self) -> "Journal":
        try:
            self._file = self._draft.open("ab", buffering=0)
        except OSError as error:
            raise self._unwritable(error) from None
        if sys.platform != "win32":
            import fcntl

            try:
                fcntl.flock(self._file, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                self._file.close()
                raise InputError(f"{self._output}: another run is writing it; wait, or choose another name") from None
            except OSError:
                pass  # some file systems have no locks
        return self

    def begin(self, sources: Iterator[Source], resume: bool) -> None:
        """Start afresh, or resume by taking from `sources` those that are already done."""
        if resume and self._journal.exists():
            self.progress = self._restored(sources)
        else:
            self._journal.unlink(missing_ok=True)
        self._file.truncate(self.progress.size)
        self._begun = True

    def _restored(self, sources: Iterator[Source]) -> Progress:
        digest = self.progress.digest
        cause = "had other options, another model or tokenizer, or other input; restore them, or"
        try:
            saved = json.loads(self._journal.read_bytes())
            if saved["version"] > VERSION:
                cause = "was begun by a later version of Segue; upgrade, or"
            else:
                for source in islice(sources, saved["done"]):
                    digest.update(source.fingerprint())
                if saved["size"] > self._draft.stat().st_size:
                    cause = f"has lost part of its draft, {self._draft.name};"
                elif (saved["version"], saved["hash"]) == (self._version, digest.hexdigest()):
                    return Progress(saved["done"], int(saved["failed"]), saved["size"], digest)
        except (OSError, ValueError, KeyError, TypeError):
            cause = f"has a damaged journal, {self._journal.name};"
        raise InputError(
            f"{self._output}: its unfinished run {cause} leave out ", OptionName("resume"), " to start afresh"
        )

    def add(self, fingerprint: bytes, printed: bytes, failed: bool) -> None:
        """Append one source's output to the draft."""
        try:
            left = memoryview(printed)
            while left:
                left = left[self._file.write(left) :]
            before = self.progress
            digest = before.digest.copy()
            digest.update(fingerprint)
            self.progress = Progress(before.done + 1, before.failed + failed, before.size + len(printed), digest)
            if time.monotonic() - self._saved_at > _SAVE_SECONDS:
                self._save()
        except OSError as error:
            raise self._unwritable(error) from None

    def _save(self) -> None:
        os.fsync(self._file.fileno())
        done, failed, size, digest = self.progress
        saved = {"version": self._version, "done": done, "failed": failed, "size": size, "hash": digest.hexdigest()}
        write_text(self._journal, json.dumps(saved))
        self._saved_at = time.monotonic()

    def _unwritable(self, error: OSError) -> InputError:
        return unwritable(self._output, error, "make room, then add --resume" if self.progress.done else None)

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        done, failed, size, _ = self.progress
        if self._begun:
            nothing_to_keep = done == failed or (size == 0 and (kind is not None or failed > 0))
        else:
            nothing_to_keep = not self._journal.exists()
        try:
            if kind is not None and self._begun and not nothing_to_keep:
                with suppress(OSError, InputError):  # on a full disk, the last journal that was saved still holds
                    self._save()
                if not isinstance(error, Exception):  # Ctrl-C or a signal, which has no message of its own
                    _logger.info("segue: stopped after %s documents; add --resume to go on", f"{done:,}")
            elif kind is None:
                os.fsync(self._file.fileno())  # a network file system may only now report a failed write
            if sys.platform == "win32":  # Windows cannot move or delete an open file
                self._file.close()
            if nothing_to_keep:
                self._draft.unlink(missing_ok=True)
            elif kind is None:
                move_into_place(self._draft, self._target)
            if nothing_to_keep or kind is None:
                self._journal.unlink(missing_ok=True)
        except OSError as failure:
            raise self._unwritable(failure) from None
        finally:
            self._file.close()
