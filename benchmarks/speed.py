"""Throughput beside two semantic splitters on one core; where the time goes; cold starts; two workers.

python benchmarks/speed.py CORPORA PYTHON

PYTHON is the interpreter of a plain install, whose tokenizers is newer than the peers allow. Needs Linux.
"""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", RAYON_NUM_THREADS="1", ORT_DISABLE_TELEMETRY="1")

import json
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

from langchain_core.embeddings import Embeddings
from langchain_experimental.text_splitter import SemanticChunker
from minilm import MiniLM
from peers import semantic_chunker
from timing import fastest

from segue.evaluation.corpora import read_corpus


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


def ask(python, *request):
    """Run timing.py under an interpreter, and give that interpreter's version of tokenizers with the answer."""
    command = [python, Path(__file__).with_name("timing.py")]
    return json.loads(
        subprocess.run(command, input=json.dumps(request).encode(), capture_output=True, check=True).stdout
    )


def megabytes(texts):
    return sum(len(text.encode()) for text in texts) / 1e6


def beside_peers(plain, articles, talks):
    embeddings = _MiniLM()
    peers = {"chonkie": semantic_chunker(256).chunk, "LangChain": SemanticChunker(embeddings).split_text}
    print("| job | peer | its MB/s | Segue's MB/s | ratio | ratio beside transformers |\n|---|---|---|---|---|---|")
    for name, texts, finish, model, peer in (
        ("400 articles", articles, "", "fast", "chonkie"),
        ("the same as one text", ["\n\n".join(articles)], "", "fast", "chonkie"),
        (f"{len(talks)} transcripts", talks, "", "fast", "chonkie"),
        ("400 articles, in chunks of 256 tokens", articles, "chunks", "fast", "chonkie"),
        ("400 articles, with titles", articles, "titles", "fast", "chonkie"),
        ("12 articles", articles[:12], "", "fast", "LangChain"),
        ("12 articles, by `accurate`", articles[:12], "", "accurate", "LangChain"),
    ):
        embeddings.embed.known.clear()
        theirs = fastest(lambda texts=texts, peer=peer: list(map(peers[peer], texts)), 3 if peer == "chonkie" else 1)
        (new, ours), (old, beside) = (
            ask(python, "seconds", texts, finish, model) for python in (plain, sys.executable)
        )
        rates = f"{megabytes(texts) / theirs:.2g} | {megabytes(texts) / ours:.2g}"
        print(f"| {name} | {peer} | {rates} | {theirs / ours:.1f} | {theirs / beside:.1f} |", flush=True)
    print(f"\ntokenizers is {new} in the plain install, and {old} beside transformers.")


def where_it_goes(plain, articles):
    spent = ask(plain, "stages", articles)[1]
    print("\n| stage | share of the time | MB/s alone |\n|---|---|---|")
    floor = {"the floor: the first two": sum(list(spent.values())[:2])}
    for name, took in (spent | floor).items():
        print(f"| {name} | {took / sum(spent.values()):.0%} | {megabytes(articles) / took:.1f} |")


def timed(plain, folder, arguments, repeats):
    run = partial(subprocess.run, [plain, *arguments], cwd=folder, capture_output=True, check=True)
    return fastest(run, repeats, time.perf_counter)


def main(corpora, plain):
    articles, talks = (
        [as_text(document) for document in read_corpus(Path(corpora, name), "dev")] for name in ("wiki-en", "podcasts")
    )
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, [max(cores)])
    beside_peers(plain, articles[:400], talks[:40])
    where_it_goes(plain, articles[:400])
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "20kb.txt").write_text("\n\n".join(articles)[:20_000], "utf-8")
        print("\n| from a cold start | seconds |\n|---|---|")
        for arguments in (["-c", "import segue"], ["-m", "segue", "--help"], ["-m", "segue", "split", "20kb.txt"]):
            print(f"| `python {' '.join(arguments)}` | {timed(plain, folder, arguments, 7):.2f} |")
        os.sched_setaffinity(0, cores)
        Path(folder, "many.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in articles * 3))
        one, two = (timed(plain, folder, ["-m", "segue", "chunk", "many.jsonl", "-j", jobs], 1) for jobs in "12")
        print(f"\nChunking {3 * len(articles):,} articles takes {one:.1f} s, and {two:.1f} s with two workers.")


if __name__ == "__main__":
    main(*sys.argv[1:])
