"""Scores the model "llm" against the makers' chapters, on the episodes that `chaptered-shows` names.

python benchmarks/language_model.py CORPORA --llm URL --llm-model NAME [--notes FILE]
python benchmarks/language_model.py CORPORA --replay FOLDER [--context TOKENS] [--notes FILE]

With `--replay`, a server on this machine answers each request from FOLDER/answers. A request that has no answer is
written to FOLDER/requests, under the name that its answer must have. Have a model answer those, and run this again:
a request may depend on earlier answers, so it takes a few rounds. `--context` refuses prompts as a small server does.

`--notes` also writes the titles and summaries of two episodes of each show to a file, with their text, for rating.
"""

import argparse
import hashlib
import json
import os
import tempfile
import threading
from collections import defaultdict
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path

import numpy as np

import segue
from segue.chapters.sizes import chapter_gains
from segue.chunks.counting import counter_for
from segue.evaluation.corpora import read_corpus
from segue.evaluation.metrics import scores, tally

REPLY_ROOM = 500  # tokens of the context that a prompt must leave free
NOTED_EPISODES = 2
STAND_IN = "(no answer yet)"


def replay_server(folder, context):
    """Start the server, and give its address and the list to which it adds each request that has no answer."""
    count, missing = counter_for(None), []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            prompt = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][0]["content"]
            name, tokens = f"{hashlib.sha256(prompt.encode()).hexdigest()[:12]}.txt", count([prompt])[0]
            if context and tokens + REPLY_ROOM > context:
                self.send(400, {"error": {"message": "the request exceeds the available context size"}})
            elif (folder / "answers" / name).exists():
                self.complete((folder / "answers" / name).read_text("utf-8"))
            else:
                (folder / "requests" / name).write_text(prompt, "utf-8")
                missing.append(name)
                if "Reply with the summary alone" in prompt:  # the other summaries do not depend on this one
                    self.complete(STAND_IN)
                else:
                    self.send(404, {"error": {"message": STAND_IN}})

        def complete(self, text):
            self.send(200, {"choices": [{"message": {"content": text}, "finish_reason": "stop"}]})

        def send(self, status, body):
            self.send_response(status)
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *arguments):
            pass

    for part in ("requests", "answers"):
        (folder / part).mkdir(parents=True, exist_ok=True)
    server = HTTPServer(("127.0.0.1", 0), Handler)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}", missing


def episodes(corpora):
    """List, for each show, its episodes with the makers' own chapters."""
    named = defaultdict(set)
    for document in read_corpus(corpora / "chaptered-shows", "dev"):
        show, _, name = document.id.partition("/")
        named[show].add(name)
    return {show: [d for d in read_corpus(corpora / show, "dev") if d.id in names] for show, names in named.items()}


def print_row(name, shows, cuts_of):
    """Print the mean over the shows of Pk, F1 within 50 words and the count ratio."""
    rows = []
    for labelled in shows.values():
        counts = [
            tally(episode.boundaries, cuts_of(episode), episode.document(False).word_totals) for episode in labelled
        ]
        pooled = scores(np.sum(counts, axis=0))
        rows.append([pooled["pk"], pooled["f1_50"], pooled["count_ratio"]])
    print("| {} | {:.1f} | {:.1f} | {:.2f} |".format(name, *np.mean(rows, axis=0)))


def offline_chapters(model, episode):
    segmenter, document = segue.load(model), episode.document(False)
    gains = chapter_gains(document, segmenter.split(document)._evidence, segmenter._chapter_constants(document))
    return np.flatnonzero(gains > 0).tolist()


def report(shows, results):
    print("| chapters | Pk | F1 ±50 words | count ratio |\n|---|---|---|---|")
    for model in ("fast", "accurate"):
        print_row(f"`{model}`", shows, partial(offline_chapters, model))
    for size in ("coarse", "normal", "fine"):
        print_row(
            f"`llm`, {size}", shows, lambda episode, size=size: results[episode.id].recut(granularity=size).boundaries
        )
    near = defaultdict(list)
    for episode in (episode for labelled in shows.values() for episode in labelled):
        result = results[episode.id].recut(granularity="fine")
        words = result.document.word_totals
        for first, segment in zip(result.boundaries, result[1:], strict=True):
            near[segment.level].append(np.abs(words[episode.boundaries] - words[first]).min(initial=10**6) <= 50)
    print(
        "Cuts within 50 words of a maker's, by strength:",
        {level: f"{np.mean(near[level]):.2f}" for level in sorted(near)},
    )
    print("Episodes left to Segue's own model:", sum(not r.model.name.startswith("llm:") for r in results.values()))


def write_notes(titler, results, path):
    noted = []
    for name, result in results.items():
        try:
            result = titler.apply(result, "notes")
        except segue.ModelError as error:
            if STAND_IN not in str(error):
                raise
            continue
        chapters = [{"title": s.title, "summary": s.summary, "text": s.text} for s in result]
        noted.append({"id": name, "notes": result.format("notes"), "chapters": chapters})
    path.write_text(json.dumps(noted, indent=1), "utf-8")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--llm")
    parser.add_argument("--llm-model", default="replayed")
    parser.add_argument("--replay", type=Path)
    parser.add_argument("--context", type=int)
    parser.add_argument("--notes", type=Path)
    options = parser.parse_args()
    missing = []
    if options.replay:
        cache = tempfile.TemporaryDirectory()
        os.environ["XDG_CACHE_HOME"] = cache.name
        options.llm, missing = replay_server(options.replay, options.context)
    server = {"llm": options.llm, "llm_model": options.llm_model}
    segmenter, shows, results = segue.load("llm", **server), episodes(options.corpora), {}
    for episode in (episode for labelled in shows.values() for episode in labelled):
        try:
            results[episode.id] = segmenter.split(episode.document(False))
        except segue.ModelError as error:
            if STAND_IN not in str(error):
                raise
    if not missing:
        report(shows, results)
    if options.notes and not missing:
        noted = {e.id: results[e.id] for labelled in shows.values() for e in labelled[:NOTED_EPISODES]}
        write_notes(segue.Titler(**server), noted, options.notes)
    if missing:
        raise SystemExit(f"{len(missing)} requests in {options.replay / 'requests'} have no answer yet")


if __name__ == "__main__":
    main()
