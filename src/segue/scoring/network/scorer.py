"""A trained network, run by ONNX Runtime over overlapping windows."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import chain, islice
from typing import Any

import numpy as np

from segue.errors import warn
from segue.evidence import Evidence, ModelId, Passage
from segue.models.embeddings import ContextEncoder, StaticEmbeddings, Tokens
from segue.models.neural import CONVOLUTIONAL, NeuralFolder
from segue.scoring.methods import ModelRequest
from segue.scoring.network.decision import evidence_from
from segue.scoring.network.features import Inputs, Layout, Window, input_widths, network_inputs
from segue.support.arrays import Floats
from segue.support.batching import batched
from segue.support.files import shorten

_TOKENIZED_AT_ONCE, _SCORED_AT_ONCE = 4096, 1000  # sentences; the second keeps the arrays in the processor's cache
_UNREADABLE = 0.25  # the share of unknown tokens at which the user is warned


def windows(size: int, window: int) -> Iterator[tuple[slice, slice]]:
    """Yield each window's rows, and the part of it whose scores are kept: all but an eighth at each cut end."""
    margin, done = window // 8, 0
    while done < size:
        start = max(0, min(done - margin, size - window))
        end = min(size, start + window)
        kept_end = size if end == size else end - margin
        yield slice(start, end), slice(done - start, kept_end - start)
        done = kept_end


def logits(
    run: Callable[[Sequence[Window]], Floats], texts: Iterable[tuple[Tokens, Layout]], window: int
) -> list[Floats]:
    """Score each text's sentences. `run` gives a network's logits for some windows, laid end to end."""

    def all_windows() -> Iterator[tuple[Window, slice]]:
        for tokens, layout in texts:
            for rows, kept in windows(len(tokens), window):
                edges = (rows.start == 0, rows.stop == len(tokens))
                yield Window(tokens.span(rows.start, rows.stop), layout.take(rows), edges), kept

    parts: list[list[Floats]] = []
    for batch in batched(all_windows(), _SCORED_AT_ONCE, lambda pair: len(pair[0].tokens), _SCORED_AT_ONCE):
        found, first = run([one for one, _ in batch]), 0
        for one, kept in batch:
            if kept.start == 0:
                parts.append([])
            parts[-1].append(found[first + kept.start : first + kept.stop])
            first += len(one.tokens)
    return [np.concatenate(own, dtype=np.float64) for own in parts]


def run_windows(
    network: Callable[[Inputs], Floats], table: StaticEmbeddings, method: str, batch: Sequence[Window]
) -> Floats:
    """Compute the inputs that a network of this method reads, and run it: in torch in training, or else exported."""
    if method == CONVOLUTIONAL:
        return network(network_inputs(table, batch, precise=False))
    return np.concatenate([network(network_inputs(table, [one], precise=True)) for one in batch])


def load_neural(request: ModelRequest) -> "NeuralScorer":
    assert isinstance(request.folder, NeuralFolder)
    return NeuralScorer(request.folder, request.folder.open_encoder(request.device))


class NeuralScorer:
    def __init__(self, folder: NeuralFolder, encoder: ContextEncoder | None = None) -> None:
        """`encoder` runs the folder's encoder, if it names one; by default that is done on the processor."""
        self.folder = folder
        self._encoder = encoder or folder.open_encoder()

    def __reduce__(self) -> tuple[Any, ...]:
        return NeuralScorer, (replace(self.folder), self._encoder)  # the config alone, without what has been loaded

    @cached_property
    def id(self) -> ModelId:
        return self.folder.id

    @cached_property
    def _session(self) -> Any:
        opened = self.folder.network
        widths = {given.name: given.shape[-1] for given in opened.get_inputs()}
        if (widths.get("vectors"), widths.get("signals")) != input_widths(self.folder.table, self.folder.encoder):
            raise self.folder.damaged("its network does not match its table")
        if ("bounds" in widths) != (self.folder.method == CONVOLUTIONAL):
            raise self.folder.damaged("its network does not match its method")
        return opened

    def run_network(self, inputs: Inputs) -> Floats:
        """Give two logits for each row. A recurrent network takes one window at a time."""
        found: Floats = self._session.run(None, graph_inputs(inputs, self.folder.method))[0]
        return found.reshape(-1, 2)

    def _tokenized(self, passages: Sequence[Passage]) -> Iterator[tuple[Tokens, Layout]]:
        sentences = chain.from_iterable(passage.sentences for passage in passages)
        parts = []
        while some := list(islice(sentences, _TOKENIZED_AT_ONCE)):
            parts.append(self.folder.table.tokenize(some))
        tokens, first = Tokens.join(parts), 0
        has_unknown = (tokens.ids == self.folder.table.unknown).any()
        for passage in passages:
            own = tokens.span(first, first + len(passage.sentences))
            first += len(own)
            if has_unknown:
                self._check_script(passage, own)
            if self._encoder is not None:
                own = replace(own, context=self._encoder.embed(own))
            yield own, Layout.of(len(own), passage.paragraphs, passage.speakers)

    def logits(self, passages: Sequence[Passage]) -> list[Floats]:
        run = partial(run_windows, self.run_network, self.folder.table, self.folder.method)
        return logits(run, self._tokenized(passages), self.folder.window)

    def score(self, passages: Sequence[Passage]) -> list[Evidence]:
        evidence = []
        for found, passage in zip(self.logits(passages), passages, strict=True):
            if passage.odds is not None:
                found[:, 0] += np.log(passage.odds)
            evidence.append(evidence_from(found, passage.sentences, passage.words, self.folder.decision))
        return evidence

    def _check_script(self, passage: Passage, tokens: Tokens) -> None:
        unknown = tokens.ids == self.folder.table.unknown
        if unknown.sum() > _UNREADABLE * len(unknown):
            sample = passage.sentences[int(np.bincount(tokens.owners()[unknown]).argmax())].strip()
            if any(character.isalpha() and not character.isascii() for character in sample[:100]):
                warn(
                    f"the model {self.id.name} cannot read the script of {shorten(sample)}, so the cuts follow "
                    "only lengths and paragraphs; check them, or train a model for this language"
                )


def graph_inputs(inputs: Inputs, method: str) -> dict[str, Any]:
    """Arrange the inputs as the graph of this method takes them."""
    if method == CONVOLUTIONAL:
        return inputs._asdict()
    return {"vectors": inputs.vectors[None], "cues": inputs.cues[None], "signals": inputs.signals[None]}
