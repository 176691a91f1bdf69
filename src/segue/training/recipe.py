"""A recipe: everything that decides what a training run produces."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Source:
    """A corpus, by the name of its folder, and its share of the sentences seen."""

    name: str
    share: float
    language: str = "en"
    speech: bool = False
    joined: float = 0.0  # the part of its share that goes to windows made of unrelated passages
    interviews: float = 0.0  # how much more often a document is drawn if its segments open with questions
    levels_like: str = ""  # another source, whose headings and levels teach us to guess the levels of this one
    most_sentences: int = 10**9  # of train; a seeded sample of documents is taken, and a fifth as much of dev


@dataclass(frozen=True)
class TableRecipe:
    teacher: str = "sentence-transformers/all-MiniLM-L6-v2"  # or "fast", for that model's own table
    width: int = 192
    tokens: int = 120_000  # a Unigram vocabulary is pruned to its commonest tokens, and its single characters


@dataclass(frozen=True)
class NetworkRecipe:
    hidden: int = 96
    cue_tokens: int = 8000  # the commonest tokens get trained embeddings; the others share one
    cue_likeness: float = 1.0  # unless their vector has a greater cosine than this with a common token's
    coherence: bool = True  # Xing et al.'s AUX
    attention: bool = True  # their RSA
    dropout: float = 0.15
    token_dropout: float = 0.1
    input_dropout: float = 0.15  # windows that lose their cues, and windows that lose their vectors
    levels: float = 0.6  # weight of the second output: is this boundary a top-level one?
    nearby: float = 0.1  # weight of a side task: is there a boundary close by?
    paragraphs: float = 0.3  # and of another: where are the paragraph starts that are not shown?
    topics: float = 0.0  # and of Yu et al.'s: which cluster of training segments does this sentence's belong to?


@dataclass(frozen=True)
class Augmentation:
    """Chances, for each training window."""

    layout: float = 0.3  # paragraphs and speakers are shown
    no_punctuation: float = 0.1  # the sentences stay, their punctuation goes
    run_on: float = 0.15  # speech loses its punctuation and is split again as a user's would be
    repeated: float = 0.005  # a short document is told several times over, so that topics come back
    thinned: float = 0.15  # speech loses some of its sentences


@dataclass(frozen=True)
class Schedule:
    steps: int = 10_000
    most_epochs: int = 100  # on little data, fewer steps are taken
    batch: int = 2000  # sentences
    rate: float = 0.004
    weight_decay: float = 0.05
    check_every: int = 500


@dataclass(frozen=True)
class Recipe:
    name: str
    seed: int = 0
    window: int = 512
    start: str = ""  # the model to start from, unless another is given
    after: str = ""  # or another recipe to run first, and to start from
    encoder: str = ""  # a frozen encoder whose sentence vectors are added to the inputs
    sources: tuple[Source, ...] = ()
    table: TableRecipe = field(default_factory=TableRecipe)
    network: NetworkRecipe = field(default_factory=NetworkRecipe)
    augmentation: Augmentation = field(default_factory=Augmentation)
    schedule: Schedule = field(default_factory=Schedule)


@dataclass(frozen=True, kw_only=True)
class _OnOneCorpus:
    name: str
    seed: int = 0
    measure: Literal["pk", "f1_50"] = "pk"  # that the decoder's constants are tuned for
    most_sentences: int = 10**9  # of train; its documents are drawn at random


@dataclass(frozen=True, kw_only=True)
class TuningRecipe(_OnOneCorpus):
    """A method that has only constants to tune."""

    method: Literal["texttiling", "dp", "bayesseg", "graphseg", "ddcrp", "random"]
    embedding: Literal["words", "static"] = "words"


@dataclass(frozen=True, kw_only=True)
class HierarchyRecipe(_OnOneCorpus):
    """The defaults are Xing et al.'s full model."""

    method: Literal["labeller", "transformer", "sector"]
    words: Literal["attention", "max", "mean", "transformer", "none"] = "attention"
    word_vectors: str = ""  # a file, whose vectors stay frozen; without one they are learnt
    width: int = 300  # of learnt vectors
    vocabulary: int = 50_000
    encoder: str = "bert"  # a Hugging Face name or folder; "bert" and "minilm" go by the corpus's language
    hidden: int = 256
    layers: int = 2
    coherence: bool = True  # AUX
    attention: bool = True  # RSA
    classes: int = 30  # Sector's
    window: int = 1000  # sentences read at once
    dropout: float = 0.2
    word_dropout: float = 0.1
    epochs: int = 10
    most_steps: int = 10**9
    checks: int = 10  # on dev, evenly spaced; the best one's weights are kept
    batch: int = 8  # documents
    rate: float = 0.001


@dataclass(frozen=True, kw_only=True)
class TopicRecipe(_OnOneCorpus):
    """The defaults are those of Yu et al.'s SLSTM."""

    method: Literal["slstm", "wlstm", "dnn", "unigram", "plsa"]
    measure: Literal["pk", "f1_50"] = "f1_50"
    topics: int = 150
    vocabulary: int = 50_000
    width: int = 200  # of the projection
    cells: int = 512
    openings: bool = False  # SLSTM also learns which sentences open a story; not in the paper
    dropout: float = 0.5
    word_dropout: float = 0.3
    epochs: int = 8  # for PLSA, rounds of EM
    most_steps: int = 10**9
    batch: int = 3000  # words
    rate: float = 0.03
    decay: float = 0.999  # of the rate, at each step
    l2: float = 3e-6
    loss_scale: int = 8  # the rate is for a loss summed over so many examples, and ours is a mean


SystemRecipe = TuningRecipe | HierarchyRecipe | TopicRecipe
