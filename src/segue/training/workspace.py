"""The folder beside a run's output that holds its unfinished state."""

import hashlib
import json
import logging
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from segue.errors import InputError
from segue.evaluation.labelled import LabelledDocument
from segue.support.files import encode, write_text

logger = logging.getLogger(__name__)


@contextmanager
def workspace(output: Path, origin: dict[str, Any], documents: Iterable[LabelledDocument]) -> Iterator[Path]:
    """Make a working folder, or reopen the one that this same run left. The `model` in it becomes the output."""
    digest = hashlib.sha256()
    for document in documents:
        digest.update(encode("\n".join([*document.sentences, str(document.boundaries)])))
    identity = json.dumps(origin | {"corpora": digest.hexdigest()}, indent=2)
    work = output.with_name(f"{output.name}.partial")
    record = work / "run.json"
    if not work.exists():
        try:
            work.mkdir(parents=True)
        except OSError as error:
            raise InputError(f"{work}: cannot be made ({error.strerror}); choose another output folder") from None
        write_text(record, identity)
    elif not record.is_file() or record.read_text("utf-8") != identity:
        raise InputError(f"{work}: is from another recipe or other corpora; delete it, or choose another output")
    try:
        yield work
    except KeyboardInterrupt:
        logger.info(f"Stopped. Run the same command to go on from the last checkpoint in {work}.")
        raise
    except Exception:
        if list(work.iterdir()) == [record]:  # nothing to resume, and it would bar a corrected recipe
            shutil.rmtree(work)
        raise
    (work / "model").replace(output)
    shutil.rmtree(work)
