"""Throughput beside two semantic splitters on one core, and times from a cold start.

python benchmarks/speed.py CORPORA PYTHON

PYTHON is the interpreter of a plain install, whose tokenizers is newer than the peers allow.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", RAYON_NUM_THREADS="1", ORT_DISABLE_TELEMETRY="1")

import json
import subprocess
import sys
import tempfile
import time
from itertools import pairwise
from pathlib import Path

import tokenizers
from langchain_core.embeddings import Embeddings
from langchain_experimental.text_splitter import SemanticChunker
from minilm import MiniLM
from peers import semantic_chunker

import segue
from segue.evaluation.corpora import read_corpus
from segue.models.folder import bundled
from segue.titles import phrases

_ALONE = """
import json, sys, timeit, segue, tokenizers
from segue.models.folder import bundled
texts, segmenter = json.load(sys.stdin), segue.load()
times = timeit.repeat(lambda: list(segmenter.pipe(texts)), bundled().table.tokenizer._words.clear, repeat=3, number=1)
print(f"{len(''.join(texts).encode()) / 1e6 / min(times):.2f} MB/s, with tokenizers {tokenizers.__version__}")
"""


class _MiniLM(Embeddings):
    def __init__(self):
        self.embed = MiniLM()

    def embed_documents(self, texts):
        return self.embed(texts)

    def embed_query(self, text):
        return self.embed([text])[0]


def as_text(document):
    edges = [0, *document.paragraphs, len(document.sentences)]
    return "\n\n".join(" ".join(document.sentences[first:end]) for first, end in pairwise(edges))


def fastest(job, repeats=3):
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        job()
        times.append(time.perf_counter() - began)
    return min(times)


def afresh(segmenter):
    """Forget the words seen so far, so that a repeat is timed as new text would be."""
    bundled().table.tokenizer._words.clear()
    phrases._describe.cache_clear()
    return segmenter


def main(corpora, plain):
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, [max(os.sched_getaffinity(0))])
    articles = [as_text(document) for document in read_corpus(Path(corpora, "wiki-en"), "dev")[:400]]
    segmenter, peer = segue.load(), semantic_chunker(256)
    print(f"tokenizers {tokenizers.__version__}\n\n| job | Segue, MB/s | chonkie, MB/s | ratio |\n|---|---|---|---|")
    for name, texts, finish in (
        ("400 articles", articles, len),
        ("the same as one text", ["\n\n".join(articles)], len),
        ("400 articles, with titles", articles, lambda result: result.format("jsonl")),
        ("400 articles, chunks of 256 tokens", articles, lambda result: result.chunks(max_tokens=256)),
    ):
        size = sum(len(text.encode()) for text in texts) / 1e6
        ours = size / fastest(lambda texts=texts, finish=finish: list(map(finish, afresh(segmenter).pipe(texts))))
        theirs = size / fastest(lambda texts=texts: list(map(peer.chunk, texts)))
        print(f"| {name} | {ours:.2f} | {theirs:.2f} | {ours / theirs:.1f} |", flush=True)

    few, accurate, splitter = articles[:12], segue.load("accurate"), SemanticChunker(_MiniLM())
    size = sum(len(text.encode()) for text in few) / 1e3
    theirs = size / fastest(lambda: list(map(splitter.split_text, few)), 1)
    print("\n| 12 articles | Segue, kB/s | LangChain with MiniLM, kB/s | ratio |\n|---|---|---|---|")
    for name, model in (("fast", segmenter), ("accurate", accurate)):
        ours = size / fastest(lambda model=model: list(afresh(model).pipe(few)), 2)
        print(f"| `{name}` | {ours:.1f} | {theirs:.1f} | {ours / theirs:.1f} |", flush=True)

    done = subprocess.run([plain, "-c", _ALONE], input=json.dumps(articles), capture_output=True, text=True, check=True)
    print(f"\nThe 400 articles on the plain install: {done.stdout.strip()}")

    print("\n| from a cold start | seconds |\n|---|---|")
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "20kb.txt").write_text("\n\n".join(articles)[:20_000], "utf-8")
        for arguments in (["-c", "import segue"], ["-m", "segue", "--help"], ["-m", "segue", "split", "20kb.txt"]):
            command = [plain, *arguments]
            took = fastest(
                lambda command=command: subprocess.run(command, cwd=folder, capture_output=True, check=True), 5
            )
            print(f"| `python {' '.join(arguments)}` | {took:.2f} |")


if __name__ == "__main__":
    main(*sys.argv[1:])
