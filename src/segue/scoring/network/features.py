"""The inputs of the bundled networks. Training and inference both compute them here.

Many windows of sentences are laid end to end and handled together, but no value depends on another window. Row i
describes sentence i and the gap just before it.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from segue.models import frozen_encoder, own_encoder
from segue.models.embeddings import StaticEmbeddings, Tokens
from segue.scoring.network.cohesion import WindowRows, repetitions, similarities
from segue.support.arrays import Bools, Floats, Ints, running_total

CUES_FIRST, CUES_LAST = 28, 4  # the tokens that are kept from the start and from the end of a sentence
PADDING = 0  # the id that fills a short sentence's cues
SIGNALS = 75
_CONTEXT_SIMILARITIES = 38  # the further signals that compare an encoder's vectors

_PARAGRAPH_RATE_LIMIT = 0.95  # a break after nearly every sentence is a way of saving the file, not a paragraph


@dataclass(frozen=True)
class Layout:
    """For each sentence, whether it opens a paragraph or turn, and its speaker's number (0 if unknown)."""

    opens: Bools
    speakers: Ints

    @staticmethod
    def of(size: int, paragraphs: Sequence[int] | Ints = (), speakers: Sequence[str | None] | None = None) -> "Layout":
        opens, numbers = np.zeros(size, bool), np.zeros(size, np.int64)
        opens[np.asarray(paragraphs, np.int64)] = True
        if speakers:
            known: dict[str | None, int] = {None: 0, "": 0}
            numbers[:] = [known.setdefault(speaker, len(known)) for speaker in speakers]
        return Layout(opens, numbers)

    def take(self, sentences: Ints | slice) -> "Layout":
        return Layout(self.opens[sentences], self.speakers[sentences])


class Window(NamedTuple):
    """Consecutive sentences that a network reads at once."""

    tokens: Tokens
    layout: Layout
    edges: tuple[bool, bool]  # whether it holds the start, and the end, of its document


class Inputs(NamedTuple):
    """A row for each sentence. The fields have the names of the ONNX graphs' inputs."""

    vectors: Floats  # the sentence's static embedding, followed by an encoder's if the model has one
    cues: Ints  # its first and last token ids
    signals: Floats  # SIGNALS values, followed by those of an encoder if the model has one
    bounds: Ints  # the first and the last row of its window


def input_widths(table: StaticEmbeddings, encoder_name: str | None) -> tuple[int, int]:
    """Count the columns of `vectors` and of `signals`, for a model whose config names this encoder."""
    width = table.codes.shape[1]
    if not encoder_name:
        return width, SIGNALS
    if encoder_name == frozen_encoder.NAME:
        return width + frozen_encoder.WIDTH, SIGNALS + _CONTEXT_SIMILARITIES
    further_signals = own_encoder.FEATURES + len(own_encoder.TASKS)
    return width + own_encoder.TOPIC_WIDTH, SIGNALS + _CONTEXT_SIMILARITIES + further_signals


def network_inputs(table: StaticEmbeddings, windows: Sequence[Window], precise: bool) -> Inputs:
    """Compute the inputs for some windows.

    The recurrent networks were trained on `precise` inputs. The convolutional ones read quicker approximations:
    rounded token vectors, and similarities in 32-bit floats.
    """
    tokens = Tokens.join([window.tokens for window in windows])
    rows = WindowRows.of(np.array([len(window.tokens) for window in windows]))
    sums = table.sums(tokens) if precise else table.rounded_sums(tokens)
    squares = np.einsum("ij,ij->i", sums, sums)
    norms = np.sqrt(squares)
    # A sentence such as "Yeah." says little about the topic, so its vector stays short.
    damping = np.sqrt(norms**2 + 1.0)
    precision = np.float64 if precise else np.float32
    document_edges = np.zeros((2, len(tokens)), np.float32)
    document_edges[0, rows.edges[:-1]] = [window.edges[0] for window in windows]
    document_edges[1, rows.edges[1:] - 1] = [window.edges[1] for window in windows]
    signals = [
        similarities(sums / damping[:, None], rows, precision),
        repetitions(tokens, table.weights, rows),
        _layout_signals([window.layout for window in windows], tokens.lengths, rows),
        np.log1p(tokens.lengths) - 3.0,
        np.log1p(norms) - 1.0,
        document_edges,
    ]
    vectors = sums / np.sqrt(squares + 1e-12)[:, None]
    if tokens.context is not None:
        meanings, further_signals = _context_parts(tokens.context)
        vectors = np.hstack([vectors, meanings])
        signals += [similarities(meanings * (norms / damping)[:, None], rows, precision), further_signals.T]
    columns = np.ascontiguousarray(np.vstack(signals, dtype=np.float32).T)
    return Inputs(vectors, _cues(tokens), columns, np.column_stack([rows.first, rows.end - 1]))


def _context_parts(context: Floats) -> tuple[Floats, Floats]:
    """Part an encoder's output into vectors of meaning and further signals. The frozen encoder gives only the first."""
    if context.shape[1] == frozen_encoder.WIDTH:
        return context, context[:, :0]
    meanings, features, logits = own_encoder.parts(context)
    return meanings, np.hstack([features, logits / 2 + 1])


def _cues(tokens: Tokens) -> Ints:
    """Take each sentence's first and last token ids, with padding where it is too short."""
    padded = np.concatenate([np.zeros(CUES_LAST, np.int32), tokens.ids, np.zeros(CUES_FIRST, np.int32)], dtype=np.int32)
    runs = np.lib.stride_tricks.sliding_window_view(padded, CUES_FIRST)
    lengths = tokens.lengths[:, None].astype(np.int32)
    cues = np.empty((len(tokens), CUES_FIRST + CUES_LAST), np.int64)
    cues[:, :CUES_FIRST] = runs[tokens.offsets[:-1] + CUES_LAST] * (np.arange(CUES_FIRST, dtype=np.int32) < lengths)
    cues[:, CUES_FIRST:] = runs[tokens.offsets[1:], :CUES_LAST] * (np.arange(CUES_LAST, 0, -1) <= lengths)
    return cues


def _layout_signals(layouts: Sequence[Layout], lengths: Ints, rows: WindowRows) -> Floats:
    """Describe paragraph starts and sizes, and changes of speaker. All are zero for a window with no layout."""
    signals, firsts = np.zeros((8, len(lengths)), np.float32), rows.edges[:-1]
    opens = np.concatenate([layout.opens for layout in layouts])
    speakers = np.concatenate([layout.speakers for layout in layouts])
    opens[firsts] = False
    breaks, most_speakers = np.bincount(rows.window, opens), np.maximum.reduceat(speakers, firsts)
    has_paragraphs = (breaks > 0) & ((most_speakers > 0) | (breaks < _PARAGRAPH_RATE_LIMIT * (rows.sizes - 1)))
    if has_paragraphs.any():
        paragraph = np.cumsum(opens) + rows.window
        sizes = np.log1p(np.bincount(paragraph, lengths)) / 2 - 2
        signals[0] = 1
        signals[1] = 2 * opens
        signals[2] = sizes[paragraph]
        signals[3] = opens * sizes[paragraph - 1]
        signals[4] = opens * np.log(np.maximum(breaks, 1) / rows.sizes)[rows.window] / 2
        signals[:5] *= has_paragraphs[rows.window]
    if most_speakers.any():
        first_speaker = running_total(most_speakers + 1)[:-1]  # so that each window's speakers have their own numbers
        speaker = speakers + first_speaker[rows.window]
        spoken = np.bincount(speaker, lengths)
        signals[5] = 1
        signals[6, 1:] = 2 * (np.diff(speakers) != 0)
        signals[6, firsts] = 0
        signals[7] = 2 * spoken[speaker] / (np.maximum.reduceat(spoken, first_speaker)[rows.window] + 1) - 1
        signals[5:] *= (most_speakers > 0)[rows.window]
    return signals
