"""Runs the hierarchical networks: one graph turns words into sentence vectors, and a second labels the sentences."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
from safetensors.numpy import load_file

from segue.evidence import Passage
from segue.models.downloads import HubFile, download
from segue.models.embeddings import MAX_CHARACTERS, Tokens
from segue.models.folder import ModelFolder
from segue.scoring.decoding import Decision
from segue.scoring.network.scorer import windows
from segue.support.arrays import Floats, Ints
from segue.text.characters import CJK
from segue.text.tokenizer import Tokenizer

VOCABULARY, WORDS, NETWORK = "vocabulary.json", "words.onnx", "network.onnx"
ENCODER, ENCODER_TOKENIZER = "encoder.onnx", "encoder_tokenizer.json"
ENCODER_WEIGHTS = "encoder_weights.json"  # if the encoder's graph lacks its weights, this says where they are
UNKNOWN = 1  # the id of a word outside the vocabulary; 0 is padding
MAX_WORDS, _MAX_TOKENS = 64, 128  # that the word network and the encoder read from a sentence
_WORD = re.compile(rf"[{CJK}]|[^\W{CJK}]+|\S")
_BATCH_SENTENCES, _BATCH_WINDOWS = 32, 64

Encode = Callable[[Sequence[str]], Floats]


def words_of(sentence: str) -> list[str]:
    """List a sentence's words and punctuation marks in lower case. Each Chinese or Japanese character is a word."""
    return _WORD.findall(sentence[:MAX_CHARACTERS].lower())[:MAX_WORDS]


def word_ids(sentences: Sequence[str], vocabulary: Mapping[str, int]) -> Tokens:
    """Give each sentence's word ids. An empty sentence counts as one unknown word."""
    return Tokens.from_rows([[vocabulary.get(w, UNKNOWN) for w in words_of(s)] or [UNKNOWN] for s in sentences])


def encoder_ids(sentences: Sequence[str], tokenizer: Tokenizer) -> Tokens:
    """Tokenize sentences for the encoder. A sentence that is truncated keeps its closing special token."""
    rows = tokenizer.framed([sentence.strip()[:MAX_CHARACTERS] for sentence in sentences])
    return Tokens.from_rows([[*row[:-1][: _MAX_TOKENS - 1], *row[-1:]] or [0] for row in rows])


def by_length(run: Callable[[Ints, Ints], Floats], tokens: Tokens, step: int = _BATCH_SENTENCES) -> Floats:
    """Compute a vector for each sentence, calling `run(padded ids, lengths)` on batches of similar length."""
    order = np.argsort(tokens.lengths, kind="stable")
    batches = (tokens.take(order[first : first + step]) for first in range(0, len(order), step))
    return np.concatenate([run(batch.padded(), batch.lengths) for batch in batches])[np.argsort(order)]


def in_windows(run: Callable[[Floats], Floats], vectors: Callable[[slice], Floats], size: int, window: int) -> Floats:
    """Run a recurrent network over a long document in overlapping windows, keeping the middle of each."""
    return np.concatenate([run(vectors(rows)[None])[0, kept] for rows, kept in windows(size, window)])


def averaged(run: Callable[[Floats], Floats], vectors: Floats, window: int) -> Floats:
    """Run the Transformer over windows that overlap by three quarters, and average its outputs for each sentence."""
    size, window = len(vectors), min(window, len(vectors))
    starts = np.unique(np.hstack([np.arange(0, size - window, max(1, window // 4)), size - window]))
    rows = starts[:, None] + np.arange(window)
    found = np.concatenate(
        [run(vectors[rows[first : first + _BATCH_WINDOWS]]) for first in range(0, len(rows), _BATCH_WINDOWS)]
    )
    seen = rows[:, :-1].ravel()  # a window cannot tell whether its last sentence ends a segment
    means: Floats = np.bincount(seen, found[:, :-1, 0].ravel(), size) / np.maximum(np.bincount(seen, minlength=size), 1)
    return means[:, None]


@dataclass(frozen=True)
class HierarchicalFeaturizer:
    """Runs the networks of a model folder over a passage, and gives their output for each sentence."""

    folder: ModelFolder
    window: int
    sliding: bool  # whether short windows are averaged
    device: str = "cpu"  # where the encoder runs
    encode: Encode | None = None  # stands in for the folder's encoder, where its vectors are already known

    def __reduce__(self) -> tuple[Any, ...]:
        return HierarchicalFeaturizer, (self.folder, self.window, self.sliding, self.device, self.encode)

    @cached_property
    def _parts(self) -> list[Encode]:
        """List the functions whose outputs make a sentence's vector: the word network, the frozen encoder, or both."""
        folder, parts = self.folder, list[Encode]()
        if WORDS in folder.hashes:
            vocabulary = {word: index for index, word in enumerate(folder.json(VOCABULARY), UNKNOWN + 1)}
            words = _runner(folder.session(WORDS))
            parts.append(lambda sentences: by_length(words, word_ids(sentences, vocabulary)))
        if self.encode is not None:
            parts.append(self.encode)
        elif ENCODER in folder.hashes:
            tokenizer = Tokenizer(folder.read(ENCODER_TOKENIZER).decode())
            weights = _downloaded_weights(folder) if ENCODER_WEIGHTS in folder.hashes else {}
            parts.append(encoder_of(folder.session(ENCODER, self.device, weights), tokenizer))
        return parts

    @cached_property
    def _network(self) -> Any:
        return self.folder.session(NETWORK)

    def __call__(self, passage: Passage) -> Floats:
        def vectors(rows: slice) -> Floats:
            return np.hstack([part(passage.sentences[rows]) for part in self._parts], dtype=np.float32)

        def run(rows: Floats) -> Floats:
            found: Floats = self._network.run(None, {"vectors": rows})[0]
            return found

        if self.sliding:
            return averaged(run, vectors(slice(None)), self.window)
        return in_windows(run, vectors, len(passage.sentences), self.window)


def _downloaded_weights(folder: ModelFolder) -> dict[str, Floats]:
    """Fetch the arrays that the encoder's graph lacks, under the graph's names for them."""
    record = folder.json(ENCODER_WEIGHTS)
    arrays = load_file(download(HubFile(**record["file"]), "use the model 'fast'"))
    return {name: arrays[published] for name, published in record["names"].items()}


def _runner(session: Any) -> Callable[[Ints, Ints], Floats]:
    return lambda ids, lengths: session.run(None, {"ids": ids, "lengths": lengths})[0]


def encoder_of(session: Any, tokenizer: Tokenizer) -> Encode:
    """Make a function from sentences to their vectors, from an exported encoder and its tokenizer."""
    return lambda sentences: by_length(_runner(session), encoder_ids(sentences, tokenizer), 8)


@dataclass(frozen=True)
class Threshold:
    """Cuts after each sentence whose probability of ending a segment is over τ."""

    threshold: float = 0.5

    GRID: ClassVar[Mapping[str, Sequence[float]]] = {"threshold": tuple(step / 20 for step in range(1, 20))}

    def decide(self, ends: Floats, count: int | None) -> Decision:
        opens = np.hstack([0, ends[:-1, 0]])
        return Decision(np.flatnonzero(opens > self.threshold), opens)
