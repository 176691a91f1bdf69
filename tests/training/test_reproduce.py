"""The papers' experiments, and the command that runs them."""

import shutil
import tomllib

import pytest

pytest.importorskip("torch")

from segue.papers import experiments
from segue.papers.running import Bench


@pytest.mark.parametrize(("preset", "encoder"), [("small", "minilm"), ("paper", "bert")])
def test_a_preset_shrinks_all_alike_and_gives_no_baseline_an_encoder(preset, encoder, root):
    bench = Bench(root, root, tomllib.loads((root / f"src/segue/papers/presets/{preset}.toml").read_text()), "cpu")
    recipes = {job.name: bench.recipe(job) for job in experiments.jobs(whole_grids=False)}
    systems = {system: recipes[f"wiki-en.{system}"] for system in experiments.XING}
    assert {name for name, recipe in systems.items() if recipe.encoder} == {"bert-only", *experiments.ADDITIONS}
    assert systems["basic"].encoder == encoder
    assert len({(r.hidden, r.width, r.epochs, r.most_sentences) for r in systems.values()}) == 1
    full = recipes["choi.aux-rsa-full-size"]
    assert (full.encoder, full.width, full.hidden, full.layers, full.batch) == ("bert", 300, 256, 2, 8)


def test_reproduce_writes_the_tables_and_resumes(folder, tmp_path, cli):
    for name in ("choi", "news-reuters"):
        corpus = shutil.copytree(folder / "made", tmp_path / "corpora" / name)
        shutil.copy(corpus / "dev.jsonl", corpus / "test.jsonl")
    (tmp_path / "tiny.toml").write_text(f"xing = {{hidden = 8, encoder = '{folder / 'teacher'}'}}\nyu = {{topics = 4}}")
    only = [part for name in ("choi.basic", "choi.random", "*.lm-hmm") for part in ("--only", name)]
    command = ("reproduce", tmp_path / "corpora", "-o", tmp_path / "work", "--preset", tmp_path / "tiny.toml", *only)
    assert cli(*command)[0] == 0
    page = (tmp_path / "work/results.md").read_text()
    assert all(part in page for part in ("| Basic |", " (49.4) |", "| HMM with language models | 100.0 | 63.7 |"))
    assert "0 of 3 jobs" in cli(*command)[2]
    assert "another preset" in cli(*command[:4])[2]
