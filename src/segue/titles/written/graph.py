"""Builds SmolLM2 as an ONNX graph with 8-bit matrix products, from the base's weights and our low-rank updates.

Three things keep such coarse arithmetic close to the original. Each token is scaled by itself, so no result depends on
what else is in the run. Inputs and weights are both rotated by a Hadamard matrix, which spreads the model's few huge
channels over their neighbours. Weights use only seven bits, because AVX2's 8-bit products saturate with eight.

The updates stay in 32 bits beside the weights, and apply only to the tokens whose `adapted` input is 1.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np
from onnx import TensorProto, ValueInfoProto, helper, numpy_helper

from segue.support.arrays import Floats
from segue.titles.written.base import BaseWeights, Shape

_ROTATED = 64  # channels that are rotated together
_CONTRIBUTED = "com.microsoft"  # the domain of ONNX Runtime's own operators


def build_graph(shape: Shape, base: BaseWeights, updates: Mapping[str, Floats]) -> bytes:
    """Serialise the graph. With no updates it is the base model alone. `LanguageModel.run` describes its inputs."""
    builder = _Builder(shape, base, updates)
    builder.add_network()
    builder.declare_interface()
    return bytes(builder.model.SerializeToString())


def _hadamard() -> Floats:
    matrix = np.ones((1, 1), np.float32)
    while len(matrix) < _ROTATED:
        matrix = np.block([[matrix, matrix], [matrix, -matrix]])
    return matrix / np.float32(_ROTATED**0.5)


def _tensor(name: str, *sizes: int | str, kind: int = TensorProto.FLOAT) -> ValueInfoProto:
    return helper.make_tensor_value_info(name, kind, sizes)


class _Builder:
    """Each method adds nodes to the graph, and takes and returns the names of values."""

    def __init__(self, shape: Shape, base: BaseWeights, updates: Mapping[str, Floats]) -> None:
        self.shape, self.base, self.updates = shape, base, updates
        versions = [helper.make_opsetid("", 17), helper.make_opsetid(_CONTRIBUTED, 1)]
        self.model = helper.make_model(helper.make_graph([], "titles", [], []), ir_version=9, opset_imports=versions)
        self.graph = self.model.graph
        self.rotation = self.constant(_hadamard())

    def declare_interface(self) -> None:
        shape = self.shape
        self.graph.input.extend(
            [
                _tensor("ids", "new", kind=TensorProto.INT64),
                _tensor("positions", "new", 1),
                _tensor("adapted", "new", 1),
                _tensor("mask", "new", "all"),
                _tensor("wanted", "wanted", kind=TensorProto.INT64),
            ]
        )
        self.graph.output.append(_tensor("next", "wanted", "vocabulary"))
        for name in shape.cache_names():
            self.graph.input.append(_tensor(f"past.{name}", shape.key_heads, "old", shape.head_width))
            self.graph.output.append(_tensor(name, shape.key_heads, "all", shape.head_width))

    def add_network(self) -> None:
        shape, words = self.shape, self.base.tensor("embed_tokens")
        rates = shape.rotary_rates()
        angles = self.node("Mul", "positions", self.constant(np.hstack([-rates, rates])))
        cos, sin = self.node("Cos", angles), self.node("Sin", angles)
        x = self.node("Gather", self.constant(words.astype(np.float16)), "ids")
        x = self.node("Cast", x, to=TensorProto.FLOAT)
        for layer in range(shape.layers):
            x = self.node("Add", x, self.attend(self.norm(x, f"layers.{layer}.input_layernorm"), layer, cos, sin))
            x = self.node("Add", x, self.feed(self.norm(x, f"layers.{layer}.post_attention_layernorm"), layer))
        x = self.norm(self.node("Gather", x, "wanted"), "norm")
        self.node("LogSoftmax", self.multiply(x, words), output="next")

    def attend(self, x: str, layer: int, cos: str, sin: str) -> str:
        heads, key_heads, width = self.shape.heads, self.shape.key_heads, self.shape.head_width
        x = self.node("Transpose", self.reshape(self.project(x, layer, "qkv"), 0, -1, width), perm=[1, 0, 2])
        x, values = self.split(x, 0, heads + key_heads, key_heads)
        queries, keys = self.split(self.add_positions(x, cos, sin), 0, heads, key_heads)
        keys = self.node("Concat", f"past.keys.{layer}", keys, axis=1, output=f"keys.{layer}")
        values = self.node("Concat", f"past.values.{layer}", values, axis=1, output=f"values.{layer}")
        # Several heads of queries share each head of keys and values.
        keys, values = (self.node("Unsqueeze", part, self.integers(1)) for part in (keys, values))
        queries = self.reshape(queries, key_heads, heads // key_heads, -1, width)
        scores = self.node("FusedMatMul", queries, keys, transB=1, alpha=width**-0.5, domain=_CONTRIBUTED)
        x = self.node("MatMul", self.node("Softmax", self.node("Add", scores, "mask")), values)
        x = self.reshape(self.node("Transpose", x, perm=[2, 0, 1, 3]), -1, heads * width)
        return self.project(x, layer, "out")

    def add_positions(self, x: str, cos: str, sin: str) -> str:
        half = self.shape.head_width // 2
        first, second = self.split(x, 2, half, half)
        swapped = self.node("Concat", second, first, axis=2)
        return self.node("Add", self.node("Mul", x, cos), self.node("Mul", swapped, sin))

    def feed(self, x: str, layer: int) -> str:
        gate, up = self.split(self.project(x, layer, "wi"), 1, self.shape.inner_width, self.shape.inner_width)
        gate = self.node("Mul", gate, self.node("Sigmoid", gate))
        return self.project(self.node("Mul", gate, up), layer, "wo")

    def project(self, x: str, layer: int, name: str) -> str:
        product = self.multiply(x, self.base.projection(layer, name))
        if not self.updates:
            return product
        down, up = (self.updates[f"layers.{layer}.{name}.{half}"].T.astype(np.float32) for half in ("down", "up"))
        narrow = self.node("Mul", self.node("MatMul", x, self.constant(down)), "adapted")
        return self.node("Gemm", narrow, self.constant(up), product)

    def multiply(self, x: str, weight: Floats) -> str:
        """Multiply by the transpose of `weight`, in integers."""
        width = weight.shape[1]
        rotated = (weight.reshape(-1, _ROTATED) @ _hadamard()).reshape(-1, width)
        scales = np.maximum(np.abs(rotated).max(axis=1), 1e-12) / 63
        codes = self.constant(np.rint(rotated / scales[:, None]).astype(np.int8).T)

        x = self.reshape(self.node("MatMul", self.reshape(x, -1, _ROTATED), self.rotation), -1, width)
        peak = self.node("ReduceMax", self.node("Abs", x), axes=[1])
        peak = self.node("Max", peak, self.constant(np.float32(1e-12)))
        step, zero = self.constant(np.float32(1 / 127)), self.constant(np.uint8(128))
        x = self.node("QuantizeLinear", self.node("Div", x, peak), step, zero)
        x = self.node("MatMulIntegerToFloat", x, codes, step, self.constant(scales), zero, domain=_CONTRIBUTED)
        return self.node("Mul", x, peak)

    def norm(self, x: str, name: str) -> str:
        weight = self.constant(self.base.tensor(name))
        return self.node("SimplifiedLayerNormalization", x, weight, axis=-1, epsilon=self.shape.epsilon)

    def reshape(self, x: str, *sizes: int) -> str:
        return self.node("Reshape", x, self.integers(*sizes))

    def split(self, x: str, axis: int, *sizes: int) -> list[str]:
        outputs = [f"value.{len(self.graph.node)}.{part}" for part in range(len(sizes))]
        self.graph.node.append(helper.make_node("Split", [x, self.integers(*sizes)], outputs, axis=axis))
        return outputs

    def node(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"value.{len(self.graph.node)}"
        self.graph.node.append(helper.make_node(operator, inputs, [output], **attributes))
        return output

    def integers(self, *values: int) -> str:
        return self.constant(np.array(values, np.int64))

    def constant(self, values: Any) -> str:
        name = f"constant.{len(self.graph.initializer)}"
        self.graph.initializer.append(numpy_helper.from_array(np.asarray(values), name))
        return name
