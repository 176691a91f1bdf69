"""Segue's side of speed.py, which runs it under each interpreter. JSON goes in and out on the standard streams."""

import json
import sys
import time
from collections import Counter
from contextlib import ExitStack
from unittest.mock import patch

import tokenizers

import segue
from segue import segmenter
from segue.cutting import layout
from segue.models.embeddings import StaticEmbeddings
from segue.models.neural import bundled
from segue.scoring.network import scorer
from segue.titles import extracted, words

FINISHES = {
    "": len,
    "titles": lambda result: result.format("jsonl"),
    "chunks": lambda result: result.chunks(max_tokens=256),
}
STAGES = {
    "reading and sentence splitting": (segmenter, "read_prose"),
    "tokenising": (StaticEmbeddings, "tokenize"),
    "features": (scorer, "network_inputs"),
    "the network": (scorer.NeuralScorer, "run_network"),
    "from probabilities to cuts": (scorer, "evidence_from"),
    "counting words": (layout, "passage"),
    "layout and limits": (layout, "with_layout"),
}


def fastest(job, repeats=3, clock=time.process_time):
    """By default this is the processor's time, which other work on the machine changes less than the time of day."""
    times = []
    for _ in range(repeats):
        began = clock()
        job()
        times.append(clock() - began)
    return min(times)


def afresh(model):
    """Forget the words seen so far, so that a repeat is timed as new text would be."""
    bundled().table.tokenizer.forget_words()
    words.records_for("en").forget()
    extracted.title_stems.cache_clear()
    return model


def seconds(texts, finish, name):
    model = segue.load(name)
    return fastest(lambda: list(map(FINISHES[finish], afresh(model).pipe(texts))))


def stages(texts):
    spent, model = Counter(), segue.load()
    model.split(texts[0])

    def timed(name, function):
        def call(*arguments, **keywords):
            began = time.process_time()
            result = function(*arguments, **keywords)
            spent[name] += time.process_time() - began
            return result

        return call

    with ExitStack() as stack:
        for name, (owner, attribute) in STAGES.items():
            stack.enter_context(patch.object(owner, attribute, timed(name, getattr(owner, attribute))))
        whole = fastest(lambda: list(afresh(model).pipe(texts)), 1)
    return {name: spent[name] for name in STAGES} | {"the rest": whole - spent.total()}


if __name__ == "__main__":
    action, *given = json.load(sys.stdin)
    print(json.dumps([tokenizers.__version__, {"seconds": seconds, "stages": stages}[action](*given)]))
