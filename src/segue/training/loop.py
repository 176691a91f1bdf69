"""The optimiser's loop, with its checkpoints and its choice of the best weights on dev."""

import copy
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import torch

from segue.errors import InputError
from segue.files import replacing
from segue.training.batches import Supply
from segue.training.network import Network
from segue.training.recipe import Recipe

_WARM_UP = 0.04  # of the steps; the rate then falls in a straight line to nothing
_SAVE_EVERY = 60.0  # seconds


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def fit(
    network: Network,
    supply: Supply,
    recipe: Recipe,
    on_dev: Callable[[Network], tuple[float, float]],
    checkpoint: Path,
) -> dict[str, Any]:
    """Leaves the weights with the lowest dev loss in `network`, and returns their step, loss and Pk.

    Each step's batch and dropout follow from the seed and the step, so a resumed run ends as an unbroken one.
    """
    schedule = recipe.schedule
    optimizer = torch.optim.AdamW(
        network.parameters(), schedule.rate, betas=(0.9, 0.98), weight_decay=schedule.weight_decay, fused=True
    )
    state: dict[str, Any] = {"step": 0, "best": None, "best_weights": None}
    if checkpoint.exists():
        try:
            state = torch.load(checkpoint, weights_only=True)
            network.load_state_dict(state["network"])
            optimizer.load_state_dict(state["optimizer"])
        except Exception as error:  # a damaged archive fails in many ways
            raise InputError(f"{checkpoint}: is damaged; delete {checkpoint.parent} to start afresh") from error
        say(f"Resuming at step {state['step']:,}.")
    first = state["step"]
    began = saved = time.monotonic()
    losses = []
    for step, batch in zip(range(first, schedule.steps), supply.batches(first), strict=False):
        torch.manual_seed(recipe.seed * 2**31 + step)
        progress = (step + 0.5) / schedule.steps
        optimizer.param_groups[0]["lr"] = schedule.rate * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))
        optimizer.zero_grad()
        loss = network.train().loss(batch)
        torch.autograd.backward(loss)
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimizer.step()
        losses.append(loss.item())

        done = state["step"] = step + 1
        checking = done % schedule.check_every == 0 or done == schedule.steps
        if not checking and time.monotonic() - saved < _SAVE_EVERY:
            continue
        left = (time.monotonic() - began) / (done - first) * (schedule.steps - done) / 60
        report = f"step {done:,} of {schedule.steps:,}, {left:.0f} min left: loss {sum(losses) / len(losses):.4f}"
        if checking:
            dev_loss, pk = on_dev(network.eval())
            report += f"; dev loss {dev_loss:.4f}, Pk {pk:.1f}"
            if state["best"] is None or dev_loss < state["best"]["dev_loss"]:
                state["best"] = {"step": done, "dev_loss": dev_loss, "dev_pk": pk}
                state["best_weights"] = copy.deepcopy(network.state_dict())
                report += ", the best so far"
        with replacing(checkpoint) as file:
            torch.save(state | {"network": network.state_dict(), "optimizer": optimizer.state_dict()}, file)
        say(report)
        saved, losses = time.monotonic(), []
    network.load_state_dict(state["best_weights"])
    return dict(state["best"])
