"""Trains the title writer's low-rank updates: `python -m segue.training.titles.writer CORPORA OUTPUT`.

The base model reads each prompt unchanged, in the same 8-bit graph as at inference. Only the cue and the title pass
through the updates, so a step costs little more than reading its prompts. An interrupted run resumes.
"""

import io
import logging
import shutil
import sys
from collections.abc import Iterator, Sequence
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor

from segue.evaluation.corpora import read_corpus
from segue.models.downloads import download
from segue.models.folder import write_folder
from segue.support.arrays import Floats
from segue.titles.written.base import SMOLLM2, Base, BaseWeights
from segue.titles.written.language_model import LanguageModel
from segue.titles.written.prompts import CUE
from segue.titles.written.writer import METHOD, UPDATES, WORDS
from segue.training.devices import has_bfloat16
from segue.training.loop import Plan, fit
from segue.training.titles.examples import SOURCES, Example, read_examples, read_own_chapters
from segue.training.titles.network import WriterNetwork
from segue.training.titles.ordinary_words import WORD_SOURCES, ordinary_words

_DEV_SOURCES = {"chaptered-conversations": 16, "chaptered-talks": 16}


class WriterSettings(NamedTuple):
    """The defaults made the bundled updates, in one pass over the examples."""

    steps: int = 852
    batch: int = 8
    rank: int = 6
    rate: float = 1e-3
    warm_up: int = 10  # steps
    bfloat16: bool = False  # a third quicker on a processor that has this type, and far slower on one that lacks it

    def rate_at(self, step: int) -> float:
        """The rate rises, holds, and then falls to zero over the second half of the run."""
        return self.rate * min(1, (step + 1) / self.warm_up, 2 * (1 - step / self.steps))


def title_loss(network: WriterNetwork, reader: LanguageModel, examples: Sequence[Example]) -> Tensor:
    """Give the mean cross-entropy of the titles' tokens, the closing token included."""
    cue = reader.encode(CUE)
    titles, caches = [], []
    for example in examples:
        titles += [reader.encode(f" {title}") for title in example.titles]
        caches += [reader.read(reader.encode(example.prompt))[1]] * len(example.titles)
    logits = network([cue + title for title in titles], caches, len(cue) - 1)
    wanted = [token for title in titles for token in (*title, reader.base.end_token)]
    return torch.nn.functional.cross_entropy(logits, torch.tensor(wanted))


def train_updates(
    train: Sequence[Example], dev: Sequence[Example], work: Path, base: Base, settings: WriterSettings
) -> dict[str, Floats]:
    """Train on the examples in their order, with a checkpoint in the folder `work`. `dev` is only reported on."""
    torch.manual_seed(0)
    reader = LanguageModel(base, {})
    weights = BaseWeights(download(base.weights, "train later"))
    network = WriterNetwork(base.shape, weights, settings.rank, torch.bfloat16 if settings.bfloat16 else torch.float32)

    def losses(first_step: int) -> Iterator[Tensor]:
        for start in count(first_step * settings.batch, settings.batch):
            yield title_loss(network, reader, [train[(start + row) % len(train)] for row in range(settings.batch)])

    def on_dev() -> dict[str, float]:
        with torch.no_grad():
            return {"loss": title_loss(network, reader, dev).item()}

    optimizer = torch.optim.AdamW(network.parameters(), betas=(0.9, 0.98), weight_decay=0, fused=True)
    work.mkdir(parents=True, exist_ok=True)
    fit(network, Plan(settings.steps, settings.steps, 0, optimizer, settings.rate_at, losses, on_dev), work)
    return {name: values.numpy() for name, values in network.state_dict().items()}


def write_writer(
    output: Path, updates: dict[str, Floats], words: list[str], base: Base, settings: WriterSettings
) -> None:
    """Write the updates, in 16 bits, and the ordinary words as a model folder."""
    archive = io.BytesIO()
    np.savez(archive, allow_pickle=False, **{name: values.astype(np.float16) for name, values in updates.items()})
    training = {"base": base.weights.repository, "revision": base.weights.revision, **settings._asdict()}
    write_folder(output, f"{METHOD}-3", METHOD, {UPDATES: archive.getvalue(), WORDS: words}, training=training)


def main(corpora: Path, output: Path) -> None:
    """Train on the corpora that may be shipped. Chapters that Segue cut come last, since they are like those in use."""
    train = read_examples(corpora, "train", SOURCES) + read_own_chapters(corpora)
    dev = read_examples(corpora, "dev", _DEV_SOURCES)
    documents = (read_corpus(corpora / name, "train")[:most] for name, most in WORD_SOURCES.items())
    words = ordinary_words(document.sentences for document in chain.from_iterable(documents))
    work, settings = output / "unfinished", WriterSettings(bfloat16=has_bfloat16(torch.device("cpu")))
    write_writer(output, train_updates(train, dev, work, SMOLLM2, settings), words, SMOLLM2, settings)
    shutil.rmtree(work)


if __name__ == "__main__":
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    main(*map(Path, sys.argv[1:]))
