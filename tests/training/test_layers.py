"""The paper's parts against a plain reading of its equations."""

import pytest

torch = pytest.importorskip("torch")

from segue.training.layers import (
    BiLSTM,
    Coherence,
    RestrictedAttention,
)

LENGTHS = torch.tensor([9, 5, 2])


@pytest.fixture
def states():
    torch.manual_seed(0)
    return torch.randn(3, 9, 8)


def test_restricted_attention(states):
    layer = RestrictedAttention(8)
    found = layer(states, LENGTHS)
    for row, length in enumerate(LENGTHS):
        h = states[row, :length]
        for i in range(length):
            near = [j for j in range(length) if abs(i - j) <= 3]
            weights = torch.cat([layer.score(torch.cat([h[i], h[j], h[i] * h[j]])) for j in near]).softmax(0)
            torch.testing.assert_close(found[row, i], weights @ h[near])


def test_coherence(states):
    layer = Coherence(4)
    found = layer(states, LENGTHS)
    for row, length in enumerate(LENGTHS):
        f, b = states[row, :length].chunk(2, dim=1)
        for i in range(length - 1):
            u = torch.tanh(layer.project(f[i] - (f[i - 1] if i else 0)))
            v = torch.tanh(layer.project(b[i + 1] - (b[i + 2] if i + 2 < length else 0)))
            torch.testing.assert_close(found[row, i], u @ v / (u.norm() * v.norm()))


def test_padding_changes_nothing(states):
    layer = BiLSTM(8, 4)
    found = layer(states, LENGTHS)
    for row, length in enumerate(LENGTHS):
        torch.testing.assert_close(found[row, :length], layer(states[row : row + 1, :length], None)[0])
