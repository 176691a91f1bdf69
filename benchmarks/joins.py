"""Follows television captions as live streams, and prints a sample of the joins to threads for a rater to judge.

python benchmarks/joins.py CORPORA [tuning|report] [COUNT]

Each tape of `broadcast` is one stream with a state file of its own, and has the captioners' story marks. Constants
are tuned on three of the tapes, and figures are reported on the other three. Each line of the output has a segment
and up to three earlier segments of the thread that it joined. The rater's instructions are in `TASK`.
"""

import json
import random
import sys
import tempfile
from itertools import groupby
from pathlib import Path

import segue
from segue.evaluation.corpora import read_corpus

TUNING_TAPES = ("VHS13_H2_JK", "VHS10_H4_MS", "VHS3_H9_JK")
TASK = """Each item has a `segment` of television captions, and the earlier segments of a `thread` that it was filed
under. Long texts are shortened with […]. Judge whether the filing is right, with one of these labels.

same: the segment and the thread are mainly about the same story, programme item or advert. A teaser for a story, an
update on it, another part of the same interview, the same day's weather, and a repeat of the same advert, headlines
or announcement all count.
partly: they share a story, but on one side it is only one of several, as in a summary of the headlines; and the
filing does not tie together two segments that are each about one story, and a different one.
wrong: they share no story, or only a theme, a presenter or some words; or the thread has a segment that is plainly
about one other story."""


def captions(hours):
    """Write the hours of a tape as one stream of JSON lines. The corpus has no end times, so they are estimated."""
    offset = 0.0
    for hour in hours:
        stories = set(hour.boundaries)
        for row, (text, start) in enumerate(zip(hour.sentences, hour.times, strict=True)):
            following = hour.times[row + 1] if row + 1 < len(hour.times) else start + 5
            end = max(start, min(following, start + 1 + len(text.split()) / 2))
            mark = ">>> " if row in stories else ""
            yield json.dumps({"start": offset + start, "end": offset + end, "text": mark + text}) + "\n"
        offset += end


def shortened(text, size=45):
    words = text.lower().split()
    if len(words) <= 3 * size:
        return " ".join(words)
    middle = (len(words) - size) // 2
    return " […] ".join(" ".join(words[first : first + size]) for first in (0, middle, len(words) - size))


def joins(hours):
    with tempfile.TemporaryDirectory() as folder:
        for segment in segue.load().stream(captions(hours)):
            (thread,) = segue.track([segment], state=Path(folder, "threads.json"))
            if shown := thread.earlier[:1] + thread.earlier[1:][-2:]:
                yield {"thread": [shortened(old.text) for old in shown], "segment": shortened(segment.text)}


def main(corpora, part="report", count="100"):
    found = []
    for tape, hours in groupby(read_corpus(Path(corpora, "broadcast")), lambda hour: hour.id.partition(":")[0]):
        if tape.endswith(TUNING_TAPES) == (part == "tuning"):
            found += joins(hours)
    print(f"There were {len(found)} joins.", file=sys.stderr)
    for join in random.Random(0).sample(found, min(len(found), int(count))):
        print(json.dumps(join, ensure_ascii=False))


if __name__ == "__main__":
    main(*sys.argv[1:])
