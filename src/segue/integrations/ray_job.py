"""Runs `segue ray`: from Parquet or JSON lines, through a Ray cluster, to Parquet."""

import io
import logging
import os
import socket
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any
from unittest.mock import patch
from urllib.parse import urlsplit

from segue.batch.sources import ReadOptions, Source, record_id, records
from segue.errors import InputError, SegueError, SegueWarning, missing_extra
from segue.integrations.ray import RayTransform
from segue.integrations.ray_files import PARQUET_SUFFIXES, Location, data_files, locate, new_folder, without_password
from segue.support.batching import batched
from segue.support.files import encode
from segue.writers.records import json_line

try:
    import pyarrow as pa
    import ray
    import ray.data
    from pyarrow import dataset
except ImportError as error:
    raise missing_extra("segue ray", "ray") from error

# Ray fuses steps that ask for the same share of a core, and one task would then segment a whole file.
_CORES_FOR_READING = 0.5
_CONNECT_SECONDS = 20
_TASK_ROWS, _TASK_BYTES = 1000, 2**25  # some seconds of work, which is all that a dead worker loses


def run(transform: RayTransform, inputs: Sequence[str], output: str, address: str | None) -> tuple[int, int]:
    """Give the number of rows written, and how many of them are errors. With no address, Ray is started here."""
    groups: list[tuple[Any, list[str]]] = []  # each file system, with the files on it
    for location in map(locate, inputs):
        if not groups or not groups[-1][0].equals(location.system):
            groups.append((location.system, []))
        groups[-1][1].extend(data_files(location))
    are_parquet = [file.lower().endswith(PARQUET_SUFFIXES) for _, files in groups for file in files]
    if any(are_parquet) and not all(are_parquet):
        raise InputError("the input has both Parquet and JSON lines; run the command once for each")
    with new_folder(locate(output)) as folder, _connected(address):
        if all(are_parquet):
            first, *rest = (_read_parquet(system, files, transform) for system, files in groups)
            task = partial(_segment_rows, transform=transform)
        else:
            first, *rest = (_read_lines(system, files) for system, files in groups)
            task = partial(_segment_lines, transform=transform)
        rows = first.union(*rest) if rest else first
        rows = rows.repartition(target_num_rows_per_block=_TASK_ROWS)
        results = rows.map_batches(task, batch_format="pyarrow", batch_size=None)
        results.write_parquet(folder.path, filesystem=folder.system)
        return _count_rows(folder)


@contextmanager
def _connected(address: str | None) -> Iterator[None]:
    """Join Ray or start it, and turn its failures into short errors."""
    os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
    try:
        if address and (place := urlsplit(address if "://" in address else f"//{address}")).port:
            # Ray would try for minutes.
            socket.create_connection((place.hostname, place.port), _CONNECT_SECONDS).close()
        if address in (None, "", "local"):
            _start_ray()
        else:
            ray.init(address, logging_level=logging.ERROR, log_to_driver=False)
    except Exception as error:  # Ray raises a bare Exception when it is too slow to start
        raise SegueError(f"cannot join Ray at {address or 'local'!r} ({_last_line(error)}); check --address") from None
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)  # this hides its tracebacks
    logging.getLogger("ray.data._internal.progress").setLevel(logging.INFO)
    try:
        yield
    except (ray.exceptions.RayError, OSError, pa.ArrowException) as error:
        cause = getattr(error, "cause", error)
        raise SegueError(
            f"the job failed on Ray ({_last_line(cause.__cause__ or cause)}); check that the files are not damaged, "
            "that there is room, and that every node has Segue and sees the same paths"
        ) from None
    finally:
        ray.shutdown()


def _start_ray() -> None:
    """Start Ray on this machine, without the parts that ask the clouds' metadata services about it.

    The dashboard's process asks for the usage report. It does so even if the dashboard and the report are both
    switched off, so it is not started; a job does not need it. The search for TPUs asks too, unless it is told their
    number.
    """
    with patch("ray._private.node.Node.start_api_server"):
        ray.init(
            "local", logging_level=logging.ERROR, log_to_driver=False, include_dashboard=False, resources={"TPU": 0}
        )


def _last_line(error: BaseException) -> str:
    return without_password(str(error).strip() or type(error).__name__).splitlines()[-1][:300]


def _read_parquet(system: Any, files: list[str], transform: RayTransform) -> Any:
    rows = ray.data.read_parquet(files, filesystem=system, file_extensions=None)
    transform.check_columns(rows.columns() or [])
    return rows


def _read_lines(system: Any, files: list[str]) -> Any:
    """Read lines as bytes, because Ray's own reader of JSON would fail the whole job at one bad line."""
    whole = ray.data.read_binary_files(files, filesystem=system, include_paths=True)
    return whole.map_batches(_split_lines, batch_format="pyarrow", batch_size=1, num_cpus=_CORES_FOR_READING)


def _split_lines(files: Any) -> Iterator[Any]:
    schema = pa.schema({"name": pa.string(), "data": pa.large_binary(), "encoding": pa.string()})
    for file in files.to_pylist():
        lines = records(io.BytesIO(file["bytes"]), file["path"], ReadOptions())
        for batch in batched(lines, _TASK_ROWS, Source.size, _TASK_BYTES):
            yield pa.Table.from_pylist([{name: getattr(line, name) for name in schema.names} for line in batch], schema)


def _segment_rows(rows: Any, transform: RayTransform) -> Any:
    warnings.simplefilter("ignore", SegueWarning)
    return transform(rows)


def _segment_lines(lines: Any, transform: RayTransform) -> Any:
    warnings.simplefilter("ignore", SegueWarning)
    options = ReadOptions(text_field=transform.text_field)
    texts: list[str | InputError] = []
    columns: list[dict[str, str | None]] = []
    for line in lines.to_pylist():
        try:
            text, fields = Source(**line, is_record=True).record(options)
        except InputError as error:
            texts.append(error)
            columns.append({"source": line["name"]})
            continue
        texts.append(text)
        identifier = record_id(fields)
        columns.append(
            {
                "source": line["name"],
                "record_id": None if identifier is None else encode(identifier).decode(),
                "record": encode(json_line(fields)).decode().rstrip("\n"),
            }
        )
    schema = pa.schema(dict.fromkeys(("source", "record_id", "record"), pa.string()))
    return transform.transform_texts(texts, pa.Table.from_pylist(columns, schema))


def _count_rows(folder: Location) -> tuple[int, int]:
    if not folder.exists():
        return 0, 0
    written = dataset.dataset(folder.path, filesystem=folder.system, format="parquet")
    if not written.files:
        return 0, 0
    return written.count_rows(), written.count_rows(dataset.field("error").is_valid())
