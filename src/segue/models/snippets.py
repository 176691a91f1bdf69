"""A snippet is the run of tokens that the fine-tuned encoder reads at once. Training and inference cut them here."""

from typing import NamedTuple

import numpy as np

from segue.models.embeddings import StaticEmbeddings, Tokens
from segue.support.arrays import Ints, running_total

SNIPPET_TOKENS = 254  # of the text; BERT's [CLS] and [SEP] tokens go around them
_FIRST_KEPT, _LAST_KEPT = 44, 12  # the tokens that are read from the two ends of a long sentence
UNKNOWN_ID, CLS_ID, SEP_ID, VOCABULARY = 100, 101, 102, 30522  # BERT's; the English table begins with its vocabulary
_ID_OF_THE = 1996


class Snippet(NamedTuple):
    """Consecutive tokens. The first and the last sentence may be cut short."""

    ids: Ints
    starts: Ints  # where each sentence starts and ends among the ids
    ends: Ints
    rows: Ints  # the index of each sentence in the text


def has_bert_vocabulary(table: StaticEmbeddings) -> bool:
    """Tell whether the table's token ids are those that the encoders read."""
    return table.tokenizer.vocabulary().get("the") == _ID_OF_THE


def bert_ids(ids: Ints) -> Ints:
    """Mark as unknown the tokens that the English table adds to BERT's vocabulary."""
    return np.where(ids < VOCABULARY, ids, UNKNOWN_ID)


def for_encoder(tokens: Tokens) -> Tokens:
    """Drop the middle of each long sentence, and give an empty one a token, so that every sentence has a start."""
    owners = tokens.owners()
    places = np.arange(len(tokens.ids)) - tokens.offsets[owners]
    kept = (places < _FIRST_KEPT) | (places >= tokens.lengths[owners] - _LAST_KEPT)
    ids = bert_ids(tokens.ids[kept])
    lengths = np.minimum(tokens.lengths, _FIRST_KEPT + _LAST_KEPT)
    return Tokens(np.insert(ids, running_total(lengths)[:-1][lengths == 0], UNKNOWN_ID), np.maximum(lengths, 1))


def snippet_at(tokens: Tokens, first: int, size: int = SNIPPET_TOKENS) -> Snippet:
    """Take the snippet that starts at this token of what `for_encoder` gave."""
    end = min(len(tokens.ids), first + size)
    rows = np.arange(tokens.offsets.searchsorted(first, "right") - 1, tokens.offsets.searchsorted(end))
    starts, ends = (np.clip(tokens.offsets[edge], first, end) - first + 1 for edge in (rows, rows + 1))
    ids = np.concatenate([[CLS_ID], tokens.ids[first:end], [SEP_ID]], dtype=np.int64)
    return Snippet(ids, starts, ends, rows)
