import sys

import pytest

import segue
from segue.chapters import default_titles
from segue.titles.written import language_model, writer


@pytest.fixture(autouse=True)
def no_standing_choice(monkeypatch):
    monkeypatch.delenv("SEGUE_TITLES")


@pytest.fixture
def stand_in(monkeypatch):
    """Act as if the extra were installed, with a writer whose titles are all "Written"."""
    monkeypatch.setattr(default_titles, "has_extra", lambda: True)
    monkeypatch.setattr(
        default_titles,
        "write_titles",
        lambda document, edges, ours, kept: [title if index in kept else "Written" for index, title in enumerate(ours)],
    )


@pytest.mark.usefixtures("stand_in")
@pytest.mark.parametrize(
    ("arguments", "variable", "is_written"),
    [
        ([], "", True),
        (["--summaries"], "", True),
        (["--titles", "phrases"], "", False),
        ([], "phrases", False),
        (["--lang", "de"], "", False),
    ],
)
def test_english_titles_are_written_unless_declined(cli, monkeypatch, talk_path, arguments, variable, is_written):
    monkeypatch.setenv("SEGUE_TITLES", variable)
    code, output, messages = cli("chapters", talk_path, "-m", "fast", *arguments)
    assert (code, "Written" in output, messages) == (0, is_written, "")


@pytest.mark.usefixtures("stand_in")
def test_a_saved_result_keeps_its_titles(cli, talk, tmp_path):
    saved = talk.recut(count=3)
    saved.save(tmp_path / "saved.json")
    assert cli("chapters", tmp_path / "saved.json")[1] == saved.format("youtube")


def test_a_mistyped_variable_is_refused(cli, monkeypatch, talk_path):
    monkeypatch.setenv("SEGUE_TITLES", "phrase")
    code, _, messages = cli("chapters", talk_path, "-m", "fast")
    assert code == 1
    assert "SEGUE_TITLES is 'phrase'" in messages


def test_without_the_model_it_says_so_once_and_uses_phrases(monkeypatch, talk):
    def offline():
        raise segue.ModelError("it could not be downloaded")

    monkeypatch.setattr(default_titles, "has_extra", lambda: True)
    monkeypatch.setattr(writer, "bundled_writer", offline)
    titles = default_titles.DefaultTitles()
    with pytest.warns(segue.SegueWarning, match="are phrases.*could not be downloaded") as warnings:
        results = [titles.apply(talk), titles.apply(talk)]
    assert results == [talk, talk]
    assert len(warnings) == 1


@pytest.mark.parametrize(("terminal", "arguments", "shown"), [(True, [], 1), (False, [], 0), (True, ["phrases"], 0)])
def test_without_the_extra_it_is_mentioned_on_a_terminal(cli, monkeypatch, talk_path, terminal, arguments, shown):
    for module in (default_titles, language_model):
        monkeypatch.setattr(module, "has_extra", lambda: False)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: terminal)
    code, _, messages = cli("chapters", talk_path, "-m", "fast", *(f"--titles={choice}" for choice in arguments))
    assert (code, messages.count("'titles' extra")) == (0, shown)


@pytest.mark.slow
def test_the_bundled_writer_titles_chapters_by_default(cli, talk_path):
    pytest.importorskip("onnx")
    code, written, messages = cli("chapters", talk_path)
    assert code == 0
    assert "are phrases" not in messages
    assert written != cli("chapters", talk_path, "--titles", "phrases")[1]
    assert "compost" in written.lower()
    assert "slug" in written.lower()
