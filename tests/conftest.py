import os
import runpy
import subprocess
import sys
import textwrap
from pathlib import Path

os.environ.update(ORT_DISABLE_TELEMETRY="1", HAYSTACK_TELEMETRY_ENABLED="False", OMP_NUM_THREADS="1")
os.environ["SEGUE_TITLES"] = "phrases"  # the title writer is slow, so only the tests that unset this run it

import pytest

import segue
from segue.cli import main

ROOT = Path(__file__).parent.parent
server = runpy.run_path(str(Path(__file__).with_name("chat_server.py")))["server"]


def pytest_addoption(parser):
    parser.addoption("--fail-on-skip", action="store_true", help="fail a skipped test, unless tests/skips.py allows it")


def pytest_configure(config):
    if config.getoption("--fail-on-skip"):
        config.pluginmanager.register(runpy.run_path(str(Path(__file__).with_name("skips.py")))["FailOnSkip"]())


@pytest.fixture(scope="session")
def root():
    return ROOT


@pytest.fixture(scope="session")
def shared():
    folder = ROOT.parent / "shared"
    if not folder.is_dir():
        pytest.skip("needs the corpora and transcripts in ../shared, which are not part of the repository")
    return folder


@pytest.fixture(scope="session")
def segmenter():
    return segue.load()


@pytest.fixture(scope="session")
def article():
    return (ROOT / "examples/lighthouse.txt").read_text("utf-8")


@pytest.fixture(scope="session")
def talk_path():
    return ROOT / "examples/allotment.vtt"


@pytest.fixture(scope="session")
def talk(segmenter, talk_path):
    return segmenter.split(segue.read(talk_path))


@pytest.fixture(scope="session")
def guide():
    return (ROOT / "examples/guide.md").read_text("utf-8")


@pytest.fixture
def cli(monkeypatch, capfd):
    """Runs the command in this process, and returns its exit code, output and messages."""

    def run(*arguments):
        monkeypatch.setattr(sys, "argv", ["segue", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code or 0, *capfd.readouterr()

    return run


@pytest.fixture(scope="session")
def python():
    """Runs code in a fresh interpreter, and returns what it printed."""

    def run(code, **options):
        done = subprocess.run([sys.executable, "-c", textwrap.dedent(code)], capture_output=True, text=True, **options)
        assert done.returncode == 0, done.stderr
        return done.stdout

    return run
