import importlib.util
import pickle

import pytest

import segue


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"titles": "best"}, "titles='best' is not valid"),
        ({"llm": "http://localhost"}, "add llm_model"),
        ({"llm_model": "small"}, "add llm$"),
        ({"llm": 1}, "give a string"),
        ({"llm_instructions": "Be brief."}, "add llm$"),
        ({"titles": "phrases", "title_command": "cat"}, "conflict"),
        ({"title_command": " "}, "is empty"),
        ({"title_timeout": 0}, "give seconds"),
        ({"title_timeout": float("nan")}, "give seconds"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(segue.InputError, match=message):
        segue.Titler(**options)


def test_written_titles_name_their_extra(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(segue.SegueError, match="'titles' extra"):
        segue.Titler(titles="written")


def test_it_pickles_and_by_default_changes_nothing(talk):
    assert pickle.loads(pickle.dumps(segue.Titler())).apply(talk) is talk


def test_an_empty_text(segmenter, server):
    titler = segue.Titler(llm=server.url, llm_model="small", summaries=True)
    assert len(titler.apply(segmenter.split(""))) == len(server.requests) == 0


def test_a_title_edited_by_hand_is_kept(talk, server):
    titled = talk.recut(count=2)._with_titles(["Mine", None])
    edited = titled._copy(edits=titled._edits._replace(renamed=frozenset([0])))
    assert segue.Titler(llm=server.url, llm_model="small").apply(edited).titles == ["Mine", "Reply 1"]
