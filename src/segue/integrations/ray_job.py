"""Runs a `Batches` over Parquet or JSON lines on a Ray cluster, and writes Parquet."""

import io
import json
import logging
import os
import shutil
import socket
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from segue.batch.folders import RECORD_SUFFIXES as RECORDS
from segue.batch.sources import ReadOptions, Source, records
from segue.errors import InputError, SegueError, SegueWarning, missing_extra
from segue.integrations.ray import Batches
from segue.support.batching import batched
from segue.support.files import encode, files_under

try:
    import pyarrow as pa
    import ray
    import ray.data
    from pyarrow import dataset, fs
except ImportError as error:
    raise missing_extra("segue ray", "ray") from error

_PARQUET, _LINES = (".parquet", ".pq"), tuple(name + packed for name in RECORDS for packed in ("", ".gz", ".zst"))
_READING = 0.5  # of a core. Ray fuses steps that ask for the same, and one task would then do a whole file
_PATIENCE = 20  # seconds
_ROWS = 1000  # documents in a task: some seconds of work, and so what a dead worker loses


def run(job: Batches, inputs: Sequence[str], output: str, address: str | None) -> tuple[int, int]:
    """The rows written, and how many of them are errors. With no address, a Ray of its own runs on this machine."""
    files = [file for name in inputs for file in _files(name)]
    kinds = {file.lower().endswith(_PARQUET) for file in files}
    if len(kinds) > 1:
        raise InputError("the input has both Parquet and JSON lines; run the command once for each")
    with _appearing(output) as draft, _connected(address):
        if True in kinds:
            rows = ray.data.read_parquet(files, file_extensions=None)
            job.check(rows.columns() or [])
        else:
            whole = ray.data.read_binary_files(files, include_paths=True)
            rows = whole.map_batches(_lines, batch_format="pyarrow", batch_size=1, num_cpus=_READING)
        rows.repartition(target_num_rows_per_block=_ROWS).map_batches(
            partial(_segment, job=job, as_lines=False in kinds), batch_format="pyarrow", batch_size=None
        ).write_parquet(draft)
        return _counted(draft)


def _located(name: str) -> tuple[Any, str]:
    try:
        return fs.FileSystem.from_uri(name) if "://" in name else (fs.LocalFileSystem(), os.path.abspath(name))
    except (OSError, ValueError) as error:
        raise InputError(f"{name}: cannot be reached ({error}); check the address") from None


def _files(name: str) -> list[str]:
    system, path = _located(name)
    found = [path]
    if (kind := system.get_file_info(path).type) == fs.FileType.NotFound:
        raise InputError(f"{name}: no such file; check the path")
    if kind == fs.FileType.Directory and "://" in name:
        found = sorted(entry.path for entry in system.get_file_info(fs.FileSelector(path, recursive=True)))
    elif kind == fs.FileType.Directory:
        found = list(map(str, files_under(Path(path))))
    scheme = "".join(name.partition("://")[:2]) if "://" in name else ""
    if not (found := [scheme + file for file in found if file.lower().endswith(_PARQUET + _LINES)]):
        raise InputError(f"{name}: is not Parquet or JSON lines, and holds none; name .parquet or .jsonl files")
    return found


@contextmanager
def _appearing(output: str) -> Iterator[str]:
    """A local folder appears whole or not at all. An object store cannot rename, so it gets a last file instead."""
    system, path = _located(output)
    if system.get_file_info(path).type != fs.FileType.NotFound:
        raise InputError(f"{output}: already exists; delete it, or choose another name for -o")
    if "://" in output:
        yield output
        system.create_dir(path)
        system.open_output_stream(f"{path}/_SUCCESS").close()
        return
    draft = Path(path).with_name(f"{Path(path).name}.{os.urandom(4).hex()}.part")
    try:
        draft.mkdir()
    except OSError as error:
        raise InputError(f"{output}: cannot be made ({error.strerror}); choose a place that is writable") from None
    try:
        yield str(draft)
        draft.rename(path)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


@contextmanager
def _connected(address: str | None) -> Iterator[None]:
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        if address and (place := urlsplit(address if "://" in address else f"//{address}")).port:
            socket.create_connection((place.hostname, place.port), _PATIENCE).close()  # Ray would try for minutes
        ray.init(address or "local", logging_level=logging.ERROR, log_to_driver=False, include_dashboard=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise SegueError(f"cannot join Ray at {address or 'local'!r} ({_last_line(error)}); check --address") from None
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)  # its tracebacks; its progress stays
    logging.getLogger("ray.data._internal.progress").setLevel(logging.INFO)
    try:
        yield
    except (ray.exceptions.RayError, OSError, pa.ArrowException) as error:
        cause = getattr(error, "cause", error)
        raise SegueError(
            f"the job failed on Ray ({_last_line(cause.__cause__ or cause)}); check that the files are sound, that "
            "there is room, and that every node has Segue and sees the same paths"
        ) from None
    finally:
        ray.shutdown()


def _last_line(error: BaseException) -> str:
    return (str(error).strip() or type(error).__name__).splitlines()[-1][:300]


def _lines(files: Any) -> Iterator[Any]:
    """Ray's own reader of JSON would fail the job at one bad line, so lines stay bytes until a worker parses them."""
    schema = pa.schema({"name": pa.string(), "data": pa.large_binary(), "encoding": pa.string()})
    for file in files.to_pylist():
        for some in batched(records(io.BytesIO(file["bytes"]), file["path"], ReadOptions()), _ROWS, Source.size, 2**25):
            yield pa.Table.from_pylist([{name: getattr(line, name) for name in schema.names} for line in some], schema)


def _segment(rows: Any, job: Batches, as_lines: bool) -> Any:
    warnings.simplefilter("ignore", SegueWarning)
    if not as_lines:
        return job(rows)
    texts: list[Any] = []
    others = []
    for row in rows.to_pylist():
        try:
            text, record = Source(**row, is_record=True).record(ReadOptions(text_field=job.text_field))
        except InputError as error:
            texts.append(error)
            others.append({"source": row["name"]})
            continue
        texts.append(text)
        given = None if record.get("id") is None else encode(str(record["id"])).decode()
        others.append({"source": row["name"], "record_id": given, "record": json.dumps(record)})
    schema = pa.schema(dict.fromkeys(("source", "record_id", "record"), pa.string()))
    return job.over(texts, pa.Table.from_pylist(others, schema))


def _counted(folder: str) -> tuple[int, int]:
    system, path = _located(folder)
    if system.get_file_info(path).type == fs.FileType.NotFound:
        return 0, 0
    written = dataset.dataset(path, filesystem=system, format="parquet")
    return (written.count_rows(), written.count_rows(dataset.field("error").is_valid())) if written.files else (0, 0)
