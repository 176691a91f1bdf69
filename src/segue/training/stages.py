"""Chooses what a recipe for a model like `fast` trains: its network, a new encoder, or the two together."""

from segue.training.data import TrainingRun
from segue.training.encoder.joint import train_together
from segue.training.encoder.run import train_encoder
from segue.training.network.run import train_network


def train_stage(run: TrainingRun) -> None:
    tuning = run.recipe.fine_tuning
    if not tuning.base:
        train_network(run)
    elif tuning.with_network:
        train_together(run)
    else:
        train_encoder(run)
