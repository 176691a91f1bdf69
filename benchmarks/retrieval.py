"""Recall and IoU of chunkers at equal mean size, on Chroma's chunking evaluation.

python benchmarks/retrieval.py RETRIEVAL CACHE [PLOT]

Each chunker has one knob, which is set by bisection to reach a mean size. No score is looked at for that.
Embeddings are kept in the folder CACHE, so an interrupted run goes on where it stopped.
"""

import csv
import hashlib
import json
import sys
from functools import cache
from pathlib import Path

import numpy as np
import semchunk
from langchain_text_splitters import RecursiveCharacterTextSplitter
from matplotlib.figure import Figure
from minilm import MiniLM
from peers import semantic_chunker

import segue
from segue.evaluation.significance import interval, resampled

SIZES = (60, 110, 160)  # mean tokens in a chunk, with the two special ones
TOP = 5
embed = MiniLM()
tokenizer = embed.tokenizer.backend_tokenizer.from_str(embed.tokenizer.backend_tokenizer.to_str())
tokenizer.no_truncation()
tokenizer.no_padding()


@cache
def count(text):
    return len(tokenizer.encode(text, add_special_tokens=False))


@cache
def token_starts(text):
    return [start for start, _ in tokenizer.encode(text, add_special_tokens=False).offsets]


@cache
def segmented(text):
    return segue.load().split(text)


def located(text, pieces):
    """Offsets for a library that gives none: its pieces come in order and do not overlap."""
    position = 0
    for piece in pieces:
        start = text.index(piece, position)
        yield start, (position := start + len(piece))


def fixed(text, cap):
    starts = [0, *token_starts(text)[cap - 2 :: cap - 2]]
    return zip(starts, [*starts[1:], len(text)], strict=True)


def recursive(text, cap):
    splitter = RecursiveCharacterTextSplitter(chunk_size=cap - 2, chunk_overlap=0, length_function=count)
    return located(text, splitter.split_text(text))


def by_semchunk(text, cap):
    return semchunk.chunk(text, cap - 2, count, offsets=True)[1]


def ours(text, cap):
    return [(chunk.start, chunk.end) for chunk in segmented(text).chunks(max_tokens=cap)]


def by_chonkie(text, cap, threshold):
    return [(c.start_index, c.end_index) for c in semantic_chunker(cap - 2, threshold=threshold).chunk(text)]


def at_size(texts, size, chunker, low, high):
    """The knob, from `low` to `high`, at which the number of chunks comes closest to giving `size`."""
    wanted, tried = sum(map(count, texts)) / (size - 2), {}
    while low <= high:
        knob = (low + high) // 2
        tried[knob] = [(index, *span) for index, text in enumerate(texts) for span in chunker(text, knob)]
        low, high = (knob + 1, high) if len(tried[knob]) > wanted else (low, knob - 1)
        if abs(len(tried[knob]) / wanted - 1) < 0.004:
            break
    return min(tried.items(), key=lambda item: abs(len(item[1]) - wanted))


def chunkings(texts, size):
    """Each chunker's name, cap and chunks. chonkie cuts far below its cap, so its knob is its threshold."""
    for name, chunker in (("fixed windows", fixed), ("LangChain recursive", recursive), ("semchunk", by_semchunk)):
        yield name, *at_size(texts, size, chunker, size - 4, 2 * size)
    cap = size * 8 // 5
    yield "chonkie semantic", cap, at_size(texts, size, lambda t, k: by_chonkie(t, cap, 1 - k / 128), 1, 127)[1]
    yield "Segue", *at_size(texts, size, ours, size, 3 * size)


def embedded(pieces, folder):
    path = Path(folder, hashlib.sha256(json.dumps(pieces).encode()).hexdigest()[:16] + ".npy")
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        np.save(path, embed(pieces))
    return np.load(path)


def recall_and_iou(question, retrieved):
    answer = {(question["corpus"], i) for r in question["references"] for i in range(r["start_index"], r["end_index"])}
    found = {(index, i) for index, start, end in retrieved for i in range(start, end)}
    return 100 * len(answer & found) / len(answer), 100 * len(answer & found) / len(answer | found)


def means(scores):
    """Each column's mean, with its 95% interval over questions."""
    draws = resampled(scores) / len(scores)
    return [(scores[:, column].mean(), *interval(draws[:, column])) for column in range(scores.shape[1])]


def plot(points, path):
    figure = Figure(figsize=(7, 4.6), dpi=120, layout="constrained")
    axes = figure.subplots()
    for name, rows in points.items():
        (recall, *recall_range), (iou, *iou_range) = np.array(rows).transpose(1, 2, 0)
        style = {"color": "#0b6b6b", "lw": 2.5, "zorder": 3} if name == "Segue" else {"alpha": 0.7}
        errors = np.abs(recall_range - recall), np.abs(iou_range - iou)
        axes.errorbar(iou, recall, *errors, marker="o", elinewidth=0.7, label=name, **style)
    axes.set(
        xlabel="IoU, %", ylabel="recall, %", title="Top 5 by MiniLM; from the left, 160, 110 and 60 tokens a chunk"
    )
    axes.legend(frameon=False)
    figure.savefig(path)


def main(retrieval, cache_folder, picture=None):
    files = sorted(path for path in Path(retrieval).rglob("*.md") if path.name != "README.md")
    texts, names = [path.read_text("utf-8") for path in files], [path.stem for path in files]
    with Path(retrieval, "questions.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    questions = [{"corpus": names.index(r["corpus_id"]), "references": json.loads(r["references"])} for r in rows]
    asked, points = embedded([row["question"] for row in rows], cache_folder), {}
    print("| chunker | cap | mean tokens | over the cap | recall | IoU | recall, less Segue's | IoU, less Segue's |")
    print("|---" * 8 + "|")
    for size in SIZES:
        results = []
        for name, cap, chunks in chunkings(texts, size):
            pieces = [texts[index][start:end] for index, start, end in chunks]
            nearest = np.argsort(-asked @ embedded(pieces, cache_folder).T, axis=1, kind="stable")[:, :TOP]
            scores = [recall_and_iou(q, [chunks[i] for i in top]) for q, top in zip(questions, nearest, strict=True)]
            results.append((name, cap, np.array([count(piece) + 2 for piece in pieces]), np.array(scores)))
        for name, cap, tokens, scores in results:
            points.setdefault(name, []).append(means(scores))
            cells = ["{:.1f} ({:.1f}–{:.1f})".format(*mean) for mean in means(scores)]
            gaps = means(scores - results[-1][3])
            cells += ["" if name == "Segue" else "{:+.1f} ({:+.1f} to {:+.1f})".format(*gap) for gap in gaps]
            print(
                f"| {name} | {cap} | {tokens.mean():.0f} | {(tokens > cap).sum()} | {' | '.join(cells)} |", flush=True
            )
    if picture:
        plot(points, picture)


if __name__ == "__main__":
    main(*sys.argv[1:])
