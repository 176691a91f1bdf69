"""The output file of a long run, written so that a run that is killed can go on where it stopped.

Until the end, the output grows in a hidden draft beside it. A journal records how much of the draft is
whole, and a hash of the settings and of the sources that went into that much.
"""

import hashlib
import json
import os
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from types import TracebackType

from segue.batch.sources import Source
from segue.errors import InputError
from segue.support.files import write_text

_VERSION = 1
_SAVE_EVERY = 1.0  # seconds


class Journal:
    def __init__(self, output: Path, settings: str) -> None:
        self._output, self._target = output, output.resolve()
        self._draft, self._record = (self._target.with_name(f".{output.name[:100]}.{e}") for e in ("draft", "journal"))
        self._digest, self._saved = hashlib.sha256(settings.encode("utf-8", "replace")), 0.0
        self.done = self.failed = self._size = 0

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
                raise InputError(f"{self._output}: another run is writing it; wait, or choose another -o") from None
            except OSError:
                pass  # a file system without locks
        self._begun = False
        return self

    def begin(self, sources: Iterator[Source], resume: bool) -> None:
        """When resuming, takes from `sources` those that are already done."""
        if resume and self._record.exists():
            try:
                record = json.loads(self._record.read_bytes())
                for source in islice(sources, record["done"]):
                    self._digest.update(source.mark())
                same = (record["version"], record["hash"]) == (_VERSION, self._digest.hexdigest())
                same = same and record["size"] <= self._draft.stat().st_size
                self.done, self.failed, self._size = record["done"], record["failed"], record["size"]
            except (OSError, ValueError, KeyError, TypeError):
                same = False
            if not same:
                raise InputError(
                    f"{self._output}: its unfinished run had other options, another model or other input; "
                    "restore them, or leave out --resume to start afresh"
                )
        else:
            self._record.unlink(missing_ok=True)
        self._file.truncate(self._size)
        self._begun = True

    def add(self, mark: bytes, printed: bytes, failed: bool) -> None:
        try:
            left = memoryview(printed)
            while left:
                left = left[self._file.write(left) :]
            self._digest.update(mark)
            self.done, self.failed, self._size = self.done + 1, self.failed + failed, self._size + len(printed)
            if time.monotonic() - self._saved > _SAVE_EVERY:
                self._save()
        except OSError as error:
            raise self._unwritable(error) from None

    def _save(self) -> None:
        os.fsync(self._file.fileno())
        record = {"done": self.done, "failed": self.failed, "size": self._size, "hash": self._digest.hexdigest()}
        write_text(self._record, json.dumps({"version": _VERSION} | record))
        self._saved = time.monotonic()

    def _unwritable(self, error: OSError) -> InputError:
        remedy = "make room, then add --resume" if self.done else "choose a writable folder that exists and has room"
        return InputError(f"{self._output}: cannot be written ({error.strerror or error}); {remedy}")

    def __exit__(self, kind: type | None, error: BaseException | None, trace: TracebackType | None) -> None:
        """A run in which nothing succeeded leaves nothing."""
        worthless = self.done == self.failed if self._begun else not self._record.exists()
        if sys.platform == "win32":  # which cannot move an open file
            self._file.close()
        try:
            if worthless or kind is None:
                self._record.unlink(missing_ok=True)
            if worthless:
                self._draft.unlink(missing_ok=True)
            elif kind is not None and self._begun and kind is not KeyboardInterrupt:
                with suppress(OSError, InputError):  # Ctrl-C may fall between two lines of `add`; an error cannot
                    self._save()
            elif kind is None:
                with suppress(FileNotFoundError):
                    self._draft.chmod(stat.S_IMODE(self._target.stat().st_mode))
                self._draft.replace(self._target)
        except OSError as failure:
            raise self._unwritable(failure) from None
        finally:
            self._file.close()
