"""What programs rely on. A change here breaks them: names may be added, and never taken away."""

import json
import re
import subprocess
import sys

import pytest

import segue
from segue import integrations

LIMITS = "granularity count min-sentences max-sentences min-words max-words min-duration max-duration at"
READING = "format output model device lang encoding input-format"
TITLES = "titles llm llm-model summaries title-command title-timeout"
FLAGS = {
    "split": f"{LIMITS} {READING} {TITLES} text-field jobs resume stream lookahead like whisper-model",
    "chapters": f"{LIMITS} {READING} title-command title-timeout offset",
    "chunk": f"{READING} max-tokens tokenizer max-chars min-tokens overlap prefix-headings text-field jobs resume",
    "eval": "model device granularity predictions split layout json html output known-count",
    "train": "output recipe from set device",
    "track": f"{READING} like top threshold granularity text-field",
    "ray": "output address text-field segments granularity max-tokens tokenizer max-chars min-tokens overlap "
    "prefix-headings model lang",
    "plot": "output kind embedding document split",
    "reproduce": "output preset only whole-grids device jobs",
}


def test_names():
    expected = """Chunk Document InputError LimitError ModelError Report Section Segment Segmentation Segmenter
    SegueError SegueWarning evaluate load parse read train Match track rank Batch BatchItem BatchSummary Titler"""
    assert set(segue.__all__) >= set(expected.split())
    assert all(getattr(segue, name).__name__ == name for name in segue.__all__)


@pytest.mark.parametrize("command", FLAGS)
def test_flags(cli, command):
    listed = re.findall(r"^  (?:-\w, )?--([\w-]+)", cli(command, "--help")[1], re.M)
    assert set(listed) >= {*FLAGS[command].split(), "help"}


def test_integration_names():
    expected = "SegueDocumentSplitter SegueNodeParser SegueRayChunker SegueRaySplitter SegueTextSplitter"
    assert set(integrations.__all__) >= set(expected.split())


def test_output_fields(cli, talk_path):
    segment = {"start", "end", "text", "title", "confidence", "level", "start_time", "end_time", "speakers"}
    assert json.loads(cli("split", talk_path, "-f", "json")[1])["segments"][0].keys() == segment
    assert json.loads(cli("split", talk_path, "-f", "jsonl")[1].splitlines()[0]).keys() == segment | {
        "source",
        "segment",
    }
    tracked = json.loads(cli("track", talk_path, "-f", "jsonl")[1].splitlines()[0])
    assert tracked.keys() == segment | {"source", "segment", "thread", "score"}
    chunk = segment - {"title", "confidence", "level"} | {"id", "source", "segment", "tokens", "headings"}
    assert json.loads(cli("chunk", talk_path)[1].splitlines()[0]).keys() == chunk


@pytest.mark.parametrize(
    ("example", "needs", "printed"),
    [
        ("split_article", "segue", "In three parts"),
        ("with_langchain", "langchain_text_splitters", "Tidewatch > Installing"),
        ("with_llama_index", "llama_index.core", "Tidewatch > Installing"),
        ("with_haystack", "haystack", "Tidewatch > Installing"),
    ],
)
def test_examples_run(root, example, needs, printed):
    pytest.importorskip(needs)
    done = subprocess.run([sys.executable, root / f"examples/{example}.py"], capture_output=True, text=True)
    assert printed in done.stdout, done.stderr
