"""A trained network, run by ONNX Runtime over overlapping windows."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from segue.arrays import Floats
from segue.evidence import Evidence, ModelId, Passage
from segue.files import shorten
from segue.methods.features import SIGNALS, Inputs, Layout, window_inputs
from segue.methods.pace import paced
from segue.methods.peaks import evidence_from
from segue.methods.table import Table, Tokens
from segue.models.folder import ModelFolder

_TOKENIZE_AT_ONCE = 4096  # sentences


def windows(size: int, window: int) -> Iterator[tuple[slice, slice]]:
    """Each window, and the part of it whose scores are kept: all but an eighth at a cut end."""
    margin, done = window // 8, 0
    while done < size:
        start = max(0, min(done - margin, size - window))
        end = min(size, start + window)
        kept_end = size if end == size else end - margin
        yield slice(start, end), slice(done - start, kept_end - start)
        done = kept_end


def logits(run: Callable[[Inputs], Floats], table: Table, tokens: Tokens, layout: Layout, window: int) -> Floats:
    """`run` is the network: in torch while it trains, and exported after."""
    parts = []
    for rows, kept in windows(len(tokens), window):
        edges = (rows.start == 0, rows.stop == len(tokens))
        parts.append(run(window_inputs(table, tokens.span(rows.start, rows.stop), layout.take(rows), edges))[kept])
    return np.concatenate(parts).astype(np.float64)


def probabilities_of(logits: Floats) -> Floats:
    probabilities: Floats = 0.5 + 0.5 * np.tanh(logits / 2)
    return probabilities


class Neural:
    def __init__(self, folder: ModelFolder) -> None:
        self._folder = folder

    def __reduce__(self) -> tuple[Any, ...]:
        return Neural, (replace(self._folder),)  # the config alone, without what has been loaded

    @cached_property
    def id(self) -> ModelId:
        return self._folder.id

    @cached_property
    def _session(self) -> Any:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read at import; the API's switch can come too late
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # in case the host program imported it first
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.log_severity_level = 4
        graph = self._folder.network()
        try:
            session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        except Exception as error:  # onnxruntime's errors share no base class
            raise self._folder.damaged(f"its network is not valid: {shorten(str(error))}") from None
        widths = {given.name: given.shape[-1] for given in session.get_inputs()}
        if (widths.get("vectors"), widths.get("signals")) != (self._folder.table.codes.shape[1], SIGNALS):
            raise self._folder.damaged("its network does not match its table")
        return session

    def _run(self, inputs: Inputs) -> Floats:
        # One window a call, so that no result depends on what else is being scored.
        found: Floats = self._session.run(None, {name: rows[None] for name, rows in inputs._asdict().items()})[0]
        return found.reshape(-1)

    def score(self, passages: Sequence[Passage]) -> list[Evidence]:
        table = self._folder.table
        sentences = [sentence for passage in passages for sentence in passage.sentences]
        steps = range(0, len(sentences), _TOKENIZE_AT_ONCE)
        tokens = Tokens.join([table.tokenize(sentences[step : step + _TOKENIZE_AT_ONCE]) for step in steps])
        evidence, done = [], 0
        for passage in passages:
            size = len(passage.sentences)
            layout = Layout.of(size, passage.paragraphs, passage.speakers)
            found = logits(self._run, table, tokens.span(done, done + size), layout, self._folder.window)
            if passage.odds is not None:
                found += np.log(passage.odds)
            evidence.append(evidence_from(paced(probabilities_of(found), passage.sentences, passage.words)))
            done += size
        return evidence
