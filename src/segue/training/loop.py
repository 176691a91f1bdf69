"""The optimiser's loop, with its checkpoints and its choice of the best weights on dev."""

import copy
import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import torch
from torch import Tensor, nn

from segue.errors import InputError
from segue.support.files import replacing
from segue.support.progress import progress_bar

logger = logging.getLogger(__name__)
_SAVE_EVERY = 60.0  # seconds
_WARM_UP = 0.04  # of the steps


@dataclass(frozen=True)
class Plan:
    steps: int
    check_every: int
    seed: int
    optimizer: torch.optim.Optimizer
    rate: Callable[[int], float]  # gives the learning rate at a step
    losses: Callable[[int], Iterator[Tensor]]  # yields the loss of each step's batch, from a given step on
    on_dev: Callable[[], dict[str, float]]  # gives named scores; the weights with the lowest first one are kept
    clip: float = 1.0  # the greatest length of the gradient
    averaged_steps: int = 0  # if over 1, a moving average of the weights over so many steps is checked and kept


def warm_up_and_fall(peak: float, steps: int) -> Callable[[int], float]:
    """Make a learning rate that rises quickly to its peak, and then falls in a straight line to nothing."""

    def rate(step: int) -> float:
        progress = (step + 0.5) / steps
        return peak * min(progress / _WARM_UP, (1 - progress) / (1 - _WARM_UP))

    return rate


def fit(network: nn.Module, plan: Plan, work: Path) -> dict[str, Any]:
    """Train the network, leave the best weights in it, and return their step and scores.

    Each step's batch and dropout follow from the seed and the step, so a resumed run ends as an unbroken one.
    """
    checkpoint = work / "checkpoint.pt"
    state = _resumed(network, plan, checkpoint)
    first = state["step"]
    began = saved = time.monotonic()
    losses, coming = [], plan.losses(first)
    network.train()
    with progress_bar("Training", "steps", plan.steps, first) as advance:
        for step in range(first, plan.steps):
            if state["best"] and list(state["best"].values())[1] == 0:
                break  # the deciding score cannot be beaten, so no later weights would be kept
            losses.append(_take_step(network, plan, step, coming, state))
            advance(1)
            done = state["step"] = step + 1
            checking = done % plan.check_every == 0 or done == plan.steps
            if not checking and time.monotonic() - saved < _SAVE_EVERY:
                continue
            left = (time.monotonic() - began) / (done - first) * (plan.steps - done) / 60
            report = f"step {done:,} of {plan.steps:,}, {left:.0f} min left: loss {torch.stack(losses).mean():.4f}"
            if checking:
                report += "; " + _check_on_dev(network, plan, state)
            with replacing(checkpoint) as file:
                torch.save(state | {"network": network.state_dict(), "optimizer": plan.optimizer.state_dict()}, file)
            logger.info(report)
            saved, losses = time.monotonic(), []
    network.load_state_dict(state["best_weights"])
    network.eval()
    return dict(state["best"])


@contextmanager
def keeping_start(network: nn.Module, share: float) -> Iterator[None]:
    """After the block, move the weights this share of the way back to what they were before it.

    That restores much of what further training made the network forget, and keeps most of what it learnt (Wortsman et
    al. 2022).
    """
    start = [parameter.detach().clone() for parameter in network.parameters()]
    yield
    with torch.no_grad():
        for parameter, first in zip(network.parameters(), start, strict=True):
            parameter.lerp_(first, share)


def _resumed(network: nn.Module, plan: Plan, checkpoint: Path) -> dict[str, Any]:
    """Restore the network and the optimiser from the checkpoint, if there is one, and give the loop's state."""
    if not checkpoint.exists():
        return {"step": 0, "best": None, "best_weights": None}
    try:
        state: dict[str, Any] = torch.load(checkpoint, map_location="cpu", weights_only=True)
        network.load_state_dict(state["network"])
        plan.optimizer.load_state_dict(state["optimizer"])
    except Exception as error:  # a damaged archive fails in many ways
        raise InputError(f"{checkpoint}: is damaged; delete {checkpoint.parent} to start afresh") from error
    logger.info(f"Resuming at step {state['step']:,}.")
    return state


def _take_step(network: nn.Module, plan: Plan, step: int, losses: Iterator[Tensor], state: dict[str, Any]) -> Tensor:
    torch.manual_seed(plan.seed * 2**31 + step)
    for group in plan.optimizer.param_groups:
        group["lr"] = plan.rate(step) * group.get("rate_factor", 1)
    plan.optimizer.zero_grad()
    torch.autograd.backward(loss := next(losses))
    torch.nn.utils.clip_grad_norm_(network.parameters(), plan.clip)
    plan.optimizer.step()
    if plan.averaged_steps > 1:
        average = state.setdefault("average", {})
        for name, parameter in network.named_parameters():
            weights = parameter.detach().cpu()
            average[name] = average.get(name, weights).lerp(weights, 1 / min(step + 1, plan.averaged_steps))
    return loss.detach()


def _check_on_dev(network: nn.Module, plan: Plan, state: dict[str, Any]) -> str:
    """Score the weights or their average on dev, keep them if they are the best so far, and describe the scores."""
    current = copy.deepcopy(network.state_dict())
    checked = current | state.get("average", {})
    network.load_state_dict(checked)
    network.eval()
    scores = {f"dev_{name}": value for name, value in plan.on_dev().items()}
    network.load_state_dict(current)
    network.train()
    report = ", ".join(f"{name.replace('_', ' ')} {value:.4g}" for name, value in scores.items())
    deciding = next(iter(scores))
    if state["best"] is not None and scores[deciding] >= state["best"][deciding]:
        return report
    state["best"], state["best_weights"] = {"step": state["step"], **scores}, checked
    return f"{report}, the best so far"


def epochs(size: int, batch: int, seed: int, first_step: int) -> Iterator[list[int]]:
    """Yield endless batches of the numbers below `size`, shuffled afresh for each pass."""
    epoch, done = divmod(first_step, -(-size // batch))
    while True:
        order = torch.randperm(size, generator=torch.Generator().manual_seed(seed * 2**31 + epoch)).tolist()
        yield from (order[first : first + batch] for first in range(done * batch, size, batch))
        epoch, done = epoch + 1, 0
