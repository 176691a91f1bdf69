import pytest

pytest.importorskip("matplotlib")
pytest.importorskip("sklearn")


@pytest.mark.parametrize("kind", ["dots", "tsne"])
def test_a_picture_is_drawn_the_same_each_time(cli, article, tmp_path, kind):
    sections = (f"# Part {number} at $\\x$\n\n{part}" for number, part in enumerate(article.split("\n\n")))
    (tmp_path / "parts.md").write_text("\n\n".join(sections), "utf-8")
    for name in ("a.svg", "b.SVG"):
        assert cli("plot", tmp_path / "parts.md", "-o", tmp_path / name, "--kind", kind)[0] == 0
    picture = (tmp_path / "a.svg").read_text("utf-8")
    assert picture == (tmp_path / "b.SVG").read_text("utf-8")
    assert all(f"<!-- {embedding} -->" in picture for embedding in ("words", "static"))


def test_refusals(cli, root, tmp_path):
    guide = root / "examples/guide.md"
    assert cli("plot", guide, "-o", tmp_path / "a.txt")[0] == 2
    assert "has no document 2" in cli("plot", guide, "-o", tmp_path / "a.png", "--document", "2")[2]
    assert not list(tmp_path.iterdir())


def test_the_bundled_slstm_is_drawn_without_training(cli, root, tmp_path):
    assert cli("plot", root / "examples/guide.md", "-o", tmp_path / "dots.svg", "-e", "slstm")[0] == 0
    assert "<!-- slstm -->" in (tmp_path / "dots.svg").read_text("utf-8")


def test_a_picture_never_replaces_its_corpus(cli, guide, tmp_path):
    (tmp_path / "guide.svg").write_text(guide, "utf-8")
    assert cli("plot", tmp_path / "guide.svg", "-o", tmp_path / "guide.svg")[0] == 2
    assert (tmp_path / "guide.svg").read_text("utf-8") == guide
