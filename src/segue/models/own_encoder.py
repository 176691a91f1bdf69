"""The fine-tuned encoder of `accurate`, which reads a text in overlapping snippets and describes each sentence."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from segue.models.embeddings import Tokens
from segue.models.folder import ModelFolder, model_id
from segue.models.snippets import SNIPPET_TOKENS, for_encoder, snippet_at
from segue.support.arrays import Floats, Ints
from segue.support.cores import usable_cores

GRAPH = "encoder.onnx"
# A sentence's description has three parts: a unit vector for its topic, features, and a logit for each task.
TOPIC_WIDTH, FEATURES = 192, 96
# The last two tasks ask whether a boundary lies in the few sentences before, and in the few after.
TASKS = ("boundary", "top", "paragraph", "after_boundary", "before_boundary")
WIDTH = TOPIC_WIDTH + FEATURES + len(TASKS)
_STRIDE = 190  # tokens from the start of one snippet to that of the next
_QUEUED = 256  # snippets that are handed to the threads at once


def parts(descriptions: Floats) -> tuple[Floats, Floats, Floats]:
    """Give the topic vectors, the features and the logits of some sentences."""
    topics, features, logits = np.split(descriptions, [TOPIC_WIDTH, TOPIC_WIDTH + FEATURES], axis=1)
    return topics, features, logits


class OwnEncoder:
    """Runs the encoder in a model folder on the English table's token ids."""

    def __init__(self, folder: ModelFolder, device: str = "cpu") -> None:
        self._folder, self._device = folder, device
        self.name = f"encoder-{model_id(GRAPH, folder.hashes[GRAPH]).hash}-{device}"

    def __reduce__(self) -> tuple[Any, ...]:
        return OwnEncoder, (replace(self._folder), self._device)  # without what has been loaded

    @cached_property
    def _session(self) -> Any:
        opened = self._folder.session(GRAPH, self._device)
        if {given.name for given in opened.get_inputs()} != {"ids", "starts", "ends"}:
            raise self._folder.damaged(f"{GRAPH} is not an encoder of snippets")
        return opened

    def embed(self, tokens: Tokens) -> Floats:
        """Describe each sentence. The snippets that hold it count more the further its start lies from their ends."""
        read = for_encoder(tokens)
        totals, weights = np.zeros((len(read), WIDTH), np.float32), np.zeros((len(read), 1), np.float32)
        last, session = max(0, len(read.ids) - SNIPPET_TOKENS), self._session
        firsts = [*range(0, last, _STRIDE), last]

        def describe(first: int) -> tuple[Ints, Floats, Floats]:
            # The quantised graph scales its numbers by all of its input, so it gets one snippet at a time.
            ids, starts, ends, rows = snippet_at(read, first)
            weight = np.minimum(starts, len(ids) - starts)[:, None].astype(np.float32)
            return rows, weight, session.run(None, {"ids": ids, "starts": starts, "ends": ends})[0]

        # Each snippet runs on one thread, and they are added up in order, so any number of cores gives one result.
        threads = min(usable_cores(), len(firsts)) if self._device == "cpu" else 1
        with ThreadPoolExecutor(threads) as pool:
            for start in range(0, len(firsts), _QUEUED):
                for rows, weight, found in pool.map(describe, firsts[start : start + _QUEUED]):
                    totals[rows] += weight * found
                    weights[rows] += weight
        return totals / weights
