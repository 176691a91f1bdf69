"""Measures ranking, threads and watching, on stories that have been cut into parts and scattered across files.

python benchmarks/tracking.py CORPORA [SPLIT]

In `wiki-en` a story is an article, and its parts are its sections. In `news-reuters` a story is one report, cut
into as many as four parts of at least four sentences; two reports on one event count as different stories.

Mean average precision takes each part as the example. Threads are scored by B-cubed precision and F1, both over the
true parts and over the segments that `fast` finds in the files, where a segment belongs to the story with most of
its sentences. `watch` is scored on pairs of parts, at its default threshold for a passage.
"""

import random
import sys
from collections import Counter
from functools import cache
from itertools import pairwise
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import label_ranking_average_precision_score
from sklearn.metrics.pairwise import cosine_similarity

import segue
from segue.evaluation.corpora import read_corpus
from segue.tracking.similarity import Similarities, expanded_similarities
from segue.tracking.watching import PASSAGE_THRESHOLD
from segue.tracking.words import term_weights

PARTS_PER_FILE = 8
HEADINGS = ["stories", "MAP, TF-IDF", "MAP, `rank`", "threads' precision", "threads' F1", "F1 on `fast`'s segments"]
HEADINGS += ["`watch` recall", "`watch` false alarms"]


def segments_of(document):
    return [document.sentences[first:end] for first, end in pairwise([0, *document.boundaries, None])]


def cut_into_parts(sentences):
    count = min(4, max(1, len(sentences) // 4))
    edges = [len(sentences) * index // count for index in range(count + 1)]
    return [sentences[first:end] for first, end in pairwise(edges)]


def mean_average_precision(similarities, same_story):
    np.fill_diagonal(similarities, -1)
    has_match = same_story.any(axis=1)
    return 100 * label_ranking_average_precision_score(same_story[has_match], similarities[has_match])


def b_cubed(results, owners):
    """Give the precision and F1 of the threads. `owners` has the story of each sentence of each file."""
    pairs = []
    for thread in segue.track(results):
        for match in thread:
            rows = slice(*results[match.document]._edges[match.index : match.index + 2])
            pairs.append((thread.number, Counter(owners[match.document][rows]).most_common(1)[0][0]))
    both, threads, stories = Counter(pairs), Counter(pair[0] for pair in pairs), Counter(pair[1] for pair in pairs)
    precision = np.mean([both[thread, story] / threads[thread] for thread, story in pairs])
    recall = np.mean([both[thread, story] / stories[story] for thread, story in pairs])
    return 100 * precision, 200 * precision * recall / (precision + recall)


def measure(stories):
    """Give one row of figures. Each story is a list of parts, and each part a list of sentences."""
    parts = [(part, number) for number, story in enumerate(stories) for part in story]
    random.Random(0).shuffle(parts)
    texts, numbers = [" ".join(part) for part, _ in parts], np.array([number for _, number in parts])
    other_story = numbers[:, None] != numbers
    same_story = ~other_story & ~np.eye(len(parts), dtype=bool)
    tf_idf = TfidfVectorizer(sublinear_tf=True, stop_words="english").fit_transform(texts)
    to_all = cache(Similarities(texts, "en").to_all)
    weights = DictVectorizer().fit_transform([term_weights(text, "en") for text in texts])
    reported = cosine_similarity(weights) >= PASSAGE_THRESHOLD

    files = [parts[first : first + PARTS_PER_FILE] for first in range(0, len(parts), PARTS_PER_FILE)]
    segmenter = segue.load()
    found = [segmenter.split_sentences([sentence for part, _ in file for sentence in part]) for file in files]
    true = [
        result._with_boundaries(np.cumsum([len(part) for part, _ in file[:-1]]).tolist())
        for result, file in zip(found, files, strict=True)
    ]
    owners = [[number for part, number in file for _ in part] for file in files]
    return (
        mean_average_precision(cosine_similarity(tf_idf), same_story),
        mean_average_precision(np.array([expanded_similarities(to_all, row) for row in range(len(texts))]), same_story),
        *b_cubed(true, owners),
        b_cubed(found, owners)[1],
        100 * reported[same_story].mean(),
        100 * reported[other_story].mean(),
    )


def main(corpora, split="test"):
    articles = [segments_of(article) for article in read_corpus(Path(corpora, "wiki-en"), split)]
    programmes = read_corpus(Path(corpora, "news-reuters"), split)
    reports = [cut_into_parts(report) for programme in programmes for report in segments_of(programme)]
    print(f"| {' | '.join(HEADINGS)} |\n{'|---' * len(HEADINGS)}|")
    rows = [("articles", articles, 5, 20), ("articles", articles, 50, 4), ("articles", articles, 500, 1)]
    rows += [("news reports", reports, 40, 10), ("news reports", reports, 1000, 1)]
    for name, stories, size, samples in rows:
        figures = np.mean([measure(stories[n * size : (n + 1) * size]) for n in range(samples)], axis=0)
        print(f"| {size:,} {name} | {' | '.join(f'{figure:.1f}' for figure in figures)} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
