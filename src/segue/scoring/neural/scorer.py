"""A trained network, run by ONNX Runtime over overlapping windows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np

from segue.errors import warn
from segue.evidence import Evidence, ModelId, Passage
from segue.models.embeddings import StaticEmbeddings, Tokens
from segue.models.encoder import WIDTH, Encoder
from segue.models.neural import NETWORK, NeuralFolder
from segue.scoring.neural.decision import evidence_from
from segue.scoring.neural.features import CONTEXT_SIGNALS, SIGNALS, Inputs, Layout, window_inputs
from segue.support.arrays import Floats
from segue.support.batching import batched
from segue.support.files import shorten

_AT_ONCE = 2048  # sentences
_UNREADABLE = 0.25  # the share of unknown tokens at which the user is warned


def windows(size: int, window: int) -> Iterator[tuple[slice, slice]]:
    """Each window, and the part of it whose scores are kept: all but an eighth at a cut end."""
    margin, done = window // 8, 0
    while done < size:
        start = max(0, min(done - margin, size - window))
        end = min(size, start + window)
        kept_end = size if end == size else end - margin
        yield slice(start, end), slice(done - start, kept_end - start)
        done = kept_end


def logits(
    run: Callable[[Inputs], Floats], table: StaticEmbeddings, texts: Iterable[tuple[Tokens, Layout]], window: int
) -> list[Floats]:
    """For each text. `run` is the network: in torch while it trains, and exported after."""

    def prepared() -> Iterator[tuple[Inputs, slice]]:
        for tokens, layout in texts:
            for rows, kept in windows(len(tokens), window):
                edges = (rows.start == 0, rows.stop == len(tokens))
                yield window_inputs(table, tokens.span(rows.start, rows.stop), layout.take(rows), edges), kept

    parts: list[list[Floats]] = []
    # The features of many windows and then their runs, so that the weights stay in the processor's cache.
    for some in batched(prepared(), _AT_ONCE, lambda pair: len(pair[0].vectors), _AT_ONCE):
        for inputs, kept in some:
            parts += [] if kept.start else [[]]
            parts[-1].append(run(inputs)[kept])
    return [np.concatenate(own).astype(np.float64) for own in parts]


class NeuralScorer:
    def __init__(self, folder: NeuralFolder, encoder: Encoder | None = None) -> None:
        """`encoder` runs the folder's encoder, if it names one; by default on the processor."""
        self._folder = folder
        self._encoder = (encoder or Encoder()) if folder.encoder else None

    def __reduce__(self) -> tuple[Any, ...]:
        return NeuralScorer, (replace(self._folder), self._encoder)  # the config alone, without what has been loaded

    @cached_property
    def id(self) -> ModelId:
        return self._folder.id

    @cached_property
    def _session(self) -> Any:
        opened, more = self._folder.session(NETWORK), self._encoder is not None
        widths = {given.name: given.shape[-1] for given in opened.get_inputs()}
        wanted = self._folder.table.codes.shape[1] + more * WIDTH, SIGNALS + more * CONTEXT_SIGNALS
        if (widths.get("vectors"), widths.get("signals")) != wanted:
            raise self._folder.damaged("its network does not match its table")
        return opened

    def _run(self, inputs: Inputs) -> Floats:
        # One window a call, so that no result depends on what else is being scored.
        found: Floats = self._session.run(None, {name: rows[None] for name, rows in inputs._asdict().items()})[0][0]
        return found

    def _read(self, passages: Sequence[Passage]) -> Iterator[tuple[Tokens, Layout]]:
        sentences = chain.from_iterable(passage.sentences for passage in passages)
        steps = batched(sentences, _AT_ONCE, lambda _: 1, _AT_ONCE)
        tokens, done = Tokens.join([self._folder.table.tokenize(some) for some in steps]), 0
        for passage in passages:
            own = tokens.span(done, done := done + len(passage.sentences))
            self._check_script(passage, own)
            if self._encoder is not None:
                own = replace(own, context=self._encoder.embed(own))
            yield own, Layout.of(len(own), passage.paragraphs, passage.speakers)

    def score(self, passages: Sequence[Passage]) -> list[Evidence]:
        scored, evidence = logits(self._run, self._folder.table, self._read(passages), self._folder.window), []
        for found, passage in zip(scored, passages, strict=True):
            if passage.odds is not None:
                found[:, 0] += np.log(passage.odds)
            evidence.append(evidence_from(found, passage.sentences, passage.words))
        return evidence

    def _check_script(self, passage: Passage, tokens: Tokens) -> None:
        unknown = tokens.ids == self._folder.table.unknown
        if unknown.sum() > _UNREADABLE * len(unknown):
            sample = passage.sentences[int(np.bincount(tokens.owners()[unknown]).argmax())].strip()
            if any(character.isalpha() and not character.isascii() for character in sample[:100]):
                warn(
                    f"the model {self.id.name} cannot read the script of {shorten(sample)}, so the cuts follow "
                    "only lengths and paragraphs; check them, or train a model for this language"
                )
