"""Recall and IoU of chunkers at equal mean size, on Chroma's chunking evaluation.

python benchmarks/retrieval.py RETRIEVAL CACHE [--size TOKENS] [--chunker NAME ...]

Each chunker has one setting, which is found by bisection to reach the mean size. No score is looked at for that. A
prefix counts towards the size. Embeddings are kept in the folder CACHE, so an interrupted run goes on where it stopped.
"""

import argparse
import csv
import hashlib
import json
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import semchunk
from langchain_text_splitters import RecursiveCharacterTextSplitter
from minilm import MiniLM
from peers import semantic_chunker

import segue
from segue.evaluation.significance import interval, resampled

TOP = 5
SPECIAL_TOKENS = 2
embed = MiniLM()
tokenizer = embed.tokenizer.backend_tokenizer.from_str(embed.tokenizer.backend_tokenizer.to_str())
tokenizer.no_truncation()
tokenizer.no_padding()


class Piece(NamedTuple):
    start: int
    end: int
    embedded: str


@cache
def count(text):
    return len(tokenizer.encode(text, add_special_tokens=False))


@cache
def token_starts(text):
    return [start for start, _ in tokenizer.encode(text, add_special_tokens=False).offsets]


@cache
def segmented(text):
    return segue.load().split(text)


def pieces_at(text, spans):
    return [Piece(start, end, text[start:end]) for start, end in spans]


def fixed(text, cap):
    room = cap - SPECIAL_TOKENS
    starts = [0, *token_starts(text)[room::room]]
    return pieces_at(text, zip(starts, [*starts[1:], len(text)], strict=True))


def recursive(text, cap):
    """LangChain gives no offsets, but its pieces come in order and do not overlap."""
    splitter = RecursiveCharacterTextSplitter(chunk_size=cap - SPECIAL_TOKENS, chunk_overlap=0, length_function=count)
    pieces, end = [], 0
    for piece in splitter.split_text(text):
        start = text.index(piece, end)
        end = start + len(piece)
        pieces.append(Piece(start, end, piece))
    return pieces


def by_semchunk(text, cap):
    return pieces_at(text, semchunk.chunk(text, cap - SPECIAL_TOKENS, count, offsets=True)[1])


def by_chonkie(text, setting, size):
    """chonkie cuts far below its cap, so its setting is its threshold."""
    chunker = semantic_chunker(size * 8 // 5 - SPECIAL_TOKENS, threshold=1 - setting / 128)
    return pieces_at(text, [(chunk.start_index, chunk.end_index) for chunk in chunker.chunk(text)])


def ours(text, cap, prefix=False):
    chunks = segmented(text).chunks(max_tokens=cap, prefix_headings=prefix)
    return [Piece(chunk.start, chunk.end, chunk.embed_text) for chunk in chunks]


def chunkers(size):
    """Give each chunker with the lowest and the highest value of its setting."""
    return {
        "semchunk": (by_semchunk, size - 4, 2 * size),
        "fixed": (fixed, size - 4, 2 * size),
        "recursive": (recursive, size - 4, 2 * size),
        "chonkie": (partial(by_chonkie, size=size), 1, 127),
        "segue": (ours, size, 3 * size),
        "segue-prefix": (partial(ours, prefix=True), size, 3 * size),
    }


def at_size(texts, size, chunker, low, high):
    """Find the setting whose mean size is closest to `size`. Give that mean, and each piece with its text's index."""
    tried = []
    while low <= high:
        setting = (low + high) // 2
        chunks = [(index, piece) for index, text in enumerate(texts) for piece in chunker(text, setting)]
        mean = np.mean([count(piece.embedded) for _, piece in chunks]) + SPECIAL_TOKENS
        tried.append((mean, chunks))
        if abs(mean / size - 1) < 0.004:
            break
        low, high = (setting + 1, high) if mean < size else (low, setting - 1)
    return min(tried, key=lambda trial: abs(trial[0] - size))


def embedded(texts, folder):
    path = folder / f"{hashlib.sha256(json.dumps(texts).encode()).hexdigest()[:16]}.npy"
    if not path.exists():
        folder.mkdir(parents=True, exist_ok=True)
        np.save(path, embed(texts))
    return np.load(path)


def recall_and_iou(question, retrieved):
    answer = {(question["corpus"], i) for r in question["references"] for i in range(r["start_index"], r["end_index"])}
    found = {(index, i) for index, piece in retrieved for i in range(piece.start, piece.end)}
    return 100 * len(answer & found) / len(answer), 100 * len(answer & found) / len(answer | found)


def means(scores):
    """Give each column's mean, with its 95% interval over the questions."""
    draws = resampled(scores) / len(scores)
    return [(scores[:, column].mean(), *interval(draws[:, column])) for column in range(scores.shape[1])]


def main(retrieval, folder, size, chosen):
    files = sorted(path for path in retrieval.rglob("*.md") if path.name != "README.md")
    texts, names = [path.read_text("utf-8") for path in files], [path.stem for path in files]
    with (retrieval / "questions.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    questions = [{"corpus": names.index(r["corpus_id"]), "references": json.loads(r["references"])} for r in rows]
    corpus_of = np.array([question["corpus"] for question in questions])
    asked, first_scores = embedded([row["question"] for row in rows], folder), None
    headings = ["chunker", "mean tokens", "recall", "IoU", f"recall over {chosen[0]}", f"IoU over {chosen[0]}", *names]
    print(f"| {' | '.join(headings)} |\n{'|---' * len(headings)}|")
    for name in chosen:
        mean, chunks = at_size(texts, size, *chunkers(size)[name])
        vectors = embedded([piece.embedded for _, piece in chunks], folder)
        nearest = np.argsort(-asked @ vectors.T, axis=1, kind="stable")[:, :TOP]
        retrieved = [[chunks[index] for index in top] for top in nearest]
        scores = np.array(list(map(recall_and_iou, questions, retrieved)))
        first_scores = scores if first_scores is None else first_scores
        cells = [name, f"{mean:.0f}", *("{:.1f} ({:.1f}–{:.1f})".format(*figures) for figures in means(scores))]
        cells += ["{:+.1f} ({:+.1f} to {:+.1f})".format(*gap) for gap in means(scores - first_scores)]
        cells += [f"{scores[corpus_of == index, 0].mean():.1f}" for index in range(len(names))]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("retrieval", type=Path)
    parser.add_argument("cache", type=Path)
    parser.add_argument("--size", type=int, default=110, help="the mean tokens in a chunk, special ones included")
    parser.add_argument("--chunker", nargs="+", choices=list(chunkers(1)), default=list(chunkers(1)))
    options = parser.parse_args()
    main(options.retrieval, options.cache, options.size, options.chunker)
