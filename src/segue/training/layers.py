"""The networks' parts, most after Xing et al. (2020). All take padded batches and ignore the padding."""

import torch
from torch import Tensor, nn
from torch.nn import functional

BOUNDARY_WEIGHT = 0.8  # the paper's α; the rest goes to the coherence task
_HEADS = 4


def real_steps(lengths: Tensor, steps: int) -> Tensor:
    return torch.arange(steps, device=lengths.device) < lengths[:, None]


class BiLSTM(nn.Module):
    """Two LSTMs. Reversing each row within its length is several times quicker on a CPU than packing."""

    def __init__(self, inputs: int, hidden: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, hidden, batch_first=True)
        self.behind = nn.LSTM(inputs, hidden, batch_first=True)

    def forward(self, inputs: Tensor, lengths: Tensor | None) -> Tensor:
        backward = _reverse(self.behind(_reverse(inputs, lengths))[0], lengths)
        return torch.cat([self.ahead(inputs)[0], backward], dim=-1)


class StackedBiLSTM(nn.ModuleList):
    def __init__(self, inputs: int, hidden: int, layers: int) -> None:
        super().__init__(BiLSTM(2 * hidden if layer else inputs, hidden) for layer in range(layers))

    def forward(self, states: Tensor, lengths: Tensor | None) -> Tensor:
        for layer in self:
            states = layer(states, lengths)
        return states


def _reverse(rows: Tensor, lengths: Tensor | None) -> Tensor:
    if lengths is None:
        return rows.flip(1)
    batch, size = rows.shape[:2]
    steps = torch.arange(size, device=rows.device)
    mirrored = torch.where(steps < lengths[:, None], lengths[:, None] - 1 - steps, steps)
    flat = mirrored + size * torch.arange(batch, device=rows.device)[:, None]
    return rows.flatten(0, 1).index_select(0, flat.flatten()).view(rows.shape)


class RestrictedAttention(nn.Module):
    """RSA: each state attends to those within `reach`, by score(i, j) = w·[h_i; h_j; h_i ⊙ h_j] + c."""

    def __init__(self, width: int, reach: int = 3) -> None:
        super().__init__()
        self.reach = reach
        self.score = nn.Linear(3 * width, 1)

    def forward(self, states: Tensor, lengths: Tensor | None) -> Tensor:
        reach = self.reach
        real = torch.ones_like(states[..., 0]) if lengths is None else real_steps(lengths, states.shape[1])
        # The terms in h_i alone, and c, are the same for every j, so the softmax drops them.
        _, of_other, of_product = self.score.weight[0].chunk(3)
        queries = states * of_product + of_other
        padded, present = functional.pad(states, (0, 0, reach, reach)), functional.pad(real.float(), (reach, reach))
        shifts = [slice(shift, shift - 2 * reach or None) for shift in range(2 * reach + 1)]
        neighbours = torch.stack([padded[:, shift] for shift in shifts], dim=2)
        absent = 1 - torch.stack([present[:, shift] for shift in shifts], dim=2)
        weights = torch.softmax((neighbours * queries[:, :, None]).sum(-1) - 1e4 * absent, dim=-1)
        return (weights[..., None] * neighbours).sum(2)


class Coherence(nn.Module):
    """AUX: the logit that sentences i and i + 1 share a segment, for every i but the last."""

    def __init__(self, hidden: int) -> None:
        super().__init__()
        self.project = nn.Linear(hidden, hidden)

    def forward(self, states: Tensor, lengths: Tensor) -> Tensor:
        ahead, behind = (states * real_steps(lengths, states.shape[1])[..., None]).chunk(2, dim=-1)
        arriving = ahead - functional.pad(ahead, (0, 0, 1, 0))[:, :-1]
        leaving = behind - functional.pad(behind, (0, 0, 0, 1))[:, 1:]
        u, v = torch.tanh(self.project(arriving[:, :-1])), torch.tanh(self.project(leaving[:, 1:]))
        return functional.cosine_similarity(u, v, dim=-1)


class Transformer(nn.Module):
    """A Transformer with learnt positions. torch's own layers would be exported for one length of input only."""

    def __init__(self, inputs: int, width: int, layers: int, longest: int, dropout: float) -> None:
        super().__init__()
        self.project, self.norm = nn.Linear(inputs, width), nn.LayerNorm(width)
        self.positions = nn.Parameter(0.1 * torch.randn(longest, width))
        self.blocks = nn.ModuleList(_Block(width, dropout / 2) for _ in range(layers))

    def forward(self, inputs: Tensor, real: Tensor) -> Tensor:
        states = self.project(inputs) + self.positions[: inputs.shape[1]]
        for block in self.blocks:
            states = block(states, real)
        normal: Tensor = self.norm(states)
        return normal


class _Block(nn.Module):
    def __init__(self, width: int, dropout: float) -> None:
        super().__init__()
        self.before = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, 3 * width))
        self.after = nn.Sequential(nn.Linear(width, width), nn.Dropout(dropout))
        self.feed = nn.Sequential(
            nn.LayerNorm(width),
            nn.Linear(width, 4 * width),
            nn.ReLU(),
            nn.Linear(4 * width, width),
            nn.Dropout(dropout),
        )

    def forward(self, states: Tensor, real: Tensor) -> Tensor:
        rows, steps = states.shape[:2]
        queries, keys, values = self.before(states).reshape(rows, steps, 3 * _HEADS, -1).transpose(1, 2).chunk(3, dim=1)
        attended = functional.scaled_dot_product_attention(queries, keys, values, real[:, None, None, :])
        states = states + self.after(attended.transpose(1, 2).reshape(rows, steps, -1))
        fed: Tensor = states + self.feed(states)
        return fed
