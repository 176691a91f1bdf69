import json
from itertools import cycle

import pytest

import segue
from segue import watch
from segue.tracking import threads as tracking


def test_threads(results):
    threads = segue.track(results)
    places = [[(match.document, match.index) for match in thread] for thread in threads]
    assert places == [[(0, 0), (1, 1), (2, 1)], [(0, 1), (2, 0)], [(1, 0)]]
    assert threads[0][1].segment == results[1][1]
    assert len(segue.track(results, threshold=0.9)) == 6


def test_ranking_by_words_or_by_meaning_alone(results):
    ranked = segue.rank(results, like="What happened to the Marigold?")
    assert ["Marigold" in match.segment.text for match in ranked] == [True] * 3 + [False] * 3
    assert "flour" in segue.rank(results, like="bread and wheat")[0].segment.text


def test_stories_on_one_theme_get_a_thread_each(segmenter):
    """Half of these reports share the vocabulary of a theme, and each story is told twice."""
    theme = "Crude oil exports and refinery output rose, traders said of the barrel price in"
    places = "Norway Qatar Nigeria Ecuador Kuwait Libya Angola Mexico Brunei Oman Gabon Canada".split()
    hobbies = "violin chess pottery sailing baking archery tennis knitting poetry surfing judo opera".split()
    texts = [f"{theme} {place}, where {place} has new wells." for place in places]
    texts += [f"Lessons: {hobby}, {hobby}." for hobby in hobbies]
    results = list(segmenter.pipe(texts + [text.replace("rose", "fell") for text in texts]))
    threads = segue.track(results)
    assert [[match.document for match in thread] for thread in threads] == [[row, row + 24] for row in range(24)]


def test_top_gives_the_biggest_threads(segmenter, results):
    results = [segmenter.split("Zebras graze."), *results]
    assert [len(thread) for thread in segue.track(results)] == [1, 3, 2, 1]
    assert [len(thread) for thread in segue.track(results, top=2)] == [3, 2]


GAZA = "Israeli aircraft struck a van in Gaza, and Palestinian doctors counted eleven dead."
CUP = "Brazil open their World Cup against Croatia in Berlin, with Ronaldo in attack."


@pytest.mark.parametrize("order", [(0, 1, 2), (1, 0, 2), (0, 0, 1, 2), (1, 0, 0, 0, 2)])
def test_a_summary_of_the_headlines_does_not_link_its_stories(segmenter, order):
    texts = [
        f"Coming up. {GAZA} {CUP}",
        f"{GAZA} Israel said that the van carried rockets through Gaza.",
        f"{CUP} Croatia expect a hard night against Brazil.",
    ]
    threads = segue.track(segmenter.pipe(texts[number] for number in order))
    assert not any({1, 2} <= {order[match.document] for match in thread} for thread in threads)
    assert len(threads) == 2


def test_one_shared_word_is_no_story(segmenter):
    texts = ["A flight was diverted to Orlando with engine trouble.", "The storm flooded farms north of Orlando."]
    assert len(segue.track(segmenter.pipe(texts), threshold=0.01)) == 2


def test_a_thread_is_titled_from_all_its_segments(segmenter):
    texts = [f"# {title}\n{GAZA} Gaza mourns." for title in ("Coming up", "Deaths in Gaza", "Late news")]
    (thread,) = segue.track(segmenter.pipe(texts))
    assert thread.title == "Deaths in Gaza"


def test_watching_by_words_or_by_a_passage(results):
    segments = [segment for result in results for segment in result]
    assert [match.segment for match in watch(segments, like="ferries Marigold")] == [segments[0], segments[5]]
    passage = "Councillors met Mayor Okonkwo on Monday to argue about the library budget before a final public vote."
    assert [match.segment for match in watch(segments, like=passage)] == [segments[1], segments[4]]
    assert next(watch(cycle(segments), like="rye")).score == 1
    with pytest.raises(segue.InputError, match="only very common words"):
        watch(segments, like="the")


def test_nothing_to_go_on(segmenter):
    assert segue.track([]) == segue.rank([], like="tide") == []
    assert sum(map(len, segue.track(segmenter.pipe(["", " ", "...", "灯亮了。"])))) == 3


def test_refusals(results, monkeypatch):
    with pytest.raises(segue.InputError, match="has no words"):
        segue.rank(results, like=" ")
    with pytest.raises(segue.InputError, match="expected segmentations"):
        segue.track(results[0])
    with pytest.raises(segue.LimitError, match="above 0"):
        segue.track(results, threshold=float("nan"))
    monkeypatch.setattr(tracking, "MAX_SEGMENTS", 5)
    with pytest.raises(segue.LimitError, match="over 5 segments"):
        segue.track(results)


def test_the_command(cli, files, tmp_path):
    code, out, err = cli("track", *files, tmp_path / "lost.txt", "-f", "jsonl")
    assert (code, "no such file" in err) == (1, True)
    assert [json.loads(line)["thread"] for line in out.splitlines()] == [0, 0, 0, 1, 1, 2]
    (tmp_path / "example").write_text("rye flour")
    assert "1.md #1" in cli("track", *files, "--like", tmp_path / "example", "--top", "1")[1]
    assert "1.md #1" in cli("track", *files, "--like", "rye flour", "--top", "1")[1]
    assert "no such file" in cli("track", *files, "--like", "exmaple.txt")[2]
    assert cli("track", *files, "-o", files[0])[0] == cli("track", *files, "--state", files[0])[0] == 2


def test_the_command_skips_a_file_in_a_folder_that_is_no_document(cli, files, tmp_path):
    expected = cli("track", tmp_path)[1]
    lists = tmp_path / "lists"
    lists.mkdir()
    (lists / "chapters.txt").write_text("0:00 Opening\n4:10 Rye bread\n9:30 Marigolds\n")
    code, out, err = cli("track", tmp_path)
    assert (code, out) == (0, expected)
    assert "skipped 1 file" in err
    code, _, err = cli("track", lists)
    assert code == 1
    assert "no documents" in err


def test_the_command_keeps_its_state_beside_the_documents(cli, files, tmp_path):
    state = tmp_path / "threads.json"
    assert cli("track", *files[:2], "--state", state)[0] == 0
    lines = [json.loads(line) for line in cli("track", files[2], "--state", state, "-f", "jsonl")[1].splitlines()]
    assert [(line["thread"], "earlier" in line) for line in lines] == [(0, 1), (0, 1), (0, 0), (1, 1), (1, 0)]
    assert cli("track", tmp_path, "--state", state)[::2] == (0, "")
    assert cli("track", "--state", state, "--top", "1")[1].count("earlier") == 3
    assert cli("track", files[0], "--state", state, "-o", state)[0] == 2


def test_the_command_follows_a_stream(cli, files, tmp_path):
    state = tmp_path / "threads.json"
    cli("track", *files[:2], "--state", state)
    lines = cli("track", files[2], "--stream", "--state", state, "-f", "jsonl")[1].splitlines()
    assert [json.loads(line)["thread"] for line in lines] == [1, 0]
    for command in ("track", "split"):
        match = json.loads(cli(command, files[2], "--stream", "--like", "Marigold", "-f", "jsonl")[1])
        assert (match["segment"], match["score"]) == (1, 1)
