"""A made-up corpus, and a tiny random encoder."""

import json
import random

import pytest

import segue
from segue.models.neural import find_model

TOPICS = ["tide reef shore boat", "lamp lens beam oil", "puffin seal nest egg", "tour ticket bus museum"]
RECIPE = """
name = "tiny"
window = 32
sources = [{{ name = "made", share = 1, speech = true, joined = 0.2, interviews = 1 }}]
table = {{ teacher = '{}', width = 8 }}
network = {{ hidden = 16, layers = 3, cue_tokens = 20 }}
schedule = {{ steps = 60, batch = 150, rate = 0.02, check_every = 20, average = 0.1 }}
"""


def made_up(rng):
    record = {"sentences": [], "boundaries": [], "titles": []}
    for topic in rng.sample(TOPICS, 4):
        record["boundaries"].append(len(record["sentences"]))
        record["titles"].append(topic.split()[0])
        for index in range(rng.randint(4, 14)):
            record["sentences"].append(f"{'the' if index else 'next'} {' '.join(rng.choices(topic.split(), k=4))}.")
    return record | {"boundaries": record["boundaries"][1:], "paragraphs": record["boundaries"][1:]}


@pytest.fixture(scope="session")
def folder(tmp_path_factory):
    torch, transformers = pytest.importorskip("torch"), pytest.importorskip("transformers")
    folder, rng = tmp_path_factory.mktemp("training"), random.Random(0)
    (folder / "made").mkdir()
    for split, size in (("train", 30), ("dev", 6)):
        (folder / f"made/{split}.jsonl").write_text("\n".join(json.dumps(made_up(rng)) for _ in range(size)))
    tokens = f"[PAD] [UNK] [CLS] [SEP] [MASK] . the next {' '.join(TOPICS)}".split()
    transformers.BertTokenizer(vocab={token: i for i, token in enumerate(tokens)}).save_pretrained(folder / "teacher")
    torch.manual_seed(0)
    sizes = {"hidden_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2, "intermediate_size": 16}
    transformers.BertModel(transformers.BertConfig(vocab_size=len(tokens), **sizes)).save_pretrained(folder / "teacher")
    (folder / "tiny.toml").write_text(RECIPE.format(folder / "teacher"))
    return folder


@pytest.fixture(autouse=True, scope="module")
def own_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(tmp_path_factory.mktemp("cache")))
        yield


@pytest.fixture(scope="session")
def tiny(folder):
    """A tiny trained model's folder, and the torch network that was exported to it."""
    from segue.training.network import run

    exported, to_onnx = [], run.to_onnx
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(run, "to_onnx", lambda network: exported.append(network) or to_onnx(network))
        return find_model(segue.train(folder, output=folder / "model", recipe=folder / "tiny.toml")), exported[0]
