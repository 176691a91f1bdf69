"""Loads the pretrained weights that the encoder starts from."""

from torch import Tensor

from segue.errors import ModelError
from segue.models.snippets import SNIPPET_TOKENS, VOCABULARY
from segue.training.encoder.network import HEADS
from segue.training.network.distil import load_encoder
from segue.training.recipe import FineTuning


def pretrained_weights(tuning: FineTuning) -> dict[str, Tensor]:
    model = load_encoder(tuning.base)[0]
    config = model.config
    is_like_minilm = (config.model_type, config.vocab_size, config.num_attention_heads) == ("bert", VOCABULARY, HEADS)
    if not is_like_minilm or config.max_position_embeddings < SNIPPET_TOKENS + 2:
        raise ModelError(
            f"the encoder {tuning.base!r} cannot be fine-tuned; choose an English BERT with {HEADS} attention heads, "
            "such as 'sentence-transformers/all-MiniLM-L6-v2'"
        )
    if tuning.frozen_layers >= config.num_hidden_layers:
        raise ModelError(
            f"fine_tuning.frozen_layers is {tuning.frozen_layers}, which leaves no layer of {tuning.base!r} to train; "
            f"make it less than {config.num_hidden_layers}"
        )
    weights: dict[str, Tensor] = model.state_dict()
    return weights
