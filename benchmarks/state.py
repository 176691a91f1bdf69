"""Measures the processor time in which a segment is added to a state file, at several sizes of that file.

python benchmarks/state.py CORPORA

The file holds sections of `wiki-en`'s dev split, repeated as often as needed, with a thread for each article. The
added segments are those of its test split. The first also pays for reading and indexing the file.
"""

import sys
import tempfile
import time
from itertools import cycle, islice, pairwise
from pathlib import Path

import segue
from segue.evaluation.corpora import read_corpus
from segue.tracking.state import StateFile, StoredSegment

ADDED = 200


def main(corpora):
    sections = [
        (number, " ".join(article.sentences[first:end]))
        for number, article in enumerate(read_corpus(Path(corpora, "wiki-en"), "dev"))
        for first, end in pairwise([0, *article.boundaries, None])
    ]
    results = segue.load().pipe(article.document() for article in read_corpus(Path(corpora, "wiki-en"))[:ADDED])
    added = list(islice((segment for result in results for segment in result if segment.title), ADDED + 1))
    print("| segments in the file | MB | first segment, s | each later one, ms |\n|---|---|---|---|")
    for size in (500, 5000, 50_000):
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "threads.json")
            stored = [
                StoredSegment(thread, 1.0, None, 0, 0, len(text), None, None, "", text, f"{row}:")
                for row, (thread, text) in enumerate(islice(cycle(sections), size))
            ]
            StateFile(path).save(stored, None)
            times = [time.process_time()]
            for segment in added:
                segue.track([segment], state=path)
                times.append(time.process_time())
            first, later = times[1] - times[0], 1000 * (times[-1] - times[1]) / ADDED
            print(f"| {size:,} | {path.stat().st_size / 1e6:.0f} | {first:.1f} | {later:.1f} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
