import pickle

from segue.results.edits import Edits


def test_titles_and_summaries_count_in_equality(talk):
    result = talk.recut(count=2)
    assert result == result.with_titles(result.titles) == pickle.loads(pickle.dumps(result))
    for other in (result.with_titles(["Mine", None]), result.with_summaries(["About it.", None])):
        assert other != result
        assert other[0] != result[0]


def test_a_recut_keeps_only_what_is_still_true(talk):
    result = talk.with_boundaries([5, 20]).with_titles(["A", "B", "C"]).with_summaries(["a", "b", "c"])
    result = result.with_edits(Edits(frozenset([5, 20]), frozenset([9, 30]), frozenset([0, 20])))
    recut = result.with_boundaries([5, 30])
    assert [segment.summary for segment in recut] == ["a", None, None]
    assert recut.given_titles == {0: "A"}
    assert recut.edits == Edits(frozenset([5]), frozenset([9]), frozenset([0]))
    assert result.with_titles(["New", "B", "C"]).edits.renamed == {20}
