"""The frozen encoder that some model folders download. The folder here has a tiny, random network."""

import os
import pickle
import subprocess
import sys

import huggingface_hub
import numpy as np
import pytest

import segue
from segue.models import frozen_encoder, sessions
from segue.models.neural import bundled


@pytest.fixture
def folder(root):
    return root / "tests/data/model-v1-frozen-encoder"


def test_it_splits_alike_alone_and_in_a_batch(folder, article, talk):
    segmenter = segue.load(folder)
    in_a_batch = list(pickle.loads(pickle.dumps(segmenter)).pipe([talk.text, article]))[1]
    assert in_a_batch.probabilities == segmenter.split(article).probabilities


def test_a_gpu_provider_gets_batches_and_gives_like_vectors(monkeypatch):
    """The processor stands in for the GPU."""
    monkeypatch.setitem(sessions.DEVICES, "cuda", sessions.DEVICES["cpu"])
    sentences = ["The cat sleeps.", "", "Shares fell sharply.", "A kitten naps.", "word " * 300, "The cat sleeps."]
    tokens = bundled().table.tokenize(sentences)
    quantised, full = (frozen_encoder.FrozenEncoder(device).embed(tokens) for device in ("cpu", "cuda"))
    assert (np.einsum("ij,ij->i", quantised, full) > 0.95).all()
    assert full[0] @ full[3] > full[0] @ full[2] + 0.3


def test_another_language_is_left_to_fast(folder, segmenter):
    text = "Der Hund ist nicht in dem Haus. Die Katze und das Kind sind auf der Wiese. " * 5
    with pytest.warns(segue.SegueWarning, match="tiny-frozen reads only English, so 'fast' was used for text in 'de'"):
        result = segue.load(folder).split(text)
    assert (result, result.model) == (segmenter.split(text), segmenter.split(text).model)


def test_offline_the_error_names_the_remedy(root, folder, tmp_path):
    command = [sys.executable, "-m", "segue", "split", root / "examples/lighthouse.txt", "--model", folder]
    environment = os.environ | {"HF_HUB_OFFLINE": "1", "HF_HUB_CACHE": str(tmp_path)}
    done = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (1, "")
    assert "go online once" in done.stderr
    assert "Traceback" not in done.stderr


def test_a_changed_encoder_is_refused(folder, article, tmp_path, monkeypatch):
    (tmp_path / "model.onnx").write_bytes(b"something else")
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_, **__: str(tmp_path / "model.onnx"))
    with pytest.raises(segue.ModelError, match="does not have the expected hash"):
        segue.load(folder).split(article)


@pytest.mark.parametrize(
    ("device", "message"), [("gpu", "use one of cpu, cuda"), ("directml", "install onnxruntime-d")]
)
def test_a_device_that_is_not_there(device, message):
    with pytest.raises(segue.ModelError, match=message):
        segue.load("accurate", device=device)
