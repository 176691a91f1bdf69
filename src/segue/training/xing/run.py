"""Trains a network that reads words and then sentences, and gives the files of its folder."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import torch
from sklearn.decomposition import PCA
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from segue.evaluation.labelled import LabelledDocument
from segue.scoring.loaders import SETTINGS, constants
from segue.scoring.xing import network as hierarchical
from segue.scoring.xing.network import UNKNOWN, Threshold, averaged, in_windows, word_ids, words_of
from segue.scoring.xing.sector import Deviation
from segue.support.arrays import Floats
from segue.training.compact import in_eight_bits
from segue.training.export import export, export_sentences
from segue.training.loop import Plan, epochs, fit, warm_up_and_fall
from segue.training.network.examples import marks
from segue.training.recipe import HierarchyRecipe
from segue.training.tuning import Dev
from segue.training.xing.frozen import FrozenEncoder
from segue.training.xing.headings import Headings
from segue.training.xing.heads import HEADS, Labels
from segue.training.xing.vectors import read_vectors
from segue.training.xing.words import WordEncoder

_MAX_SENTENCES = 1000  # a longer document is trained on in parts
_CPU_BATCH = 96  # a CPU reads this many sentences of similar length at once, which needs little padding


class Standardised(nn.Module):
    """Wraps the head, and first brings the frozen encoder's vectors to the scale of the word network's."""

    mean: Tensor
    scale: Tensor

    def __init__(self, words: int, frozen: Tensor, recipe: HierarchyRecipe) -> None:
        super().__init__()
        self.head = HEADS[recipe.method](words + frozen.shape[1], recipe)
        mean = frozen.mean(dim=0)
        spread = (frozen - mean).square().mean(dim=0).sqrt()
        self.register_buffer("mean", torch.cat([torch.zeros(words), mean]))
        self.register_buffer("scale", torch.cat([torch.ones(words), 0.5 / (spread + 1e-3)]))

    def forward(self, vectors: Tensor) -> Tensor:
        found: Tensor = self.head((vectors - self.mean) * self.scale)
        return found

    def loss(self, vectors: Tensor, labels: Labels) -> Tensor:
        return self.head.loss((vectors - self.mean) * self.scale, labels)


class TrainingSource:
    """Documents as tensors, with a row for each sentence."""

    def __init__(
        self,
        documents: Sequence[LabelledDocument],
        vocabulary: Sequence[str],
        encoder: FrozenEncoder | None,
        headings: Headings | None,
        device: torch.device,
    ) -> None:
        sentences = [sentence for document in documents for sentence in document.sentences]
        tokens = word_ids(sentences, {word: index for index, word in enumerate(vocabulary, UNKNOWN + 1)})
        ends = np.concatenate([np.roll(marks(len(d.sentences), d.boundaries), -1) for d in documents])
        classes = np.concatenate([headings.of(d) for d in documents]) if headings else np.zeros(len(ends), np.int64)
        if encoder:
            encoder.prepare(sentences)
        frozen = encoder(sentences) if encoder else np.zeros((len(sentences), 0), np.float16)
        self.lengths = tokens.lengths
        self.ids, self.frozen, self.ends, self.classes = (
            torch.from_numpy(rows).to(device) for rows in (tokens.padded(), frozen, ends.astype(np.float32), classes)
        )
        edges = [0, *accumulate(len(document.sentences) for document in documents)]
        self.documents = [range(*edges[index : index + 2]) for index in range(len(documents))]
        self.parts = [
            rows[at : at + _MAX_SENTENCES] for rows in self.documents for at in range(0, len(rows), _MAX_SENTENCES)
        ]


class Network(nn.Module):
    """The whole trainable model: a word network, if the recipe has one, under a head."""

    def __init__(self, vectors: Tensor, frozen: Tensor, recipe: HierarchyRecipe) -> None:
        """`vectors` are the initial word vectors, and `frozen` is a sample of the encoder's sentence vectors."""
        super().__init__()
        self.recipe = recipe
        self.words = None if recipe.words == "none" else WordEncoder(vectors, recipe)
        self.top = Standardised(self.words.size if self.words else 0, frozen, recipe)

    def _vectors(self, source: TrainingSource, rows: Sequence[int]) -> Tensor:
        """Compute these sentences' vectors: the word network's output, followed by the frozen encoder's."""
        device, numbers = source.ids.device, np.asarray(rows)
        frozen = source.frozen[torch.from_numpy(numbers).to(device)].float()
        if self.words is None:
            return frozen
        order, found = np.argsort(source.lengths[numbers], kind="stable"), []
        batch = _CPU_BATCH if device.type == "cpu" else 4096
        for group in np.array_split(numbers[order], math.ceil(len(rows) / batch)):
            chosen, lengths = torch.from_numpy(np.stack([group, source.lengths[group]])).to(device)
            found.append(self.words(source.ids[chosen, : source.lengths[group[-1]]], lengths))
        return torch.cat([torch.cat(found)[torch.from_numpy(np.argsort(order)).to(device)], frozen], dim=1)

    def loss(self, source: TrainingSource, parts: Sequence[range]) -> Tensor:
        sizes = [len(part) for part in parts]
        vectors = self._vectors(source, [row for part in parts for row in part])
        ends, classes = (
            pad_sequence([column[part.start : part.stop] for part in parts], batch_first=True)
            for column in (source.ends, source.classes)
        )
        labels = Labels(torch.tensor(sizes).to(vectors.device), ends, classes)
        return self.top.loss(pad_sequence(list(torch.split(vectors, sizes)), batch_first=True), labels)

    @torch.no_grad()
    def read(self, source: TrainingSource) -> list[Floats]:
        """Give, for each document, what the exported model's featurizer would give."""
        vectors, window = self._vectors(source, range(len(source.lengths))).cpu().numpy(), self.recipe.window

        def run(rows: Floats) -> Floats:
            found: Floats = self.top(torch.from_numpy(rows).to(source.ids.device)).cpu().numpy()
            return found

        own = [vectors[rows.start : rows.stop] for rows in source.documents]
        if self.recipe.method == "transformer":
            return [averaged(run, rows, window) for rows in own]
        return [in_windows(run, rows.__getitem__, len(rows), window) for rows in own]


def _word_vectors(train: Sequence[LabelledDocument], recipe: HierarchyRecipe) -> tuple[list[str], Tensor]:
    """Give the vocabulary, and the initial vectors of the padding, the unknown word and then each of its words."""
    uses = Counter(word for document in train for sentence in document.sentences for word in words_of(sentence))
    if recipe.word_vectors:
        wanted = {word for word, count in uses.items() if count >= recipe.least_uses}
        found = read_vectors(recipe.word_vectors, wanted, recipe.vocabulary)
        given = np.array(list(found.values()))
        if 0 < recipe.components < min(given.shape):
            given = PCA(recipe.components, random_state=recipe.seed).fit_transform(given)
        rows = torch.from_numpy(given)
        return list(found), torch.cat([torch.zeros_like(rows[:1]), rows.mean(dim=0, keepdim=True), rows])
    vocabulary = [word for word, count in uses.most_common(recipe.vocabulary) if count > 1]
    return vocabulary, 0.1 * torch.randn(len(vocabulary) + UNKNOWN + 1, recipe.width)


def _graphs(network: Network) -> dict[str, bytes]:
    """Export the head, and the word network if there is one."""
    sample = {"vectors": torch.zeros(2, 5, len(network.top.mean))}
    graphs = {hierarchical.NETWORK: export(network.top, sample, "found", {0: "rows", 1: "sentences"})}
    if network.words:
        graphs[hierarchical.WORDS] = export_sentences(network.words)
    return {name: in_eight_bits(graph) for name, graph in graphs.items()} if network.recipe.eight_bits else graphs


def run(
    recipe: HierarchyRecipe, train: Sequence[LabelledDocument], dev: Dev, work: Path, device: torch.device
) -> tuple[dict[str, Any], dict[str, Any]]:
    """Train the network, and give the model's files and a record of its best step."""
    torch.manual_seed(recipe.seed)
    headings = Headings(train, recipe.classes) if recipe.method == "sector" else None
    vocabulary, vectors = _word_vectors(train, recipe)
    encoder = FrozenEncoder(recipe.encoder, device, recipe.skipped_layers) if recipe.encoder else None
    training, held_out = (
        TrainingSource(part, vocabulary, encoder, headings, device) for part in (train, dev.documents)
    )
    files: dict[str, Any] = {}
    if encoder:
        files = encoder.files_for_download() if recipe.download_encoder else encoder.files()
    torch.manual_seed(recipe.seed)  # again, since loading an encoder draws numbers and reading the cache does not
    network = Network(vectors, training.frozen[:20_000].float().cpu(), recipe).to(device)

    def losses(first_step: int) -> Iterator[Tensor]:
        for numbers in epochs(len(training.parts), recipe.batch, recipe.seed, first_step):
            yield network.loss(training, [training.parts[number] for number in numbers])

    def on_dev() -> dict[str, float]:
        if headings:
            with torch.no_grad():
                return {"loss": round(network.loss(held_out, held_out.parts).item(), 5)}
        found = network.read(held_out)
        return {"pk": round(min(dev.error(Threshold(tenths / 10), found) for tenths in range(2, 8)), 3)}

    steps = min(recipe.most_steps, recipe.epochs * math.ceil(len(training.parts) / recipe.batch))
    optimizer = torch.optim.Adam([weights for weights in network.parameters() if weights.requires_grad], fused=True)
    every = math.ceil(steps / recipe.checks)
    rate = warm_up_and_fall(recipe.rate, steps) if recipe.falling_rate else lambda _: recipe.rate
    plan = Plan(steps, every, recipe.seed, optimizer, rate, losses, on_dev, clip=5.0)
    best = fit(network, plan, work)
    found = network.read(held_out)
    decoder = dev.tuned(Deviation(), found) if headings else dev.tuned(Threshold(), found)
    if network.words:
        files[hierarchical.VOCABULARY] = vocabulary
    top_level = all(document.granularity == "coarse" for document in train)
    settings = {"window": recipe.window, "decoder": constants(decoder), "top_level": top_level}
    return files | _graphs(network.cpu()) | {SETTINGS: settings}, best
