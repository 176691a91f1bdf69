"""Recipes: everything that decides what a training run produces. docs/training.md explains each setting."""

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Source:
    """A corpus, by the name of its folder, and its share of the sentences that training sees."""

    name: str
    share: float
    language: str = "en"
    speech: bool = False
    strengths: bool = False  # its `levels` say how strong each change is: 1 major, 2 ordinary, 3 minor
    joined: float = 0.0  # the part of its share that goes to windows made of unrelated excerpts
    interviews: float = 0.0  # how much more often a document is drawn if its segments open with questions
    levels_like: str = ""  # another source, whose headings and levels teach us to guess the levels of this one
    most_sentences: int = 10**9  # a seeded sample of this size is taken from train, and a fifth as much from dev


@dataclass(frozen=True)
class TableRecipe:
    teacher: str = "sentence-transformers/all-MiniLM-L6-v2"  # or "fast" or "fast-multilingual", for that table
    width: int = 192
    tokens: int = 120_000  # a Unigram vocabulary is pruned to its commonest tokens, and its single characters


@dataclass(frozen=True)
class NetworkRecipe:
    hidden: int = 96
    cue_tokens: int = 8000  # this many of the commonest tokens get trained embeddings of their own
    attention: bool = True  # Xing et al.'s restricted self-attention (RSA)
    dropout: float = 0.15
    token_dropout: float = 0.1
    input_dropout: float = 0.15  # the chance that a window loses its cues, and the chance that it loses its vectors
    levels: float = 0.6  # the weight of the second output: is this boundary a top-level one?
    nearby: float = 0.1  # the weight of a side task: is there a boundary close by?
    minor: float = 0.4  # the weight of another: is there a minor change of topic here?
    paragraphs: float = 0.3  # the weight of another: where are the paragraph starts that are not shown?
    layers: int = 7  # convolutions over the sentences
    cue_width: int = 24  # the width of the trained token embeddings
    phrases: int = 48  # filters over runs of three tokens


@dataclass(frozen=True)
class FineTuning:
    """If `base` is set, the run trains an encoder for the model that it starts from."""

    base: str = ""  # the Hugging Face name, or the folder, of a pretrained MiniLM
    frozen_layers: int = 2  # the lowest layers, which keep their pretrained weights
    titles: float = 0.25  # the weight of a side task: what is the title of this sentence's segment about?
    with_network: bool = False  # that model has an encoder already, which is trained together with its network
    rate_factor: float = 0.25  # if so, the encoder's learning rate as a share of the network's
    # Only an encoder that is trained alone reads these two.
    passages: int = 16  # the snippets in a batch
    short: float = 0.8  # the share of the steps, at the start, whose snippets are half as long and so cost half


@dataclass(frozen=True)
class Augmentation:
    """The chance of each change to a training window."""

    layout: float = 0.3  # its paragraphs and speakers are shown
    no_punctuation: float = 0.1  # its sentences stay, and their punctuation goes
    run_on: float = 0.15  # speech loses its punctuation, and is split again as a user's would be
    repeated: float = 0.005  # a short document is told several times over, so that topics come back
    thinned: float = 0.15  # speech loses some of its sentences


NO_AUGMENTATION = Augmentation(layout=0, no_punctuation=0, run_on=0, repeated=0, thinned=0)


@dataclass(frozen=True)
class Schedule:
    steps: int = 10_000
    most_epochs: int = 100  # on little data, fewer steps are taken
    batch: int = 2000  # sentences
    rate: float = 0.004
    weight_decay: float = 0.05
    check_every: int = 500
    average: float = 0.0  # if set, the weights are a moving average that reaches back over this share of the steps
    keep_start: float = 0.0  # at the end, the network's weights go this share of the way back to where they started


@dataclass(frozen=True)
class Recipe:
    """The settings of a model like `fast`."""

    name: str
    method: Literal["convolutional"] = "convolutional"
    seed: int = 0
    window: int = 512
    start: str = ""  # the model to start from, unless another is given
    after: str = ""  # or another recipe to run first, and to start from
    transfer: str = ""  # or a model with another table, whose weights are carried over to this one's
    teachers: tuple[str, ...] = ()  # models with the same table, whose mean probabilities are soft targets
    soft_targets: float = 0.5  # their weight, against that of the true labels
    sources: tuple[Source, ...] = ()
    dev_sources: tuple[Source, ...] = ()  # the corpora whose dev splits choose the weights; by default, the sources
    table: TableRecipe = field(default_factory=TableRecipe)
    network: NetworkRecipe = field(default_factory=NetworkRecipe)
    fine_tuning: FineTuning = field(default_factory=FineTuning)
    augmentation: Augmentation = field(default_factory=Augmentation)
    schedule: Schedule = field(default_factory=Schedule)


@dataclass(frozen=True, kw_only=True)
class SystemRecipe:
    """The settings that every other method has. Such a method is trained on one corpus."""

    name: str
    method: str
    seed: int = 0
    measure: Literal["pk", "f1_50"] = "pk"  # the decoder's constants are tuned for this
    most_sentences: int = 10**9  # a random sample of this size is taken from train


@dataclass(frozen=True, kw_only=True)
class TuningRecipe(SystemRecipe):
    """A method that has only constants to tune."""

    embedding: Literal["words", "static"] = "words"
    word_vectors: str = ""  # a file, whose vectors GraphSeg compares in place of those of `fast`


@dataclass(frozen=True, kw_only=True)
class HierarchyRecipe(SystemRecipe):
    """The defaults are Xing et al.'s full model."""

    words: Literal["attention", "max", "mean", "transformer", "none"] = "attention"
    word_vectors: str = ""  # a file, whose vectors stay frozen; without one they are learnt
    components: int = 0  # how many principal components of those vectors are kept; 0 keeps the vectors as they are
    width: int = 300  # the width of learnt word vectors
    vocabulary: int = 50_000
    least_uses: int = 1  # a training word that is not among the file's commonest needs so many uses to keep its vector
    encoder: str = "bert"  # a Hugging Face name or folder; "bert" and "minilm" go by the corpus's language
    skipped_layers: int = 0  # how many of the encoder's last layers are left out
    download_encoder: bool = False  # the folder names the encoder's weights on Hugging Face, and does not hold them
    hidden: int = 256
    layers: int = 2
    coherence: bool = True  # AUX
    attention: bool = True  # RSA
    classes: int = 30  # the number of Sector's topic classes
    window: int = 1000  # sentences read at once
    dropout: float = 0.2
    word_dropout: float = 0.1
    epochs: int = 10
    most_steps: int = 10**9
    checks: int = 10  # evenly spaced checks on dev; the best one's weights are kept
    batch: int = 8  # documents
    rate: float = 0.001
    falling_rate: bool = False  # the rate warms up and then falls to nothing, where the paper's is constant
    eight_bits: bool = False  # the folder holds the trained weights rounded to 8 bits


@dataclass(frozen=True, kw_only=True)
class TopicRecipe(SystemRecipe):
    """The defaults are those of Yu et al.'s SLSTM."""

    measure: Literal["pk", "f1_50"] = "f1_50"
    sources: tuple[Source, ...] = ()  # corpora whose segments are joined into streams, in place of one corpus
    dev_sources: tuple[Source, ...] = ()  # corpora of real streams, whose dev splits are held out in place of those
    topics: int = 150
    vocabulary: int = 50_000
    width: int = 200  # the width of the projection
    cells: int = 512
    openings: bool = False  # SLSTM also learns which sentences open a story; not in the paper
    dropout: float = 0.5
    word_dropout: float = 0.3
    epochs: int = 8  # for PLSA, rounds of EM
    most_steps: int = 10**9
    batch: int = 3000  # words
    rate: float = 0.03
    decay: float = 0.999  # the rate is multiplied by this at each step
    l2: float = 3e-6
    loss_scale: int = 8  # the rate is for a loss summed over so many examples, and ours is a mean
    eight_bits: bool = False  # the folder holds the network's weights rounded to 8 bits
