"""Worker processes, and runs that are stopped."""

import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="finds and signals processes through /proc")


def command(*arguments):
    return [sys.executable, "-m", "segue", *map(str, arguments)]


@pytest.fixture(scope="module")
def records(tmp_path_factory, article):
    """Records of very different lengths, so that workers finish out of order. The sixth is bad."""
    lines = [json.dumps({"id": n, "text": article[n:] * (12 if n % 70 == 0 else 1)}) for n in range(240)]
    lines[5] = "{"
    path = tmp_path_factory.mktemp("records") / "records.jsonl"
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(scope="module")
def expected(records):
    return subprocess.run(command("chunk", records), capture_output=True).stdout


def started(records, output, *options):
    """Start a run, and wait until it has saved some of its work."""
    process = subprocess.Popen(command("chunk", records, "-o", output, *options), stderr=subprocess.PIPE, text=True)
    while not output.with_name(f".{output.name}.journal").exists():
        assert process.poll() is None
        time.sleep(0.002)
    return process


def workers_of(process):
    children = Path(f"/proc/{process.pid}/task/{process.pid}/children").read_text().split()
    return [int(pid) for pid in children if b"resource_tracker" not in Path(f"/proc/{pid}/cmdline").read_bytes()]


def test_workers_give_what_one_process_gives(records, expected):
    done = subprocess.run(command("chunk", records, "--jobs", 3), capture_output=True)
    assert (done.returncode, done.stdout) == (1, expected)
    assert [line["source"] for line in map(json.loads, expected.splitlines()) if "error" in line] == [f"{records}:6"]


def test_a_killed_run_resumes_with_nothing_lost_or_doubled(records, expected, tmp_path, cli):
    output = tmp_path / "out.jsonl"
    process = started(records, output, "--jobs", 2)
    process.send_signal(signal.SIGSTOP)
    assert "another run is writing it" in cli("chunk", records, "-o", output)[2]
    process.kill()
    process.communicate(timeout=60)  # which ends only when the workers have ended too
    assert not output.exists()
    with (tmp_path / ".out.jsonl.draft").open("ab") as draft:
        draft.write(b'{"half a li')
    assert "had other options" in cli("chunk", records, "-o", output, "--resume", "--max-tokens", 99)[2]
    assert cli("chunk", records, "-o", output, "--resume")[0] == 1
    assert (output.read_bytes(), list(tmp_path.iterdir())) == (expected, [output])


def test_a_dead_worker_is_an_error(records, tmp_path):
    process = started(records, tmp_path / "out.jsonl", "--jobs", 2)
    for worker in workers_of(process):
        os.kill(worker, signal.SIGKILL)
    err = process.communicate(timeout=60)[1]
    assert (process.returncode, "a worker died" in err, "Traceback" in err) == (1, True, False)


def test_a_full_disk_is_an_error_and_the_work_is_kept(records, expected, tmp_path, cli):
    import resource

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (len(expected) * 9 // 10,) * 2)

    arguments = ("chunk", records, "-o", tmp_path / "out.jsonl", "--resume")
    done = subprocess.run(command(*arguments), capture_output=True, text=True, preexec_fn=limit)
    assert (done.returncode, "make room, then add --resume" in done.stderr) == (1, True)
    assert ":6" not in cli(*arguments)[2]  # the bad record is not read again
    assert (tmp_path / "out.jsonl").read_bytes() == expected


def test_resume_needs_a_file(records, cli):
    assert cli("chunk", records, "--resume")[0] == 2


@pytest.mark.parametrize(("number", "status"), [(signal.SIGINT, 130), (signal.SIGTERM, 143)])
def test_a_signal_while_workers_start_is_quiet(records, tmp_path, number, status):
    arguments = command("chunk", records, "-o", tmp_path / "out.jsonl", "--jobs", 3)
    process = subprocess.Popen(
        arguments,
        stderr=subprocess.PIPE,
        text=True,
        start_new_session=True,
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),  # a shell's background jobs ignore Ctrl-C
    )
    while not workers_of(process):
        assert process.poll() is None
    os.killpg(process.pid, number)  # a terminal sends Ctrl-C to the workers too
    err = process.communicate(timeout=60)[1]
    assert (process.returncode, "Traceback" in err) == (status, False)
    assert {path.name for path in tmp_path.iterdir()} <= {".out.jsonl.draft", ".out.jsonl.journal"}


@pytest.mark.parametrize("can_fork", [True, False])
def test_workers_are_given_what_came_through_a_descriptor(python, tmp_path, can_fork):
    """`<(…)` names a pipe that a spawned worker does not have."""
    printed = python(
        f"""
        import os, segue
        from segue.batch import workers
        assert workers._can_fork()
        workers._can_fork = lambda: {can_fork}
        paths = []
        for text in (b"The first text.", b"The second text."):
            reading, writing = os.pipe()
            os.write(writing, text)
            os.close(writing)
            paths.append(f"/dev/fd/{{reading}}")
        segue.Batch(paths).write_chunks("-", jobs=2)
        """,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
    )
    assert [json.loads(line)["text"] for line in printed.splitlines()] == ["The first text.", "The second text."]


def test_a_worker_that_dies_while_sending_its_result_does_not_hang_the_run(python):
    printed = python(
        """
        import os, segue
        from multiprocessing.connection import Connection
        from segue.batch.pool import outcomes
        from segue.batch.sources import Source

        def send_half(connection, data):
            os.write(connection.fileno(), len(data).to_bytes(4) + bytes(data[:9]))
            os._exit(1)

        def job(source):
            Connection._send_bytes = send_half
            return ["text"]

        try:
            list(outcomes(job, [Source("a", b""), Source("b", b"")], 2))
        except segue.SegueError as error:
            print(error)
        """,
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
        timeout=120,
    )
    assert "a worker died at or just after a" in printed
