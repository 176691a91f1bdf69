"""The optimiser's loop, with its checkpoints and its choice of the best weights on dev."""

import copy
import logging
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from segue.errors import InputError
from segue.support.files import replacing

logger = logging.getLogger(__name__)
_SAVE_EVERY = 60.0  # seconds


@dataclass(frozen=True)
class Plan:
    steps: int
    check_every: int
    seed: int
    optimizer: torch.optim.Optimizer
    rate: Callable[[int], float]  # at each step
    losses: Callable[[int], Iterator[Tensor]]  # of each step's batch, from a given step on
    on_dev: Callable[[], dict[str, float]]  # named scores; the weights with the lowest first one are kept
    clip: float = 1.0  # the gradient's greatest length


def fit(network: nn.Module, plan: Plan, work: Path) -> dict[str, Any]:
    """Leaves the best weights in `network`, and returns their step and scores.

    Each step's batch and dropout follow from the seed and the step, so a resumed run ends as an unbroken one.
    """
    optimizer, checkpoint = plan.optimizer, work / "checkpoint.pt"
    state: dict[str, Any] = {"step": 0, "best": None, "best_weights": None}
    if checkpoint.exists():
        try:
            state = torch.load(checkpoint, map_location="cpu", weights_only=True)
            network.load_state_dict(state["network"])
            optimizer.load_state_dict(state["optimizer"])
        except Exception as error:  # a damaged archive fails in many ways
            raise InputError(f"{checkpoint}: is damaged; delete {work} to start afresh") from error
        logger.info(f"Resuming at step {state['step']:,}.")
    first = state["step"]
    began = saved = time.monotonic()
    losses, coming = [], plan.losses(first)
    network.train()
    for step in range(first, plan.steps):
        if state["best"] and list(state["best"].values())[1] == 0:
            break  # the deciding score cannot be beaten, so no later weights would be kept
        torch.manual_seed(plan.seed * 2**31 + step)
        optimizer.param_groups[0]["lr"] = plan.rate(step)
        optimizer.zero_grad()
        torch.autograd.backward(loss := next(coming))
        torch.nn.utils.clip_grad_norm_(network.parameters(), plan.clip)
        optimizer.step()
        losses.append(loss.detach())

        done = state["step"] = step + 1
        checking = done % plan.check_every == 0 or done == plan.steps
        if not checking and time.monotonic() - saved < _SAVE_EVERY:
            continue
        left = (time.monotonic() - began) / (done - first) * (plan.steps - done) / 60
        report = f"step {done:,} of {plan.steps:,}, {left:.0f} min left: loss {torch.stack(losses).mean():.4f}"
        if checking:
            network.eval()
            scores = {f"dev_{name}": value for name, value in plan.on_dev().items()}
            network.train()
            report += "; " + ", ".join(f"{name.replace('_', ' ')} {value:.4g}" for name, value in scores.items())
            deciding = next(iter(scores))
            if state["best"] is None or scores[deciding] < state["best"][deciding]:
                state["best"], state["best_weights"] = {"step": done, **scores}, copy.deepcopy(network.state_dict())
                report += ", the best so far"
        with replacing(checkpoint) as file:
            torch.save(state | {"network": network.state_dict(), "optimizer": optimizer.state_dict()}, file)
        logger.info(report)
        saved, losses = time.monotonic(), []
    network.load_state_dict(state["best_weights"])
    network.eval()
    return dict(state["best"])


def epochs(size: int, batch: int, seed: int, first_step: int) -> Iterator[list[int]]:
    """Endless batches of the numbers below `size`, shuffled afresh for each pass."""
    epoch, done = divmod(first_step, -(-size // batch))
    while True:
        order = torch.randperm(size, generator=torch.Generator().manual_seed(seed * 2**31 + epoch)).tolist()
        yield from (order[first : first + batch] for first in range(done * batch, size, batch))
        epoch, done = epoch + 1, 0
