"""A model that is made small enough to ship gives the results of the whole one."""

import json

import numpy as np
import pytest

pytest.importorskip("torch")

import segue
from segue.evaluation.corpora import read_corpus
from segue.scoring.xing import network
from segue.training import compact

SETTINGS = {
    "xing": {"hidden": 64, "width": 64, "layers": 1, "epochs": 15, "rate": 0.01, "encoder": ""},
    "slstm": {"topics": 4, "width": 64, "cells": 64, "batch": 200, "epochs": 2},
}


def train(folder, output, recipe, **settings):
    return segue.train(folder / "made", output=output, recipe=recipe, settings=SETTINGS[recipe] | settings)


def probabilities(model, folder):
    return segue.load(model).split_sentences(read_corpus(folder / "made", "dev")[0].sentences).probabilities


@pytest.mark.parametrize("recipe", SETTINGS)
def test_eight_bits_take_under_half_the_space_and_change_little(recipe, folder, tmp_path):
    whole, small = (train(folder, tmp_path / str(rounded), recipe, eight_bits=rounded) for rounded in (False, True))
    assert (small / "network.onnx").stat().st_size < (whole / "network.onnx").stat().st_size / 2
    assert np.ptp(probabilities(whole, folder)) > 0.5
    np.testing.assert_allclose(probabilities(small, folder), probabilities(whole, folder), atol=0.02)


def test_a_downloaded_encoder_gives_what_a_held_one_does(folder, tmp_path, monkeypatch):
    teacher, asked = folder / "teacher", []
    monkeypatch.setattr(compact, "fetch", lambda repository, name: teacher / name)
    monkeypatch.setattr(network, "download", lambda file, alternative: asked.append(file) or teacher / file.name)
    held, named = (
        train(folder, tmp_path / str(download), "xing", encoder=str(teacher), download_encoder=download)
        for download in (False, True)
    )
    np.testing.assert_allclose(probabilities(named, folder), probabilities(held, folder), atol=1e-4)
    assert {file.repository for file in asked} == {str(teacher)}
    assert (named / "encoder.onnx").stat().st_size < (held / "encoder.onnx").stat().st_size - 30_000
    assert (
        "embeddings.word_embeddings.weight"
        in json.loads((named / "encoder_weights.json").read_text())["names"].values()
    )


def test_an_encoder_in_a_local_folder_cannot_be_downloaded(folder, tmp_path):
    with pytest.raises(segue.ModelError, match=r"download_encoder is true.* set it to false"):
        train(folder, tmp_path / "model", "xing", encoder=str(folder / "teacher"), download_encoder=True)
