"""The output file of a long run, written so that a run that is killed can go on where it stopped.

Until the end, the output grows in a hidden draft beside it. A journal records how much of the draft is whole, and
the settings and the sources that went into that much.
"""

import hashlib
import json
import logging
import os
import sys
import time
from collections import deque
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from types import TracebackType
from typing import Any, NamedTuple, TypeVar

from segue.batch import old_journals
from segue.batch.folders import DOCUMENT_SUFFIXES
from segue.batch.settings import RunSettings
from segue.batch.sources import Source
from segue.errors import InputError, OptionName, warn
from segue.evidence import ModelId
from segue.models.bundled import bundled_model, successor
from segue.support.files import AnyPath, as_path, hidden_beside, move_into_place, unwritable, write_text

VERSION = 3
_SAVE_SECONDS = 1.0
_DAMAGE = (OSError, ValueError, KeyError, TypeError)  # what reading a damaged journal raises

Model = TypeVar("Model")

_logger = logging.getLogger(__name__)


class Progress(NamedTuple):
    """How far a run has got. It is replaced in one step, so that an interruption never sees half of a change."""

    done: int
    failed: int
    size: int  # of the whole part of the draft, in bytes
    digest: Any  # the running hash of the sources


def working_files(output: AnyPath) -> tuple[Path, Path]:
    """Give the paths of an output's draft and journal."""
    path = as_path(output)
    named = Path(os.path.realpath(path)).with_name(path.name)
    return hidden_beside(named, ".draft"), hidden_beside(named, ".journal")


def _saved(output: AnyPath) -> Any:
    return json.loads(working_files(output)[1].read_bytes())


def suffixes_for(output: AnyPath | None, resume: bool) -> Collection[str]:
    """Give the kinds of file to take from a folder. A resumed run keeps its own, since a release may add more."""
    with suppress(*_DAMAGE):  # `Journal.begin` reports a damaged journal
        if resume and output is not None:
            saved = _saved(output)
            return frozenset(old_journals.SUFFIXES.get(saved["version"]) or map(str, saved["suffixes"]))
    return DOCUMENT_SUFFIXES


def model_for(model: Model, output: AnyPath | None, resume: bool) -> Model | str:
    """Give the model to load. An unfinished run that names weights which are gone goes on with their successor."""
    is_unfinished = resume and output is not None and working_files(output)[1].exists()
    if is_unfinished and (current := successor(model)) and not bundled_model(model) and not os.path.isdir(str(model)):
        return current
    return model


def check_tokenizer(output: AnyPath, count: Callable[[Sequence[str]], list[int]]) -> None:
    """Refuse to go on with another tokenizer, where the journal is too old to record which it was."""
    is_first_version = False
    with suppress(*_DAMAGE):
        is_first_version = _saved(output)["version"] == 1
    if is_first_version and not old_journals.counts_agree(working_files(output)[0], count):
        raise _refusal(output, "had another tokenizer; restore that, or")


def _refusal(output: AnyPath, cause: str) -> InputError:
    return InputError(f"{output}: its unfinished run {cause} leave out ", OptionName("resume"), " to start afresh")


class Journal:
    """A context in which an output grows. It gets its name if the block succeeds, and can be resumed if not."""

    def __init__(self, output: AnyPath, settings: RunSettings, suffixes: Collection[str]) -> None:
        self._output = output
        self._target = Path(os.path.realpath(as_path(output)))
        self._draft, self._journal = working_files(output)
        self._settings, self._suffixes = settings, sorted(suffixes)
        self._saved_at = 0.0
        self._begun = False
        self.progress = Progress(0, 0, 0, hashlib.sha256())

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

        def fingerprints(count: int) -> Iterator[bytes]:
            for source in islice(sources, count):
                digest.update(fingerprint := source.fingerprint())
                yield fingerprint

        cause = "had other options, another model or tokenizer, or other input; restore them, or"
        try:
            saved = _saved(self._output)
            if saved["version"] > VERSION:
                cause = "was begun by a later version of Segue; upgrade, or"
            elif saved["size"] > self._draft.stat().st_size:
                cause = f"has lost part of its draft, {self._draft.name};"
            elif models := self._models_of(saved, fingerprints(saved["done"])):
                self._mention_new_weights(models)
                return Progress(saved["done"], int(saved["failed"]), saved["size"], digest)
        except _DAMAGE:
            cause = f"has a damaged journal, {self._journal.name};"
        raise _refusal(self._output, cause)

    def _models_of(self, saved: Any, fingerprints: Iterator[bytes]) -> list[ModelId] | None:
        """Give the weights that the unfinished run had, or None if this run cannot go on with it."""
        if saved["version"] < VERSION:
            return old_journals.models_of(saved, self._settings, fingerprints)
        deque(fingerprints, maxlen=0)  # taking them brings the running hash up to date
        models = [ModelId(str(name), str(digest)) for name, digest in saved["models"]]
        current = self.progress.digest.hexdigest(), self._settings.options_hash()
        is_same_run = (saved["sources"], saved["options"]) == current and self._settings.can_continue(models)
        return models if is_same_run else None

    def _mention_new_weights(self, earlier: Sequence[ModelId]) -> None:
        changes = [(old.name, new.name) for old, new in zip(earlier, self._settings.models, strict=True) if old != new]
        if changes:
            old, new = changes[0]
            warn(f"{self._output}: its run began with {old}, which this Segue no longer has, and goes on with {new}")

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
        saved = {
            "version": VERSION,
            "done": done,
            "failed": failed,
            "size": size,
            "sources": digest.hexdigest(),
            "options": self._settings.options_hash(),
            "models": self._settings.models,
            "suffixes": self._suffixes,
        }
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
