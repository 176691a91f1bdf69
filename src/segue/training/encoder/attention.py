"""Dot-product attention, with a gradient that is quick on a CPU.

In 16-bit floats, torch's fused attention takes about four times as long there, and its softmax gradient twice.
"""

from typing import Any

import torch
from torch import Tensor


def attend(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    """The last two axes of each tensor are its tokens and their components. The queries are already scaled."""
    if not torch.is_grad_enabled():
        return torch.softmax(queries @ keys.transpose(-2, -1), dim=-1) @ values
    attended: Tensor = _Attention.apply(queries.contiguous(), keys.contiguous(), values.contiguous())  # type: ignore[no-untyped-call]
    return attended


class _Attention(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
        weights = torch.softmax(queries @ keys.transpose(-2, -1), dim=-1, dtype=values.dtype)
        attended = weights @ values
        context.save_for_backward(queries, keys, values, weights, attended)
        return attended

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        queries, keys, values, weights, attended = context.saved_tensors
        of_attended = gradients[0].contiguous()
        mean = (of_attended * attended).sum(dim=-1, keepdim=True)
        of_scores = (of_attended @ values.transpose(-2, -1)).sub_(mean).mul_(weights)
        return of_scores @ keys, of_scores.transpose(-2, -1) @ queries, weights.transpose(-2, -1) @ of_attended
