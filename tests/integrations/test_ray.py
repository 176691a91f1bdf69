"""On a real Ray, on this machine alone."""

import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import time

import pytest

os.environ.update(RAY_USAGE_STATS_ENABLED="0", RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER="0")  # the second means loopback only
ray = pytest.importorskip("ray")

import pyarrow as pa
from pyarrow import fs, parquet

from segue.integrations import (
    SegueRayChunker,
    SegueRaySplitter,
)


@pytest.fixture(scope="module", autouse=True)
def no_cloud(tmp_path_factory):
    """Keep Ray and the AWS library from asking a cloud's metadata service about this machine."""
    home = tmp_path_factory.mktemp("home")
    (home / "ray_bootstrap_config.yaml").write_text("provider: {type: local}")  # without it, Ray looks for a cloud
    with pytest.MonkeyPatch.context() as patch, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        settings = {
            "HOME": str(home),
            "AWS_EC2_METADATA_DISABLED": "true",
            "AWS_ACCESS_KEY_ID": "dummy",
            "AWS_SECRET_ACCESS_KEY": "dummy",
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{closed.getsockname()[1]}",  # for a URI that lost its endpoint
        }
        for name, value in settings.items():
            patch.setenv(name, value)
        yield


@pytest.fixture
def s3_options():
    """The query of a URI that points to an S3 server on this machine."""
    if not shutil.which("moto_server"):
        pytest.skip("needs moto_server, from moto[server]")
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    with subprocess.Popen(["moto_server", "-H", "127.0.0.1", "-p", str(port)], stderr=subprocess.DEVNULL) as server:
        while server.poll() is None:
            with socket.socket() as probe:
                if probe.connect_ex(("127.0.0.1", port)) == 0:
                    break
            time.sleep(0.1)
        yield f"?endpoint_override=127.0.0.1:{port}&scheme=http&region=us-east-1&allow_bucket_creation=true"
        server.kill()


@pytest.fixture(scope="module")
def address(no_cloud):
    options = {"include_dashboard": False, "object_store_memory": 200 * 2**20, "_node_ip_address": "127.0.0.1"}
    yield ray.init("local", num_cpus=2, **options).address_info["address"]
    ray.shutdown()


@pytest.fixture(scope="module")
def texts(article):
    return [article[start : start + 2500] for start in range(0, 2400, 100)]


def spans(rows, key):
    return sorted((int(row[key]), row["start"], row["end"], row["text"]) for row in rows if not row["error"])


def expected(parts):
    return [(number, part.start, part.end, part.text) for number, own in enumerate(parts) for part in own]


def command(*arguments):
    return subprocess.run([sys.executable, "-m", "segue", "ray", *map(str, arguments)], capture_output=True, text=True)


def test_a_bad_row_is_an_error_row_and_columns_pass_through():
    rows = SegueRayChunker()({"id": [7, 8, 9], "text": ["The tide.", None, ""]}).to_pylist()
    assert [(row["record_id"], row["text"]) for row in rows] == [(7, "The tide."), (8, None)]
    assert [bool(row["error"]) for row in rows] == [False, True]


def test_the_output_is_one_processs_even_when_a_worker_is_killed(address, texts, segmenter, tmp_path):
    chunker, mark = SegueRayChunker(max_tokens=64), str(tmp_path / "killed")

    def dying(batch):
        rows = chunker(batch)
        if 13 in batch["number"] and not os.path.exists(mark):
            os.mkdir(mark)
            os.kill(os.getpid(), signal.SIGKILL)
        return rows

    documents = ray.data.from_items([{"number": n, "text": t} for n, t in enumerate(texts)], override_num_blocks=3)
    wanted = expected(result.chunks(max_tokens=64) for result in segmenter.pipe(texts))
    assert spans(documents.map_batches(chunker, batch_size=4).take_all(), "number") == wanted
    documents.map_batches(dying, batch_size=4).write_parquet(str(tmp_path / "out"))
    assert os.path.exists(mark)
    assert spans(parquet.read_table(tmp_path / "out").to_pylist(), "number") == wanted


def test_the_command_on_json_lines(address, texts, segmenter, tmp_path):
    lines = [json.dumps({"id": number, "body": text}) for number, text in enumerate(texts)]
    (tmp_path / "in.JSONL").write_text("\r\n".join([*lines[:3], "{bad", *lines[3:]]), "utf-16")
    done = command(tmp_path, "-o", tmp_path / "out", "--address", address, "--text-field", "body")
    assert (done.returncode, "1 of them report a bad document" in done.stderr) == (1, True), done.stderr
    rows = parquet.read_table(tmp_path / "out").to_pylist()
    assert spans(rows, "record_id") == expected(result.chunks() for result in segmenter.pipe(texts))
    assert "already exists" in command(tmp_path / "in.JSONL", "-o", tmp_path / "out").stderr


def test_the_command_on_parquet(address, texts, tmp_path):
    parquet.write_table(table := pa.table({"number": range(len(texts)), "text": texts}), tmp_path / "in.parquet")
    done = command(tmp_path / "in.parquet", "-o", tmp_path / "out", "--address", address, "--segments")
    assert done.returncode == 0, done.stderr
    written = parquet.read_table(tmp_path / "out").sort_by([("number", "ascending"), ("start", "ascending")])
    assert written.to_pylist() == SegueRaySplitter()(table).to_pylist()


def test_the_command_keeps_a_uris_options(address, texts, segmenter, s3_options, tmp_path):
    store, _ = fs.FileSystem.from_uri(f"s3://bucket{s3_options}")
    store.create_dir("bucket")
    lines = [json.dumps({"id": number, "text": text, "score": float("nan")}) for number, text in enumerate(texts[:3])]
    for name, content in {"in/a.jsonl": lines[0], "in/b c.jsonl": lines[1], "in/notes.txt": ""}.items():
        with store.open_output_stream(f"bucket/{name}") as file:
            file.write(content.encode())
    (tmp_path / "local.jsonl").write_text(lines[2])
    inputs = (f"s3://bucket/in/{s3_options}", tmp_path / "local.jsonl")
    done = command(*inputs, "-o", f"s3://bucket/out{s3_options}", "--address", address)
    assert (done.returncode, "skipped 1 file" in done.stderr) == (0, True), done.stderr
    rows = parquet.read_table("bucket/out", filesystem=store).to_pylist()
    assert spans(rows, "record_id") == expected(result.chunks() for result in segmenter.pipe(texts[:3]))
    assert json.loads(rows[0]["record"])["score"] is None
    assert store.get_file_info("bucket/out/_SUCCESS").is_file
    done = command(f"s3://dummy:hush@bucket/gone{s3_options}", "-o", tmp_path / "out", "--address", address)
    assert (done.returncode, "no such file" in done.stderr, "hush" in done.stderr) == (1, True, False)


def test_a_damaged_input_leaves_no_output(address, tmp_path):
    (tmp_path / "in.parquet").write_text("not Parquet")
    done = command(tmp_path / "in.parquet", "-o", tmp_path / "out", "--address", address)
    assert (done.returncode, "Traceback" in done.stderr, os.listdir(tmp_path)) == (1, False, ["in.parquet"])


def test_an_address_with_no_cluster(tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "The tide."}')
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        done = command(tmp_path, "-o", tmp_path / "out", "--address", f"127.0.0.1:{unused.getsockname()[1]}")
    assert (done.returncode, "cannot join Ray" in done.stderr, os.listdir(tmp_path)) == (1, True, ["in.jsonl"])


@pytest.mark.slow
def test_a_ray_that_the_command_starts_runs_nothing_that_asks_a_cloud(python, tmp_path):
    (tmp_path / "in.jsonl").write_text('{"text": "The tide."}')
    printed = python(f"""
        import atexit, sys
        from unittest.mock import patch
        from segue.cli import main
        askers = [
            patch("ray._private.services.start_api_server").start(),
            patch("ray._private.accelerators.tpu.TPUAcceleratorManager.get_current_node_num_accelerators").start(),
        ]
        atexit.register(lambda: print([asker.call_count for asker in askers]))
        sys.argv = ["segue", "ray", {str(tmp_path / "in.jsonl")!r}, "-o", {str(tmp_path / "out")!r}]
        main()
    """)
    assert printed.splitlines()[-1] == "[0, 0]"
    assert parquet.read_table(tmp_path / "out")["text"].to_pylist() == ["The tide."]
