"""Other libraries' splitters, set up for the benchmarks.

The semantic ones embed with Segue's own static table for the language, so that all have the same vectors
at the same cost.
"""

from functools import cache, lru_cache

import numpy as np
from chonkie import Model2VecEmbeddings, SemanticChunker
from langchain_core.embeddings import Embeddings
from langchain_experimental.text_splitter import SemanticChunker as LangChainChunker
from model2vec import StaticModel
from nltk.tokenize import TextTilingTokenizer
from scipy.sparse import csr_array
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from tokenizers import Tokenizer

from segue.models.neural import fast_for


@cache
def _embeddings(english):
    table = fast_for("en" if english else "und").table
    vectors = table.token_vectors(np.arange(len(table.codes)))
    model = StaticModel(vectors, Tokenizer.from_str(table.tokenizer.definition), normalize=True)
    return Model2VecEmbeddings(model)


@cache
def semantic_chunker(chunk_size=2048, lang="en", **options):
    """chonkie's."""
    return SemanticChunker(_embeddings(lang == "en"), chunk_size=chunk_size, **options)


class _Static(Embeddings):
    def __init__(self, lang):
        self.table = fast_for(lang).table

    def embed_documents(self, texts):
        return self.table.sums(self.table.tokenize(texts))

    def embed_query(self, text):
        return self.embed_documents([text])[0]


class _LangChain(LangChainChunker):
    def _calculate_sentence_distances(self, sentences):
        """Kept, so that another threshold costs nothing."""
        if getattr(self, "_kept", [None])[0] != sentences:
            self._kept = sentences, super()._calculate_sentence_distances(sentences)
        return self._kept[1]


@cache
def _langchain(lang):
    return _LangChain(_Static(lang), sentence_split_regex="\n")


class _TextTiling(TextTilingTokenizer):
    def _block_comparison(self, tokseqs, token_table):
        """NLTK's own scores (`check_texttiling`), without its time of gaps × vocabulary."""
        uses = [(row, word, n) for word, entry in enumerate(token_table.values()) for row, n in entry.ts_occurences]
        rows, words, counts = zip(*uses, strict=True)
        matrix = csr_array((counts, (rows, words)), (len(tokseqs), len(token_table)))
        products, gaps, scores = (matrix @ matrix.T).toarray().astype(float), len(tokseqs) - 1, []
        for gap in range(gaps):
            size = gap + 1 if gap < self.k - 1 else gaps - gap if gap > gaps - self.k else self.k
            before, after = slice(gap - size + 1, gap + 1), slice(gap + 1, gap + size + 1)
            norm = np.sqrt(products[before, before].sum() * products[after, after].sum())
            scores.append(products[before, after].sum() / norm if norm else 0.0)
        return scores


_TILER = _TextTiling(stopwords=ENGLISH_STOP_WORDS, demo_mode=True)


def check_texttiling(text):
    theirs = TextTilingTokenizer(stopwords=ENGLISH_STOP_WORDS, demo_mode=True).tokenize(text)
    np.testing.assert_allclose(_TILER.tokenize(text)[0], theirs[0])


@lru_cache(maxsize=1)
def _tiled(text):
    try:
        return [np.array(values) for values in _TILER.tokenize(text)[2:]]
    except (ValueError, ZeroDivisionError):  # too short, or with no Latin letters
        return None


def _lines(sentences):
    return [" ".join(sentence.split()) or "." for sentence in sentences]


def _nearest(lines, joint, offsets):
    """The sentences that start nearest to these offsets into the joined lines."""
    starts = np.cumsum([0, *(len(line) + len(joint) for line in lines)])
    found = np.searchsorted((starts[1:] + starts[:-1]) / 2, offsets)
    return sorted(set(found.tolist()) - {0, len(lines)})


def by_texttiling(sentences, lang, deviations=-0.5):
    """Each sentence is a paragraph. NLTK keeps the valleys deeper than the mean less half a deviation."""
    lines = _lines(sentences)
    text = "\n\n".join(lines)
    if (tiled := _tiled(text)) is None:
        return []
    depths, marks = tiled
    marks = (marks * (depths > depths.mean() + deviations * depths.std())).tolist()
    return _nearest(lines, "\n\n", _TILER._normalize_boundaries(text, marks, _TILER._mark_paragraph_breaks(text)))


def by_chonkie(sentences, lang, threshold=0.8):
    lines = _lines(sentences)
    chunks = semantic_chunker(lang="en" if lang == "en" else "und", threshold=threshold).chunk("\n".join(lines))
    return _nearest(lines, "\n", [chunk.start_index for chunk in chunks])


def by_langchain(sentences, lang, percentile=95):
    lines, splitter = _lines(sentences), _langchain(lang)
    splitter.breakpoint_threshold_amount = percentile
    return _nearest(lines, " ", np.cumsum([len(chunk) + 1 for chunk in splitter.split_text("\n".join(lines))]))


# Each splitter, and the thresholds that it is tuned over.
SEGMENTERS = {
    "TextTiling": (by_texttiling, (-0.5, 0, 0.5, 1, 1.5, 2, 2.5, 3)),
    "chonkie": (by_chonkie, (0.8, 0.5, 0.3, 0.15, 0.07, 0.03, 0.01)),
    "LangChain": (by_langchain, (80, 85, 90, 93, 95, 97, 98, 99, 99.5)),
}
