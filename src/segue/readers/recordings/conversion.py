"""Converts Whisper's published weights for CTranslate2.

CTranslate2's own converter needs torch and Transformers. This one fills in the same model specification straight from
the safetensors file, so that OpenAI's repositories, and models fine-tuned from them, work with neither installed.
"""

import json
import shutil
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open

from segue.errors import ModelError, missing_extra

SOURCE_FILES = (
    "config.json",
    "generation_config.json",
    "preprocessor_config.json",
    "tokenizer.json",
    "model.safetensors",
)
_SECONDS_PER_TIME_TOKEN = 0.02


class _Weights:
    """Reads arrays by their names in Transformers, and puts them into the parts of a specification."""

    def __init__(self, file: Any) -> None:
        self._file = file
        self._names = set(file.keys())

    def array(self, name: str) -> NDArray[np.float32]:
        return np.asarray(self._file.get_tensor(f"model.{name}"), np.float32)

    def set_linear(self, part: Any, *names: str) -> None:
        """Set a linear or convolutional layer. Several layers are stacked into one, and a missing bias is zero."""
        weights = [self.array(f"{name}.weight") for name in names]
        biases = [
            self.array(f"{name}.bias") if f"model.{name}.bias" in self._names else np.zeros(len(weight), np.float32)
            for name, weight in zip(names, weights, strict=True)
        ]
        part.weight, part.bias = np.concatenate(weights), np.concatenate(biases)

    def set_norm(self, part: Any, name: str) -> None:
        part.gamma, part.beta = self.array(f"{name}.weight"), self.array(f"{name}.bias")

    def set_stack(self, stack: Any, side: str) -> None:
        """Set the layers of the encoder or the decoder."""
        stack.position_encodings.encodings = self.array(f"{side}.embed_positions.weight")
        self.set_norm(stack.layer_norm, f"{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            name = f"{side}.layers.{number}"
            own = f"{name}.self_attn"
            self.set_norm(layer.self_attention.layer_norm, f"{own}_layer_norm")
            self.set_linear(layer.self_attention.linear[0], f"{own}.q_proj", f"{own}.k_proj", f"{own}.v_proj")
            self.set_linear(layer.self_attention.linear[1], f"{own}.out_proj")
            if side == "decoder":
                cross = f"{name}.encoder_attn"
                self.set_norm(layer.attention.layer_norm, f"{cross}_layer_norm")
                self.set_linear(layer.attention.linear[0], f"{cross}.q_proj")
                self.set_linear(layer.attention.linear[1], f"{cross}.k_proj", f"{cross}.v_proj")
                self.set_linear(layer.attention.linear[2], f"{cross}.out_proj")
            self.set_norm(layer.ffn.layer_norm, f"{name}.final_layer_norm")
            self.set_linear(layer.ffn.linear_0, f"{name}.fc1")
            self.set_linear(layer.ffn.linear_1, f"{name}.fc2")


def convert(source: Path, target: Path, name: str) -> None:
    """Write the model in the folder `source` to the new folder `target`, with 8-bit weights."""
    try:
        from ctranslate2.specs import WhisperSpec
    except ImportError:
        raise missing_extra("transcribing a recording", "audio") from None
    try:
        config = json.loads((source / "config.json").read_bytes())
        spec = WhisperSpec(
            config["encoder_layers"],
            config["encoder_attention_heads"],
            config["decoder_layers"],
            config["decoder_attention_heads"],
        )
        with safe_open(source / "model.safetensors", "numpy") as file:
            weights = _Weights(file)
            weights.set_linear(spec.encoder.conv1, "encoder.conv1")
            weights.set_linear(spec.encoder.conv2, "encoder.conv2")
            weights.set_stack(spec.encoder, "encoder")
            weights.set_stack(spec.decoder, "decoder")
            spec.decoder.embeddings.weight = weights.array("decoder.embed_tokens.weight")
            spec.decoder.projection.weight = weights.array("decoder.embed_tokens.weight")  # Whisper ties the two
        _set_decoding(spec.config, json.loads((source / "generation_config.json").read_bytes()), config)
        spec.register_vocabulary(_vocabulary(source / "tokenizer.json", config["vocab_size"]))
        spec.validate()
    except (KeyError, TypeError, ValueError, SafetensorError) as error:
        raise ModelError(
            f"{name}: cannot be converted as a Whisper model ({type(error).__name__}: {error}); get it again, or "
            "convert it with ct2-transformers-converter and name that folder"
        ) from None
    spec.optimize(quantization="int8")
    target.mkdir()
    spec.save(str(target))
    for file_name in ("tokenizer.json", "preprocessor_config.json"):
        shutil.copyfile(source / file_name, target / file_name)


def _set_decoding(settings: Any, generation: dict[str, Any], config: dict[str, Any]) -> None:
    settings.suppress_ids = generation.get("suppress_tokens") or []
    settings.suppress_ids_begin = generation.get("begin_suppress_tokens") or []
    settings.lang_ids = sorted(generation.get("lang_to_id", {}).values())
    # Word times come from these attention heads. Where a model names none, Whisper uses its upper half.
    layers, heads = config["decoder_layers"], config["decoder_attention_heads"]
    upper_half = [[layer, head] for layer in range(layers // 2, layers) for head in range(heads)]
    settings.alignment_heads = generation.get("alignment_heads") or upper_half


def _vocabulary(path: Path, size: int) -> list[str]:
    """List the tokens in order of their ids. Older tokenizer files leave out the time stamps, which come last."""
    tokenizer = json.loads(path.read_bytes())
    ids = tokenizer["model"]["vocab"] | {token["content"]: token["id"] for token in tokenizer["added_tokens"]}
    tokens: list[str] = sorted(ids, key=ids.get)
    return tokens + [f"<|{step * _SECONDS_PER_TIME_TOKEN:.2f}|>" for step in range(size - len(tokens))]
