"""The papers' experiments, and the command that runs them."""

import json
import shutil
import tomllib

import pytest

pytest.importorskip("torch")

from segue import InputError, papers
from segue.evaluation.labelled import LabelledDocument
from segue.papers import experiments, tables
from segue.papers.running import Bench
from segue.papers.top_level import top_level_record, write_top_level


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


def test_the_top_level_view_drops_the_preface_and_the_subsections():
    titles, levels = ["", "Life", "Youth", "Work", "Legacy"], [2, 3, 2, 2]
    article = LabelledDocument("a", list("abcdefgh"), [2, 3, 5, 7], titles=titles, levels=levels)
    assert top_level_record(article) == {
        "id": "a",
        "sentences": list("cdefgh"),
        "boundaries": [3, 5],
        "titles": ["Life", "Work", "Legacy"],
        "granularity": "coarse",
    }
    assert top_level_record(LabelledDocument("b", list("abc"), [1, 2], titles=titles[:3], levels=[1, 2])) is None


def test_an_article_without_levels_is_named_with_its_corpus(tmp_path):
    (tmp_path / "flat").mkdir()
    (tmp_path / "flat/train.jsonl").write_text(
        json.dumps({"id": "a", "sentences": ["One.", "Two."], "boundaries": [1]})
    )
    with pytest.raises(InputError, match="flat: the article 'a' has no levels"):
        write_top_level(tmp_path / "flat", tmp_path / "top")


def test_top_level_jobs_derive_their_corpus_read_word_vectors_and_transfer(folder, tmp_path, cli):
    corpora = tmp_path / "corpora"
    for name, splits in (("wiki-en-levels", ("train", "dev", "test")), ("cities", ("test",))):
        (corpora / name).mkdir(parents=True)
        for split in splits:
            records = map(json.loads, (folder / "made/train.jsonl").read_text().splitlines())
            lines = [json.dumps(record | {"levels": [1, 1, 1]}) for record in records]
            (corpora / name / f"{split}.jsonl").write_text("\n".join(lines))
    (corpora / experiments.WORD_VECTORS).write_text("3 2\nthe 1 0\nnext 0 1\n. 1 1\n")
    (tmp_path / "tiny.toml").write_text("top-level = {hidden = 8, layers = 1, epochs = 15, rate = 0.02}")
    work = tmp_path / "work"
    assert cli("reproduce", corpora, "-o", work, "--preset", tmp_path / "tiny.toml", "--only", "*.textseg")[0] == 0
    assert json.loads((work / "models/wiki-en-top.textseg/vocabulary.json").read_text()) == ["the", "next", "."]
    page = (work / "results.md").read_text()
    assert "| TextSeg | 0.00 (12.62) |" in page
    assert "transfer from `wiki-en-top`" in page


def test_a_folder_from_before_the_top_level_jobs_resumes(folder, root, tmp_path, cli):
    corpus = shutil.copytree(folder / "made", tmp_path / "corpora/choi")
    records = map(json.loads, (corpus / "dev.jsonl").read_text().splitlines())
    lines = [json.dumps(record | {"id": f"1/{'9-11' if n else '3-5'}/{n}.ref"}) for n, record in enumerate(records)]
    (corpus / "test.jsonl").write_text("\n".join(lines))
    earlier = tomllib.loads((root / "src/segue/papers/presets/small.toml").read_text())
    del earlier["top-level"], earlier["xing"]["skipped_layers"], earlier["full-size"]["skipped_layers"]
    (tmp_path / "work/models/choi.basic").mkdir(parents=True)
    (tmp_path / "work/preset.json").write_text(json.dumps(earlier))
    assert cli("reproduce", tmp_path / "corpora", "-o", tmp_path / "work", "--only", "choi.bayesseg")[0] == 0
    assert "| system | 3-5 (1) | 9-11 (5) |" in (tmp_path / "work/results.md").read_text()


def test_a_preset_may_change_for_a_family_that_has_not_begun(tmp_path):
    bench = Bench(tmp_path, tmp_path, {"xing": {"hidden": 8}, "languages": {"hidden": 16}}, "cpu")
    bench.model(experiments.Job("xing", "choi", "basic")).mkdir(parents=True)
    assert papers._continues({"xing": {"hidden": 8}}, bench)
    bench.model(experiments.Job("xing", "wiki-zh", "basic")).mkdir()
    assert not papers._continues({"xing": {"hidden": 8}}, bench)


def test_three_seeds_are_listed_with_their_mean_once_all_have_run(root):
    """Three stored results of other systems stand in for the seeds."""
    stored = [
        json.loads((root / f"benchmarks/results/wiki-en-top.{system}.json").read_text())
        for system in ("basic", "rsa", "sector")
    ]
    done = {f"wiki-en-top.basic-seed-{seed}": result for seed, result in zip(experiments.SEEDS, stored, strict=True)}
    page = tables.page(done | {"wiki-en-top.rsa-seed-1": stored[1]}, {})
    assert "| Basic | 27.8, 25.8, 36.7 | 30.1 | 27.0, 22.8, 36.8 | 28.8 |" in page
    assert "RSA" not in page
