"""The title writer from training to search, on a tiny random base with one token for each byte."""

import json

import numpy as np
import pytest

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")
pytest.importorskip("onnx")

from segue.models.downloads import HubFile
from segue.models.folder import open_folder
from segue.titles.written import language_model
from segue.titles.written.base import Base, Shape
from segue.titles.written.language_model import LanguageModel
from segue.titles.written.search import search
from segue.titles.written.vocabulary import Vocabulary
from segue.titles.written.writer import UPDATES
from segue.training.titles import writer
from segue.training.titles.examples import Example

BASE = Base(
    HubFile("tiny", "0", "model.safetensors", 0, "0"),
    HubFile("tiny", "0", "tokenizer.json", 0, "0"),
    Shape(layers=2, heads=4, key_heads=2, head_width=32, inner_width=192),
    end_token=0,
)


@pytest.fixture
def reference(tmp_path, monkeypatch):
    """Put the base where `download` finds it, and return transformers' form of it."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 128, "intermediate_size": 192, "num_attention_heads": 4, "num_key_value_heads": 2}
    config = transformers.LlamaConfig(
        vocab_size=256, num_hidden_layers=2, tie_word_embeddings=True, rms_norm_eps=1e-5, initializer_range=0.1, **sizes
    )
    config.rope_parameters["rope_theta"] = BASE.shape.theta
    transformers.LlamaForCausalLM(config).bfloat16().save_pretrained(tmp_path)
    bytes_only = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
    model = {"type": "BPE", "vocab": language_model._BYTES, "merges": []}
    definition = {"version": "1.0", "added_tokens": [], "pre_tokenizer": bytes_only, "model": model}
    (tmp_path / "tokenizer.json").write_text(json.dumps(definition))
    for module in (language_model, writer):
        monkeypatch.setattr(module, "download", lambda file, alternative: tmp_path / file.name)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    return transformers.LlamaForCausalLM.from_pretrained(tmp_path, dtype=torch.float32)


def test_the_graph_agrees_with_transformers_on_rival_continuations(reference):
    model = LanguageModel(BASE, {})
    prompt, rivals = model.encode("Slugs in Zürich eat"), model.encode("s!")
    assert model.decode(prompt) == "Slugs in Zürich eat"
    visible = np.hstack([np.ones((2, len(prompt)), bool), np.eye(2, dtype=bool)])
    found, _ = model.run(rivals, visible, model.read(prompt)[1], wanted=2)
    with torch.no_grad():
        logits = reference(torch.tensor([[*prompt, rival] for rival in rivals])).logits[:, -1]
    assert np.abs(found - logits.log_softmax(-1).numpy()).mean() < 0.1 * logits.std()


@pytest.mark.usefixtures("reference")
def test_a_damaged_graph_is_built_again(tmp_path):
    LanguageModel(BASE, {})
    (path,) = (tmp_path / "segue/titles").iterdir()
    whole, built = path.read_bytes(), path.stat().st_ino
    LanguageModel(BASE, {})
    assert path.stat().st_ino == built
    path.write_bytes(whole[:-9])
    LanguageModel(BASE, {})
    assert path.read_bytes() == whole


@pytest.mark.usefixtures("reference")
def test_it_learns_titles_and_writes_only_grounded_ones(tmp_path):
    examples = [Example("aaaaaaaaaaaaaaaa", ["Slugs"]), Example("zzzzzzzzzzzzzzzz", ["Compost"])]
    settings = writer.WriterSettings(steps=70, batch=2, rate=0.02)
    updates = writer.train_updates(examples, examples, tmp_path / "work", BASE, settings)
    writer.write_writer(tmp_path / "made", updates, [], BASE, settings)
    model = LanguageModel(BASE, dict(open_folder(tmp_path / "made")[0].array(UPDATES)))
    for prompt, (title,) in examples:
        found = search(model, prompt, Vocabulary("slugs compost", []))
        assert max(found, key=lambda candidate: candidate.log_probability).text == title
    assert "Slugs" not in [candidate.text for candidate in search(model, examples[0].prompt, Vocabulary("compost", []))]
